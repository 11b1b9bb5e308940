"""Who sits at a match, and the table that each of them faces as its dealer."""

import math
import re
from collections.abc import Mapping
from string import ascii_uppercase

from oichokabu.analysis.solver import Solver
from oichokabu.game.match import players_round
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import keyword
from oichokabu.output.progress import Bars
from oichokabu.policy.requests import SeatingRequest
from oichokabu.policy.seating import Seating
from oichokabu.policy.seats import seat_place

_USUAL_SEATS = 4
# Three such stakes pass the limit, so the last bettor's is cut to a half.
_SHARE_OF_LIMIT, _STAKE_WITHOUT_LIMIT = 0.4, 10


def usual_seats(
    rules: Rules, players: int | None, *, own_columns: bool, staking: str
) -> list[Mapping[str, object]]:
    stake = math.ceil(_SHARE_OF_LIMIT * rules.table.limit) or _STAKE_WITHOUT_LIMIT
    if re.match(r"(flat|double) ?:", keyword(str(staking))):  # it names the stake itself
        stake = 1
    return [
        {"name": ascii_uppercase[seat], "stake": stake}
        | ({"bet": f"column:{seat % rules.table.columns + 1}"} if own_columns else {})
        for seat in range(players + 1 if players else _USUAL_SEATS)
    ]


def seatings_by_dealer(request: SeatingRequest, bars: Bars) -> list[Seating]:
    """`best` and `best-response` are worked out afresh against each dealer, or his players."""
    seats, solver, seatings = request.seats, Solver(request.rules, bars), []
    if len(seats) < 2:
        raise InputError(f"{request.source}: a match needs 2 to 8 seats. Add another [[seat]].")
    for dealer, seat in enumerate(seats):
        players = [seats[other] for other in players_round(dealer, len(seats))]
        with located(f"{request.source}: when {seat_place(dealer + 1, seat.name)} deals"):
            table = request._replace(seats=players, dealer=seat.dealer, source="table")
            seatings.append(solver.seat(table, short_of_chips=bool(request.rules.match.chips)))
    return seatings
