"""`shuffles`: its arguments and flags."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.shuffles.study import ShuffleStudy


def shuffles(
    *,
    rounds: float | str = 3_000_000,
    step: str | None = None,
    passes: Sequence[int] | str = "0,1,2,3,4,6",
    margin: float | str = Options.margin,
    gather: str | None = None,
    rules: RulesSource = Options.rules,
    set: Changes = (),
    player: PlayerPolicy = Options.player,
    dealer: DealerPolicy = Options.dealer,
    bet: BetPolicy | None = None,
    staking: str | None = None,
    players: int | str | None = None,
    seats: Seats | None = None,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "ShuffleStudy":
    """Find how many shuffles are enough, and whether the draw position matters.

    It deals `rounds` for each number of passes, cut or not, gathering and draw position. The result
    plots `edge` or `link`.
    """
    from oichokabu.commands.shuffles.study import shuffles_study

    return shuffles_study(Options.among(locals()), rounds, step, passes, gather)


COMMAND = Command(
    shuffles,
    rounds=Flag("N", "How many for each routine and position."),
    step=Flag("hindu|riffle", "The shuffle to count. By default the table's own."),
    passes=Flag("COUNTS", "The numbers of passes to try."),
    bet=Flag("RULE", "As for simulate. By default all, or best-free for several --players."),
    draw_from=Flag("POSITION", "Try the routines at this position only. By default at all three."),
    gather=Flag("by-result|columns", "Gather this way only. Both by default."),
)
