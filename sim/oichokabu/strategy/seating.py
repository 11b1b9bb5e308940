"""A table ready to play: rules, and every seat's policies as tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.table import (
    OWN_STAKE,
    Bet,
    Player,
    allowed_stake,
    dealt_cards,
    longest_round,
    most_column_cards,
    within_limit,
)
from oichokabu.game.views import BetView
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.bet_policy import NO_BET, BetRule, Slot
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.draw_policy import DrawPolicy, Learnt
from oichokabu.strategy.placing import placed, placed_in_turn, smallest
from oichokabu.strategy.space import Floats
from oichokabu.strategy.staking import FLAT, Staking
from oichokabu.strategy.vectorized import Vectorized


@dataclass(frozen=True, eq=False)
class SeatedPlayer(Player):
    """A player whose policies are tables, which either round can read.

    `stake` has the staking's multiple in it. `prices` takes its place where the cards set it.
    They are by [column, view], as are `worths`, the values of those bets.
    """

    bet: BetRule
    draw: DrawPolicy
    staking: Staking = FLAT
    prices: NDArray[np.int32] | None = None
    worths: Floats | None = None  # for a stake chart, unless he bets blind

    def stake_on(self, view: BetView, column: int, wished: int) -> int:
        if wished != OWN_STAKE:
            return wished * self.staking.multiple
        if self.prices is None:
            return self.stake
        return int(self.prices[column - 1, self._number(view)])

    def worth_of(self, view: BetView, column: int) -> float:
        return 0.0 if self.worths is None else float(self.worths[column - 1, self._number(view)])

    def stakes_on(self, wish: Slot) -> NDArray[np.int32]:
        """The same for many views."""
        own: Any = self.stake
        if self.prices is not None:
            own = self.prices[wish.columns.astype(np.int8) - 1, np.arange(self.prices.shape[1])]
        scaled = np.minimum(wish.stakes * np.int64(self.staking.multiple), MAX_POINTS)
        return np.asarray(np.where(wish.stakes == OWN_STAKE, own, scaled), np.int32)

    @property
    def counts(self) -> bool:
        return self.draw.weights is not None or self.bet.count is not None

    @property
    def usual_stake(self) -> int | None:
        """None where the bet rule or the staking sets every stake."""
        made = self.bet.uses_seats_stake and self.staking.uses_seats_stake
        return allowed_stake(self.draw.space.rules, self.stake) if made else None

    def with_flat(self, bet: BetRule) -> "SeatedPlayer":
        return replace(self, bet=bet, staking=FLAT, prices=None)

    def _number(self, view: BetView) -> int:
        return BetSpace(self.draw.space.rules).numbers(view)[1]


@dataclass(frozen=True)
class Seating:
    """Everything that decides a round, but for the deck and the coins."""

    rules: Rules
    players: tuple[SeatedPlayer, ...]
    dealer: DrawPolicy
    short_of_chips: bool = False  # whether any bet can be cut or missing for want of them
    remembers: bool = False  # whether its tables have a history, though nothing there needs one

    def __post_init__(self) -> None:
        if (needed := self.longest_round) > (size := len(dealt_cards(self.rules))):
            raise InputError(
                "a round at this table can need {needed} cards, and the deck has {size}. Seat "
                "fewer players or back fewer columns (--players, --seats, --bet), or burn fewer "
                "cards (table.burn, table.burn_count).",
                needed=needed,
                size=size,
            )

    @property
    def one_bet(self) -> bool:
        """Whether it is always the same seat that bets, and on one column at most."""
        bets = [bet for book in self.books for bet in book]
        return (
            self.stakes_known
            and max(map(len, self.books)) <= 1
            and len({bet.seat for bet in bets}) <= 1
        )

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @cached_property
    def functions(self) -> list[Vectorized]:
        own = (policy for each in self.players for policy in (each.bet, each.draw))
        return [each.function for each in (*own, self.dealer) if each.function]

    @property
    def learnt(self) -> dict[str | None, Learnt]:
        """What each learnt reply gained, by its seat's name, or None for the dealer."""
        policies = [(None, self.dealer), *((each.name, each.draw) for each in self.players)]
        return {name: each.learnt for name, each in policies if each.learnt}

    @property
    def counts(self) -> bool:
        return self.dealer.weights is not None or any(each.counts for each in self.players)

    @property
    def watches_table(self) -> bool:
        """Whether any policy can look at any card that is shown."""
        return self.counts or bool(self.functions)

    @property
    def progresses(self) -> bool:
        return any(each.staking.progresses for each in self.players)

    @property
    def has_history(self) -> bool:
        """Whether one round can bear on the next."""
        memory = any(each.memory is not None for each in self.functions)
        return self.rules.deck.carried or self.progresses or memory or self.remembers

    @property
    def bets_in_play(self) -> bool:
        """Whether any bet is chosen as the rounds are played, and so is in no table."""
        return any(each.bet.is_live for each in self.players)

    @property
    def stakes_known(self) -> bool:
        """Whether `books` lists every stake. Otherwise it has them as they start."""
        return not (self.progresses or self.bets_in_play)

    @property
    def stakes_vary(self) -> bool:
        """Whether a slot can wish more than one stake."""
        if len(self.players) == 1 and self.players[0].bet.count:
            cut = 0 < self.rules.table.limit < self.stake_of(0)
            return cut or self.progresses or self.players[0].staking.at_the_start.by_cards
        return not self.stakes_known or not all(slot.has_one_stake for _, slot in self.slots)

    @property
    def bets_may_drop_out(self) -> bool:
        """Whether any bet can be missing from a book, and so leave its column to another."""
        shuts_out = self.progresses and self.rules.table.limit > 0 and len(self.slots) > 1
        charted = any(each.staking.charted for each in self.players)
        return self.short_of_chips or self.bets_in_play or shuts_out or charted

    @cached_property
    def bet_space(self) -> BetSpace:
        return next((p.bet.space for p in self.players if p.bet.space), BetSpace(self.rules))

    @cached_property
    def slots(self) -> list[tuple[int, Slot]]:
        """Each with its seat, in the order of staking."""
        taken = np.arange(2**self.rules.table.columns, dtype=np.uint8)[:, None]
        return [
            (seat, smallest(slot))
            for seat, player in enumerate(self.players)
            for slot in placed(
                self.rules,
                player.bet.slots,
                taken if len(self.players) > 1 else taken[:1],
                player.stakes_on,
            )
        ]

    @cached_property
    def books(self) -> list[tuple[Bet, ...]]:
        """Each list of bets that can be placed at this table, after the limit."""
        return sorted(
            {tuple(within_limit(self.rules, book.values())) for book in self.wanted_books}
        )

    @cached_property
    def wanted_books(self) -> list[dict[int, Bet]]:
        """The same before the limit, and by slot."""
        seats = [seat for seat, _ in self.slots]
        return [
            {
                slot: Bet(seats[slot], column, allowed_stake(self.rules, stake))
                for slot, (column, stake) in enumerate(way)
                if column != NO_BET
            }
            for way in placed_in_turn(self.slots, self.bet_space)
        ]

    def stake_of(self, seat: int) -> int:
        return allowed_stake(self.rules, self.players[seat].stake)

    def usual_stakes(self, seat: int) -> int:
        """The most that a seat wishes in a round, before any is scaled or cut."""
        return max(
            sum(bet.stake for bet in book.values() if bet.seat == seat)
            for book in self.wanted_books
        )

    @cached_property
    def longest_round(self) -> int:
        return longest_round(self.rules, len(self.players), self.most_column_cards)

    @cached_property
    def most_column_cards(self) -> int:
        books: list[Sequence[Bet]] = list(self.books)
        if self.bets_may_drop_out:
            # Any bets can be missing. None takes more cards than these: all that there can be,
            # one to a column from the right, or all on the last with the others vacant.
            columns, bets = self.rules.table.columns, range(len(self.slots))
            books = [[Bet(at, columns - at % columns, 1) for at in bets[:columns]]]
            if self.rules.table.shared_columns:
                books = [
                    [Bet(at, columns - at % spread, 1) for at in bets] for spread in (columns, 1)
                ]
        return most_column_cards(self.rules, books)
