"""What sayings are worth as a whole strategy, for one bet a round against a given opponent."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from oichokabu.game.hands import Side
from oichokabu.solvers.exact.game import BetValues
from oichokabu.solvers.exact.replies import Replies, best_replies
from oichokabu.solvers.sayings.candidates import Candidate, bet_candidates, draw_candidates
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import BEST
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.sayings.entries import SayingEntry
from oichokabu.strategy.sayings.policies import bets_by, draws_by, for_role
from oichokabu.strategy.space import Floats, heeds_field

Sayings = Sequence[SayingEntry]


class Play(ABC):
    """One side's. Every ev is the player's, and `sign` turns it into this side's gain."""

    side: Side
    sign: int

    def __init__(self, solver: Solver, opponent: DrawPolicy, replies: Replies) -> None:
        self._solver, self._opponent, self._replies = solver, opponent, replies
        self.space, self._bet_space = solver.space(self.side), BetSpace(solver.game.rules)
        self._known_weights: dict[tuple[str, ...], Floats] = {}

    @abstractmethod
    def ev(self, sayings: Sayings) -> float: ...

    @abstractmethod
    def ev_answered(self, sayings: Sayings) -> float:
        """Against an opponent who knows them, and draws by `best-response`."""

    @abstractmethod
    def best(self) -> tuple[float, float]:
        """Both evs, for the best play that there is."""

    @abstractmethod
    def proposals(self, found: Sayings) -> Iterator[Candidate]: ...

    def parts(self, sayings: Sayings) -> list[float]:
        """Shapley's: what each adds to the side's gain, on average over every order of learning."""
        count = len(sayings)

        @cache
        def gain(some: tuple[int, ...]) -> float:
            return self.sign * self.ev([sayings[at] for at in some])

        return [
            sum(
                (gain(tuple(sorted((*some, own)))) - gain(some)) / (count * comb(count - 1, size))
                for size in range(count)
                for some in combinations((at for at in range(count) if at != own), size)
            )
            for own in range(count)
        ]

    def _weights(self, sayings: Sayings) -> Floats:
        """With no saying on it he backs the first column, which on a fixed field is one card."""
        bets = for_role(sayings, "bet")
        if (
            key := tuple(repr((each.when, each.action)) for each in bets)
        ) not in self._known_weights:
            self._known_weights[key] = self._solver.weights_of(bets_by(bets, self._bet_space))
        return self._known_weights[key]

    def _weighted(self, parts: Floats, weights: Floats) -> float:
        return BetValues(self._replies.worth.probability.sum(axis=-1), parts).weighted(weights).ev


class PlayersPlay(Play):
    side, sign = "player", 1

    def ev(self, sayings: Sayings) -> float:
        return self._blind(sayings).weighted(self._weights(sayings)).ev

    def ev_answered(self, sayings: Sayings) -> float:
        own, weights = draws_by(sayings, self.space), self._weights(sayings)
        solver, dealer = self._solver, self._solver.best_response(own)
        if heeds_field(weights):
            return solver.by_field(own, dealer).weighted(weights).ev
        return solver.game.bet_values(own.chances, dealer.chances).weighted(weights).ev

    def best(self) -> tuple[float, float]:
        replies = self._replies
        blind = BetValues(replies.worth.probability.sum(axis=-1), replies.player)
        weights = self._solver.picking_weights(BEST, blind)
        return blind.weighted(weights).ev, self._weighted(replies.player_answered, weights)

    def proposals(self, found: Sayings) -> Iterator[Candidate]:
        worth = self._replies.worth
        gains = (worth.draw - worth.stand) * self._weights(found)[..., None]
        yield from bet_candidates(self._bet_space, self._blind(found), found)
        yield from draw_candidates(self.space, gains.sum(axis=0, keepdims=True), found)

    def _blind(self, sayings: Sayings) -> BetValues:
        return self._replies.worth.of_bet(draws_by(sayings, self.space).chances)


class DealersPlay(Play):
    """He faces a bet on the first column."""

    side, sign = "dealer", -1

    def ev(self, sayings: Sayings) -> float:
        return self._against(self._opponent, sayings)

    def ev_answered(self, sayings: Sayings) -> float:
        return self._against(self._solver.best_response(draws_by(sayings, self.space)), sayings)

    def best(self) -> tuple[float, float]:
        replies, weights = self._replies, self._weights(())
        return self._weighted(replies.dealer, weights), self._weighted(
            replies.dealer_answered, weights
        )

    def proposals(self, found: Sayings) -> Iterator[Candidate]:
        worth = self._solver.game.dealer_values(self._opponent.chances).summed(0)
        by_card = self.space.along("field_card", np.broadcast_to(self._weights(())[0, 0], 10))
        return draw_candidates(self.space, (worth.draw - worth.stand) * by_card, found)

    def _against(self, player: DrawPolicy, sayings: Sayings) -> float:
        blind = self._solver.game.bet_values(player.chances, draws_by(sayings, self.space).chances)
        return blind.weighted(self._weights(())).ev


def both_plays(solver: Solver, player: DrawPolicy, dealer: DrawPolicy) -> tuple[Play, Play]:
    replies = best_replies(solver.game, player.chances, dealer.chances)
    return PlayersPlay(solver, dealer, replies), DealersPlay(solver, player, replies)
