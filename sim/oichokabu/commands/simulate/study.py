"""`simulate`: deal many rounds, and estimate the house edge."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from oichokabu.analysis.exact_bet import known_value
from oichokabu.analysis.solver import Solver
from oichokabu.commands.simulate.run import Interrupted, Run
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import count, share
from oichokabu.montecarlo.log import round_frames
from oichokabu.montecarlo.runner import Runner
from oichokabu.output.csv_files import write_csv
from oichokabu.output.paths import file_path
from oichokabu.output.progress import Bars
from oichokabu.running.checkpoint import Checkpoint
from oichokabu.running.interrupts import deferred_interrupt
from oichokabu.running.long_run import LongRun
from oichokabu.running.options import MAX_ROUNDS, Options
from oichokabu.running.request import read_request
from oichokabu.running.sampler import Sampler

DEFAULT_ROUNDS, MAX_LOGGED_ROUNDS = 10**6, 10**8
# With a spread of one stake, this takes some four trillion rounds.
FINEST_PRECISION = 1e-6


def simulate_study(
    options: Options,
    rounds: float | str | None,
    precision: float | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    log: str | os.PathLike[str] | None = None,
) -> Run:
    wanted, half_width = _length(rounds, precision, logged=log is not None)
    files = [file_path(each) for each in (log, checkpoint) if each is not None]
    request = read_request(options, Run._files(), writes=files)
    saved = None if checkpoint is None else Checkpoint(files[-1])
    if saved and options.seed is None:
        options = replace(options, seed=saved.seed)
    sampler, solver = Sampler.of(options), Solver(request.rules, options.bars)
    seating = solver.seat(request)
    if saved:
        seating = saved.resumed_seating(seating, sampler.seed)
    runner = Runner(seating, sampler.seed)
    long_run, exact = LongRun(runner, wanted, half_width, saved), known_value(solver.game, seating)

    run = Run._of(seating, long_run.deal(sampler), exact, sampler, options.text.lang)
    if run.interrupted:
        raise _interrupted(run, "stopped_saved" if saved else "stopped_dealing")
    if run.precision_met is False and any(seating.books):
        warnings.warn(f"the precision was not reached in {run.rounds:,} rounds.", stacklevel=3)
    try:
        if log is not None:
            frames = round_frames(runner.worker(whole_field=True), seating.names, run.rounds)
            write_csv(files[0], _with_progress(frames, run.rounds, options.bars))
        return run._delivered(options)
    except KeyboardInterrupt:
        raise _interrupted(run, "stopped_writing") from None


def _interrupted(run: Run, note: str) -> Interrupted:
    interruption = Interrupted(run)
    interruption.add_note(run._text(note, rounds=run.rounds))
    return interruption


def _length(
    rounds: float | str | None, precision: float | str | None, *, logged: bool
) -> tuple[int, float | None]:
    """The most rounds to deal, and the half-width at which to stop sooner."""
    most = MAX_LOGGED_ROUNDS if logged else MAX_ROUNDS
    usual = DEFAULT_ROUNDS if precision is None else most
    half_width = None if precision is None else share(precision)
    if half_width is not None and not FINEST_PRECISION <= half_width < 1:
        raise InputError(
            f"precision: {shown(precision)} will not do. Write a share of the stake, from "
            f"{FINEST_PRECISION:.6f} to under 1, as in 0.0001 or 0.01%."
        )
    with located("rounds, with a log" if logged else "rounds"):
        return count(usual if rounds is None else rounds, most), half_width


def _with_progress(
    frames: Iterator[pd.DataFrame], rounds: int, bars: Bars
) -> Iterator[pd.DataFrame]:
    """Ctrl-C takes effect between frames, so the log always ends on a whole round."""
    with deferred_interrupt() as stop, bars.bar("logging", rounds) as advance:
        for frame in frames:
            yield frame
            advance(frame["round"].nunique())
            if stop.is_set():
                raise KeyboardInterrupt
