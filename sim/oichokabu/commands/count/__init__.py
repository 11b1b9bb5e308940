"""`count`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.count.study import CountStudy


def count(
    *,
    rounds: float | str = 16_000_000,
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
) -> "CountStudy":
    """Find what a deck that is played on gives away to a player who counts cards.

    `player` and `bet` are how one who does not count plays. The counter has the first seat. The
    result plots `rounds` or `removal`.
    """
    from oichokabu.commands.count.study import count_study

    return count_study(Options.among(locals()), rounds)


COMMAND = Command(
    count,
    rounds=Flag("N", "How many for each way of playing. The perfect counter gets a tenth."),
    player=Flag("POLICY", "How a player who does not count draws."),
    bet=Flag("RULE", "How he bets. By default best, or best-free for several --players."),
    staking=Flag("spread:LOW-HIGH", "The spread to try. By default all that the table allows."),
    reshuffle_below=Flag(
        "N", "Play on until fewer cards are left. By default the rules' own, or else 0."
    ),
)
