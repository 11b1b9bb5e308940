"""The values that counters play by, against the enumerator with those cards out."""

import numpy as np
import pytest

import oichokabu as ok
from oichokabu.output.progress import SILENT
from oichokabu.solvers.exact.any_deck import AnyDeck
from oichokabu.solvers.exact.game import OneBetGame, stock_without
from oichokabu.solvers.exact.removal import bet_effects
from oichokabu.solvers.solver import Solver

OUT = (9, 9, 1, 5, 5, 5, 10, 2, 2, 2, 2, 7, 8, 3)
TABLES = [("kabufuda", {}), ("yakuza", {}), ("hanafuda", {"player.second_card": "open"})]


def open_cards(game):
    return range(1, 11) if game.rules.dealer.first_card == "open" else [0]


@pytest.mark.parametrize(("name", "changes"), TABLES)
def test_any_deck_gives_the_enumerators_values(name, changes):
    solver = Solver(ok.rules(name, set=changes), SILENT)
    dealer = solver.equilibrium(field_aware=False)[1]
    values, game = AnyDeck(solver.game, dealer), OneBetGame(solver.game.rules, OUT)
    worth = game.values_against(game.dealer, dealer, field_aware=False)
    best = game.player.must_draw | (game.player.has_choice & (worth.draw > worth.stand))
    bets = worth.of_bet(best * 1.0).values()[0]
    for shown in open_cards(game):
        for first in (1, 4, 6):
            if (unseen := stock_without((*OUT, first, shown))).min() < 0:
                continue
            deck, card, at = unseen[None].astype(int), np.array([shown]), max(shown - 1, 0)
            assert values.bets(deck, card)[0, first - 1] == pytest.approx(
                bets[at, first - 1], abs=1e-9
            )
            second = (5 - first) % 10 or 10
            if game.player.has_choice[first - 1, second - 1] and unseen[second - 1]:
                deck[0, second - 1] -= 1
                gain = values.draw_gains(deck, card, np.array([first]), np.array([second]))
                assert gain == pytest.approx(
                    worth.gain_from_drawing[0, at, first - 1, second - 1], abs=1e-9
                )


@pytest.mark.parametrize(("name", "changes"), TABLES)
def test_a_counters_weights_are_exact_with_one_card_seen(name, changes):
    solver = Solver(ok.rules(name, set=changes), SILENT)
    game, policies = solver.game, solver.equilibrium(field_aware=False)
    weights = bet_effects(game, *policies)
    for seen in (1, 8):
        exact = game.without(seen).bet_values(*policies).as_seen(game.rules)[0]
        for at, shown in enumerate(open_cards(game)):
            for card in range(1, 11):
                unseen = stock_without((seen, shown, card))
                found = weights[at, card - 1] @ unseen / unseen.sum()
                assert found == pytest.approx(exact[at, card - 1], abs=1e-12)
