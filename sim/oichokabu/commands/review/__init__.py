"""`review`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import DealerPolicy, PlayerPolicy
from oichokabu.table.options import Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.review.study import Review
    from oichokabu.recorded.entries import Source


def review(
    file: "Source",
    *,
    seat: str | None = None,
    rules: RulesSource = Options.rules,
    set: Changes = (),
    player: PlayerPolicy = Options.player,
    dealer: DealerPolicy | None = None,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Review":
    """Review rounds that you played: luck, mistakes, the dealer's habits, and fairness.

    `file` is a CSV file, a workbook, the log of `simulate` or `play`, or a DataFrame.
    """
    from oichokabu.commands.review.study import review_study

    return review_study(Options.among(locals()), file, seat)


COMMAND = Command(
    review,
    file=Flag("FILE", "A CSV file or workbook with a row for each bet."),
    seat=Flag("NAME", "Whose play to judge. By default the seat called me, or else the first."),
    dealer=Flag(
        "POLICY",
        "How the dealer draws, to price your choices. By default the rule that fits the record, "
        "or else equilibrium.",
    ),
    player=Flag("POLICY", "How the players draw, to price the rounds that you dealt."),
    out=Flag("DIR", "Write a page for a phone, tables and dealer.csv here.", wrote="wrote_page"),
    encoding=Flag("NAME", "The encoding of the record and of charts, such as cp932."),
)
