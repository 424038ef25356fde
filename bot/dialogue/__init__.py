"""The Rasa conversation: its training data, its model, and the runtime that takes one turn."""
