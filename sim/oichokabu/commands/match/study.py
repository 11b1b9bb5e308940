"""`match`: whole matches, with a shared limit and a deal that passes."""

import time
from dataclasses import dataclass
from functools import cached_property, reduce

import pandas as pd

from oichokabu.commands.match import tables
from oichokabu.commands.match.plans import Sentence, in_words, plan_table, sentences, usual_stakes
from oichokabu.commands.match.story import tell_match
from oichokabu.engine import Job, MatchSetup, MatchTally
from oichokabu.execution.sampler import Sampler
from oichokabu.game.match import MatchRound, TurnedCard
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import Listed, count
from oichokabu.output.folders import Drawing
from oichokabu.output.paths import seat_files
from oichokabu.output.setting import policy_label
from oichokabu.solvers.solver import match_seatings
from oichokabu.solvers.to_win import learn, learners
from oichokabu.strategy.charts.stakes import COLUMNS, chart_records
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.studies.result import Result
from oichokabu.table.endgame import (
    read_scores,
    read_start,
    with_rounds_left,
)
from oichokabu.table.options import MAX_ROUNDS, MOST_USUAL_ROUNDS, Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import MATCH

DEFAULT_MATCHES, MAX_ROUNDS_SHOWN = 1_000_000, 1000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Matches(Result):
    """What `match` found, in points. `story` tells the first match, if `show` asked for it.

    `plans`, `usual_stakes` and `advice` are None unless a seat stakes to win.
    """

    _ALSO_IN_JSON = ("story", "advice")
    _TABLES = (
        "seats",
        "differences",
        "by_start",
        "by_seat_and_start",
        "by_place",
        "terms",
        "term_lengths",
        "scores",
        "plans",
        "usual_stakes",
        "summary",
    )
    _FIGURES = ("seats", "places", "terms", "stakes")

    matches: int
    rounds: int
    seed: int
    threads: int
    seconds: float
    seats: pd.DataFrame
    differences: pd.DataFrame
    by_start: pd.DataFrame
    by_seat_and_start: pd.DataFrame
    by_place: pd.DataFrame
    terms: pd.DataFrame
    term_lengths: pd.DataFrame
    scores: pd.DataFrame
    deals: str | None
    starting_scores: list[int] | None
    plans: pd.DataFrame | None
    usual_stakes: pd.DataFrame | None
    _learnt: dict[int, tuple[StakeChart, list[Sentence]]]
    _shown: tuple[list[dict[int, TurnedCard]], list[MatchRound]] | None
    _seatings: list[Seating]

    @cached_property
    def story(self) -> str | None:
        names = self.seats["name"].tolist()
        return self._shown and tell_match(*self._shown, self.rules, names, self._text)

    @cached_property
    def advice(self) -> dict[str, list[str]] | None:
        """What each learner found, in a few sentences, by its name."""
        names = self.seats["name"]
        return {
            names[seat]: in_words(said, self._text) for seat, (_, said) in self._learnt.items()
        } or None

    def _tables(self) -> dict[str, pd.DataFrame | None]:
        files = seat_files("stakes", self.seats["name"].tolist())
        return super()._tables() | {
            files[seat]: pd.DataFrame(chart_records(chart), columns=COLUMNS)
            for seat, (chart, _) in self._learnt.items()
        }

    def _drawings(self) -> dict[str, Drawing]:
        return {k: each for k, each in super()._drawings().items() if k != "stakes" or self._learnt}

    def _figure_named(self, kind: str) -> str:
        if (name := super()._figure_named(kind)) not in self._drawings():
            raise InputError("no seat stakes to-win here, so there is no such chart.")
        return name

    def _summary(self) -> pd.DataFrame:
        return super()._summary().drop(columns=["story", "advice"])

    def __repr__(self) -> str:
        return f"Matches(matches={self.matches}, seats={len(self.seats)}, seed={self.seed})"


def match_study(
    options: Options,
    matches: float | str | None,
    scores: Listed,
    deals: str | None,
    rounds_left: int | str | None,
    *,
    show: bool,
) -> Matches:
    points, options = read_scores(scores), with_rounds_left(options, rounds_left)
    request = resolve_table(options, MATCH, _files, scores=len(points))
    start, learning = read_start(request, points, deals), learners(request)
    length, names = request.rules.match.rounds, [seat.name for seat in request.seats]
    with located(say("matches, of {length:,} rounds each", length=length)):
        usual = 1 if show else min(DEFAULT_MATCHES, MOST_USUAL_ROUNDS // length)
        wanted = count(usual if matches is None else matches, MAX_ROUNDS // length)
    if show and length > MAX_ROUNDS_SHOWN:
        raise InputError(
            "show: that is too long to tell. Set match.rounds to {max_rounds_shown:,} at most.",
            max_rounds_shown=MAX_ROUNDS_SHOWN,
        )
    sampler = Sampler.of(options, request)
    seatings = match_seatings(request, sampler.bars)
    setup = MatchSetup(seatings, sampler.seed, start)
    pupils = learn(setup, learning, sampler) if learning else {}
    setup, plans = setup.playing({seat: each.chart for seat, each in pupils.items()}), None
    # In an endgame a seat may deal all the rounds that are left, and so learn nothing.
    if pupils := {seat: each for seat, each in pupils.items() if each.trials.any()}:
        with sampler.bars.bar("trying_plans", 1) as advance:
            plans = plan_table(setup, pupils, names, sampler)
            advance(1)

    sampler.warm_up(job := Job("match", setup.worker))
    started = time.perf_counter()
    tally = reduce(MatchTally.plus, sampler.each(job, wanted, setup.chunk_size))
    seconds = time.perf_counter() - started

    by_start, by_seat_and_start = tables.start_tables(tally, names)
    described = pd.DataFrame(
        {
            "name": seat.name,
            "bet": policy_label(seat.bet),
            "stake": seatings[at - 1].players[0].usual_stake,
            "player": policy_label(seat.draw),
            "dealer": policy_label(seat.dealer),
            "staking": seat.staking.label,
        }
        for at, seat in enumerate(request.seats)
    )
    result = Matches(
        matches=wanted,
        rounds=round(tally.rounds[0]),
        seed=sampler.seed,
        threads=sampler.executor.threads,
        seconds=seconds,
        seats=pd.concat([described, tables.seat_table(tally)], axis=1),
        differences=tables.difference_table(tally, names),
        by_start=by_start,
        by_seat_and_start=by_seat_and_start,
        by_place=tables.place_table(tally),
        terms=tables.term_table(tally, request.rules),
        term_lengths=tables.length_table(tally),
        scores=tables.score_table(tally, names, setup.bin_width),
        deals=start and names[start.dealer],
        starting_scores=start and list(start.scores),
        plans=plans,
        usual_stakes=pd.concat(
            {names[seat]: usual_stakes(each) for seat, each in pupils.items()}, names=["name"]
        )
        .reset_index(0)
        .reset_index(drop=True)
        if pupils
        else None,
        _learnt={seat: (each.chart, sentences(each)[0]) for seat, each in pupils.items()},
        _shown=setup.worker().retell(0) if show else None,
        _seatings=seatings,
        _rules=request.rules,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _files(request: ResolvedTable) -> list[str]:
    charts = seat_files("stakes", [seat.name for seat in request.seats])
    return [*Matches._files(), *(f"{charts[seat]}.csv" for seat in learners(request))]
