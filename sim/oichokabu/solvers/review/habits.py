"""How a recorded dealer draws: his shares, the simplest rule that fits, and a chart to play."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oichokabu.game.cards import CARD_VALUES, TOTALS
from oichokabu.recorded.record import Bets, Record
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.review.chart import Choices, HabitChart
from oichokabu.solvers.solver import Solver, shortfall
from oichokabu.stats.estimate import NORMAL_QUANTILE, Estimate, proportion
from oichokabu.strategy.draw import EQUILIBRIUM, overruled_totals, stand_on
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable
from oichokabu.strategy.space import PAIR_TOTALS, Chances, Floats

# A rule may miss this share of the choices, since people slip as they write.
_SLIPS = 0.01
# It must miss so many fewer than any simpler or as simple rule. So many misses in one situation
# are a habit and no slip, where they are most of that situation.
_TELLING = 3
_FEWEST_HANDS = 30  # of the dealer's, before any rule is named
TIMES_FOR_A_GAIN = 10  # that each total must be seen, where no rule fits

COLUMNS = ("total", "special", "player", "choices", "drew", "share", "share_low", "share_high")


class Habits(NamedTuple):
    """`verdict` is `fits`, `too_short`, `no_rule`, `no_choice` or `unseen`."""

    verdict: str
    rule: DrawPolicy | None
    choices: int
    misses: int
    shares: pd.DataFrame
    chart: HabitChart
    gain: Estimate


def dealers_habits(record: Record, solver: Solver) -> Habits:
    """Those of whoever dealt against him; or his own, if he did nothing but deal."""
    space, bets = solver.game.dealer, record.bets
    watched = ~record.dealt if (bets.side > 0).any() else np.ones(len(bets.side), bool)
    bets = bets.only(watched & space.has_choice[bets.dealer_first - 1, bets.dealer_second - 1])
    if record.rules.dealer.showdown == "per-hand":
        # His choices on one hand go together, so only one counts for each row of his shares.
        bets = bets.only(np.unique(2 * bets.round + (bets.player_third > 0), return_index=True)[1])
    # One choice may meet several bets. It is listed under the largest.
    one_for_all = record.rules.dealer.showdown == "together"
    choice = (
        np.unique(bets.round, return_inverse=True)[1] if one_for_all else np.arange(len(bets.round))
    )
    order = np.lexsort((-bets.stake, choice))
    largest = bets.only(order[np.unique(choice[order], return_index=True)[1]])
    choices = Choices.of(largest, space)

    def chances(policy: DrawPolicy) -> Floats:
        weights, cells = bets.stake + 1e-9, _cells(bets, policy)
        gain, chance = (
            np.bincount(choice, weights * np.broadcast_to(table, space.shape)[cells])
            / np.bincount(choice, weights)
            for table in (0.0 if policy.gains is None else policy.gains, policy.chances)
        )
        return policy.together(gain, chance)

    verdict, rule, misses = _simplest_rule(solver, choices, chances)
    if verdict == "fits" and len(np.unique(bets.round)) < _FEWEST_HANDS:
        verdict, rule, misses = "too_short", None, 0
    chart = HabitChart.fitted(choices, space)
    if rule is None:
        gain = _gain_from_a_chart(solver, choices)
    else:
        gain = Estimate(shortfall(_Reply(solver, rule.chances).gain(rule.chances)))
    return Habits(
        verdict, rule, len(choices.drew), misses, _shares(choices, solver.game), chart, gain
    )


def _cells(bets: Bets, policy: DrawPolicy) -> tuple[Any, ...]:
    second = (bets.player_second - 1) % policy.space.shape[1]
    return (
        0,
        second,
        bets.field_card - 1,
        bets.player_third,
        bets.dealer_first - 1,
        bets.dealer_second - 1,
    )


def _simplest_rule(
    solver: Solver, choices: Choices, chances: Callable[[DrawPolicy], Floats]
) -> tuple[str, DrawPolicy | None, int]:
    space = solver.game.dealer
    totals = sorted(range(len(TOTALS) + 1), key=lambda each: -len(overruled_totals(each, space)))
    # The rules' limits can make two totals the same rule. The one that they overrule least is kept.
    habits = {(each := stand_on(total, space)).chances.tobytes(): each for total in totals}
    if len(habits) == 1:
        return "no_choice", habits.popitem()[1], 0
    if not len(choices.drew):
        return "unseen", None, 0
    tried = sorted(
        (_Fit.of(each, choices, chances(each)) for each in habits.values()),
        key=lambda fit: fit.misses,
    )
    best, second = tried[:2]
    solved = solver.named(EQUILIBRIUM, "dealer")
    subtle = _Fit.of(solved, choices, chances(solved))
    if subtle.fits and subtle.misses + _TELLING <= best.misses:
        return "fits", solved, subtle.misses
    if best.fits and best.misses + _TELLING <= second.misses:
        return "fits", best.policy, best.misses
    return "too_short" if best.fits or subtle.fits else "no_rule", None, 0


class _Fit(NamedTuple):
    policy: DrawPolicy
    misses: int
    fits: bool

    @classmethod
    def of(cls, policy: DrawPolicy, choices: Choices, chances: Floats) -> "_Fit":
        missed = np.where(choices.drew, chances, 1 - chances) < 1e-9
        mixed = chances * (1 - chances) > 1e-9
        excess, variance = (choices.drew - chances)[mixed].sum(), (chances * (1 - chances)).sum()
        fits = missed.sum() <= _SLIPS * len(missed) and excess**2 <= 9 * variance + 1
        for values in choices.cards.values():
            cell = np.unique(choices.cards["total"] * 100 + values, return_inverse=True)[1]
            times, against = np.bincount(cell), np.bincount(cell, missed)
            fits &= not ((against >= _TELLING) & (2 * against > times)).any()
        return cls(policy, int(missed.sum()), bool(fits))


def _shares(choices: Choices, game: OneBetGame) -> pd.DataFrame:
    cards, space = choices.cards, game.dealer
    pair = len(CARD_VALUES) * (cards["dealer_first"] - 1) + cards["dealer_second"] - 1
    names = np.array([name or "" for name in space.special_names], object)
    seen = pd.DataFrame(
        {
            "total": cards["total"],
            "special": np.where(choices.special, names[pair], ""),
            "player": np.where(cards["player_third"] > 0, "drew", "stood"),
            "drew": choices.drew,
        }
    )
    counts = seen.groupby(["special", "total", "player"])["drew"].agg(["size", "sum"])
    rows = []
    for (special, total, player), (times, drew) in zip(
        counts.index, counts.to_numpy(), strict=True
    ):
        share, _, low, high = proportion(drew, times)
        rows.append((total, special or None, player, times, drew, share, low, high))
    return pd.DataFrame(rows, columns=COLUMNS)


class _Reply:
    """What the best reply to one dealer gains over the equilibrium, on a blind bet against any."""

    def __init__(self, solver: Solver, dealer: Chances) -> None:
        game = solver.game
        reply = solver.best_response(DrawTable.limited("", game.dealer, dealer)).chances
        best, usual = map(game.dealer_values, (reply, solver.equilibrium(field_aware=False)[0]))
        self._if_stands = float((usual.stand - best.stand).sum())
        self.by_drawing = (usual.draw - usual.stand) - (best.draw - best.stand)

    def gain(self, dealer: Chances) -> float:
        return self._if_stands + float((self.by_drawing * dealer).sum())


def _gain_from_a_chart(solver: Solver, choices: Choices) -> Estimate:
    """A reply to half of his choices is judged on the other half, or it would gain from noise."""
    space, totals = solver.game.dealer, choices.cards["total"]
    free = np.unique(PAIR_TOTALS[space.has_choice & ~space.special])
    if np.bincount(totals[~choices.special], minlength=len(TOTALS))[free].min() < TIMES_FOR_A_GAIN:
        return Estimate()
    order = np.lexsort((choices.special, totals))
    halves = [HabitChart.fitted(choices.only(order[start::2]), space) for start in (0, 1)]
    gains, errors = [], []
    for learnt, judged in (halves, halves[::-1]):
        reply = _Reply(solver, learnt.chances)
        gains.append(reply.gain(judged.chances))
        errors.append(math.sqrt(judged.variance_of(reply.by_drawing)))
    # Each half serves both estimates, so their errors are not taken to be independent.
    return Estimate(np.mean(gains), se := np.mean(errors), NORMAL_QUANTILE * se)
