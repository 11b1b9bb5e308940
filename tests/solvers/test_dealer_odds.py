"""The dealer's odds against several bets, against a list of every card that can be hidden."""

from collections import Counter
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import oichokabu as ok
from generated import rule_sets
from oichokabu.game.cards import CARD_VALUES, DECK
from oichokabu.game.hands import after_voids, hand_value, payoff, voided_by
from oichokabu.solvers.exact.dealer_odds import Facing, dealer_odds
from oichokabu.solvers.exact.game import OneBetGame

# A player's pair voids the dealer's, and his run voids the players' pairs, at the whole table.
VOIDS = {
    "special.pair": {"holder": "player", "cards": "pairs", "pays": 2, "voids": ["his"]},
    "special.his": {"holder": "dealer", "cards": "pairs", "pays": 3, "strength": 2},
    "special.run": {"holder": "both", "cards": "runs", "strength": 3, "voids": ["pair"]},
}


def listed_odds(rules, table, draws):
    unseen, dealer, field, seconds, stakes, thirds = (each[0].tolist() for each in table)
    bets, value = np.argwhere(stakes).tolist(), cache(partial(hand_value, rules))
    sums, ways = np.zeros((2, len(stakes), len(field))), 0
    for dealt in product(*([each] if each else CARD_VALUES for each in seconds)):
        left, weight, decided, hands = dict(enumerate(unseen, 1)), 1, set(), []
        for card, shown in zip(dealt, seconds, strict=True):
            weight, left[card] = weight * (1 if shown else left[card]), left[card] - (not shown)
        for seat, column in bets:
            third, chance = thirds[seat][column], draws[0, seat, column, dealt[column] - 1]
            if column not in decided or rules.table.third_card == "per-bettor":
                weight *= chance if third else 1 - chance
            decided.add(column)
            hands.append(value("player", (field[column], dealt[column], *[third] * (third > 0))))
        for card, copies in left.items() if weight else ():
            ways += weight * copies
            for choice, cards in enumerate([dealer, [*dealer, card]]):
                own = value("dealer", tuple(cards))
                voided = {name for each in (*hands, own) for name in voided_by(rules, each)}
                for (seat, column), hand in zip(bets, hands, strict=True):
                    paid = payoff(rules, after_voids(hand, voided), after_voids(own, voided))
                    sums[choice, seat, column] -= weight * copies * paid / 100
    return sums / ways


@settings(max_examples=15)
@given(rules=rule_sets(3), seed=st.integers(0, 1000), hidden=st.sampled_from([2, 3]))
@example(rules=ok.rules("plain", set=VOIDS), seed=1, hidden=3)
@example(rules=ok.rules("plain", set=VOIDS | {"table.third_card": "per-bettor"}), seed=2, hidden=3)
@pytest.mark.slow
def test_any_rules_bets_and_policies(rules, seed, hidden):
    rng = np.random.default_rng(seed)
    deck = iter(rng.permutation(DECK).tolist())
    take = partial(np.fromiter, deck, int)
    dealer, field, seconds = take(2), take(4), np.r_[[0] * hidden, take(4 - hidden)]
    stakes = np.array([[3, 0, 1, 2], [1, 5, 0, 2]])
    thirds = np.zeros_like(stakes)
    thirds[:, [0, 1]] = take(2)
    if rules.table.third_card == "per-bettor":
        thirds[1, 3] = next(deck)
    take(seed % 20)
    left = Counter(deck)
    unseen = np.array([left[card] for card in CARD_VALUES])
    rows = unseen, dealer, field, seconds, stakes, thirds * (stakes > 0)
    table, draws = Facing(*(each[None] for each in rows)), rng.random((1, 2, 4, 10))
    found = dealer_odds(OneBetGame(rules), table, draws)[:, 0]
    assert found * (stakes > 0) == pytest.approx(listed_odds(rules, table, draws), abs=1e-11)


def test_hands_that_need_the_same_last_card_are_impossible():
    unseen = np.array([[1, 3, 4, 4, 4, 4, 4, 4, 4, 2]])
    bets = np.ones((1, 1, 2), int)
    table = Facing(unseen, np.array([[2, 1]]), np.array([[1, 1]]), 0 * bets[0], bets, 10 * bets)
    only_on_a_one = np.broadcast_to(np.eye(10)[0], (1, 1, 2, 10))
    assert np.isnan(dealer_odds(OneBetGame(ok.rules()), table, only_on_a_one)).all()
