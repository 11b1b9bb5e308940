"""What an entry of the catalogue is, and the verdicts that entries share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from oichokabu.commands.proverbs.evidence import NEVER, Evidence, Quantity
from oichokabu.commands.proverbs.hands import each_pair
from oichokabu.game.round import TIE
from oichokabu.output.numbers import plus_minus, share
from oichokabu.output.text import Phrase, series
from oichokabu.stats.estimate import CONFIDENCE, Estimate
from oichokabu.stats.verdicts import is_real, verdict
from oichokabu.strategy.space import Mask, Situation

HOLDS, FAILS, DEPENDS, NO_EFFECT = "holds", "fails", "depends", "no-effect"
INCONCLUSIVE, NOT_A_CLAIM, NOT_APPLICABLE = "inconclusive", "not-a-claim", "not-applicable"
VERDICTS = HOLDS, FAILS, DEPENDS, NO_EFFECT, INCONCLUSIVE, NOT_A_CLAIM, NOT_APPLICABLE

# A call is narrow if moving the deciding figure by less than this would turn it.
NARROW = 0.01
# All that the catalogue can leave to simulation alone, so that a verdict is the same whichever
# proverbs are asked for: 13 about decks, and 14 claims each at the user's seats and at four.
# Their intervals hold together, by Bonferroni's inequality.
SIMULATED_TESTS = 13 + 2 * 14
TOGETHER = 1 - (1 - CONFIDENCE) / SIMULATED_TESTS


class Ruling(NamedTuple):
    verdict: str
    findings: list[Phrase]
    advice: Phrase
    lead: float = math.nan  # how far the deciding figure is from turning the verdict
    threshold: float = 0.0  # what the effect is held against; NaN if nothing
    depends_on: str | None = None
    rests_on: tuple[Quantity, ...] = ()  # the figures that decide it, beside the effect
    beside: Phrase | None = None  # what the effect would mislead without
    beside_value: float = math.nan  # that figure, if it is in the effect's unit

    @property
    def narrow(self) -> bool:
        """An exact tie is no call at all, rather than a narrow one."""
        return TIE < abs(self.lead) < NARROW


class Panel(NamedTuple):
    """A table, and a part of the figure. `key` is its title's; `subject` the proverb's own rows."""

    key: str
    rows: Mapping[Any, Quantity]
    unit: str = "gain"
    by: str | None = None  # the key of what short labels stand for
    subject: Iterable[object] = ()
    line: float = math.nan
    stand_minus_draw: bool = False


class Proverb(ABC):
    """Its words are in `en.toml` and `ja.toml`, in the section named after its id."""

    id: str
    text: str
    english = ""  # a short rendering, for readers who have no Japanese
    other_texts: tuple[str, ...] = ()
    unit = "gain"
    by_cards = True  # a claim about decks weighs its own errors
    telling_panels = 1  # how many of the first panels the verdict rests on
    telling_findings = 0  # how many of the first findings explain the verdict, if the effect cannot

    @abstractmethod
    def effect(self, table: Evidence) -> Quantity:
        """The one figure that stands for the claim."""

    @abstractmethod
    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        """Asked only if the effect arises."""

    def verdict(self, table: Evidence, effect: Quantity) -> str:
        """The ruling's. A proverb whose findings and advice are slow to work out gives it apart."""
        return self.ruling(table, effect).verdict

    @abstractmethod
    def panels(self, table: Evidence) -> list[Panel]:
        """What else to show. Rows that never arise are left out."""

    def why_not(self, table: Evidence) -> Phrase:
        """Asked only if the effect does not arise."""
        return Phrase("cannot_arise")

    def reason(self, effect: Quantity, ruling: Ruling) -> list[Phrase]:
        """Why the verdict is what it is, in a sentence or two."""
        if self.telling_findings or ruling.verdict in (INCONCLUSIVE, NOT_APPLICABLE):
            return ruling.findings[: self.telling_findings or 1]
        size = share(abs(effect.value))
        if math.isnan(effect.exact):
            size = plus_minus(abs(effect.value), estimate_of(effect).half_width, signed=False)
        if self.unit == "chance":
            return [Phrase("reason", chance=size)]
        way = "tie" if abs(effect.value) <= TIE else "up" if effect.value > 0 else "down"
        return [Phrase(f"reason_{way}", gain=size)]

    def needs_lone_bet(self, table: Evidence) -> bool:
        """Whether the evidence of several bets cannot speak to it."""
        return False

    @property
    def wording(self) -> str:
        return self.id

    @property
    def meaning(self) -> Phrase | str:
        return Phrase("meaning")

    @property
    def claim(self) -> Phrase:
        return Phrase("claim")


