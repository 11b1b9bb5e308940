"""Which table a bankroll was played at, in words."""

import pandas as pd

from oichokabu.commands.risk.study import Risk
from oichokabu.output.document import Table
from oichokabu.output.numbers import MISSING, estimate_in, points
from oichokabu.output.plain_words import place_name
from oichokabu.output.rule_words import passing_ways, passing_words
from oichokabu.output.setting import rules_label, setting_lines, shared_caveats, turn_lines
from oichokabu.output.text import Phrase, Text


def setting(risk: Risk, text: Text) -> list[str]:
    caveats = shared_caveats(risk._seatings, text)
    if risk.side != "turns":
        return [*setting_lines(risk._as_staked, text), *caveats]
    return [text("rules", rules=rules_label(risk.rules, text)), *seat_lines(risk, text), *caveats]


def seat_lines(risk: Risk, text: Text) -> list[str]:
    if risk.side == "turns":
        return turn_lines(risk._in_turn, text)
    return setting_lines(risk._as_staked, text)[1:-1]


def table_sentence(risk: Risk, text: Text) -> str:
    players, ways = len(risk._seating.players), passing_ways(risk.rules, text)
    key = "never_passes" if risk.side == "turns" and not ways else risk.side
    return text(
        f"played_{key}" + "_one" * (players == 1 and risk.side != "turns"),
        players=players,
        seats=players + 1,
        place=risk.place,
        stake=Phrase("stake_as_shown" if risk.others is None else "stake_of", stake=risk.others),
    )


def turn_words(risk: Risk, text: Text) -> list[str]:
    if risk.side != "turns":
        return []
    passing = [passing_words(risk.rules, text)] * bool(passing_ways(risk.rules, text))
    return [*passing, text("risk_when_dealing")]


def place_table(by_place: pd.DataFrame, stakes: Phrase, text: Text) -> Table:
    rows = [
        [
            place_name(row["place"], text),
            f"{row['share']:.1%}",
            f"{row['staked']:,.1f}" if row["share"] else MISSING,
            points(row["mean"], row["high"] - row["mean"]) if row["share"] else MISSING,
            estimate_in(row, "house_edge"),
        ]
        for row in by_place.to_dict("records")
    ]
    heads = text.heads("place", "rounds_there", "staked", "mean_net", "house_edge")
    return Table(text("table_by_place", stakes=stakes), heads, rows, words=1)
