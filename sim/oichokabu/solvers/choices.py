"""A side's choices as tidy tables: what each is worth, and as a chart that reads back."""

import numpy as np
import pandas as pd

from oichokabu.solvers.exact.game import ActionValues
from oichokabu.strategy.space import PAIR_TOTALS, Chances, Mask, Space, heeds_field


def choice_values(space: Space, chances: Chances, worth: ActionValues) -> pd.DataFrame:
    """One row for each view less `other_field`; a field-aware policy is averaged over that."""
    merged = worth.summed(0)
    possible = space.possible.max(axis=0)[None]
    draw = merged.given_view((worth.probability * chances).sum(axis=0, keepdims=True))
    draw = np.where(np.isnan(draw), chances.mean(axis=0, keepdims=True), draw).round(14)
    gain, reached = merged.gain_from_drawing, merged.probability > 0
    columns = {
        "free": space.has_choice,
        "special": space.special,
        "probability": merged.probability,
        "stand_ev": merged.given_view(merged.stand),
        "draw_ev": merged.given_view(merged.draw),
        "better": np.select([~reached, gain > 0, gain < 0], ["unreached", "draw", "stand"], "tie"),
        "draw": draw if heeds_field(chances) else chances,
        "flees": space.flees,
    }
    values = {
        name: np.broadcast_to(each, possible.shape)[possible] for name, each in columns.items()
    }
    return _views(space, possible).drop(columns="other_field").assign(**values)


def chart_rows(space: Space, chances: Chances) -> pd.DataFrame:
    """A row for every free decision. If it is field-aware, rows for the exceptions follow."""
    usual = chances
    if heeds_field(chances):
        drawing = (chances * space.free).sum(axis=0, keepdims=True)
        usual = (2 * drawing > space.free.sum(axis=0, keepdims=True)).astype(np.float64)
    rows = _chart_part(space, usual, space.free.max(axis=0)[None])
    if not heeds_field(chances):
        return rows.drop(columns="other_field")
    exceptions = _chart_part(space, chances, space.free & (chances != usual))
    return pd.concat([rows.assign(other_field=""), exceptions], ignore_index=True)


def _chart_part(space: Space, chances: Chances, where: Mask) -> pd.DataFrame:
    rows = _views(space, where)
    if "player_third" in rows:
        rows["player_third"] = rows["player_third"].astype("string").fillna("none")
    words = {0.0: "stand", 1.0: "draw"}
    listed = np.broadcast_to(chances, where.shape)[where].tolist()
    return rows.assign(draw=[words.get(chance) or repr(chance) for chance in listed])


def _views(space: Space, where: Mask) -> pd.DataFrame:
    index = dict(zip(space.axes, np.nonzero(where), strict=True))
    other_fields = np.array([" ".join(map(str, cards)) for cards in space.axes["other_field"]])
    columns: dict[str, object] = {"other_field": other_fields[index.pop("other_field")]}
    for name, at in index.items():
        if name == "player_third":
            columns[name] = pd.arrays.IntegerArray(at, at == 0)
        elif len(space.axes[name]) > 1:
            columns[name] = at + 1
    *_, first, second = index.values()
    return pd.DataFrame(columns | {"total": PAIR_TOTALS[first, second]})
