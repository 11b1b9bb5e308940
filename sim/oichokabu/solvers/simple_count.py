"""A count that a person can keep, found for one table.

Each column starts from its field card's points. Every card seen then moves it, by what that card
would have made with the field card. The points are small whole numbers, and few.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import CARD_VALUES, COPIES, TOTALS
from oichokabu.game.round import TIE
from oichokabu.game.table import OWN_STAKE
from oichokabu.output.progress import SILENT
from oichokabu.solvers.exact.any_deck import AnyDeck
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.perfect_count import backing, column_values, with_lone_bet
from oichokabu.strategy.bet_policy import Count, LiveBet
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import PAIR_TOTALS, Floats, Space
from oichokabu.strategy.staking import FLAT
from oichokabu.strategy.table_view import TableView

Wholes = NDArray[np.int64]

# What a card can make with a field card: each plain total, a special hand, or a pair as well.
SPECIAL, PAIR = len(TOTALS), len(TOTALS) + 1
MOST_POINTS = 9

_ROUNDS_STUDIED, _ROUNDS_AT_ONCE = 60_000, 2_000
# It is judged on the user's seed, so it is found on one of its own, and is the same in every run.
_SEED = 2**127
# What one more thing to remember must gain, as a share of the stake.
_WORTH_REMEMBERING = 0.0003
# The same for one more point on a card, since small numbers are easier to add.
_WORTH_A_POINT = 0.00002


@dataclass(frozen=True)
class SimpleCount:
    start: Wholes  # [field card]
    points: Wholes  # [what a card makes]: taken off for each that is seen
    stand_on: Wholes  # [dealer's open card]
    pairs_drawn: list[int]  # two alike that he draws on all the same

    def seated(self, seating: Seating) -> Seating:
        player = seating.players[0]
        by_rank = self.points @ _makes(player.draw.space).swapaxes(0, 1)
        start = self.start - COPIES * by_rank.sum(axis=1)  # a table counts the unseen cards
        weights = np.column_stack([by_rank, start]).astype(np.int32)
        by_open_card = np.repeat(weights[None], len(self.stand_on), axis=0)
        bet = LiveBet.counting("simple", Count(by_open_card, FLAT.stakes(OWN_STAKE)))
        draw = _standing_on(self.stand_on, player.draw.space, self.pairs_drawn)
        counter = replace(player.with_flat(bet), draw=draw)
        return replace(seating, players=(counter, *seating.players[1:]))


def find_simple(
    game: OneBetGame, seating: Seating, values: AnyDeck, sampler: Sampler
) -> SimpleCount:
    field, seen, worth = _rounds_to_study(seating, values, sampler)
    # By [what is counted, column, round].
    counted = np.concatenate(
        [
            np.arange(RANKS)[:, None, None] == field.T,
            [-np.einsum("ncr,nr->cn", each[field], seen) for each in _makes(game.player)],
        ]
    ).astype(np.int16)
    numbers = _best_numbers(counted, worth.T - worth.mean(axis=1))
    return SimpleCount(numbers[:RANKS], numbers[RANKS:], *_draws(game, seating.dealer))


def _makes(space: Space) -> NDArray[np.int8]:
    """As [what, field card, second card]."""
    plain = [(each == PAIR_TOTALS) & ~space.special for each in TOTALS]
    return np.array([*plain, space.special, np.eye(RANKS)], np.int8)


def _rounds_to_study(
    seating: Seating, values: AnyDeck, sampler: Sampler
) -> tuple[Wholes, Wholes, Floats]:
    """Their field cards' ranks, the cards seen, and each column's exact value."""
    views = []

    def noting(t: TableView) -> Any:
        views.append((t.field - 1, t.seen.astype(np.int8), worth := column_values(values, t)))
        return backing(worth.argmax(axis=1), worth.shape[1])

    here = replace(sampler.executor, remote=None)
    Sampler(_SEED, here, SILENT).tally(with_lone_bet(seating, noting), _ROUNDS_STUDIED)
    field, seen, worth = (
        np.concatenate(each)[-_ROUNDS_STUDIED:] for each in zip(*views, strict=True)
    )
    return field, seen, worth


def _best_numbers(counted: NDArray[np.int16], worth: Floats) -> Wholes:
    """Round the least-squares fit at several scales, and then move one number at a time."""
    columns, rounds = worth.shape
    if worth.max(axis=0).mean() < TIE:
        return np.zeros(len(counted), np.int64)
    # The leftmost of equals wins, and a column's number can be read from the highest score.
    order = np.arange(columns - 1, -1, -1, dtype=np.int16)[:, None]
    by_order, steps = worth[::-1].T.ravel(), counted * np.int16(8)
    firsts = np.arange(rounds) * columns

    def merit(numbers: Wholes, scores: NDArray[np.int16]) -> float:
        gain = by_order.take(firsts + (scores.max(axis=0) & 7)).mean()
        effort = _WORTH_REMEMBERING * np.count_nonzero(numbers)
        return float(gain - effort - _WORTH_A_POINT * abs(numbers[RANKS:]).sum())

    def climbed(numbers: Wholes) -> tuple[float, list[int]]:
        scores = np.einsum("k,kcn->cn", numbers.astype(np.int16), steps) + order
        best, improved = merit(numbers, scores), True
        while improved:
            improved = False
            for at in range(len(numbers)):
                for step in {1, -1, -int(numbers[at])} - {0}:
                    trial, moved = (
                        numbers + step * (np.arange(len(numbers)) == at),
                        scores + step * steps[at],
                    )
                    if (
                        abs(trial[RANKS:]).max() <= MOST_POINTS
                        and (found := merit(trial, moved)) > best + TIE
                    ):
                        numbers, scores, best, improved = trial, moved, found, True
        return round(best, 9), numbers.tolist()

    squares, by_worth = 0.0, 0.0
    for start in range(0, rounds, _ROUNDS_AT_ONCE):
        some = slice(start, start + _ROUNDS_AT_ONCE)
        apart = counted[..., some] - counted[..., some].mean(axis=1, keepdims=True)
        apart = apart.reshape(len(counted), -1)
        squares, by_worth = squares + apart @ apart.T, by_worth + apart @ worth[:, some].ravel()
    fit = np.linalg.lstsq(squares, by_worth, rcond=1e-9)[0]
    fit[RANKS : RANKS + PAIR] -= np.median(fit[RANKS : RANKS + SPECIAL])  # every card makes one
    fit[:RANKS] -= np.median(fit[:RANKS])
    scales = np.arange(2, MOST_POINTS + 1) / abs(fit[RANKS:]).max()
    return np.array(max(climbed(np.rint(fit * each).astype(np.int64)) for each in scales)[1])


def _draws(game: OneBetGame, dealer: DrawPolicy) -> tuple[Wholes, list[int]]:
    """What is best from a full deck. Of totals to stand on that are as good, the highest."""
    space = game.player
    values = game.values_against(game.dealer, dealer.chances, field_aware=False)
    tried = np.arange(PAIR_TOTALS[~space.must_stand & ~space.special].max(initial=-1) + 1, -1, -1)
    parts = [
        values.following(_standing_on(np.array([each]), space).chances).sum(axis=(0, 2, 3))
        for each in tried
    ]
    totals = tried[np.round(parts, 12).argmax(axis=0)]
    stands = (1 - _standing_on(totals, space).chances) * space.has_choice
    gains = ((values.draw - values.stand) * stands).sum(axis=(0, 1)).diagonal()
    return totals, (np.flatnonzero(gains > TIE) + 1).tolist()


def _standing_on(totals: Wholes, space: Space, pairs_drawn: Sequence[int] = ()) -> DrawPolicy:
    draws = (space.along("dealer_first", totals) > PAIR_TOTALS) & ~space.special
    draws |= np.diag(np.isin(CARD_VALUES, pairs_drawn))
    return DrawTable.limited("simple", space, draws.astype(np.float64))
