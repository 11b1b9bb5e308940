"""Columns and hands, by their traditional names."""

from oichokabu.game.cards import COLUMN_NAMES, SPECIAL_NAMES, TOTAL_NAMES, Cards
from oichokabu.game.hands import HandValue, Side, flees, hand_value
from oichokabu.game.rules import Rules
from oichokabu.game.state import Showdown
from oichokabu.output.numbers import as_points
from oichokabu.output.text import Phrase, Text


def column_name(number: int, text: Text) -> str:
    name = COLUMN_NAMES.get(number)
    return text("column_named" if name else "column", number=number, name=name)


def special_label(name: str) -> Phrase | str:
    known = name in SPECIAL_NAMES
    return Phrase("gloss", name=SPECIAL_NAMES[name], reading=name) if known else name


def special_name(name: str, text: Text) -> str:
    return text.spoken(special_label(name))


def hand_name(
    rules: Rules, side: Side, cards: Cards, text: Text, counted: HandValue | None = None
) -> str:
    """Such as "2-5 = 7 シチケン shichiken". `counted` is its value after voids."""
    held = hand_value(rules, side, cards)
    joined = "-".join(map(str, cards))
    name, reading = TOTAL_NAMES[held.total]
    plain = f"{joined} = {held.total} {text('gloss', name=name, reading=reading)}"
    if held.special is None:
        return plain
    if counted not in (None, held):
        return text("tell_voided", hand=plain, special=special_name(held.special, text))
    return f"{joined} = {special_in(rules, held.special, text)}"


def bet_result(showdown: Showdown, rules: Rules, text: Text) -> str:
    net, fled = showdown.net, flees(rules, showdown.value) or flees(rules, showdown.dealer_value)
    key = (
        "tell_win" if net > 0 else "tell_loss" if net < 0 else "tell_fled" if fled else "tell_push"
    )
    return text(key, points=as_points(abs(net)))


def special_in(rules: Rules, name: str, text: Text) -> str:
    """Its name, and that it is 逃げ if it is."""
    named = special_name(name, text)
    return (
        text("fleeing", name=named)
        if flees(rules, HandValue(0, name)) and "逃げ" not in name
        else named
    )
