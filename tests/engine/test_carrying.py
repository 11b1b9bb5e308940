"""Carried decks: the kernel against the readable round, and the shuffles against their models."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import reject
from scipy import stats

import oichokabu as ok
from generated import either, seatings
from helpers import examples, seating
from kernel_rounds import coins_of, deck_of, everything_drawn, kernel_round
from oichokabu.engine.chunks import TABLE_ROUNDS, Chunk
from oichokabu.engine.compile.jit import kernel
from oichokabu.engine.lanes import LANES
from oichokabu.engine.random.rearranging import new_decks
from oichokabu.engine.random.shuffles import apply_routine, draw_routine, new_routine
from oichokabu.engine.random.streams import Purpose, seed_streams
from oichokabu.engine.runner import Runner
from oichokabu.game.carrying import Stock, after_round, cut, gathered, hindu_pass, riffle
from oichokabu.game.round import Coins, play_round
from oichokabu.game.routine import routine_passes
from oichokabu.game.rulebook import changed
from oichokabu.game.table import dealt_cards

TABLES, TURNS = 4, 10


def readable_shuffle(routine, draws):
    def shuffle(cards):
        for kind, drawn in zip(routine_passes(routine), draws, strict=True):
            bits = [bool(drawn >> position & 1) for position in range(len(cards))]
            if kind == "hindu":
                cards = hindu_pass(cards, [gap for gap in range(1, len(cards)) if bits[gap]])
            else:
                cards = riffle(cards, bits) if kind == "riffle" else cut(cards, drawn)
        return cards

    return shuffle


def check_tables(table, seed):
    runner, chunk = Runner(table, seed), Chunk(1, 0, TABLES * TABLE_ROUNDS)
    # A uniform run of the same seed and chunk has each turn's fresh decks and every coin.
    uniform = replace(
        table, rules=changed(table.rules, {"deck.shuffle": "uniform", "deck.reshuffle_below": 40})
    )
    worker, source = runner.worker(), everything_drawn(Runner(uniform, seed))
    turns = zip(
        range(TURNS), worker.replay(chunk), source.replay(Chunk(1, 0, TURNS * LANES)), strict=False
    )
    deck, stocks, whole = table.rules.deck, [None] * TABLES, dealt_cards(table.rules)
    for _ in turns:
        source.rows.given.column[:] = worker.rows.given.column
        for lane, stock in enumerate(stocks):
            stock = stock or Stock(tuple(deck_of(source, lane)))
            played = play_round(
                table.rules, table.players, table.dealer, stock.undealt, coins_of(source, lane)
            )
            readable = list(played.showdowns)
            assert kernel_round(worker, lane) == (readable, played.dealer_cards)

            shuffle = readable_shuffle(
                deck.shuffle, worker.carrying.routine.draws[:, lane].tolist()
            )
            stock = after_round(table.rules, stock, played, table.longest_round, shuffle)
            cards = tuple((worker.carrying.decks.cards[: len(whole), lane] + 1).tolist())
            assert worker.carrying.gathering.left[lane] == len(stock.undealt)
            if deck.shuffle != "uniform":
                assert cards == stock.undealt + stock.discards
                assert tuple(sorted(cards)) == whole
            elif stock.discards:  # their order is of no use, and nor is that of a deck that is due
                assert cards[: len(stock.undealt)] == stock.undealt
            stocks[lane] = None if deck.shuffle == "uniform" and not stock.discards else stock


@examples(
    50,
    seatings(),
    either("none", "uniform", "cut", "hindu:1", "hindu:4,cut", "riffle:2,hindu:1,cut", "riffle:1"),
    either(0, 15, 25, 39, 40),
    either("by-result", "columns"),
    either(1, 2.5, 6, 1000),
)
def test_generated_tables_carry_their_decks_alike(table, shuffle, reshuffle_below, gather, packet):
    deck = {
        "shuffle": shuffle,
        "reshuffle_below": reshuffle_below,
        "gather": gather,
        "packet": packet,
    }
    table = replace(table, rules=changed(table.rules, {"deck": deck}))
    try:
        carried = Runner(table, 0).cells.carried
    except ok.InputError:  # too many cells
        reject()
    if not carried:
        reject()
    check_tables(table, 1)


@pytest.mark.parametrize("draw_from", ["top", "fourth", "bottom"])
@pytest.mark.parametrize(
    ("rules", "burn_count", "seats"), [("hanafuda", 9, 5), ("two-card-dealer", 23, 2)]
)
def test_tables_that_need_nearly_the_whole_deck(rules, burn_count, seats, draw_from):
    changes = {
        "player.must_draw_below": 10,
        "player.must_stand_from": 10,
        "table.burn_count": burn_count,
    }
    changes |= {"deck.draw_from": draw_from, "deck.shuffle": "cut"}
    check_tables(seating(rules, changes, seats=[{"bet": "all"}] * seats, dealer="stand-on:10"), 1)


@pytest.mark.parametrize(
    ("gather", "pile"),
    [
        ("columns", (10, 1, 2, 8, 2, 7, 3, 4, 4, 5, 6, 2)),
        ("by-result", (10, 3, 4, 1, 2, 8, 2, 7, 4, 5, 6, 2)),
    ],
)
def test_a_worked_gathering(gather, pile):
    """Column 1 is vacant and draws, 2 wins, 3 loses, and 4 is vacant."""
    table = seating(set={"table.burn": "open", "deck.gather": gather}, bet="column:2,3")
    deck = [10, 1, 2, 3, 4, 6, 2, 7, 4, 5, 8, 2, 9]
    played = play_round(table.rules, table.players, table.dealer, deck, Coins(lambda *_: 0, 0))
    assert gathered(table.rules, played) == pile
    assert played.undealt == (9,)


@kernel
def shuffle_once(tens, ones, routine, due):
    """A card has four bits, so two decks that are shuffled alike hold a number's digits."""
    draw_routine(routine, due)
    apply_routine(tens, routine, LANES)
    apply_routine(ones, routine, LANES)


