"""`deal`: its arguments and flags."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.deal.study import Deal


def deal(
    *,
    deck: Sequence[int] | str = (),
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
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Deal":
    """Tell one round, card by card.

    `deck` is top first; if it is short, the rest is shuffled below it.
    """
    from oichokabu.commands.deal.study import deal_study

    return deal_study(Options.among(locals()), deck)


COMMAND = Command(deal, deck=Flag("CARDS", "Top first, as in 7,8,3. The rest is shuffled below."))
