"""`simulate`: deal many rounds, and estimate the house edge."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from oichokabu.analysis.exact_bet import known_value
from oichokabu.analysis.solver import Solver
from oichokabu.commands.simulate.run import SAVED_FILES, Interrupted, Run
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import count, share
from oichokabu.montecarlo.log import round_frames
from oichokabu.montecarlo.runner import Runner
from oichokabu.output.csv_files import write_csv
from oichokabu.output.paths import Folder, file_path
from oichokabu.output.progress import Bars
from oichokabu.output.text import Text
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seats import Seats
from oichokabu.running import options
from oichokabu.running.checkpoint import Checkpoint
from oichokabu.running.cluster import Cluster
from oichokabu.running.long_run import LongRun
from oichokabu.running.request import files_in, requested
from oichokabu.running.sampler import deferred_interrupt, sampler_for

MAX_LOGGED_ROUNDS = 10**8
# With a spread of one stake, this takes some four trillion rounds.
FINEST_PRECISION = 1e-6


def simulate(
    *,
    rounds: float | str | None = None,
    precision: float | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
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
    log: str | os.PathLike[str] | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Run:
    """Deal `rounds` rounds (a million by default), or until the interval is within `precision`.

    The options are those of `oichokabu simulate`. Bad input raises `InputError` before anything
    is dealt or written. Ctrl-C raises `Interrupted`, which holds the rounds finished.
    """
    given, text = dict(locals()), Text(lang)
    wanted, half_width = _length(rounds, precision, logged=log is not None)
    files = [file_path(each) for each in (log, checkpoint) if each is not None]
    request = requested(given, files_in(out, SAVED_FILES) + files)
    saved = None if checkpoint is None else Checkpoint(files[-1])
    sampler = sampler_for(given | ({"seed": saved.seed} if saved and seed is None else {}), text)
    solver, bars = Solver(request.rules, sampler.bars), sampler.bars
    seating = solver.seat(request)
    if saved:
        seating = saved.resumed_seating(seating, sampler.seed)
    runner = Runner(seating, sampler.seed)
    long_run, exact = LongRun(runner, wanted, half_width, saved), known_value(solver.game, seating)

    run = Run._of(seating, long_run.deal(sampler.executor, bars), exact, sampler, text.lang)
    if run.interrupted:
        raise Interrupted(run)
    if run.precision_met is False and any(seating.books):
        warnings.warn(f"the precision was not reached in {run.rounds:,} rounds.", stacklevel=2)
    try:
        if log is not None:
            frames = round_frames(runner.worker(whole_field=True), seating.names, run.rounds)
            write_csv(Path(log).expanduser(), _with_progress(frames, run.rounds, bars))
        if out is not None:
            run.save(out, progress=progress)
    except KeyboardInterrupt:
        raise Interrupted(run) from None
    return run


def _length(
    rounds: float | str | None, precision: float | str | None, *, logged: bool
) -> tuple[int, float | None]:
    """The most rounds to deal, and the half-width at which to stop sooner."""
    most = MAX_LOGGED_ROUNDS if logged else options.MAX_ROUNDS
    usual = options.DEFAULT_ROUNDS if precision is None else most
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
