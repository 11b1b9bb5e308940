"""What every study does first: one resolved table, checked against what the command supports."""

import codecs
from collections.abc import Callable, Iterable
from pathlib import Path

from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, shown, warn
from oichokabu.inputs.files import recording_reads, user_path
from oichokabu.output.paths import check_writable
from oichokabu.strategy.charts.stakes import warn_of_idle_rows
from oichokabu.strategy.staking import progression_of
from oichokabu.table.exact_agents import with_agents_tabled
from oichokabu.table.options import Options
from oichokabu.table.reading import read_table
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.seats import described_seats
from oichokabu.table.support import LIVE, SIMULATE, Support
from oichokabu.table.threads import thread_count


def resolve_table(
    options: Options,
    support: Support = SIMULATE,
    files: Iterable[str] | Callable[[ResolvedTable], Iterable[str]] = (),
    *,
    writes: Iterable[Path] = (),
    reads: Iterable[Path] = (),
    scores: int = 0,
    staker: int | None = None,
) -> ResolvedTable:
    """Nothing slow has happened yet when this refuses an option, or a file that is to be written.

    `files` are the names that may go into `out`; `writes` and `reads` are any other paths. `scores`
    is how many an endgame starts from. With a `staker`, `--staking` is for that seat alone.
    """
    _check_encoding(options.encoding)
    with recording_reads() as inputs:
        rules = options.read_rules()
        described = described_seats(options, support, rules, scores)
        table = read_table(rules, options, described, staker, takes_turns=support.takes_turns)
    table = with_agents_tabled(table) if support.refuses(LIVE) else table
    support.check(*table.uses())
    check_affordable(rules, "table.limit", rules.table.limit)
    if support.is_match:
        _check_match(table, support)
    for name in support.for_seats:
        given = getattr(options, name) != getattr(Options, name)
        if given and all(name in seat.own for seat in table.seats):
            warn("--{name} plays no part, because every seat names its own.", name=name)
    names = files(table) if callable(files) else files
    in_out = [] if options.out is None else [user_path(options.out) / each for each in names]
    check_writable([*in_out, *writes], [*inputs, *reads])
    return table._replace(threads=thread_count(options.threads))


def _check_encoding(encoding: str) -> None:
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(
            "encoding: {encoding} is not known. Write one such as utf-8 or cp932.",
            encoding=shown(encoding),
        ) from None


def check_affordable(rules: Rules, name: str, points: int) -> None:
    """0 stands for no bound."""
    if 0 < points < rules.table.min_stake:
        raise InputError(
            "table.min_stake is {least:,} and {name} only {points:,}, so no lawful bet can be "
            "made. Change one of them.",
            least=rules.table.min_stake,
            name=name,
            points=points,
        )


def _check_match(table: ResolvedTable, support: Support) -> None:
    match = table.rules.match
    check_affordable(table.rules, "match.chips", match.chips)
    if match.ends_on_broke and not match.chips:
        warn("match.ends_on_broke plays no part without match.chips, since nobody can go broke.")
    for seat in table.seats:
        staking = progression_of(seat.staking)
        if staking.fraction and not match.chips:
            raise support.refusal(staking.kind, f"staking {staking.label}")
        if staking.chart:
            blind = not isinstance(seat.bet, str) and bool(seat.bet.blind_columns)
            warn_of_idle_rows(staking, match.rounds, len(table.seats) - 1, blind=blind)
