"""Words and numbers as people type them, on any keyboard."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Integral, Real

from oichokabu.inputs.errors import InputError, located, shown, suggestion

# What a Japanese keyboard or a word processor makes of these keys, and NFKC leaves alone.
_PUNCTUATION = str.maketrans("、。「」ー−‐–—", ",.[]-----")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,4})?")
# 1,200 or 1 200 or 1'200 or 1.200.000, and then any decimals.
_GROUPED = re.compile(
    r"[+-]?[1-9][0-9]{0,2}(?:([, '’])[0-9]{3}(?:\1[0-9]{3})*|(\.)[0-9]{3}(?:\.[0-9]{3})+)"
    r"(?:(?!\1|\2)[.,][0-9]+)?"
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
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
    """Read a finite number, or text such as 0.5, 0,5, 1,200, 1e8 or 100M. Else gives None."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal | str):
        return None
    if isinstance(value, Integral):
        return Decimal(int(value))
    text = re.sub("(?<=[0-9])_", "", keyword(str(value)))
    multiple = _MULTIPLES.get(text[-1:], 1)
    text = text if multiple == 1 else text[:-1].rstrip()
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1] or grouped[2], "")
    if multiple == 1:
        text = text.replace(",", ".")
    return Decimal(text) * multiple if _NUMBER.fullmatch(text) else None


def check_one_reading(value: object, highest: float, marks: str = ".") -> None:
    """Refuse 1.000, which is one in some countries and a thousand in others.

    `marks` are those that may be either. In a sheet with semicolons, the comma is one too.
    """
    found = _THOUSANDS_OR_DECIMALS.fullmatch(keyword(str(value)))
    if (
        found
        and found[1] in marks
        and abs(thousands := int(found[0].replace(found[1], ""))) <= highest
    ):
        raise InputError(
            "{value} can be read two ways. Write {thousands} or {decimal}.",
            value=shown(found[0]),
            thousands=thousands,
            decimal=f"{thousands / 1000:g}",
        )


def share(value: object) -> float:
    """Read a fraction such as 0.05 or 5%. Anything else gives NaN."""
    text = keyword(str(value))
    found = number(text.removesuffix("%"))
    return math.nan if found is None else float(found / (100 if text.endswith("%") else 1))


def whole_number(value: object, lowest: int, highest: int) -> int:
    found = _whole_candidate(value, highest)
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
    found = _whole_candidate(value, highest)
    if found is not None and found > highest:
        raise InputError(
            "{value} is past the limit. Write at most {highest:,}.",
            value=shown(value),
            highest=highest,
        )
    if found is None or found < 1 or found != int(found):
        raise InputError(
            "{value} is not a count. Write a whole number of at least 1, such as 1e8, 100_000_000 "
            "or 100M.",
            value=shown(value),
        )
    if found < fewest:
        raise InputError(
            "{value} is too few for an interval. Write at least {fewest:,}.",
            value=shown(value),
            fewest=fewest,
        )
    return int(found)


def _whole_candidate(value: object, highest: int) -> Decimal | None:
    check_one_reading(value, highest)
    return number(value)


def check_commas(text: str) -> None:
    """Refuse a list in which a comma may mark thousands, as in `1,000` or `1,200 -1,200`."""
    text = keyword(text).strip("[], ")
    spaced = re.search(r"[0-9],? +,?[+-]?[0-9]", text)
    for found in re.finditer(r"(?<![0-9.])[1-9][0-9]{0,2},([0-9]{3})(?![0-9])", text):
        if spaced or found[1].startswith("0"):
            raise InputError(
                "{value} can be one number or two. In a list, write {joined} or {apart}.",
                value=shown(found[0]),
                joined=found[0].replace(",", ""),
                apart=found[0].replace(",", ", "),
            )


def items(text: str) -> list[str]:
    """Split a list typed with commas or spaces. An item left empty stays, to be refused."""
    check_commas(text)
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
            with located(option):
                listed += items(part.strip("[] "))
    try:
        return tuple(whole_number(each, lowest, highest) for each in listed)
    except InputError as error:
        raise InputError(
            "{option}: {error} Join several with commas.", option=option, error=error
        ) from None
