"""`simulate`: deal many rounds, and estimate the house edge."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.inputs.errors import located
from oichokabu.inputs.typed import count
from oichokabu.montecarlo.log import round_frames
from oichokabu.montecarlo.runner import Runner
from oichokabu.output.csv_files import write_csv
from oichokabu.output.progress import Bars
from oichokabu.output.text import Text
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seats import Seats
from oichokabu.studies import options
from oichokabu.studies.control import deal_rounds, deferred_interrupt
from oichokabu.studies.exact_bet import seat_and_value
from oichokabu.studies.run import SAVED_FILES, Interrupted, Run
from oichokabu.studies.table import Folder, files_in, requested

MAX_LOGGED_ROUNDS = 10**8


def simulate(
    *,
    rounds: float | str = options.DEFAULT_ROUNDS,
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
    out: Folder | None = None,
    log: str | os.PathLike[str] | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Run:
    """Deal `rounds` rounds, from decks shuffled as the rules say.

    The options are those of `oichokabu simulate`. Bad input raises `InputError` before anything
    is dealt or written. Ctrl-C raises `Interrupted`, which holds the rounds finished.
    """
    given = dict(locals())
    with located("rounds" if log is None else "rounds, with a log"):
        wanted = count(rounds, options.MAX_ROUNDS if log is None else MAX_LOGGED_ROUNDS)
    seed, threads = options.seed_or_fresh(seed), options.thread_count(threads)
    bars = Bars(Text(lang), shown=progress)
    request = requested(
        given, files_in(out, SAVED_FILES) + ([] if log is None else [Path(log).expanduser()])
    )
    seating, exact = seat_and_value(request, bars)
    runner = Runner(seating, seed)

    tally, seconds = deal_rounds(runner, wanted, threads, bars, "dealing")
    run = Run._of(
        seating, tally, exact, seed=seed, threads=threads, seconds=seconds, wanted=wanted, lang=lang
    )
    if run.interrupted:
        raise Interrupted(run)
    try:
        if log is not None:
            frames = round_frames(runner.worker(), seating.names, wanted)
            write_csv(Path(log).expanduser(), _with_progress(frames, wanted, bars))
        if out is not None:
            run.save(out, progress=progress)
    except KeyboardInterrupt:
        raise Interrupted(run) from None
    return run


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
