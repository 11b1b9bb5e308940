"""Figures and names as several sections put them in their tables."""

from typing import Any

from oichokabu.commands.report.findings import Findings
from oichokabu.output.numbers import exact_percent, plus_minus


def beside(row: Any, *, signed: bool = False) -> list[str]:
    """The exact figure and the simulated one."""
    exact = exact_percent(row["exact"], signed=signed)
    return [
        exact,
        plus_minus(
            row["estimate"],
            max(row["high"] - row["estimate"], row["estimate"] - row["low"]),
            signed=signed,
        ),
    ]


def cost(value: float) -> str:
    return exact_percent(value, 2, signed=False)


def bet_name(bet: str, found: Findings) -> str:
    text = found.text
    if bet == "column:1" and found.rules.table.field:
        return text("bet_column_one")
    kind, _, cards = bet.partition(":")
    whole_list = len(cards.split(",")) > 3
    return text("bet_ranking" if whole_list else f"bet_{kind}", cards=cards.split(","))


def net_words(net: float) -> str:
    return f"{net:+g}" if net else "0"


def interval(row: Any, name: str) -> tuple[float, float]:
    return row[f"{name}_low"], row[f"{name}_high"]
