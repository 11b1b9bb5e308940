"""Every seat's policies, read from names, files and functions."""

from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path

from oichokabu.game.match import players_round
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, warn
from oichokabu.inputs.files import user_path
from oichokabu.inputs.sheets.sheet import SUFFIXES
from oichokabu.inputs.typed import keyword
from oichokabu.strategy.bet_function import BetFunction
from oichokabu.strategy.bet_order import Bettor, tabled_functions
from oichokabu.strategy.bet_policy import BetRule
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import bet_rule
from oichokabu.strategy.charts.stakes import read_stake_chart
from oichokabu.strategy.draw import draw_policy
from oichokabu.strategy.sayings.files import sayings_named, warn_of_unplayed
from oichokabu.strategy.seats import Seat, seat_place
from oichokabu.strategy.space import Space
from oichokabu.strategy.staking import (
    CHART,
    FLAT,
    KELLY,
    TO_WIN,
    Progression,
    Staking,
    staking_rule,
)
from oichokabu.strategy.tabulating import Bettors
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedSeat, ResolvedTable
from oichokabu.table.seats import DescribedSeats


def read_table(
    rules: Rules,
    options: Options,
    described: DescribedSeats,
    staker: int | None,
    *,
    takes_turns: bool,
) -> ResolvedTable:
    """Bets come first, because what a dealer's table can hold depends on how many he faces."""
    reader = _Reader(rules, options, described, takes_turns)
    with located("staking"):
        staking = FLAT if options.staking is None else _staking(options.staking, options.encoding)
    stake = described.stake
    if stake > 1 and staking.kind in ("flat", "double"):
        if ":" in keyword(str(options.staking)):  # it names the stake itself
            stake = 1
        else:
            staking = replace(staking, label=staking.kind)
    stakings = [
        reader.own_staking(seat) or (staking if staker in (None, at) else FLAT)
        for at, seat in enumerate(described.seats)
    ]
    with located("bet"):
        usual_bet = bet_rule(described.bet, reader.bet_space, bettors=reader.bettors)
    asked = [reader.own_bet(seat) or usual_bet for seat in described.seats]
    bets = reader.tabled(asked, stakings)
    lone_bet = all(isinstance(each, str) or len(each.slots) == 1 for each in bets)
    bettors = reader.bettors._replace(lone_bet=lone_bet)
    read = partial(draw_policy, encoding=options.encoding, bettors=bettors)
    players, dealers = Space(rules, "player"), Space(rules, "dealer")
    with located("player"):
        draw = read(options.player, players)
    with located("dealer"):
        dealer = read(options.dealer, dealers)

    seats = []
    for seat, bet, own_staking, given in zip(described.seats, bets, stakings, asked, strict=True):
        own_draw, own_dealer, own = draw, dealer, frozenset(seat.model_fields_set)
        if seat.player is not None:
            with reader.at(seat, "player"):
                own_draw = read(seat.player, players, folder=reader.folder)
        if seat.dealer is not None and takes_turns:
            with reader.at(seat, "dealer"):
                own_dealer = read(seat.dealer, dealers, folder=reader.folder)
        with reader.at(seat, "staking"):
            _check_stakes(seat, own_staking, bet)
        reader.check_sayings(seat)
        points = seat.stake if "stake" in own else stake
        function = given if isinstance(given, BetFunction) else None
        seats.append(
            ResolvedSeat(seat.name, points, bet, own_draw, own_dealer, own_staking, own, function)
        )
    source = str(described.file or "table")
    return ResolvedTable(rules, seats, dealer, draw, usual_bet, staking, source)


class _Reader:
    def __init__(
        self, rules: Rules, options: Options, described: DescribedSeats, takes_turns: bool
    ) -> None:
        self._options, self._described, self._takes_turns = options, described, takes_turns
        self.folder = described.file.parent if described.file else Path()
        self.bet_space = BetSpace(rules, several_seats=len(described.seats) > 1)
        self.bettors = Bettors(max(len(described.seats) - takes_turns, 1))

    def at(self, seat: Seat, key: str) -> AbstractContextManager[None]:
        """Errors name the file and the seat, if the user described any."""
        seats, file = self._described.seats, self._described.file
        place = seat_place(seats.index(seat) + 1, seat.name)
        parts = [file] * bool(file) + [place] * (self._options.seats is not None) + [key]
        return located(": ".join(map(str, parts)))

    def own_staking(self, seat: Seat) -> Staking | None:
        if seat.staking is None:
            return None
        with self.at(seat, "staking"):
            return _staking(seat.staking, self._options.encoding, self.folder)

    def own_bet(self, seat: Seat) -> BetRule | BetFunction | str | None:
        if seat.bet is None:
            return None
        with self.at(seat, "bet"):
            return bet_rule(seat.bet, self.bet_space, self.folder, self.bettors)

    def check_sayings(self, seat: Seat) -> None:
        options = self._options
        usual = {"player": options.player, "bet": self._described.bet, "dealer": options.dealer}
        own = {role: getattr(seat, role) for role in usual}
        warn_of_unplayed(
            {
                role: sayings_named(usual[role])
                if each is None
                else sayings_named(each, self.folder)
                for role, each in own.items()
            }
        )

    def tabled(
        self, bets: list[BetRule | BetFunction | str], stakings: list[Staking]
    ) -> list[BetRule | str]:
        count, chips = len(bets), self._takes_turns and self.bet_space.rules.match.chips > 0
        bettors = [
            Bettor(bet, chips or staking.may_pass)
            for bet, staking in zip(bets, stakings, strict=True)
        ]
        turns = [players_round(dealer, count) for dealer in range(count * self._takes_turns)]
        orders = [[bettors[seat] for seat in each] for each in turns] or [bettors]
        with located("bet"):
            tables = tabled_functions(self.bet_space, orders if count > 1 else [bettors])
        return [tables[each] if isinstance(each, BetFunction) else each for each in bets]


def _staking(given: object, encoding: str, folder: Path = Path()) -> Staking:
    if not keyword(str(given)).endswith(SUFFIXES):
        return staking_rule(given)
    with located(path := folder / user_path(str(given).strip())):
        return Progression(path.name, CHART, chart=read_stake_chart(path, encoding))


def _check_stakes(seat: Seat, staking: Staking, bet: BetRule | str) -> None:
    """Only one of the seat, its staking and its bet rule can have the last word on a stake."""
    by_rule = None if isinstance(bet, str) or not bet.sets_stakes else bet
    if by_rule and by_rule.is_live and staking.kind in ("fraction", KELLY):
        raise InputError(
            "{label} cannot know what {bet} will stake. Leave it out, and size the stakes from "
            "t.score.",
            label=staking.label,
            bet=by_rule.label,
        )
    sets_all = by_rule if by_rule and not by_rule.uses_seats_stake else None
    if by_rule and (staking.charted or (sets_all and staking.at_the_start.by_cards)):
        raise InputError(
            "{label} and {bet} both set the stakes. Give one of them.",
            label=staking.label,
            bet=by_rule.label,
        )
    # A share is split as the seats' stakes are, and a learner tries his own stake among others.
    by_staking = not staking.uses_seats_stake and staking.kind not in ("fraction", KELLY, TO_WIN)
    if seat.stake > 1 and (sets_all or by_staking):
        warn(
            "seat {name}: its stake of {stake:,} is never made, because {label} sets the stakes.",
            name=seat.name,
            stake=seat.stake,
            label=(sets_all or staking).label,
        )
