"""Sayings that can be kept in mind, and what each would gain if it were added to others.

A draw is on one pair, or on one total, and a bet is on one field card. Beside a total or a field
card there may be a second condition: a run of values of another card, which can go round from 10
to 1 as totals do. No saying contradicts those that it is added to.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.views import OWN_CARDS
from oichokabu.solvers.exact.game import BetValues
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import by_column
from oichokabu.strategy.sayings.entries import SayingEntry
from oichokabu.strategy.sayings.policies import draws_by, for_role, likings
from oichokabu.strategy.sayings.situations import cards_and_totals, views_of
from oichokabu.strategy.space import Floats, Mask, Space, Wholes

# A saying must gain this share more for a second condition, and for each further card in a run.
# A list of bets is gone through in a moment, so a condition is more of a burden there.
_FOR_A_CONDITION, _FOR_A_BETS_CONDITION, _FOR_A_CARD = 0.05, 0.25, 0.005
_CODES = 11  # 0 to 10
_KEPT_OF_EACH_FORM = 4


class Candidate(NamedTuple):
    saying: SayingEntry
    gain: float  # to its side, as a share of the stake
    ease: float  # from 1 down

    @property
    def score(self) -> float:
        return round(self.gain * self.ease, 12)


@cache
def _runs(name: str) -> tuple[Mask, Floats]:
    """The conditions on one card or total, as [condition, code], and how easy each is to keep."""
    low = 0 if name.endswith("total") else 1
    runs = np.array(
        [
            np.isin(range(_CODES), low + (start + np.arange(length)) % 10)
            for length in range(1, 10)
            for start in range(10)
        ]
    )
    extra = runs.sum(axis=1) - 1
    if name == "player_third":  # he stood, he drew, or either he stood or he drew one of these
        stood = np.arange(_CODES) == 0
        runs, extra = np.vstack([stood, ~stood, runs, runs | stood]), np.r_[0, 0, extra, extra + 2]
    return runs, 1 - _FOR_A_CARD * extra


def _is_single(name: str) -> Mask:
    return np.asarray(_runs(name)[0].sum(axis=1) == 1)


def _condition(name: str, run: Mask) -> list[object]:
    return [
        each or None if name == "player_third" else each for each in np.flatnonzero(run).tolist()
    ]


def _saying(side: str, action: str, when: dict[str, list[object]]) -> SayingEntry:
    return SayingEntry.model_construct(id="", side=side, action=action, when=[when])


def draw_candidates(
    space: Space, gain_from_drawing: Floats, found: Sequence[SayingEntry]
) -> Iterator[Candidate]:
    """The best few of each form. The gains are parts of the side's ev, in each view."""
    seen, now = cards_and_totals(space), draws_by(found, space).chances
    free = np.broadcast_to(space.has_choice, gain_from_drawing.shape)
    # The pair comes early, so that of equals "on 8-8" is chosen.
    pair = OWN_CARDS[space.side]
    forms = [("total",), pair, *(("total", name) for name in seen if name != "total")]
    for action, chance in (("stand", 0), ("draw", 1)):
        taken = np.zeros((), bool)
        for other in for_role(found, space.side):
            taken = taken | views_of(other, space) & (other.action != action)
        change = gain_from_drawing * (chance - now)
        tables = [
            each * among
            for among in (free & ~space.special, free & space.special)
            for each in (change, taken, 1)
        ]
        for form in forms:
            sums = _sums_by_runs(tables, [seen[name] for name in form], form)
            # A special hand counts only in a saying that covers no other hand.
            gains, clashes, _ = np.where(sums[2] > 0, sums[:3], sums[3:])
            ease = _runs(form[0])[1] * _is_single(form[0])
            if len(form) > 1:
                second = _runs(form[1])[1] * (_is_single(form[1]) | (form != pair))
                ease = np.outer(ease, second) * (1 - _FOR_A_CONDITION)
            scores = np.round(gains * ease * (clashes == 0), 12)
            for best in np.argsort(-scores, None, kind="stable")[:_KEPT_OF_EACH_FORM]:
                if scores[at := np.unravel_index(best, scores.shape)] > 0:
                    when = {k: _condition(k, _runs(k)[0][n]) for k, n in zip(form, at, strict=True)}
                    yield Candidate(
                        _saying(space.side, action, when), float(gains[at]), float(ease[at])
                    )


def _sums_by_runs(tables: list[NDArray[Any]], codes: list[Wholes], form: Sequence[str]) -> Floats:
    """As [table, condition on the first, condition on any second]."""
    shape = (_CODES,) * len(form)
    cells = np.broadcast_to(np.ravel_multi_index(codes, shape), tables[0].shape).ravel()
    sums = np.array([np.bincount(cells, each.ravel(), np.prod(shape)) for each in tables])
    by_last = sums.reshape(-1, *shape) @ _runs(form[-1])[0].T
    return np.asarray(by_last if len(form) == 1 else _runs(form[0])[0] @ by_last, np.float64)


def bet_candidates(
    space: BetSpace, blind: BetValues, found: Sequence[SayingEntry]
) -> Iterator[Candidate]:
    """To back one card where no earlier saying backs any, and he would take the first column."""
    numbers, shown = space.bet_numbers, space.bet_shape[1]
    worth = by_column(space, blind.values())
    cases = np.bincount(numbers.ravel(), minlength=blind.probability.size)
    chance = (blind.probability.ravel() / cases.clip(1))[numbers].sum(axis=0)
    undecided = np.flatnonzero(likings(found, space).ravel()[numbers].max(axis=0) == 0)
    field, worth, chance = space.field[:, undecided], worth[:, undecided], chance[undecided]
    open_card = undecided // (numbers.shape[1] // shown)
    for card in np.unique(field).tolist():
        backed = np.take_along_axis(worth, (field == card).argmax(axis=0)[None], axis=0)[0]
        gains = np.bincount(open_card, chance * (backed - worth[0]), shown)
        yield Candidate(_saying("player", "bet", {"field_card": [card]}), gains.sum(), 1.0)
        if shown > 1:
            runs, ease = _runs("dealer_first")
            gains, ease = runs[:, 1:] @ gains, ease * (1 - _FOR_A_BETS_CONDITION)
            best = (gains * ease).argmax()
            when = {"field_card": [card], "dealer_first": _condition("dealer_first", runs[best])}
            yield Candidate(_saying("player", "bet", when), gains[best], ease[best])
