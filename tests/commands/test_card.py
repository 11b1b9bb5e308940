"""The pocket card, tapped in a real browser and held against `advise`."""

import re
import warnings

import numpy as np
import pytest

import oichokabu as ok
from browser import TYPED, needs_browser, opened, printed_pages, prose, too_wide, unfold
from helpers import CASINO, STAND_ON_6
from oichokabu.output.document import Folded

NAME = "</script><img src=x>{card}"
FAMILY = {
    "base": "kabufuda",
    "name": NAME,
    "table": {"columns": 2},
    "player": {"second_card": "open", "pays": 0.95},
    "special": {NAME: {"holder": "both", "cards": [[2, 2]], "pays": 0, "strength": 9}},
}
# The most that a card can be asked to hold: five columns, an open card, and every choice free.
LARGEST = {
    "base": "yakuza",
    "name": "largest",
    "table": {"columns": 5},
    "player": {"must_draw_below": 0, "must_stand_from": 10, "second_card": "open"},
}
FLEEING = {
    "ties": "dealer",
    "dealer": {"showdown": "per-hand"},
    "special": {
        "kuppin": {"pays": 2},
        "shippin": {"holder": "dealer", "pays": 2},
        "逃げ": {"holder": "player", "cards": "total:0", "pays": 0, "strength": 9},
    },
}
RULES = [
    FAMILY,
    "yakuza",
    "kabufuda",
    "kyo-kabu",
    CASINO,
]


def tap(page, *cards):
    page.evaluate(
        "cards => cards.forEach(card => document.querySelector(`[data-card='${card}']`).click())",
        [int(each) for each in cards],
    )


def shown(page, where="#advice"):
    """Each option's value, and the best ones."""
    options = page.locator(f"{where} .options button").evaluate_all(
        "all => all.map(each => [each.dataset.action, each.lastChild.data, each.className])"
    )
    values = {name: float(value[:-1].replace("−", "-")) / 100 for name, value, _ in options}
    return values, [name for name, _, kind in options if kind == "best"]


def assert_agrees(page, advice):
    values, best = shown(page)
    # The page shows a tenth of a percent.
    assert values == pytest.approx(advice.options.set_index("action")["ev"].to_dict(), abs=0.000501)
    assert advice.advice in best
    assert (len(best) > 1) == advice.tie
    assert ("Flee" in page.inner_text("#advice .verdict")) == advice.flee or advice.tie


@needs_browser
@pytest.mark.parametrize(
    "rules",
    RULES,
    ids=lambda each: str(each)[:20],
)
@pytest.mark.slow
def test_the_adviser_says_what_advise_says(rules, tmp_path):
    rules, rng = ok.rules(rules), np.random.default_rng(1)
    fixed, columns = rules.table.field, rules.table.columns
    with opened(ok.card(rules=rules, out=tmp_path).path) as page:
        page.click("[data-tab=adviser]")
        for deal in range(12):
            deck = np.repeat(range(1, 11), [4 - fixed.count(card) for card in range(1, 11)])
            *field, first, second, third, own = [*fixed, *rng.permutation(deck).tolist()][
                : columns + 4
            ]
            if deal == 0 and rules.name == NAME:
                *field, first, second, third, own = 2, 7, 1, 2, 5, 9
            known = {"rules": rules, "field": field}
            known |= {"dealer_card": first} if rules.dealer.first_card == "open" else {}
            page.click("[data-side=player]")
            tap(page, *field[len(fixed) :], *[first] * ("dealer_card" in known))
            assert_agrees(page, ok.advise(**known))
            page.click(f"#advice [data-action='column:{deal % columns + 1}']")
            tap(page, second)
            backed = field[deal % columns]
            assert_agrees(page, advice := ok.advise(hand=[backed, second], **known))

            third = third if advice.advice == "draw" else None
            seen = second if rules.player.second_card == "open" else None
            page.click("[data-side=dealer]")
            tap(page, backed, *filter(None, [seen]), third or 0, first, own)
            faced = {"field_card": backed, "player_second": seen, "player_third": third}
            assert_agrees(page, ok.advise(rules=rules, as_="dealer", hand=[first, own], **faced))


