"""`match`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.inputs.typed import Listed
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.match.study import Matches


def match(
    *,
    matches: float | str | None = None,
    show: bool = False,
    scores: Listed = (),
    deals: str | None = None,
    rounds_left: int | str | None = None,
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
) -> "Matches":
    """Play whole matches, with a shared limit and a deal that passes.

    It plays a million, or one with `show`. `scores`, `deals` and `rounds_left` start an endgame.
    The result plots `seats`, `places`, `terms` or, if a seat learnt them, `stakes`.
    """
    from oichokabu.commands.match.study import match_study

    return match_study(Options.among(locals()), matches, scores, deals, rounds_left, show=show)


COMMAND = Command(
    match,
    matches=Flag("N", "How many. A million by default, or one with --show."),
    show=Flag("", "Tell the first match round by round."),
    staking=Flag("RULE", "As for simulate; to-win, which is learnt; or FILE.csv, a stake chart."),
    bet=Flag(
        "RULE",
        "As for simulate. Without it, best-free for several --players, or else a column each.",
    ),
)
