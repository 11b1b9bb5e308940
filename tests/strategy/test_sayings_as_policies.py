"""A file of sayings, or the proverbs, as a draw policy and a bet rule."""

import re
import warnings

import pytest
import tomli_w

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT

DEALER = {"dealer": "stand-on:6"}


@pytest.fixture
def sayings(write):
    def written(*entries, name="ours.toml"):
        tables = [
            {"when": when, "action": action} | more for when, action, more in map(_three, entries)
        ]
        return write(name, tomli_w.dumps({"saying": tables}))

    return written


def _three(entry):
    return *entry[:2], entry[2] if len(entry) > 2 else {}


def warnings_of(function, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return function(**options), " | ".join(str(each.message) for each in caught)


@pytest.mark.parametrize(("rules", "ev"), [("kabufuda", 0.01753698), ("hanafuda", -0.04108423)])
def test_the_proverbs_are_worth_what_was_found_elsewhere(rules, ev):
    found = ok.edge(rules=rules, player="proverbs", bet="proverbs", **DEALER)
    assert found.ev == pytest.approx(ev, abs=1e-8)


def test_the_dealers_proverb_is_to_stand_on_5_against_a_drawn_2():
    def nibuchi(view):
        return view.total < (5 if view.player_third == 2 else 6)

    by_name, by_hand = (ok.edge(dealer=each).ev for each in ("proverbs", nibuchi))
    assert by_name == pytest.approx(by_hand, abs=1e-14)


def test_draws_start_from_6_and_the_later_saying_wins_with_a_warning(sayings):
    file = sayings(
        ({"total": [5, 4]}, "stand", {"id": "low"}),
        ({"total": 5, "field_card": [2, 3]}, "draw", {"id": "but"}),
        ({"total": 6, "dealer_first": 9}, "引く"),
    )

    def by_hand(view):
        if view.total == 6:
            return view.dealer_first == 9
        return view.total < 4 or (view.total == 5 and view.field_card in (2, 3))

    found, warned = warnings_of(ok.edge, rules="yakuza", player=file, **DEALER)
    assert found.ev == pytest.approx(
        ok.edge(rules="yakuza", player=by_hand, **DEALER).ev, abs=1e-14
    )
    assert (
        warned == "ours.toml: 'low' and 'but' contradict each other. Where both apply, 'but' wins."
    )


@pytest.mark.parametrize("least", [0, 2])
def test_a_bet_goes_by_the_earliest_saying_or_else_avoids_the_passes(sayings, least):
    file = sayings(
        ({"field_card": [2, 3, 5, 6, 8, 9]}, "pass"),
        ({"field_card": 4}, "bet"),
        ({"field_card": [1, 10]}, "bet"),
    )

    def by_hand(view):
        for cards in ([4], [1, 10], [7]):
            if columns := [at for at, card in enumerate(view.field, 1) if card in cards]:
                return columns[0]
        return None

    table = STAND_ON_6 | {"set": {"table.min_stake": least}}
    found, expected = (ok.edge(bet=each, **table) for each in (file, by_hand))
    assert (found.ev, found.bet_share) == pytest.approx(
        (expected.ev, expected.bet_share), abs=1e-14
    )
    assert (found.bet_share == 1) == bool(least)


def test_the_dealer_can_go_by_the_total_of_an_open_hand(sayings):
    file = sayings(({"total": 5, "player_total": [0, 1, 2, 3, 4]}, "stand", {"side": "親"}))

    def by_hand(view):
        shown = (view.field_card + view.player_second + (view.player_third or 0)) % 10
        return view.total < (5 if shown < 5 else 6)

    table = {"set": "player.second_card=open", "player": "stand-on:6"}
    assert ok.edge(dealer=file, **table).ev == pytest.approx(ok.edge(dealer=by_hand, **table).ev)
    assert "never apply: 'saying-1'" in warnings_of(ok.edge, dealer=file)[1]


@pytest.mark.parametrize(
    ("role", "entries", "warning"),
    [
        ("player", [({"total": 7}, "draw")], "never apply: 'saying-1'"),
        ("player", [({"dealer_first": 9}, "draw")], "never apply: 'saying-1'"),
        ("player", [({"previous_result": "won"}, "stand")], "round before.*'saying-1'"),
        ("bet", [({"field_card": [1, 4]}, "bet"), ({"field_card": 4}, "bet")], "apply: 'saying-2'"),
        ("bet", [({"field_card": 4}, "bet"), ({"field_card": [4, 5]}, "pass")], "'saying-1' wins"),
        ("dealer", [({"total": 5}, "stand")], "none of its sayings is for --dealer.* --player"),
        (
            "player",
            [({"total": 5}, "stand"), ({"field_card": 1}, "bet")],
            "'saying-2' .* --bet too",
        ),
    ],
)
def test_a_saying_that_is_not_followed_is_named(sayings, role, entries, warning):
    warned = warnings_of(ok.edge, **STAND_ON_6 | {role: sayings(*entries)})[1]
    assert re.search(warning, warned)
    assert "|" not in warned


def test_a_bad_file_is_refused_with_its_place(sayings):
    with pytest.raises(ok.InputError, match=r"player: .*ours\.toml: saying 1: when: total"):
        ok.edge(player=sayings(({"total": 5, "field_card": 1, "player_second": 1}, "stand")))
    with pytest.raises(ok.InputError, match=r"bet: .*none\.toml: cannot read"):
        ok.edge(bet="none.toml")


def test_seats_play_them_on_lookup_tables_from_the_seat_files_folder(sayings, write, tmp_path):
    (tmp_path / "club").mkdir()
    sayings(({"total": 5}, "stand"), ({"field_card": 4}, "bet"), name="club/ours.toml")
    seats = write("club/seats.toml", '[[seat]]\nbet = "ours.toml"\nplayer = "ours.toml"\n')
    run = ok.simulate(seats=seats, dealer="proverbs", rounds=1e6, seed=1)
    assert run.exact == ok.edge(player="goke", bet="prefer:4", dealer="proverbs").ev
    assert abs(run.ev - run.exact) < Z_LIMIT * run.se
