"""What every study does first: read its options, check its outputs, and set the table."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from oichokabu.game.rules import Rules
from oichokabu.inputs.files import recording_reads
from oichokabu.output.paths import Folder, check_writable
from oichokabu.policy.seating import SeatingRequest, read_seating
from oichokabu.running import options

_RULE_OPTIONS = ("set", "draw_from", "shuffle", "reshuffle_below")
_USUAL_TABLE = {
    "player": options.DEFAULT_POLICY,
    "dealer": options.DEFAULT_POLICY,
    "bet": options.DEFAULT_BET,
    "seats": None,
    "encoding": "utf-8",
}


def requested_rules(given: Mapping[str, Any]) -> Rules:
    return options.rules(
        given["rules"], **{key: given[key] for key in _RULE_OPTIONS if key in given}
    )


def requested(
    given: Mapping[str, Any],
    outputs: Iterable[Path] = (),
    *,
    read: list[Path] | None = None,
    dealing: bool = False,
) -> SeatingRequest:
    """Read the options about rules and policies among a study's arguments, such as its `locals()`.

    Nothing slow has happened yet when this refuses one, or one of the files to be written.
    The files that were read are added to `read`. `dealing` is for seats that take turns to deal.
    """
    with recording_reads() as inputs:
        table = {key: given.get(key, usual) for key, usual in _USUAL_TABLE.items()}
        request = read_seating(requested_rules(given), dealing=dealing, **table)
    check_writable(list(outputs), inputs)
    if read is not None:
        read += inputs
    return request


def files_in(out: Folder | None, names: Iterable[str]) -> list[Path]:
    return [] if out is None else [Path(out).expanduser() / name for name in names]


def warn_if_carried(rules: Rules) -> None:
    if rules.deck.carried:
        message = (
            "deck.shuffle and deck.reshuffle_below play no part here: the deck is in uniform order."
        )
        warnings.warn(message, stacklevel=3)
