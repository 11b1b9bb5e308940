"""Whether a fair deck would often look this unkind to him. `docs/method.md` has the reasoning.

Four tests share the chance of a false alarm. Each counts wins and losses, and weighs every round
alike, because a few large stakes or payouts would make a sum of points far from normal.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from oichokabu.game.cards import TOTALS
from oichokabu.recorded.record import Record
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.review.surprises import Surprises, Worth, indices, surprises
from oichokabu.strategy.draw import stand_on
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.sayings.policies import USUAL_TOTAL
from oichokabu.strategy.space import PAIR_TOTALS, Mask

LEVEL, POWER, SMALL_CHEAT = 0.05, 0.8, 0.05
SHARES = {"all_cards": 0.25, "dealers_cards": 0.45, "large_stakes": 0.15, "peeking": 0.15}

# A wager on the surprises is split between these rates, to suit a large cheat or a small one.
_RATES = (0.05, 0.15, 0.45, 1.35, 4.0)
# A total that a seat met so often, and always in one way, is taken for a habit of his.
_TIMES_FOR_A_HABIT = 5
_NORMAL = NormalDist()


class Fairness(NamedTuple):
    """`tests` has each one's own p, or NaN where the record gives it nothing to go on."""

    p: float
    tests: dict[str, float]
    detectable: float
    rounds_needed: int | None


def fairness(record: Record, game: OneBetGame) -> Fairness:
    bets = record.bets
    usual = [stand_on(USUAL_TOTAL, space).chances for space in (game.player, game.dealer)]
    wins = Worth.of(game, usual[0], usual[1], np.sign)
    own = bets.stake * np.abs(bets.side)
    by_round = np.bincount(bets.round, own, len(record.labels))
    weights = bets.side * own / np.where(by_round > 0, by_round, 1)[bets.round]
    players, dealers = surprises(record, wins, weights)
    large = surprises(record, wins, weights * _larger_than_usual(record)[bets.round])
    # A round that was left out may have been left out for its cards, so it counts as one he won.
    slack = record.left_out
    tests = {
        "all_cards": _normal_p([*players, *dealers], slack),
        "dealers_cards": _normal_p(dealers, slack),
        "large_stakes": _wagered_p([*large[0], *large[1]], slack),
        "peeking": _wagered_p([_peeks(record, game, wins)]),
    }
    # Šidák's rule, with unequal shares.
    each_p = [_one_less_power(p, 1 / SHARES[k]) for k, p in tests.items() if not math.isnan(p)]
    if not (rounds := np.count_nonzero(by_round)) or math.isnan(tests["dealers_cards"]):
        return Fairness(min(each_p, default=math.nan), tests, math.nan, None)
    reach = _NORMAL.inv_cdf(POWER) - _NORMAL.inv_cdf(
        _one_less_power(LEVEL, SHARES["dealers_cards"])
    )
    spread = reach * math.sqrt(sum(each.variance for each in dealers))
    points = _points_per_win(record, Worth.of(game, usual[0], usual[1]), wins)
    needed = (spread * points / SMALL_CHEAT) ** 2 / rounds
    return Fairness(
        min(each_p), tests, (spread + 0.5 + slack) * points / rounds, int(f"{needed:.0f}")
    )


def _one_less_power(p: float, exponent: float) -> float:
    """1 - (1 - p) ** exponent, which keeps a tiny p."""
    return -math.expm1(exponent * math.log1p(-p)) if p < 1 else 1.0


def _normal_p(cards: Sequence[Surprises], slack: float) -> float:
    """Half a win more allows for the coarse steps of a short record."""
    if (variance := sum(each.variance for each in cards)) < 1e-12:
        return math.nan
    total = sum(each.total for each in cards) + 0.5 + slack
    return 0.5 * math.erfc(-total / math.sqrt(2 * variance))


def _wagered_p(cards: Sequence[Surprises], slack: float = 0) -> float:
    """A fair wager grows k-fold with a chance of 1 / k at most, however its rounds were chosen."""
    if sum(each.variance for each in cards) < 1e-12:
        return math.nan
    logs = [sum(each.log_growth(rate) for each in cards) - rate * slack for rate in _RATES]
    return math.exp(min(math.log(len(_RATES)) - np.logaddexp.reduce(logs), 0))


