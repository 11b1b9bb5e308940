"""`compare`: its arguments and flags."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options
from oichokabu.table.vary import Vary

if TYPE_CHECKING:
    from oichokabu.commands.compare.study import Comparison


def compare(
    *,
    rounds: float | str = 10_000_000,
    vary: Vary = (),
    rules: RulesSource | Sequence[RulesSource] = Options.rules,
    set: Changes = (),
    player: PlayerPolicy | Sequence[PlayerPolicy] | Mapping[str, PlayerPolicy] = Options.player,
    dealer: DealerPolicy | Sequence[DealerPolicy] | Mapping[str, DealerPolicy] = Options.dealer,
    bet: BetPolicy | Sequence[BetPolicy] | Mapping[str, BetPolicy] | None = None,
    staking: str | Sequence[str] | Mapping[str, str] | None = None,
    players: int | str | Sequence[int | str] | None = None,
    seats: Seats | None = None,
    draw_from: str | int | Sequence[str | int] | Mapping[str, str | int] | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Comparison":
    """Compare policies, bets, stakes or rules on the same decks.

    Give a list, or a mapping from names, for `player`, `dealer`, `bet`, `staking`, `players` or
    `draw_from`; a list for `rules`; or `vary`, as for `sweep`. Several are taken side by side.
    """
    from oichokabu.commands.compare.study import compare_study

    return compare_study(Options.among(locals()), vary, rounds)


COMMAND = Command(
    compare,
    rounds=Flag("N", "How many, as in 1e8, 100_000_000 or 100M."),
    rules=Flag("NAME|FILE", "Repeat to compare.", repeats=True),
    players=Flag("N", "Repeat to compare.", repeats=True),
    player=Flag("POLICY", "Repeat to compare.", repeats=True),
    dealer=Flag("POLICY", "Repeat to compare.", repeats=True),
    bet=Flag("RULE", "Repeat to compare.", repeats=True),
    staking=Flag("RULE", "Repeat to compare.", repeats=True),
    draw_from=Flag("POSITION", "Repeat to compare.", repeats=True),
)
