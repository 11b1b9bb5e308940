"""The generator, the unbiased draw, and the decks made from them."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from helpers import Z_LIMIT
from oichokabu.engine.compile.jit import kernel
from oichokabu.engine.lanes import LANES, aligned
from oichokabu.engine.random import decks, streams
from oichokabu.engine.random.streams import (
    SCRATCH_WORDS,
    STATE_WORDS,
    WIDTH,
    Purpose,
    seed_streams,
)
from oichokabu.versions import STREAM_VERSION


@kernel
def random_words(words, stream):
    streams.random_words(words, stream, len(words))


@kernel
def scale(out, quarters, bound, stream, factors):
    streams.scale_without_bias(out, quarters, bound, stream, factors)


@kernel
def shuffle(cards, source, words):
    decks.shuffle(cards, source, words)


def seeded_stream(seed):
    stream = aligned(np.uint64, 1, STATE_WORDS)
    seed_streams(stream, seed, 0, Purpose.DECKS)
    return stream[0]


def numpy_twin(stream, generator):
    twin = np.random.SFC64()
    twin.state = twin.state | {"state": {"state": stream[generator::WIDTH].copy()}}
    return twin


def dealt(seed, blocks, positions=range(40), chunk=0):
    source, cards = decks.uniform_decks(positions), aligned(np.uint8, blocks, 40, LANES)
    seed_streams(source.streams, seed, chunk, Purpose.DECKS)
    for block in cards:
        shuffle(block, source, aligned(np.uint64, SCRATCH_WORDS))
    return np.concatenate(cards, axis=1)


def test_every_generator_is_numpys_sfc64():
    stream = seeded_stream(1)
    twins = [numpy_twin(stream, generator) for generator in range(WIDTH)]
    words = np.zeros(8 * WIDTH, np.uint64)
    for _ in range(3):
        random_words(words, stream)
        assert ([twin.random_raw(8) for twin in twins] == words.reshape(8, WIDTH).T).all()


@pytest.mark.parametrize("bound", range(1, 41))
def test_all_16_bit_inputs_give_each_number_equally_often(bound):
    stream, inputs = seeded_stream(2), np.arange(2**16, dtype=np.uint16)
    twin, out = numpy_twin(stream, 0), np.zeros(2**16, np.uint8)
    for start in range(0, 2**16, LANES):
        block = slice(start, start + LANES)
        scale(out[block], inputs[block], bound, stream, np.zeros(LANES, np.uint16))

    def accepted(bits):
        return bits * bound % 2**16 >= 2**16 % bound

    kept = accepted(np.arange(2**16))
    assert np.bincount(out[kept]).tolist() == [2**16 // bound] * bound
    spares = (twin.random_raw(200) % 2**16).astype(np.int64)
    assert out[~kept].tolist() == (spares[accepted(spares)] * bound >> 16)[: (~kept).sum()].tolist()


def test_a_deck_is_its_digits_picked_from_a_list():
    source, cards = decks.uniform_decks(range(40)), aligned(np.uint8, 40, LANES)
    seed_streams(source.streams, 3, 0, Purpose.DECKS)
    shuffle(cards, source, aligned(np.uint64, SCRATCH_WORDS))
    for lane in range(LANES):
        left = [rank for rank in range(10) for _ in range(4)]
        picked = [left.pop(digit) for digit in source.digits[:, lane]]
        assert cards[list(decks.PLACING_ORDER), lane].tolist() == picked


@pytest.fixture(scope="module")
def many_decks():
    return np.concatenate([dealt(4, 100, chunk=chunk) for chunk in range(4)], axis=1)


def assert_all_plausible(p_values):
    """No one test is extreme for their number, and together they look like chance."""
    assert min(p_values) > 0.001 / len(p_values)
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


def test_every_position_is_uniform(many_decks):
    assert_all_plausible([stats.chisquare(np.bincount(row)).pvalue for row in many_decks])


def test_every_pair_of_positions_is_uniform(many_decks):
    expected = (16 - 4 * np.eye(10)).ravel() / (40 * 39) * many_decks.shape[1]
    tests = [
        stats.chisquare(np.bincount(10 * first + second), expected)
        for first, second in combinations(many_decks, 2)
    ]
    assert min(each.pvalue for each in tests) > 0.001 / len(tests)
    # Pairs share positions, so their statistics move together and their p-values are no uniform
    # sample. Under numpy's own shuffle their mean is 99, with a standard deviation of 1.5.
    assert abs(np.mean([each.statistic for each in tests]) - 99) < Z_LIMIT * 1.5


def test_neighbouring_lanes_blocks_and_chunks_are_independent(many_decks):
    lags = (1, 2, 3, 4, 4 * WIDTH, LANES, 100 * LANES)
    pairs = (10 * row[lag:] + row[:-lag] for row in many_decks[:12] for lag in lags)
    assert_all_plausible([stats.chisquare(np.bincount(pair)).pvalue for pair in pairs])


@pytest.mark.parametrize("positions", [[0], [2, 11], [4, 39], [15, 38], [37]])
def test_a_card_does_not_depend_on_which_others_are_wanted(positions):
    assert (dealt(5, 8, positions)[positions] == dealt(5, 8)[positions]).all()


def test_a_seed_keeps_its_decks_within_a_stream_version():
    top_cards = (dealt(1, 1)[:12, 0] + 1).tolist()
    assert (STREAM_VERSION, top_cards) == (1, [1, 4, 8, 1, 8, 7, 10, 3, 5, 1, 5, 7])
