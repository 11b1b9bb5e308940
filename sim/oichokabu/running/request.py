"""What every study does first: read its rules and policies, and check where it will write."""

from collections.abc import Iterable
from pathlib import Path

from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import warn
from oichokabu.inputs.files import recording_reads, user_path
from oichokabu.output.paths import check_writable
from oichokabu.policy.seating import SeatingRequest, read_seating
from oichokabu.running.options import Options


def read_request(
    options: Options,
    files: Iterable[str] = (),
    *,
    writes: Iterable[Path] = (),
    reads: Iterable[Path] = (),
    dealing: bool = False,
) -> SeatingRequest:
    """Nothing slow has happened yet when this refuses an option, or a file that is to be written.

    `files` are the names that may go into `out`; `writes` and `reads` are any other paths.
    `dealing` is for seats that take turns to deal.
    """
    options = options.seated()
    with recording_reads() as inputs:
        request = read_seating(
            options.read_rules(),
            player=options.player,
            dealer=options.dealer,
            bet=options.bet,
            seats=options.seats,
            encoding=options.encoding,
            dealing=dealing,
        )
    in_out = [] if options.out is None else [user_path(options.out) / each for each in files]
    check_writable([*in_out, *writes], [*inputs, *reads])
    return request


def warn_if_carried(rules: Rules) -> None:
    if rules.deck.carried:
        message = (
            "deck.shuffle and deck.reshuffle_below play no part here: the deck is in uniform order."
        )
        warn(message)
