"""The results of many matches, in words and tables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from oichokabu.game.rules import Rules
from oichokabu.output.document import Block, Paragraph, Table
from oichokabu.output.numbers import MISSING, plus_minus, points
from oichokabu.output.setting import caveats, edge_kind, rules_label
from oichokabu.output.text import Phrase, Text
from oichokabu.policy.seating import Seating


def setting(
    seats: pd.DataFrame, seatings: Sequence[Seating], text: Text, *, brief: bool = False
) -> list[str]:
    rules = seatings[0].rules
    lines = [
        text("rules", rules=rules_label(rules, text, brief=brief)),
        text.joined([_limit(rules, text), passing_words(rules, text)]),
    ]
    kinds = {edge_kind(each) for each in seatings if any(each.books)}
    if rules.table.limit > max(
        sum(bet.stake for bet in book) for each in seatings for book in each.books
    ):
        lines.append(text("match_limit_idle"))
    lines.append(text(f"match_bets_{kinds.pop() if len(kinds) == 1 else 'mixed'}"))
    if brief:
        return [lines[0], text.joined(lines[1:])]
    lines[1:1] = [
        text("match_seat", **{str(k): each for k, each in seat.items()})
        for seat in seats.to_dict("records")
    ]
    return [*lines, *dict.fromkeys(line for each in seatings for line in caveats(each, text))]


def results(
    seats: pd.DataFrame,
    by_start: pd.DataFrame,
    by_place: pd.DataFrame,
    terms: pd.DataFrame,
    text: Text,
) -> Iterator[Block]:
    rows = [
        [
            row["name"],
            mean(row),
            MISSING if math.isnan(row["sd"]) else f"{row['sd']:,.1f}",
            _share(row, "win_share"),
        ]
        for row in seats.to_dict("records")
    ]
    yield Table(text("table_match_seats"), text.heads("seat", "mean", "sd", "wins"), rows, words=1)
    starts = by_start.to_dict("records")
    rows = [[place_name(row["place"], text), mean(row), _share(row, "win_share")] for row in starts]
    yield Table(text("table_starts"), text.heads("place", "mean", "wins"), rows, words=1)
    if not math.isnan(starts[0]["high"]):
        yield Paragraph(text("match_worth", deal=mean(starts[0]), bet=mean(starts[1])), strong=True)
    rows = [
        [place_name(row["place"], text), f"{row['staked']:,.1f}", mean(row)]
        for row in by_place.to_dict("records")
    ]
    yield Table(text("table_places"), text.heads("place", "staked", "mean"), rows, words=1)
    rows = [
        [
            text(f"reason_{row['reason']}"),
            "100%" if row["share"] == 1 else _share(row, "share"),
            points(row["rounds"], row["rounds_high"] - row["rounds"]).removeprefix("+"),
        ]
        for row in terms[terms["terms"] > 0].to_dict("records")
    ]
    yield Table(
        text("table_terms"), text.heads("reason", "share_of_terms", "rounds"), rows, words=1
    )


def place_name(place: int, text: Text) -> str:
    return text("place_dealer") if place == 0 else text("place_bettor", number=place)


def mean(row: Mapping[Any, Any]) -> str:
    return points(row["mean"], row["high"] - row["mean"])


def _share(row: Mapping[Any, Any], name: str) -> str:
    return plus_minus(row[name], row[f"{name}_high"] - row[name], signed=False)


def _limit(rules: Rules, text: Text) -> str:
    return text("match_limit" if rules.table.limit else "match_no_limit", limit=rules.table.limit)


def passing_words(rules: Rules, text: Text) -> str:
    match, limit = rules.match, rules.table.limit
    amounts = {
        "loss": match.pass_on_loss * limit,
        "gain": match.pass_on_gain * limit,
        "low-total": match.pass_below_total,
        "count": match.pass_after,
    }
    ways = [
        Phrase(
            "passes_always" if (reason, each) == ("count", 1) else f"passes_{reason}",
            amount=f"{each:,.10g}",
        )
        for reason, each in amounts.items()
        if each
    ]
    return (
        text("match_passes", ways=text("passes_joint").join(map(text.spoken, ways)))
        if ways
        else text("match_never_passes")
    )