def shuffled(blocks, **deck):
    """The cards 0 to 39 after the routine, one deck to a row."""
    routine, results = new_routine(ok.rules(set={"deck": deck}).deck), []
    tens, ones = new_decks(), new_decks()
    seed_streams(routine.stream, 1, 0, Purpose.SHUFFLES)
    for _ in range(blocks):
        tens.cards[:], ones.cards[:] = divmod(np.arange(40)[:, None], 10)
        shuffle_once(tens, ones, routine, np.ones(LANES, np.uint8))
        results.append((10 * tens.cards + ones.cards).T.astype(np.int64))
    results = np.concatenate(results)
    assert (np.sort(results) == np.arange(40)).all()
    return results


def assert_follows(observed, chances):
    counts = np.array([observed[key] for key in chances])
    expected = np.array([float(chance) for chance in chances.values()]) * observed.total()
    assert counts.sum() == observed.total()
    pool = np.where(expected < 10, expected.argmax(), np.arange(len(expected)))
    pooled = (np.bincount(pool, each)[np.unique(pool)] for each in (counts, expected))
    assert stats.chisquare(*pooled).pvalue > 1e-4


def eulerian(size):
    """How many orders have each number of rising sequences."""
    row = [1]
    for cards in range(2, size + 1):
        row = [
            (r + 1) * a + (cards - r) * b
            for r, (a, b) in enumerate(zip([*row, 0], [0, *row], strict=True))
        ]
    return dict(enumerate(row, 1))


@pytest.mark.parametrize(
    ("riffles", "distance"), [(4, 0.9909), (5, 0.7688), (6, 0.444), (7, 0.223), (8, 0.1153)]
)
@pytest.mark.slow
def test_riffles_are_gilbert_shannon_reeds(riffles, distance):
    orders = eulerian(40)
    model = {
        r: Fraction(n * math.comb(2**riffles + 40 - r, 40), 2 ** (40 * riffles))
        for r, n in orders.items()
    }
    uniform = {r: Fraction(n, math.factorial(40)) for r, n in orders.items()}
    assert float(sum(abs(model[r] - uniform[r]) for r in orders) / 2) == pytest.approx(
        distance, abs=5e-5
    )

    places = np.argsort(shuffled(100, shuffle=f"riffle:{riffles}"))
    rising = Counter((1 + (np.diff(places) < 0).sum(axis=1)).tolist())
    assert_follows(rising, model)
    # The distance is how much likelier the orders with few rising sequences have become.
    likelier = [r for r in orders if model[r] > uniform[r]]
    found = sum(rising[r] / rising.total() - uniform[r] for r in likelier)
    assert found == pytest.approx(distance, abs=4 * 0.5 / math.sqrt(rising.total()))


def test_the_readable_riffle_is_gilbert_shannon_reeds_on_a_small_deck():
    orders = Counter(riffle((0, 1, 2, 3), sides) for sides in product((False, True), repeat=4))
    assert orders.pop((0, 1, 2, 3)) == 5
    assert list(orders.values()) == [1] * eulerian(4)[2]


def test_a_hindu_pass_reverses_the_order_of_packets():
    assert hindu_pass((1, 2, 3, 4, 5, 6), [2, 5]) == (6, 3, 4, 5, 1, 2)


@pytest.mark.parametrize("packet", [2, 2.5, 6])
@pytest.mark.slow
def test_a_hindu_pass_gives_its_stated_distribution(packet):
    """Any six neighbours among the 40 come out in the order that a deck of six would."""
    chance, small = 1 / packet, tuple(range(6))
    model = {
        hindu_pass(small, breaks): chance**count * (1 - chance) ** (5 - count)
        for count in range(6)
        for breaks in combinations(range(1, 6), count)
    }
    decks = shuffled(100, shuffle="hindu:1", packet=packet)
    for top in (0, 17, 34):
        six = decks[(decks >= top) & (decks < top + 6)].reshape(-1, 6) - top
        assert_follows(Counter(map(tuple, six.tolist())), model)


def test_a_cut_moves_1_to_39_cards_uniformly():
    decks = shuffled(50, shuffle="cut")
    assert ((decks - decks[:, :1]) % 40 == np.arange(40)).all()
    assert_follows(Counter(decks[:, 0].tolist()), dict.fromkeys(range(1, 40), 1 / 39))
