"""The errors that users are meant to see."""


class InputError(Exception):
    """The user's input or set-up is wrong. The message says what, where and what to do."""


class CutShortError(InputError):
    """A file ends too early, or is gone. It may still be being written, so a run can wait."""


class ShardsWaitingError(Exception):
    """The run has committed all but some shards, which it could not read."""


class StoreBusyError(Exception):
    """Another run holds the store. The same command will work later."""
