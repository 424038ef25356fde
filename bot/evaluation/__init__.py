"""Scores the engine on labelled complaints, and repeats the paper's experiment on them."""