@needs_browser
@pytest.mark.slow
def test_the_drill_prices_mistakes_and_keeps_the_score(tmp_path):
    with opened(ok.card(rules=FAMILY, out=tmp_path).path) as page:
        page.click("[data-tab=drill]")
        right, lost = 0, 0.0
        for kind in ("column", "player", "dealer") * 3:
            page.click(f"[data-kind={kind}]")
            assert "%" not in page.inner_text("#question")
            page.click("#question button")
            values, best = shown(page, "#question")
            chosen = next(iter(values))
            right, lost = right + (chosen in best), lost + max(values.values()) - values[chosen]
            assert max(values.values()) - min(values.values()) > 0.008
        page.reload()
        page.click("[data-tab=drill]")
        found = re.match(r"(\d+) right of 9\..* cost ([\d.]+) points", page.inner_text("#score"))
        assert (int(found[1]), float(found[2])) == (right, pytest.approx(100 * lost))


@needs_browser
@pytest.mark.parametrize(("rules", "lang"), [(FAMILY, "ja"), (LARGEST, "en")])
@pytest.mark.slow
def test_it_suits_a_phone_and_one_sheet_of_paper(rules, lang, tmp_path):
    with warnings.catch_warnings(action="error"):
        made = ok.card(rules=rules, players=4, lang=lang, out=tmp_path)
    assert made.to_dict()["path"] == str(tmp_path / "index.html")
    assert made.path.stat().st_size < 1_000_000
    with opened(made.path) as page:
        page.wait_for_selector("#tabs")
        unfold(page)
        assert not too_wide(page)
        assert rules["name"] in page.inner_text("h1")
        assert page.locator("img").count() == 0
        assert not re.search(TYPED, prose(page))
        page.click("[data-tab=adviser]")
        assert printed_pages(page) == 1
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 718, "height": 1047})  # A4, less its margins
        assert not too_wide(page)


def test_the_sheets_stakes_are_the_kelly_stakes(tmp_path):
    made = ok.card(out=tmp_path)
    assert "Kelly" not in str(made)
    table, _ = next(each for each in made._sheet if isinstance(each, Folded)).blocks
    stakes = dict(zip(table.heads[1:], table.rows[0][1:], strict=True))
    assert [*stakes] == ["1", "4"]
    for card, stake in (stakes | {"10": "0"}).items():
        only = ",".join(f"{each}={int(str(each) == card)}" for each in range(1, 11))
        payoffs = ok.edge(staking=f"cards:{only}").payoffs
        shares = np.arange(0, 0.2, 0.01)
        growth = np.log1p(np.outer(shares, payoffs["net"])) @ payoffs["probability"]
        assert stake == str(growth.argmax())


def test_where_the_rule_and_the_chart_part_it_is_named_or_close(tmp_path):
    sheet, values = (
        str(ok.card(out=tmp_path)),
        ok.solve().player_values.query("free and not special"),
    )
    assert "Stand from 6." in sheet
    gain = values["draw_ev"] - values["stand_ev"]
    wrong = values[gain.where(values["total"] >= 6, -gain) >= 0.03]
    named = re.findall(r"(?:Draw|Stand) on (\d+)-(\d+)", sheet.partition("When you deal")[0])
    assert {(int(a), int(b)) for a, b in named} == {
        *zip(wrong["field_card"], wrong["player_second"], strict=True)
    }
    assert not re.search(r"[DS] +\d+%", sheet)


def test_the_sheet_says_how_far_the_other_field_cards_can_turn_its_rule(tmp_path):
    sheet = str(ok.card(rules="yakuza", players=1, out=tmp_path))
    advice = ok.advise(rules="yakuza", field=[8, 2, 4, 4], dealer_card=3, hand=[2, 3])
    gap = np.ptp(advice.options["ev"])
    usual = float(re.search(r"no other hand is more than ([\d.]+)%", sheet)[1])
    widest = float(re.search(r"on a rare field it is as much as ([\d.]+)%", sheet)[1])
    assert advice.advice == "stand"
    assert usual < 3 < 100 * gap <= widest


def test_fleeing_is_in_the_box_and_the_dealers_large_exceptions_are_named(tmp_path):
    made = ok.card(rules=FLEEING, out=tmp_path)
    page, sheet = made.path.read_text("utf-8"), str(made)
    assert re.search(r'class="strong"><b>Stand from 6.*<mark>Flee \(逃げ\) on a total of 0', page)
    assert "must draw on 3 or less" in sheet
    assert re.search(r"Keep .*クッピン kuppin \(9-1, in either order\)", sheet)
    faced = {"rules": FLEEING, "as_": "dealer", "field_card": 6, "player_third": 1}
    advice = ok.advise(hand=[7, 7], **faced)
    assert (advice.advice, np.ptp(advice.options["ev"])) == ("draw", pytest.approx(0.457, abs=1e-3))
    assert "Draw on 7-7 when the player drew 1" in sheet


