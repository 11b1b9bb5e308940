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
    as_: str | None = None,
    place: int | str | None = None,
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

    It is played for `rounds`, or until ruin or the `goal`, many times over. With company he takes
    turns: he bets from each place, and deals. `as_` is `--as`. It plots `fan` or `drawdowns`.
    """
    from oichokabu.commands.risk.study import risk_study

    options = Options.among(locals())
    return risk_study(
        options, bankroll, rounds, goal, as_=as_, place=place, others=others, trials=trials
    )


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
    as_=Flag(
        "turns|player|dealer",
        "Whether he bets and deals in turn, or keeps one role. With company he takes turns.",
    ),
    place=Flag("N", "Keep him in this place in the order of betting, as a player."),
    others=Flag("STAKE", "What the other seats stake. By default the least."),
    trials=Flag("N", "How many times to play it out. Up to 100,000 by default."),
)
