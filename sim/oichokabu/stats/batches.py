"""A tally's ev batch by batch, so that two of one seed can be subtracted as pairs."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np

from oichokabu.engine import Cells, Tally
from oichokabu.game.hands import HUNDREDTHS, HandValue
from oichokabu.game.views import RESULTS
from oichokabu.stats.progressions import with_unmet_risk
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.space import Wholes

# Whether a round counts, by the hand that the dealer ended with and his result.
Before = Callable[[HandValue, str], bool]


def batched_ev(tally: Tally, *, per_round: bool = False) -> Ratio:
    cells = tally.cells
    ratio = _ratio([tally], "counts", partial(by_payoff, cells), per_round=per_round)
    if not cells.weighted:
        return ratio
    stakes, payoffs = tally.parts["stakes"], cells.outcomes.payoffs[cells.reachable] / HUNDREDTHS
    misses = (
        stakes * payoffs / tally.rounds
        if per_round
        else stakes * (payoffs - ratio.value) / max(stakes.sum(), 1)
    )
    return with_unmet_risk(ratio, tally, misses.reshape(len(stakes), -1))


def seat_ev(tally: Tally, seat: int) -> Ratio:
    """For stakes that follow no progression."""
    cells = tally.cells
    own = np.array([bet.seat == seat for bet in cells.kinds], bool)

    def summed(counts: Wholes) -> Wholes:
        kept = np.zeros((*counts.shape[:2], len(cells.payoffs)), np.int64)
        kept[:, own] = by_payoff(cells, counts[:, own])
        return kept

    return _ratio([tally], "counts", summed)


def ev_after(wanted: Before, *tallies: Tally) -> Ratio:
    """Of the rounds that follow one in which the dealer had such a hand and result.

    Several tallies of one rule set are pooled.
    """
    before = product(tallies[0].cells.outcomes.dealer.values, RESULTS)
    chosen = [False, *(wanted(value, result) for value, result in before)]
    return _ratio(tallies, "links", lambda links: links[:, :, :, chosen].sum(axis=(2, 3)))


def ev_in(tally: Tally, first: int, last: int) -> Ratio:
    """Of the rounds from `first` to `last` after a shuffle."""
    if not tally.cells.carried:
        return batched_ev(tally)
    return _ratio([tally], "links", lambda links: links[:, :, first : last + 1].sum(axis=(2, 3)))


def by_payoff(cells: Cells, counts: Wholes) -> Wholes:
    """From [batch, kind, reachable outcome] to [batch, kind, payoff]."""
    payoffs = cells.outcomes.payoffs[cells.reachable]
    return np.stack([counts[..., payoffs == each].sum(axis=-1) for each in cells.payoffs], axis=-1)


def _ratio(
    tallies: Sequence[Tally],
    part: str,
    summed: Callable[[Wholes], Wholes],
    *,
    per_round: bool = False,
) -> Ratio:
    stakes = np.sum(
        [each.stakes(part, summed).sum(axis=1) for each in tallies], axis=0, dtype=float
    )
    rounds = np.sum([each.batch_rounds for each in tallies], axis=0)
    return Ratio.of_batches(
        stakes @ (tallies[0].cells.payoffs / HUNDREDTHS),
        rounds.astype(np.float64) if per_round else stakes.sum(axis=1),
        rounds,
        cases=sum(int(summed(each.parts[part]).sum()) for each in tallies),
        units=sum(each.units for each in tallies),
    )