@needs_browser
@pytest.mark.slow
def test_the_drill_says_where_the_sheets_rule_is_wrong(tmp_path):
    with opened(ok.card(out=tmp_path).path) as page:
        page.click("[data-tab=drill]")
        told = page.evaluate(
            """lookups.questions.dealer.map((question, at, all) => {
              Math.random = () => (at + 0.5) / all.length;
              ask("dealer");
              document.querySelector(`#question [data-action=${question.rule}]`).click();
              return byId("question").innerText;
            })"""
        )
    wrong = [each for each in told if "Wrong" in each]
    assert 0 < len(wrong) < len(told) / 2
    assert [each for each in told if "This is an exception" in each] == wrong


@needs_browser
@pytest.mark.slow
def test_a_score_is_shared_by_tabs_kept_apart_by_cards_and_inherited_from_older_ones(tmp_path):
    def answered(page):
        page.click("[data-tab=drill]")
        page.click("[data-kind=player]")
        page.click("#question button")
        return int(re.search(r"of (\d+)", page.inner_text("#score"))[1])

    path = ok.card(out=tmp_path).path
    with opened(path) as page:
        other = page.context.new_page()
        other.goto(page.url)
        assert [answered(each) for each in (page, other, page)] == [1, 2, 3]
        ok.card(dealer="stand-on:6", out=tmp_path)  # which has the same title
        page.reload()
        assert answered(page) == 1
        page.evaluate(
            """localStorage.clear();
            localStorage["oichokabu " + document.title] = '{"asked":7,"right":5,"lost":0.1}'"""
        )
        page.reload()
        assert answered(page) == 8


@pytest.mark.slow
@needs_browser
def test_an_old_browser_is_told_so_and_still_has_the_sheet(tmp_path):
    with opened(ok.card(out=tmp_path).path) as page:
        page.add_init_script("delete window.DecompressionStream")
        page.reload()
        assert "too old" in page.inner_text("#no-script")
        assert "Stand from 6" in page.inner_text("#sheet")


@pytest.mark.slow
@needs_browser
def test_a_fifth_seven_gets_no_advice(tmp_path):
    with opened(ok.card(out=tmp_path).path) as page:
        page.click("[data-tab=adviser]")
        tap(page, *[7] * 5)
        assert "do not allow those cards" in page.inner_text("#advice")
        page.click("#undo")
        assert "Back the 7" in page.inner_text("#advice")


@needs_browser
@pytest.mark.slow
@pytest.mark.parametrize("rules", ["yakuza", "kyo-kabu", FAMILY], ids=lambda each: str(each)[:20])
def test_rounds_that_are_tapped_survive_a_reload_and_are_reviewed(rules, tmp_path):
    rules = ok.rules(rules, set={"table.players": 0})
    log = ok.simulate(rounds=10, rules=rules, bet="column:2", log=True, seed=1, **STAND_ON_6).log
    log = log.assign(stake=25, net=25 * log["net"])
    dealt = log.index % 3 == 2
    is_open, shown = rules.dealer.first_card == "open", rules.player.second_card == "open"
    with opened(ok.card(rules=rules, out=tmp_path).path) as page:
        page.click("[data-tab=adviser]")
        page.fill("#stake", "25")
        for row, deals in zip(
            log.fillna({"player_third": 0, "dealer_third": 0}).itertuples(), dealt, strict=True
        ):
            dealer = [row.dealer_first, row.dealer_second, row.dealer_third]
            page.click("[data-side=dealer]" if deals else "[data-side=player]")
            if deals:
                second = [row.player_second]
                tap(page, row.field_card, *second * shown, row.player_third, *dealer)
                tap(page, *second * (not shown))
            else:
                page.click("#clear")
                field = [] if rules.table.field else log.filter(regex=r"field_\d").iloc[row.Index]
                tap(page, *field, *dealer[:is_open])
                page.click("#advice [data-action='column:2']")
                tap(page, row.player_second, row.player_third, *dealer[is_open:])
            assert f"Round {row.round} is recorded" in page.inner_text("#finish")
            if row.round == 5:
                page.reload()
                page.click("[data-tab=adviser]")
        page.click("[data-tab=record]")
        with page.expect_download() as saving:
            page.click("#save")
        saving.value.save_as(saved := tmp_path / "rounds.csv")
        page.click("#copy")
        assert page.input_value("#csv") == saved.read_text("utf-8")
    tapped = ok.review(saved, rules=rules, dealer="stand-on:6")
    assert (tapped.rounds, len(tapped.errors)) == (10, 0)
    assert tapped.net == pytest.approx(log["net"][~dealt].sum() - log["net"][dealt].sum())
    own = ok.review(log[~dealt], rules=rules, dealer="stand-on:6")
    assert tapped.decisions.query("kind != 'dealer'")["cost"].sum() == pytest.approx(own.mistakes)


