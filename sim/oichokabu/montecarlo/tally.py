"""Whole-number tallies. They add up exactly, so the threads' order changes nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oichokabu.inputs.errors import InputError
from oichokabu.montecarlo.chunks import BATCHES, TABLE_ROUNDS, Chunk
from oichokabu.montecarlo.kernel.plan import slot_bets
from oichokabu.montecarlo.lanes import I64, U32
from oichokabu.policy.outcomes import HAND_COUNT, PAIR_COUNT, Outcomes
from oichokabu.policy.seating import Seating

MAX_CELLS = 4_000_000
# A round's result for the dealer, over all its bets.
RESULTS = ("won", "even", "lost")


class Cells:
    """What a tally tells apart: each kind of bet, by each outcome that the policies can reach."""

    def __init__(self, seating: Seating) -> None:
        self.outcomes = Outcomes(seating.rules)
        by_slot = list(slot_bets(seating).values())
        self.slots = len(by_slot)
        self.kinds = [bet for bets in by_slot for bet in bets]
        self.slot_of_kind = np.repeat(range(self.slots), [len(bets) for bets in by_slot])

        chances = np.concatenate(
            [each.draw.chances.reshape(-1, PAIR_COUNT) for each in seating.players]
        )
        stands, draws = (chances < 1).any(axis=0), (chances > 0).any(axis=0)
        hands = np.concatenate([stands, np.tile(draws, HAND_COUNT // PAIR_COUNT - 1)])
        hands = np.concatenate([hands, hands & self.outcomes.can_be_voided])
        hands = hands[: self.outcomes.player_hands]
        self.reachable = np.flatnonzero(np.tile(hands, len(self.outcomes.dealer.values)))

        self.carried = seating.rules.deck.carried
        self.payoffs = np.unique(self.outcomes.payoffs)
        # The round before is 0 at a table's start, else 1 + dealer's value * 3 + his result.
        self.rounds_before = self.carried * (1 + len(self.outcomes.dealer.values) * len(RESULTS))

        if (size := len(self.kinds) * len(self.reachable)) > MAX_CELLS:
            raise InputError(
                f"the results would need {size:,} cells, past the limit of {MAX_CELLS:,}. Use "
                "fewer seats or special hands, or stakes that the limit cuts in fewer ways."
            )


class UnitSums(NamedTuple):
    """Sums over independent units, of the players' total net (in hundredths) and total stake.

    A unit is a round, or a table where decks are carried. `net_by_rounds` is kept for tables only.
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
    counts: U32 | I64
    sums: UnitSums
    links: U32 | I64 | int = 0


def packed(stretch: Iterable[Counted]) -> list[Counted]:
    """Add up the chunks that go to the same batches."""
    by_batch: dict[str, Counted] = {}
    for counted in stretch:
        if (earlier := by_batch.get(str(counted.batch))) is not None:
            counted = Counted(
                counted.chunk._replace(size=earlier.chunk.size + counted.chunk.size),
                counted.batch,
                earlier.rounds + counted.rounds,
                np.add(earlier.counts, counted.counts, dtype=np.int64),
                earlier.sums.plus(counted.sums),
                np.add(earlier.links, counted.links, dtype=np.int64),
            )
        by_batch[str(counted.batch)] = counted
    return list(by_batch.values())


@dataclass
class Tally:
    cells: Cells
    counts: I64  # [batch, kind, reachable outcome]
    links: I64  # [batch, kind, round before, payoff]: empty unless decks are carried
    batch_rounds: I64
    sums: UnitSums = UnitSums()  # noqa: RUF009 (immutable); left at 0 for a lone uniform bet

    @classmethod
    def empty(cls, cells: Cells) -> "Tally":
        planes = BATCHES, len(cells.kinds)
        counts = np.zeros((*planes, len(cells.reachable)), np.int64)
        links = np.zeros((*planes, cells.rounds_before, len(cells.payoffs)), np.int64)
        return cls(cells, counts, links, np.zeros(BATCHES, np.int64))

    @property
    def rounds(self) -> int:
        return int(self.batch_rounds.sum())

    @property
    def units(self) -> int:
        return -(-self.rounds // TABLE_ROUNDS) if self.cells.carried else self.rounds

    def add(self, counted: Counted) -> None:
        self.counts[counted.batch] += counted.counts
        self.links[counted.batch] += counted.links
        self.batch_rounds[counted.batch] += counted.rounds
        self.sums = self.sums.plus(counted.sums)
