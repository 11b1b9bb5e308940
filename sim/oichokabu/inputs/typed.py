"""Words and numbers as people type them, on any keyboard."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Integral, Real

from oichokabu.inputs.errors import InputError, shown, suggestion

# What a Japanese keyboard or a word processor makes of these keys, and NFKC leaves alone.
_PUNCTUATION = str.maketrans("、。「」ー−‐–—", ",.[]-----")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,4})?")
_MULTIPLES = {"k": 10**3, "万": 10**4, "m": 10**6, "億": 10**8, "b": 10**9, "g": 10**9, "t": 10**12}


Listed = Sequence[int] | int | str


def half_width(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)


def keyword(text: str) -> str:
    """Fold away width, letter case and surrounding space."""
    return half_width(text).strip().casefold()


def one_of(value: object, choices: Iterable[str]) -> str:
    known = list(choices)
    word = keyword(str(value))
    if word not in known:
        raise InputError(
            "{value} is not known. {suggestion}",
            value=shown(value),
            suggestion=suggestion(word, known),
        )
    return word


def number(value: object) -> Decimal | None:
    """Read a finite number, or text that spells one. Anything else gives None."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal | str):
        return None
    if isinstance(value, Integral):
        return Decimal(int(value))
    text = keyword(str(value))
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def share(value: object) -> float:
    """Read a fraction such as 0.05 or 5%. Anything else gives NaN."""
    text = keyword(str(value))
    found = number(text.removesuffix("%"))
    return math.nan if found is None else float(found / (100 if text.endswith("%") else 1))


def whole_number(value: object, lowest: int, highest: int) -> int:
    found = number(value)
    if found is None or not lowest <= found <= highest or found != int(found):
        raise InputError(
            "{value} will not do. Write a whole number from {lowest} to {highest:,}.",
            value=shown(value),
            lowest=lowest,
            highest=highest,
        )
    return int(found)


def count(value: object, highest: int, fewest: int = 1) -> int:
    """Read a count such as 1e8, 100_000_000, 100,000,000 or 100M."""
    text = re.sub(r"(?<=[0-9])(_|,(?=[0-9]{3}(,|$)))", "", keyword(str(value)))
    if isinstance(value, str) and re.fullmatch(r"[0-9]+\.000", text):
        raise InputError(
            "the point in {value} can be read two ways. Leave it out.", value=shown(value)
        )
    multiple = _MULTIPLES.get(text[-1:], 1)
    found = number(text if multiple == 1 else text[:-1])
    if found is not None and found * multiple > highest:
        raise InputError(
            "{value} is past the limit. Write at most {highest:,}.",
            value=shown(value),
            highest=highest,
        )
    if found is None or found * multiple < 1 or found * multiple % 1:
        raise InputError(
            "{value} is not a count. Write a whole number of at least 1, such as 1e8, 100_000_000 "
            "or 100M.",
            value=shown(value),
        )
    if found * multiple < fewest:
        raise InputError(
            "{value} is too few for an interval. Write at least {fewest:,}.",
            value=shown(value),
            fewest=fewest,
        )
    return int(found * multiple)


def items(text: str) -> list[str]:
    """Split a list typed with commas or spaces. An item left empty stays, to be refused."""
    return re.split(r"\s*,\s*|\s+", keyword(text).strip(", "))


def numbers(
    option: str, given: Iterable[object] | int | None, highest: int, lowest: int = 1
) -> tuple[int, ...]:
    """Cards or columns, as a list, a single one, or texts such as "7,8,3"."""
    if given is None:
        return ()
    listed: list[object] = []
    for part in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if not isinstance(part, str):
            listed.append(part)
        elif part.strip():
            listed += items(part.strip("[] "))
    try:
        return tuple(whole_number(each, lowest, highest) for each in listed)
    except InputError as error:
        raise InputError(
            "{option}: {error} Join several with commas.", option=option, error=error
        ) from None
