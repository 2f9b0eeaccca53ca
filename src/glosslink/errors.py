"""The one error that users are meant to see."""


class GlosslinkError(Exception):
    """A file, setting or model cannot be used. The message says where, and why."""
