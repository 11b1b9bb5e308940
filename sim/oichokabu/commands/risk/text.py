"""A bankroll's prospects in words. `found` maps the names of a risk study's figures to them."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from oichokabu.game.round import TIE
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.output.document import Block, Paragraph, Table
from oichokabu.output.numbers import exact_percent, percent, plus_minus, points, share
from oichokabu.output.text import Text
from oichokabu.policy.seating import Seating
from oichokabu.stats.estimate import NORMAL_QUANTILE

Found = Mapping[str, Any]

_ROWS_SHOWN = 5


def plan(found: Found, seating: Seating, text: Text) -> str:
    kind, _, amount = found["staking"].partition(":")
    amount = share(float(amount or found["kelly"])) if kind in ("fraction", "kelly") else ""
    several = len(seating.players) > 1 and found["side"] == "player"
    who = text("risk_seat", name=seating.names[0]) if several else text(f"risk_{found['side']}")
    limit = seating.rules.table.limit
    return text.joined(
        [
            text(
                "risk_plan",
                who=who,
                bankroll=found["bankroll"],
                staking=text(f"staking_{kind}", amount=amount),
            ),
            *([text("risk_limit", limit=limit)] if limit else []),
            *([text("risk_cap", most=MAX_POINTS)] if not limit and kind != "flat" else []),
            *([text("risk_goal", goal=found["goal"])] if found["goal"] else []),
            text("risk_trials", trials=found["trials"], rounds=found["rounds"], seed=found["seed"]),
        ]
    )


def results(found: Found, rules: Rules, text: Text) -> Iterator[Block]:
    for name in ("ruin", "reached")[: 2 if found["goal"] else 1]:
        yield Paragraph(
            text(f"risk_{name}", rounds=found["rounds"], chance=chance(found, name, text)),
            strong=True,
        )
    yield Paragraph(
        text("risk_gain", gain=points(found["gain"], found["gain_high"] - found["gain"]))
    )
    falls = found["drawdowns"].set_index("percentile")["drawdown"]
    yield Paragraph(text("risk_drawdown", median=amount(falls[50]), bad=amount(falls[95])))
    yield Paragraph(_advantage(found, rules, text))
    fan = found["fan"]
    every = math.ceil((len(fan) - 1) / _ROWS_SHOWN)
    percentiles = [name for name in fan if name.startswith("p")]
    ended = ["ruined", "reached"][: 2 if found["goal"] else 1]
    error = min(0.5 / math.sqrt(found["trials"]), found["se"] or 1)
    rows = [
        [
            f"{row['round']:,}",
            *(amount(row[name]) for name in percentiles),
            *(percent(row[name], error, signed=False, digits=1) for name in ended),
        ]
        for row in fan[:0:-every][::-1].to_dict("records")
    ]
    heads = [
        text("head_round"),
        *(f"{name[1:]}%" for name in percentiles),
        *text.heads(*ended),
    ]
    yield Table(text("table_fan"), heads, rows)


def chance(found: Found, name: str, text: Text) -> str:
    value, low, high, exact = (found[name + part] for part in ("", "_low", "_high", "_exact"))
    shown = {
        key: percent(each, (high - low) / 2, signed=False)
        for key, each in (("value", value), ("low", low), ("high", high))
    }
    words = text("with_interval", **shown)
    if math.isnan(exact):
        return words
    return text("with_exact", estimate=words, exact=exact_percent(exact, signed=False))


def amount(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def _advantage(found: Found, rules: Rules, text: Text) -> str:
    exact = found["ev_se"] == 0
    ev = (
        exact_percent(found["ev"], 2)
        if exact
        else plus_minus(found["ev"], NORMAL_QUANTILE * found["ev_se"])
    )
    words = [text(f"risk_ev_{found['edge_kind']}", ev=ev, side=text(f"side_{found['side']}"))]
    if math.isnan(kelly := found["kelly"]):
        known = found["ev"] + NORMAL_QUANTILE * found["ev_se"] <= TIE
        return text.joined([*words, text("kelly_none" if known else "kelly_unknown")])
    size = (
        share(kelly)
        if exact
        else text(
            "about", value=plus_minus(kelly, NORMAL_QUANTILE * found["kelly_se"], signed=False)
        )
    )
    stake = kelly * found["bankroll"]
    words.append(text("kelly_stake", share=size, points=f"{stake:,.1f}"))
    if (rules.table.limit or MAX_POINTS) < stake:
        words.append(text("kelly_over_limit"))
    return text.joined([*words, *([text("kelly_under_one")] if stake < 1 else [])])
