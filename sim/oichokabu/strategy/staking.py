"""How a seat sizes its stakes: by a table of its views, or by its history."""

import re
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import OWN_STAKE
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import items, keyword, share, whole_number
from oichokabu.strategy.stake_chart import StakeChart

KELLY, TO_WIN, TO_GOAL, CHART = "kelly", "to-win", "to-goal", "chart"
_OWN_STAKES = (OWN_STAKE,) * len(CARD_VALUES)


@dataclass(frozen=True)
class StakeTable:
    """The stake on each field card, for a bet that is not worth making and for one that is.

    `label` is only for printing, and `kind` is the word that it was asked for by. `multiple`
    scales the seat's own stake, which is 1 unless a seat file says more.
    """

    progresses: ClassVar[bool] = False
    charted: ClassVar[bool] = False

    label: str = field(compare=False)
    kind: str
    multiple: int = 1
    on_bad: tuple[int, ...] = _OWN_STAKES
    on_good: tuple[int, ...] = _OWN_STAKES

    @classmethod
    def flat(cls, multiple: int = 1) -> "StakeTable":
        return cls(f"flat:{multiple}", "flat", multiple)

    @property
    def at_the_start(self) -> "StakeTable":
        return self

    @property
    def by_cards(self) -> bool:
        return not self.on_bad == self.on_good == _OWN_STAKES

    @property
    def by_worth(self) -> bool:
        return self.on_bad != self.on_good

    @property
    def uses_seats_stake(self) -> bool:
        return OWN_STAKE in self.on_bad

    @property
    def may_pass(self) -> bool:
        return 0 in self.on_bad

    def stakes(self, own: int) -> NDArray[np.int32]:
        """As [whether the bet is worth more than 0, field card]."""
        table = np.array([self.on_bad, self.on_good], np.int32)
        return np.where(table == OWN_STAKE, np.int32(own), table)


@dataclass(frozen=True)
class Progression:
    """Stakes that follow earlier rounds. `label`, `kind` and `multiple` are as for a table.

    `kelly` gets its fraction from a study, and `to-win` and `to-goal` their charts.
    """

    progresses: ClassVar[bool] = True

    label: str = field(compare=False)
    kind: str
    multiple: int = 1
    doubles: bool = False  # after a loss; a win goes back to `multiple`
    fraction: float = 0.0  # of the bankroll or chips, over all of a round's bets
    chart: StakeChart | None = None

    @property
    def at_the_start(self) -> StakeTable:
        return StakeTable.flat(self.multiple)

    @property
    def charted(self) -> bool:
        return self.kind in (CHART, TO_WIN, TO_GOAL)

    @property
    def uses_seats_stake(self) -> bool:
        return self.doubles

    @property
    def may_pass(self) -> bool:
        """A share is of money that can run out."""
        return not self.doubles


Staking = StakeTable | Progression
FLAT = StakeTable.flat()


def progression_of(staking: Staking) -> Progression:
    """A table has one that never moves."""
    return staking if isinstance(staking, Progression) else Progression("", staking.kind)


def staking_rule(given: object) -> Staking:
    word = keyword(str(given))
    kind, colon, value = (part.strip() for part in word.partition(":"))
    with located(shown(given)):
        if kind in ("flat", "double"):
            multiple = whole_number(value, 1, MAX_POINTS) if colon else 1
            if kind == "flat":
                return StakeTable.flat(multiple)
            return Progression(f"double:{multiple}", kind, multiple, doubles=True)
        if kind == "fraction":
            if not 0 < (fraction := share(value)) <= 1:
                raise InputError(
                    "write a share of the bankroll, as in fraction:0.05 or fraction:5%."
                )
            return Progression(f"fraction:{fraction:g}", kind, fraction=fraction)
        if kind == "cards":
            return _by_card(value)
        if kind == "spread":
            return _spread(value)
    if word in (KELLY, TO_WIN, TO_GOAL):
        return Progression(word, word)
    raise InputError(
        "{given} is not known. Write flat or flat:N for N points, cards:1=30,4=20 for stakes by "
        "the field card, spread:1-30 for more on a good bet, double or double:N for a martingale, "
        "fraction:F for a share of the bankroll (half Kelly too), kelly, to-goal, to-win, or "
        "FILE.csv for a stake chart.",
        given=shown(given),
    )


def _by_card(value: str) -> StakeTable:
    pairs = [each.split("=") for each in items(re.sub(" ?= ?", "=", value))]
    if not pairs or any(len(each) != 2 for each in pairs):
        raise InputError("write each field card with its stake, as in cards:1=30,4=20.")
    with located(say("a card")):
        cards = [whole_number(card, 1, 10) for card, _ in pairs]
    with located(say("a stake")):
        stakes = [whole_number(stake, 0, MAX_POINTS) for _, stake in pairs]
    if len(set(cards)) < len(cards):
        raise InputError("a card is there twice. List each once.")
    named = dict(sorted(zip(cards, stakes, strict=True)))
    by_card = tuple(named.get(card, OWN_STAKE) for card in CARD_VALUES)
    label = "cards:" + ",".join(f"{card}={stake}" for card, stake in named.items())
    return StakeTable(label, "cards", on_bad=by_card, on_good=by_card)


def _spread(value: str) -> StakeTable:
    parts = re.split("[-~〜–]", value)
    stakes = tuple(whole_number(each, 0, MAX_POINTS) for each in parts) if len(parts) == 2 else ()
    if not stakes or stakes[0] > stakes[1] or not stakes[1]:
        raise InputError("write the low stake and then the high one, as in spread:1-30.")
    low, high = ((each,) * len(CARD_VALUES) for each in stakes)
    return StakeTable(f"spread:{stakes[0]}-{stakes[1]}", "spread", on_bad=low, on_good=high)