class Advice(Proverb):
    """It holds if what it advises gains more than the other choice."""

    def verdict(self, table: Evidence, effect: Quantity) -> str:
        return above_zero(effect, table.margin)


class GuessingProverb(Proverb):
    """About what the dealer can make of a hand whose second card he does not see."""

    def effect(self, table: Evidence) -> Quantity:
        return NEVER if table.rules.player.second_card == "open" else self._effect(table)

    def why_not(self, table: Evidence) -> Phrase:
        shown = table.rules.player.second_card == "open"
        return Phrase("nothing_to_guess") if shown else super().why_not(table)

    @abstractmethod
    def _effect(self, table: Evidence) -> Quantity: ...


def estimate_of(quantity: Quantity) -> Estimate:
    """Its interval is widened for the number of tests if no exact value stands behind it."""
    if quantity.sampled is None:
        return Estimate()
    return quantity.sampled.estimate(TOGETHER if math.isnan(quantity.exact) else CONFIDENCE)


def above_zero(effect: Quantity, margin: float) -> str:
    """The verdict on a claim that the effect is above 0."""
    if not math.isnan(effect.exact):
        return NO_EFFECT if abs(effect.value) <= TIE else HOLDS if effect.value > 0 else FAILS
    if is_real(estimate := estimate_of(effect)):
        return HOLDS if estimate.value > 0 else FAILS
    return verdict(estimate, margin)


def holds_if(true: bool) -> str:
    return HOLDS if true else FAILS


def better_choice(table: Evidence, pairs: Mask, hand: object) -> Phrase:
    """On average, and with the pairs, or the dealer's open cards, that reverse it."""
    known, situation = table.unsimulated, table.free("player", pairs)
    gap = known.stand_minus_draw(situation).value
    action = "either" if abs(gap) <= TIE else "stand" if gap > 0 else "draw"
    advice = Phrase(f"advise_{action}", hand=hand, gain=share(abs(gap)))
    if action == "either":
        return advice

    def reversing(parts: Mapping[Any, Situation]) -> list[Any]:
        gaps = {name: known.stand_minus_draw(each).value for name, each in parts.items()}
        return [name for name, each in gaps.items() if each * math.copysign(1, gap) < -TIE]

    # With several bets, the figures for one pair are too rough to name an exception by.
    by_pair = (
        {} if table.several else {k: table.free("player", v) for k, v in each_pair(pairs).items()}
    )
    by_card = table.by_open_card(situation)
    if cards := reversing(by_card):
        advice = Phrase(f"advise_{action}_unless", hand=hand, cards=series(cards, "or"))
    elif not by_card and (others := reversing(by_pair)):
        advice = Phrase(f"advise_{action}_but", hand=hand, pairs=series(others, "and"))
    if by_card and any(reversing(table.by_open_card(each)) != cards for each in by_pair.values()):
        advice = Phrase("advise_by_chart", advice=advice)
    return advice


def one_in(chance: float) -> Phrase:
    if not 0 < chance <= 0.25:
        return Phrase("of_the_time", share=share(chance))
    return Phrase("once_in", times=round(1 / chance))
