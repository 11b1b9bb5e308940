"""One proverb before one table, and before others for comparison."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from oichokabu.commands.proverbs.entry import (
    DEPENDS,
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    NO_EFFECT,
    NOT_APPLICABLE,
    Panel,
    Proverb,
    Ruling,
    estimate_of,
)
from oichokabu.commands.proverbs.enumerated import Enumerated
from oichokabu.commands.proverbs.evidence import Evidence, Quantity
from oichokabu.commands.proverbs.several_bets import SeveralBets
from oichokabu.commands.proverbs.simulated import Simulated
from oichokabu.execution.sampler import Sampler
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.inputs.errors import InputError
from oichokabu.output.progress import SILENT, Bars
from oichokabu.output.text import Phrase
from oichokabu.solvers.solver import Solver
from oichokabu.solvers.whole_table import table_equilibrium
from oichokabu.strategy.bet_policy import BetTable
from oichokabu.strategy.draw import EQUILIBRIUM, stand_on
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Space
from oichokabu.strategy.staking import FLAT
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table

# two-card-dealer is left out: its dealer has no choices, and it is no guide to other tables.
COMPARED_PRESETS = ("plain", "kabufuda", "hanafuda", "yakuza")
COMPARED_DEALERS = (5, 6, 7, 8)
FULL_TABLE = 4
# The table of four is dealt this share of the study's rounds, and never too few to tell.
_FULL_TABLES_SHARE, _FULL_TABLES_FEWEST = 1 / 8, 10**6

# A situation rarer than this gets more rounds in proportion, up to a limit.
RARE, MOST_TIMES = 1 / 150, 16


class Setting(NamedTuple):
    """Another table: a preset at equilibrium, or these rules with another dealer or four seats."""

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
    estimate: float  # these only where there is no exact value
    se: float
    low: float
    high: float
    threshold: float
    beside: Phrase | None


@dataclass(frozen=True)
class Trial:
    proverb: Proverb
    effect: Quantity
    ruling: Ruling
    reason: list[Phrase]
    panels: list[Panel]
    elsewhere: list[Elsewhere]


def put_on_trial(
    proverb: Proverb,
    exact: Evidence,
    dealt: Simulated,
    others: list[Setting],
    seated: Evidence | None,
) -> Trial:
    """`seated` is the user's table, if it has several bets."""
    elsewhere = [_elsewhere(proverb, each) for each in others]
    alone = seated is None or proverb.needs_lone_bet(exact)
    table = exact if alone or seated is None else seated
    if not (effect := proverb.effect(table)).arises:
        effect, ruling = judged(proverb, table)
        return Trial(proverb, effect, ruling, ruling.findings, [], elsewhere)
    if alone:
        # Powers of two, so that proverbs of like rarity share their runs.
        times = min(2 ** max(math.ceil(math.log2(RARE / effect.frequency)), 0), MOST_TIMES)
        table = Evidence(exact.enumerated, exact.margin, dealt.longer(times))
    panels = [
        panel._replace(rows=rows)
        for panel in proverb.panels(table)
        if (rows := {label: each for label, each in panel.rows.items() if each.arises})
    ]
    effect, ruling = judged(proverb, table)
    apart = [Phrase("judged_alone")] * (alone and seated is not None)
    reason = apart + proverb.reason(effect, ruling)
    ruling = ruling._replace(findings=apart + ruling.findings)
    return Trial(proverb, effect, ruling, reason, panels, elsewhere)


def _elsewhere(proverb: Proverb, setting: Setting) -> Elsewhere:
    varies, name, table = setting
    if table.several and proverb.needs_lone_bet(table):
        effect, ruling = judged(proverb, Evidence(table.enumerated, table.margin))
        # What a uniform shuffle does away with is gone at any table.
        if ruling.verdict not in (NO_EFFECT, NOT_APPLICABLE):
            effect, ruling = Quantity(), Ruling(INCONCLUSIVE, [], ruling.advice)
    else:
        effect, ruling = judged(proverb, table)
    dealt = estimate_of(effect)
    verdict = ruling.verdict, ruling.depends_on, ruling.narrow
    figures = dealt.value, dealt.se, dealt.low, dealt.high
    return Elsewhere(
        varies, name, effect.exact, *verdict, *figures, ruling.threshold, ruling.beside
    )


def judged(proverb: Proverb, table: Evidence) -> tuple[Quantity, Ruling]:
    effect = proverb.effect(table)
    if effect.arises:
        ruling = proverb.ruling(table, effect)
        return effect, _if_clear(ruling, effect) if table.several and proverb.by_cards else ruling
    if table.several and proverb.effect(Evidence(table.enumerated, table.margin)).arises:
        unseen = [Phrase("never_met")], Phrase("advice_more_rounds")
        return effect, Ruling(INCONCLUSIVE, *unseen, threshold=math.nan)
    return effect, Ruling(
        NOT_APPLICABLE, [proverb.why_not(table)], Phrase("advice_none"), threshold=math.nan
    )


def _if_clear(ruling: Ruling, effect: Quantity) -> Ruling:
    """A verdict from estimates stands only if their errors could not turn it."""
    doubt = math.hypot(*(estimate_of(each).half_width for each in (effect, *ruling.rests_on)))
    if ruling.verdict in (HOLDS, FAILS, DEPENDS, INCONCLUSIVE) and not abs(ruling.lead) > doubt:
        return ruling._replace(
            verdict=INCONCLUSIVE,
            findings=[Phrase("too_close")],
            advice=Phrase("advice_more_rounds"),
            lead=math.nan,
            depends_on=None,
        )
    return ruling


def exact_evidence(request: ResolvedTable, margin: float, bars: Bars) -> tuple[Seating, Evidence]:
    solver = Solver(request.rules, bars)
    seating = solver.seat(request)
    return seating, Evidence(Enumerated(solver, seating), margin)


def other_settings(
    request: ResolvedTable, margin: float, sampler: Sampler, rounds: int
) -> list[Setting]:
    """All with a uniform shuffle. But for the last they have one bet, and every figure is exact."""
    settings = [Setting("rules", name, _preset_table(name)) for name in COMPARED_PRESETS]
    first = request.seats[0]._replace(bet=BetTable.blind([1]), staking=FLAT)
    uniform = request._replace(rules=changed(request.rules, UNIFORM_DECK), seats=[first])
    dealers: list[DrawPolicy | str] = [EQUILIBRIUM]
    dealers += (stand_on(total, Space(uniform.rules, "dealer")) for total in COMPARED_DEALERS)
    for dealer in dealers:
        seating, table = exact_evidence(uniform._replace(dealer=dealer), margin, sampler.bars)
        settings.append(Setting("dealer", seating.dealer.label, table))

    columns = uniform.rules.table.columns
    seats = [{"bet": f"column:{at % columns + 1}"} for at in range(FULL_TABLE)]
    try:
        four, table = exact_evidence(
            resolve_table(Options(rules=uniform.rules, seats=seats)), margin, sampler.bars
        )
    except InputError:  # the deck is too small
        return settings
    if len(four.books[0]) < FULL_TABLE:
        return settings
    solved = table_equilibrium(table.solver.game, four, request.threads, sampler.bars, rough=True)
    several = SeveralBets(
        solved.seated_at(four),
        max(round(_FULL_TABLES_SHARE * rounds), _FULL_TABLES_FEWEST),
        sampler,
    )
    return [
        *settings,
        Setting("seats", "four", Evidence(table.enumerated, margin, several=several)),
    ]


def _preset_table(name: str) -> Evidence:
    return exact_evidence(resolve_table(Options(rules=name)), float(Options.margin), SILENT)[1]
