"""Tables of several seats, against figures found elsewhere and a full enumeration of two bets."""

import json
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import oichokabu as ok
from generated import seatings
from helpers import Z_LIMIT, invoke, seating
from oichokabu.engine.counterfactual import STAKE, STAND
from oichokabu.execution.counterfactuals import counterfactual_sums
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.hands import hand_value, payoff
from oichokabu.solvers.dealer_regrets import DealerChoices
from oichokabu.solvers.seat_regrets import SeatChoices
from oichokabu.stats.ratio import Ratio
from oichokabu.stats.summary import Summary
from oichokabu.strategy.space import PAIR_TOTALS, heeds_field
from oichokabu.table.options import Options

SAMPLER = Sampler.of(Options(seed=1))
SOLVED = {"player": "table-equilibrium", "dealer": "table-equilibrium"}
FIELD, STAKES = [3, 1], [2, 1]
TWO_COLUMNS = {"table.columns": 2, "table.field": FIELD}
TWO_SEATS = [{"bet": f"column:{at + 1}", "stake": stake} for at, stake in enumerate(STAKES)]
FOUR_SEATS = [{"bet": f"column:{column}"} for column in (1, 2, 3, 4)]


def first_free(view):
    free = [column for column in (1, 2, 3, 4) if column not in view.taken] or [1]
    return min(free, key=lambda at: [1, 4, 10, 7, 6, 2, 5, 8, 3, 9].index(view.field[at - 1]))


class TwoBets:
    """Every deal, on the axes: both second cards, both thirds, and the dealer's three cards."""

    def __init__(self, table):
        rules, self.table = table.rules, table
        cards = np.ogrid[1:11, 1:11, 0:11, 0:11, 1:11, 1:11, 1:11]
        self.seconds, self.thirds, self.own = cards[:2], cards[2:4], cards[4:6]
        stock, left, self.dealt = 4 - np.bincount(FIELD, minlength=11), 38, 1
        for at, card in enumerate(cards):
            copies = np.maximum(stock[card] - sum(card == each for each in cards[:at]), 0)
            self.dealt, left = self.dealt * np.where(card > 0, copies / left, 1), left - (card > 0)
        self.paid = []  # by seat: if the dealer stands, and if he draws
        held = [each[: 2 + (each[2] > 0)] for each in product(CARD_VALUES, CARD_VALUES, range(11))]
        dealers = [hand_value(rules, "dealer", each) for each in held]
        for seat, card in enumerate(FIELD):
            hands = [hand_value(rules, "player", each) for each in held if each[0] == card]
            nets = np.reshape(
                [[payoff(rules, a, b) for b in dealers] for a in hands], (10, 11, 10, 10, 11)
            )
            at = self.seconds[seat] - 1, self.thirds[seat], self.own[0] - 1, self.own[1] - 1
            self.paid.append([nets[*at, third] / 100 for third in (0, cards[-1])])

    def _looked_up(self, tables):
        for seat, (card, table) in enumerate(zip(FIELD, tables, strict=True)):
            whole = np.broadcast_to(table, self.table.dealer.space.shape)[0, 0, card - 1]
            yield STAKES[seat] * whole[self.thirds[seat], self.own[0] - 1, self.own[1] - 1]

    def draws(self, dealer):
        policies = [dealer.facing(seat) for seat in (0, 1)]
        gain = sum(self._looked_up(each.gains for each in policies))
        chance = sum(self._looked_up(each.chances for each in policies)) / sum(STAKES)
        if dealer.near_tie:
            return np.clip((1 + gain / sum(STAKES) / dealer.near_tie) / 2, 0, 1)
        return np.where(abs(gain) > 1e-9, gain > 0, chance)

    def chart(self, seat):
        return self.table.players[seat].draw.chances[0, 0, FIELD[seat] - 1]

    def acts(self, seat):
        chance = self.chart(seat)[self.seconds[seat] - 1]
        return np.where(self.thirds[seat] > 0, chance, 1 - chance)

    def value_and_regret(self, seat):
        (stands, draws), chart = self.paid[seat], self.chart(seat)
        nets = (
            self.dealt
            * self.acts(1 - seat)
            * (stands + self.draws(self.table.dealer) * (draws - stands))
        )
        by_choice = np.einsum(f"abcdefg->{['ac', 'bd'][seat]}", nets)
        stand, gain = by_choice[:, 0], by_choice[:, 1:].sum(axis=1) - by_choice[:, 0]
        free = self.table.players[seat].draw.space.has_choice[FIELD[seat] - 1]
        return (stand + chart * gain).sum(), ((np.maximum(gain, 0) - chart * gain) * free).sum()

    def dealer_regret(self, dealer):
        change = sum(stake * (a - b) for stake, (a, b) in zip(STAKES, self.paid, strict=True))
        gain = (self.dealt * prod(map(self.acts, (0, 1))) * change).sum(
            axis=(0, 1, 6), keepdims=True
        )
        lost = (np.maximum(gain, 0) - self.draws(dealer) * gain)[..., 0] * dealer.space.has_choice
        return lost.sum() / sum(STAKES)


