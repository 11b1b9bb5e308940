"""The consumer for matches: `game.match`, with one match in each lane."""

from typing import NamedTuple

import numpy as np
from numpy import int64, uint8, uint64

from oichokabu.game.cards import CARD_VALUES, COPIES, DECK_SIZE
from oichokabu.game.match import REASONS, TurnedCard, is_low, passing_amount, turned_rank
from oichokabu.montecarlo.chunks import BATCHES
from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.lanes import I64, LANES, U8, U64, aligned, choose, fill, pick
from oichokabu.montecarlo.plan import Plan
from oichokabu.montecarlo.rows import Rows
from oichokabu.montecarlo.streams import STATE_WORDS, next_word
from oichokabu.policy.outcomes import PAIR_COUNT, Outcomes

TURNED_CARDS = [TurnedCard(value, copy) for value in CARD_VALUES for copy in range(COPIES)]
# Longer terms are counted with these, though their rounds are all added up.
LONGEST_TERM = 100

# A match's lines in the ledger. A place is 0 for the dealer, 1 for the first bettor, and so on.
NET_BY_SEAT, NET_BY_PLACE, STAKED_BY_PLACE = range(3)
LOSS, GAIN, LOW_TOTAL, COUNT, END, STAYS = range(len(REASONS) + 1)
_NEVER = np.iinfo(np.int64).max


class Passing(NamedTuple):
    loss: int
    gain: int
    low: U8  # [dealer's hand]
    after: int


class Scorer(NamedTuple):
    passing: Passing
    ranks: U8  # [turned card]
    stream: U64  # [1]
    turned: U8  # [lane, order]: the cards of the draw for dealer
    term_net: I64
    term_rounds: I64
    first_dealer: U8  # [match]
    ledger: I64  # [match, line, seat or place]
    terms: I64  # [batch, seat, reason, terms or their rounds]; lane n is in batch n mod BATCHES
    lengths: I64  # [reason, rounds]


def new_scorer(outcomes: Outcomes, seats: int, matches: int) -> Scorer:
    rules = outcomes.rules
    low = np.array([is_low(rules, value) for value in outcomes.dealer.values], np.uint8)
    passing = Passing(
        passing_amount(rules, rules.match.pass_on_loss) or _NEVER,
        passing_amount(rules, rules.match.pass_on_gain) or _NEVER,
        low[outcomes.dealer.of_hand],
        rules.match.pass_after,
    )
    return Scorer(
        passing,
        np.array([turned_rank(rules, card) for card in TURNED_CARDS], np.uint8),
        stream=aligned(np.uint64, 1, STATE_WORDS),
        turned=aligned(np.uint8, LANES, DECK_SIZE),
        term_net=aligned(np.int64, LANES),
        term_rounds=aligned(np.int64, LANES),
        first_dealer=aligned(np.uint8, matches),
        ledger=aligned(np.int64, matches, STAKED_BY_PLACE + 1, seats),
        terms=aligned(np.int64, BATCHES, seats, STAYS + 1, 2),
        lengths=aligned(np.int64, STAYS + 1, min(rules.match.rounds, LONGEST_TERM) + 1),
    )


@compiled
def start_matches(scorer: Scorer, rows: Rows, first_match: int, lanes: int) -> None:
    fill(scorer.term_net, 0)
    fill(scorer.term_rounds, 0)
    for lane in range(lanes):
        dealer = _draw_for_dealer(
            scorer.turned[lane], scorer.stream[0], scorer.ranks, scorer.ledger.shape[2]
        )
        rows.given.dealer[lane] = scorer.first_dealer[first_match + lane] = dealer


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
def score(scorer: Scorer, plan: Plan, rows: Rows, first_match: int, lanes: int, last: bool) -> None:
    """Enter a settled round in the ledger, and pass the deal where the rules say."""
    given, played, scratch = rows
    ledger, seats, dealer = scorer.ledger[first_match:], scorer.ledger.shape[2], given.dealer
    dealer_net, player = scratch.margin, scratch.small[0]
    fill(dealer_net, 0)
    for slot in range(len(given.stake)):
        stake, payoff = given.stake[slot], played.payoff[slot]
        choose(player, plan.slots.seat[slot], dealer)
        for lane in range(lanes):
            net, place = int64(stake[lane]) * payoff[lane], int64(player[lane]) + 1
            seat = dealer[lane] + place
            ledger[lane, NET_BY_SEAT, uint64(pick(seat < seats, seat, seat - seats))] += net
            ledger[lane, NET_BY_PLACE, place] += net
            ledger[lane, STAKED_BY_PLACE, place] += stake[lane]
            dealer_net[lane] -= net
    for lane in range(lanes):
        ledger[lane, NET_BY_SEAT, dealer[lane]] += dealer_net[lane]
        ledger[lane, NET_BY_PLACE, 0] += dealer_net[lane]
    _pass_deals(scorer, rows, lanes, last)


@compiled
def _pass_deals(scorer: Scorer, rows: Rows, lanes: int, last: bool) -> None:
    given, played, scratch = rows
    passing, seats, longest = scorer.passing, scorer.ledger.shape[2], scorer.lengths.shape[1] - 1
    reasons, otherwise = scratch.small[0], uint8(pick(last, END, STAYS))
    for lane in range(LANES):
        hand = uint64(played.dealer_third[lane]) * uint64(PAIR_COUNT) + played.dealer_pair[lane]
        reasons[lane] = passing.low[hand]
    for lane in range(LANES):
        net, rounds = scorer.term_net[lane] + scratch.margin[lane], scorer.term_rounds[lane] + 1
        reason = pick(rounds == passing.after, uint8(COUNT), otherwise)
        reason = pick(reasons[lane], uint8(LOW_TOTAL), reason)
        reason = pick(net >= passing.gain, uint8(GAIN), reason)
        reasons[lane] = pick(-net >= passing.loss, uint8(LOSS), reason)
        scorer.term_net[lane], scorer.term_rounds[lane] = net, rounds
    for lane in range(lanes):
        batch, dealer, rounds = lane % BATCHES, given.dealer[lane], scorer.term_rounds[lane]
        scorer.terms[batch, dealer, reasons[lane], 0] += 1
        scorer.terms[batch, dealer, reasons[lane], 1] += rounds
        scorer.lengths[reasons[lane], uint64(min(rounds, longest))] += 1
    for lane in range(LANES):
        stays, following = reasons[lane] == uint8(STAYS), uint8(given.dealer[lane] + uint8(1))
        following = pick(following == uint8(seats), uint8(0), following)
        given.dealer[lane] = pick(stays, given.dealer[lane], following)
        scorer.term_net[lane] = pick(stays, scorer.term_net[lane], 0)
        scorer.term_rounds[lane] = pick(stays, scorer.term_rounds[lane], 0)
