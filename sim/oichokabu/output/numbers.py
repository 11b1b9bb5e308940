"""Figures as text. Simulated ones are rounded to what their errors support."""

import math
from collections.abc import Mapping
from typing import Any

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.output.text import Phrase

_MOST_DECIMALS = 8
MISSING = "–"


def decimals_for(error: float, digits: int = 2) -> int:
    """The decimals that show so many significant digits of this error."""
    if not error > 0:
        return 0
    return min(max(digits - 1 - math.floor(math.log10(error)), 0), _MOST_DECIMALS)


def percent(value: float, error: float, *, signed: bool = True, digits: int = 2) -> str:
    if math.isnan(value):
        return MISSING
    return f"{100 * value:{'+' if signed else ''}z.{decimals_for(100 * error, digits)}f}%"


def plus_minus(value: float, half_width: float, *, signed: bool = True) -> str:
    """A percentage and the half-width of its interval, if it has one."""
    shown = percent(value, half_width, signed=signed)
    return (
        shown
        if math.isnan(half_width)
        else f"{shown} ± {percent(half_width, half_width, signed=False)}"
    )


def estimate_in(row: Mapping[Any, Any], name: str, *, signed: bool = True) -> str:
    """A simulated percentage from a row that has the top of its interval as NAME_high."""
    return plus_minus(row[name], row[f"{name}_high"] - row[name], signed=signed)


def exact_percent(value: float, decimals: int = 4, *, signed: bool = True) -> str:
    return MISSING if math.isnan(value) else f"{100 * value:{'+' if signed else ''}z.{decimals}f}%"


def points(value: float, half_width: float) -> str:
    """An amount, and the half-width of its interval if it has one."""
    if math.isnan(half_width):
        return f"{value:+z,.2f}"
    decimals = decimals_for(half_width)
    return f"{value:+z,.{decimals}f} ± {half_width:,.{decimals}f}"


def share(value: float, *, signed: bool = False) -> str:
    """An exact fraction for a sentence: one decimal of a percent, or two digits if it is small."""
    if math.isnan(value):
        return MISSING
    decimals = max(decimals_for(abs(100 * round(value, 9))), 1) if round(value, 9) else 0
    return f"{100 * value:{'+' if signed and decimals else ''}z.{decimals}f}%"


def compared(one: float, other: float, *, signed: bool = False) -> tuple[str, Phrase | str]:
    """Two shares for one sentence, with the decimals that it takes to tell them apart."""
    pairs = [(share(one, signed=signed), share(other, signed=signed))]
    pairs += [
        (exact_percent(one, decimals, signed=signed), exact_percent(other, decimals, signed=signed))
        for decimals in (2, 3, 4)
    ]
    return next((each for each in pairs if each[0] != each[1]), (pairs[0][0], Phrase("the_same")))


def as_points(hundredths: int, sign: str = "") -> str:
    return f"{hundredths / HUNDREDTHS:{sign if hundredths else ''},.2f}".removesuffix(".00")