def assert_covers(figures, name, exact):
    """Within `Z_LIMIT` errors, where the interval reaches about two."""
    value, low, high = (figures[name + end] for end in ("", "_low", "_high"))
    assert low - (high - low) / 2 - 1e-12 <= exact <= high + (high - low) / 2 + 1e-12
    assert low <= value <= high


@pytest.fixture(scope="module")
def two():
    seats = [TWO_SEATS[0] | {"name": "太郎/1"}, TWO_SEATS[1] | {"player": "stand-on:4"}]
    return ok.solve(set=TWO_COLUMNS, seats=seats, rounds=4e6)


def test_a_tables_solution_plays_its_own_charts_or_says_why_not(two):
    others = seating(set=TWO_COLUMNS, seats=[{"stake": 9}, {"bet": "best"}], player=two, dealer=two)
    for seat, (own, solved) in enumerate(zip(others.players, two._seating.players, strict=True)):
        assert np.array_equal(own.draw.chances, solved.draw.chances)
        assert np.array_equal(
            others.dealer.facing(seat).gains, two._seating.dealer.facing(seat).gains
        )
    for side in ("player", "dealer"):
        with pytest.raises(
            ok.InputError, match=f"{side}: this solution is for a table of 2 players"
        ):
            ok.edge(set=TWO_COLUMNS, **{side: two})


def test_two_bets_meet_a_full_enumeration(two):
    exact = TwoBets(two._seating)
    for seat, found in two.seats.iterrows():
        ev, regret = exact.value_and_regret(seat)
        assert abs(found["ev"] - ev) < Z_LIMIT * found["se"]
        assert regret < 5e-5
        assert_covers(found, "regret", regret)
    assert_covers(two.to_dict(), "dealer_regret", exact.dealer_regret(two._seating.dealer))
    assert two.dealer_regret < 0.001

    card = two.dealer_points.pivot(index="total", columns="player_third", values="points")
    points = card[["none", *map(str, CARD_VALUES)]].to_numpy().T[:, PAIR_TOTALS]
    points[:, two._seating.dealer.space.special] = -1
    by_card = replace(
        two._seating.dealer, by_seat=(), near_tie=0, gains=points, chances=1.0 * (points > 0)
    )
    assert abs(points).max() == 5
    assert_covers(two.to_dict(), "points_regret", exact.dealer_regret(by_card))


def test_a_planted_bad_chart_shows_its_true_regret(two):
    first, second = two._seating.players
    planted = replace(second, draw=seating(set=TWO_COLUMNS, player="stand-on:4").players[0].draw)
    _, regret = TwoBets(replace(two._seating, players=(first, planted))).value_and_regret(1)
    found = two.seats.iloc[1]
    assert regret > 0.01
    assert found["own_regret_high"] - found["own_regret_low"] < regret / 10
    assert_covers(found, "own_regret", regret)
    assert "stand-on:4, has a regret of" in str(two)


def test_a_small_sample_does_not_inflate_a_regret():
    """Mixed choices are ties, on which the best chart for any sample seems to gain."""
    alone = seating(player="equilibrium", dealer="equilibrium", rules="yakuza")
    samples = [SeatChoices.dealt(alone, replace(SAMPLER, seed=seed), 10_000) for seed in range(8)]
    found = pd.DataFrame([each.regret(0) for each in samples]).mean()
    assert found["regret"] < found["regret_high"] / 8


def test_the_files_read_back(two, tmp_path):
    two.save(tmp_path)
    assert {"player_太郎_1.csv", "player_B.csv", "dealer_points.csv", "seats.png"} <= {
        each.name for each in tmp_path.iterdir()
    }
    read = seating(set=TWO_COLUMNS, player=tmp_path / "player_B.csv").players[0].draw
    rows = np.array(FIELD) - 1
    assert (read.chances == two._seating.players[1].draw.chances)[..., rows, :].all()
    assert "approximate Nash equilibrium" in str(two)
    assert "need not be the only one" in str(two)


