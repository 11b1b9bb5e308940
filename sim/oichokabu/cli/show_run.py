"""A run in the terminal."""

import math

from oichokabu.cli.terminal import say, show_table
from oichokabu.report.numbers import decimals_for, exact_percent, percent, plus_minus
from oichokabu.report.setting import caveats, setting_lines
from oichokabu.report.text import Text
from oichokabu.studies.estimates import CONFIDENCE, normal_quantile
from oichokabu.studies.run import Run

_SHARES = ("win", "push", "loss")


def show_run(run: Run, text: Text) -> None:
    rate = int(float(f"{run.rounds / run.seconds:.3g}"))
    dealt = text(
        "dealt",
        rounds=run.rounds,
        seconds=run.seconds,
        rate=rate,
        threads=run.threads,
        seed=run.seed,
    )
    say(*setting_lines(run._seating, text), dealt, "")
    if not run.bets:
        say(text("nothing_staked"))
        return
    edge, *remarks = _headline(run, text)
    say(edge, style="bold")
    say(*remarks, *caveats(run._seating, text))
    for key in ("field_card", "seat") if len(run._seating.players) > 1 else ("field_card",):
        _show_by(run, key, text)


def _headline(run: Run, text: Text) -> list[str]:
    low, high = run.interval()
    reach = (high - low) / 2
    if math.isnan(reach):
        edge = text("without_interval", value=percent(run.house_edge, reach))
    else:
        value, least, most = (percent(each, reach) for each in (run.house_edge, -high, -low))
        edge = text("with_interval", value=value, low=least, high=most)
    known = not math.isnan(run.exact)
    if known:
        edge = text("with_exact", estimate=edge, exact=exact_percent(-run.exact))
        low = high = round(run.exact, 12)
    favoured = "dealer" if high < 0 else "players" if low > 0 else "neither" if known else "unknown"
    overall = run.by().iloc[0]
    quantile = (overall["ev_high"] - overall["ev"]) / overall["se"] if overall["se"] else math.nan
    shares = {
        name: plus_minus(overall[name], quantile * overall[f"{name}_se"], signed=False)
        for name in _SHARES
    }
    lines = [
        text(f"edge_{run.edge_kind}", edge=edge),
        text(f"favours_{favoured}"),
        *([text(f"note_{run.edge_kind}")] if run.rules.table.columns > 1 else []),
        text("shares", bets=run.bets, **shares),
    ]
    if run.staked != run.rounds and not math.isnan(reach):
        reach = normal_quantile(CONFIDENCE) * run.ev_per_round_se
        decimals = decimals_for(reach)
        gain = f"{run.ev_per_round:+z,.{decimals}f} ± {reach:,.{decimals}f}"
        lines.append(text("per_round", gain=gain))
    return lines


def _show_by(run: Run, key: str, text: Text) -> None:
    results = run.by(key).assign(reach=lambda rows: rows["ev_high"] - rows["ev"])
    # A column is rounded alike all the way down, to what its least certain row supports.
    widest = results[["reach", *(f"{name}_se" for name in _SHARES)]].max()
    exact = ["exact"] if "exact" in results else []
    rows = [
        (
            str(row[key]),
            f"{row['bets']:,}",
            percent(row["ev"], widest["reach"]),
            percent(row["reach"], widest["reach"], signed=False),
            *(exact_percent(row[name]) for name in exact),
            *(percent(row[name], widest[f"{name}_se"], signed=False, digits=1) for name in _SHARES),
        )
        for row in results.to_dict("records")
    ]
    heads = [text(f"head_{head}") for head in (key, "bets", "gain", "reach", *exact, *_SHARES)]
    show_table(text(f"table_{key}"), heads, rows, words=key == "seat")
