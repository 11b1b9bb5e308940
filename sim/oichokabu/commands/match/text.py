"""The results of many matches, in words and tables."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from oichokabu.commands.match.study import Matches
from oichokabu.game.rules import Rules
from oichokabu.output.document import Block, Paragraph, Table
from oichokabu.output.numbers import MISSING, plus_minus, points
from oichokabu.output.rule_words import chip_words, passing_words, stake_words
from oichokabu.output.setting import (
    kind_in_words,
    rules_label,
    sets_stakes,
    shared_caveats,
    staking_note,
    who_counts,
)
from oichokabu.output.text import Text
from oichokabu.stats.ratio import FEWEST_FOR_INTERVAL


def tell(matches: Matches, text: Text) -> Iterator[Block]:
    yield from map(Paragraph, setting(matches, text))
    if matches.story is not None:
        yield Paragraph(f"\n{matches.story}")
    if matches.story is None or matches.matches > 1:
        yield from _results(matches, text)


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
    lines.append(text(f"match_bets_{kinds.pop() if len(kinds) == 1 else 'mixed'}"))
    if brief:
        return [
            lines[0],
            text.joined([*lines[1:], *who_counts(seatings, text)]),
            _played(matches, text),
        ]
    players = (seatings[seat - 1].players[0] for seat in range(len(seatings)))
    lines[1:1] = [
        text(
            "match_seat_own_stakes" if sets_stakes(player.bet) else "match_seat",
            **{str(k): each for k, each in seat.items()}
            | {"staking": staking_note(player.staking, player.bet, text)},
        )
        for seat, player in zip(seats.to_dict("records"), players, strict=True)
    ]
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
    starts = by_start.to_dict("records")
    rows = [[place_name(row["place"], text), mean(row), _share(row, "win_share")] for row in starts]
    yield Table(text("table_starts"), text.heads("place", "mean", "wins"), rows, words=1)
    if not math.isnan(starts[0]["high"]):
        yield Paragraph(text("match_worth", deal=mean(starts[0]), bet=mean(starts[1])), strong=True)
    rows = [
        [
            place_name(row["place"], text),
            f"{row['staked']:,.1f}",
            mean(row),
            plus_minus(row["house_edge"], row["house_edge_high"] - row["house_edge"]),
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


def place_name(place: int, text: Text) -> str:
    return text("place_dealer") if place == 0 else text("place_bettor", number=place)


def mean(row: Mapping[Any, Any]) -> str:
    return points(row["mean"], row["high"] - row["mean"])


def _share(row: Mapping[Any, Any], name: str) -> str:
    return plus_minus(row[name], row[f"{name}_high"] - row[name], signed=False)


def _limit(rules: Rules, text: Text) -> str:
    return text("match_limit" if rules.table.limit else "match_no_limit", limit=rules.table.limit)


def _played(matches: Matches, text: Text) -> str:
    count, rounds = matches.matches, matches.rules.match.rounds
    too_few = count < FEWEST_FOR_INTERVAL and (matches.story is None or count > 1)
    played = text("match_played", matches=count, rounds=rounds, seed=matches.seed)
    return text.joined([played, *[text("match_too_few")] * too_few])
