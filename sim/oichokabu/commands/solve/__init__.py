"""`solve`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.inputs.errors import InputError
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options, Usual

if TYPE_CHECKING:
    from oichokabu.commands.solve.study import Solution
    from oichokabu.commands.solve.table.study import TableSolution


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
    bet: BetPolicy = Options.bet,
    staking: str = Options.staking,
    rounds: float | str = 32_000_000,
    seed: int | str = 1,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Solution | TableSolution":
    """Find the equilibrium, and print its charts.

    The result can be given as `player` or `dealer`. For one bet it is exact, and plots `player`,
    `dealer` or `field_cards`. Given `players`, `seats`, `bet` or `staking`, it is that table's,
    and plots `seats`, `company` or `dealer_points`.
    """
    options = Options.among(locals())
    if players is None and seats is None and isinstance(bet, Usual) and staking == Options.staking:
        from oichokabu.commands.solve.study import solve_study

        return solve_study(options, field_aware=field_aware)
    if field_aware:
        raise InputError("--field-aware solves one bet. Leave it out to solve a table.")
    from oichokabu.commands.solve.table.study import table_study

    return table_study(options, rounds)


COMMAND = Command(
    solve,
    field_aware=Flag("", "Let both sides heed the other field cards."),
    rounds=Flag("N", "For a table: how many to value it on. The charts do not depend on it."),
    seed=Flag("N", "For a table: deals those rounds."),
)
