"""The one error for bad input, and the wording that its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message says where it is and what to write instead."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file, line, key or option in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


def shown(value: object) -> str:
    """Quote a user's value in a message: short, on one line, and harmless to a terminal."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def listed(words: Iterable[object], last: str = "or") -> str:
    *others, final = map(str, words)
    return f"{', '.join(others)} {last} {final}" if others else final


def suggestion(word: str, known: Iterable[str]) -> str:
    """Say what to write in place of an unknown word."""
    choices = list(known)
    close = get_close_matches(word.casefold(), choices, n=1)
    guess = f"Did you mean {close[0]}? " if close else ""
    return f"{guess}Write one of: {', '.join(choices)}."
