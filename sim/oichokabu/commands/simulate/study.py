"""`simulate`: deal many rounds, and estimate the house edge."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pandas as pd

from oichokabu.commands.simulate.run import Interrupted, Run
from oichokabu.engine import Runner, round_frames
from oichokabu.execution.checkpoint.file import held_checkpoint
from oichokabu.execution.long_run import LongRun
from oichokabu.execution.sampler import Sampler
from oichokabu.inputs.errors import InputError, keeping, located, shown, warn
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import count, share
from oichokabu.output.csv_files import csv_bytes
from oichokabu.output.files import write_files
from oichokabu.output.paths import file_path
from oichokabu.output.progress import Bars
from oichokabu.solvers.exact_bet import known_value
from oichokabu.solvers.solver import Solver
from oichokabu.table.options import MAX_ROUNDS, Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import SIMULATE

DEFAULT_ROUNDS, MAX_LOGGED_ROUNDS, MAX_ROUNDS_IN_MEMORY = 10**6, 10**8, 10**7
# With a spread of one stake, this takes some four trillion rounds.
FINEST_PRECISION = 1e-6


def simulate_study(
    options: Options,
    rounds: float | str | None,
    precision: float | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    log: str | os.PathLike[str] | bool | None = None,
    *,
    by_hand: bool = True,
) -> Run:
    """Unless it is `by_hand`, the run has its edges alone, and can be split only by seat."""
    wanted, half_width = _length(rounds, precision, log)
    log_path, saved_path = (
        _path("log", None if isinstance(log, bool) else log),
        _path("checkpoint", checkpoint),
    )
    request = resolve_table(
        options, SIMULATE, Run._files(), writes=filter(None, (log_path, saved_path))
    )
    with held_checkpoint(saved_path) if saved_path else nullcontext() as saved:
        if saved and options.seed is None:
            options = replace(options, seed=saved.seed)
        sampler, solver = Sampler.of(options, request), Solver(request.rules, options.bars)
        seating = solver.seat(request)
        if saved:
            seating = saved.resumed_seating(seating, sampler.seed, request)
        runner = Runner(seating, sampler.seed, by_hand=by_hand)
        exact = known_value(solver.game, seating)
        dealt = LongRun(runner, wanted, half_width, saved).deal(sampler)

    run, unsaved = (
        Run._of(seating, dealt, exact, sampler, options.text.lang),
        saved and saved.failure,
    )
    if run.interrupted:
        if unsaved:
            warn(str(unsaved))
        raise _interrupted(run, "stopped_saved" if saved and not unsaved else "stopped_dealing")
    if run.precision_met is False and any(seating.books):
        warn("the precision was not reached in {rounds:,} rounds.", rounds=run.rounds)
    try:
        with keeping(run):
            try:
                if log_path:
                    write_files({log_path: csv_bytes(_logged(run, runner, options.bars))})
                elif log:
                    run = replace(
                        run, _log=pd.concat(_logged(run, runner, options.bars), ignore_index=True)
                    )
            except InputError:
                run._saved_if_asked(
                    options
                )  # a log that does not fit is no reason to lose the tables
                raise
            run._saved_if_asked(options)
            if unsaved:
                raise unsaved
    except KeyboardInterrupt:
        raise _interrupted(run, "stopped_writing") from None
    return run


def _path(option: str, given: str | os.PathLike[str] | None) -> Path | None:
    with located(option):
        return None if given is None else file_path(given)


def _interrupted(run: Run, note: str) -> Interrupted:
    interruption = Interrupted(run)
    interruption.add_note(run._text(note, rounds=run.rounds))
    return interruption


def _length(
    rounds: float | str | None, precision: float | str | None, log: object
) -> tuple[int, float | None]:
    """The most rounds to deal, and the half-width at which to stop sooner."""
    most = MAX_ROUNDS_IN_MEMORY if log is True else MAX_LOGGED_ROUNDS if log else MAX_ROUNDS
    usual = DEFAULT_ROUNDS if precision is None else most
    half_width = None if precision is None else share(precision)
    if half_width is not None and not FINEST_PRECISION <= half_width < 1:
        raise InputError(
            "precision: {precision} will not do. Write a share of the stake, from "
            "{finest_precision:.6f} to under 1, as in 0.0001 or 0.01%.",
            precision=shown(precision),
            finest_precision=FINEST_PRECISION,
        )
    with located(say("rounds, with a log") if log else "rounds"):
        return count(usual if rounds is None else rounds, most), half_width


def _logged(run: Run, runner: Runner, bars: Bars) -> Iterator[pd.DataFrame]:
    net = 0.0
    with bars.bar("logging", run.rounds) as advance:
        for frame in round_frames(runner, run.rounds):
            yield frame
            net += frame["net"].sum()
            advance(frame["round"].nunique())
    with located("log"):
        run._check_replay(net)
