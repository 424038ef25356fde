"""Tools for those who keep the corpus: check it, see what it taught, review it, and add to it."""
