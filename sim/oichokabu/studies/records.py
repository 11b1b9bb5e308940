"""Results as JSON takes them."""

import math
from collections.abc import Mapping
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from oichokabu.game.rules import Rules
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.seating import Seating
from oichokabu.versions import STREAM_VERSION

if TYPE_CHECKING:
    import pandas as pd


def as_record(figures: Mapping[str, Any]) -> dict[str, Any]:
    """With the versions that it takes to get the same figures again."""
    dealt = {} if figures.get("seed") is None else {"stream_version": STREAM_VERSION}
    return dict(_plain({**figures, "version": version("oichokabu"), **dealt}))


def _plain(value: Any) -> Any:
    """Tables become lists of rows, and NaN becomes None."""
    if hasattr(value, "columns"):
        return _plain(value.to_dict("records"))
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if _is_missing(value) else value


def _is_missing(value: Any) -> bool:
    """NaN, or pandas' NA. Asking pandas would mean loading it."""
    return type(value).__name__ == "NAType" or (isinstance(value, float) and math.isnan(value))


def rules_of(rules: Rules) -> dict[str, Any]:
    return {"rules": rules_label(rules, Text("en"))}


def setting_of(seating: Seating, by_seat: "pd.DataFrame | None" = None) -> dict[str, Any]:
    edges = {} if by_seat is None else _plain(by_seat.to_dict("index"))
    learnt = [
        {"side": "dealer" if name is None else "player", "seat": name, "rounds": each.rounds}
        | Estimate(each.gain, each.se, each.half_width).columns("gain", "")
        for name, each in seating.learnt.items()
    ]
    return rules_of(seating.rules) | {
        **({"learnt_replies": learnt} if learnt else {}),
        "dealer": seating.dealer.label,
        # There is no telling what a vectorized policy does.
        "anyone_counts": seating.counts or (None if seating.functions else False),
        "seats": [
            {
                "name": each.name,
                "bet": each.bet.label,
                "stake": each.usual_stake,
                "staking": each.staking.label,
                "player": each.draw.label,
            }
            | edges.get(each.name, {})
            for each in seating.players
        ],
    }
