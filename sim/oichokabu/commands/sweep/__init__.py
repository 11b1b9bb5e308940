"""`sweep`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options
from oichokabu.table.vary import Vary

if TYPE_CHECKING:
    from oichokabu.commands.sweep.study import Sweep


def sweep(
    *,
    vary: Vary = (),
    fairest: bool = False,
    target: float | str | None = None,
    rounds: float | str = 10_000_000,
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
) -> "Sweep":
    """Work out both house edges over a grid of rules or policies.

    It crosses the values in `vary`, such as `{"ties": ["push", "dealer"]}`, or finds the `fairest`
    changes: those that bring the best column's house edge nearest to `target`, or else to 0.
    """
    from oichokabu.commands.sweep.study import sweep_study

    return sweep_study(Options.among(locals()), vary, rounds, fairest=fairest, target=target)


COMMAND = Command(
    sweep,
    fairest=Flag("", "Find the small rule changes that are fairest to a picked column."),
    target=Flag("EDGE", "With --fairest: the house edge to aim at, as in 2.5%. Usually 0."),
    rounds=Flag("N", "How many for a figure that has no exact value."),
)
