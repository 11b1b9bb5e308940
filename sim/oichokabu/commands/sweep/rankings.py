"""A grid of players against dealers, as a tournament."""

import pandas as pd

SIDES = ("player", "dealer")
_EQUAL_DECIMALS = 10


def rankings(rows: pd.DataFrame, keys: tuple[str, ...]) -> pd.DataFrame | None:
    """Each policy's own gain over all its cells, best mean first. None unless both sides vary.

    The cells share a seed, so a mean's error is taken as the mean of theirs, which it cannot pass.
    """
    if not {*SIDES} <= {*keys}:
        return None
    tables = []
    for side in SIDES:
        cells = rows.assign(gain=rows["ev"] if side == "player" else 0.0 - rows["ev"]).dropna(
            subset="gain"
        )
        own, others = cells.groupby(side, sort=False), [key for key in keys if key != side]
        worst = cells.loc[own["gain"].idxmin()].set_index(side)
        table = pd.DataFrame(
            {"side": side, "mean": own["gain"].mean(), "mean_se": own["se"].mean()}
        )
        table = table.assign(worst=worst["gain"], worst_se=worst["se"])
        table["worst_against"] = worst[others].astype(str).agg(", ".join, axis=1)
        for name in ("mean", "worst"):
            ranks = table[name].round(_EQUAL_DECIMALS).rank(method="min", ascending=False)
            table[f"{name}_rank"] = ranks.astype(int)
        tables.append(
            table.sort_values("mean_rank", kind="stable").rename_axis("policy").reset_index()
        )
    whole = pd.concat(tables, ignore_index=True)
    return whole[["side", *whole.columns.drop("side")]]
