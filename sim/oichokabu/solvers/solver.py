"""Where names such as `equilibrium` and `best` become tables, before either engine plays them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import Cards
from oichokabu.game.hands import Side
from oichokabu.game.match import players_round
from oichokabu.game.rulebook import one_bet_key
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.table import OWN_STAKE
from oichokabu.game.views import VIEWS
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.messages import say
from oichokabu.output.progress import Bars
from oichokabu.solvers.exact.equilibrium import equilibrium
from oichokabu.solvers.exact.fields import values_by_field
from oichokabu.solvers.exact.game import BetValues, OneBetGame
from oichokabu.solvers.exact.removal import bet_effects, draw_weights
from oichokabu.strategy.bet_policy import BetRule, BetTable, Count, LiveBet
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import best_columns, bet_rule, by_column
from oichokabu.strategy.counts import COUNTING, as_weights
from oichokabu.strategy.draw import BEST_RESPONSE, EQUILIBRIUM, FIELD_AWARE, TABLE_EQUILIBRIUM
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable, LiveDraw, for_each_seat
from oichokabu.strategy.placing import bet_weights, placed
from oichokabu.strategy.seating import SeatedPlayer, Seating
from oichokabu.strategy.seats import seat_place
from oichokabu.strategy.space import Chances, Floats, Space
from oichokabu.strategy.staking import StakeTable
from oichokabu.table.resolved import ResolvedTable

_ROUNDING = 1e-12
# The policies that are worked out against a given opponent.
_ADAPTING = BEST_RESPONSE, COUNTING


@lru_cache(maxsize=8)
def _solutions(_one_bet_key: str, _out: Cards) -> dict[bool, tuple[Chances, Chances]]:
    """Equilibria found so far, by whether they are field-aware. Solving those takes seconds."""
    return {}


class Solver:
    def __init__(self, rules: Rules, bars: Bars, out: Cards = ()) -> None:
        self.game, self._bars, self._bet_space = OneBetGame(rules, out), bars, BetSpace(rules)
        self._by_field: dict[tuple[DrawPolicy, DrawPolicy], BetValues] = {}
        self._tables: dict[tuple[str, Side, DrawPolicy | None], DrawPolicy] = {}
        self._solved = _solutions(one_bet_key(rules), out)

    def space(self, side: Side) -> Space:
        return self.game.player if side == "player" else self.game.dealer

    def equilibrium(self, *, field_aware: bool) -> tuple[Chances, Chances]:
        """The player's and the dealer's chances."""
        if field_aware not in self._solved:
            layouts = len(self.game.player.axes["other_field"]) if field_aware else 1
            with self._bars.bar("solving", layouts, shown=field_aware) as advance:
                solved = equilibrium(self.game, field_aware=field_aware, advance=advance)
            self._solved[field_aware] = solved
        return self._solved[field_aware]

    def answers(
        self, known: Mapping[Side, Chances], *, field_aware: bool
    ) -> tuple[Chances, Chances]:
        """The equilibrium, but a side whose opponent's chart is `known` gives the best response."""
        charts = dict(zip(VIEWS, self.equilibrium(field_aware=field_aware), strict=True))
        for side, other in permutations(VIEWS):
            if other in known:
                opponent = DrawTable("", self.space(other), known[other])
                charts[side] = self._table(BEST_RESPONSE, side, opponent).chances
        return charts["player"], charts["dealer"]

    def game_value(self, *, field_aware: bool) -> float:
        """The player's, for a blind bet."""
        return self.game.bet_values(*self.equilibrium(field_aware=field_aware)).ev

    def exploitability(self, policy: DrawPolicy) -> float:
        """A policy that looks at the other field cards is judged in the game where both may."""
        field_aware = policy.field_aware
        value = self.game_value(field_aware=field_aware)
        guarantee = self.game.guarantee(policy.space, policy.chances, field_aware=field_aware)
        return shortfall((value if policy.space.side == "player" else -value) - guarantee)

    def seat(self, request: ResolvedTable, *, short_of_chips: bool = False) -> Seating:
        """Work out every policy and bet rule that was left as a name."""
        request = self._with_replies_learnt(request)
        draws, dealer = self._draw_policies(*self._with_table_solved(request))

        @cache
        def solved_bet(name: str, *policies: DrawPolicy) -> BetRule:
            return self.best_columns(name, self.by_field(*policies), several_seats=len(draws) > 1)

        players = []
        for seat, (name, stake, bet, _, _, staking, *_) in enumerate(request.seats):
            policies = draws[seat], dealer.facing(seat)
            stake = min(stake * staking.multiple, MAX_POINTS)
            table, worths = staking.at_the_start, partial(self.worths, *policies)
            if bet == COUNTING:
                stakes = table.stakes(stake if table.by_cards else OWN_STAKE)
                count = Count(as_weights(self.bet_effects(*policies)), stakes)
                rule: BetRule = LiveBet.counting(COUNTING, count, solved=COUNTING)
            elif isinstance(bet, str):
                rule = solved_bet(bet, *map(self._valuing, policies))
            else:
                rule = bet
            prices = None if rule.count else self._prices(table, stake, worths)
            graded = worths() if staking.charted and not rule.blind_columns else None
            players.append(SeatedPlayer(name, stake, rule, draws[seat], staking, prices, graded))
        with located(request.source):
            return Seating(request.rules, tuple(players), dealer, short_of_chips)

    def _with_replies_learnt(self, request: ResolvedTable) -> ResolvedTable:
        """Those to a live policy. A counter keeps the weights that the reply was learnt against."""
        wishes = [request.dealer, *(seat.draw for seat in request.seats)]
        if not (learners := request.learners):
            return request
        _check_one_side_answers(wishes[0], wishes[1:])
        from oichokabu.solvers.learnt_reply import with_learnt_replies  # numba is slow to load

        def playing(policies: list[DrawPolicy | str]) -> ResolvedTable:
            seats = [
                seat._replace(draw=each)
                for seat, each in zip(request.seats, policies[1:], strict=True)
            ]
            return request._replace(seats=seats, dealer=policies[0])

        start = self.seat(
            playing([EQUILIBRIUM if at in learners else each for at, each in enumerate(wishes)])
        )
        learnt = with_learnt_replies(self.game, start, learners, self._bars)
        return playing([learnt.dealer, *(each.draw for each in learnt.players)])

    def _with_table_solved(
        self, request: ResolvedTable
    ) -> tuple[list[DrawPolicy | str], DrawPolicy | str]:
        wishes = [*(seat.draw for seat in request.seats), request.dealer]
        for at, wish in enumerate(wishes):
            if isinstance(wish, DrawPolicy) and wish.by_seat:
                _check_same_seats(wish, len(request.seats))
                wishes[at] = wish.facing(at) if wish.space.side == "player" else wish
        if TABLE_EQUILIBRIUM in wishes:
            from oichokabu.solvers.whole_table import table_equilibrium  # numba is slow to load

            start = self.seat(request.all_playing(EQUILIBRIUM))
            players, dealer = table_equilibrium(self.game, start, request.threads, self._bars)
            parts = zip(wishes, (*players, dealer), strict=True)
            wishes = [part if wish == TABLE_EQUILIBRIUM else wish for wish, part in parts]
        return wishes[:-1], wishes[-1]

    def _draw_policies(
        self, wishes: list[DrawPolicy | str], dealers_wish: DrawPolicy | str
    ) -> tuple[list[DrawPolicy], DrawPolicy]:
        def faced(other: DrawPolicy | str, side: Side, own: DrawPolicy | str) -> DrawPolicy | None:
            """Where both count, each expects the equilibrium."""
            if own not in _ADAPTING:
                return None
            return self._table(EQUILIBRIUM if other in _ADAPTING else other, side)

        _check_one_side_answers(dealers_wish, wishes)
        dealers = (faced(dealers_wish, "dealer", wish) for wish in wishes)
        draws = [
            self._table(wish, "player", dealer and dealer.facing(seat))
            for seat, (wish, dealer) in enumerate(zip(wishes, dealers, strict=True))
        ]
        answered = [faced(wish, "player", dealers_wish) for wish in wishes]
        return draws, for_each_seat(
            [self._table(dealers_wish, "dealer", each) for each in answered]
        )

    def _prices(
        self, table: StakeTable, stake: int, worths: Callable[[], Floats]
    ) -> NDArray[np.int32] | None:
        if not table.by_cards:
            return None
        good = (worths() > 0).astype(np.uint8) if table.by_worth else 0
        return np.asarray(table.stakes(stake)[good, self._bet_space.field - 1])

    def worths(self, player: DrawPolicy, dealer: DrawPolicy) -> Floats:
        """Of a bet on each [column, view]."""
        return by_column(self._bet_space, self.by_field(player, dealer).as_seen(self.game.rules))

    def by_field(self, player: DrawPolicy, dealer: DrawPolicy) -> BetValues:
        """What a blind bet is worth in each layout of the field."""
        player, dealer = self._valuing(player), self._valuing(dealer)
        if (player, dealer) not in self._by_field:
            self._by_field[player, dealer] = values_by_field(
                self.game, *self._charts(player, dealer)
            )
        return self._by_field[player, dealer]

    def bet_effects(self, player: DrawPolicy, dealer: DrawPolicy) -> Floats:
        return bet_effects(self.game, *self._charts(self._valuing(player), self._valuing(dealer)))

    def _valuing(self, policy: DrawPolicy) -> DrawPolicy:
        """A table's equilibrium is solved for its bets, so they cannot wait for it."""
        whole_table = policy.solved == TABLE_EQUILIBRIUM
        return self._table(EQUILIBRIUM, policy.space.side) if whole_table else policy

    def _charts(self, player: DrawPolicy, dealer: DrawPolicy) -> tuple[Chances, Chances]:
        """To value a bet by. From a full deck, a player who counts gives the best response."""
        dealer = self.charted(dealer)
        if player.weights is not None:
            player = self.best_response(dealer)
        return self.charted(player).chances, dealer.chances

    def best_response(self, opponent: DrawPolicy) -> DrawPolicy:
        side: Side = "player" if opponent.space.side == "dealer" else "dealer"
        return self._table(BEST_RESPONSE, side, opponent)

    def named(self, name: str, side: Side) -> DrawPolicy:
        """A solved policy that needs no opponent."""
        return self._table(name, side)

    def charted(self, policy: DrawPolicy) -> DrawPolicy:
        """The equilibrium stands in for a policy that has no table."""
        return self._table(EQUILIBRIUM, policy.space.side) if policy.is_live else policy

    def picking(self, name: str, blind: BetValues) -> BetValues:
        """What a bet rule, given by name, makes of those layouts."""
        return blind.weighted(self.picking_weights(name, blind))

    def picking_weights(self, name: str, blind: BetValues) -> Floats:
        rule = bet_rule(name, self._bet_space)
        return self.weights_of(
            rule if isinstance(rule, BetTable) else self.best_columns(name, blind)
        )

    def weights_of(self, bet: BetRule) -> Floats:
        rules = self.game.rules
        slots = placed(rules, bet.slots, np.zeros((1, 1), np.uint8), lambda wish: abs(wish.stakes))
        return bet_weights(rules, self._bet_space, slots)

    def best_columns(self, name: str, blind: BetValues, *, several_seats: bool = False) -> BetRule:
        space = BetSpace(self.game.rules, several_seats=True) if several_seats else self._bet_space
        return best_columns(name, space, blind.as_seen(self.game.rules))

    def _table(
        self, wish: DrawPolicy | str, side: Side, opponent: DrawPolicy | None = None
    ) -> DrawPolicy:
        if isinstance(wish, DrawPolicy):
            return wish
        key = wish, side, opponent
        if key not in self._tables:
            self._tables[key] = self._solved_table(wish, side, opponent)
        return self._tables[key]

    def _solved_table(self, wish: str, side: Side, opponent: DrawPolicy | None) -> DrawPolicy:
        space, field_aware = self.space(side), wish == FIELD_AWARE
        if wish == COUNTING:
            assert opponent is not None
            weights = draw_weights(self.game, space, self.charted(opponent).chances)
            return LiveDraw(wish, space, weights=weights, solved=wish)
        if wish == BEST_RESPONSE:
            assert opponent is not None
            worth = self.game.values_against(
                opponent.space, opponent.chances, field_aware=opponent.field_aware
            )
            chances = (worth.gain_from_drawing > 0).astype(np.float64)
        else:
            player, dealer = self.equilibrium(field_aware=field_aware)
            chances = player if side == "player" else dealer
            if side == "dealer":
                worth = self.game.values_against(self.game.player, player, field_aware=field_aware)
        table = replace(DrawTable.limited(wish, space, chances), solved=wish)
        return table.acting_on(worth.gain_from_drawing) if side == "dealer" else table


