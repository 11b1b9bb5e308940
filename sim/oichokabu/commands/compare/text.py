"""A comparison in words and tables."""

import math
from collections.abc import Iterator
from typing import Any

from oichokabu.commands.compare.study import Comparison
from oichokabu.engine.chunks import TABLE_ROUNDS
from oichokabu.output.document import Block, Paragraph, Table, lines, opening
from oichokabu.output.numbers import estimate_in, exact_percent, points
from oichokabu.output.setting import seat_lines, setting_lines, shared_caveats, who_counts
from oichokabu.output.text import Text


def tell(comparison: Comparison, text: Text) -> Iterator[Block]:
    variants, seatings = comparison.variants, comparison._seatings
    differences = comparison.differences.to_dict("records")
    answers = [_answer(row, variants["variant"][0], text) for row in differences]
    yield from opening(answers, setting(comparison, text))
    yield from lines(*shared_caveats(seatings, text, apart=True))

    def figures(row: dict[Any, Any]) -> list[str]:
        return [estimate_in(row, "ev"), exact_percent(row["exact"])]

    heads = text.heads("variant", "edge_kind", "gain", "exact", "bets")
    rows = [
        [row["variant"], text(f"kind_{row['edge_kind']}"), *figures(row), f"{row['bets']:,}"]
        for row in variants.to_dict("records")
    ]
    yield Table(text("table_variants"), heads, rows, words=2)
    for variant, edges in zip(variants["variant"], comparison._seat_edges, strict=True):
        yield from (Paragraph(line, f"{variant}:") for line in seat_lines(edges, text))

    heads = text.heads("variant", "difference", "exact")
    rows = [[row["variant"], *figures(row)] for row in differences]
    yield Table(text("table_differences"), heads, rows, words=1)
    if variants["staked"].nunique() > 1:
        rows = [
            [
                row["variant"],
                points(row["ev_per_round"], row["ev_per_round_high"] - row["ev_per_round"]),
            ]
            for row in comparison.differences.to_dict("records")
        ]
        yield Table(
            text("table_per_round"), [text("head_variant"), text("head_difference")], rows, words=1
        )


def _finding(row: dict[Any, Any]) -> str:
    if row["exact"] == 0:
        return "none"
    # Where the exact difference is known, it has the last word.
    low, high = (row["exact"],) * 2 if abs(row["exact"]) > 0 else (row["ev_low"], row["ev_high"])
    return "more" if low > 0 else "less" if high < 0 else "unknown"


def _answer(row: dict[Any, Any], first: str, text: Text) -> str:
    by = estimate_in(row, "ev")
    by = by if math.isnan(row["exact"]) else text("exactly", value=exact_percent(row["exact"]))
    return text(f"compared_{_finding(row)}", variant=row["variant"], first=first, by=by)


def setting(comparison: Comparison, text: Text, *, brief: bool = False) -> list[str]:
    first = comparison._seatings[0]
    dealt = (
        "compare_carried"
        if any(each.rules.deck.carried for each in comparison._seatings)
        else "compare_dealt"
    )
    return [
        text("compare_first", variant=comparison.variants["variant"][0]),
        *setting_lines(first, text, brief=brief),
        *[text("history_tables", rounds=TABLE_ROUNDS)]
        * (first.has_history and not first.rules.deck.carried),
        *who_counts(comparison._seatings, text, apart=True) * brief,
        text(dealt, rounds=comparison.rounds, seed=comparison.seed),
    ]
