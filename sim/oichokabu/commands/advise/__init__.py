"""`advise`: its arguments and flags."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.typed import Listed
from oichokabu.strategy.forms import DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Command, Flag, Options
from oichokabu.table.support import ADVISE

if TYPE_CHECKING:
    from oichokabu.commands.advise.study import Advice

_USUAL_SEED = 1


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
    scores: Listed = (),
    deals: str | None = None,
    rounds_left: int | str | None = None,
    seat: str | None = None,
    seats: Seats | None = None,
    seed: int | str = _USUAL_SEED,
    threads: int | str | None = None,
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
    With `scores`, it is the column and stake that are likeliest to win the match.
    """
    options = Options.among(locals())
    if any(each not in (None, ()) for each in (scores, deals, rounds_left, seat, seats)):
        if as_ != "player" or any(
            each not in (None, (), [])
            for each in (
                hand,
                taken,
                seen,
                field_card,
                player_second,
                player_third,
                columns,
                stakes,
            )
        ):
            raise InputError(
                "an endgame's advice is on the bet, and works out what is taken. Of the table, "
                "give only --field and --dealer-card."
            )
        from oichokabu.commands.advise.endgame_study import endgame_study

        return endgame_study(options, field, dealer_card, scores, deals, rounds_left, seat)
    if seed != _USUAL_SEED:
        raise ADVISE.refusal("seed", "--seed")
    from oichokabu.commands.advise.study import advise_study

    return advise_study(
        options,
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
    seat=Flag("SEAT", "An endgame: which is yours."),
    seats=Flag("FILE", "An endgame: how the others play."),
    seed=Flag("N", "An endgame: deals its matches."),
    stakes=Flag("POINTS", "As dealer: each bet's stake: 10,5,1. Equal by default."),
)
