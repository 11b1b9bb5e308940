"""`risk`: what becomes of a bankroll."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oichokabu.commands.risk import text as risk_words
from oichokabu.commands.risk.tally import RiskTally
from oichokabu.commands.risk.venture import Venture
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import count, one_of
from oichokabu.montecarlo.executor import Job
from oichokabu.montecarlo.lanes import LANES
from oichokabu.montecarlo.loops.bankroll_money import Terms
from oichokabu.output.document import Block, Paragraph
from oichokabu.output.folders import write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.setting import caveats, edge_kind, setting_lines
from oichokabu.output.text import Text
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seating import Seating
from oichokabu.policy.seats import Seats
from oichokabu.policy.staking import KELLY, staking_rule
from oichokabu.running import options
from oichokabu.running.cluster import Cluster
from oichokabu.running.records import as_record, figures_of, setting_of, summary_row
from oichokabu.running.request import files_in, requested
from oichokabu.running.result import Result
from oichokabu.running.sampler import sampler_for, warm_up
from oichokabu.stats.estimate import proportion
from oichokabu.stats.ratio import Ratio

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_BANKROLL, MAX_ROUNDS = 10**9, 10**7

_MARKS = 50
_TABLES = ("fan", "drawdowns")
SAVED_FILES = ("summary.csv", *(f"{name}.{kind}" for name in _TABLES for kind in ("csv", "png")))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Risk(Result):
    """Chances are within `rounds`, amounts are in points, and NaN marks what does not apply.

    `ev` is for each point staked, and `kelly` is a share of the bankroll for a whole round.
    """

    side: str
    bankroll: int
    goal: int | None
    staking: str
    rounds: int
    trials: int
    seed: int
    ruin: float
    se: float
    ruin_low: float
    ruin_high: float
    ruin_exact: float
    reached: float
    reached_se: float
    reached_low: float
    reached_high: float
    reached_exact: float
    gain: float
    gain_se: float
    gain_low: float
    gain_high: float
    ev: float
    ev_se: float
    kelly: float
    kelly_se: float
    edge_kind: str
    fan: pd.DataFrame
    drawdowns: pd.DataFrame
    _seating: Seating
    _lang: str

    @property
    def rules(self) -> Rules:
        return self._seating.rules

    def to_dict(self) -> dict[str, Any]:
        """What `risk --json` prints."""
        return as_record(figures_of(self) | setting_of(self._seating))

    def plot(
        self, kind: str = "fan", *, figure: "Figure | None" = None, lang: str | None = None
    ) -> "Figure":
        """Draw the bankroll's `fan` of outcomes, or its `drawdowns`."""
        from oichokabu.commands.risk import figures

        with located("kind"):
            kind = one_of(kind, _TABLES)
        text, found = self._text(lang), figures_of(self)
        caption = [
            "; ".join(setting_lines(self._seating, text, brief=True)),
            risk_words.plan(found, self._seating, text),
        ]
        draw = figures.fan if kind == "fan" else figures.drawdowns
        return draw(found, caption, text, figure)

    def save(self, out: Folder, *, lang: str | None = None) -> None:
        """Write the tables as CSV and the figures as PNG into a folder."""
        tables = {name: getattr(self, name) for name in _TABLES}
        tables["summary"] = summary_row(self.to_dict(), _TABLES, self._seating)
        write_folder(out, tables, {kind: partial(self.plot, kind, lang=lang) for kind in _TABLES})

    def __repr__(self) -> str:
        return f"Risk(ruin={self.ruin:.6f}, se={self.se:.6f}, seed={self.seed})"

    def _blocks(self, text: Text) -> list[Block]:
        found, seating = figures_of(self), self._seating
        lines = [
            *setting_lines(seating, text),
            *caveats(seating, text),
            risk_words.plan(found, seating, text),
        ]
        return [*map(Paragraph, lines), Paragraph(""), *risk_words.results(found, self.rules, text)]


