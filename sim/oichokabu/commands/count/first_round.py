"""The first round after a perfect shuffle, which needs next to no simulation."""

import math
from dataclasses import replace
from typing import NamedTuple

from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.routine import UNIFORM
from oichokabu.game.rulebook import changed
from oichokabu.solvers.exact_bet import ExactBet
from oichokabu.solvers.solver import Solver
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.seating import Seating


class FirstRound(NamedTuple):
    exact: float  # the ev of one who does not count
    counted: Estimate


def first_round(
    solver: Solver, plain: Seating, counter: Seating, sampler: Sampler, rounds: int
) -> FirstRound | None:
    """A counter has only this round's cards to add. That gain is dealt, on the same decks."""
    if plain.rules.deck.shuffle != UNIFORM or not plain.one_bet:
        return None

    def reshuffled(seating: Seating, below: int) -> Seating:
        return replace(seating, rules=changed(seating.rules, {"deck.reshuffle_below": below}))

    if math.isnan(exact := ExactBet(solver.game, reshuffled(plain, DECK_SIZE)).ev):
        return None
    # No round leaves 39 cards, so the loop that is compiled already deals a fresh deck each time.
    counted, uncounted = (
        sampler.edges(reshuffled(each, DECK_SIZE - 1), rounds).paired() for each in (counter, plain)
    )
    gain, se, half_width = (counted - uncounted).estimate()
    return FirstRound(exact, Estimate(exact + gain, se, half_width if gain else 0.0))
