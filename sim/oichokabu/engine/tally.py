"""Whole-number tallies. They add up exactly, so the threads' order changes nothing."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine.chunks import BATCHES, TABLE_ROUNDS, Chunk
from oichokabu.engine.kernel.slots import slot_bets
from oichokabu.engine.lanes import I64
from oichokabu.game.table import Bet, dealt_cards, shortest_round
from oichokabu.game.views import RESULTS
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.outcomes import HAND_COUNT, PAIR_COUNT, Outcomes
from oichokabu.strategy.seating import Seating

MAX_CELLS = 4_000_000
STAKES_OF = {"counts": "stakes", "links": "link_stakes"}


class Cells:
    """What a tally tells apart: each kind of bet, by each outcome that the policies can reach.

    A kind is a seat, a column and a stake. Where stakes vary they are `weighted` instead: a kind
    has the stake 0, and each count has the sum of its stakes beside it. `carried` is whether the
    rounds are played at tables, which have a history.

    Most studies want only edges. Unless it is `by_hand`, one outcome of each payoff stands for all,
    which leaves a few cells in place of thousands. Weighted kinds need every cell for their errors.
    """

    def __init__(self, seating: Seating, *, by_hand: bool = True) -> None:
        self.outcomes = Outcomes(seating.rules)
        by_slot = list(slot_bets(seating).values())
        self.slots = len(by_slot)
        self.kinds = [bet for bets in by_slot for bet in bets]
        self.slot_of_kind = np.repeat(range(self.slots), [len(bets) for bets in by_slot])
        self.weighted = seating.stakes_vary
        if self.weighted:
            used = [
                [bet.column for bet in self.kinds if bet.seat == seat]
                for seat in range(len(seating.players))
            ]
            self.kinds = [
                Bet(seat, column, 0)
                for seat, columns in enumerate(used)
                for column in range(min(columns, default=1), max(columns, default=0) + 1)
            ]
            self.slot_of_kind = np.zeros(len(self.kinds), np.int64)

        chances = np.concatenate(
            [each.draw.looked_up.chances.reshape(-1, PAIR_COUNT) for each in seating.players]
        )
        stands, draws = (chances < 1).any(axis=0), (chances > 0).any(axis=0)
        hands = np.concatenate([stands, np.tile(draws, HAND_COUNT // PAIR_COUNT - 1)])
        hands = np.concatenate([hands, hands & self.outcomes.can_be_voided])
        hands = hands[: self.outcomes.player_hands]
        self.reachable = np.flatnonzero(np.tile(hands, len(self.outcomes.dealer.values)))
        # Each cell counts a run of the `met` outcomes, which begins at its place in `starts`.
        self.met, self.starts = self.reachable, np.arange(len(self.reachable))
        self.by_hand = by_hand or self.weighted
        if not self.by_hand:
            self.met = self.met[np.argsort(self.outcomes.payoffs[self.met], kind="stable")]
            self.starts = np.unique(self.outcomes.payoffs[self.met], return_index=True)[1]
            self.reachable = self.met[self.starts]

        self.carried, self.payoffs = seating.has_history, np.unique(self.outcomes.payoffs)
        # By the round of the deck, with 0 where a checkpoint did not keep it; by the round before,
        # as `Ledger.before` numbers it; and by the payoff.
        rounds_before = 1 + len(self.outcomes.dealer.values) * len(RESULTS)
        self.link_shape = _most_rounds_of_deck(seating) + 1, rounds_before, len(self.payoffs)
        shapes: dict[str, tuple[int, ...]] = {"counts": (len(self.reachable),)}
        shapes |= {"links": self.link_shape} if self.carried else {}
        self.part_shapes = shapes | {
            STAKES_OF[name]: each for name, each in shapes.items() if self.weighted
        }
        if (size := len(self.kinds) * len(self.met)) > MAX_CELLS:
            raise InputError(
                "the results would need {size:,} cells, past the limit of {max_cells:,}. Use "
                "fewer seats or special hands, or stakes that the limit cuts in fewer ways.",
                size=size,
                max_cells=MAX_CELLS,
            )


def _most_rounds_of_deck(seating: Seating) -> int:
    rules = seating.rules
    spare = len(dealt_cards(rules)) - max(rules.deck.reshuffle_below, seating.longest_round)
    return 1 + max(spare, 0) // shortest_round(rules, len(seating.players))


class UnitSums(NamedTuple):
    """Sums over independent units, of the players' total net (in hundredths) and total stake.

    A unit is a round, or a table where there is a history. `net_by_rounds` is kept for tables only.
    """

    net_squared: int = 0
    net_by_stake: int = 0
    stake_squared: int = 0
    net_by_rounds: int = 0

    def plus(self, other: "UnitSums") -> "UnitSums":
        return UnitSums(*map(sum, zip(self, other, strict=True)))


class Counted(NamedTuple):
    """A chunk's part of a tally: one batch of it, or a slice of all of them."""

    chunk: Chunk
    batch: int | slice
    rounds: int | I64
    parts: dict[str, NDArray[Any]]
    sums: UnitSums
    round_sums: UnitSums
    kinds: tuple[int, int | None] = 0, None  # the stretch of them that the parts hold

    @property
    def where(self) -> tuple[int | slice, slice]:
        return self.batch, slice(*self.kinds)


