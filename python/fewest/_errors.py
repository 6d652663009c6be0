"""The package's exceptions and its one warning. The native module raises them too."""


class Error(Exception):
    """Something that kept a question from being answered. It names the place and the fix."""


class InputError(Error, ValueError):
    """A state, a puzzle or an option is malformed or beyond a size limit."""


class IllegalMoveError(InputError):
    """A move cannot be played in the state where it was tried."""


class StorageError(Error, OSError):
    """A file could not be written."""


class InternalError(Error, RuntimeError):
    """A solver contradicted the plain rules. This is a fault in `fewest` or in an estimate."""


class Note(UserWarning):
    """Something worth knowing, such as a guess about the input or a table file being rebuilt."""
