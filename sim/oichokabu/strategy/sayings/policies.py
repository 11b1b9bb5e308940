"""Sayings as lookup tables: a draw policy for either side, and a bet rule."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oichokabu.inputs.files import read_entries
from oichokabu.strategy.bet_policy import RELUCTANT, BetTable
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.sayings.entries import SayingEntry, parse_sayings
from oichokabu.strategy.sayings.situations import views_of
from oichokabu.strategy.space import PAIR_TOTALS, Mask, Space

PROVERBS = "proverbs"
# Where no saying speaks, he stands from this total, as a beginner does.
USUAL_TOTAL = 6


@cache
def proverbs() -> tuple[SayingEntry, ...]:
    file = Path(__file__).with_name("proverbs.toml")
    return tuple(parse_sayings(read_entries(file, "saying"), ()))


def for_role(sayings: Sequence[SayingEntry], role: str) -> list[SayingEntry]:
    """Those that a table can hold, which leaves out any about the round before."""
    return [each for each in sayings if each.role == role and not each.looks_back]


def draws_by(sayings: Sequence[SayingEntry], space: Space, label: str = "") -> DrawTable:
    """Later sayings win."""
    draws = space.by_pair((PAIR_TOTALS < USUAL_TOTAL) & ~space.special)
    for saying in for_role(sayings, space.side):
        draws = np.where(views_of(saying, space), saying.action == "draw", draws)
    return DrawTable.limited(label, space, draws.astype(np.float64))


def bets_by(sayings: Sequence[SayingEntry], space: BetSpace, label: str = "") -> BetTable:
    """The leftmost column that fits the earliest `bet`, or else the first that no `pass` fits."""
    liking = likings(sayings, space).ravel()[space.bet_numbers]
    picks = space.highest(liking)
    picks[np.take_along_axis(liking, picks - 1, axis=0) < 0] += RELUCTANT
    return BetTable.picking(label, space, picks)


def likings(sayings: Sequence[SayingEntry], space: BetSpace) -> NDArray[np.int8]:
    """For each bet: above 0 if a saying backs it, and the more the earlier; -1 if one shuns it."""
    liking, players = np.zeros(space.bet_shape, np.int8), Space(space.rules, "player")
    # Weaker ones go first, to be written over.
    strongest_first = sorted(for_role(sayings, "bet"), key=lambda each: each.action == "pass")
    for rank, saying in enumerate(reversed(strongest_first), 1):
        liking[bets_fitting(saying, players, space)] = rank if saying.action == "bet" else -1
    return liking


def bets_fitting(saying: SayingEntry, players: Space, space: BetSpace) -> Mask:
    return np.broadcast_to(views_of(saying, players)[..., 0], space.bet_shape)
