"""The errors that users are meant to see."""


class InputError(Exception):
    """The user's input or set-up is wrong. The message says what, where and what to do."""


class StoreBusyError(Exception):
    """Another run holds the store. The same command will work later."""
