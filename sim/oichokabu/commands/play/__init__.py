"""`play`: its arguments and flags."""

from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Command, Flag, Options

if TYPE_CHECKING:
    from oichokabu.commands.play.study import Played


def play(
    *,
    rounds: int | str | None = None,
    hints: bool = False,
    log: Folder | None = None,
    seat: str | None = None,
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
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "Played":
    """Play a match against the computer, and get a review of it.

    It prints each question, and reads the answer with `input`. Ctrl-C, `quit` or the end of the
    input ends the match, and the result is the review of the rounds that were finished.
    """
    from oichokabu.commands.play.study import play_study

    return play_study(Options.among(locals()), rounds, log, seat, hints=hints)


COMMAND = Command(
    play,
    asks=True,
    rounds=Flag("N", "How many. By default a whole match, as the rules have it."),
    hints=Flag("", "After each choice, say what it cost."),
    log=Flag("FILE", "Add each round to this CSV file, which review reads.", wrote="wrote_log"),
    seat=Flag("NAME", "Which seat is yours. By default the first."),
    player=Flag("POLICY", "When the computer draws as a player; as for simulate."),
    dealer=Flag("POLICY", "When the computer draws as the dealer."),
    bet=Flag("RULE", "How the computer bets. By default it backs the best free column."),
    staking=Flag("RULE", "How the computer stakes; as for match."),
    players=Flag("N", "How many the computer seats beside you."),
    out=Flag("DIR", "Write the review's page and tables here.", wrote="wrote_page"),
)
