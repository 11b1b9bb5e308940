"""Whole-number tallies. They add up exactly, so the threads' order changes nothing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oichokabu.inputs.errors import InputError
from oichokabu.montecarlo.chunks import BATCHES, Chunk
from oichokabu.montecarlo.lanes import I64, U32
from oichokabu.montecarlo.plan import slot_bets
from oichokabu.policy.outcomes import HAND_COUNT, PAIR_COUNT, Outcomes
from oichokabu.policy.seating import Seating

MAX_CELLS = 4_000_000


class Cells:
    """What a tally tells apart: each kind of bet, by each outcome that the policies can reach."""

    def __init__(self, seating: Seating) -> None:
        self.outcomes = Outcomes(seating.rules)
        by_slot = slot_bets(seating)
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

        if (size := len(self.kinds) * len(self.reachable)) > MAX_CELLS:
            raise InputError(
                f"the results would need {size:,} cells, past the limit of {MAX_CELLS:,}. Use "
                "fewer seats or special hands, or stakes that the limit cuts in fewer ways."
            )


class RoundSums(NamedTuple):
    """Sums over rounds, of the players' total net (in hundredths) and total stake."""

    net_squared: int = 0
    net_by_stake: int = 0
    stake_squared: int = 0


class Counted(NamedTuple):
    chunk: Chunk
    counts: U32  # [kind, reachable outcome]
    sums: RoundSums


@dataclass
class Tally:
    cells: Cells
    counts: I64  # [batch, kind, reachable outcome]
    batch_rounds: I64
    sums: RoundSums = RoundSums()  # noqa: RUF009 (immutable); left at 0 for a lone slot

    @classmethod
    def empty(cls, cells: Cells) -> "Tally":
        counts = np.zeros((BATCHES, len(cells.kinds), len(cells.reachable)), np.int64)
        return cls(cells, counts, np.zeros(BATCHES, np.int64))

    @property
    def rounds(self) -> int:
        return int(self.batch_rounds.sum())

    def add(self, counted: Counted) -> None:
        self.counts[counted.chunk.batch] += counted.counts
        self.batch_rounds[counted.chunk.batch] += counted.chunk.rounds
        self.sums = RoundSums(*map(sum, zip(self.sums, counted.sums, strict=True)))
