"""A count as a table: for each view, a whole number for each rank, and one to start from.

A choice's worth is that start plus the numbers of all the cards that are still unseen.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES, COPIES

COUNTING = "counting"
Weights = NDArray[np.int32]

# Whole numbers let both rounds make the same choice. The largest payout still fits in 32 bits.
_PER_STAKE = 10_000


def as_weights(by_rank: NDArray[np.float64]) -> Weights:
    """From shares of the stake, starting from 0."""
    start = np.zeros_like(by_rank[..., :1])
    return np.rint(np.concatenate([by_rank, start], axis=-1) * _PER_STAKE).astype(np.int32)


def worth(weights: Weights, seen: Counter[int]) -> int:
    """Of one view."""
    return int(weights @ np.array([*(COPIES - seen[card] for card in CARD_VALUES), 1], np.int64))
