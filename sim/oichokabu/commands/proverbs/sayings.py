"""A user's own saying, as one more entry to put on trial."""

from functools import reduce
from itertools import starmap

import numpy as np

from oichokabu.commands.proverbs.drawing import both_choices
from oichokabu.commands.proverbs.entry import Advice, Panel, Ruling
from oichokabu.commands.proverbs.evidence import Evidence, Quantity
from oichokabu.commands.proverbs.hands import each_pair, each_third_card, having
from oichokabu.game.cards import CARD_VALUES, TOTALS
from oichokabu.game.hands import Side
from oichokabu.game.round import TIE
from oichokabu.game.rules import PLAIN, Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.output.names import special_label
from oichokabu.output.numbers import share
from oichokabu.output.text import Phrase, series
from oichokabu.stats.cases import Column, every_hand, gain, holding
from oichokabu.strategy.functions import function_label
from oichokabu.strategy.sayings.entries import Condition, SayingEntry
from oichokabu.strategy.sayings.situations import decided, matching, views_of
from oichokabu.strategy.space import (
    PAIR_TOTALS,
    Situation,
    Space,
    heeds_field,
)

_MOST_PAIRS_SHOWN = 12
OPPOSITE = {"stand": "draw", "draw": "stand", "bet": "pass", "pass": "bet"}


