"""A solution's tidy tables, folded into the grids that people read."""

from collections.abc import Sequence

import pandas as pd

from oichokabu.output.saying_words import case_words
from oichokabu.output.text import Phrase, Text


def choice_mark(draw: float, text: Text, flees: bool = False) -> str:
    """A letter for a sure choice, and for a mixed one how often to draw."""
    if draw in (0, 1):
        return text("mark_draw" if draw else "mark_flee" if flees else "mark_stand")
    return f"{min(max(draw, 0.01), 0.99):.0%}"


def dealer_shares(values: pd.DataFrame) -> pd.DataFrame:
    """How often the dealer draws over the plain pairs, by (total, bet) and third card.

    A player who stood is column 0.
    """
    plain = _plain(values)
    return plain.pivot_table("draw", ["total", "bet"], "player_third").round(9)


def dealer_thresholds(values: pd.DataFrame) -> pd.DataFrame:
    """The total to stand from, by bet and third card; starred where some pair differs."""
    plain = _plain(values)
    cell = [plain["bet"], plain["player_third"]]
    misses = pd.DataFrame(
        {
            total: (plain["draw"] - (plain["total"] < total)).abs().groupby(cell).sum()
            for total in range(11)
        }
    )
    given_up = _by_bet(values[values["special"]]).groupby(["bet", "player_third"])["draw"].sum()
    stars = misses.min(axis=1).add(given_up, fill_value=0).map(lambda miss: "*" if miss else " ")
    return (misses.idxmin(axis=1).astype(str) + stars).unstack(fill_value="· ")


def special_note(values: pd.DataFrame, text: Text) -> list[str]:
    """What the dealer does with two-card special hands, which his grids leave out."""
    draws = values.loc[values["special"], "draw"]
    return [] if draws.empty else [text("dealer_gives_up" if draws.any() else "dealer_keeps")]


def player_marks(values: pd.DataFrame, text: Text) -> "pd.Series[str]":
    marks = (choice_mark(draw, text, flees) for draw, flees in values[["draw", "flees"]].to_numpy())
    return pd.Series(list(marks), values.index)


def sees_second(values: pd.DataFrame) -> bool:
    """Of the dealer's values."""
    return "player_second" in values


def dealers_cases(values: pd.DataFrame) -> pd.DataFrame:
    """With what he is `against`: the player's third card or 0, or his total if that is seen."""
    third = values["player_third"].fillna(0).astype(int)
    if not sees_second(values):
        return values.assign(against=third)
    return values.assign(against=(values["field_card"] + values["player_second"] + third) % 10)


def against_words(values: pd.DataFrame, cases: Sequence[int]) -> Phrase:
    if sees_second(values):
        return case_words("player_total", [*cases])
    return case_words("player_third", [each or None for each in cases])


def _plain(values: pd.DataFrame) -> pd.DataFrame:
    return _by_bet(values[~values["special"]])


def _by_bet(values: pd.DataFrame) -> pd.DataFrame:
    """`bet` is its field card; or, where he sees both its cards, their total."""
    cards = values["field_card"]
    bets = (cards + values["player_second"]) % 10 if sees_second(values) else cards
    return values.fillna({"player_third": 0}).assign(bet=bets)
