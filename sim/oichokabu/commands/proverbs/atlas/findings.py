"""What an atlas shows: the rules that each proverb needs, and where most hold together."""

import math
from typing import NamedTuple

import numpy as np

from oichokabu.commands.proverbs.atlas.judging import Atlas
from oichokabu.commands.proverbs.entry import DEPENDS, FAILS, HOLDS
from oichokabu.strategy.space import Mask, Wholes


class Rule(NamedTuple):
    """The tables that have one of these ways of one axis."""

    axis: int
    ways: list[int]


class Needs(NamedTuple):
    """The shares of tables at which a proverb holds: all, those with the `rule`, and the rest."""

    verdicts: set[str]
    share: float
    rule: Rule | None = None
    inside: float = math.nan
    outside: float = math.nan

    @property
    def judged(self) -> bool:
        """Whether it is right or wrong at any table."""
        return bool(self.verdicts & {HOLDS, FAILS, DEPENDS})


def needs(atlas: Atlas, proverb: int) -> Needs:
    holds = atlas.holds[:, proverb]
    found = Needs({*atlas.verdicts[:, proverb].tolist()}, float(holds.mean()))
    if (rule := _best_split(holds, atlas.ways)) is None:
        return found
    inside = np.isin(atlas.ways[:, rule.axis], rule.ways)
    return Needs(*found[:2], rule, float(holds[inside].mean()), float(holds[~inside].mean()))


def _best_split(holds: Mask, ways: Wholes) -> Rule | None:
    """The rule that explains the most of the variance of `holds`, if any explains some."""
    most, best = 0.0, None
    for axis, own in enumerate(ways.T):
        met, tables = np.unique(own, return_counts=True)
        held = np.bincount(own, holds)[met]
        # The best way to part them in two is somewhere in the order of their shares.
        order = np.argsort(-held / tables, kind="stable")
        above, inside = held[order].cumsum()[:-1], tables[order].cumsum()[:-1]
        between = (above - inside * holds.mean()) ** 2 / (inside * (1 - inside / len(holds)))
        if len(between := between.round(9)) and between.max() > most:
            chosen = met[order[: between.argmax() + 1]]
            most, best = between.max(), Rule(axis, sorted(chosen.tolist()))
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
