"""A checkpoint of an earlier format, rewritten as today's when it is read."""

from itertools import permutations
from typing import Any

from oichokabu.game.cards import Cards
from oichokabu.game.hands import Side, fits
from oichokabu.game.rulebook import load_rules
from oichokabu.game.rules import Rules
from oichokabu.game.views import VIEWS
from oichokabu.inputs.errors import InputError

FORMAT_VERSION = 3

Header = dict[str, Any]


def migrated(header: Header) -> Header:
    if header["version"] > FORMAT_VERSION:
        raise InputError("it was saved by a later release. Upgrade oichokabu to go on with it.")
    if header["version"] < 2:
        header = header | {"stakings": ["flat:1"] * len(header["stakes"])}
    if header["version"] < 3:
        rules = load_rules({"base": "plain"} | header["rules"])
        hands = header["rules"]["special"]
        hands = {name: hand | _without_fled_cards(rules, name) for name, hand in hands.items()}
        header = header | {"rules": header["rules"] | {"special": hands}}
    return header


def _without_fled_cards(rules: Rules, name: str) -> dict[str, Any]:
    """Before format 3, a stronger 逃げ took the cards that it shared with a hand that pays.

    The same game is now one in which that hand does not have those cards.
    """
    hand = rules.special[name]
    stronger = [e for e in rules.special.values() if not e.pays and e.strength > hand.strength]
    orders = sorted({order for cards in hand.cards for order in permutations(cards)})

    def held(side: Side) -> list[Cards]:
        return [cards for cards in orders if fits(hand, side, cards)]

    left = {
        side: [cards for cards in held(side) if not any(fits(e, side, cards) for e in stronger)]
        for side in VIEWS
    }
    if not hand.can_win or all(left[side] == held(side) for side in VIEWS):
        return {}
    if not (holders := [side for side in VIEWS if left[side]]):
        return {"enabled": False}
    if len(holders) > 1 and left["player"] != left["dealer"]:
        raise InputError(
            "it was dealt when some hands of {name} counted as 逃げ, and they now count as {name}. "
            "Finish it with oichokabu 0.1, or name a new file.",
            name=name,
        )
    side = holders[0]
    fewer = {} if left[side] == held(side) else {"cards": left[side], "ordered": True}
    return {"holder": "both" if len(holders) > 1 else side} | fewer
