"""A run in the terminal."""

import math

from rich import box
from rich.console import Console
from rich.table import Table

from oichokabu.report.numbers import decimals_for, percent, plus_minus
from oichokabu.report.setting import setting_lines
from oichokabu.report.text import Text
from oichokabu.studies.estimates import CONFIDENCE, normal_quantile
from oichokabu.studies.run import Run

_SHARES = ("win", "push", "loss")


def show_run(run: Run, text: Text) -> None:
    # Without markup or emoji codes, users' names are printed as they are.
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    rate = run.rounds / run.seconds / 1e6
    dealt = text(
        "dealt",
        rounds=run.rounds,
        seconds=run.seconds,
        rate=rate,
        threads=run.threads,
        seed=run.seed,
    )
    console.print(*setting_lines(run._seating, text), dealt, "", sep="\n")
    if not run.bets:
        console.print(text("nothing_staked"))
        return
    edge, *remarks = _headline(run, text)
    console.print(edge, style="bold")
    console.print(*remarks, sep="\n")
    for key in ("field_card", "seat") if len(run._seating.players) > 1 else ("field_card",):
        console.print("", text(f"table_{key}"), sep="\n")
        table = _table(run, key, text)
        # Wide enough for every digit: a narrow terminal may wrap a row, but never cut a number.
        console.width = max(console.width, 200)
        console.print(table)


def _headline(run: Run, text: Text) -> list[str]:
    low, high = run.interval()
    reach = (high - low) / 2
    if math.isnan(reach):
        edge = text("without_interval", value=percent(run.house_edge, reach))
    else:
        value, least, most = (percent(each, reach) for each in (run.house_edge, -high, -low))
        edge = text("with_interval", value=value, low=least, high=most)
    favoured = "dealer" if high < 0 else "players" if low > 0 else "unknown"
    overall = run.by().iloc[0]
    quantile = (overall["ev_high"] - overall["ev"]) / overall["se"] if overall["se"] else math.nan
    shares = {
        name: plus_minus(overall[name], quantile * overall[f"{name}_se"], signed=False)
        for name in _SHARES
    }
    lines = [
        text(f"edge_{run.edge_kind}", edge=edge),
        text(f"favours_{favoured}"),
        text(f"note_{run.edge_kind}"),
        text("shares", bets=run.bets, **shares),
    ]
    if run.staked != run.rounds and not math.isnan(reach):
        reach = normal_quantile(CONFIDENCE) * run.ev_per_round_se
        decimals = decimals_for(reach)
        gain = f"{run.ev_per_round:+z,.{decimals}f} ± {reach:,.{decimals}f}"
        lines.append(text("per_round", gain=gain))
    return lines


def _table(run: Run, key: str, text: Text) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for head in (key, "bets", "gain", "reach", *_SHARES):
        table.add_column(text(f"head_{head}"), justify="left" if head == "seat" else "right")
    results = run.by(key).assign(reach=lambda rows: rows["ev_high"] - rows["ev"])
    # A column is rounded alike all the way down, to what its least certain row supports.
    widest = results[["reach", *(f"{name}_se" for name in _SHARES)]].max()
    for row in results.to_dict("records"):
        table.add_row(
            str(row[key]),
            f"{row['bets']:,}",
            percent(row["ev"], widest["reach"]),
            percent(row["reach"], widest["reach"], signed=False),
            *(percent(row[name], widest[f"{name}_se"], signed=False, digits=1) for name in _SHARES),
        )
    return table
