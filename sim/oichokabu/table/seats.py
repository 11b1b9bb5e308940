"""Who sits at a table: from a seat file, a number of players, or what is usual for the command."""

import math
import os
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from oichokabu.game.rules import MAX_SEATS, Rules
from oichokabu.inputs.errors import located
from oichokabu.inputs.files import read_entries, user_path
from oichokabu.strategy.bets import BEST_FREE
from oichokabu.strategy.forms import BetPolicy
from oichokabu.strategy.seats import Seat, parse_seats
from oichokabu.table.options import Options
from oichokabu.table.support import Support

_PLAYERS_AT_A_MATCH = 3
# Three such stakes pass the limit, so the last bettor's is cut to a half.
_SHARE_OF_LIMIT, _STAKE_WITHOUT_LIMIT = 0.4, 10


class DescribedSeats(NamedTuple):
    """`bet` and `stake` serve the seats that name none."""

    seats: list[Seat]
    bet: BetPolicy
    stake: int = 1
    file: Path | None = None


def described_seats(
    options: Options, support: Support, rules: Rules, scores: int = 0
) -> DescribedSeats:
    """An endgame has a seat for each of its `scores`, unless the options say otherwise."""
    players = options.read_players(MAX_SEATS - support.takes_turns)
    usual_bet = BEST_FREE if players and players > 1 else support.usual_bet
    bet = usual_bet if options.bet is None else options.bet
    if isinstance(options.seats, str | os.PathLike):
        with located(path := user_path(options.seats)):
            return DescribedSeats(parse_seats(read_entries(path, "seat")), bet, file=path)
    if options.seats is not None:
        return DescribedSeats(parse_seats(options.seats), bet)
    if not support.is_match:
        return DescribedSeats(parse_seats([{}] * ((players or 1) + support.takes_turns)), bet)
    count = players + 1 if players else scores or (rules.table.players or _PLAYERS_AT_A_MATCH) + 1
    a_column_each = options.bet is None and usual_bet != BEST_FREE
    entries = [
        {"name": name}
        | ({"bet": f"column:{at % rules.table.columns + 1}"} if a_column_each else {})
        for at, name in enumerate(ascii_uppercase[:count])
    ]
    stake = math.ceil(_SHARE_OF_LIMIT * rules.table.limit) or _STAKE_WITHOUT_LIMIT
    return DescribedSeats(parse_seats(entries), bet, stake)
