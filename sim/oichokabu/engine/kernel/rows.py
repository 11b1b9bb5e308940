"""The rows in which deck sources, the round and its consumers meet. The last axis is the lane."""

from typing import NamedTuple

import numpy as np

from oichokabu.engine.kernel.hook import FAILED
from oichokabu.engine.lanes import I16, I32, I64, LANES, U8, U16, U32, aligned
from oichokabu.engine.random.coins import CoinRows, new_coins, whole_coins
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.round import Coins
from oichokabu.game.rules import MAX_COLUMNS, MAX_SEATS

# Rows of `Given.coins`. The slots' rows follow the vacant columns'.
DEALER_COIN = 0
FIRST_VACANT_COIN = 1
FIRST_SLOT_COIN = FIRST_VACANT_COIN + MAX_COLUMNS


class Given(NamedTuple):
    """What a round is played from."""

    cards: U8  # [position]: ranks
    coins: CoinRows
    dealer: U8  # the seat that deals; 0 outside a match
    dealer_policy: U8  # [slot]; kept only if there are several
    policy: U8  # [slot]
    column: U8  # [slot]: NO_COLUMN where there is no bet
    stake: I32  # [slot]
    backed: U8  # a bit for each column that has a bet; kept only where that is looked at
    idle: U8  # by slot, and no row: whether no lane has a bet there. The first never is
    staked: I32  # in all
    share: I16  # [slot]: of that, in 32,767ths; kept only if the dealer weighs several bets
    seen: U32  # as `seen_cards.py` has it
    hook: I64  # as `hook.py` has it


class Played(NamedTuple):
    """What came of it. A slot with no bet holds some valid hand, which means nothing."""

    field_card: U8  # [slot]: rank
    pair: U8  # [slot]
    third: U8  # [slot]: the card's value, or 0
    hand: U16  # [slot]
    dealer_pair: U8
    dealer_third: U8  # the card's value, or 0
    met_third: U8  # [slot]: 1 if the bet met the dealer's third card
    outcome: U32  # [slot]
    thirds_before: U8  # [column], and a last row: the third cards dealt before it
    payoff: I32  # [slot]: hundredths of the stake, once `settle` has run


class Scratch(NamedTuple):
    """Working rows. Few and reused, so that they stay in the first-level cache."""

    field: U32  # the field cards' ranks as decimal digits
    other_field: U16  # [slot], and one more for a vacant column
    draws: U8  # [slot]
    vacant_draws: U8  # [column]
    third_at: U8  # [slot]
    entry: U32  # an index into a table
    offset: U32
    amount: I32
    worth: I64  # [2]
    leaning: I16  # [2]
    doubt: U8
    narrow_entry: U16  # an index into a small table, or a list of lanes
    # These hold from one part of the round to the next:
    taken: U8  # a bit for each column that the earlier seats have backed
    column_card: U8  # the third card that the column in hand has had, as in `third_at`
    thirds_seen: U8  # how many of the third cards the counters have seen
    dealer_draws: U8
    # These hold only inside the part that fills them:
    column: U8
    place: U8
    decider: U8
    card: U8  # a rank, or a pair
    flag: U8
    dealer_value: U8  # [WHOLE_HAND, ON_TWO or AS_MET]


# In `Scratch.third_at`, in place of a third card's number.
STOOD, UNDECIDED = 255, 254
# The dealer's value with all his cards, with two, and as the bet in hand met it.
WHOLE_HAND, ON_TWO, AS_MET = range(3)


class Rows(NamedTuple):
    given: Given
    played: Played
    scratch: Scratch


def new_rows(slots: int) -> Rows:
    return Rows(
        Given(
            cards=aligned(np.uint8, DECK_SIZE, LANES),
            coins=new_coins(FIRST_SLOT_COIN + slots),
            dealer=aligned(np.uint8, LANES),
            dealer_policy=aligned(np.uint8, slots, LANES),
            policy=aligned(np.uint8, slots, LANES),
            column=aligned(np.uint8, slots, LANES),
            stake=aligned(np.int32, slots, LANES),
            backed=aligned(np.uint8, LANES),
            idle=np.zeros(slots, np.uint8),
            staked=aligned(np.int32, LANES),
            share=aligned(np.int16, slots, LANES),
            seen=aligned(np.uint32, 2, MAX_SEATS + 2, LANES),
            hook=aligned(np.int64, FAILED + 1),
        ),
        Played(
            field_card=aligned(np.uint8, slots, LANES),
            pair=aligned(np.uint8, slots, LANES),
            third=aligned(np.uint8, slots, LANES),
            hand=aligned(np.uint16, slots, LANES),
            dealer_pair=aligned(np.uint8, LANES),
            dealer_third=aligned(np.uint8, LANES),
            met_third=aligned(np.uint8, slots, LANES),
            outcome=aligned(np.uint32, slots, LANES),
            thirds_before=aligned(np.uint8, MAX_COLUMNS + 1, LANES),
            payoff=aligned(np.int32, slots, LANES),
        ),
        Scratch(
            field=aligned(np.uint32, LANES),
            other_field=aligned(np.uint16, slots + 1, LANES),
            draws=aligned(np.uint8, slots, LANES),
            vacant_draws=aligned(np.uint8, MAX_COLUMNS, LANES),
            third_at=aligned(np.uint8, slots, LANES),
            entry=aligned(np.uint32, LANES),
            offset=aligned(np.uint32, LANES),
            amount=aligned(np.int32, LANES),
            worth=aligned(np.int64, 2, LANES),
            leaning=aligned(np.int16, 2, LANES),
            doubt=aligned(np.uint8, LANES),
            narrow_entry=aligned(np.uint16, LANES),
            taken=aligned(np.uint8, LANES),
            column_card=aligned(np.uint8, LANES),
            thirds_seen=aligned(np.uint8, LANES),
            dealer_draws=aligned(np.uint8, LANES),
            column=aligned(np.uint8, LANES),
            place=aligned(np.uint8, LANES),
            decider=aligned(np.uint8, LANES),
            card=aligned(np.uint8, LANES),
            flag=aligned(np.uint8, LANES),
            dealer_value=aligned(np.uint8, 3, LANES),
        ),
    )


def coins_in(given: Given, seats: U8, coin_rows: I64, lane: int) -> Coins:
    """One lane's coins, for the readable round. `seats` and `coin_rows` are by slot."""
    columns = given.column[:, lane].tolist()
    coins = whole_coins(given.coins, np.arange(len(given.coins.keys)), lane).tolist()
    rows = dict(zip(zip(seats.tolist(), columns, strict=True), coin_rows, strict=True))

    def coin(seat: int, column: int) -> int:
        return int(coins[rows.get((seat, column - 1), FIRST_VACANT_COIN + column - 1)])

    return Coins(coin, coins[DEALER_COIN])
