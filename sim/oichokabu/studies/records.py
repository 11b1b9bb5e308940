"""Results as JSON takes them."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import pandas as pd

from oichokabu.game.rules import Rules
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text
from oichokabu.strategy.seating import Seating
from oichokabu.versions import STREAM_VERSION


def as_record(figures: Mapping[str, Any]) -> dict[str, Any]:
    """With the versions that it takes to get the same figures again."""
    dealt = {} if figures.get("seed") is None else {"stream_version": STREAM_VERSION}
    return dict(_plain({**figures, "version": version("oichokabu"), **dealt}))


def _plain(value: Any) -> Any:
    """Tables become lists of rows, and NaN becomes None."""
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if pd.isna(value) else value


def rules_of(rules: Rules) -> dict[str, Any]:
    return {"rules": rules_label(rules, Text("en"))}


def setting_of(seating: Seating, by_seat: pd.DataFrame | None = None) -> dict[str, Any]:
    edges = {} if by_seat is None else _plain(by_seat.to_dict("index"))
    return rules_of(seating.rules) | {
        "dealer": seating.dealer.label,
        # There is no telling what a vectorized policy does.
        "anyone_counts": seating.counts or (None if seating.functions else False),
        "seats": [
            {
                "name": each.name,
                "bet": each.bet.label,
                "stake": seating.stake_of(seat),
                "staking": each.staking.label,
                "player": each.draw.label,
            }
            | edges.get(each.name, {})
            for seat, each in enumerate(seating.players)
        ],
    }
