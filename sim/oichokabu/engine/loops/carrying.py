"""The deck's part in a lane that plays round after round: a table, a match or a bankroll."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy import int64, uint8, uint64

from oichokabu.engine.compile.jit import apart, compiled, spliced
from oichokabu.engine.kernel.hook import LANES_IN_PLAY
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.kernel.seen_cards import forget_seen, see_showdown
from oichokabu.engine.lanes import LANES, U8, U64, aligned, fill, pick
from oichokabu.engine.loops.gathering import (
    Gathering,
    gather,
    lay_out,
    new_gathering,
    replace_due_decks,
)
from oichokabu.engine.loops.sources import Chance, new_chance, seed_chance, toss_mixed_coins
from oichokabu.engine.random.decks import shuffle
from oichokabu.engine.random.rearranging import Decks, new_decks
from oichokabu.engine.random.shuffles import (
    Routine,
    apply_routine,
    draw_routine,
    new_routine,
)
from oichokabu.engine.random.streams import STATE_WORDS, Purpose, next_word, seed_streams
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.routine import UNIFORM
from oichokabu.strategy.seating import Seating


class Carrying(NamedTuple):
    chance: Chance
    decks: Decks
    gathering: Gathering
    routine: Routine
    kept: bool  # whether one round's cards can reach the next
    uniform: bool  # whether a deck that is due gets a fresh uniform order in place of a routine
    round_of_deck: U8  # 1 after a shuffle
    shown: U8  # [card, its position or rank]: those that the first round is known to deal
    shown_stream: U64  # [1]


def new_carrying(
    seatings: Sequence[Seating],
    plan: Plan,
    shown: Mapping[int, int] | None = None,
    *,
    every_card: bool = False,
) -> Carrying:
    """`shown` has cards by their positions."""
    longest = max(seatings, key=lambda each: each.longest_round)
    looked_at = plan.positions.dealt(
        burnt=every_card or any(each.watches_table for each in seatings)
    )
    deck, gathering = longest.rules.deck, new_gathering(longest, plan, looked_at)
    return Carrying(
        new_chance(plan, range(DECK_SIZE) if deck.carried or shown else looked_at),
        new_decks(gathering.size),
        gathering,
        new_routine(deck, gathering.size),
        deck.carried,
        deck.shuffle == UNIFORM,
        aligned(np.uint8, LANES),
        np.array([(at, card - 1) for at, card in (shown or {}).items()], np.uint8).reshape(-1, 2),
        aligned(np.uint64, 1, STATE_WORDS),
    )


def seed_carrying(carrying: Carrying, seed: int, chunk: int) -> None:
    seed_chance(carrying.chance, seed, chunk)
    seed_streams(carrying.routine.stream, seed, chunk, Purpose.SHUFFLES)
    if len(carrying.shown):
        seed_streams(carrying.shown_stream, seed, chunk, Purpose.FIRST_DEALER)


@spliced
def start_round(carrying: Carrying, rows: Rows, first: bool, lanes: int) -> None:
    """Fill the card and coin rows. The first round is from a uniform deck."""
    chance, gathering, cards = carrying.chance, carrying.gathering, rows.given.cards
    if first:
        fill(gathering.due, 1)
        fill(gathering.left, gathering.size)
        forget_seen(rows.given.seen)
    if first or carrying.uniform:
        shuffle(cards, chance.decks, chance.words)
        if carrying.kept:
            replace_due_decks(carrying.decks, cards, gathering.due)
    if carrying.kept:
        lay_out(cards, carrying.decks, gathering)
    if first and len(carrying.shown):
        _lay_shown_cards(cards, carrying.shown, carrying.shown_stream[0], gathering.size)
    toss_mixed_coins(rows.given.coins, chance)
    _count_round(carrying.round_of_deck, gathering.due)
    rows.given.hook[LANES_IN_PLAY] = lanes


@apart
def _lay_shown_cards(cards: U8, shown: U8, stream: U64, size: int) -> None:
    """Swap each in for a random copy of its rank, which leaves the rest of the deck uniform."""
    for lane in range(LANES):
        laid = 0
        for at in range(len(shown)):
            position, rank, found = shown[at, 0], shown[at, 1], size
            while found >= size or laid >> found & 1 or cards[found, lane] != rank:
                found = int(int64(next_word(stream) >> uint64(58)))
            cards[found, lane], cards[position, lane] = cards[position, lane], rank
            laid |= 1 << position


@compiled
def _count_round(round_of_deck: U8, shuffled: U8) -> None:
    for lane in range(LANES):
        round_of_deck[lane] = pick(shuffled[lane], uint8(1), uint8(round_of_deck[lane] + uint8(1)))


@spliced
def end_round(carrying: Carrying, plan: Plan, rows: Rows, lanes: int) -> None:
    """Gather a round that has been settled, and shuffle the decks that are due."""
    if carrying.kept:
        gather(carrying.decks, carrying.gathering, plan, rows, lanes)
        if plan.counts.on:
            see_showdown(plan.counts, plan.positions, rows, carrying.gathering.due)
        draw_routine(carrying.routine, carrying.gathering.due)
        apply_routine(carrying.decks, carrying.routine, lanes)
