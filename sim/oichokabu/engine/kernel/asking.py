"""Vectorized policies, asked between the steps of the compiled round."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from oichokabu.engine.kernel import hook
from oichokabu.engine.kernel.asked_lanes import as_index, first_lanes, taken_from
from oichokabu.engine.kernel.ledger import Ledger, previous_codes
from oichokabu.engine.kernel.observation import Observation
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import DEALER_COIN, FIRST_VACANT_COIN, UNDECIDED, Rows
from oichokabu.engine.kernel.seen_by_place import SeenCards
from oichokabu.engine.kernel.slots import NO_COLUMN, NO_PAYER
from oichokabu.engine.kernel.wished_bets import Placer, Wishes
from oichokabu.engine.lanes import I64, LANES, U8, U32, Flags
from oichokabu.engine.random.coins import whole_coins
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import CERTAIN
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.agents import memory_needed
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.outcomes import Outcomes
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
        self._cards = SeenCards(plan, rows)
        self._seen = np.zeros((self._seats, LANES), np.uint32)  # in the deck's earlier rounds
        self._wishes: dict[int, Wishes | None] = {}  # by dealer: those not yet all placed
        self._players = [
            (dealer, place, player)
            for dealer, seating in enumerate(seatings)
            for place, player in enumerate(seating.players, 1)
        ]
        if any(player.bet.function for _, _, player in self._players):
            self._placer = Placer(self._rules, rows.given)
        rows.given.hook[hook.WANTED] = sum(1 << step for step in self._steps_wanted())
        next(steps := self._steps())
        self._callback = ctypes.CFUNCTYPE(None)(steps.__next__)
        rows.given.hook[hook.ADDRESS] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def raise_failure(self) -> None:
        """No exception can pass through compiled code, so call this after each kernel."""
        failure, self._failure, self._rows.given.hook[hook.FAILED] = self._failure, None, 0
        if failure:
            raise failure

    def _steps_wanted(self) -> Iterator[int]:
        """Even a call that finds nobody to ask takes as long as a step of the round."""
        yield from (hook.NEW_TABLES, hook.ROUND_OVER)
        if any(player.bet.function for _, _, player in self._players):
            yield hook.BET
        if any(player.draw.function for _, _, player in self._players):
            yield from (hook.HAND, hook.VACANT_HAND)
        if any(each.dealer.function for each in self._seatings):
            yield hook.DEALER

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
                    seen = self._seen_by(seat, self._observation(lanes, place))
                    self._seen[seat, as_index(lanes)] = taken_from(seen, lanes)

    def _bet(self) -> None:
        """A seat is asked at its first slot, and each of its slots then takes the next bet."""
        slots, slot = self._plan.slots, self._at[2]
        for dealer, place, player in self._players:
            if not player.bet.function or slots.seat[slot, dealer] != place - 1:
                continue
            if slots.first_of_seat[slot, dealer]:
                self._wishes[dealer] = self._wished(dealer, place, player, player.bet.function)
            if (wishes := self._wishes[dealer]) and not self._placer.place(wishes, slot):
                self._wishes[dealer] = None

    def _wished(
        self, dealer: int, place: int, player: SeatedPlayer, function: Vectorized
    ) -> Wishes | None:
        payer = self._plan.slots.payer[self._at[2], dealer]
        able = (
            self._past.ledger.purses.left[payer] > 0 if self._past and payer != NO_PAYER else None
        )
        lanes = self._where(dealer, able)
        if place > 1 and not self._rules.table.shared_columns:  # he is not asked if all are taken
            lanes = lanes[self._observation(lanes, place).taken < 2**self._rules.table.columns - 1]
        if not len(lanes):
            return None
        with self._view(function, dealer, lanes, self._observation(lanes, place)) as view:
            stakes = function.stakes(view, self._rules.table.columns)
        by_column = np.ascontiguousarray(stakes.T, np.int32)
        return Wishes(lanes, by_column, player.staking.multiple, self._at[2])

    def _hand(self) -> None:
        (given, played, scratch), (_, column, slot) = self._rows, self._at
        for dealer, place, player in self._players:
            if player.draw.function and self._plan.slots.seat[slot, dealer] == place - 1:
                decides = (given.column[slot] == column) & (scratch.column_card == UNDECIDED)
                free = player.draw.space.has_choice.take(played.pair[slot])
                if len(lanes := self._where(dealer, decides & free)):
                    coin = self._plan.slots.coin[slot]
                    scratch.draws[slot][lanes] = self._draws(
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
        if wanted is None:
            return first_lanes(self._in_play)
        return wanted[: self._in_play].nonzero()[0]

    def _observation(self, lanes: I64, place: int) -> Observation:
        return Observation(self._seatings[0], self._plan, self._rows, lanes, place, self._at)

    def _seen_by(self, seat: int, observation: Observation) -> U32:
        """Since the shuffle, in every lane."""
        seen = observation.cards_seen(self._cards)
        if self._past and self._rules.deck.played_on:
            seen += self._seen[seat] * (self._past.round_of_deck > 1)
        return seen

    @contextmanager
    def _view(
        self, function: Vectorized, dealer: int, lanes: I64, observation: Observation
    ) -> Iterator[TableView]:
        memory = self._memory[(dealer + observation.place) % self._seats, :, : function.memory or 0]
        with table_view(len(lanes), self._reader(dealer, lanes, observation, memory)) as view:
            yield view
            if "memory" in vars(view):
                memory[as_index(lanes)] = view.memory

    def _reader(
        self, dealer: int, lanes: I64, observation: Observation, memory: Any
    ) -> Callable[[str], Any]:
        seat = (dealer + observation.place) % self._seats

        def read(name: str) -> Any:
            if name == "seen":
                return self._cards.by_card(self._seen_by(seat, observation), lanes)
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
                return self._previous[name].take(taken_from(ledger.latest, lanes))
            if name in ("score", "scores"):
                seats = seat if name == "score" else (dealer + np.arange(self._seats)) % self._seats
                net = taken_from(ledger.net[seats], lanes)
                return (net.T + ledger.accounts.start[seats]) / HUNDREDTHS
            rounds = {"round": self._round, "rounds_left": self._past.rounds - self._round}
            return memory[as_index(lanes)] if name == "memory" else rounds[name]

        return read


def _has_function(seating: Seating, place: int) -> bool:
    player = seating.players[place - 1]
    return bool(player.draw.function or player.bet.function if place else seating.dealer.function)
