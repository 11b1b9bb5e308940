"""A chance in words, whether it was played, or is exact, or both."""

import math

from oichokabu.commands.risk.trials import Chance
from oichokabu.output.numbers import exact_percent, percent, plus_minus, share
from oichokabu.output.text import Text


def in_brief(found: Chance, text: Text) -> str:
    """The exact chance if there is one, and otherwise the one that was played."""
    if not math.isnan(found.exact):
        return percent(found.exact, min(found.exact, 1 - found.exact, 0.05), signed=False)
    if not found.value:
        return text("goal_under", share=share(found.high))
    return plus_minus(
        found.value, max(found.high - found.value, found.value - found.low), signed=False
    )


def chance(found: Chance, text: Text) -> str:
    value, _, low, high, exact = found
    if math.isnan(low):
        return exact_percent(exact, signed=False)
    shown = {
        key: percent(each, (high - low) / 2, signed=False)
        for key, each in (("value", value), ("low", low), ("high", high))
    }
    words = text("with_interval", **shown)
    if math.isnan(exact):
        return words
    return text("with_exact", estimate=words, exact=exact_percent(exact, signed=False))
