"""`advise`: its arguments and flags."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.inputs.typed import Listed
from oichokabu.policy.forms import DealerPolicy, PlayerPolicy
from oichokabu.running.options import Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.advise.study import Advice


def advise(
    *,
    field: Listed = (),
    hand: Listed = (),
    taken: Listed = (),
    dealer_card: int | str | None = None,
    seen: Listed = (),
    as_: str = "player",
    field_card: Listed | None = None,
    player_second: Listed | None = None,
    player_third: Listed | Sequence[int | str | None] | None = None,
    columns: Listed = (),
    stakes: Listed = (),
    rules: RulesSource = Options.rules,
    set: Changes = (),
    player: PlayerPolicy = Options.player,
    dealer: DealerPolicy = Options.dealer,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Advice":
    """Say which column to back, or whether to draw.

    Give a `hand` for the second. Every card that is known to be out is weighed. `as_` is `--as`.
    """
    from oichokabu.commands.advise.study import advise_study

    return advise_study(
        Options.among(locals()),
        field,
        hand,
        taken,
        dealer_card,
        seen,
        as_,
        field_card=field_card,
        player_second=player_second,
        player_third=player_third,
        columns=columns,
        stakes=stakes,
    )


COMMAND = Command(
    advise,
    field=Flag("CARDS", "The field, left to right: 1,4,7,7."),
    hand=Flag("CARDS", "Your two cards in the order dealt, the field card first."),
    taken=Flag("COLUMNS", "Columns that you cannot back.", repeats=True),
    dealer_card=Flag("CARD", "The dealer's first card, if you see it."),
    seen=Flag("CARDS", "Any other cards known to be out.", repeats=True),
    as_=Flag("player|dealer", "Whose choice it is."),
    field_card=Flag("CARDS", "As dealer: the card that each bet is on. Column 1's by default."),
    player_second=Flag("CARDS", "As dealer: each bet's second card, where the rules open it."),
    player_third=Flag("CARDS", "As dealer: each bet's third card, or none: 7,none,3."),
    columns=Flag("COLUMNS", "As dealer: each bet's column, in the order of betting: 1,3,3."),
    stakes=Flag("POINTS", "As dealer: each bet's stake: 10,5,1. Equal by default."),
)
