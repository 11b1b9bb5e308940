"""The vectorized policies that `run.py` times."""

import numpy as np

import oichokabu as ok


@ok.vectorized
def one_line(t: ok.TableView) -> np.ndarray:
    return t.total < 6


@ok.vectorized
def wary(t: ok.TableView) -> np.ndarray:
    low_cards_left = 16 - t.seen[:, :4].sum(axis=1)
    return t.total < np.where(low_cards_left > 12, 7, 6)


@ok.vectorized(memory=1)
def chase(t: ok.TableView) -> np.ndarray:
    stakes = np.zeros_like(t.field)
    stakes[:, 0] = np.where(t.score < t.memory[:, 0], 4, 1)
    t.memory[:, 0] = t.score
    return stakes
