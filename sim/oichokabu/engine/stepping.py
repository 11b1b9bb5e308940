"""Many tables in the kernel, at which one seat is stepped from outside.

The kernel plays a round from end to end, and reaches each column's hand at another moment. So it
is not paused. Each round is played again from the same cards for each of the seat's turns, with his
answers so far, and what he sees at his next turn is noted on the way.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine.chunks import Chunk
from oichokabu.engine.kernel import hook
from oichokabu.engine.kernel.asked_lanes import first_lanes
from oichokabu.engine.kernel.asking import Asker, Past
from oichokabu.engine.kernel.observation import Observation
from oichokabu.engine.kernel.rows import UNDECIDED
from oichokabu.engine.kernel.slots import NO_COLUMN
from oichokabu.engine.lanes import I64, LANES, Flags
from oichokabu.engine.loops.carried import CarriedWorker
from oichokabu.engine.runner import Runner
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.strategy.space import Floats


class Turn(NamedTuple):
    """What he sees, by the names of a `TableView`'s fields, and what a draw leaves open to him."""

    fields: dict[str, Any]
    may_stand: Flags
    may_draw: Flags


class SteppedLanes(Asker):
    """The seat at `place`, in up to `LANES` tables. As a bettor, he has one live slot.

    A round is `bet_turn` if he bets, then `draw_turn`, and then `finish`.
    """

    def __init__(
        self, runner: Runner, place: int, lanes: int, rounds: int, names: list[str]
    ) -> None:
        worker, past = runner.worker(), None
        if isinstance(worker, CarriedWorker):
            past = Past(worker.sitting.ledger, rounds, worker.carrying.round_of_deck)
        super().__init__([runner.seating], runner.plan, worker.rows, past)
        worker.asker, self._worker, self._names = self, worker, names
        self._place, self._lanes, self._rounds = place, first_lanes(lanes), rounds
        self._slot = int(np.argmax(runner.plan.slots.seat[:, 0] == place - 1)) if place else -1
        policy = runner.seating.players[place - 1].draw if place else runner.seating.dealer
        self._space, self._played = policy.space, 0
        kept: list[Any] = [*_arrays_in(worker.kept), *[self._memory, self._seen] * bool(past)]
        self._kept = [(each, each.copy()) for each in kept]
        self._stop_at, self._turn = hook.ROUND_OVER, Turn({}, *np.zeros((2, 0), bool))
        self._thirds_dealt, self._decides = np.zeros(LANES, np.uint8), np.zeros(LANES, bool)
        self._column = self._stake = np.zeros(lanes, np.int64)
        self._draws_on: Flags = np.zeros((0, 0), bool)

    def start(self, seed: int, number: int) -> None:
        """Each `number` has cards of its own."""
        self._worker.seed, self._played = seed, 0
        self._worker.start(Chunk(number, 0, 0))
        self._save()

    def bet_turn(self) -> Turn:
        return self._replay(hook.BET)

    def bet(self, column: I64, stake: I64) -> None:
        self._column, self._stake = column, stake

    def draw_turn(self) -> Turn:
        return self._replay(hook.DEALER)

    def finish(self, draws: Flags) -> tuple[Floats, dict[str, Any] | None]:
        """His net; and what he sees at the showdown, if that was the last round.

        `draws` is by [lane, column], or has one column for all.
        """
        self._draws_on = draws
        self._replay(hook.ROUND_OVER)
        self._played = (self._played + 1) % self._rounds
        self._save()
        (given, played, _), lanes = self._rows, len(self._lanes)
        own = slice(self._slot, self._slot + 1) if self._place else slice(None)
        payoffs = self._plan.showdown.payoffs.take(played.outcome[own, :lanes])
        net = (given.stake[own, :lanes] * payoffs.astype(np.int64)).sum(axis=0)
        showdown = None if self._played else self._showdown()
        return (net if self._place else -net) / HUNDREDTHS, showdown

    @property
    def dealers_thirds(self) -> I64:
        """Of the round that was last finished."""
        return self._rows.played.dealer_third[: len(self._lanes)].astype(np.int64)

    def _steps_wanted(self) -> Iterator[int]:
        return iter(range(hook.ROUND_OVER + 1))

    def _save(self) -> None:
        for array, saved in self._kept:
            np.copyto(saved, array)

    def _replay(self, stop_at: int) -> Turn:
        for array, saved in self._kept:
            np.copyto(array, saved)
        self._stop_at, self._round = stop_at, self._played
        self._decides.fill(False)
        self._thirds_dealt.fill(0)
        self._worker.play_round(len(self._lanes), first=not self._played)
        return self._turn

    def _stop(self, observation: Observation, may_stand: Flags, may_draw: Flags) -> None:
        self._turn = Turn(self._fields(observation), may_stand, may_draw)
        self._rows.given.hook[hook.FAILED] = 1  # nobody else need be asked

    def _fields(self, observation: Observation) -> dict[str, Any]:
        read = self._reader(0, self._lanes, observation, None)
        return {name: read(name) for name in self._names}

    def _bet(self) -> None:
        if self._at[2] != self._slot:
            super()._bet()
        elif self._stop_at == hook.BET:
            self._stop(self._observation(self._lanes, self._place), *self._turn[1:])
        else:
            given, own = self._rows.given, (self._slot, slice(len(self._lanes)))
            given.column[own], given.stake[own] = (self._column - 1) & NO_COLUMN, self._stake

    def _hand(self) -> None:
        (given, played, scratch), (_, column, slot) = self._rows, self._at
        if slot != self._slot:
            super()._hand()
        elif self._stop_at == hook.DEALER:
            here = given.column[slot] == column
            self._thirds_dealt += played.thirds_before[-1] * here
            self._decides |= here & (scratch.column_card == UNDECIDED)
        else:
            scratch.draws[slot, : len(self._lanes)] = self._draws_on[:, 0]

    def _dealer(self) -> None:
        (given, played, scratch), lanes = self._rows, len(self._lanes)
        if self._stop_at == hook.DEALER:
            observation = self._own_hand() if self._place else self._observation(self._lanes, 0)
            chooses = self._decides[:lanes] if self._place else given.staked[:lanes] > 0
            must_draw, must_stand = (
                each.take(observation.pair)
                for each in (self._space.must_draw, self._space.must_stand)
            )
            self._stop(observation, ~(must_draw & chooses), ~must_stand & chooses)
        elif self._place:
            super()._dealer()
        else:
            columns = given.column[:, :lanes]
            backed = columns != NO_COLUMN
            met = self._draws_on[self._lanes, columns * backed % self._draws_on.shape[1]] & backed
            played.met_third[:, :lanes] = met
            np.copyto(scratch.dealer_draws[:lanes], met.any(axis=0), where=backed.any(axis=0))

    def _own_hand(self) -> Observation:
        """As he saw it when its turn came, which is another moment for each column."""
        lanes = len(self._lanes)
        column = self._rows.given.column[self._slot, :lanes].astype(np.int8)  # no bet becomes -1
        at = hook.HAND, column, self._slot
        seating, dealt = self._seatings[0], self._thirds_dealt
        return Observation(seating, self._plan, self._rows, self._lanes, self._place, at, dealt)

    def _showdown(self) -> dict[str, Any]:
        self._at = [hook.ROUND_OVER, self._rules.table.columns, 0]
        fields = self._fields(self._observation(self._lanes, self._place))
        if self._rules.deck.played_on:  # the round is among those remembered, and would count twice
            fields["seen"] = self._cards.by_card(self._seen[self._place], self._lanes)
        return fields | {"total": 0, "special": 0}


def _arrays_in(parts: Any) -> Iterator[NDArray[Any]]:
    if isinstance(parts, tuple):
        yield from (array for each in parts for array in _arrays_in(each))
    elif isinstance(parts, np.ndarray) and parts.flags.writeable and parts.size:
        yield parts
