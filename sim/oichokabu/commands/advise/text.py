"""Advice in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from oichokabu.commands.advise.faced_bets import FacedBet
from oichokabu.game.cards import Cards
from oichokabu.game.hands import Side, flees, hand_value
from oichokabu.game.rules import Rules
from oichokabu.output.names import column_name, hand_name
from oichokabu.output.numbers import exact_percent
from oichokabu.output.rule_words import stake_words
from oichokabu.output.text import Text


def tell_columns(
    rules: Rules, field: Cards, values: Mapping[str, float], best: str, text: Text
) -> list[str]:
    def named(action: str) -> str:
        column = int(action.removeprefix("column:"))
        return text("advice_column", column=column_name(column, text), card=field[column - 1])

    ranked = sorted(values, key=lambda action: -round(values[action], 12))
    return [
        text("advice_back", column=named(best)),
        *(
            [text.joined([text("advice_all_lose"), *stake_words(rules)])]
            if values[best] < 0
            else []
        ),
        text("advice_worth"),
        *(f"  {exact_percent(values[action], 2):>8}  {named(action)}" for action in ranked),
    ]


def tell_choice(
    rules: Rules,
    side: Side,
    hand: Cards,
    values: Mapping[str, float],
    best: str,
    tie: bool,
    policy_draws: float,
    text: Text,
) -> list[str]:
    key = "advice_forced" if len(values) == 1 else "advice_either" if tie else "advice_do"
    named = {
        "stand": "flee" if flees(rules, hand_value(rules, side, hand)) else "stand",
        "draw": "draw",
    }
    action = text(f"advice_{named[best]}")
    lines = [text(key, hand=hand_name(rules, side, hand, text), action=action)]
    if tie and 0 < policy_draws < 1:
        lines.append(text("advice_mixes", chance=f"{policy_draws:.0%}"))
    elif not tie and policy_draws != (best == "draw"):
        lines.append(text("advice_differs", chance=f"{policy_draws:.0%}"))
    lines.append(text("advice_worth"))
    return lines + [
        f"  {exact_percent(value, 2):>8}  {text(named[action])}" for action, value in values.items()
    ]


def tell_bets(
    rules: Rules, bets: Sequence[FacedBet], values: Sequence[Mapping[str, Any]], text: Text
) -> list[str]:
    apart = rules.dealer.showdown == "per-hand" and any(each["drawn_against"] for each in values)
    lines = [text("advice_by_bet")]
    for bet, each in zip(bets, values, strict=True):
        name = text("advice_bet", stake=bet.stake, card=bet.field_card)
        if apart:
            name = text("advice_against" if each["drawn_against"] else "advice_settle", bet=name)
        gains = (f"{exact_percent(each[choice], 2):>8}" for choice in ("stand", "draw"))
        lines.append("  " + "  ".join([*gains, name]))
    return lines
