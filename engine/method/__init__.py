"""NNSD, the bag of symptoms and SRC: the mathematics, and the two classifiers built on it."""
