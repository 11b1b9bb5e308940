"""The consumer for bankrolls: one seat's money in the ledger, watched until it stops."""

from typing import NamedTuple

import numpy as np
from numpy import int32

from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.kernel.ledger import Ledger
from oichokabu.engine.lanes import F64, I64, LANES, aligned, fill, pick
from oichokabu.game.hands import HUNDREDTHS


class Watch(NamedTuple):
    """Money is in hundredths."""

    seat: int
    marks: I64  # the rounds after which the money is noted; the last ends the play
    track: F64  # [mark, lane]
    peak: F64
    drawdown: F64  # the largest fall from a peak


def new_watch(seat: int, marks: I64) -> Watch:
    rows = aligned(np.float64, len(marks), LANES), *aligned(np.float64, 2, LANES)
    return Watch(seat, marks, *rows)


@compiled
def start_watching(watch: Watch, ledger: Ledger) -> None:
    fill(watch.peak, ledger.accounts.start[watch.seat])
    fill(watch.drawdown, 0.0)


@compiled
def _money(start: float, net: float) -> float:
    """Nobody pays more than he has."""
    return pick(start + net > 0, start + net, 0.0)


@compiled
def follow(watch: Watch, ledger: Ledger) -> bool:
    """After a round: stop the lanes that are ruined or at the goal. Gives whether any plays on."""
    peak, drawdown, playing, net = (
        watch.peak,
        watch.drawdown,
        ledger.playing,
        ledger.net[watch.seat],
    )
    start, goal = ledger.accounts.start[watch.seat], ledger.accounts.goal[watch.seat]
    any_playing = int32(0)
    for lane in range(LANES):
        money = _money(start, net[lane])
        highest = pick(money > peak[lane], money, peak[lane])
        peak[lane] = highest
        drawdown[lane] = pick(highest - money > drawdown[lane], highest - money, drawdown[lane])
        playing[lane] = plays = int32((money >= HUNDREDTHS) & (money < goal))
        any_playing = np.bitwise_or(any_playing, plays)
    return bool(any_playing)


@compiled
def note_money(watch: Watch, ledger: Ledger, mark: int) -> None:
    track, start, net = watch.track[mark], ledger.accounts.start[watch.seat], ledger.net[watch.seat]
    for lane in range(LANES):
        track[lane] = _money(start, net[lane])
