"""`solve`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.running.options import Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.solve.study import Solution


def solve(
    *,
    rules: RulesSource = Options.rules,
    set: Changes = (),
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    field_aware: bool = False,
    out: Folder | None = None,
    lang: str = Options.lang,
    progress: bool = False,
) -> "Solution":
    """Find the equilibrium, and print its charts.

    The result can be given as `player` or `dealer`, and plots `player`, `dealer` or `field_cards`.
    """
    from oichokabu.commands.solve.study import solve_study

    return solve_study(Options.among(locals()), field_aware=field_aware)


COMMAND = Command(solve, field_aware=Flag("", "Let both sides heed the other field cards."))
