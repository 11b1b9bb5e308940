"""`simulate`: its arguments and flags."""

import os
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.simulate.run import Run


def simulate(
    *,
    rounds: float | str | None = None,
    precision: float | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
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
    log: str | os.PathLike[str] | bool | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Run":
    """Deal many rounds and estimate the house edge.

    It deals `rounds` (a million by default), or until the interval is within `precision`. Bad input
    raises `InputError` before anything is dealt or written. Ctrl-C raises `Interrupted`, which
    holds the rounds finished. `log=True` keeps every bet in `run.log`.
    """
    from oichokabu.commands.simulate.study import simulate_study

    return simulate_study(Options.among(locals()), rounds, precision, checkpoint, log)


COMMAND = Command(
    simulate,
    rounds=Flag(
        "N", "How many, as in 1e8 or 100M. A million by default; with --precision, the most."
    ),
    precision=Flag("SHARE", "Deal until the 95% interval's half-width is this, as in 0.0001."),
    checkpoint=Flag("FILE", "Save the run here as it goes, and go on from what is there."),
    log=Flag("FILE", "Write every bet of every round here, as CSV.", wrote="wrote_log"),
)
