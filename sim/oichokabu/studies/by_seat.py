"""Each seat's edge at a table of several, which differs from the table's."""

import pandas as pd

from oichokabu.engine import Tally
from oichokabu.output.numbers import plus_minus
from oichokabu.output.text import Text
from oichokabu.stats.groups import results_by
from oichokabu.strategy.seating import Seating


def seat_edges(tally: Tally, seating: Seating) -> pd.DataFrame | None:
    """By name, with NaN for a seat that never bets. None for a lone seat."""
    if len(seating.players) == 1:
        return None
    found = results_by(tally, seating.names, ["seat"]).astype({"seat": str}).set_index("seat")
    table = found.reindex(seating.names)[["ev", "se", "ev_low", "ev_high"]].astype(float)
    return table.assign(house_edge=0.0 - table["ev"])


def seat_lines(edges: pd.DataFrame | None, text: Text) -> list[str]:
    if edges is None:
        return []
    each = [
        f"{name} {plus_minus(row['house_edge'], row['ev_high'] - row['ev'])}"
        for name, row in edges.iterrows()
    ]
    return [text("seat_edges", edges=each)]
