"""A table as it is asked for: all read and checked, but with names still to be solved."""

import os
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from oichokabu.game.rules import Rules
from oichokabu.game.table import OWN_STAKE
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.files import read_entries, user_path
from oichokabu.inputs.sheets.sheet import SUFFIXES
from oichokabu.inputs.typed import keyword
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import AskedBet, BetRule, StakedBet, bet_rule
from oichokabu.strategy.charts.stakes import read_stake_chart
from oichokabu.strategy.counts import COUNTING
from oichokabu.strategy.draw import draw_policy
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.strategy.seats import Seat, parse_seats, seat_place
from oichokabu.strategy.space import DrawPolicy, Space
from oichokabu.strategy.staking import FLAT, Staking, staking_rule


class ResolvedSeat(NamedTuple):
    """A name in place of a table is one that the exact engine must work out."""

    name: str
    stake: int
    bet: BetRule | str
    draw: DrawPolicy | str
    dealer: DrawPolicy | str  # when it deals a match
    staking: Staking = FLAT


class ResolvedTable(NamedTuple):
    rules: Rules
    seats: list[ResolvedSeat]
    dealer: DrawPolicy | str
    usual_draw: DrawPolicy | str  # what serves the seats that name none of their own
    usual_bet: BetRule | str
    usual_staking: Staking
    source: str  # of the seats, for messages
    threads: int = 1  # for a policy that is solved by simulation

    @property
    def vectorized(self) -> list[str]:
        """The labels of the policies that are in play, and asked as the rounds are played."""
        own = (each for seat in self.seats for each in (seat.bet, seat.draw, seat.dealer))
        return [
            each.label
            for each in own
            if not isinstance(each, str) and getattr(each, "function", None)
        ]

    @property
    def counts(self) -> bool:
        return any(COUNTING in (seat.bet, seat.draw, seat.dealer) for seat in self.seats)

    @property
    def usual(self) -> dict[str, object]:
        """The policies given for the whole table, by the names of their options."""
        return {"player": self.usual_draw, "dealer": self.dealer, "bet": self.usual_bet}

    def all_playing(self, policy: str) -> "ResolvedTable":
        seats = [seat._replace(draw=policy, dealer=policy) for seat in self.seats]
        return self._replace(seats=seats, dealer=policy, usual_draw=policy)


def read_seating(
    rules: Rules,
    *,
    player: PlayerPolicy,
    dealer: DealerPolicy,
    bet: BetPolicy,
    staking: str,
    seats: Seats | None,
    encoding: str,
    dealing: bool = False,
) -> ResolvedTable:
    """Read and check everything. `player` and `bet` serve each seat that names none of its own."""
    source, folder, entries = "table", Path(), cast(object, [{}] if seats is None else seats)
    if isinstance(seats, str | os.PathLike):
        with located(source := str(path := user_path(seats))):
            entries, folder = read_entries(path, "seat"), path.parent
    in_file = partial(located, source) if source != "table" else nullcontext
    with in_file():
        described = parse_seats(entries)
    alike = all(seat.bet is None for seat in described)
    earlier = len(described) - 1 - dealing if alike else rules.table.columns
    draw_space = Space(rules, "player")
    bet_space = BetSpace(rules, several_seats=len(described) > 1, earlier=earlier)
    with located("player"):
        usual_draw = draw_policy(player, draw_space, encoding)
    with located("dealer"):
        dealer_draw = draw_policy(dealer, Space(rules, "dealer"), encoding)
    with located("bet"):
        usual_bet = bet_rule(bet, bet_space)
    with located("staking"):
        usual_staking = _staking(staking, encoding, Path())

    def tabled(seat: Seat) -> ResolvedSeat:
        own_bet, own_draw, own_dealer = usual_bet, usual_draw, dealer_draw
        if seat.bet is not None:
            with located("bet"):
                own_bet = bet_rule(seat.bet, bet_space, folder)
        if seat.player is not None:
            with located("player"):
                own_draw = draw_policy(seat.player, draw_space, encoding, folder)
        if seat.dealer is not None and dealing:
            with located("dealer"):
                own_dealer = draw_policy(seat.dealer, Space(rules, "dealer"), encoding, folder)
        with located("staking"):
            own_staking = (
                usual_staking if seat.staking is None else _staking(seat.staking, encoding, folder)
            )
            _check_staking(own_staking, own_bet)
        return ResolvedSeat(seat.name, seat.stake, own_bet, own_draw, own_dealer, own_staking)

    players = []
    for number, seat in enumerate(described, 1):
        with in_file(), located(seat_place(number, seat.name)) if seats else nullcontext():
            players.append(tabled(seat))
    return ResolvedTable(rules, players, dealer_draw, usual_draw, usual_bet, usual_staking, source)


def _staking(given: object, encoding: str, folder: Path) -> Staking:
    if not keyword(str(given)).endswith(SUFFIXES):
        return staking_rule(given)
    with located(path := folder / user_path(str(given).strip())):
        return Staking(path.name, chart=read_stake_chart(path, encoding))


def _check_staking(staking: Staking, bet: BetRule | str) -> None:
    if isinstance(bet, AskedBet) and staking.takes_a_share:
        raise InputError(
            "{label} cannot know what {bet} will stake. Leave it out, and size the stakes from "
            "t.score.",
            label=staking.label,
            bet=bet.label,
        )
    sets_all = isinstance(bet, AskedBet) or (
        isinstance(bet, StakedBet) and all((each.stakes != OWN_STAKE).all() for each in bet.slots)
    )
    if (
        (sets_all and staking.by_cards)
        or (isinstance(bet, AskedBet | StakedBet) and staking.charted)
    ) and not isinstance(bet, str):
        raise InputError(
            "{label} and {bet} both set the stakes. Give one of them.",
            label=staking.label,
            bet=bet.label,
        )
