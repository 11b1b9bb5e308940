"""Learning the stakes that win the most matches, by playing them.

Each pass plays the charts so far, and now and then another stake. A cell's stake is then the one
that led to the best cells. So what is known spreads back from the last round, a round in each pass.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np
from scipy.ndimage import gaussian_filter1d

from oichokabu.engine import LANES, Job, LearningWorker, MatchSetup, MatchTally, QTable
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.space import Floats
from oichokabu.strategy.stake_chart import LEADERS, StakeChart
from oichokabu.strategy.staking import TO_WIN
from oichokabu.table.resolved import ResolvedTable

MOST_ROUNDS, MOST_SIZE = 50, 700
# With no limit, chips or greatest stake, doubling would win nearly every match.
_TIMES_THE_LARGEST = 10

_SEED = 2**129  # past any that a user can give
_LATE_PASSES, _EARLY_SHARE = 14, 0.3
_ROUNDS_IN_A_PASS, _MOST_MATCHES_IN_A_PASS = 14_000_000, 1_600_000
# How much slower these make a round, and so how much less is played.
_SLOWER_IF_CARRIED, _SLOWER_IF_ASKED = 4, 30
_CHUNKS_IN_A_PASS = 4
# The chance of trying another stake. Where several learn, that is also noise to the others.
_CURIOSITY, _CURIOSITY_OF_SEVERAL = 0.3, 0.15
# How much of the sums a pass keeps: while a round's values still move, and afterwards.
_KEPT_EARLY, _KEPT_LATE = 0.3, 0.85
# A cell's neighbours count for this many trials of each stake.
_NEIGHBOURS, _LEVELS_NEAR = 600, 3


def learners(request: ResolvedTable) -> list[int]:
    """The seats that stake to win. A match that is too large for that is refused."""
    seats = [at for at, each in enumerate(request.seats) if each.staking.kind == TO_WIN]
    check_size(request.rules, len(request.seats), len(seats))
    return seats


def check_size(rules: Rules, seats: int, learning: int) -> None:
    if learning and rules.match.rounds > (
        most := min(MOST_ROUNDS, MOST_SIZE // max((seats - 1) * learning, 1))
    ):
        raise InputError(
            "staking: {to_win} can be learnt for {most} rounds at most at this table. Lower "
            "match.rounds, or let fewer seats stake so.",
            to_win=TO_WIN,
            most=most,
        )


def is_unbounded(rules: Rules) -> bool:
    return not (rules.table.limit or rules.table.max_stake or rules.match.chips)


def most_stake(setup: MatchSetup) -> int:
    rules, seats = setup.rules, range(len(setup.seatings))
    if is_unbounded(rules):
        largest, gap = max(own_stake(setup, each) for each in seats), int(np.ptp(setup.scores))
        return min(_TIMES_THE_LARGEST * largest + gap, MAX_POINTS)
    # To stake all the others' chips ends any doubt.
    chips = rules.match.chips and (len(seats) - 1) * rules.match.chips + max(setup.scores)
    bounds = rules.table.limit, rules.table.max_stake, chips, MAX_POINTS
    return max(min(filter(None, bounds)), rules.table.min_stake, 1)


def own_stake(setup: MatchSetup, seat: int) -> int:
    return setup.seatings[seat - 1].stake_of(0)


def pace(setup: MatchSetup) -> float:
    """How many of its rounds can be played in the time of one at a plain table of four."""
    seatings = setup.seatings
    slower = _SLOWER_IF_ASKED if any(each.functions for each in seatings) else 1
    if setup.rules.deck.carried or any(each.counts for each in seatings):
        slower *= _SLOWER_IF_CARRIED
    return 1 / slower / max(len(seatings) / 4, 1)


def played(setup: MatchSetup, sampler: Sampler, matches: int) -> MatchTally:
    sampler.warm_up(job := Job("match", setup.worker))
    return reduce(MatchTally.plus, sampler.each(job, matches, setup.chunk_size))


class Learner:
    """One seat's chart, and what its trials have shown."""

    def __init__(self, setup: MatchSetup, seat: int) -> None:
        rules, most, own = setup.rules, most_stake(setup), own_stake(setup, seat)
        least, own = max(rules.table.min_stake, 1), min(own, most)
        stakes = (
            np.arange(least, least + 11)
            if most <= least + 10
            else most * np.array([0, 1, 2, 4, 6, 8, 10, 12]) / 12
        )
        amounts = np.unique([*np.clip(np.ceil(stakes), least, most), own, rules.table.min_stake])
        # Each point of the lead near 0, if the stakes are small, and wider steps further out.
        steps = max(most / 30, 1) * np.concatenate([np.arange(45), np.arange(45, 201, 5)])
        leads = HUNDREDTHS * np.unique(np.round(steps))
        levels = np.concatenate([-leads[::-1], leads + 1], dtype=np.float64)
        graded = setup.seatings[seat - 1].players[0].worths is not None
        shape = (
            rules.match.rounds,
            len(setup.seatings) - 1,
            len(LEADERS),
            len(levels) + 1,
            1 + graded,
        )
        choices = np.full(shape, np.searchsorted(amounts, own), np.uint16)
        self.chart = StakeChart(amounts.astype(np.int32), choices, levels, np.zeros(int(graded)))
        self.values = np.full(shape, 1 / len(setup.seatings))
        # By cell and stake: how often it was tried, and what it gains over the cell's mean.
        self.trials, self._totals, self.gains = np.zeros((3, *shape, len(amounts)))

    def learn(self, sums: Floats, passes: int) -> None:
        rounds_left = np.arange(len(self.trials)).reshape(-1, *[1] * 5)
        kept = np.where(passes < rounds_left + 3, _KEPT_EARLY, _KEPT_LATE)
        counts, totals = np.moveaxis(sums[:, : len(self.chart.amounts)], -1, 0).reshape(
            2, *self.trials.shape
        )
        trials, self._totals = kept * self.trials + counts, kept * self._totals + totals
        means, visits = self._totals / np.maximum(trials, 1e-9), trials.sum(axis=-1, keepdims=True)
        weights = np.minimum(trials, visits / trials.shape[-1] * _CURIOSITY_OF_SEVERAL)
        centre = _mean(means, weights, lambda each: each.sum(axis=-1, keepdims=True))
        near = _mean(means - centre, weights, _over_neighbours)
        self.trials = trials
        self.gains = (trials * (means - centre) + _NEIGHBOURS * near) / (trials + _NEIGHBOURS)
        # Of stakes that do alike, the one nearest to the last chart's.
        moved = np.abs(np.arange(trials.shape[-1]) - self.chart.choices[..., None].astype(int))
        best = (self.gains - 1e-9 * moved).argmax(axis=-1)
        self.chart = replace(self.chart, choices=best.astype(np.uint16))
        found = (centre + np.take_along_axis(self.gains, best[..., None], -1)), visits
        usual = _mean(*found, _over_neighbours)
        self.values = np.clip((found[0] * visits + usual) / (visits + 1), 0, 1)[..., 0]


