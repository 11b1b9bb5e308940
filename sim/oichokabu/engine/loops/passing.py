"""When the deal passes, in each lane: `why_deal_passes` of `game.match`."""

import math
from typing import NamedTuple

import numpy as np
from numpy import int32, uint8, uint64

from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.lanes import F64, I32, LANES, U8, aligned, any_of, fill, pick
from oichokabu.game.match import REASONS, is_low, passing_amount
from oichokabu.game.rules import Rules
from oichokabu.strategy.outcomes import PAIR_COUNT, Valuation

BROKE, LOSS, GAIN, SWEEP, LOW_TOTAL, COUNT, END, STAYS = range(len(REASONS) + 1)


class Passing(NamedTuple):
    """Money is in hundredths."""

    loss: float
    gain: float
    low: U8  # [dealer's hand]
    after: int
    on_sweep: bool
    # Of the dealer's term so far:
    term_net: F64
    term_rounds: I32
    reasons: U8  # why it ends with this round, or STAYS
    swept: U8  # a working row


def new_passing(rules: Rules, dealers: Valuation) -> Passing:
    low = np.array([is_low(rules, value) for value in dealers.values], np.uint8)
    return Passing(
        float(passing_amount(rules, rules.match.pass_on_loss) or math.inf),
        float(passing_amount(rules, rules.match.pass_on_gain) or math.inf),
        low[dealers.of_hand],
        rules.match.pass_after,
        rules.match.pass_on_sweep,
        aligned(np.float64, LANES),
        aligned(np.int32, LANES),
        *aligned(np.uint8, 2, LANES),
    )


@compiled
def start_terms(passing: Passing) -> None:
    fill(passing.term_net, 0.0)
    fill(passing.term_rounds, 0)
    fill(passing.reasons, COUNT)


@compiled
def find_reasons(passing: Passing, rows: Rows, dealers_net: F64, otherwise: int) -> None:
    """After a round that has been settled."""
    given, played, _ = rows
    term_net, term_rounds = passing.term_net, passing.term_rounds
    reasons, swept = passing.reasons, passing.swept
    fill(reasons, 0)
    for lane in range(LANES if any_of(passing.low) else 0):
        hand = uint64(played.dealer_third[lane]) * uint64(PAIR_COUNT) + played.dealer_pair[lane]
        reasons[lane] = passing.low[hand]
    for lane in range(LANES):
        swept[lane] = passing.on_sweep & (given.staked[lane] > 0)
    for slot in range(len(given.stake) if passing.on_sweep else 0):
        for lane in range(LANES):
            swept[lane] &= (given.stake[slot, lane] == 0) | (played.payoff[slot, lane] > 0)
    for lane in range(LANES):
        term_net[lane] += dealers_net[lane]
        term_rounds[lane] += int32(1)
        reason = pick(term_rounds[lane] == int32(passing.after), uint8(COUNT), uint8(otherwise))
        reason = pick(reasons[lane], uint8(LOW_TOTAL), reason)
        reason = pick(swept[lane], uint8(SWEEP), reason)
        reason = pick(term_net[lane] >= passing.gain, uint8(GAIN), reason)
        reasons[lane] = pick(-term_net[lane] >= passing.loss, uint8(LOSS), reason)


@compiled
def pass_deals(passing: Passing, dealer: U8, seats: int) -> None:
    """To the next seat, wherever a reason was found."""
    term_net, term_rounds, reasons = passing.term_net, passing.term_rounds, passing.reasons
    for lane in range(LANES):
        stays = uint8(reasons[lane] == uint8(STAYS))
        following = uint8(dealer[lane] + uint8(1) - stays)
        dealer[lane] = min(following, uint8(following - uint8(seats)))
        term_net[lane] *= stays
        term_rounds[lane] *= int32(stays)