def risk(
    *,
    bankroll: int | str = options.DEFAULT_BANKROLL,
    rounds: float | str = options.DEFAULT_RISK_ROUNDS,
    goal: int | str | None = None,
    staking: str = "flat",
    as_: str = "player",
    trials: float | str | None = None,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    player: PlayerPolicy = options.DEFAULT_POLICY,
    dealer: DealerPolicy = options.DEFAULT_POLICY,
    bet: BetPolicy = options.DEFAULT_BET,
    seats: Seats | None = None,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Risk:
    """Play a bankroll for `rounds`, or until ruin or the `goal`, many times over.

    The options are those of `oichokabu risk`.
    """
    request, text = requested(locals(), files_in(out, SAVED_FILES)), Text(lang)
    start, target = _amounts(bankroll, goal)
    length, times = _sizes(rounds, trials)
    with located("as"):
        side = one_of(as_, ("player", "dealer"))
    with located("staking"):
        rule = staking_rule(staking)
    sampler = sampler_for(locals(), text)
    table = Venture(request, rule.multiple, sampler.bars, dealer=side == "dealer")
    # Another seed, so that a Kelly stake is not fitted to the cards that it is then played on.
    advantage = table.advantage(sampler.independent)
    if rule.label == KELLY and math.isnan(advantage.kelly):
        raise InputError(
            f"staking: the {side} shows no edge at this table, so there is no Kelly stake. "
            "Choose another staking, or a table at which he has one; `oichokabu edge` tells."
        )
    fraction = advantage.kelly if rule.label == KELLY else rule.fraction
    terms = Terms(
        float(start * HUNDREDTHS),
        float((target or math.inf) * HUNDREDTHS),
        table.sign,
        fraction / (table.usual_stakes * HUNDREDTHS),
        rule.doubles,
    )
    marks = np.unique(np.linspace(0, length, _MARKS + 1).round().astype(np.int64))
    job, tally = Job(table.workers(terms, marks, sampler.seed)), RiskTally(terms, marks, times)
    warm_up(job, sampler.executor, sampler.bars)
    for histories in sampler.each(job, times, LANES):
        tally.add(histories)

    exact_ruin, exact_goal = table.exact_chances(terms, length)
    ruin, se, ruin_low, ruin_high = proportion(tally.ruined[-1], times)
    goal_figures = (*proportion(tally.reached[-1], times), exact_goal) if target else [math.nan] * 5
    gain = Ratio.mean(tally.gain_sums, times, HUNDREDTHS).estimate().columns("gain")
    figures = dict(
        zip(
            ("reached", "reached_se", "reached_low", "reached_high", "reached_exact"),
            goal_figures,
            strict=True,
        )
    )
    result = Risk(
        side=side,
        bankroll=start,
        goal=target,
        staking=rule.label,
        rounds=length,
        trials=times,
        seed=sampler.seed,
        ruin=ruin,
        se=se,
        ruin_low=ruin_low,
        ruin_high=ruin_high,
        ruin_exact=exact_ruin,
        **figures,
        **gain,
        **advantage._asdict(),
        edge_kind=edge_kind(table.seating, only=None if side == "dealer" else 0),
        fan=tally.fan(),
        drawdowns=tally.drawdowns(),
        _seating=table.seating,
        _lang=text.lang,
    )
    if out is not None:
        result.save(out)
    return result


def _amounts(bankroll: int | str, goal: int | str | None) -> tuple[int, int | None]:
    with located("bankroll"):
        start = count(bankroll, MAX_BANKROLL)
    with located("goal"):
        target = None if goal is None else count(goal, 1000 * MAX_BANKROLL)
        if target is not None and target <= start:
            raise InputError(f"it is the bankroll to reach, so write more than {start:,}.")
    return start, target


def _sizes(rounds: float | str, trials: float | str | None) -> tuple[int, int]:
    with located("rounds"):
        length = count(rounds, MAX_ROUNDS)
    usual = min(options.DEFAULT_TRIALS, max(options.MOST_USUAL_ROUNDS // length, 1000))
    with located(f"trials, of {length:,} rounds each"):
        return length, count(usual if trials is None else trials, options.MAX_ROUNDS // length)
