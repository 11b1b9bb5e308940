"""Exact values against published ones, a naive enumeration, and the kernel."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import reject
from hypothesis import strategies as st
from scipy import stats

import oichokabu as ok
from generated import draw_tables, rule_sets, seated_players
from helpers import Z_LIMIT, examples, seating
from oichokabu.engine.runner import Runner
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.game.cards import DECK
from oichokabu.game.round import CERTAIN, Coins, play_round
from oichokabu.solvers.exact.distribution import hand_chances
from oichokabu.solvers.exact.fields import picked_hand_chances, values_by_field
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.exact_bet import ExactBet
from oichokabu.stats.summary import Summary
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.seating import Seating

TO_1E9 = {"abs": 1e-9, "rel": 0}


@pytest.mark.parametrize(
    ("rules", "player", "dealer", "bet", "ev"),
    [
        ("plain", "stand-on:5", "stand-on:5", "column:1", 0.0),
        ("plain", "stand-on:6", "stand-on:5", "column:1", 0.0096157696),
        ("kabufuda", "stand-on:5", "stand-on:5", "column:1", 0.0014166393),
        ("kabufuda", "stand-on:6", "stand-on:5", "column:1", 0.009939772),
        ("hanafuda", "stand-on:5", "stand-on:5", "column:1", -0.0268252868),
        ("hanafuda", "stand-on:6", "stand-on:5", "column:1", -0.016921919),
        ("two-card-dealer", "stand-on:5", "stand-on:5", "column:1", 0.2221979064),
        ("two-card-dealer", "stand-on:6", "stand-on:5", "column:1", 0.2122170754),
        ("yakuza", "stand-on:5", "stand-on:5", "column:1", -0.1186238639),
        ("yakuza", "stand-on:6", "stand-on:5", "column:1", -0.1058126721),
        ("kabufuda", "best-response", "stand-on:5", "column:1", 0.0099748563),
        ("kabufuda", "stand-on:5", "best-response", "column:1", -0.0264801875),
        ("kabufuda", "stand-on:6", "stand-on:5", "prefer:1,4,10", 0.0643681607),
        ("kabufuda", "stand-on:6", "stand-on:5", "best", 0.0701562198),
    ],
)
def test_values_enumerated_elsewhere(rules, player, dealer, bet, ev):
    edge = ok.edge(rules=rules, player=player, dealer=dealer, bet=bet)
    assert edge.ev == pytest.approx(ev, **TO_1E9)
    assert edge.payoffs["probability"].sum() == pytest.approx(1)
    assert edge.payoffs["net"] @ edge.payoffs["probability"] == pytest.approx(ev, **TO_1E9)
    assert edge.by_field_card["ev"].fillna(0) @ edge.by_field_card["probability"] == pytest.approx(
        ev, **TO_1E9
    )


@pytest.fixture(scope="module")
def goke():
    return ok.edge(player="goke", dealer="goke", removal=True)


def test_shares_and_exploitability(goke):
    shares = (0.4408631419, 0.1196903555, 0.4394465026)
    assert (goke.win, goke.push, goke.loss) == pytest.approx(shares, **TO_1E9)
    assert goke.player_exploitability == pytest.approx(-0.0201508137 + 0.0264801875, **TO_1E9)
    assert goke.dealer_exploitability == pytest.approx(0.0099748563 + 0.0201508137, **TO_1E9)


def test_special_hands_and_what_they_add(goke):
    specials = goke.specials.set_index(["special", "holder"])
    assert specials.loc[("shippin", "player"), "probability"] == pytest.approx(
        2 * 4 * 4 / (40 * 39)
    )
    # Standing on 5 keeps 4-1 anyway, so switching the hand off changes the showdown alone.
    without = ok.edge(player="goke", dealer="goke", set="special.shippin.enabled=false")
    assert specials.loc[("shippin", "player"), "adds"] == pytest.approx(goke.ev - without.ev)


@pytest.mark.parametrize("bet", ["column:1", "prefer:1,4"])
def test_effects_of_removal_average_to_nothing(bet):
    edge = ok.edge(player="goke", dealer="goke", bet=bet, removal=True, set="table.columns=2")
    assert edge.removal["change"].abs().max() > 0.001
    assert edge.removal["change"].mean() == pytest.approx(0, abs=1e-12)


def naive(table, stock):
    """The chance of each net: deal the readable round one more card whenever it runs out.

    Chances must be 0, 1/2 or 1, so that two coins for each side cover every choice.
    """
    nets = Counter()

    def extend(deck, chance, coins):
        try:
            played = play_round(table.rules, table.players, table.dealer, deck, coins)
        except IndexError:
            left = stock - Counter(deck)
            for card, copies in left.items():
                extend([*deck, card], chance * Fraction(copies, left.total()), coins)
        else:
            nets[Fraction(-played.nets[0], 100) if played.showdowns else None] += chance

    mixes = [(0.5 in each.chances) for each in (table.players[0].draw, table.dealer)]
    sides = [(0, CERTAIN - 1) if mixed else (0,) for mixed in mixes]
    for player in sides[0]:
        for dealer in sides[1]:
            extend(
                [],
                Fraction(1, len(sides[0]) * len(sides[1])),
                Coins(lambda *_, coin=player: coin, dealer),
            )
    return nets


def naive_ev(nets):
    return sum(net * chance for net, chance in nets.items() if net is not None) / (1 - nets[None])


@pytest.mark.slow
def test_the_whole_distribution_matches_a_naive_enumeration_of_the_whole_deck():
    options = {"rules": "two-card-dealer", "player": "stand-on:6"}
    options["set"] = {
        "table.columns": 1,
        "table.burn": "none",
        "player.pays": 0.95,
        "ties": "dealer-on-buta",
    }
    nets, edge = naive(seating(**options), Counter(DECK)), ok.edge(**options)
    assert sum(nets.values()) == 1
    assert dict(edge.payoffs.to_numpy()) == pytest.approx(
        {float(net): float(p) for net, p in nets.items()}, rel=1e-12
    )
    variance = sum(p * (net - naive_ev(nets)) ** 2 for net, p in nets.items())
    assert edge.sd == pytest.approx(float(variance) ** 0.5, rel=1e-12)


@pytest.mark.parametrize(
    ("rules", "changes", "options"),
    [
        # Voids on both sides, an open card, and both sides mixing.
        (
            "hanafuda",
            {
                "table.columns": 1,
                "table.burn": "none",
                "dealer.first_card": "open",
                "special.shippin.holder": "both",
            },
            {
                "player": lambda view: 0.5 if view.total == 5 else view.dealer_first == 9,
                "dealer": lambda view: 0.5 if view.player_third is None else view.total < 5,
            },
        ),
        # A picked column beside a played vacant one, with passes and field-aware play.
        (
            "kabufuda",
            {"table.columns": 2, "deck.draw_from": 2},
            {
                "bet": lambda view: (
                    None if view.field[0] == 4 else 1 + (view.field[1] < view.field[0])
                ),
                "player": lambda view: view.other_field == (9,),
                "dealer": lambda view: view.total < 4 + view.other_field[0] % 3,
            },
        ),
    ],
)
def test_a_short_deck_matches_a_naive_enumeration(rules, changes, options):
    stock = Counter({1: 4, 4: 3, 9: 4})
    table = seating(rules, changes, **options)
    out = tuple((Counter(DECK) - stock).elements())
    exact = ExactBet(OneBetGame(table.rules, out), table).ev
    assert exact == pytest.approx(float(naive_ev(naive(table, stock))), rel=1e-12)


@examples(30, st.data())
def test_the_kernel_deals_the_exact_distribution_under_generated_rules(data):
    rules = data.draw(rule_sets(most_columns=3))
    game = OneBetGame(rules)
    player = data.draw(seated_players((BetSpace(rules), game.player)))
    table = Seating(rules, (player,), data.draw(draw_tables(game.dealer)))
    if not table.one_bet or not any(table.books):
        reject()
    exact, runner = ExactBet(game, table), Runner(table, 1)
    tally = ChunkExecutor(2).tally(runner, 2_000_000, lambda _: None)
    counts = np.zeros(runner.cells.outcomes.count + 1)
    counts[runner.cells.reachable] = tally.counts.sum(axis=(0, 1))
    counts[-1] = tally.rounds - counts.sum()
    expected = (
        np.append(exact.outcome_chances * exact.bet_share, 1 - exact.bet_share) * tally.rounds
    )
    assert not counts[expected == 0].any()
    # Rare outcomes are pooled with the commonest, for the chi-square law to hold.
    pool = np.where(expected < 10, expected.argmax(), np.arange(len(expected)))
    counts, expected = (np.bincount(pool, each)[np.unique(pool)] for each in (counts, expected))
    assert stats.chisquare(counts, expected).pvalue > 1e-3 / 30
    assert exact.worth(game).ev == pytest.approx(exact.ev, abs=1e-12)
    staked = Summary(tally).staked / tally.rounds
    assert staked == pytest.approx(
        exact.stake * exact.staked_share, abs=Z_LIMIT * exact.stake / 2000
    )


@pytest.mark.parametrize(("columns", "out"), [(1, ()), (3, (7, 7, 7))])
def test_dealing_the_other_field_cards_last_changes_nothing(columns, out):
    game, rng = (
        OneBetGame(ok.rules("yakuza", set={"table.columns": columns}), out),
        np.random.default_rng(1),
    )
    policies = rng.random((1, 10, 10, 10)), rng.random((1, 1, 10, 11, 10, 10))
    quick, slow = (
        values_by_field(game, *policies),
        game.bet_values(*policies, by_field=True),
    )
    assert np.allclose(quick.part, slow.part, rtol=0, atol=1e-15)
    assert np.allclose(quick.probability, slow.probability, rtol=1e-12, atol=0)
    weights = rng.random(slow.part.shape)
    quick, slow = (each(game, *policies, weights) for each in (picked_hand_chances, hand_chances))
    assert np.allclose(quick, slow, rtol=0, atol=1e-15)


def test_a_special_hands_part_is_told_apart_from_its_rules_worth():
    edge = ok.edge()
    adds = edge.specials.set_index("special")["adds"]["kuppin"]
    worth = edge.ev - ok.edge(set="special.kuppin.enabled=false").ev
    assert (adds, worth) == pytest.approx((-0.0397, -0.0260), abs=5e-5)
    assert "That is not what the rule is worth" in str(edge)