@needs_browser
@pytest.mark.slow
def test_a_round_can_be_taken_back_and_a_second_tab_loses_none(tmp_path):
    path = ok.card(rules="yakuza", set={"table.players": 0}, out=tmp_path).path
    with opened(path) as page:

        def rows(page):
            page.click("[data-tab=record]")
            page.click("#copy")
            found = page.input_value("#csv").splitlines()[1:]
            page.click("[data-tab=adviser]")
            return found

        other = page.context.new_page()
        other.goto(page.url)
        other.click("[data-tab=adviser]")
        page.bring_to_front()
        page.click("[data-tab=adviser]")
        tap(page, 1, 4, 7, 7, 6)
        page.click("[data-taken='0']")
        assert "Back the 4" in page.inner_text("#advice")
        tap(page, 2, 0, 3, 0, 8)  # one tap too many
        page.click("#undo")
        page.click("#undo")
        assert "is recorded" not in page.inner_text("#finish")
        tap(page, 9)
        page.fill("#net", "-20")
        assert rows(page) == ["1,you,1 4 7 7,2,1,4 2,6 3 9,10,-20"]
        other.bring_to_front()
        tap(other, 7, 7, 7, 2, 7, 1, 0, 7, 0)  # a fifth 7
        other.click("#clear")
        tap(other, 1, 2, 3, 5, 6, 7, 0, 1, 0)
        assert len(rows(other)) == 2
        page.bring_to_front()
        assert len(rows(page)) == 2
        page.click("[data-tab=record]")
        page.click("#rounds button")
        assert rows(page) == ["1,you,1 4 7 7,2,1,4 2,6 3 9,10,-20"]


@pytest.mark.slow
def test_the_card_for_a_usual_table_has_the_plan_that_risk_gives(tmp_path):
    table = {"rules": "yakuza", "set": ["table.min_stake=100", "table.max_stake=1000"], "seed": 1}
    table |= {"bankroll": 3000, "goal": 13_000}
    told, risk = str(ok.card(out=tmp_path, **table)), ok.risk(rounds=100, **table)
    assert risk.table in told
    assert risk.advice in told
    assert "If the others stake 1,000" in told


def test_a_goal_on_a_card_is_checked_before_anything_is_solved(tmp_path):
    with pytest.raises(ok.InputError, match=r"goal: .* more than 50"):
        ok.card(bankroll=50, goal=20, out=tmp_path)


@pytest.mark.parametrize("rules", ["kabufuda", FLEEING], ids=["kabufuda", "fleeing"])
def test_a_dealers_exception_is_right_on_every_hand_that_it_names(rules, tmp_path):
    sheet, values = str(ok.card(rules=rules, out=tmp_path)), ok.solve(rules=rules).dealer_values
    named = re.findall(
        r"(Draw|Stand) on (\d+)-(\d+) when the player drew (\d+)(?: with a field (\d+))?\.", sheet
    )
    assert len(named) > 2
    for action, first, second, third, field in named:
        asked = f"dealer_first == {first} and dealer_second == {second} and player_third == {third}"
        hands = values.fillna({"player_third": 0}).query(
            asked + f" and field_card == {field}" * bool(field)
        )
        gains = (hands["draw_ev"] - hands["stand_ev"]) * (1 if action == "Draw" else -1)
        assert gains.min() > -0.01
        assert gains.max() > 0.15


def test_the_dealer_is_told_when_to_flee(tmp_path):
    rules = {"special": {"逃げ": {"holder": "dealer", "cards": [[5, 5]], "pays": 0}}}
    sheet = str(ok.card(rules=rules, out=tmp_path))
    assert re.search(r"On 5-5, flee \(逃げ\) when the player stood, or drew [^.]*6", sheet)
    faced = {"rules": rules, "as_": "dealer", "hand": [5, 5], "field_card": 2}
    assert [ok.advise(player_third=each, **faced).flee for each in (None, 8)] == [True, False]
