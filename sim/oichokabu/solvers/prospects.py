"""What one round can bring a bankroll in each of its places: worked out, or counted from deals."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.engine import LANES, Bankroll, Rounds
from oichokabu.execution.sampler import Sampler
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import stake_bounds
from oichokabu.solvers.exact.fields import picked_hand_chances
from oichokabu.solvers.exact.money_grid import Bets
from oichokabu.solvers.exact_bet import ExactBet, has_exact_value
from oichokabu.solvers.field_cards import nets_by_cards
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import BEST
from oichokabu.strategy.outcomes import HAND_COUNT, RANKS
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats, Wholes

_GRADES = 12
# Each has 409,600 rounds. Then a grade's worth is known to about 0.4% of the stake.
_BATCHES_FOR_A_PLACE = 2
_MOST_DEALERS_NETS = 64


class Place(NamedTuple):
    bets: Bets
    by_cards: Floats | None = None  # the chances by [dealer's open card, field card, net]


class Prospects(NamedTuple):
    """Bets are in grades of like worth that come about equally often, with `grades` between."""

    places: dict[int, Place]  # 0 deals
    grades: Floats
    exact: bool  # whether the table is just as these say
    dealt: bool = False

    @property
    def bets(self) -> list[Bets]:
        return [each.bets for each in self.places.values()]

    @property
    def first_bet(self) -> Bets:
        return next(each.bets for place, each in self.places.items() if place)


def prospects(solver: Solver, bankroll: Bankroll, stake: int, sampler: Sampler) -> Prospects:
    """With company they are dealt, and he stakes `stake`, which a dealer may weigh."""
    exact = all(has_exact_value(each) and not each.stakes_vary for each in bankroll.seatings)
    exact &= not bankroll.rotates or bankroll.rules.match.pass_after == 1
    if not exact and (bankroll.rotates or len(bankroll.seatings[0].players) > 1):
        return _dealt(solver, bankroll, stake, sampler)
    [place] = bankroll.betting
    own, grades = _lone_bet(solver, bankroll, place)
    dealing = {0: _dealing(solver, bankroll)} if bankroll.rotates else {}
    return Prospects(dealing | {place: own}, grades, exact)


def dealt_rounds(bankroll: Bankroll, sampler: Sampler, batches: int) -> Iterator[Rounds]:
    sampler.warm_up(job := bankroll._replace(keeps_rounds=True).job(sampler.seed))
    for histories in sampler.each(job, batches * LANES, LANES, "watching"):
        assert histories.rounds
        yield histories.rounds


def own_worths(solver: Solver, seating: Seating, place: int) -> Floats | None:
    """Of his bet on each [column, view], if it were alone. None if he does not look."""
    player = seating.players[place - 1]
    if player.bet.blind_columns:
        return None
    return solver.worths(player.draw, seating.dealer.facing(place - 1))


def _grades(worths: Floats, often: Floats) -> Floats:
    shares = np.arange(1, _GRADES) / _GRADES
    cuts = np.quantile(worths, shares, method="inverted_cdf", weights=often)
    # In tenths of a percent, so that a person can say them.
    grades = np.unique(np.ceil(1000 * cuts) / 1000)
    return np.asarray(grades[grades < worths[often > 0].max()])


def _stakes_allowed(bankroll: Bankroll, place: int) -> tuple[int, int]:
    """The limit leaves him what the seats before him do not take."""
    (least, most), limit = stake_bounds(bankroll.rules), bankroll.rules.table.limit
    taken = min(
        sum(bet.stake for bet in book if bet.seat < place - 1)
        for book in bankroll.by_place[place].books
    )
    most = min(most, max(limit - taken, 1) if limit else MAX_POINTS)
    return min(least, most), most


def _lone_bet(solver: Solver, bankroll: Bankroll, place: int) -> tuple[Place, Floats]:
    """From a fresh deck, with the equilibrium for a policy that has no table."""
    seating, game = bankroll.by_place[place], solver.game
    player = seating.players[place - 1]
    draw, dealer = solver.charted(player.draw), solver.charted(seating.dealer.facing(place - 1))
    blind = solver.by_field(draw, dealer)
    rule = solver.best_columns(BEST, blind) if player.bet.count else player.bet
    alone = changed(seating.rules, UNIFORM_DECK | {"table.burn": "none"})
    weights = ExactBet(
        game, Seating(alone, (replace(player.with_flat(rule), draw=draw),), dealer)
    ).weights
    worths, grades = np.nan_to_num(blind.as_seen(game.rules)).round(12), np.zeros(0)
    if not rule.blind_columns:
        grades = _grades(*map(np.ravel, np.broadcast_arrays(worths, blind.probability * weights)))
    outcomes, graded = game.showdowns.outcomes, np.searchsorted(grades, worths)
    nets, of_outcome = np.unique(outcomes.payoffs, return_inverse=True)
    parts = [weights * (graded == each) for each in range(len(grades) + 1)]
    chances, whole = [], np.zeros((HAND_COUNT, HAND_COUNT))
    for part in parts if len(grades) else [weights]:
        hands = picked_hand_chances(game, draw.chances, dealer.chances, part)
        # `sum` adds in pairs, and keeps the last digits.
        by_outcome = outcomes.chances(hands)
        chances.append([by_outcome[of_outcome == at].sum() for at in range(len(nets))])
        whole += hands
    met = np.any(chances, axis=0)
    allowed = _stakes_allowed(bankroll, place)
    bets = Bets(nets[met].astype(np.int64), np.array(chances)[:, met], *allowed)
    return Place(bets, nets_by_cards(game, whole)[1][..., met]), grades


def _dealing(solver: Solver, bankroll: Bankroll) -> Place:
    """Against one flat bet."""
    faced = ExactBet(solver.game, bankroll.by_place[0])
    payoffs, chances = faced.round_payoffs
    stake = min(faced.stake, bankroll.rules.table.limit or MAX_POINTS)
    return Place(Bets(-stake * payoffs.astype(np.int64), chances[None], 1, 1))


def _dealt(solver: Solver, bankroll: Bankroll, stake: int, sampler: Sampler) -> Prospects:
    # His money is too much to move, so a share of it is a flat stake.
    share = (stake + 0.5) / (bankroll.usual_stakes * bankroll.account.start)
    staking = bankroll._replace(account=bankroll.account._replace(multiple_per_money=share))
    survey = _Survey(solver, bankroll)
    for rounds in dealt_rounds(staking, sampler, _BATCHES_FOR_A_PLACE * len(bankroll.places)):
        survey.add(rounds)
    places = {place: survey.place(place) for place in bankroll.by_place}
    return Prospects(places, survey.grades, exact=False, dealt=True)


class _Survey:
    """Counts his results by place, grade and cards. The first rounds set the grades."""

    def __init__(self, solver: Solver, bankroll: Bankroll) -> None:
        self._bankroll, space = bankroll, BetSpace(bankroll.rules)
        self._shape = max(bankroll.places) + 1, _GRADES, space.bet_shape[1] * RANKS
        self._cards = space.bet_numbers % self._shape[2]
        self._worths = np.zeros((self._shape[0], *self._cards.shape))
        for place, seating in bankroll.betting.items():
            if (own := own_worths(solver, seating, place)) is not None:
                self._worths[place] = own
        self._rounds, self._moves = np.zeros((2, self._shape[0]))
        self._counts, self.grades = pd.Series(), np.zeros(0)

    def add(self, rounds: Rounds) -> None:
        # The last round has no next to show whether the deal passed.
        place, moved = rounds.place[:-1], rounds.place[1:] != rounds.place[:-1]
        self._rounds += np.bincount(place.ravel(), minlength=self._shape[0])
        self._moves += np.bincount(place[moved], minlength=self._shape[0])
        met = np.flatnonzero(rounds.stake[:-1])
        staked = Rounds._make(each.take(met) for each in rounds)
        bets, seen = staked.place > 0, (staked.column, staked.view_number)
        worths = self._worths[staked.place, *seen]
        if self._counts.empty and bets.any():
            self.grades = _grades(worths[bets], np.ones(bets.sum()))
        graded = np.searchsorted(self.grades, worths) * bets
        cells = np.ravel_multi_index((staked.place, graded, self._cards[seen] * bets), self._shape)
        nets = np.where(bets, staked.net / staked.stake, staked.net).round().astype(np.int64)
        counts = pd.Series(nets * math.prod(self._shape) + cells).value_counts()
        self._counts = counts.add(self._counts, fill_value=0).sort_index()

    def place(self, place: int) -> Place:
        net, cell = np.divmod(self._counts.index.to_numpy(np.int64), math.prod(self._shape))
        at, grade, cards = np.unravel_index(cell, self._shape)
        own, moves_on = at == place, self._moves[place] / self._rounds[place]
        chances = self._counts.to_numpy(float)[own] / self._rounds[place]
        if not place:
            nets, chances = _in_few_groups(net[own], chances)
            return Place(Bets(nets, chances[None], 1, 1, moves_on))
        # Every place has the same nets, so that a win means the same in each.
        nets = np.union1d(net[at > 0], [0])
        table = np.zeros((len(self.grades) + 1, self._shape[2], len(nets)))
        table[grade[own], cards[own], np.searchsorted(nets, net[own])] = chances
        bets = Bets(nets, table.sum(axis=1), *_stakes_allowed(self._bankroll, place), moves_on)
        return Place(bets, table.sum(axis=0).reshape(-1, RANKS, len(nets)))


def _in_few_groups(nets: Wholes, chances: Floats) -> tuple[Wholes, Floats]:
    """Unequal stakes give a dealer thousands of results. Each group keeps its chance and mean."""
    if len(nets) <= _MOST_DEALERS_NETS:
        return np.append(nets, 0), np.append(chances, 0)
    groups = np.searchsorted(np.linspace(nets[0], nets[-1], _MOST_DEALERS_NETS), nets)
    together, sums = np.bincount(groups, chances), np.bincount(groups, chances * nets)
    met = together > 0
    return (sums[met] / together[met]).round().astype(np.int64), together[met].astype(float)
