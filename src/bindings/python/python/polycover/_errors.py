"""The exceptions, and how the library's errors become them."""

import errno
import os


class Error(Exception):
    """The base of polycover's exceptions."""


class InputError(Error, ValueError):
    """A problem, a text or a keyword makes no sense. For a text, `line` and `column` say where."""

    line: int | None = None
    column: int | None = None


class WrongType(InputError, TypeError):
    """Bad input of the kind for which Python itself raises `TypeError`."""


class TooLarge(InputError):
    """The work is past a limit on size or memory."""


class Rejected(Error, ValueError):
    """An answer, an encoding or a certificate failed its check."""


class Stopped(Error):
    """Time or memory ran out first. A count had found `at_least` so many solutions by then."""

    at_least: int | None = None


class SolverError(Error):
    """An outside solver crashed, or printed something unreadable."""


class FileError(Error, OSError):
    """A file could not be read or written, or a program could not be started."""


class MissingFile(FileError, FileNotFoundError):
    """The file is not there."""


_KINDS: dict[str, type[Error]] = {
    "too-large": TooLarge,
    "outside": SolverError,
    "rejected": Rejected,
    "violated": Rejected,
    "stopped": Stopped,
}
# Where the library's name for a setting is not its keyword.
_KEYWORDS = {
    "`distinct = UpToSymmetry`": "`unique`",
    "`at_most_one = ": "`amo = ",
    "`size = ": "`for_ = ",
    "`with = ": "`with_ = ",
}


def in_keywords(message: str) -> str:
    for setting, keyword in _KEYWORDS.items():
        message = message.replace(setting, keyword)
    return message


def of_kind(kind: str, message: str, line: int | None, column: int | None) -> Error:
    error = _KINDS.get(kind, InputError)(in_keywords(message))
    if isinstance(error, InputError):
        error.line, error.column = line, column
    return error


def of_file(number: int | None, cause: str, place: str) -> FileError:
    if number is None:
        return FileError(f"{place}: {cause}")
    kind = MissingFile if number == errno.ENOENT else FileError
    return kind(number, os.strerror(number), place)


def whole(count: tuple[int, bool]) -> int:
    """The number of a count, unless that was stopped."""
    number, was_stopped = count
    if was_stopped:
        error = Stopped("the count was stopped early; `at_least` has a lower bound")
        error.at_least = number
        raise error
    return number
