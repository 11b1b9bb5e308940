"""What an atlas shows: the rules that each proverb needs, and where most hold together."""

from typing import NamedTuple

import numpy as np

from oichokabu.commands.proverbs.atlas.judging import Atlas
from oichokabu.commands.proverbs.entry import DEPENDS, FAILS, HOLDS
from oichokabu.strategy.space import Mask, Wholes

# A second rule is named if it explains this share of what the first leaves mixed.
_WORTH_A_SECOND = 0.3


class Rule(NamedTuple):
    """The tables that have one of these ways of one axis."""

    axis: int
    ways: list[int]

    def tables(self, ways: Wholes) -> Mask:
        return np.isin(ways[:, self.axis], self.ways)


class Needs(NamedTuple):
    """The shares of tables at which a proverb holds: all, those with all the `rules`, the rest."""

    judged: bool  # whether it is right or wrong at any
    share: float
    rules: list[Rule]
    inside: float
    outside: float


def needs(atlas: Atlas, proverb: int) -> Needs:
    holds, ways = atlas.holds[:, proverb], atlas.ways
    inside, rules = np.ones(len(holds), bool), list[Rule]()
    for least in (0, _WORTH_A_SECOND):
        explained, rule = _best_split(holds[inside], ways[inside])
        if rule is None or explained <= least:
            break
        inside, rules = inside & rule.tables(ways), [*rules, rule]
    judged = bool(np.isin(atlas.verdicts[:, proverb], [HOLDS, FAILS, DEPENDS]).any())
    shares = (float(holds[each].mean()) if rules else np.nan for each in (inside, ~inside))
    return Needs(judged, float(holds.mean()), rules, *shares)


def _best_split(holds: Mask, ways: Wholes) -> tuple[float, Rule | None]:
    """The rule that explains the greatest share of the variance of `holds`, and that share."""
    best: tuple[float, Rule | None] = 0.0, None
    if holds.all() or not holds.any():
        return best
    for axis, own in enumerate(ways.T):
        met, tables = np.unique(own, return_counts=True)
        held = np.bincount(own, holds)[met]
        # The best way to part them in two is somewhere in the order of their shares.
        order = np.argsort(-held / tables, kind="stable")
        above, inside = held[order].cumsum()[:-1], tables[order].cumsum()[:-1]
        between = (above - inside * holds.mean()) ** 2 / (inside * (1 - inside / len(holds)))
        explained = np.round(between / (len(holds) * holds.var()), 12)
        if len(explained) and explained.max() > best[0]:
            best = (
                explained.max(),
                Rule(axis, sorted(met[order[: explained.argmax() + 1]].tolist())),
            )
    return best


class BestTables(NamedTuple):
    """Where most of the proverbs hold together, and the `rules` that all those tables have."""

    holding: int
    tables: Wholes
    rules: list[Rule]


def best_tables(atlas: Atlas) -> BestTables:
    counts = atlas.holds.sum(axis=1)
    tables = np.flatnonzero(counts == counts.max())
    rules = (Rule(at, np.unique(own).tolist()) for at, own in enumerate(atlas.ways[tables].T))
    telling = [each for each in rules if len(each.ways) < len(atlas.axes[each.axis].ways)]
    return BestTables(int(counts.max()), tables, telling)
