"""Stakes as a lookup table, by the rounds left, the score and what the bet is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

# Where the best of the other seats is, in this round. The first of equals counts.
LEADERS = ("deals", "earlier", "later")


@dataclass(frozen=True, eq=False)
class StakeChart:
    """`choices` is by [rounds left - 1, place - 1, leader, level, grade], and picks from `amounts`.

    The last entry along an axis serves for all beyond it. A level is how many `levels` the seat's
    money has reached, or `by_lead` its lead over the best other seat. A grade is how many
    `grades` the bet's worth is above. A stake of 0 passes. Where there are `stages`, the first axis
    has an entry for each, which serves from that many rounds left up to the next.
    """

    amounts: NDArray[np.int32]
    choices: NDArray[np.uint16]
    levels: NDArray[np.float64]  # in hundredths
    grades: NDArray[np.float64]
    stages: NDArray[np.int64] | None = None
    # Of a file: the line that gave each choice, and all the lines that were meant to give some.
    lines: NDArray[np.int64] | None = None
    rows: frozenset[int] = frozenset()
    by_lead: bool = True

    @cached_property
    def stage_of(self) -> NDArray[np.int64]:
        """The entry along the first axis, by rounds left - 1. The last serves for all beyond."""
        if self.stages is None:
            return np.arange(len(self.choices))
        return np.searchsorted(self.stages, np.arange(self.stages[-1]) + 1, "right") - 1

    @classmethod
    def flat(cls, stake: int) -> "StakeChart":
        return cls(np.array([stake], np.int32), np.zeros((1,) * 5, np.uint16), *np.zeros((2, 0)))

    def stake(self, rounds_left: int, place: int, money: Sequence[int], worth: float) -> int:
        """`money` is by place."""
        best = max((at for at in range(len(money)) if at != place), key=money.__getitem__)
        level = np.searchsorted(self.levels, money[place] - self.by_lead * money[best], "right")
        leader = (best > 0) + (best > place)
        stage = self.stage_of[min(rounds_left, len(self.stage_of)) - 1]
        cell = stage, place - 1, leader, level, np.searchsorted(self.grades, worth)
        return int(
            self.amounts[
                self.choices[tuple(np.minimum(np.array(cell), np.array(self.choices.shape) - 1))]
            ]
        )
