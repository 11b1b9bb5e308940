"""How a seat sizes its stakes: by the cards, or by what went before."""

import re
from typing import NamedTuple

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.rules import MAX_POINTS
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import items, keyword, share, whole_number
from oichokabu.strategy.stake_chart import StakeChart

KELLY, TO_WIN, TO_GOAL = "kelly", "to-win", "to-goal"


class Staking(NamedTuple):
    """`multiple` scales the seat's own stake, which is 1 unless a seat file says more."""

    label: str
    multiple: int = 1
    fraction: float = 0.0  # of the bankroll or chips, over all of a round's bets
    doubles: bool = False  # after a loss; a win goes back to `multiple`
    cards: tuple[tuple[int, int], ...] = ()  # field cards, each with its stake
    spread: tuple[int, ...] = ()  # the stake on a bet that is not worth making, and on one that is
    chart: StakeChart | None = None  # from a file. `to-win` and `to-goal` get theirs from a study

    @property
    def charted(self) -> bool:
        return self.chart is not None or self.label in (TO_WIN, TO_GOAL)

    @property
    def takes_a_share(self) -> bool:
        return bool(self.fraction) or self.label == KELLY

    @property
    def progresses(self) -> bool:
        """Whether the stakes depend on earlier rounds."""
        return self.doubles or self.takes_a_share or self.charted

    @property
    def by_cards(self) -> bool:
        return bool(self.cards or self.spread)

    def by_card(self, otherwise: int) -> list[int]:
        return [dict(self.cards).get(card, otherwise) for card in CARD_VALUES]

    @property
    def at_the_start(self) -> "Staking":
        """Less any progression."""
        return Staking(f"flat:{self.multiple}", self.multiple) if self.progresses else self


FLAT = Staking("flat:1")


def staking_rule(given: object) -> Staking:
    """`kelly` is left without its fraction, which depends on the table."""
    word = keyword(str(given))
    kind, colon, value = (part.strip() for part in word.partition(":"))
    with located(shown(given)):
        if kind in ("flat", "double"):
            multiple = whole_number(value, 1, MAX_POINTS) if colon else 1
            return Staking(f"{kind}:{multiple}", multiple, doubles=kind == "double")
        if kind == "fraction":
            if not 0 < (fraction := share(value)) <= 1:
                raise InputError(
                    "write a share of the bankroll, as in fraction:0.05 or fraction:5%."
                )
            return Staking(f"fraction:{fraction:g}", fraction=fraction)
        if kind == "cards":
            return _by_card(value)
        if kind == "spread":
            return _spread(value)
    if word in (KELLY, TO_WIN, TO_GOAL):
        return Staking(word)
    raise InputError(
        "{given} is not known. Write flat or flat:N for N points, cards:1=30,4=20 for stakes by "
        "the field card, spread:1-30 for more on a good bet, double or double:N for a martingale, "
        "fraction:F for a share of the bankroll (half Kelly too), kelly, to-goal, to-win, or "
        "FILE.csv for a stake chart.",
        given=shown(given),
    )


def _by_card(value: str) -> Staking:
    pairs = [each.split("=") for each in items(re.sub(" ?= ?", "=", value))]
    if not pairs or any(len(each) != 2 for each in pairs):
        raise InputError("write each field card with its stake, as in cards:1=30,4=20.")
    with located(say("a card")):
        cards = [whole_number(card, 1, 10) for card, _ in pairs]
    with located(say("a stake")):
        stakes = [whole_number(stake, 0, MAX_POINTS) for _, stake in pairs]
    if len(set(cards)) < len(cards):
        raise InputError("a card is there twice. List each once.")
    by_card = tuple(sorted(zip(cards, stakes, strict=True)))
    return Staking("cards:" + ",".join(f"{card}={stake}" for card, stake in by_card), cards=by_card)


def _spread(value: str) -> Staking:
    parts = re.split("[-~〜–]", value)
    stakes = tuple(whole_number(each, 0, MAX_POINTS) for each in parts) if len(parts) == 2 else ()
    if not stakes or stakes[0] > stakes[1] or not stakes[1]:
        raise InputError("write the low stake and then the high one, as in spread:1-30.")
    return Staking(f"spread:{stakes[0]}-{stakes[1]}", spread=stakes)
