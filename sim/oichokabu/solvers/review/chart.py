"""A dealer's recorded choices as a chart, with a row for each situation in which he plays alike.

It starts with a row for each total. A row is split in two, by one other card, only where his shares
differ by far more than chance would make them.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES, TOTALS
from oichokabu.recorded.record import Bets
from oichokabu.strategy.charts.cells import DRAW, PLAYER_TOTAL
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.sayings.policies import USUAL_TOTAL
from oichokabu.strategy.space import PAIR_TOTALS, Chances, Floats, Mask, Space, Wholes

# The log likelihood that a split must gain. The best of some thousands of ways to split gets about
# 6 by chance. There is only one way to split by whether the player drew.
_WORTH_SPLITTING, _WORTH_SPLITTING_BY_DRAW = 10.0, 4.0
_STOOD = 0

Conditions = dict[str, tuple[int, ...]]


class Choices(NamedTuple):
    """`cards` has what he could see, by the name of a chart's column."""

    cards: dict[str, Wholes]
    special: Mask
    drew: Mask

    @classmethod
    def of(cls, bets: Bets, space: Space) -> "Choices":
        pair = bets.dealer_first - 1, bets.dealer_second - 1
        names = "player_third", "field_card", "dealer_first", "dealer_second"
        cards = {"total": PAIR_TOTALS[pair]} | {name: getattr(bets, name) for name in names}
        if space.rules.player.second_card == "open":
            cards[PLAYER_TOTAL] = PAIR_TOTALS[bets.field_card - 1, bets.player_second - 1]
        return cls(cards, space.special[pair], bets.dealer_third > 0)

    def only(self, which: NDArray[Any]) -> "Choices":
        cards = {name: each[which] for name, each in self.cards.items()}
        return Choices(cards, self.special[which], self.drew[which])


class Situation(NamedTuple):
    when: Conditions
    times: int
    drew: int

    @property
    def share(self) -> float:
        """On a total that never came up, he is taken to draw as most dealers do."""
        if not self.times:
            return float(self.when["total"][0] < USUAL_TOTAL)
        return round(self.drew / self.times, 3)


class HabitChart:
    def __init__(self, space: Space, situations: list[Situation]) -> None:
        self.space, self.situations = space, situations

    @classmethod
    def fitted(cls, choices: Choices, space: Space) -> "HabitChart":
        plain, found = choices.only(~choices.special), list[Situation]()
        for total in np.unique(PAIR_TOTALS[space.has_choice & ~space.special]).tolist():
            found += _split({"total": (total,)}, plain.only(plain.cards["total"] == total))
        # A chart keeps a special hand, unless a row names both its cards.
        for first, second in (np.argwhere(space.special & space.has_choice) + 1).tolist():
            held = (choices.cards["dealer_first"] == first) & (
                choices.cards["dealer_second"] == second
            )
            if drew := int(choices.drew[held].sum()):
                when: Conditions = {"dealer_first": (first,), "dealer_second": (second,)}
                found.append(Situation(when, int(held.sum()), drew))
        return cls(space, found)

    @cached_property
    def chances(self) -> Chances:
        wishes = np.zeros((1, *self.space.shape[1:]))
        for each in self.situations:
            wishes += each.share * self._views(each.when)
        return DrawTable.limited("", self.space, wishes).chances

    def variance_of(self, weights: Floats) -> float:
        """Of the sum of the chances, so weighted. One more of each choice keeps it above 0."""
        variance = 0.0
        for when, times, drew in self.situations:
            share = (drew + 1) / (times + 2)
            variance += (weights * self._views(when)).sum() ** 2 * share * (1 - share) / (times + 2)
        return variance

    def rows(self) -> pd.DataFrame:
        """As `--dealer` reads them. The note is how often he drew, of how often he could."""
        rows = []
        for each in self.situations:
            cells = {name: " ".join(map(str, values)) for name, values in each.when.items()}
            choice = {0.0: "stand", 1.0: "draw"}.get(each.share, str(each.share))
            answer = {DRAW: choice, "note": f"{each.drew} of {each.times}"}
            thirds = each.when.get("player_third", ())
            if _STOOD in thirds:  # which cannot be listed beside cards
                rows.append(cells | {"player_third": "none"} | answer)
                cells["player_third"] = " ".join(map(str, thirds[1:]))
            rows += [cells | answer] * (thirds != (_STOOD,))
        names = dict.fromkeys(["total", *(k for each in self.situations for k in each.when)])
        return pd.DataFrame(rows, columns=[*names, DRAW, "note"]).fillna("")

    def _views(self, when: Conditions) -> Mask:
        space = self.space
        views = space.by_pair(space.has_choice & (space.special ^ ("total" in when)))
        for name, values in when.items():
            if name == "total":
                views = views & np.isin(PAIR_TOTALS, values)
            elif name == PLAYER_TOTAL:
                views = views & space.by_players_pair(np.isin(PAIR_TOTALS, values))
            else:
                views = views & space.holding(name, *(each or None for each in values))
        return views


def _split(when: Conditions, choices: Choices) -> Iterator[Situation]:
    times, drew = len(choices.drew), int(choices.drew.sum())
    ways = _ways_to_split(choices) if 0 < drew < times else ()
    gain, name, some = max(ways, key=lambda way: way[0], default=(0.0, "", []))
    if not name or gain <= _log_likelihood(times, drew):
        yield Situation(when, times, drew)
        return
    every = when.get(name) or {"player_third": range(11), PLAYER_TOTAL: TOTALS}.get(
        name, CARD_VALUES
    )
    inside = np.isin(choices.cards[name], some)
    if 2 * inside.sum() > times and some != [_STOOD]:  # a card that never came goes with the most
        some = [each for each in every if each not in choices.cards[name][~inside]]
    for wanted in (True, False):
        values = tuple(each for each in every if (each in some) == wanted)
        yield from _split(when | {name: values}, choices.only(inside == wanted))


def _ways_to_split(choices: Choices) -> Iterator[tuple[float, str, list[int]]]:
    """Each with its log likelihood, less what it must gain. The best cut is in order of share."""
    for name, cards in choices.cards.items():
        if name in ("total", "dealer_second"):  # the second follows from the first
            continue
        times, drew = np.bincount(cards), np.bincount(cards, choices.drew)
        seen = sorted(np.flatnonzero(times).tolist(), key=lambda card: drew[card] / times[card])
        cuts = [(seen[:count], _WORTH_SPLITTING) for count in range(1, len(seen))]
        if name == "player_third" and _STOOD in seen and cuts:
            cuts.append(([_STOOD], _WORTH_SPLITTING_BY_DRAW))
        for some, cost in cuts:
            n, k = times[some].sum(), drew[some].sum()
            yield (
                _log_likelihood(n, k) + _log_likelihood(times.sum() - n, drew.sum() - k) - cost,
                name,
                some,
            )


def _log_likelihood(times: float, drew: float) -> float:
    return sum(each * math.log(each / times) for each in (drew, times - drew) if each)
