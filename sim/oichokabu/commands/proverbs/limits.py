"""The proverb that is a rule: the limits on when a player may draw."""

import numpy as np

from oichokabu.commands.proverbs.entry import Advice, Panel, Ruling, better_choice
from oichokabu.commands.proverbs.evidence import Evidence, Quantity
from oichokabu.commands.proverbs.hands import plain_pairs
from oichokabu.game.cards import TOTALS
from oichokabu.game.round import TIE
from oichokabu.game.rulebook import changed
from oichokabu.output.numbers import share
from oichokabu.output.progress import SILENT
from oichokabu.output.text import Phrase
from oichokabu.solvers.lone_bet import NO_LIMITS
from oichokabu.solvers.solver import Solver


class ShichikenHikinashi(Advice):
    id, text = "shichiken-hikinashi", "七賢引きなし"
    english = "Never draw on seven"

    def effect(self, table: Evidence) -> Quantity:
        return self._on(table, 7)

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        costs = {
            name: self._cost(table, name).value for name in ("stand", "draw") if not table.several
        }
        findings = [
            Phrase(f"cost_{k}", cost=share(each)) for k, each in costs.items() if each > TIE
        ]
        findings = findings or [Phrase("one_seat" if table.several else "free")]
        sevens = plain_pairs(table.space("player"), 7)
        if table.space("player").must_stand[sevens].all():
            key = "no_regret" if effect.value >= 0 else "regret"
            advice = Phrase(key, gain=share(abs(effect.value)))
        else:
            findings.append(Phrase("not_in_force"))
            chooses = (sevens & table.space("player").has_choice).any()
            advice = better_choice(table, sevens, 7) if chooses else Phrase("advice_none")
        return Ruling(self.verdict(table, effect), findings, advice, effect.value)

    def panels(self, table: Evidence) -> list[Panel]:
        gaps = {total: self._on(table, total) for total in TOTALS}
        by_total = Panel("by_total", gaps, by="total_axis", subject=[3, 7], stand_minus_draw=True)
        if table.several:
            return [by_total]
        solver, costs = table.solver, {}
        for name, key in (("stand", "player.must_stand_from"), ("draw", "player.must_draw_below")):
            lifted = Solver(changed(table.rules, {key: NO_LIMITS[key]}), SILENT)
            adapting = lifted.game_value(field_aware=False) - solver.game_value(field_aware=False)
            costs[Phrase(f"must_{name}")] = self._cost(table, name)
            costs[Phrase(f"must_{name}_adapting")] = Quantity(round(adapting, 12) + 0.0)
        return [by_total, Panel("costs", costs, "cost")]

    def _on(self, table: Evidence, total: int) -> Quantity:
        return table.stand_minus_draw(table.unlimited(plain_pairs(table.space("player"), total)))

    def _cost(self, table: Evidence, forced: str) -> Quantity:
        """What a player who broke that limit wherever it paid would gain on each bet."""
        space = table.space("player")
        worth = table.enumerated.worth("player").as_seen(space, field_aware=False)
        gain = worth.draw - worth.stand if forced == "stand" else worth.stand - worth.draw
        views = table.unlimited(space.must_stand if forced == "stand" else space.must_draw).views
        return Quantity(round(float((np.maximum(gain, 0) * views).sum()), 14))
