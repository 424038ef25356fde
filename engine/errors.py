"""Errors that a user can mend."""


class LakshanError(Exception):
    """A mistake in a setting, file or argument. The message names it, and needs no traceback."""