def _check_one_side_answers(dealer: DrawPolicy | str, players: list[DrawPolicy | str]) -> None:
    if dealer == BEST_RESPONSE and BEST_RESPONSE in players:
        raise InputError(
            "both sides play best-response, so neither has a policy to answer. Give one "
            "of them another, such as equilibrium."
        )


def _check_same_seats(solved: DrawPolicy, seats: int) -> None:
    if len(solved.by_seat) != seats:
        raise InputError(
            "{side}: this solution is for a table of {solved} players, with a chart for each, and "
            "{seats} would play here. Seat {solved}, or give solution.one_bet for a lone bet. "
            "solve's out= saves each seat's chart as a file, which any table can play.",
            side=solved.space.side,
            solved=len(solved.by_seat),
            seats=seats,
        )


def shortfall(value: float) -> float:
    """What a policy gives up, which is never below 0, and is 0 if it is only rounding."""
    return value if value > _ROUNDING else 0.0


def match_seatings(request: ResolvedTable, bars: Bars) -> list[Seating]:
    solver = Solver(request.rules, bars)
    return seatings_by_dealer(request, solver, chips=bool(request.rules.match.chips))


def seatings_by_dealer(request: ResolvedTable, solver: Solver, *, chips: bool) -> list[Seating]:
    """`best` and `best-response` are worked out afresh against each dealer, or his players."""
    seats, seatings = request.seats, []
    if len(seats) < 2:
        raise InputError(
            "{source}: a match needs 2 to 8 seats. Add another [[seat]].", source=request.source
        )
    for dealer, seat in enumerate(seats):
        players = [seats[other] for other in players_round(dealer, len(seats))]
        with located(
            say(
                "{source}: when {seat_place} deals",
                source=request.source,
                seat_place=seat_place(dealer + 1, seat.name),
            )
        ):
            table = request._replace(seats=players, dealer=seat.dealer, source="table")
            seatings.append(solver.seat(table, short_of_chips=chips))
    return seatings
