"""`edge`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.inputs.typed import Listed
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.edge.study import Edge


def edge(
    *,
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
    seen: Listed | None = None,
    removal: bool = False,
    glimpse: bool = False,
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Edge":
    """Work out the exact house edges of given policies, for one bet.

    Every deal is counted, without replacement.
    """
    from oichokabu.commands.edge.study import edge_study

    return edge_study(Options.among(locals()), seen=seen, removal=removal, glimpse=glimpse)


COMMAND = Command(
    edge,
    seen=Flag("CARDS", "Cards that are out of the deck, as in 9,9,1. Repeatable.", repeats=True),
    removal=Flag("", "Show how each card out of the deck moves the edge."),
    glimpse=Flag("", "The dealer has seen the bottom card, and may take it."),
)
