"""What was learnt of staking to win: in brief, in a few sentences, and against simpler plans."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.match.tables import seat_table
from oichokabu.engine import MatchSetup
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.output.text import Phrase, Text
from oichokabu.solvers.to_win import Learner, learn, most_stake, pace, played
from oichokabu.strategy.charts.stakes import BETS
from oichokabu.strategy.stake_chart import StakeChart

_ROUNDS_FOR_A_PLAN, _MOST_MATCHES = 6_000_000, 500_000
_SPANS = (0, 1, 4, None)  # of the rounds left that one sentence covers
# Sentences tell good bets from bad only if that is worth this share of the matches.
_WORTH_GRADING = 0.005
# And they switch stakes only for this much, or they would tell of leads that never come up.
_WORTH_SWITCHING = 0.0001
_BANDS = np.array([0.5, 1, 2])  # of the lead, in greatest stakes


class Sentence(NamedTuple):
    """`behind` is the stake where the lead is below `level`, in hundredths."""

    first: int  # rounds left
    last: int
    grade: int | None
    level: float
    behind: int
    ahead: int


def sentences(learner: Learner) -> tuple[list[Sentence], StakeChart]:
    """Two stakes for each span of rounds, and the round number of points at which to switch."""
    chart, visits = learner.chart, learner.trials.sum(axis=-1, keepdims=True)
    # A round's cells were kept alike, and it has about one bet in each match.
    shares = visits / np.maximum(visits.sum(axis=(1, 2, 3, 4), keepdims=True), 1)
    gains, rounds = (learner.gains * shares).sum(axis=(1, 2)), len(chart.choices)
    step = HUNDREDTHS * max(10 ** np.floor(np.log10(chart.amounts[-1] / 3)) / 2, 1)
    off = np.abs(np.floor(chart.levels / HUNDREDTHS) * HUNDREDTHS) % step
    switches = np.flatnonzero(off == 0)

    def best(span: slice, grade: int | None) -> tuple[float, Sentence]:
        by_level = gains[span].sum(axis=0)
        below = (by_level.sum(axis=1) if grade is None else by_level[:, grade]).cumsum(axis=0)
        whole, below, above = below[-1], below[switches], below[-1] - below[switches]
        at = (totals := below.max(axis=1) + above.max(axis=1)).argmax()
        stakes = chart.amounts[[below[at].argmax(), above[at].argmax()]].tolist()
        if totals[at] - whole.max() < _WORTH_SWITCHING:
            stakes = [int(chart.amounts[whole.argmax()])] * 2
        last = min(span.stop or rounds, rounds)
        return totals[at], Sentence(
            span.start + 1, last, grade, chart.levels[switches[at]], *stakes
        )

    spans = [slice(a, b) for a, b in pairwise(_SPANS) if a is not None and visits[a:b].any()][::-1]
    plain = [best(span, None) for span in spans]
    graded = [best(span, grade) for span in spans for grade in range(gains.shape[2])[::-1]]
    worth = sum(gain for gain, _ in graded) - sum(gain for gain, _ in plain)
    said, choices = (
        [each for _, each in (graded if worth > _WORTH_GRADING else plain)],
        chart.choices.copy(),
    )
    for first, last, grade, level, behind, ahead in said:
        by_lead = np.where(np.append(-np.inf, chart.levels) < level, behind, ahead)
        cells = choices[
            first - 1 : last, ..., slice(None) if grade is None else slice(grade, grade + 1)
        ]
        cells[...] = np.searchsorted(chart.amounts, by_lead)[:, None]
    return said, replace(chart, choices=choices)


def in_words(said: list[Sentence], text: Text) -> list[str]:
    def stake(points: int) -> Phrase:
        return Phrase("to_stake" if points else "to_sit_out", stake=points)

    words = []
    for first, last, grade, level, behind, ahead in said:
        when = Phrase(
            "span_last" if last == 1 else "span_one" if first == last else "span",
            first=first,
            last=last,
        )
        bet = "" if grade is None else Phrase(f"on_{BETS[grade]}_bet")
        key = "if_leading" if level > 1 else "if_ahead" if level else "if_behind"
        key = "always" if behind == ahead else "if_trailing" if level < 0 else key
        points = int(abs(level) // HUNDREDTHS)
        words.append(
            text(
                f"plan_{key}",
                when=when,
                bet=bet,
                points=points,
                behind=stake(behind),
                ahead=stake(ahead),
            )
        )
    return words


def usual_stakes(learner: Learner) -> pd.DataFrame:
    """The mean stake by rounds left and lead, over the places, leaders and bets that come up."""
    chart = learner.chart
    wanted = HUNDREDTHS * chart.amounts[-1] * np.concatenate([-_BANDS[::-1], [0], _BANDS]) + [
        0,
        0,
        0,
        0,
        1,
        1,
        1,
    ]
    cuts = np.unique(np.abs(chart.levels - wanted[:, None]).argmin(axis=1))
    visits = learner.trials.sum(axis=-1)
    met, staked = (
        np.add.reduceat(each.sum(axis=(1, 2, 4)), [0, *cuts + 1], axis=1)
        for each in (visits, visits * chart.amounts[chart.choices])
    )
    bounds, (left, band) = (
        np.array([np.nan, *chart.levels[cuts] / HUNDREDTHS, np.nan]),
        np.nonzero(met >= 30),
    )
    leads = {"lead_from": bounds[band], "lead_below": bounds[band + 1]}
    return pd.DataFrame(
        {"rounds_left": left + 1, **leads, "stake": staked[left, band] / met[left, band]}
    )


def plan_table(
    setup: MatchSetup, pupils: dict[int, Learner], names: list[str], sampler: Sampler
) -> pd.DataFrame:
    """Each learner in turn plays other plans, on the same cards, while the others play on."""
    matches = round(min(_ROUNDS_FOR_A_PLAN / setup.rules.match.rounds, _MOST_MATCHES) * pace(setup))
    as_learnt, rows = seat_table(played(setup, sampler, matches)), []
    for seat, learner in pupils.items():
        charts = {
            "flat": None,
            "most": StakeChart.flat(most_stake(setup)),
            "sentences": sentences(learner)[1],
        }
        if len(pupils) > 1 and seat == min(pupils):
            charts["again"] = learn(setup, [seat], sampler, effort=0.7)[seat].chart
        tables = {
            k: seat_table(played(setup.playing({seat: each}), sampler, matches))
            for k, each in charts.items()
        }
        for plan in ("flat", "most", "sentences", "to-win", "again")[: len(charts) + 1]:
            found: dict[Any, Any] = (
                tables.get(plan, as_learnt).drop(columns="dealt_share").iloc[seat].to_dict()
            )
            rows.append({"name": names[seat], "plan": plan, "matches": matches} | found)
    return pd.DataFrame(rows)
