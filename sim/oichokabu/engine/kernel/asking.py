"""Vectorized policies, asked between the steps of the compiled round."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from oichokabu.engine.kernel import hook
from oichokabu.engine.kernel.ledger import Ledger, previous_codes
from oichokabu.engine.kernel.observation import Observation
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import DEALER_COIN, FIRST_VACANT_COIN, UNDECIDED, Rows
from oichokabu.engine.kernel.slots import NO_COLUMN, NO_PAYER
from oichokabu.engine.lanes import I64, LANES, U8, Flags
from oichokabu.engine.random.coins import whole_coins
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import CERTAIN
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.agents import memory_needed
from oichokabu.strategy.bet_policy import NO_BET, Slot, slots_of
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.outcomes import RANKS, Outcomes
from oichokabu.strategy.placing import placed
from oichokabu.strategy.seating import SeatedPlayer, Seating
from oichokabu.strategy.table_view import OF_HISTORY, TableView
from oichokabu.strategy.vectorized import Vectorized, table_view


class Past(NamedTuple):
    """What tables with a history add to a view."""

    ledger: Ledger
    rounds: int  # that each plays at most
    round_of_deck: U8


class Asker:
    """One worker's. It hooks itself into the rows, if any policy is vectorized.

    `seatings` has one for each seat that can deal.
    """

    def __init__(
        self, seatings: Sequence[Seating], plan: Plan, rows: Rows, past: Past | None = None
    ) -> None:
        self._seatings, self._plan, self._rows, self._past = seatings, plan, rows, past
        self._failure: BaseException | None = None
        if not any(each.functions for each in seatings):
            return
        self._rules, self._seats = seatings[0].rules, len(seatings[0].players) + 1
        self._previous, self._round = previous_codes(Outcomes(self._rules)), 0
        self._memory = np.zeros((self._seats, LANES, memory_needed(seatings)))
        self._seen = np.zeros((self._seats, LANES, RANKS), np.int64)
        self._bets_to_make: dict[int, tuple[I64, Iterator[Slot]]] = {}
        self._players = [
            (dealer, place, player)
            for dealer, seating in enumerate(seatings)
            for place, player in enumerate(seating.players, 1)
        ]
        next(steps := self._steps())
        self._callback = ctypes.CFUNCTYPE(None)(steps.__next__)
        rows.given.hook[hook.ADDRESS] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def raise_failure(self) -> None:
        """No exception can pass through compiled code, so call this after each kernel."""
        failure, self._failure, self._rows.given.hook[hook.FAILED] = self._failure, None, 0
        if failure:
            raise failure

    def _steps(self) -> Iterator[None]:
        """A generator, so that even a Ctrl-C which lands as it wakes does so inside the `try`."""
        answers = {
            hook.NEW_TABLES: self._forget,
            hook.BET: self._bet,
            hook.HAND: self._hand,
            hook.VACANT_HAND: self._vacant_hand,
            hook.DEALER: self._dealer,
            hook.ROUND_OVER: self._remember,
        }
        entries = self._rows.given.hook
        while True:
            try:
                yield
                *self._at, self._in_play = entries[hook.STEP : hook.FAILED].tolist()
                answers[self._at[0]]()
            except GeneratorExit:
                return
            except BaseException as error:
                self._failure, entries[hook.FAILED] = error, 1

    def _forget(self) -> None:
        self._round = 0
        self._memory.fill(0)

    def _remember(self) -> None:
        self._round += 1
        if not self._rules.deck.played_on:
            return
        for dealer, seating in enumerate(self._seatings):
            lanes = self._where(dealer)
            for place in range(self._seats):
                if len(lanes) and (len(self._seatings) > 1 or _has_function(seating, place)):
                    seat = (dealer + place) % self._seats
                    self._seen[seat, lanes] = self._seen_by(
                        seat, lanes, self._observation(lanes, place)
                    )

    def _bet(self) -> None:
        """A seat is asked at its first slot, and each of its slots then takes the next bet."""
        given, seats, slot = self._rows.given, self._plan.slots.seat, self._at[2]
        for dealer, place, player in self._players:
            if not player.bet.function or seats[slot, dealer] != place - 1:
                continue
            if self._plan.slots.first_of_seat[slot, dealer]:
                self._bets_to_make[dealer] = self._bets(dealer, place, player, player.bet.function)
            lanes, slots = self._bets_to_make[dealer]
            if (made := next(slots, None)) is not None:
                given.column[slot, lanes] = made.columns - np.uint8(1)
                given.stake[slot, lanes] = made.stakes * (made.columns != NO_BET)

    def _bets(
        self, dealer: int, place: int, player: SeatedPlayer, function: Vectorized
    ) -> tuple[I64, Iterator[Slot]]:
        payer = self._plan.slots.payer[self._at[2], dealer]
        able = (
            self._past.ledger.purses.left[payer] > 0 if self._past and payer != NO_PAYER else None
        )
        lanes = self._where(dealer, able)
        if place > 1 and not self._rules.table.shared_columns:  # he is not asked if all are taken
            lanes = lanes[self._observation(lanes, place).taken < 2**self._rules.table.columns - 1]
        if not len(lanes):
            return lanes, iter(())
        observation = self._observation(lanes, place)
        with self._view(function, dealer, lanes, observation) as view:
            wishes = slots_of(function.stakes(view, self._rules.table.columns))
        return lanes, iter(
            placed(self._rules, wishes, observation.taken.astype(np.uint8), player.stakes_on)
        )

    def _hand(self) -> None:
        (given, played, scratch), (_, column, slot) = self._rows, self._at
        for dealer, place, player in self._players:
            if player.draw.function and self._plan.slots.seat[slot, dealer] == place - 1:
                decides = (given.column[slot] == column) & (scratch.column_card == UNDECIDED)
                free = player.draw.space.has_choice.take(played.pair[slot])
                if len(lanes := self._where(dealer, decides & free)):
                    coin = self._plan.slots.coin[slot]
                    scratch.draws[slot, lanes] = self._draws(
                        player.draw, dealer, place, lanes, coin
                    )

    def _vacant_hand(self) -> None:
        """The first bettor of the next backed column decides."""
        (given, _, scratch), column = self._rows, self._at[1]
        if not (asked := [each for each in self._players if each[2].draw.function]):
            return
        from_here = np.where(given.column >= column, given.column, NO_COLUMN)
        nearest, slot = from_here.min(axis=0), from_here.argmin(axis=0)
        played = (nearest != column) & (nearest != NO_COLUMN)
        for dealer, place, player in asked:
            lanes = self._where(dealer, played & (self._plan.slots.seat[slot, dealer] == place - 1))
            lanes = lanes[player.draw.space.has_choice.take(self._observation(lanes, place).pair)]
            if len(lanes):
                coin = FIRST_VACANT_COIN + column
                scratch.vacant_draws[column, lanes] = self._draws(
                    player.draw, dealer, place, lanes, coin
                )

    def _dealer(self) -> None:
        given, played, scratch = self._rows
        for dealer, seating in enumerate(self._seatings):
            if seating.dealer.function:
                free = seating.dealer.space.has_choice.take(played.dealer_pair)
                if len(lanes := self._where(dealer, free & (given.staked > 0))):
                    draws = self._draws(seating.dealer, dealer, 0, lanes, DEALER_COIN)
                    played.met_third[:, lanes] = draws
                    scratch.dealer_draws[lanes] = draws if draws.ndim == 1 else draws.any(axis=0)

    def _draws(self, policy: DrawPolicy, dealer: int, place: int, lanes: I64, coin: int) -> Flags:
        """By row; or by [slot, row], for a dealer who answers each bet apart."""
        assert policy.function
        given, observation = self._rows.given, self._observation(lanes, place)
        per_hand = not place and self._plan.dealer.per_hand
        with self._view(policy.function, dealer, lanes, observation) as view:
            kept = policy.space.special.take(observation.pair)
            draws = policy.function.chances(
                view, kept, observation.stakes > 0 if per_hand else None
            )
        if draws.ndim > 1:
            columns, seats = given.column[:, lanes], self._plan.slots.seat[:, dealer, None]
            backed = columns != NO_COLUMN
            draws = draws[np.arange(len(lanes)), seats, columns * backed] * backed
        if draws.dtype != bool:
            draws = whole_coins(given.coins, coin, lanes) < np.rint(draws * np.float64(CERTAIN))
        return np.asarray(draws)

    def _where(self, dealer: int, wanted: Flags | None = None) -> I64:
        """The lanes in play that this seat deals."""
        if len(self._seatings) > 1:
            deals = self._rows.given.dealer == dealer
            wanted = deals if wanted is None else deals & wanted
        return np.arange(self._in_play) if wanted is None else wanted[: self._in_play].nonzero()[0]

    def _observation(self, lanes: I64, place: int) -> Observation:
        return Observation(self._seatings[0], self._plan, self._rows, lanes, place, self._at)

    def _seen_by(self, seat: int, lanes: I64, observation: Observation) -> Any:
        if self._past is None:
            return observation.cards_seen()
        played_on = self._past.round_of_deck[lanes, None] > 1
        return observation.cards_seen() + self._seen[seat, lanes] * played_on

    @contextmanager
    def _view(
        self, function: Vectorized, dealer: int, lanes: I64, observation: Observation
    ) -> Iterator[TableView]:
        memory = self._memory[(dealer + observation.place) % self._seats, :, : function.memory or 0]
        with table_view(len(lanes), self._reader(dealer, lanes, observation, memory)) as view:
            yield view
            if "memory" in vars(view):
                memory[lanes] = view.memory

    def _reader(
        self, dealer: int, lanes: I64, observation: Observation, memory: Any
    ) -> Callable[[str], Any]:
        seat = (dealer + observation.place) % self._seats

        def read(name: str) -> Any:
            if name == "seen":
                fixed = np.bincount(self._plan.positions.fixed_field, minlength=RANKS)
                return self._seen_by(seat, lanes, observation) + fixed
            if name not in OF_HISTORY:
                return getattr(observation, name)
            if self._past is None:
                raise InputError(
                    "{name} needs a history, and these rounds have none. Give the function one, "
                    "with @ok.vectorized(memory=0), or memory=K for K numbers of its own.",
                    name=name,
                )
            ledger = self._past.ledger
            if name in self._previous:
                return self._previous[name][ledger.latest[lanes]]
            if name in ("score", "scores"):
                seats = seat if name == "score" else (dealer + np.arange(self._seats)) % self._seats
                return (ledger.net[seats][..., lanes].T + ledger.accounts.start[seats]) / HUNDREDTHS
            rounds = {"round": self._round, "rounds_left": self._past.rounds - self._round}
            return memory[lanes] if name == "memory" else rounds[name]

        return read


def _has_function(seating: Seating, place: int) -> bool:
    player = seating.players[place - 1]
    return bool(player.draw.function or player.bet.function if place else seating.dealer.function)