def learn(
    setup: MatchSetup, seats: Sequence[int], sampler: Sampler, effort: float = 1
) -> dict[int, Learner]:
    """These seats learn together, and the others play on. Each starts from its chart in `setup`."""
    rules, pupils = setup.rules, {seat: Learner(setup, seat) for seat in seats}
    for seat, pupil in pupils.items():
        if (known := setup.charts[seat]) and known.choices.shape == pupil.chart.choices.shape:
            pupil.chart = known
    shares = [_EARLY_SHARE] * rules.match.rounds + [1] * _LATE_PASSES
    matches = min(
        _ROUNDS_IN_A_PASS / rules.match.rounds * 18 / sum(shares), _MOST_MATCHES_IN_A_PASS
    )
    matches *= effort * pace(setup)
    chunks = [LANES * math.ceil(matches * each / _CHUNKS_IN_A_PASS / LANES) for each in shares]
    sampler.warm_up(Job("match", setup.worker))
    with sampler.bars.bar("learning", _CHUNKS_IN_A_PASS * sum(chunks)) as advance:
        for passes, chunk in enumerate(chunks):
            trying = _trying(setup, pupils, _SEED + passes)
            job = Job("match", partial(LearningWorker, trying))
            sums = reduce(np.add, sampler.each(job, _CHUNKS_IN_A_PASS * chunk, chunk))
            sums = sums.reshape(-1, trying.q_table.width, 2)
            for seat, pupil in pupils.items():
                pupil.learn(
                    sums[trying.lookup.start[seat] :][: pupil.values.size].astype(float), passes
                )
            advance(_CHUNKS_IN_A_PASS * chunk)
        for seat, pupil in pupils.items():
            pupil.chart = _no_worse_than_flat(
                setup, pupils, seat, sampler, _CHUNKS_IN_A_PASS * chunks[-1] // 2
            )
    return pupils


def _trying(setup: MatchSetup, pupils: dict[int, Learner], seed: int) -> MatchSetup:
    trying = setup.playing({seat: each.chart for seat, each in pupils.items()}, seed)
    values, choices = np.zeros(len(trying.lookup.choices)), np.zeros(len(setup.seatings), np.int64)
    for seat, pupil in pupils.items():
        values[trying.lookup.start[seat] :][: pupil.values.size] = pupil.values.ravel()
        choices[seat] = len(pupil.chart.amounts)
    curiosity = _CURIOSITY if len(pupils) == 1 else _CURIOSITY_OF_SEVERAL
    sums = np.zeros((len(values) * choices.max(), 2), np.float32)
    trying.q_table = QTable(choices, curiosity, values, int(choices.max()), sums)
    return trying


def _no_worse_than_flat(
    setup: MatchSetup, pupils: dict[int, Learner], seat: int, sampler: Sampler, matches: int
) -> StakeChart:
    """Too few matches for a table can leave a chart that one stake beats."""
    charts, own = {at: each.chart for at, each in pupils.items()}, pupils[seat].chart
    flat = (np.searchsorted(own.amounts[:-1], own_stake(setup, seat)), len(own.amounts) - 1)
    rivals = [own, *(replace(own, choices=np.full_like(own.choices, each)) for each in flat)]
    tallies = (
        played(setup.playing(charts | {seat: each}, _SEED - 1), sampler, matches) for each in rivals
    )
    return rivals[int(np.argmax([each.wins[0, :, seat].sum() for each in tallies]))]


def _mean(values: Floats, weights: Floats, summed: Callable[[Floats], Floats]) -> Floats:
    return summed(values * weights) / np.maximum(summed(weights), 1e-30)


def _over_neighbours(cells: Floats) -> Floats:
    """Those with a like lead; and, faintly, those of any place, leader, lead and bet."""
    near = gaussian_filter1d(cells, _LEVELS_NEAR, axis=3, mode="nearest")
    alike = near.sum(axis=(1, 2, 4), keepdims=True)
    far = gaussian_filter1d(alike, 6 * _LEVELS_NEAR, axis=3, mode="nearest")
    return np.asarray(near + 0.02 * alike + 1e-4 * far)