def _larger_than_usual(record: Record) -> Mask:
    """By round: whether he staked more than the geometric mean of his earlier stakes."""
    staked = np.bincount(
        record.bets.round, record.bets.stake * (record.bets.side > 0), len(record.labels)
    )
    logs, larger = np.log(staked[staked > 0]), np.zeros(len(staked), bool)
    before = (logs.cumsum() - logs) / np.arange(len(logs)).clip(1)
    larger[staked > 0] = (logs > before + 1e-6) & (np.arange(len(logs)) > 0)
    return larger


def _peeks(record: Record, game: OneBetGame, wins: Worth) -> Surprises:
    """What his hidden card made of each choice of the dealer's that was unusual for that dealer.

    An honest dealer does learn from whether he drew. So the card is compared only with those on
    which he would surely have done the same, and among them nothing else can tell it.
    """
    every = record.bets
    f, s, t, d, e = indices(every)
    alike = np.ones((len(record.cards), RANKS), bool)
    np.logical_and.at(
        alike, every.second_at[every.decided], _played_alike(record, game)[every.decided]
    )
    drew, situation = every.dealer_third > 0, 2 * PAIR_TOTALS[d, e] + (t > 0)
    free = game.dealer.has_choice[d, e] & ~game.dealer.special[d, e] & ~record.dealt
    met = np.bincount(situation, free, 2 * len(TOTALS)).clip(1)
    unusual = drew - (np.bincount(situation, drew & free, len(met)) / met)[situation]
    tested = free & (every.side > 0) & (unusual != 0) & alike[every.second_at, s]
    tested &= every.decided & (record.rules.player.second_card == "hidden")
    bets = every.only(tested)
    f, s, t, d, e = indices(bets)
    by_drawing = wins.if_draws[f, :, t, d, e].mean(axis=-1) - wins.if_stands[f, :, t, d, e]
    # All the round's other cards are out, but for the dealer's third, which follows his choice.
    left = record.stock[record.dealer_second_at[bets.round]] - np.eye(RANKS)[e] + np.eye(RANKS)[s]
    return Surprises.of(by_drawing * unusual[tested, None], left * alike[bets.second_at], s + 1)


def _played_alike(record: Record, game: OneBetGame) -> Mask:
    """By [bet, second card]: whether the rules or the seat's habits lead to the same choice."""
    bets, space = record.bets, game.player
    f, s, t, _, _ = indices(bets)
    times = np.zeros((len(record.seats), len(TOTALS), 2))
    counted = bets.decided & ~space.special[f, s]
    np.add.at(times, (bets.seat, PAIR_TOTALS[f, s], (t > 0) * 1), counted)
    habit = (times >= _TIMES_FOR_A_HABIT) & (times[..., ::-1] == 0)
    by_habit = habit[bets.seat[:, None], PAIR_TOTALS[f], (t > 0)[:, None] * 1] & ~space.special[f]
    forced = np.where((t > 0)[:, None], space.must_draw[f], space.must_stand[f])
    broken = times[bets.seat[:, None], PAIR_TOTALS[f], (t == 0)[:, None] * 1] > 0
    return np.asarray((forced & ~broken) | by_habit)


def _points_per_win(record: Record, points: Worth, wins: Worth) -> float:
    """What a dealer who redeals his losses takes, for each step down in the count of wins."""

    def taken(worth: Worth) -> float:
        stand, draw = (wins.if_stands > 0), (wins.if_draws > 0)
        shown = worth.of_hand[..., None]
        if_stands = stand * (worth.if_stands - shown)
        if_draws = (draw * (worth.if_draws - shown[..., None])).mean(axis=-1)
        by_first = (if_stands + worth.dealer_draws * (if_draws - if_stands)).mean(axis=-1)
        by_hand = by_first if worth.is_open else by_first.mean(axis=-1, keepdims=True)
        hands = indices(record.bets.only(record.bets.side != 0))[:4]
        return float(np.broadcast_to(by_hand, by_first.shape)[hands].sum())

    return taken(points) / steps if (steps := taken(wins)) > 0 else 1.0
