"""Where a bankroll sits, who sits with it, and who stakes what."""

from collections.abc import Iterable
from typing import NamedTuple

from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError, located, shown, warn
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import one_of, whole_number
from oichokabu.solvers.best_stakes import Spread
from oichokabu.strategy.staking import Staking, progression_of
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedSeat, ResolvedTable
from oichokabu.table.resolving import resolve_table
from oichokabu.table.seats import described_seats
from oichokabu.table.support import RISK, TURNS


class Role(NamedTuple):
    """He takes `turns`, or is always the `dealer`, or always the `player` in one `place`."""

    side: str
    place: int | None = None

    @property
    def own(self) -> int | None:
        """Which of the table's seats is his. A dealer is not among them."""
        return None if self.side == "dealer" else (self.place or 1) - 1

    def other_seats(self, request: ResolvedTable) -> list[ResolvedSeat]:
        return [seat for at, seat in enumerate(request.seats) if at != self.own]

    def staking(self, request: ResolvedTable) -> Staking:
        """`--staking` is the bankroll's: for his bets, or for all that he accepts as the dealer."""
        return request.usual_staking if self.own is None else request.seats[self.own].staking


def seated(
    options: Options, as_: str | None, place: int | str | None, files: Iterable[str]
) -> tuple[ResolvedTable, Role]:
    rules = options.read_rules()
    options = options.at_usual_table(rules)
    players = len(described_seats(options, RISK, rules).seats)
    with located("as"):
        usual = "turns" if players > 1 and place is None else "player"
        side = usual if as_ is None else one_of(as_, ("turns", "player", "dealer"))
    role = Role(side, _place(place, side, players))
    if side == "turns":
        _check_turns(options, players)
        if rules.match.chips:
            warn("match.chips plays no part: he has --bankroll, and the others never run out.")
    return resolve_table(options, TURNS if side == "turns" else RISK, files, staker=role.own), role


def _place(given: int | str | None, side: str, players: int) -> int | None:
    if given is None:
        return 1 if side == "player" else None
    with located("place"):
        if side != "player":
            raise InputError(
                "it keeps him in one place as a player, so leave out --as {side}.", side=side
            )
        if (place := whole_number(given, 1, 10**6)) > players:
            raise InputError(
                "there is no place {place} at this table, where the last to bet is in place "
                "{players}. Name an earlier one, or seat more with --players.",
                place=place,
                players=players,
            )
    return place


def _check_turns(options: Options, players: int) -> None:
    if options.seats is not None and players < 2:
        raise InputError(
            "as: to take turns, the seat file must list the whole table, with him first. Add "
            "another [[seat]]."
        )


def others_stakes(given: int | str | None, request: ResolvedTable, role: Role) -> list[int | None]:
    """What is asked of the other seats, and then the greatest stake, if that is worth showing."""
    others, (least, greatest) = role.other_seats(request), Spread.allowed(request.rules)
    any_open = any(map(_takes_a_stake, others))
    if given is None:
        both_set = request.rules.table.max_stake and 0 < least < greatest
        return [None, greatest] if any_open and both_set else [None]
    with located("others"):
        if not others:
            raise InputError("there is no other seat. Add --players.")
        if not any_open:
            raise InputError(
                "there is no other seat that it could change. Each has a stake of its own, or a "
                "bet rule or staking that sets its stakes."
            )
        return [whole_number(given, *stake_bounds(request.rules))]


def _takes_a_stake(seat: ResolvedSeat) -> bool:
    by_rule = not isinstance(seat.bet, str) and not seat.bet.uses_seats_stake
    return not ("stake" in seat.own or by_rule) and seat.staking.at_the_start.uses_seats_stake


def at_starting_stakes(request: ResolvedTable, role: Role, others: int | None) -> ResolvedTable:
    """The table less his progression, which the bankroll applies.

    Seats that name no stake of their own stake what `others` says.
    """
    dealer, seats = role.side == "dealer", []
    for at, seat in enumerate(request.seats):
        staking, is_own = seat.staking, at == role.own
        if is_own or (dealer and "staking" not in seat.own):
            staking = staking.at_the_start
        if staking.progresses and (dealer or not progression_of(staking).doubles):
            whose = (
                say("the dealer's bankroll scales every bet")
                if dealer
                else say(
                    "only seat {name} has a bankroll", name=shown(request.seats[role.own or 0].name)
                )
            )
            raise InputError(
                "{whose}, so seat {name} cannot stake by {label}. Give it another staking.",
                whose=whose,
                name=shown(seat.name),
                label=staking.label,
            )
        stake = seat.stake if is_own or others is None or "stake" in seat.own else others
        seats.append(seat._replace(stake=stake, staking=staking))
    return request._replace(seats=seats)
