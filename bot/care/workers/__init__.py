"""The conversation of someone on the roster."""
