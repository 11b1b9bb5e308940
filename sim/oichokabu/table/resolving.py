"""What every study does first: read its rules and policies, and check where it will write."""

from collections.abc import Callable, Iterable
from pathlib import Path

from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, warn
from oichokabu.inputs.files import recording_reads, user_path
from oichokabu.inputs.messages import say
from oichokabu.output.paths import check_writable
from oichokabu.strategy.staking import TO_GOAL
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable, read_seating
from oichokabu.table.threads import thread_count


def resolve_table(
    options: Options,
    files: Iterable[str] | Callable[[ResolvedTable], Iterable[str]] = (),
    *,
    writes: Iterable[Path] = (),
    reads: Iterable[Path] = (),
    dealing: bool = False,
    asks: bool = False,
    counts: bool = False,
    bankroll: bool = False,
) -> ResolvedTable:
    """Nothing slow has happened yet when this refuses an option, or a file that is to be written.

    `files` are the names that may go into `out`; `writes` and `reads` are any other paths.
    `dealing` is for seats that take turns to deal. Only a study that `asks` can play
    vectorized policies; it, or one that `counts`, the counting ones. Only one with
    a `bankroll` or chips can stake a share of them.
    """
    options = options.seated()
    with recording_reads() as inputs:
        request = read_seating(
            options.read_rules(),
            player=options.player,
            dealer=options.dealer,
            bet=options.bet,
            staking=options.staking,
            seats=options.seats,
            encoding=options.encoding,
            dealing=dealing,
        )
    if request.vectorized and not asks:
        raise InputError(
            "{vectorized} is vectorized, and this command needs exact values, which only a lookup "
            "table has. Use simulate, compare, match, risk or deal, or write it as a plain "
            "function of one view.",
            vectorized=request.vectorized[0],
        )
    if request.counts and not (asks or counts):
        raise InputError(
            "counting plays by every card that was seen, and this command needs a lookup table. "
            "Use simulate or count; or, for given cards, --seen in edge or advise."
        )
    for staking in () if bankroll else (seat.staking for seat in request.seats):
        if staking.takes_a_share and not (
            staking.fraction and dealing and request.rules.match.chips
        ):
            raise InputError(
                "staking: {label} stakes a share of a bankroll, and there is none here. Use risk, "
                "or fraction:F in a match with match.chips.",
                label=staking.label,
            )
    for staking in (seat.staking for seat in request.seats if seat.staking.charted):
        if not (bankroll if staking.label == TO_GOAL else dealing):
            command = say("risk, with --goal") if staking.label == TO_GOAL else "match"
            raise InputError(
                "staking: {label} plays to a score. Use {command}.",
                label=staking.label,
                command=command,
            )
    names = files(request) if callable(files) else files
    in_out = [] if options.out is None else [user_path(options.out) / each for each in names]
    check_writable([*in_out, *writes], [*inputs, *reads])
    return request._replace(threads=thread_count(options.threads))


def warn_if_carried(rules: Rules) -> None:
    if rules.deck.carried:
        message = say(
            "deck.shuffle and deck.reshuffle_below play no part here: the deck is in uniform order."
        )
        warn(message)