class Saying(Advice):
    """The effect is the advised action minus the other one, to the side that decides."""

    def __init__(self, entry: SayingEntry, rules: Rules) -> None:
        self.id, self.text, self.entry = entry.id, entry.text or entry.id, entry
        self._side: Side = "player" if entry.side == "player" else "dealer"
        with located("when"):
            own = self._tabulated(space := Space(rules, self._side))
        self._situations = {rules.model_dump_json(): own}
        self._words = {"stand": "flee"} if space.only_flees(own.views) else {}

    @property
    def wording(self) -> str:
        return "saying"

    @property
    def meaning(self) -> str:
        return self.entry.meaning

    @property
    def claim(self) -> Phrase:
        entry = self.entry
        when = self._function() if callable(entry.when) else described(entry.when)
        key = "claim_bet" if entry.about_betting else f"claim_{self._side}"
        return Phrase(key, when=when, **self._actions(entry.action))

    def effect(self, table: Evidence) -> Quantity:
        return self._gap(table, every_hand)

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        action, parts = self.entry.action, self._parts(table)
        better = action if effect.value > 0 else OPPOSITE[action]
        advice = Phrase(
            f"advice_{self._side}", gain=share(abs(effect.value)), **self._actions(better)
        )
        if abs(effect.value) <= TIE:
            advice = Phrase("either")
        findings = [Phrase("arises", often=share(effect.frequency))]
        for part in parts:
            against = [
                k for k, each in part.rows.items() if each.value * np.sign(effect.value) < -TIE
            ]
            if against:
                findings.append(Phrase(f"except_{part.by}", cases=series(against, "or")))
        if left_out := self._left_out(table.space(self._side)):
            findings.append(Phrase("left_out", pairs=series(left_out, "and")))
        return Ruling(self.verdict(table, effect), findings, advice, effect.value)

    def reason(self, effect: Quantity, ruling: Ruling) -> list[Phrase]:
        """The effect is an average, so any cases that go the other way belong beside it."""
        blind = [Phrase("any_column")] * (self.entry.about_betting and not self.entry.looks_back)
        others = [each for each in ruling.findings if each.key.startswith("except_")]
        return [*super().reason(effect, ruling), *blind, *others]

    def panels(self, table: Evidence) -> list[Panel]:
        situation = self._situation(table)
        if not self.entry.about_betting:
            return [both_choices(table, situation, self.entry.action), *self._parts(table)]
        rows = {Phrase("there"): table.backing(situation), Phrase("blind"): table.mean(gain)}
        return [Panel("bets", rows, subject=list(rows)[:1]), *self._parts(table)]

    def why_not(self, table: Evidence) -> Phrase:
        space, when = table.space(self._side), self.entry.when
        hidden = {name for name, values in space.axes.items() if values == (None,)}
        hidden |= {"player_total"} if "player_second" in hidden else set()
        if callable(when):
            return super().why_not(table)
        if all(hidden & each.keys() for each in when):
            return Phrase("hidden_card" if self._side == "player" else "hidden_second")
        chooses = self.entry.about_betting or self._situation(table).views.any()
        return Phrase("never_dealt" if chooses else "no_choice")

    def needs_lone_bet(self, table: Evidence) -> bool:
        return heeds_field(self._situation(table).views)

    def _actions(self, action: str) -> dict[str, Phrase]:
        actions = {"action": action, "other": OPPOSITE[action]}
        return {k: Phrase(f"to_{self._words.get(each, each)}") for k, each in actions.items()}

    def _gap(self, table: Evidence, where: Column, within: Situation | None = None) -> Quantity:
        measure = table.backing if self.entry.about_betting else table.stand_minus_draw
        gap = measure(within or self._situation(table), where)
        return gap if self.entry.action in ("stand", "bet") else -gap

    def _parts(self, table: Evidence) -> list[Panel]:
        situation = self._situation(table)
        views = situation.views
        parts: dict[object, Column]
        if self.entry.about_betting:
            by, parts = "field_axis", {card: having("field_card", card) for card in CARD_VALUES}
        elif self._side == "dealer":
            by, parts = "third_axis", each_third_card()
        elif (
            len(pairs := each_pair(views.reshape(-1, *PAIR_TOTALS.shape).max(axis=0)))
            <= _MOST_PAIRS_SHOWN
        ):
            by, parts = "pair_axis", {name: holding(pair) for name, pair in pairs.items()}
        else:
            by = "total_axis"
            parts = {each: holding(np.equal(PAIR_TOTALS, each)) for each in TOTALS}
        rows = {label: self._gap(table, where) for label, where in parts.items()}
        # These are in no tally, and each would need runs of its own.
        other = "open_card_axis"
        cases = table.by_open_card(situation) if self._side == "player" else {}
        if self._side == "dealer":
            other = "dealer_total_axis"
            cases = {
                each: situation._replace(views=views & (each == PAIR_TOTALS)) for each in TOTALS
            }
        exact = {k: self._gap(table.unsimulated, every_hand, each) for k, each in cases.items()}
        panels = (
            Panel("parts", rows, by=by, subject=rows),
            Panel("more_parts", exact, by=other, subject=exact),
        )
        return [each for each in panels if sum(row.arises for row in each.rows.values()) > 1]

    def _left_out(self, space: Space) -> list[str]:
        if callable(self.entry.when) or self.entry.about_betting:
            return []
        named = reduce(np.logical_or, (matching(each, space) for each in self.entry.when))
        dropped = named & space.has_choice & (decided(named.astype(np.float64), space) == 0)
        return list(each_pair(dropped.reshape(-1, *PAIR_TOTALS.shape).max(axis=0)))

    def _function(self) -> Phrase:
        name = function_label(self.entry.when)
        return Phrase("when_lambda" if name == "<lambda>" else "when_function", name=name)

    def _situation(self, table: Evidence) -> Situation:
        if (key := table.rules.model_dump_json()) not in self._situations:
            try:
                self._situations[key] = self._tabulated(table.space(self._side))
            except InputError:  # it was written for a table that shows other cards than this one
                self._situations[key] = table.free(self._side, PAIR_TOTALS < 0)
        return self._situations[key]

    def _tabulated(self, space: Space) -> Situation:
        return Situation(space.side, views_of(self.entry, space))


def described(conditions: list[Condition]) -> object:
    def spoken(name: str, value: object) -> object:
        if name == "previous_special":
            return Phrase("when_plain") if value == PLAIN else special_label(str(value))
        if name == "previous_result" or value is None:
            return Phrase(f"when_{value}".lower())
        return "-".join(map(str, value)) if isinstance(value, tuple) else value

    def clause(name: str, values: list[object]) -> Phrase:
        return Phrase(f"when_{name}", values=series([spoken(name, each) for each in values], "or"))

    cases = (
        reduce(lambda a, b: Phrase("when_and", a=a, b=b), starmap(clause, each.items()))
        for each in conditions
    )
    return reduce(lambda a, b: Phrase("when_or", a=a, b=b), cases)
