"""A cell that stands for several whole numbers: 1-6, 7+, <6, 5以下, or a list of those."""

import re
from collections.abc import Callable
from contextlib import suppress

from oichokabu.inputs.errors import InputError, shown
from oichokabu.inputs.typed import items

_BETWEEN = re.compile(r"(.+?) ?(?:-|~|〜|\.\.|to|から) ?(.+?)(?:まで)?")
# Each with how far inside the named number its range starts.
_UPWARDS = {
    r"(?:>=|≥|≧) ?(.+)|(.+?) ?(?:\+|以上|or more|and up|~|〜)": 0,
    r"(?:>|over|above) ?(.+)|(.+?) ?(?:超|より上)": 1,
}
_DOWNWARDS = {
    r"(?:<=|≤|≦|~|〜|up to) ?(.+)|(.+?) ?(?:以下|まで|or less|or fewer)": 0,
    r"(?:<|under|below) ?(.+)|(.+?) ?(?:未満|より下)": 1,
}
_DATE = re.compile(
    r"\d+[-/.]\d+[-/.]\d+.*|\d+/\d+|(\d+年)?\d+月\d+日|\d+[-. ]+[a-zä]{3}\.?(-\d+)?|[a-z]{3}[- ]\d+"
)
_MONTHS = re.compile("jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell)) and not re.search("[a-z]", _MONTHS.sub("", cell))


def spans(cell: str, single: Callable[[str], int], lowest: int, highest: int) -> list[range] | None:
    """None if it is no such cell. `single` reads one number, or raises an `InputError`."""
    if is_date(cell):
        raise InputError(
            "{cell} is a date, which a spreadsheet makes of a range such as 1-6, or of two cards. "
            "Write 1~6 for a range, or 3-3 = 6 for cards, which it leaves alone.",
            cell=shown(cell),
        )
    with suppress(InputError):
        return _span(cell, single, lowest, highest)
    with suppress(InputError):
        parts = items(re.sub("・| and |かつ|(?<=以上)(?=[0-9])", ",", cell))
        found = [each for part in parts for each in _span(part, single, lowest, highest)]
        if len(found) == 2 and all(map(_is_bound, parts)):  # 7 or more and 9 or less
            both = range(max(each.start for each in found), min(each.stop for each in found))
            return [both] if both else found
        return found
    return None


def _is_bound(cell: str) -> bool:
    return any(re.fullmatch(pattern, cell) for pattern in _UPWARDS | _DOWNWARDS)


def _span(cell: str, single: Callable[[str], int], lowest: int, highest: int) -> list[range]:
    with suppress(InputError):
        return [range(only := single(cell), only + 1)]
    for pattern, inside in (_UPWARDS | _DOWNWARDS).items():
        if found := re.fullmatch(pattern, cell):
            with suppress(InputError):
                named = single(found[1] or found[2])
                up = pattern in _UPWARDS
                if (
                    span := range(named + inside, highest + 1)
                    if up
                    else range(lowest, named - inside + 1)
                ):
                    return [span]
    if found := _BETWEEN.fullmatch(cell):
        first, last = single(found[1]), single(found[2])
        if found[1] == "0" and first == highest > last:  # counting from a ten that is written 0
            return [range(first, first + 1), range(lowest, last + 1)]
        if first < last:
            return [range(first, last + 1)]
    raise InputError(cell)
