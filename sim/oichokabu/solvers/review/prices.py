"""What each recorded choice gave up, and what best play expected from each stake.

A choice is priced on what `advise` would be told: the field, the dealer's open card, the cards seen
before the bets, and the chooser's own hand. A dealer also weighs every bet that he faces.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.game.views import other_fields
from oichokabu.inputs.errors import InputError
from oichokabu.recorded.record import Bets, Record
from oichokabu.solvers.exact.any_deck import AnyDeck
from oichokabu.solvers.exact.dealer_odds import Facing, dealer_odds
from oichokabu.solvers.exact.game import OneBetGame, dealer_values, in_layout, stock_without
from oichokabu.solvers.exact.layout import Layout
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import Floats, Mask, Wholes

_ROUNDS_AT_ONCE = 1000


class Prices(NamedTuple):
    """In points, by bet. One choice against several bets has its cost at the first of them."""

    expected: Floats
    column_cost: Floats
    best_column: Wholes  # 0 where no column was chosen
    draw_cost: Floats
    chose_draw: Mask  # whether this bet has a free choice of his, to stand or draw


class Pricer:
    """`opponents` are draw policies, and a record's bets each name one of them by its number."""

    def __init__(self, game: OneBetGame, opponents: Sequence[DrawPolicy]) -> None:
        self._game, self._opponents = game, opponents
        self._any_deck = lru_cache(maxsize=len(opponents))(self._any_deck_against)

    def prices(self, record: Record, against: Wholes) -> Prices:
        count = len(against)
        found = Prices(*(np.zeros(count, kind) for kind in (float, float, int, float, bool)))
        for (number,), rows in _groups(record.bets.side > 0, against):
            self._price_bets(record, rows, number, found)
        for (number,), rows in _groups(record.bets.side < 0, against):
            found.expected[rows] = self._dealers_expectation(record, rows, self._opponents[number])
        rounds, columns = record.bets.round, np.unique(record.bets.second_at, return_index=True)[1]
        sizes = (np.bincount(each)[rounds] for each in (rounds, rounds[columns]))
        for (size, _), rows in _groups(record.dealt, *sizes):
            by_round = rows.reshape(-1, size)
            for start in range(0, len(by_round), _ROUNDS_AT_ONCE):
                self._price_dealing(
                    record, by_round[start : start + _ROUNDS_AT_ONCE], against, found
                )
        return found

    def _any_deck_against(self, number: int, layout: int) -> AnyDeck:
        return AnyDeck(self._game, in_layout(self._opponents[number].chances, layout)[None])

    def _price_bets(self, record: Record, rows: Wholes, number: int, found: Prices) -> None:
        bets, dealer = record.bets.only(rows), self._opponents[number]
        unseen = record.unseen[bets.round]
        shown = record.open_cards[rows]
        each = np.arange(len(rows))
        field, own = record.field[bets.round], (each, bets.column - 1)
        judged = bets.free & (field > 0)
        field[own], judged[own] = bets.field_card, True
        layouts = np.stack(
            [
                _layouts_beside(record, bets.round, at, dealer)
                for at in range(1, field.shape[1] + 1)
            ],
            1,
        )
        values, gains = np.full(field.shape, -np.inf), np.zeros(len(rows))
        free = (
            bets.decided & self._game.player.has_choice[bets.field_card - 1, bets.player_second - 1]
        )
        for (layout,), cells in _groups(judged.ravel(), layouts.ravel()):
            any_deck = self._any_deck(number, layout)
            at, column = np.divmod(cells, field.shape[1])
            _, first, deck = np.unique(
                unseen[at] @ 5 ** np.arange(RANKS) * (RANKS + 1) + shown[at],
                return_index=True,
                return_inverse=True,
            )
            by_card = any_deck.bets(unseen[at[first]], shown[at[first]])
            values[at, column] = by_card[deck, field[at, column] - 1]
            at = at[free[at] & (column == bets.column[at] - 1)]
            left = unseen[at] - np.eye(RANKS, dtype=int)[bets.player_second[at] - 1]
            gains[at] = any_deck.draw_gains(
                left, shown[at], bets.field_card[at], bets.player_second[at]
            )
        best, cost = values.max(axis=1), values.max(axis=1) - values[own]
        better = np.where(cost > TIE, values.argmax(axis=1) + 1, bets.column)
        found.expected[rows], found.column_cost[rows] = bets.stake * best, bets.stake * cost
        found.best_column[rows] = better * (judged.sum(axis=1) > 1)
        found.draw_cost[rows] = bets.stake * _given_up(gains, bets.player_third > 0)
        found.chose_draw[rows] = free

    def _dealers_expectation(self, record: Record, rows: Wholes, player: DrawPolicy) -> Floats:
        """Of each bet as if it were alone, and without the cards of earlier rounds."""
        game, bets = self._game, record.bets.only(rows)
        expected, has_field = np.zeros(len(rows)), record.field[bets.round, 0] > 0
        _check_field_given(record, bets.round, player)
        layouts = np.where(has_field, _layout_numbers(record, bets.round, bets.column), -1)
        for (at,), some in _groups(np.ones(len(rows), bool), layouts):
            layout = game.whole_deck
            if at >= 0 and not game.rules.table.field:
                layout = Layout(game.showdowns, stock_without(game.player.axes["other_field"][at]))
            worth = dealer_values(layout, in_layout(player.chances, at), game.dealer)
            draws = game.dealer.must_draw | (game.dealer.has_choice & (worth.draw > worth.stand))
            part, chance = (
                each.sum(axis=(0, 2, 4))
                for each in (worth.following(draws.astype(float)), worth.probability)
            )
            cell: Any = bets.field_card[some] - 1, bets.dealer_first[some] - 1
            if game.rules.dealer.first_card == "hidden":
                part, chance, cell = part.sum(axis=1), chance.sum(axis=1), cell[0]
            expected[some] = part[cell] / chance[cell]
        return np.asarray(bets.stake * expected)

    def _price_dealing(self, record: Record, rows: Wholes, against: Wholes, found: Prices) -> None:
        """`rows` is by [round, bet]."""
        bets, rules = record.bets.only(rows), record.rules
        gains = bets.stake * self._gains_from_drawing(record, bets, against[rows])
        free = self._game.dealer.has_choice[bets.dealer_first - 1, bets.dealer_second - 1]
        gains *= free
        if rules.dealer.showdown == "together":
            # The expectation took each bet as alone. One choice for them all gets this much less.
            apart, gains = gains.clip(0).sum(axis=1), gains.sum(axis=1, keepdims=True)
            found.expected[rows[:, 0]] -= apart - gains[:, 0].clip(0)
        chosen = np.s_[:, : gains.shape[1]]
        found.draw_cost[rows[chosen]] = _given_up(gains, bets.dealer_third[chosen] > 0)
        found.chose_draw[rows[chosen]] = free[chosen]

    def _gains_from_drawing(self, record: Record, bets: Bets, against: Wholes) -> Floats:
        tables = np.full((3, *against.shape, RANKS), 0.5)
        for (number,), cells in _groups(np.ones(against.size, bool), against.ravel()):
            at, player = np.unravel_index(cells, against.shape), self._opponents[number]
            space = player.space
            layouts = _layouts_beside(record, bets.round[at], bets.column[at], player)
            view = layouts, (bets.dealer_first[at] - 1) % space.shape[1], bets.field_card[at] - 1
            for table, chances in zip(
                tables, (player.chances, space.with_slips(player.chances)), strict=False
            ):
                table[at] = np.broadcast_to(chances, space.shape)[view]
        facing, gains = _facing(record, bets), np.full(against.shape, np.nan)
        # What a player's policy never does is taken for a slip, as in `advise`. Failing that, he
        # broke a draw limit, and his choice says nothing of his card.
        for draws in tables:
            if len(rows := np.flatnonzero(np.isnan(gains[:, 0]))):
                some = Facing(*(each[rows] for each in facing))
                stand, draw = dealer_odds(self._game, some, draws[rows, :, None])
                gains[rows] = ((draw - stand) * some.stakes).sum(axis=2)
        return gains


