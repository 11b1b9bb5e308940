"""The consumer for matches: `game.match`, with one match in each lane."""

from typing import NamedTuple

import numpy as np
from numpy import int64, uint64

from oichokabu.engine.chunks import BATCHES
from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.kernel.ledger import Ledger
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.lanes import F64, I32, I64, LANES, U8, U64, aligned, fill, pick
from oichokabu.engine.loops.passing import (
    BROKE,
    END,
    STAYS,
    Passing,
    find_reasons,
    new_passing,
    pass_deals,
    start_terms,
)
from oichokabu.engine.random.streams import STATE_WORDS, next_word
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.match import TURNED_CARDS, Start, turned_rank
from oichokabu.strategy.outcomes import Outcomes

# Longer terms are counted with these, though their rounds are all added up.
LONGEST_TERM = 100
DRAWN = -1


class Scorer(NamedTuple):
    """Money is in hundredths, which floats hold exactly up to 90 trillion points."""

    passing: Passing
    chips: float  # that each seat starts with; 0 if there is no end to them
    fewest_left: int  # seats with chips, for the match to go on
    first: int  # the seat that deals first, or DRAWN
    scores: F64  # [seat]: at the start
    ranks: U8  # [turned card]
    stream: U64  # [1]
    turned: U8  # [lane, order]: the cards of the draw for dealer
    first_dealer: U8
    rounds: I32  # how many the match lasted; 0 until it has ended for want of chips
    place_net: F64  # [place]: over the match so far
    terms: I64  # [batch, seat, reason, terms or their rounds]; lane n is in batch n mod BATCHES
    lengths: I64  # [reason, rounds]


def new_scorer(outcomes: Outcomes, seats: int, start: Start | None) -> Scorer:
    rules = outcomes.rules
    return Scorer(
        new_passing(rules, outcomes.dealer),
        float(rules.match.chips * HUNDREDTHS),
        seats if rules.match.ends_on_broke else 2,
        start.dealer if start else DRAWN,
        HUNDREDTHS * np.array(start.scores if start else [0] * seats, np.float64),
        np.array([turned_rank(rules, card) for card in TURNED_CARDS], np.uint8),
        stream=aligned(np.uint64, 1, STATE_WORDS),
        turned=aligned(np.uint8, LANES, DECK_SIZE),
        first_dealer=aligned(np.uint8, LANES),
        rounds=aligned(np.int32, LANES),
        place_net=aligned(np.float64, seats, LANES),
        terms=aligned(np.int64, BATCHES, seats, STAYS + 1, 2),
        lengths=aligned(np.int64, STAYS + 1, min(rules.match.rounds, LONGEST_TERM) + 1),
    )


@compiled
def start_matches(scorer: Scorer, rows: Rows, seat_net: F64, lanes: int) -> None:
    seats = len(scorer.place_net)
    start_terms(scorer.passing)
    fill(scorer.rounds, 0)
    for seat in range(seats):
        fill(scorer.place_net[seat], 0.0)
        fill(seat_net[seat], scorer.scores[seat])
    for lane in range(lanes):
        dealer = scorer.first
        if dealer == DRAWN:
            dealer = _draw_for_dealer(scorer.turned[lane], scorer.stream[0], scorer.ranks, seats)
        rows.given.dealer[lane] = scorer.first_dealer[lane] = dealer


@compiled
def _draw_for_dealer(turned: U8, stream: U64, ranks: U8, seats: int) -> int:
    """Seats and cards are bits. Should the ties outlast the deck, its cards are put back."""
    turning, gone, count, winner = (1 << seats) - 1, 0, 0, 0
    while turning & (turning - 1):
        if count + seats > DECK_SIZE:
            gone, count = 0, 0
        best, tied = 255, 0
        for seat in range(seats):
            if turning >> seat & 1:
                card = DECK_SIZE
                while card >= DECK_SIZE or gone >> card & 1:
                    card = int(int64(next_word(stream) >> uint64(58)))
                gone, turned[count], count = gone | 1 << card, card, count + 1
                rank = int(int64(ranks[card]))
                tied = pick(rank < best, 0, tied) | pick(rank <= best, 1 << seat, 0)
                best, winner = min(best, rank), pick(rank < best, seat, winner)
        turning = tied
    return winner


@compiled
def score(scorer: Scorer, ledger: Ledger, rows: Rows, lanes: int, number: int, last: bool) -> None:
    """Enter a round that the ledger has, and pass the deal where the rules say."""
    for place in range(len(ledger.net)):
        net, so_far = ledger.round_net[place], scorer.place_net[place]
        for lane in range(LANES):
            so_far[lane] += net[lane]
    _pass_deals(scorer, ledger, rows, lanes, number, last)


@compiled
def _pass_deals(
    scorer: Scorer, ledger: Ledger, rows: Rows, lanes: int, number: int, last: bool
) -> None:
    given, passing = rows.given, scorer.passing
    seats, longest = len(scorer.place_net), scorer.lengths.shape[1] - 1
    reasons, term_rounds = passing.reasons, passing.term_rounds
    find_reasons(passing, rows, ledger.round_net[0], pick(last, END, STAYS))
    if scorer.chips:
        _look_for_broke_seats(scorer, ledger, given.dealer, number)
    for lane in range(lanes):
        batch = uint64(lane) % uint64(BATCHES)
        dealer = given.dealer[lane]
        rounds = term_rounds[lane]
        scorer.terms[batch, dealer, reasons[lane], 0] += 1
        scorer.terms[batch, dealer, reasons[lane], 1] += rounds
        scorer.lengths[reasons[lane], uint64(min(rounds, longest))] += 1
    pass_deals(passing, given.dealer, seats)
    for lane in range(LANES if scorer.chips else 0):  # a seat with no chips does not deal
        while ledger.playing[lane] and ledger.net[given.dealer[lane], lane] <= -scorer.chips:
            given.dealer[lane] = (given.dealer[lane] + 1) % seats


@compiled
def _look_for_broke_seats(scorer: Scorer, ledger: Ledger, dealer: U8, number: int) -> None:
    reasons, seat_net = scorer.passing.reasons, ledger.net
    for lane in range(LANES):
        left = 0
        for seat in range(len(scorer.place_net)):
            left += int(seat_net[seat, lane] > -scorer.chips)
        if scorer.rounds[lane]:  # an ended match's rounds are dealt with no bets, and not counted
            reasons[lane] = STAYS
            continue
        if seat_net[dealer[lane], lane] <= -scorer.chips:
            reasons[lane] = BROKE
        if left < scorer.fewest_left:
            reasons[lane], scorer.rounds[lane] = min(reasons[lane], END), number
            ledger.playing[lane] = 0
