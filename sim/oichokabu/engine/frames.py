"""The kernel's numbers, back as cards and names in pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.engine.kernel.ledger import previous_codes
from oichokabu.engine.lanes import I64
from oichokabu.engine.tally import Cells
from oichokabu.game.hands import HandValue
from oichokabu.game.rules import PLAIN, Rules
from oichokabu.game.views import RESULTS
from oichokabu.strategy.outcomes import HAND_COUNT, PAIR_COUNT, RANKS, Outcomes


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
            "player_third": zero_as_missing(third),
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
    bets = _bet_columns(cells, seat_names, kind)
    return outcome_frame(cells.outcomes, cells.reachable[reachable]).assign(**bets)


def link_frame(cells: Cells, seat_names: Sequence[str], numbers: I64) -> pd.DataFrame:
    """What these cells of a tally's `links` count. A table's first round has none before it."""
    kind, depth, before, payoff = np.unravel_index(numbers, (len(cells.kinds), *cells.link_shape))
    result, special, total = (each[before] for each in previous_codes(cells.outcomes).values())
    return pd.DataFrame(
        {
            "previous_result": pd.Categorical.from_codes(result, pd.Index(RESULTS)),
            "previous_special": pd.Categorical.from_codes(
                special, pd.Index([PLAIN, *cells.outcomes.rules.special])
            ),
            "previous_total": pd.arrays.IntegerArray(total, total < 0),
            "round_of_deck": zero_as_missing(depth),
            "payoff": cells.payoffs[payoff].astype(np.int64),
            **_bet_columns(cells, seat_names, kind),
        }
    )


def _bet_columns(cells: Cells, seat_names: Sequence[str], kind: I64) -> dict[str, Any]:
    seat, column, stake = np.array(cells.kinds, np.int64).reshape(-1, 3)[kind].T
    seats = pd.Categorical.from_codes(seat, pd.Index(seat_names))
    return {"seat": seats, "column": column, "stake": stake, "slot": cells.slot_of_kind[kind]}


def zero_as_missing(cards: I64) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(cards, cards == 0)


def _specials(rules: Rules, values: Sequence[HandValue], numbers: I64) -> "pd.Categorical[str]":
    names = [PLAIN, *rules.special]
    codes = np.array([names.index(value.special or PLAIN) for value in values])
    return pd.Categorical.from_codes(codes[numbers], pd.Index(names))
