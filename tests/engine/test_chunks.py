from itertools import islice

import numpy as np
import pytest

from oichokabu.engine.chunks import (
    BATCHES,
    LARGEST_CHUNK,
    chunks,
    rounds_by_batch,
    whole_chunks,
)


@pytest.mark.parametrize("rounds", [1, 64, 65, 2049, 10**6 + 1, 10**9 + 7])
def test_chunks_cover_the_rounds_exactly_and_begin_a_longer_run(rounds):
    cut = list(chunks(rounds))
    sizes = [chunk.size for chunk in cut]
    assert sum(sizes) == rounds
    assert [chunk.start for chunk in cut] == [0, *np.cumsum(sizes)[:-1]]
    assert 0 < min(sizes) <= max(sizes) <= LARGEST_CHUNK
    assert cut[:-1] == list(islice(chunks(10**13), len(cut) - 1))


@pytest.mark.parametrize("rounds", [2048, 3000, 10**5, 10**8, 10**10])
def test_batches_stay_comparable_in_size(rounds):
    sizes = np.zeros(BATCHES)
    for chunk in chunks(rounds):
        sizes[chunk.number % BATCHES] += chunk.size
    assert sizes.max() <= 4 * sizes.min()


@pytest.mark.parametrize("carried", [False, True])
@pytest.mark.parametrize("rounds", [0, 63, 2048, 5000, 10**6, 10**9 + 7])
def test_a_run_can_be_taken_up_at_any_chunk(rounds, carried):
    every = list(chunks(2 * 10**9, carried=carried))
    whole = [chunk for chunk in every if chunk.start + chunk.size <= rounds]
    dealt = sum(chunk.size for chunk in whole)
    assert whole_chunks(rounds, carried=carried) == (len(whole), dealt)
    assert list(chunks(2 * 10**9, carried=carried, start=dealt)) == every[len(whole) :]
    assert sum(rounds_by_batch(rounds, carried=carried)) == dealt
