from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oichokabu as ok
from generated import rule_sets
from helpers import SILENT, Z_LIMIT, seating
from oichokabu.solvers.exact.saddle import Games, solve_games
from oichokabu.solvers.solver import Solver

TO_1E9 = {"abs": 1e-9, "rel": 0}
BY_FIELD_CARD = [0.0934841145, -0.0384828015, -0.052596376, 0.0530767899, -0.0410754305]
BY_FIELD_CARD += [-0.0376079955, -0.0371242266, -0.0459629902, -0.0641484747, -0.0310707469]


@pytest.mark.parametrize(
    ("rules", "value"),
    [
        ("plain", -0.0190742179),
        ("kabufuda", -0.0201508137),
        ("hanafuda", -0.0442803238),
        ("two-card-dealer", 0.2221979064),
        ("yakuza", -0.1358741461),
    ],
)
def test_values_solved_elsewhere(rules, value):
    solution = ok.solve(rules=rules)
    assert solution.ev == pytest.approx(value, **TO_1E9)
    assert solution.exploitability < 1e-9
    if rules == "kabufuda":
        assert solution.by_field_card["ev"].tolist() == pytest.approx(BY_FIELD_CARD, **TO_1E9)


@pytest.mark.slow
def test_field_aware_values_solved_elsewhere():
    solution = ok.solve(field_aware=True)
    found = solution.ev, solution.ev_best_column, solution.ev_per_round_best_or_pass
    assert found == pytest.approx((-0.0202006093, 0.0373895338, 0.0481513547), **TO_1E9)
    assert solution.exploitability < 1e-9


@settings(max_examples=60)
@given(rule_sets(most_columns=2), st.booleans())
def test_generated_rules_are_solved(rules, field_aware):
    solver = Solver(rules, SILENT)
    game, (player, dealer) = solver.game, solver.equilibrium(field_aware=field_aware)
    sides = (game.player, player), (game.dealer, dealer)
    assert abs(sum(game.guarantee(*side, field_aware=field_aware) for side in sides)) < 1e-9
    for space, chances in sides:
        assert (chances[..., space.must_draw] == 1).all()
        assert (chances[..., space.must_stand] == 0).all()


def test_chemin_de_fer():
    """Kemeny and Snell's baccarat. x is by player's total, y by (third card, banker's total)."""
    card = np.array([4, *[1] * 9]) / 13
    two_cards = np.array(
        [sum(card[a] * card[(total - a) % 10] for a in range(10)) for total in range(10)]
    )
    own, cross, other, constant = np.zeros(8), np.zeros((11, 8, 8)), np.zeros((11, 8)), 0.0

    def stand_and_change(player, banker):
        stand = np.sign(player - banker)
        return stand, card @ np.sign(player - (banker + np.arange(10)) % 10) - stand

    for player, banker in product(range(10), repeat=2):
        chance = two_cards[player] * two_cards[banker]
        stand, change = stand_and_change(player, banker)
        constant += chance * stand
        if max(player, banker) < 8:
            own[player] -= chance * stand
            other[10, banker] += chance * change
            cross[10, banker, player] -= chance * change
            for third in range(10):
                stand, change = stand_and_change((player + third) % 10, banker)
                own[player] += chance * card[third] * stand
                cross[third, banker, player] += chance * card[third] * change

    cross, other, totals = cross.reshape(88, 8), other.ravel(), np.arange(8)
    arrays = own, cross, other, 1.0 * (totals < 5), 1.0 * (totals < 6), np.zeros(88), np.ones(88)
    (x,), (y,) = solve_games(Games(*(each[None] for each in arrays)))
    value = constant + own @ x + y @ (cross @ x + other)
    known = Fraction(-679568, 53094899), Fraction(9, 11), Fraction(859, 2288)
    assert (value, x[5], y[10 * 8 + 6]) == pytest.approx([float(each) for each in known], abs=1e-12)


def test_the_dealer_treats_a_pair_alike_in_either_order():
    chances = seating(dealer="equilibrium").dealer.chances
    assert ((chances > 0) & (chances < 1)).any()
    assert np.array_equal(chances, chances.swapaxes(-1, -2))


def test_situations_never_reached_get_a_sensible_action():
    never_draws = {"player.must_stand_from": 0}
    dealer = seating("plain", never_draws, dealer="equilibrium").dealer
    for third in range(1, 11):
        assert dealer(ok.DealerView(4, 6, 0, 2, third, (1, 2, 3))) == 1
        assert dealer(ok.DealerView(4, 5, 9, 2, third, (1, 2, 3))) == 0


def test_a_best_response_stands_when_indifferent():
    mixed = ok.solve().player_values.query("0 < draw < 1")
    assert set(mixed["better"]) == {"tie"}
    player = seating(player="best-response", dealer="equilibrium").players[0].draw
    assert not player.chances[0, 0, mixed["field_card"] - 1, mixed["player_second"] - 1].any()


def test_a_dealer_best_responds_to_each_seats_own_policy():
    dealer = seating(dealer="best-response", seats=[{"player": "goke"}, {}]).dealer
    for seat, policy in enumerate(("goke", "stand-on:6")):
        alone = seating(dealer="best-response", player=policy).dealer
        assert np.array_equal(dealer.facing(seat).chances, alone.chances)
    assert not np.array_equal(dealer.facing(0).chances, dealer.facing(1).chances)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "policy", "bet"),
    [
        ("kabufuda", "equilibrium", "column:1"),
        ("yakuza", "equilibrium", "best"),
        ("kabufuda", "field-aware", "best-or-pass"),
    ],
)
def test_the_kernel_meets_the_solved_values(rules, policy, bet):
    run = ok.simulate(rounds=1e8, rules=rules, player=policy, dealer=policy, bet=bet, seed=1)
    assert abs(run.ev - run.exact) < Z_LIMIT * run.se
    table = run.by("total", "player_third").query("bets > 1000")
    assert ((table["ev"] - table["exact"]).abs() < 4.5 * table["se"]).all()  # some 80 rows
