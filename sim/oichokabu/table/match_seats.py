"""Who sits at a match, and the table that each faces as its dealer, and where an endgame starts."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase

from oichokabu.game.match import Start
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import MAX_CHIPS, Rules
from oichokabu.inputs.errors import InputError, listed, located, shown
from oichokabu.inputs.typed import Listed, keyword, numbers
from oichokabu.strategy.bets import BEST_FREE
from oichokabu.strategy.seats import MAX_SEATS
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable

_USUAL_SEATS = 4
# Three such stakes pass the limit, so the last bettor's is cut to a half.
_SHARE_OF_LIMIT, _STAKE_WITHOUT_LIMIT = 0.4, 10


def at_a_match(options: Options, scores: Sequence[int], rounds_left: int | str | None) -> Options:
    """With its seats, which are as many as the `scores` unless the options say."""
    players = options.read_players(MAX_SEATS - 1)
    if players and players > 1 and options.bet is None:
        options = replace(options, bet=BEST_FREE)
    rules = options.read_rules()
    if options.seats is None:
        if len(scores) == 1 or len(scores) > MAX_SEATS:
            raise InputError(
                "scores: a match has 2 to {max_seats} seats. Write one for each.",
                max_seats=MAX_SEATS,
            )
        others = players or max(len(scores) - 1, 0)
        seats = _usual_seats(
            rules, others, own_columns=options.bet is None, staking=options.staking
        )
        options = replace(options, players=None, seats=seats)
    if rounds_left is not None:
        with located("rounds_left"):
            options = options.under(changed(rules, {"match.rounds": rounds_left}))
    return replace(options, bet=Options.bet) if options.bet is None else options


def read_scores(scores: Listed) -> tuple[int, ...]:
    return numbers("scores", scores, MAX_CHIPS, -MAX_CHIPS)


def read_start(request: ResolvedTable, scores: tuple[int, ...], deals: str | None) -> Start | None:
    names, match = [seat.name for seat in request.seats], request.rules.match
    if deals is None:
        if scores:
            raise InputError("say who deals now, as in --deals {names}.", names=names[0])
        return None
    if len(scores := scores or (0,) * len(names)) != len(names):
        raise InputError("scores: write one for each seat: {names}.", names=listed(names, "and"))
    dealer = seat_named(request, "deals", deals)
    left = [seat for seat, score in enumerate(scores) if not match.chips or match.chips + score > 0]
    if dealer not in left or len(left) < (len(names) if match.ends_on_broke else 2):
        raise InputError("scores: the match would be over, or its dealer out, for want of chips.")
    return Start(scores, dealer)


def seat_named(request: ResolvedTable, option: str, name: str) -> int:
    names = [seat.name for seat in request.seats]
    found = [at for at, each in enumerate(names) if each == name]
    found = found or [at for at, each in enumerate(names) if keyword(each) == keyword(str(name))]
    if len(found) != 1:
        raise InputError(
            "{option}: there is no seat {name}. Write {names}.",
            option=option,
            name=shown(name),
            names=listed(names),
        )
    return found[0]


def _usual_seats(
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
