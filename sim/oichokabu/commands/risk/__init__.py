"""`risk`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.risk.study import Risk


def risk(
    *,
    bankroll: int | str = 100,
    rounds: float | str = 1000,
    goal: int | str | None = None,
    staking: str | None = None,
    as_: str = "player",
    others: int | str | None = None,
    trials: float | str | None = None,
    rules: RulesSource = Options.rules,
    set: Changes = (),
    player: PlayerPolicy = Options.player,
    dealer: DealerPolicy = Options.dealer,
    bet: BetPolicy | None = None,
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
) -> "Risk":
    """Find a bankroll's chance of ruin, or of reaching a goal.

    It is played for `rounds`, or until ruin or the `goal`, many times over. `as_` is `--as`. The
    result plots `fan` or `drawdowns`.
    """
    from oichokabu.commands.risk.study import risk_study

    return risk_study(Options.among(locals()), bankroll, rounds, goal, as_, others, trials)


COMMAND = Command(
    risk,
    bankroll=Flag("POINTS", "What there is to start with."),
    rounds=Flag("N", "How many to play at most."),
    goal=Flag("POINTS", "Stop when the bankroll reaches this."),
    staking=Flag(
        "RULE",
        "The bankroll's own: flat (the default) or flat:N, cards:1=30,4=20, spread:1-30, "
        "fraction:F, kelly, double:N after a loss, FILE.csv for a stake chart, or to-goal for the "
        "best chance of --goal.",
    ),
    as_=Flag("player|dealer", "Whose bankroll it is."),
    others=Flag("STAKE", "What the other seats stake. By default the least."),
    trials=Flag("N", "How many times to play it out. Up to 100,000 by default."),
)
