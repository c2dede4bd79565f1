"""The error that users are meant to read."""


class AvaError(Exception):
    """Bad input or a missing precondition. The message names the cause and the remedy."""
