"""`card`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.card.study import Card


def card(
    *,
    out: Folder = "card",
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
    seed: int | str = 1,
    threads: int | str | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Card":
    """Write a page for a phone: a cheat sheet, an adviser and a drill.

    It is `index.html` in `out`, and needs no other file and no network.
    """
    from oichokabu.commands.card.study import card_study

    return card_study(Options.among(locals()), bankroll, goal)


COMMAND = Command(
    card,
    out=Flag("DIR", "Write index.html here."),
    player=Flag("POLICY", "How the players draw. The dealer's part of the card answers that."),
    dealer=Flag("POLICY", "How the dealer draws. The player's part of the card answers that."),
    seed=Flag("N", "Deals the drill, and the rounds behind each seat's edge."),
)
