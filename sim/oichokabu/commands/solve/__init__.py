"""`solve`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.inputs.errors import InputError, quietly
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options
from oichokabu.table.support import SOLVE, SOLVE_TABLE, Use

if TYPE_CHECKING:
    from oichokabu.commands.solve.study import Solution
    from oichokabu.commands.solve.table.study import TableSolution

_USUAL_ROUNDS, _USUAL_SEED = 32_000_000, 1


def solve(
    *,
    rules: RulesSource = Options.rules,
    set: Changes = (),
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    field_aware: bool = False,
    players: int | str | None = None,
    seats: Seats | None = None,
    bet: BetPolicy | None = None,
    staking: str | None = None,
    rounds: float | str = _USUAL_ROUNDS,
    seed: int | str = _USUAL_SEED,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Solution | TableSolution":
    """Find the equilibrium, and print its charts.

    The result can be given as `player` or `dealer`. For one bet it is exact, and plots `player`,
    `dealer` or `field_cards`. Given `players` or `seats`, or another `bet` or `staking` than the
    default, it is that table's, and plots `seats`, `company` or `dealer_points`.
    """
    options = Options.among(locals())
    if _is_one_bet(options):
        dealt = {"rounds": rounds != _USUAL_ROUNDS, "seed": seed != _USUAL_SEED, "cluster": cluster}
        SOLVE.check(*(Use(name, f"--{name}") for name, given in dealt.items() if given))
        from oichokabu.commands.solve.study import solve_study

        return solve_study(options, field_aware=field_aware)
    if field_aware:
        raise InputError("--field-aware solves one bet. Leave it out to solve a table.")
    from oichokabu.commands.solve.table.study import table_study

    return table_study(options, rounds)


def _is_one_bet(options: Options) -> bool:
    """Whether the table is the default one, however that is spelt."""
    if options.players is not None or options.seats is not None:
        return False
    from oichokabu.strategy.staking import FLAT
    from oichokabu.table.resolving import resolve_table

    with quietly():
        (seat,) = resolve_table(options, SOLVE_TABLE).seats
    return seat.staking == FLAT and not isinstance(seat.bet, str) and seat.bet.blind_columns == (1,)


COMMAND = Command(
    solve,
    field_aware=Flag("", "Let both sides heed the other field cards."),
    rounds=Flag("N", "For a table: how many to value it on. The charts do not depend on it."),
    seed=Flag("N", "For a table: deals those rounds."),
)
