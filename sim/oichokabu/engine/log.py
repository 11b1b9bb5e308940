"""The consumer that turns a run's rounds into the rows of its log."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oichokabu.engine.chunks import TABLE_ROUNDS, chunks
from oichokabu.engine.frames import outcome_frame, zero_as_missing
from oichokabu.engine.kernel.hook import ROUND_OVER
from oichokabu.engine.kernel.observation import Observation
from oichokabu.engine.lanes import I64
from oichokabu.engine.loops.carried import CarriedWorker
from oichokabu.engine.loops.uniform import UniformWorker
from oichokabu.engine.runner import Runner
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.strategy.outcomes import RANKS, Outcomes
from oichokabu.strategy.seating import Seating

_ROUNDS_AT_ONCE = 4000

_Columns = dict[str, NDArray[Any]]


def round_frames(runner: Runner, rounds: int) -> Iterator[pd.DataFrame]:
    """Deal a run again, in order: one row to a bet, and one for a round without any."""
    worker, seat_names = runner.worker(every_card=True), runner.seating.names
    for columns in _unbroken_stretches(worker, runner.seating, rounds):
        numbers = columns["round"]
        order = np.argsort(numbers, kind="stable")
        starts = np.arange(numbers.min(), numbers.max() + 1, _ROUNDS_AT_ONCE)
        for rows in np.split(order, np.searchsorted(numbers[order], starts[1:])):
            some = {name: values[rows].astype(np.int64) for name, values in columns.items()}
            frame = _log_frame(some, worker.cells.outcomes, seat_names)
            if worker.cells.carried:
                frame.insert(0, "table", (frame["round"] - 1) // TABLE_ROUNDS + 1)
            yield frame


def _unbroken_stretches(
    worker: UniformWorker | CarriedWorker, seating: Seating, rounds: int
) -> Iterator[_Columns]:
    """Tables are played side by side, so their rounds are held back until none is missing."""
    waiting, played, given_out, latest = [], 0, 0, 0
    for chunk in chunks(rounds, carried=worker.cells.carried):
        for numbers in worker.replay(chunk):
            waiting.append(_block_columns(worker, seating, numbers))
            played, latest = played + len(numbers), max(latest, numbers[-1])
            if played == rounds or (played == latest + 1 and played - given_out >= _ROUNDS_AT_ONCE):
                yield {
                    name: np.concatenate([each.pop(name) for each in waiting])
                    for name in list(waiting[0])
                }
                waiting, given_out = [], played


def _block_columns(
    worker: UniformWorker | CarriedWorker, seating: Seating, numbers: I64
) -> _Columns:
    lanes = len(numbers)
    (given, played, _), plan = worker.rows, worker.plan
    stakes = given.stake[:, :lanes].astype(np.int64)
    nets = stakes * plan.showdown.payoffs[played.outcome[:, :lanes]]
    listed = stakes > 0
    listed[0] |= ~listed.any(axis=0)
    lane, slot = np.nonzero(listed.T)
    return {
        "round": numbers[lane] + 1,
        **{f"field_{n}": given.cards[at, lane] + 1 for n, at in enumerate(plan.positions.field, 1)},
        "seat": plan.slots.seat[slot, 0],
        "column": given.column[slot, lane] + 1,
        "stake": stakes[slot, lane],
        "outcome": played.outcome[slot, lane],
        "dealer_first": played.dealer_pair[lane] // RANKS + 1,
        "dealer_second": played.dealer_pair[lane] % RANKS + 1,
        "dealer_third": played.dealer_third[lane]
        * (played.met_third[slot, lane] | (stakes[slot, lane] == 0)),
        "net": nets[slot, lane],
        "dealer_net": -nets.sum(axis=0)[lane],
        "round_of_deck": worker.carrying.round_of_deck[lane]
        if isinstance(worker, CarriedWorker)
        else np.ones(len(lane), np.uint8),
        **_other_cards(worker, seating, lane),
    }


def _other_cards(worker: UniformWorker | CarriedWorker, seating: Seating, lanes: I64) -> _Columns:
    """Of a column's third cards it has the first. Any others are in their bettors' rows."""
    (given, played, _), positions = worker.rows, worker.plan.positions
    seconds = Observation(
        seating, worker.plan, worker.rows, lanes, 0, (ROUND_OVER, 0, 0)
    ).dealt_seconds
    before = played.thirds_before[: len(positions.field) + 1, lanes]
    at = positions.third[np.minimum(before[:-1], len(positions.third) - 1)]
    cards = {
        "burnt": given.cards[: positions.burnt, lanes] + 1,
        "second": seconds.T.astype(np.uint8),
        "third": (given.cards[at, lanes] + 1) * (before[1:] > before[:-1]),
    }
    return {f"{name}_{n}": row for name, rows in cards.items() for n, row in enumerate(rows, 1)}


def _log_frame(
    columns: dict[str, I64], outcomes: Outcomes, seat_names: Sequence[str]
) -> pd.DataFrame:
    raw = pd.DataFrame(columns)
    bets = outcome_frame(outcomes, columns["outcome"]).drop(columns="payoff")
    seats = pd.Categorical.from_codes(columns["seat"], pd.Index(seat_names))
    bets = bets.assign(seat=seats, column=raw["column"])
    if (raw["stake"] == 0).any():
        bets = bets.convert_dtypes().where(raw["stake"] > 0, axis=0)
    cards = [name for name in columns if name.startswith(("burnt_", "second_", "third_"))]
    return pd.concat(
        [
            raw.filter(regex=r"^(round|field_\d)$"),
            bets[["seat", "column"]],
            raw[["stake"]],
            bets.loc[:, "field_card":"special"],
            raw[["dealer_first", "dealer_second"]],
            pd.DataFrame({"dealer_third": zero_as_missing(columns["dealer_third"])}),
            bets[["dealer_final_total", "dealer_special"]],
            raw[["net", "dealer_net"]] / HUNDREDTHS,
            raw[["round_of_deck"]],
            pd.DataFrame({name: zero_as_missing(columns[name]) for name in cards}),
        ],
        axis=1,
    )