def test_the_policy_is_the_same_in_every_run(two):
    run = ok.simulate(
        set=TWO_COLUMNS, seats=TWO_SEATS, rounds=4e6, seed=1, threads=1, player=two, dealer=two
    )
    assert run.ev == pytest.approx(two.ev, abs=1e-12)


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"seats": FOUR_SEATS, "set": "dealer.showdown=per-hand"},
        {"rules": "yakuza", "bet": "all"},
    ],
)
def test_where_each_bet_is_alone_it_is_the_solution_for_one(table):
    found, alone = (
        seating(**table | SOLVED),
        seating(**table | dict.fromkeys(SOLVED, "equilibrium")),
    )
    assert (found.dealer.chances == alone.dealer.chances).all()
    for seat, player in enumerate(found.players):
        assert (player.draw.chances == alone.players[0].draw.chances).all()
        assert_covers(SeatChoices.dealt(found, SAMPLER, 20_000).regret(seat), "regret", 0)


@pytest.mark.slow
def test_one_seat_has_the_exact_value_and_every_key_of_one_bet():
    alone = json.loads(invoke("solve", "--json").stdout)
    table = json.loads(invoke("solve", "--players", 1, "--rounds", "4m", "--json").stdout)
    assert set(alone) < set(table)
    assert abs(table["seats"][0]["ev"] - alone["ev"]) < Z_LIMIT * table["se"]
    assert table["company"][0]["house_edge"] == alone["house_edge"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "gains"),
    [
        ({"seats": FOUR_SEATS}, [0.208, 0.056, -0.093]),
        ({"seats": [{"bet": first_free}] * 3}, [0.207, 0.052, -0.104]),
    ],
)
def test_choices_weighed_elsewhere(table, gains):
    def draws(view):
        pair = {view.field_card, view.player_second}
        return pair in ({3}, {8}) or (view.total < 6 and pair != {1, 4})

    sayings = [{"when": {"total": total}, "action": "draw"} for total in (4, 5, 6)]
    found = ok.proverbs(
        sayings=sayings, player=draws, dealer="best-response", seed=1, **table
    ).proverbs
    # They were given to three decimals.
    assert (abs(found["estimate"] - gains) < Z_LIMIT * found["se"] + 0.0005).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "evs"),
    [
        ({"seats": FOUR_SEATS}, [-0.0055, -0.0056, -0.0055, -0.0056]),
        ({"players": 3, "bet": first_free}, [0.0477, -0.007, -0.0281]),
    ],
)
def test_tables_solved_elsewhere(table, evs):
    found = ok.solve(**table)
    assert (abs(found.seats["ev"] - evs) < Z_LIMIT * np.hypot(found.seats["se"], 1e-4)).all()
    assert found.seats["regret"].max() < 5e-5
    assert round(found.dealer_regret, 4) == 0.0004 or "players" in table
    assert found.dealer_regret < found.points_regret < found._habit[1].value
    blind = found.company.query("edge_kind == 'blind'")
    assert blind["house_edge"].is_monotonic_decreasing
    assert abs(blind["house_edge"].iloc[-1] - 0.00555) < Z_LIMIT * blind["se"].iloc[-1]


@pytest.mark.slow
def test_joining_is_the_difference_between_two_runs():
    found = ok.solve(players=2, rounds=8e6).joining.iloc[0]
    for bet, name in (("best", "ev_joining"), ("best-free", "ev_opening")):
        run = ok.simulate(seats=[{"bet": "best"}, {"bet": bet}], rounds=4e6, seed=2, **SOLVED)
        # Solved afresh for the other bet, which is worth a little to each side.
        assert run.by("seat")["ev"].iloc[1] == pytest.approx(found[name], abs=0.006)
    assert found["low"] > 0.03


@settings(max_examples=25)
@given(seatings())
@pytest.mark.slow
def test_looking_back_finds_the_value_that_is_dealt(table):
    dealers = [table.dealer.facing(seat) for seat in range(len(table.players))]
    if any(heeds_field(each.chances) for each in dealers) or not any(table.books):
        return
    wanted = np.zeros((len(table.players), table.players[0].draw.space.shape[1], 100), bool)
    found, rounds = counterfactual_sums(table, SAMPLER, 20_000, wanted, everything=True)
    sums = found.bets.sum(axis=(1, 2))
    exact = Ratio.of_batches(sums[:, STAND], sums[:, STAKE], rounds, cases=99, units=99)
    dealt = Summary(SAMPLER.independent.tally(table, 100_000)).paired()
    assert abs(exact.value - dealt.value) <= Z_LIMIT * np.hypot(exact.se, dealt.se) + 1e-9


def test_a_dealer_who_already_weighs_every_open_card_has_no_regret():
    rules = {"player.second_card": "open", "table.columns": 1, "table.burn": "none"}
    table = seating("hanafuda", rules, dealer="best-response")
    assert DealerChoices(table, SAMPLER, 5000).regret(table.dealer).value < 1e-12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 2, "field_aware": True}, "solves one bet"),
        ({"players": 2, "rounds": 10}, "rounds"),
        ({"players": 2, "seats": TWO_SEATS}, "one of them"),
    ],
)
def test_a_table_that_cannot_be_solved_is_refused(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.solve(**options)
