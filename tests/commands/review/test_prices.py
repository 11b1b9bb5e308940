"""Luck and mistakes, against `advise` and against rounds whose players are known."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import reject
from hypothesis import strategies as st

import oichokabu as ok
from browser import TYPED, needs_browser, opened, prose, too_wide, unfold
from generated import rule_sets
from helpers import STAND_ON_6, Z_LIMIT, examples
from oichokabu.inputs.errors import quietly
from records import Table


def advised(**known):
    return ok.advise(**known).options.set_index("action")["ev"]


@pytest.mark.parametrize(
    "table",
    [
        {"rules": "yakuza", "dealer": "stand-on:7"},
        {"rules": "hanafuda", "dealer": "equilibrium"},
        pytest.param({"rules": "kabufuda", "dealer": "by_field.csv"}, marks=pytest.mark.slow),
    ],
    ids=["open card", "equilibrium", "heeds the field"],
)
def test_his_choices_cost_what_advise_says(table, write):
    by_field = "".join(f"{card},{4 + card % 4}+,stand\n" for card in range(1, 11))
    write("by_field.csv", f"other_field,total,draw\n,,draw\n{by_field}")
    rules = ok.rules(table["rules"], set={"table.columns": 2})
    rng, rows, expected, mistakes = np.random.default_rng(1), [], 0, 0
    table = table | {"rules": rules}
    for stake in range(1, 7):
        deck = rng.permutation(np.repeat(range(1, 11), 4)).tolist()
        field, seen, first = deck[:2], deck[10 : 10 + 4 * (stake % 3)], deck[2]
        hand = [field[0], (4 + stake % 3 - field[0] - 1) % 10 + 1]
        known = {"field": field, "seen": seen} | table
        known |= {"dealer_card": first} if rules.dealer.first_card == "open" else {}
        rows.append({"field": field, "seen": seen, "hand": hand + deck[3:4] * (stake % 2)})
        rows[-1] |= {"dealer": [first, deck[4]], "stake": stake}
        # Best play afterwards is the better draw on every second card.
        left = 4 - np.bincount([*field, *seen, *[first] * ("dealer_card" in known)], minlength=11)
        best = [
            np.average(
                [advised(hand=[card, at], **known).max() if left[at] else 0 for at in range(1, 11)],
                weights=left[1:],
            )
            for card in field
        ]
        draws = advised(hand=hand, **known)
        expected += stake * max(best)
        mistakes += stake * (max(best) - best[0] + draws.max() - draws.iloc[stake % 2])
    found = ok.review(pd.DataFrame(rows), **table)
    assert found.errors.empty
    assert (found.expected, found.mistakes) == pytest.approx((expected, mistakes), abs=1e-8)
    assert found.decisions["cost"].sum() == pytest.approx(found.mistakes)
    assert found.net == pytest.approx(found.expected - found.mistakes + found.luck)


def test_a_taken_column_is_no_mistake_and_without_the_field_none_is_judged():
    row = {"field": "1 4 9 9", "hand": "9 8", "dealer": "3 3"}
    free, taken, unknown = (
        ok.review(pd.DataFrame([row | more])) for more in ({}, {"taken": "1 2"}, {"field": None})
    )
    assert free.decisions[["chose", "better"]].to_numpy().tolist() == [["column:3", "column:1"]]
    assert free.mistakes == free.of_which_columns > 0.1
    assert taken.mistakes == unknown.mistakes == 0
    assert taken.expected == pytest.approx(free.expected - free.mistakes)
    assert unknown.expected == pytest.approx(ok.edge().by_field_card["ev"].iloc[8])
    assert "not judged" in str(unknown)


@pytest.mark.parametrize("rules", ["kabufuda", "yakuza"])
def test_his_choices_as_dealer_cost_what_advise_says(rules):
    hands, stakes = ["2 3 4", "8 9", "5 7 1"], [10, 5, 2]
    rows = {"round": 1, "seat": "dealer", "field": "2 8 5 6", "hand": hands, "stake": stakes}
    bets = ok.advise(
        rules=rules,
        as_="dealer",
        field="2,8,5,6",
        hand="10,6",
        columns="1,2,3",
        player_third="4,none,1",
        stakes=stakes,
    ).bets
    gains = (bets["draw"] - bets["stand"]) * stakes
    gains = gains if rules == "yakuza" else gains.agg(["sum"])
    for cards, lost in (("10 6", gains), ("10 6 3", -gains)):
        found = ok.review(pd.DataFrame(rows | {"dealer": cards}), rules=rules)
        assert found.decisions["cost"].tolist() == pytest.approx(lost.clip(0).tolist())


@examples(60, rule_sets(most_columns=4), st.integers(1, 3), st.sampled_from([40, 15]))
def test_every_log_is_read_whole_and_finds_no_fault(rules, players, reshuffle_below):
    table = {"bet": "all" if players == 1 else "prefer:1,4", "reshuffle_below": reshuffle_below}
    with quietly():
        try:
            log = ok.simulate(
                rounds=60, rules=rules, players=players, log=True, seed=1, **STAND_ON_6 | table
            ).log
        except ok.InputError:
            reject()
        for seat, net in (
            ("A", log.query("seat == 'A'")["net"].sum()),
            ("dealer", -log["net"].sum()),
        ):
            found = ok.review(log, seat=seat, rules=rules, **STAND_ON_6)
            assert (found.rounds, found.errors.to_dict("records")) == (60, [])
            assert found.net == pytest.approx(net)
            assert np.isfinite([found.luck, found.luck_sd]).all()
            assert (found.decisions["cost"] >= 0).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "seat"),
    [
        (
            {"rules": "yakuza", "player": "goke", "dealer": "stand-on:7", "staking": "spread:1-9"},
            "A",
        ),
        ({"rules": "kyo-kabu", "bet": "best-or-pass"}, "A"),
        ({"reshuffle_below": 12, "bet": "counting", "player": "counting"}, "A"),
        ({"rules": "yakuza", "players": 3}, "B"),
        ({"players": 3, "dealer": "stand-on:8"}, "dealer"),
        ({"rules": "hanafuda", "players": 2, "bet": "best"}, "dealer"),
    ],
)
def test_luck_is_nothing_on_average(table, seat):
    log = ok.simulate(rounds=20_000, log=True, seed=1, **table).log
    found = ok.review(log, seat=seat, rules=table.get("rules", "kabufuda"))
    by_block = np.diff(found.running["luck"].to_numpy()[49::50], prepend=0)
    assert abs(found.luck) < Z_LIMIT * found.luck_sd
    # 400 blocks give its spread to 3.5%.
    assert by_block.std() * len(by_block) ** 0.5 == pytest.approx(
        found.luck_sd, rel=Z_LIMIT * 0.035
    )
    assert found.fairness_p > 1e-4


def test_a_dealers_odd_draws_are_not_passed_off_as_the_luck_of_the_cards():
    found = ok.review(Table(ok.rules(), dealer="coin").frame(2000, 1))
    assert found.luck > 2 * Z_LIMIT * found.luck_sd
    assert abs(found.luck - found.of_which_dealers_draws) < Z_LIMIT * found.luck_sd
    assert "no luck of the cards" in str(found)


@needs_browser
@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_page_suits_a_phone_and_keeps_names_as_text(lang, tmp_path):
    name = "<script>alert(1)</script>"
    frame = Table(ok.rules(), "coin", "reader").frame(1500, 1).assign(seat=name)
    frame = frame.astype({"round": object})
    frame.loc[0, ["round", "hand"]] = "=1+1<b>", "2-Apr"
    ok.review(frame, lang=lang, out=tmp_path)
    assert "'=1+1<b>" in (tmp_path / "errors.csv").read_text("utf-8")
    with opened(tmp_path / "index.html") as page:
        page.set_viewport_size({"width": 320, "height": 640})
        unfold(page)
        assert not too_wide(page)
        assert page.locator("img").evaluate("each => each.naturalWidth") > 0
        assert "=1+1<b>" in prose(page)
        assert not re.search(TYPED, prose(page))
        links = page.locator("a:not([href^='#'])").evaluate_all("all => all.map(a => a.pathname)")
        assert links
        assert all(Path(each).exists() for each in links)
