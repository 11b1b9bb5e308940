"""`play`: a match against the computer, and then its review."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from oichokabu.commands.play.dialogue import Dialogue
from oichokabu.commands.play.log import Log
from oichokabu.commands.play.sitting import Sitting
from oichokabu.commands.review.study import Review, reviewed
from oichokabu.game.rulebook import changed
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import count
from oichokabu.output.paths import Folder, file_path
from oichokabu.recorded.writing import is_reserved
from oichokabu.solvers.review.habits import dealers_habits
from oichokabu.solvers.solver import Solver, seatings_by_dealer
from oichokabu.strategy.agents import staking_of
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.staking import TO_WIN
from oichokabu.table.endgame import seat_named
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import PLAY

MAX_ROUNDS = 10_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Played(Review):
    """The review of a match. `scores` are by seat, and `finished` is False if he left early."""

    scores: dict[str, float]
    finished: bool
    seed: int


def play_study(
    options: Options, rounds: int | str | None, log: Folder | None, seat: str | None, *, hints: bool
) -> Played:
    paths = [] if log is None else [file_path(log)]
    request = resolve_table(options, PLAY, Played._files(), writes=paths)
    with located("rounds"):
        length = count(request.rules.match.rounds if rounds is None else rounds, MAX_ROUNDS)
    rules = changed(request.rules, {"match.rounds": length})
    own = 0 if seat is None else seat_named(request, "seat", seat)
    names = [each.name for each in request.seats]
    if taken := [name for name in names if is_reserved(name) and name != names[own]]:
        raise InputError(
            "seat {name}: a record keeps that name for you. Give the seat another, or take it "
            "with --seat.",
            name=shown(taken[0]),
        )
    seed, text = options.read_seed(), options.text
    kept = Log(paths[0]) if paths else None
    solver, table = Solver(rules, options.bars), request._replace(rules=rules)
    # He may back any column or none, so the deck must hold enough for whatever bets are made.
    seatings = seatings_by_dealer(table, solver, chips=True)
    charts = _stake_charts(replace(options, seed=seed), table, seatings, own)
    sitting = Sitting(solver, seatings, charts, own, seed, Dialogue(rules, names, own, text), hints)
    with suppress(KeyboardInterrupt, EOFError):
        sitting.play(kept)
    if not sitting.finished:
        sitting.dialogue.left(len(sitting.rounds))
    record, against = sitting.record(sitting.rounds)
    result = Played(
        **reviewed(record, solver, dealers_habits(record, solver), sitting.opponents, against),
        scores=dict(zip(names, sitting.scores, strict=True)),
        finished=sitting.finished,
        seed=seed,
        _basis="played",
        _lang=text.lang,
    )
    return result._saved_if_asked(options)


def _stake_charts(
    options: Options, table: ResolvedTable, seatings: Sequence[Seating], own: int
) -> list[StakeChart | None]:
    charts = [staking_of(seatings, seat).chart for seat in range(len(seatings))]
    if all(each.staking.kind != TO_WIN for at, each in enumerate(table.seats) if at != own):
        return charts
    from oichokabu.engine import MatchSetup  # numba is slow to load
    from oichokabu.execution.sampler import Sampler
    from oichokabu.solvers.to_win import learn, learners

    sampler = Sampler.of(options, table)
    seats = [each for each in learners(table) if each != own]
    pupils = learn(MatchSetup(seatings, sampler.seed), seats, sampler)
    return [pupils[seat].chart if seat in pupils else each for seat, each in enumerate(charts)]
