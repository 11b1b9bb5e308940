"""What a bankroll's seat meets in its rounds: sums for each place, or every round in full."""

from typing import NamedTuple

import numpy as np
from numpy import float64, int32, uint8

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.kernel.betting import number_field
from oichokabu.engine.kernel.ledger import Ledger
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.kernel.stake_charts import find_places
from oichokabu.engine.lanes import F64, I32, LANES, U8, U32, add_scaled, aligned, choose, fill, pick
from oichokabu.game.rules import Rules
from oichokabu.strategy.outcomes import RANKS


class Rounds(NamedTuple):
    """Each is by [round, lane]. Place 0 deals, and its `stake` is all that is staked against it."""

    place: U8
    net: F64  # in hundredths
    stake: I32
    column: U8  # of his last bet, from 0
    view_number: U32  # as `BetSpace` numbers them


class Notes(NamedTuple):
    by_place: F64  # [net, stakes, squared nets or rounds, place, lane]; no places if not wanted
    rounds: Rounds  # one, written over and over, unless every one is wanted
    wanted: bool
    open_card_stride: int


def new_notes(rules: Rules, places: int, rounds: int) -> Notes:
    kinds = np.uint8, np.float64, np.int32, np.uint8, np.uint32
    kept = Rounds._make(aligned(kind, max(rounds, 1), LANES) for kind in kinds)
    fields = RANKS ** (rules.table.columns - len(rules.table.field))
    stride = fields * (rules.dealer.first_card == "open")
    return Notes(aligned(np.float64, 4, places, LANES), kept, bool(places or rounds), stride)


@apart
def note_round(notes: Notes, ledger: Ledger, plan: Plan, rows: Rows, seat: int, turn: int) -> None:
    """After the ledger has it, and before the deal passes."""
    kept, given, at = notes.rounds, rows.given, min(turn, len(notes.rounds.place) - 1)
    place, net, stake, player = kept.place[at], kept.net[at], kept.stake[at], rows.scratch.place
    find_places(place, seat, given.dealer, len(ledger.net))
    gain = ledger.gain if ledger.rotates else ledger.round_net[seat]
    for lane in range(LANES):
        net[lane] = gain[lane]
    fill(stake, 0)
    for slot in range(len(given.stake)):
        choose(player, plan.slots.seat[slot], given.dealer)
        _add_own(stake, kept.column[at], place, player, given.stake[slot], given.column[slot])
    if len(kept.view_number) > 1:
        field, view = plan.positions.field, kept.view_number[at]
        number_field(view, given.cards, field[: len(field) - len(plan.positions.fixed_field)])
        add_scaled(view, given.cards[plan.positions.dealer_first], notes.open_card_stride)
    sums, playing = notes.by_place, ledger.playing
    for each in range(sums.shape[1]):
        nets, stakes, squares, rounds = sums[0, each], sums[1, each], sums[2, each], sums[3, each]
        _add_up(nets, stakes, squares, rounds, net, stake, playing, place, each)


@compiled
def _add_own(total: I32, own_column: U8, place: U8, player: U8, stake: I32, column: U8) -> None:
    for lane in range(LANES):
        his = (place[lane] == uint8(player[lane] + uint8(1))) & (stake[lane] > int32(0))
        total[lane] += pick(his | (place[lane] == uint8(0)), stake[lane], int32(0))
        own_column[lane] = pick(his, column[lane], own_column[lane])


@compiled
def _add_up(
    nets: F64,
    stakes: F64,
    squares: F64,
    rounds: F64,
    net: F64,
    stake: I32,
    playing: I32,
    place: U8,
    wanted: int,
) -> None:
    for lane in range(LANES):
        there = float64(pick(place[lane] == uint8(wanted), playing[lane], int32(0)))
        nets[lane] += there * net[lane]
        stakes[lane] += there * stake[lane]
        squares[lane] += there * net[lane] * net[lane]
        rounds[lane] += there
