"""Turns a message or a document, in any language of the corpus, into findings."""
