"""The providers that carry our messages, behind one small interface."""
