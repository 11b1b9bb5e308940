"""One blind bet on the same uniform decks, as it is played or with one side's choice forced."""

from dataclasses import replace
from typing import Literal

import numpy as np

from oichokabu.game.hands import Side
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import Rules
from oichokabu.strategy.bet_policy import BetTable
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable
from oichokabu.strategy.seating import SeatedPlayer, Seating
from oichokabu.strategy.space import Space

Action = Literal["stand", "draw"]

NO_LIMITS: dict[str, object] = {"player.must_draw_below": 0, "player.must_stand_from": 10}


def lone_bet(rules: Rules, player: DrawPolicy, dealer: DrawPolicy) -> Seating:
    # Burnt cards change no value here, and could leave no room for a forced third card. A forced
    # choice would change a carried deck, and with it every later round.
    plain_deck = changed(rules, UNIFORM_DECK | {"table.burn": "none"})
    return Seating(plain_deck, (SeatedPlayer("", 1, BetTable.blind([1]), player),), dealer)


def forced(seating: Seating, side: Side, action: Action) -> Seating:
    """The side always acts so. The player does it even where the rules' limits forbid it."""
    rules = changed(seating.rules, NO_LIMITS if side == "player" else {})
    always = DrawTable.limited(action, Space(rules, side), np.array(float(action == "draw")))
    if side == "dealer":
        return replace(seating, dealer=always)
    return replace(seating, rules=rules, players=(replace(seating.players[0], draw=always),))


def dealer_has_an_answer(player: Space, action: Action) -> bool:
    """A dealer's policy is never asked about an action that no hand on some field card may take."""
    return not (player.must_draw if action == "stand" else player.must_stand).all(axis=1).any()
