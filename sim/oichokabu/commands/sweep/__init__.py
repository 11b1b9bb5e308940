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
    against: str | None = None,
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
    changes: those that bring the house edge `against` a kind of player nearest to `target`, or 0.
    """
    from oichokabu.commands.sweep.study import sweep_study

    options = Options.among(locals())
    return sweep_study(options, vary, rounds, fairest=fairest, target=target, against=against)


COMMAND = Command(
    sweep,
    fairest=Flag("", "Find the small rule changes that are fairest."),
    target=Flag("EDGE", "With --fairest: the house edge to aim at, as in 2.5%. Usually 0."),
    against=Flag(
        "blind|column|stakes",
        "With --fairest: whose edge to tune. He bets blind, picks the best column (the default), "
        "or picks his stake too.",
    ),
    rounds=Flag("N", "How many for a figure that has no exact value."),
)
