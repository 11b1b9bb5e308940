import warnings

import pytest

import oichokabu as ok
from oichokabu.commands.solve.study import Solution
from oichokabu.solvers.sayings.rules_of_thumb import CLOSE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "lang"),
    [
        ({"rules": "kabufuda"}, "en"),
        ({"rules": "two-card-dealer"}, "en"),
        ({"rules": "yakuza", "set": "table.columns=2", "field_aware": True}, "ja"),
    ],
)
def test_saved_charts_read_back_to_the_same_value(tmp_path, options, lang):
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # a missing glyph, or a row that cannot apply
        solution = ok.solve(out=tmp_path, lang=lang, **options)
        rules = {"rules": solution.rules}
        edge = ok.edge(player=tmp_path / "player.csv", dealer=tmp_path / "dealer.csv", **rules)
    assert (edge.ev, edge.ev_best_column) == pytest.approx(
        (solution.ev, solution.ev_best_column), abs=1e-13
    )
    assert edge.exploitability < 1e-9
    missing = set(Solution._files()) - {path.name for path in tmp_path.iterdir()}
    assert missing == (set() if solution.by_dealer_card is not None else {"by_dealer_card.csv"})


@pytest.fixture(scope="module")
def solution():
    return ok.solve()


@pytest.mark.parametrize(("side", "sign"), [("player", 1), ("dealer", -1)])
def test_the_values_of_the_choices_add_up_to_the_game(solution, side, sign):
    values = getattr(solution, f"{side}_values").dropna(subset="stand_ev")
    played = values["stand_ev"] + values["draw"] * (values["draw_ev"] - values["stand_ev"])
    assert values["probability"].sum() == pytest.approx(1)
    assert values["probability"] @ played == pytest.approx(sign * solution.ev)
    free = values[values["free"] & (values["better"] != "tie")]
    assert (free["draw"] == (free["better"] == "draw")).all()


def test_rules_of_thumb_give_up_what_edge_says(solution):
    thumbs = solution.rules_of_thumb.drop(columns="exception").set_index(["side", "rule"])

    def wary(view):
        if view.total == 5:
            return view.player_third in (None, 4, 5, 6, 7)
        return view.total < (7 if view.player_third in (None, 6, 7) else 6)

    rule = (
        "Stand from 6. Stand on 5 when the player drew 1 to 3 or 8 to 10. "
        "Draw on 6 when the player stood, or drew 6 or 7."
    )
    player, dealer = ok.edge(player="stand-on:6"), ok.edge(dealer=wary)
    assert thumbs.loc[("player", "Stand from 6.")].tolist() == pytest.approx(
        [solution.ev - player.ev, player.player_exploitability, True]
    )
    assert thumbs.loc[("dealer", rule)].tolist() == pytest.approx(
        [dealer.ev - solution.ev, dealer.dealer_exploitability, True]
    )
    assert (thumbs.query("advised")["exploitability"] <= CLOSE).tolist() == [True, True]


def test_each_layout_has_the_values_that_advise_gives(solution):
    layout = solution.by_layout.query("field == '2 7 7 10'")
    advice = ok.advise(field=[2, 7, 10, 7])
    assert layout["ev"].tolist() == pytest.approx(advice.options["ev"][:3].tolist())
    assert layout["best"].tolist() == (advice.options["action"][:3] == advice.advice).tolist()


def test_a_solution_is_a_policy(solution):
    both = {"player": solution, "dealer": solution, "rules": solution.rules}
    assert ok.edge(**both).ev == pytest.approx(solution.ev, abs=1e-12)
    table = {"bet": "all", "shuffle": "cut", "rounds": 5000, "seed": 1}
    assert ok.simulate(**both, **table).ev == ok.simulate(rules=solution.rules, **table).ev


@pytest.mark.slow
def test_under_other_rules_a_solution_plays_as_its_chart(tmp_path):
    (other := ok.solve(set="ties=dealer")).save(tmp_path)
    played = ok.edge(seats=[{"player": other}], dealer="goke")
    assert played.ev == pytest.approx(ok.edge(player=tmp_path / "player.csv", dealer="goke").ev)
    assert "equilibrium of kabufuda with ties=dealer" in str(played)
    with pytest.raises(ok.InputError, match="looks at dealer_first"):
        ok.edge(player=ok.solve(rules="yakuza"))
    with pytest.raises(ok.InputError, match="type Solution will not do"):
        ok.edge(bet=other)


def test_rounding_is_not_exploitability():
    solved = ok.solve(rules="yakuza")
    assert solved.exploitability == ok.edge(rules="yakuza").exploitability == 0
    assert "was worked out apart: 0\n" in str(solved)
