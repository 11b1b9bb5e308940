"""The kernel's numbers, back as cards and names in pandas."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from oichokabu.game.hands import HUNDREDTHS, HandValue
from oichokabu.game.rules import PLAIN, Rules
from oichokabu.montecarlo.chunks import chunks
from oichokabu.montecarlo.lanes import I64
from oichokabu.montecarlo.tally import Cells
from oichokabu.montecarlo.worker import Worker
from oichokabu.policy.outcomes import HAND_COUNT, PAIR_COUNT, RANKS, Outcomes

_LOG_ROWS_AT_ONCE = 16_000


def outcome_frame(outcomes: Outcomes, numbers: I64) -> pd.DataFrame:
    """What these outcomes are. `payoff` is in hundredths of the stake."""
    dealer_value, player_hand = np.divmod(numbers, outcomes.player_hands)
    third, pair = np.divmod(player_hand % HAND_COUNT, PAIR_COUNT)
    first, second = pair // RANKS + 1, pair % RANKS + 1
    rules, player_value = outcomes.rules, outcomes.counts_as[player_hand].astype(np.int64)
    dealer_totals = np.array([value.total for value in outcomes.dealer.values])
    return pd.DataFrame(
        {
            "field_card": first,
            "player_second": second,
            "player_third": _zero_as_missing(third),
            "total": (first + second) % 10,
            "final_total": (first + second + third) % 10,
            "special": _specials(rules, outcomes.player.values, player_value),
            "dealer_final_total": dealer_totals[dealer_value],
            "dealer_special": _specials(rules, outcomes.dealer.values, dealer_value),
            "payoff": outcomes.payoffs[numbers].astype(np.int64),
        }
    )


def cell_frame(cells: Cells, seat_names: Sequence[str], numbers: I64) -> pd.DataFrame:
    """What these cells of a tally count."""
    kind, reachable = np.divmod(numbers, len(cells.reachable))
    seat, column, stake = np.array(cells.kinds, np.int64).reshape(-1, 3)[kind].T
    return outcome_frame(cells.outcomes, cells.reachable[reachable]).assign(
        seat=pd.Categorical.from_codes(seat, pd.Index(seat_names)),
        column=column,
        stake=stake,
        slot=cells.slot_of_kind[kind],
    )


def round_frames(worker: Worker, seat_names: Sequence[str], rounds: int) -> Iterator[pd.DataFrame]:
    """Deal a run again, as whole rounds: one row to a bet, and one for a round without any."""
    waiting: list[dict[str, I64]] = []
    for chunk in chunks(rounds):
        for first_round, lanes in worker.replay(chunk):
            waiting.append(_block_columns(worker, first_round, lanes))
            rows = sum(len(block["round"]) for block in waiting)
            if rows >= _LOG_ROWS_AT_ONCE or first_round + lanes == rounds:
                joined = {
                    name: np.concatenate([each[name] for each in waiting]) for name in waiting[0]
                }
                yield _log_frame(joined, worker.cells.outcomes, seat_names)
                waiting = []


def _block_columns(worker: Worker, first_round: int, lanes: int) -> dict[str, I64]:
    (given, played, _), plan = worker.rows, worker.plan
    stakes = given.stake[:, :lanes].astype(np.int64)
    nets = stakes * plan.showdown.payoffs[played.outcome[:, :lanes]]
    listed = stakes > 0
    listed[0] |= ~listed.any(axis=0)
    lane, slot = np.nonzero(listed.T)
    columns = {
        "round": first_round + lane + 1,
        **{f"field_{n}": given.cards[at, lane] + 1 for n, at in enumerate(plan.positions.field, 1)},
        "seat": plan.slots.seat[slot],
        "column": given.column[slot, lane] + 1,
        "stake": stakes[slot, lane],
        "outcome": played.outcome[slot, lane],
        "dealer_first": played.dealer_pair[lane] // RANKS + 1,
        "dealer_second": played.dealer_pair[lane] % RANKS + 1,
        "dealer_third": played.dealer_third[lane]
        * (played.met_third[slot, lane] | (stakes[slot, lane] == 0)),
        "net": nets[slot, lane],
        "dealer_net": -nets.sum(axis=0)[lane],
    }
    return {name: values.astype(np.int64) for name, values in columns.items()}


def _log_frame(
    columns: dict[str, I64], outcomes: Outcomes, seat_names: Sequence[str]
) -> pd.DataFrame:
    raw = pd.DataFrame(columns)
    bets = outcome_frame(outcomes, columns["outcome"]).drop(columns="payoff")
    seats = pd.Categorical.from_codes(columns["seat"], pd.Index(seat_names))
    bets = bets.assign(seat=seats, column=raw["column"])
    if (raw["stake"] == 0).any():
        bets = bets.convert_dtypes().where(raw["stake"] > 0, axis=0)
    return pd.concat(
        [
            raw.filter(regex=r"^(round|field_\d)$"),
            bets[["seat", "column"]],
            raw["stake"],
            bets.loc[:, "field_card":"special"],
            raw[["dealer_first", "dealer_second"]],
            pd.Series(_zero_as_missing(columns["dealer_third"]), name="dealer_third"),
            bets[["dealer_final_total", "dealer_special"]],
            raw[["net", "dealer_net"]] / HUNDREDTHS,
        ],
        axis=1,
    )


def _zero_as_missing(cards: I64) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(cards, cards == 0)


def _specials(rules: Rules, values: Sequence[HandValue], numbers: I64) -> "pd.Categorical[str]":
    names = [PLAIN, *rules.special]
    codes = np.array([names.index(value.special or PLAIN) for value in values])
    return pd.Categorical.from_codes(codes[numbers], pd.Index(names))
