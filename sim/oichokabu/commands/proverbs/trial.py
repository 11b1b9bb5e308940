"""One proverb before one table, and before others for comparison."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from oichokabu.analysis.solver import Solver
from oichokabu.commands.proverbs.entry import NOT_APPLICABLE, Panel, Proverb, Ruling
from oichokabu.commands.proverbs.enumerated import Enumerated
from oichokabu.commands.proverbs.evidence import Evidence, Quantity
from oichokabu.commands.proverbs.simulated import Simulated
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.output.progress import SILENT, Bars
from oichokabu.output.text import Phrase
from oichokabu.policy.draw import EQUILIBRIUM, stand_on
from oichokabu.policy.requests import SeatingRequest
from oichokabu.policy.seating import Seating
from oichokabu.policy.space import DrawPolicy, Space
from oichokabu.running.options import Options
from oichokabu.running.request import read_request

# two-card-dealer is left out: its dealer has no choices, and it is no guide to other tables.
COMPARED_PRESETS = ("plain", "kabufuda", "hanafuda", "yakuza")
COMPARED_DEALERS = (5, 6, 7)

# A situation rarer than this gets more rounds in proportion, up to a limit.
RARE, MOST_TIMES = 1 / 150, 16


class Setting(NamedTuple):
    """Another table: a preset with equilibrium play, or the same rules with another dealer."""

    varies: str
    name: str
    table: Evidence


class Elsewhere(NamedTuple):
    varies: str
    name: str
    exact: float
    verdict: str
    depends_on: str | None
    narrow: bool


@dataclass(frozen=True)
class Trial:
    proverb: Proverb
    effect: Quantity
    ruling: Ruling
    panels: list[Panel]
    elsewhere: list[Elsewhere]


def put_on_trial(
    proverb: Proverb, exact: Evidence, dealt: Simulated, others: list[Setting]
) -> Trial:
    elsewhere = []
    for varies, name, other in others:
        effect, ruling = judged(proverb, other)
        elsewhere.append(
            Elsewhere(varies, name, effect.exact, ruling.verdict, ruling.depends_on, ruling.narrow)
        )
    if not (effect := proverb.effect(exact)).arises:
        return Trial(proverb, *judged(proverb, exact), [], elsewhere)
    # Powers of two, so that proverbs of like rarity share their runs.
    times = min(2 ** max(math.ceil(math.log2(RARE / effect.frequency)), 0), MOST_TIMES)
    table = Evidence(exact.enumerated, exact.margin, dealt.longer(times))
    panels = [
        panel._replace(rows=rows)
        for panel in proverb.panels(table)
        if (rows := {label: each for label, each in panel.rows.items() if each.arises})
    ]
    return Trial(proverb, *judged(proverb, table), panels, elsewhere)


def judged(proverb: Proverb, table: Evidence) -> tuple[Quantity, Ruling]:
    effect = proverb.effect(table)
    if effect.arises:
        return effect, proverb.ruling(table, effect)
    return effect, Ruling(
        NOT_APPLICABLE, [proverb.why_not(table)], Phrase("advice_none"), threshold=math.nan
    )


def exact_evidence(request: SeatingRequest, margin: float, bars: Bars) -> tuple[Seating, Evidence]:
    solver = Solver(request.rules, bars)
    seating = solver.seat(request)
    return seating, Evidence(Enumerated(solver, seating), margin)


def other_settings(request: SeatingRequest, margin: float, bars: Bars) -> list[Setting]:
    """All with a uniform shuffle, so that every figure is exact."""
    settings = [Setting("rules", name, _preset_table(name)) for name in COMPARED_PRESETS]
    uniform = request._replace(rules=changed(request.rules, UNIFORM_DECK))
    dealers: list[DrawPolicy | str] = [EQUILIBRIUM]
    dealers += (stand_on(total, Space(uniform.rules, "dealer")) for total in COMPARED_DEALERS)
    for dealer in dealers:
        seating, table = exact_evidence(uniform._replace(dealer=dealer), margin, bars)
        settings.append(Setting("dealer", seating.dealer.label, table))
    return settings


@cache
def _preset_table(name: str) -> Evidence:
    return exact_evidence(read_request(Options(rules=name)), float(Options.margin), SILENT)[1]
