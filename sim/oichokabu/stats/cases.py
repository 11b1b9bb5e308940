"""The ways that one bet can go, as columns of cards and results with a weight on each row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine import Tally, outcome_frame
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.space import Floats, Mask, Wholes

# Plain arrays, since an atlas asks them 100,000 questions, and pandas is slow to answer each.
Hands = Mapping[str, NDArray[Any]]
# A column or a selection of rows, worked out from the others.
Column = Callable[[Hands], Any]


def gain(hands: Hands) -> Floats:
    return hands["gain"]


def every_hand(hands: Hands) -> Mask:
    return np.ones(len(hands["field_card"]), bool)


def holding(pairs: Mask) -> Column:
    """The hands that began with one of these pairs."""
    return lambda hands: pairs[hands["field_card"] - 1, hands["player_second"] - 1]


@dataclass(frozen=True)
class Cases:
    """The columns are `run.by`'s keys, with 0 for no third card, and the player's `gain`."""

    hands: Hands
    weights: Floats  # [batch, row]: counts; or one batch of exact probabilities
    rounds: Wholes  # [batch]

    @classmethod
    def counted(cls, tally: Tally) -> "Cases":
        counts = tally.counts[:, 0]
        hit = np.flatnonzero(counts.any(axis=0))
        hands = _hands(tally.cells.outcomes, tally.cells.reachable[hit])
        return cls(hands, counts[:, hit].astype(np.float64), tally.batch_rounds)

    @classmethod
    def pooled(cls, tally: Tally) -> "Cases":
        """Every bet of a table, by its share of the stakes. Bets take the place of rounds."""
        stakes, bets = (
            tally.stakes("counts", lambda each: each).sum(axis=1),
            tally.counts.sum(axis=(1, 2)),
        )
        hit = np.flatnonzero(stakes.any(axis=0))
        hands = _hands(tally.cells.outcomes, tally.cells.reachable[hit])
        return cls(hands, stakes[:, hit] * (bets.sum() / max(stakes.sum(), 1)), bets)

    @classmethod
    def enumerated(cls, outcomes: Outcomes, chances: Floats) -> "Cases":
        possible = np.flatnonzero(chances > 0)
        return cls.weighted(_hands(outcomes, possible), chances[possible])

    @classmethod
    def weighted(cls, hands: Hands, chances: Floats) -> "Cases":
        return cls(hands, chances[None], np.ones(1, np.int64))

    def only(self, where: Column) -> "Cases":
        rows = self._rows(where)
        return Cases(_taken(self.hands, rows), self.weights[:, rows], self.rounds)

    def frequency(self, where: Column) -> float:
        return float(self.weights.compress(self._rows(where), axis=1).sum() / self.rounds.sum())

    def mean(self, column: Column, where: Column) -> Ratio:
        rows = self._rows(where)
        weights = self.weights.compress(rows, axis=1)
        values = np.asarray(column(self.hands))[rows].astype(np.float64)
        sums, units = (weights @ values, weights.sum(axis=1)), int(self.rounds.sum())
        return Ratio.of_batches(*sums, self.rounds, cases=round(weights.sum()), units=units)

    def spread(self, column: Column, where: Column) -> Ratio:
        """The standard deviation."""
        centre = self.mean(column, where).value
        return self.mean(lambda hands: (column(hands) - centre) ** 2, where).root()

    def _rows(self, where: Column) -> Mask:
        return np.asarray(where(self.hands), bool)


def _hands(outcomes: Outcomes, numbers: Wholes) -> Hands:
    return _taken(_every_outcome(outcomes), numbers)


def _taken(hands: Hands, rows: Wholes | Mask) -> Hands:
    return {name: each[rows] for name, each in hands.items()}


@lru_cache(maxsize=2)
def _every_outcome(outcomes: Outcomes) -> Hands:
    frame = outcome_frame(outcomes, np.arange(outcomes.count))
    frame["player_third"] = frame["player_third"].fillna(0).astype(np.int64)
    frame["gain"] = frame.pop("payoff") / HUNDREDTHS
    kinds = {"gain": np.float64, "special": str, "dealer_special": str}
    return {name: np.array(frame[name], kinds.get(name, np.int16)) for name in map(str, frame)}