def packed(stretch: Iterable[Counted]) -> list[Counted]:
    """Add up the chunks that go to the same batches."""
    by_batch: dict[str, Counted] = {}
    for counted in stretch:
        if (earlier := by_batch.get(str(counted.where))) is not None:
            counted = Counted(
                counted.chunk._replace(size=earlier.chunk.size + counted.chunk.size),
                counted.batch,
                earlier.rounds + counted.rounds,
                {
                    name: np.add(earlier.parts[name], each, dtype=np.int64)
                    for name, each in counted.parts.items()
                },
                earlier.sums.plus(counted.sums),
                earlier.round_sums.plus(counted.round_sums),
                counted.kinds,
            )
        by_batch[str(counted.where)] = counted
    return list(by_batch.values())


@dataclass
class Tally:
    """Each of its `parts` is by [batch, kind, ...], as the cells' `part_shapes` have them."""

    cells: Cells
    parts: dict[str, I64]
    batch_rounds: I64
    sums: UnitSums  # left at 0 for a lone flat bet from uniform decks
    round_sums: UnitSums | None  # None if a checkpoint did not keep them

    @classmethod
    def empty(cls, cells: Cells, rounds: float = math.inf) -> "Tally":
        """For at most these rounds. Counts that fit 32 bits take half the room and time to add."""
        counting = np.int32 if rounds * cells.slots < 2**31 else np.int64
        parts: dict[str, NDArray[Any]] = {
            name: np.zeros(
                (BATCHES, len(cells.kinds), *shape), counting if name in STAKES_OF else np.int64
            )
            for name, shape in cells.part_shapes.items()
        }
        return cls(cells, parts, np.zeros(BATCHES, np.int64), UnitSums(), UnitSums())

    @property
    def counts(self) -> I64:
        """By [batch, kind, reachable outcome]."""
        return self.parts["counts"]

    def stakes(self, name: str, summed: Callable[[I64], I64]) -> I64:
        """The points staked on the bets of a part, as `summed` adds them up. It keeps two axes."""
        if self.cells.weighted:
            return summed(self.parts[STAKES_OF[name]])
        counts, stakes = summed(self.parts[name]), [bet.stake for bet in self.cells.kinds]
        return counts * np.array(stakes, np.int64).reshape(-1, *[1] * (counts.ndim - 2))

    @property
    def rounds(self) -> int:
        return int(self.batch_rounds.sum())

    @property
    def units(self) -> int:
        return -(-self.rounds // TABLE_ROUNDS) if self.cells.carried else self.rounds

    def add(self, counted: Counted) -> None:
        for name, part in counted.parts.items():
            self.parts[name][counted.where] += part
        self.batch_rounds[counted.batch] += counted.rounds
        self.sums = self.sums.plus(counted.sums)
        self.round_sums = self.round_sums and self.round_sums.plus(counted.round_sums)