def _facing(record: Record, bets: Bets) -> Facing:
    """Every round has as many backed columns."""
    backed = (bets.column[..., None] == np.arange(1, record.field.shape[1] + 1)).any(axis=1)
    on = bets.column[..., None] == np.nonzero(backed)[1].reshape(len(backed), 1, -1) + 1
    is_open = record.rules.player.second_card == "open"
    field, seconds = (
        (on * each[..., None]).max(axis=1)
        for each in (bets.field_card, bets.player_second * is_open)
    )
    dealer = np.stack([bets.dealer_first[:, 0], bets.dealer_second[:, 0]], axis=1)
    hidden_first = record.rules.dealer.first_card == "hidden"
    shown = np.hstack([dealer[:, not hidden_first :], seconds, bets.player_third * bets.decided])
    unseen = record.unseen[bets.round[:, 0]] - (shown[..., None] == CARD_VALUES).sum(axis=1)
    return Facing(unseen, dealer, field, seconds, on * 1, on * bets.player_third[..., None])


def _layouts_beside(
    record: Record, rounds: Wholes, column: Wholes | int, policy: DrawPolicy
) -> Wholes:
    """Where the policy's table has the other field cards: 0 for one that ignores them."""
    _check_field_given(record, rounds, policy)
    return _layout_numbers(record, rounds, column) if policy.field_aware else 0 * rounds


def _check_field_given(record: Record, rounds: Wholes, policy: DrawPolicy) -> None:
    if policy.field_aware and not record.field[rounds].all():
        raise InputError(
            "{label} looks at the whole field, and some rounds do not give it. Name another "
            "policy, or fill in the field.",
            label=policy.label,
        )


def _layout_numbers(record: Record, rounds: Wholes, column: Wholes | int) -> Wholes:
    field = record.field[rounds]
    field[np.arange(len(rounds)), column - 1] = 0
    layouts, which = np.unique(np.sort(field)[:, 1:], axis=0, return_inverse=True)
    index = {cards: at for at, cards in enumerate(other_fields(record.rules))}
    return np.array([index.get(tuple(each), 0) for each in layouts.tolist()], np.int64)[which]


def _given_up(gain_from_drawing: Floats, drew: Mask) -> Floats:
    lost = np.where(drew, -gain_from_drawing, gain_from_drawing)
    return np.where(lost > TIE, lost, 0.0)


def _groups(among: Mask, *keys: NDArray[Any]) -> Iterator[tuple[list[int], Wholes]]:
    """The rows that are alike in their keys."""
    rows = np.flatnonzero(among)
    values, which = np.unique(np.stack(keys, axis=1)[rows], axis=0, return_inverse=True)
    in_order = np.split(rows[which.argsort(kind="stable")], np.bincount(which).cumsum()[:-1])
    return zip(values.tolist(), in_order, strict=False)
