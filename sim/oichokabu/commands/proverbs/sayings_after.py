"""A user's saying about the round before, such as 親が勝った後は張るな."""

from itertools import product

import numpy as np

from oichokabu.commands.proverbs.entry import (
    FAILS,
    HOLDS,
    NO_EFFECT,
    Panel,
    Ruling,
    above_zero,
    estimate_of,
)
from oichokabu.commands.proverbs.evidence import NEVER, Evidence, Quantity
from oichokabu.commands.proverbs.sayings import OPPOSITE, Saying, described
from oichokabu.game.cards import SPECIAL_NAMES
from oichokabu.game.hands import HandValue
from oichokabu.game.round import TIE
from oichokabu.game.rules import PLAIN, Rules
from oichokabu.game.views import PREVIOUS_KEYS
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import one_of
from oichokabu.output.numbers import plus_minus, share
from oichokabu.output.text import Phrase
from oichokabu.stats.cases import every_hand
from oichokabu.stats.verdicts import is_real
from oichokabu.strategy.sayings.entries import Condition, SayingEntry


class SayingAfter(Saying):
    """The effect is what the advice gains after such a round, minus what it gains after another.

    Or "never bet after he wins" would hold at every table where one had better never bet.
    """

    telling_findings = 1

    def __init__(self, entry: SayingEntry, rules: Rules) -> None:
        before, now = (
            [{k: v for k, v in each.items() if (k in PREVIOUS_KEYS) == past} for each in entry.when]
            for past in (True, False)
        )
        super().__init__(entry.model_copy(update={"when": now}), rules)
        self._when = entry.when
        with located("when"):
            if any(one | other not in entry.when for one, other in product(before, now)):
                raise InputError(
                    "these cases differ both in the round before and in the cards. Give each a "
                    "saying of its own."
                )
            self._before = [_with_known_hands(each, rules) for each in before]

    @property
    def claim(self) -> Phrase:
        words = self._actions(self.entry.action)
        return Phrase("claim_after", when=described(self._when), **words)

    def effect(self, table: Evidence) -> Quantity:
        after, otherwise = self._gaps(table)
        if not (after.arises and otherwise.arises):
            return NEVER
        return after - otherwise

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        verdict, gaps = above_zero(effect, table.margin), self._gaps(table)
        action, arises = self.entry.action, Phrase("arises", often=share(gaps[0].frequency))
        after, otherwise = map(estimate_of, gaps)
        gain = after.value if (dealt := np.isnan(effect.exact)) else gaps[0].exact
        better = self._actions(action if gain > 0 else OPPOSITE[action])
        advice = Phrase("advice_regardless" if verdict == NO_EFFECT else "advice_after", **better)
        if not dealt:
            return Ruling(
                verdict,
                [Phrase("no_link"), arises],
                advice if abs(gain) > TIE else Phrase("either"),
                0.0,
            )
        gains = {
            "after": plus_minus(after.value, after.half_width),
            "otherwise": plus_minus(otherwise.value, otherwise.half_width),
        }
        findings = [
            Phrase(f"own_{verdict}", margin=share(table.margin)),
            Phrase("gains_after", **gains, **self._actions(action)),
            arises,
        ]
        value, _, half_width = estimate_of(effect)
        lead = abs(value) - half_width if verdict in (HOLDS, FAILS) else np.nan
        return Ruling(
            verdict, findings, advice if is_real(after) else Phrase("advice_more_rounds"), lead
        )

    def panels(self, table: Evidence) -> list[Panel]:
        rows = dict(
            zip((Phrase("after_that"), Phrase("after_other")), self._gaps(table), strict=True)
        )
        return [Panel("by_round_before", rows, subject=list(rows)[:1])]

    def why_not(self, table: Evidence) -> Phrase:
        arises = self._gap(table.unsimulated, every_hand).arises
        return Phrase("nothing_to_compare") if arises else super().why_not(table)

    def needs_lone_bet(self, table: Evidence) -> bool:
        return True

    def _gaps(self, table: Evidence) -> list[Quantity]:
        """The advised action minus the other: after such a round, and after any other."""
        gaps = table.by_round_before(
            self._fits, self._situation(table), betting=self.entry.about_betting
        )
        return [each if self.entry.action in ("stand", "bet") else -each for each in gaps]

    def _fits(self, hand: HandValue, result: str) -> bool:
        facts = dict(zip(PREVIOUS_KEYS, (result, hand.special or PLAIN, hand.total), strict=True))
        return any(
            all(facts[key] in values for key, values in each.items()) for each in self._before
        )


def _with_known_hands(condition: Condition, rules: Rules) -> Condition:
    if "previous_special" not in condition:
        return condition
    held = [name for name, hand in rules.special.items() if hand.holder != "player"]
    names = {SPECIAL_NAMES.get(each, each): each for each in held} | {
        each: each for each in (*held, PLAIN)
    }
    with located("previous_special"):
        given = [
            names.get(str(each)) or names[one_of(each, names)]
            for each in condition["previous_special"]
        ]
    return condition | {"previous_special": list(given)}
