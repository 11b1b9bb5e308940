"""The one error for bad input, warnings about it, and the wording that they share."""

import errno
import inspect
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack
from typing import Any

from oichokabu.inputs.messages import say

_PACKAGE = str(Path(__file__).parents[1]) + os.sep

_quiet = ContextVar("quiet", default=False)


class InputError(ValueError):
    """Input that cannot be used. The message says where it is and what to write instead.

    If the work was done, and only a file could not be written, `result` holds what was found.
    """

    result: Any = None

    def __init__(self, message: object = "", /, *more: object, **values: object) -> None:
        super().__init__(say(str(message), **values), *more)


@contextmanager
def keeping(result: object) -> Iterator[None]:
    """Let no `InputError` raised inside lose this result."""
    try:
        yield
    except InputError as error:
        error.result = result
        raise


def warn(message: str, /, **values: object) -> None:
    """From the user's own line, however deep in the package this is called."""
    if not _quiet.get():
        files = (frame.f_code.co_filename for frame, _ in walk_stack(inspect.currentframe()))
        ours = sum(1 for _ in takewhile(lambda file: file.startswith(_PACKAGE), files))
        warnings.warn(say(message, **values), stacklevel=ours + 1)


@contextmanager
def quietly() -> Iterator[None]:
    """For input that is read again, or under rules that the user did not ask for."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file, line, key or option in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


def on_line(number: int) -> AbstractContextManager[None]:
    return located(line_name(number))


def line_name(number: int | None) -> str:
    return say("line {number}", number=number)


def shown(value: object) -> str:
    """Quote a user's value in a message: short, on one line, and harmless to a terminal."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def listed(words: Iterable[object], last: str = "or") -> str:
    *others, final = map(str, words)
    parts = {"others": ", ".join(others), "final": final}
    if not others:
        return final
    return (
        say("{others} or {final}", **parts)
        if last == "or"
        else say("{others} and {final}", **parts)
    )


def suggestion(word: str, known: Iterable[str]) -> str:
    """Say what to write in place of an unknown word."""
    choices = list(known)
    begun = [each for each in choices if len(word) > 2 and each.startswith(word.casefold())]
    close = begun if len(begun) == 1 else get_close_matches(word.casefold(), choices, n=1)
    guess = say("Did you mean {close}? ", close=close[0]) if close else ""
    return say("{guess}Write one of: {choices}.", guess=guess, choices=", ".join(choices))


def system_fault(error: OSError) -> str:
    """The system words its own in English, so the usual ones have ours."""
    usual = {
        errno.ENOENT: say("No such file or directory"),
        errno.EACCES: say("Permission denied"),
        errno.EISDIR: say("Is a directory"),
        errno.ENOTDIR: say("Not a directory"),
        errno.EEXIST: say("File exists"),
        errno.ENOSPC: say("No space left on device"),
        errno.EFBIG: say("File too large"),
        errno.EROFS: say("Read-only file system"),
        errno.ENAMETOOLONG: say("File name too long"),
    }
    return usual.get(error.errno or 0, str(error.strerror))
