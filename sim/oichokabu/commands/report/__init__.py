"""`report`: its arguments and flags."""

import os
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.report.study import Report

DEFAULT_ROUNDS = 50_000_000


def report(
    *,
    out: Folder = "report",
    rounds: float | str = DEFAULT_ROUNDS,
    file: str | os.PathLike[str] | None = None,
    bankroll: int | str | None = None,
    goal: int | str | None = None,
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
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Report":
    """Write a short report on a rule set: who has the edge, how to play, and its math sheet.

    It is `index.html` in `out`, beside its tables and figures. `file` adds sayings of your own.
    """
    from oichokabu.commands.report.study import report_study

    return report_study(Options.among(locals()), rounds, file, bankroll, goal)


COMMAND = Command(
    report,
    file=Flag("FILE", "Sayings of your own to try too, as for proverbs."),
    rounds=Flag("N", "How many for each main simulation. The others get a share."),
    out=Flag("DIR", "Write index.html and its files here.", wrote="wrote_out"),
)
