"""The results of many matches, in words and tables."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.commands.match.study import Matches
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import Rules
from oichokabu.output.document import Block, Items, Paragraph, Table, opening
from oichokabu.output.numbers import MISSING, as_points, estimate_in, plus_minus, points
from oichokabu.output.plain_words import place_name
from oichokabu.output.rule_words import chip_words, passing_words, stake_words
from oichokabu.output.setting import (
    kind_in_words,
    rules_label,
    shared_caveats,
    turn_lines,
    who_counts,
)
from oichokabu.output.text import Text
from oichokabu.solvers.to_win import is_unbounded
from oichokabu.stats.estimate import NORMAL_QUANTILE
from oichokabu.stats.ratio import FEWEST_FOR_INTERVAL


def tell(matches: Matches, text: Text) -> Iterator[Block]:
    many = matches.story is None or matches.matches > 1
    won = [f"{row['name']} {_share(row, 'win_share')}" for row in matches.seats.to_dict("records")]
    yield from opening([text("match_won", shares=won)] * many, setting(matches, text))
    if matches.story is not None:
        yield Paragraph(matches.story)
    if many:
        yield from _results(matches, text)
    if matches.plans is not None:
        yield from _learnt(matches, matches.plans, text)


def setting(matches: Matches, text: Text, *, brief: bool = False) -> list[str]:
    seats, seatings = matches.seats, matches._seatings
    rules = seatings[0].rules
    lines = [
        text("rules", rules=rules_label(rules, text, brief=brief)),
        text.joined(
            [
                _limit(rules, text),
                *stake_words(rules),
                passing_words(rules, text),
                *chip_words(rules),
            ]
        ),
    ]
    kinds = {kind_in_words(each) for each in seatings if any(each.books)}
    if all(each.stakes_known for each in seatings) and rules.table.limit > max(
        sum(bet.stake for bet in book) for each in seatings for book in each.books
    ):
        lines.append(text("match_limit_idle"))
    if matches.starting_scores is not None:
        scores = zip(seats["name"], matches.starting_scores, strict=True)
        lines.append(
            text(
                "match_endgame",
                name=matches.deals,
                scores=[f"{a} {as_points(HUNDREDTHS * b, '+')}" for a, b in scores],
            )
        )
    lines.append(text(f"match_bets_{kinds.pop() if len(kinds) == 1 else 'mixed'}"))
    if brief:
        return [
            lines[0],
            text.joined([*lines[1:], *who_counts(seatings, text)]),
            _played(matches, text),
        ]
    lines[1:1] = turn_lines(zip([seatings[-1], *seatings[:-1]], seatings, strict=True), text)
    lines += shared_caveats(seatings, text)
    return [*lines, _played(matches, text)]


def _results(matches: Matches, text: Text) -> Iterator[Block]:
    seats, by_start, by_place, terms = (
        matches.seats,
        matches.by_start,
        matches.by_place,
        matches.terms,
    )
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
    if len(seats[["stake", "player", "dealer", "staking"]].drop_duplicates()) > 1 or _bets_differ(
        seats
    ):
        rows = [
            [
                f"{row['name']} − {row['minus']}",
                mean(row),
                estimate_in(row, "win_share"),
            ]
            for row in matches.differences.to_dict("records")
        ]
        yield Table(
            text("table_seat_differences"), text.heads("seat", "mean", "wins"), rows, words=1
        )
    starts = by_start.to_dict("records")
    rows = [[place_name(row["place"], text), mean(row), _share(row, "win_share")] for row in starts]
    if matches.deals is None:
        yield Table(text("table_starts"), text.heads("place", "mean", "wins"), rows, words=1)
    if matches.deals is None and not math.isnan(starts[0]["high"]):
        yield Paragraph(text("match_worth", deal=mean(starts[0]), bet=mean(starts[1])), strong=True)
    rows = [
        [
            place_name(row["place"], text),
            f"{row['staked']:,.1f}",
            mean(row),
            estimate_in(row, "house_edge"),
        ]
        for row in by_place.to_dict("records")
    ]
    yield Table(
        text("table_places"), text.heads("place", "staked", "mean", "house_edge"), rows, words=1
    )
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


def _bets_differ(seats: pd.DataFrame) -> bool:
    """Seats that each back a column of their own, unseen, bet alike."""
    return seats["bet"].str.replace(r"^column:\d$", "", regex=True).nunique() > 1


def _learnt(matches: Matches, plans: pd.DataFrame, text: Text) -> Iterator[Block]:
    name, grid = stake_grid(matches, text)
    rows = [
        [str(left), *("" if pd.isna(each) else f"{each:,.0f}" for each in row)]
        for left, row in grid.iterrows()
    ]
    yield Table(
        text("table_stakes", name=name), [text("head_rounds_left"), *grid.columns], rows, grid=True
    )
    yield Paragraph(text("plan_intro", name=name), strong=True)
    yield Items((matches.advice or {})[name])
    if is_unbounded(matches.rules):
        chart, _ = next(iter(matches._learnt.values()))
        yield Paragraph(text("plan_capped", most=int(chart.amounts[-1])))
    rows = [
        [row["name"], text(f"plan_{row['plan']}"), _share(row, "win_share"), mean(row)]
        for row in plans.to_dict("records")
    ]
    yield Table(
        text("table_plans", matches=plans["matches"][0]),
        text.heads("seat", "plan", "wins", "mean"),
        rows,
        words=2,
    )
    own = plans[plans["name"] == name].set_index("plan")

    def over(plan: str, other: str, column: str, error: str) -> tuple[float, float]:
        errors = (own[error][each] for each in (plan, other))
        return own[column][plan] - own[column][other], NORMAL_QUANTILE * math.hypot(*errors)

    (gain, doubt), (kept, _) = (
        over(each, "flat", "win_share", "win_share_se") for each in ("to-win", "sentences")
    )
    said = [
        text(
            "plan_gains",
            gain=plus_minus(gain, doubt),
            points=points(*over("to-win", "flat", "mean", "se")),
        )
    ]
    said += [text("plan_keeps", share=f"{kept / gain:.0%}")] if gain > 5 * doubt else []
    if "again" in own.index:
        again = plus_minus(*over("again", "to-win", "win_share", "win_share_se"))
        said.append(text("plan_again_gains", name=name, gain=again))
    yield Paragraph(text.joined(said))


def stake_grid(matches: Matches, text: Text) -> tuple[str, pd.DataFrame]:
    """Of the first learner: rounds left down, and the lead across."""
    assert matches.usual_stakes is not None
    table = matches.usual_stakes.fillna({"lead_from": -math.inf, "lead_below": math.inf})
    name = next(iter(matches.advice or {}))
    grid = table[table["name"] == name].pivot(
        index="rounds_left", columns=["lead_from", "lead_below"], values="stake"
    )
    grid = grid.sort_index(ascending=False).sort_index(axis=1)

    def band(low: float, high: float) -> str:
        low, high = np.ceil(low), np.ceil(high) - 1
        key = "lead_to" if math.isinf(low) else "lead_from" if math.isinf(high) else "lead_between"
        return text(key, low=f"{low:z,.0f}", high=f"{high:z,.0f}")

    return name, grid.set_axis([band(*each) for each in grid.columns.tolist()], axis=1)


def mean(row: Mapping[Any, Any]) -> str:
    return points(row["mean"], row["high"] - row["mean"])


def _share(row: Mapping[Any, Any], name: str) -> str:
    return estimate_in(row, name, signed=False)


def _limit(rules: Rules, text: Text) -> str:
    return text("match_limit" if rules.table.limit else "match_no_limit", limit=rules.table.limit)


def _played(matches: Matches, text: Text) -> str:
    count, rounds = matches.matches, matches.rules.match.rounds
    too_few = count < FEWEST_FOR_INTERVAL and (matches.story is None or count > 1)
    played = text("match_played", matches=count, rounds=rounds, seed=matches.seed)
    return text.joined([played, *[text("match_too_few")] * too_few])
