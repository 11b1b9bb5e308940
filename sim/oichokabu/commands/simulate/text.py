"""A run in words and tables."""

import math
from collections.abc import Iterator

from oichokabu.commands.simulate.run import Run
from oichokabu.engine.chunks import TABLE_ROUNDS
from oichokabu.game.rules import PLAIN
from oichokabu.game.views import RESULTS
from oichokabu.output.document import Block, Table, lines, opening
from oichokabu.output.names import special_in
from oichokabu.output.numbers import exact_percent, percent, plus_minus, points
from oichokabu.output.setting import caveats, edge_key, seat_lines, setting_lines
from oichokabu.output.text import Text
from oichokabu.stats.ratio import FEWEST_FOR_INTERVAL
from oichokabu.stats.summary import Summary

_SHARES = ("win", "push", "loss")


def tell(run: Run, text: Text) -> Iterator[Block]:
    rate = int(float(f"{run.rounds / run.seconds:.3g}"))
    dealt = text(
        "dealt",
        rounds=run.rounds,
        seconds=run.seconds,
        rate=rate,
        threads=run.threads,
        seed=run.seed,
    )
    setting = [*setting_lines(run._seating, text), dealt]
    if not run.bets:
        yield from opening([text("nothing_staked")], setting)
        return
    edge, favours, *remarks = _headline(run, text)
    yield from opening([edge, favours, *seat_lines(run._by_seat, text)], setting)
    yield from lines(*remarks, *caveats(run._seating, text))
    if run._seating.progresses or (run._seating.functions and run._seating.has_history):
        yield from lines(text("history_tables", rounds=TABLE_ROUNDS))
    yield from _by(run, "field_card", text)
    if len(run._seating.players) > 1:
        yield from _by(run, "seat", text)
    if run.rules.deck.played_on:
        yield from _by(run, "round_of_deck", text)
    if run.rules.deck.carried:
        yield from _by(run, "previous_result", text)
        yield from _by(run, "previous_special", text)


def _headline(run: Run, text: Text) -> list[str]:
    low, high = run.interval()
    half_width = (high - low) / 2
    if math.isnan(half_width):
        edge = text("without_interval", value=percent(run.house_edge, half_width))
    else:
        value, least, most = (percent(each, half_width) for each in (run.house_edge, -high, -low))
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
        text(edge_key(run._seating), edge=edge),
        text(f"favours_{favoured}"),
        *([text(f"note_{run.edge_kind}")] if run.rules.table.columns > 1 else []),
        text("shares", bets=run.bets, **shares),
    ]
    if run.staked != run.rounds and not math.isnan(half_width):
        half_width = Summary(run._tally).ev_per_round.estimate().half_width
        lines.append(text("per_round", gain=points(run.ev_per_round, half_width)))
    if run.bets >= FEWEST_FOR_INTERVAL and not math.isnan(run.sd_per_round):
        lines.append(
            text("spread_of_results", sd=f"{run.sd:.2f}", per_round=f"{run.sd_per_round:,.2f}")
        )
    return lines


def _by(run: Run, key: str, text: Text) -> Iterator[Block]:
    results = (
        run.by(key).dropna(subset=key).assign(half_width=lambda rows: rows["ev_high"] - rows["ev"])
    )
    # A column is rounded alike all the way down, to what its least certain row supports.
    widest = results[["half_width", *(f"{name}_se" for name in _SHARES)]].max()
    # But no interval may be rounded to nothing.
    finest = min(widest["half_width"], 10 * results["half_width"].min())
    exact = ["exact"] if "exact" in results else []
    names = {}
    if key.startswith("previous"):
        names = {name: special_in(run.rules, name, text) for name in run.rules.special}
        names = (
            names | {PLAIN: text("plain")}
            if key == "previous_special"
            else {each: text(f"result_{each}") for each in RESULTS}
        )
    rows = [
        (
            names.get(row[key], str(row[key])),
            f"{row['bets']:,}",
            percent(row["ev"], finest),
            percent(row["half_width"], finest, signed=False),
            *(exact_percent(row[name]) for name in exact),
            *(percent(row[name], widest[f"{name}_se"], signed=False, digits=1) for name in _SHARES),
        )
        for row in results.to_dict("records")
    ]
    heads = text.heads(key, "bets", "gain", "half_width", *exact, *_SHARES)
    yield Table(text(f"table_{key}"), heads, rows, words=key not in ("field_card", "round_of_deck"))
