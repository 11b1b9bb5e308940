"""A bankroll at the table as it is played: he bets from each place, and deals."""

import json
import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import strategies as st

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT, examples
from oichokabu.commands.risk.bankroll_table import BankrollTable
from oichokabu.commands.risk.role import at_starting_stakes, seated
from oichokabu.engine import Account
from oichokabu.engine.chunks import Chunk
from oichokabu.engine.kernel.rows import coins_in
from oichokabu.game.match import why_deal_passes
from oichokabu.game.round import play_round
from oichokabu.game.rules import MAX_POINTS
from oichokabu.output.progress import SILENT
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.agents import TableAgents
from oichokabu.strategy.staking import progression_of
from oichokabu.table.options import Options

SMALL = {"table.columns": 3, "table.limit": 12}
QUICK = {"set": SMALL, "rounds": 20, "trials": 2000, "seed": 1} | STAND_ON_6
DRAGON = {"rules": "yakuza", "set": {"table.min_stake": 100, "table.max_stake": 1000}, "seed": 1}
# The house edge of each place under yakuza, for the best free column.
PLACE_EDGES = [0.028, 0.137, 0.178]


@pytest.mark.parametrize(
    ("options", "side", "place", "seats"),
    [
        ({}, "player", 1, 1),
        ({"players": 2}, "turns", None, 3),
        ({"as_": "turns"}, "turns", None, 2),
        ({"seats": [{}, {}, {}]}, "turns", None, 3),
        ({"rules": "yakuza"}, "turns", None, 4),
        ({"rules": "yakuza", "players": 1}, "player", 1, 1),
        ({"rules": "yakuza", "place": "2"}, "player", 2, 3),
        ({"rules": "yakuza", "as_": "dealer"}, "dealer", None, 3),
    ],
)
def test_he_takes_turns_wherever_he_has_company(options, side, place, seats):
    as_, given = options.pop("as_", None), options.pop("place", None)
    request, role = seated(Options(**options), as_, given, [])
    assert (*role, len(request.seats)) == (side, place, seats)


@pytest.mark.parametrize("rules", ["kabufuda", pytest.param("yakuza", marks=pytest.mark.slow)])
def test_seats_that_are_alike_gain_nothing(rules):
    found = ok.risk(rules=rules, players=3, bankroll=10**6, **QUICK | {"trials": 50_000})
    assert abs(found.gain) < Z_LIMIT * found.gain_se < 0.2
    assert abs(found.ev) < Z_LIMIT * found.ev_se < 0.002
    assert found.by_place["share"].tolist() == pytest.approx([0.25] * 4, abs=0.005)
    assert "one of 4 seats and takes turns" in found.table
    assert found.table in str(found)
    assert [seat["name"] for seat in found.to_dict()["seats"]] == list("ABCD")
    assert "nan" not in json.dumps(found.to_dict(), allow_nan=False) + str(found).split("Chance")[0]


@pytest.mark.slow
def test_each_place_has_its_known_edge_whether_he_keeps_it_or_passes_through():
    table = {"rules": "yakuza", "bankroll": 10**6, "rounds": 50, "seed": 1}
    passing = ok.risk(**table).by_place.set_index("place")
    for place, edge in enumerate(PLACE_EDGES, 1):
        kept, allowed = ok.risk(place=place, **table), 0.0005  # the edges are rounded
        assert abs(kept.ev + edge) < Z_LIMIT * kept.ev_se + allowed
        assert abs(kept.gain / 50 + edge) < Z_LIMIT * kept.gain_se / 50 + allowed
        row = passing.loc[place]
        assert abs(row["house_edge"] - edge) < Z_LIMIT * row["house_edge_se"] + allowed
        assert f"always bets in place {place} of 3" in kept.table


@pytest.mark.parametrize(
    "options",
    [
        {"players": 2, "staking": "double:2", "set": SMALL},
        {"rules": "yakuza", "set": {"table.columns": 3}, "staking": "fraction:40%"},
        {"rules": "hanafuda", "set": SMALL | {"match.pass_on_sweep": True}, "staking": "flat:7"}
        | {"seats": [{"bet": "best"}, {"bet": "column:1,2", "stake": 4}, {"staking": "double"}]},
        {"players": 2, "staking": "stakes.csv", "set": SMALL | {"table.min_stake": 2}},
    ],
)
def test_the_readable_round_plays_the_same_bankrolls_card_for_card(options, write):
    write("stakes.csv", "place,bet,lead_below,stake\n,,,3\n1,good,,9\n2,,0,6\n")
    asked, role = seated(Options(**STAND_ON_6 | options), "turns", None, [])
    rule, rules, lanes, start = progression_of(role.staking(asked)), asked.rules, 30, 20
    table = BankrollTable(at_starting_stakes(asked, role, 3), role, Solver(rules, SILENT))
    share = rule.fraction / (table.bankroll.usual_stakes * 100)
    account = Account(100.0 * start, True, True, rule.doubles, share, goal=4500.0)
    chart = rule.chart and replace(
        rule.chart, levels=rule.chart.levels + 100 * start, by_lead=False
    )

    def worker(rounds):
        terms = account, np.array([rounds]), 1
        return (table.charted_job(*terms, chart) if chart else table.job(*terms)).new_worker()

    # The readable round looks for his staking on his seat.
    others = at_starting_stakes(asked, role, 3).seats[1:]
    readable = BankrollTable(asked._replace(seats=[asked.seats[0], *others]), role, table.solver)
    seats = len(readable.seatings)
    agents = [TableAgents(readable.seatings, 99, [start] * seats, [chart]) for _ in range(lanes)]
    (first := worker(0)).deal(Chunk(0, 0, lanes))
    dealers = first.sitting.rows.given.dealer[:lanes].tolist()
    assert {*dealers} == {*range(seats)}
    money, terms = [100 * start] * lanes, [(0, 0)] * lanes
    for rounds in range(1, 13):
        found = (dealt := worker(rounds)).deal(Chunk(0, 0, lanes))
        given, slots = dealt.sitting.rows.given, dealt.sitting.plan.slots
        for lane in (each for each in range(lanes) if 100 <= money[each] < account.goal):
            agents[lane].dealer = dealer = dealers[lane]
            seating, own = readable.seatings[dealer], -dealer % seats
            chips = [money[lane] // 100 if at == own else MAX_POINTS for at in range(1, seats)]
            coins = coins_in(given, slots.seat[:, dealer], slots.coin, lane)
            deck = (given.cards[:, lane] + 1).tolist()
            played = play_round(
                rules, seating.players, seating.dealer, deck, coins, chips, agents[lane]
            )
            money[lane] = max(money[lane] + played.nets[own], 0)
            terms[lane] = terms[lane][0] + played.nets[0], terms[lane][1] + 1
            if why_deal_passes(rules, played, *terms[lane]):
                dealers[lane], terms[lane] = (dealer + 1) % seats, (0, 0)
        assert found.money[-1].tolist() == money
    assert min(money) < 100 < max(money)


@pytest.mark.parametrize(
    ("rules", "start", "goal", "rounds", "others", "most"),
    [("yakuza", 4, 15, 9, 1, 100), ("yakuza", 6, 20, 12, 3, 5), ("plain", 3, 11, 6, 2, 4)],
)
def test_for_two_seats_the_plan_is_that_of_a_backward_induction(
    rules, start, goal, rounds, others, most
):
    table = {"rules": rules, "set": {"table.max_stake": most}} | STAND_ON_6
    payoffs = [(round(net), chance) for net, chance in ok.edge(**table).payoffs.to_numpy()]

    @cache
    def best(money, deals, left):
        if money <= 0 or money >= goal or not left:
            return float(money >= goal)
        stakes = [-others] if deals else range(1, min(money, most) + 1)
        return max(
            sum(p * best(money + net * stake, not deals, left - 1) for net, p in payoffs)
            for stake in stakes
        )

    sizes = {"bankroll": start, "goal": goal, "rounds": rounds, "others": others}
    found = ok.risk(as_="turns", players=1, staking="to-goal", seed=1, **table, **sizes)
    expected = (best(start, True, rounds) + best(start, False, rounds)) / 2
    assert found.reached_exact == pytest.approx(expected, abs=1e-12)
    assert abs(found.reached - expected) < Z_LIMIT * found.reached_se


@st.composite
def tables(draw):
    rules = draw(st.sampled_from(["yakuza", "kabufuda", "hanafuda", "two-card-dealer"]))
    least, start = draw(st.integers(1, 3)), draw(st.integers(4, 30))
    keys = {"columns": 3, "min_stake": least, "max_stake": least + draw(st.integers(2, 12))}
    players, place = draw(st.integers(2, 3)), draw(st.sampled_from([None, None, 2]))
    return STAND_ON_6 | {
        "rules": rules,
        "set": {"table": keys, "player.pays": draw(st.sampled_from([1, 0.95]))},
        "players": players,
        "place": place,
        "others": least + draw(st.integers(0, 2)),
        "bet": draw(st.sampled_from(["best-free", "column:1"])),
        "bankroll": start,
        "goal": start + draw(st.integers(3, 60)),
        "rounds": draw(st.integers(3, 40)),
        "trials": 20_000,
    }


@pytest.mark.slow
@examples(10, tables())
def test_the_plan_beats_every_flat_stake(table):
    best, bounds = ok.risk(staking="to-goal", seed=1, **table), table["set"]["table"]
    for stake in range(bounds["min_stake"], bounds["max_stake"] + 1):
        flat = ok.risk(staking=f"flat:{stake}", seed=2, **table)
        assert flat.reached - best.reached <= Z_LIMIT * math.hypot(flat.reached_se, best.reached_se)


@pytest.mark.slow
def test_the_like_a_dragon_plan_is_for_both_tables_and_does_what_its_words_say():
    sizes = DRAGON | {"bankroll": 3000, "goal": 13_000, "rounds": 100}
    found = ok.risk(staking="to-goal", **sizes)
    least, greatest = found.by_others.to_dict("records")
    assert (least["others"], greatest["others"], least["reached"]) == (100, 1000, found.reached)
    assert 0.12 < least["reached"] < 0.14 < 0.41 < greatest["reached"] < 0.46
    assert greatest["reached"] == ok.risk(staking="to-goal", others=1000, **sizes).reached
    assert {*found.plan["place"]} == {1, 2, 3}
    assert "your field card is 1 or 4 and the dealer's open card is not 1," in found.advice
    assert "In the last 30 rounds" in found.advice

    free = ok.risk(rules="yakuza", players=1, trials=1, rounds=1, bet="best")._seating
    worths = Solver(free.rules, SILENT).worths(free.players[0].draw, free.dealer)

    @ok.vectorized(memory=0)
    def by_the_words(t):
        view = (np.column_stack([t.dealer_first, t.field]) - 1) @ 10 ** np.arange(4, -1, -1)
        column = np.where(t.stakes.sum(axis=1) > 0, -np.inf, worths[:, view].T).argmax(axis=1)
        card = t.field[np.arange(len(column)), column]
        good = (np.isin(card, [1, 4]) & (t.dealer_first != 1)) | (t.rounds_left <= 30)
        stakes = np.where(good, np.clip(np.ceil(13_000 - t.score), 100, 1000), 100)
        return np.eye(4)[column] * stakes[:, None]

    seats = [{"bet": by_the_words}, {}, {}, {}]
    followed = ok.risk(seats=seats, bet="best-free", others=100, trials=30_000, **sizes)
    error = math.hypot(followed.reached_se, least["simple_reached_se"])
    assert abs(followed.reached - least["simple_reached"]) < Z_LIMIT * error
    assert followed.by_place["staked"][1] > 300


@pytest.mark.slow
def test_kelly_goes_by_his_own_bets_and_not_by_the_rounds_that_he_deals():
    table = QUICK | {"rules": "two-card-dealer", "set": {"match.pass_after": 1}, "players": 1}
    alone, in_turn = (ok.risk(as_=each, staking="kelly", **table) for each in ("player", "turns"))
    assert abs(in_turn.kelly - alone.kelly) < Z_LIMIT * in_turn.kelly_se < 0.005
    assert abs(in_turn.ev) < Z_LIMIT * in_turn.ev_se


@pytest.mark.slow
def test_the_threads_change_nothing_and_out_has_the_new_tables(tmp_path):
    options = QUICK | {"players": 2, "bankroll": 9, "goal": 20, "lang": "ja"}
    options["set"] = SMALL | {"table.min_stake": 1, "table.max_stake": 5}
    found = ok.risk(threads=3, out=tmp_path, **options)
    assert found.to_dict() == ok.risk(threads=1, **options).to_dict()
    assert {"by_place.csv", "by_others.csv"} < {path.name for path in tmp_path.iterdir()}
    assert found.by_others["others"].tolist() == [1, 5]
    assert "ほかの席が上限の5点" in str(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": "yakuza", "place": 4}, "place: there is no place 4 .* in place 3"),
        ({"place": 2}, "place: there is no place 2 .* in place 1"),
        ({"players": 3, "place": 0}, "place: 0"),
        ({"players": 3, "place": 2, "as_": "turns"}, "place: .* leave out --as turns"),
        ({"players": 3, "place": 3, "others": 15}, "place: .* use up the limit of 30"),
        ({"rules": "yakuza", "players": 5}, "players: a column takes one player"),
        ({"rules": "yakuza", "set": "table.players=5"}, "players: a column takes one player"),
        ({"players": 8}, "players: 8 .* 7"),
        ({"seats": [{}], "as_": "turns"}, "must list the whole table"),
        ({"seats": [{}, {"staking": "fraction:5%"}]}, "only seat 'A' has a bankroll"),
        ({"others": 5}, "others: there is no other seat"),
    ],
)
def test_a_table_or_a_place_that_cannot_be(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.risk(**options | STAND_ON_6)


def test_a_matchs_chips_are_not_dropped_in_silence():
    with pytest.warns(UserWarning, match="match.chips plays no part"):
        seated(Options(players=2, set="match.chips=5"), None, None, [])


def test_the_usual_number_of_players_follows_the_columns_down_and_seats_a_match():
    assert ok.rules("yakuza", set="table.columns=2").table.players == 2
    found = ok.match(set={"table.players": 2}, matches=10, **STAND_ON_6)
    assert len(found.seats) == 3


@pytest.mark.slow
def test_his_share_of_the_deal_is_for_the_rounds_that_he_plays():
    """Under these rules a seat with the large stake is slow to lose the deal."""
    table = {"rules": "hanafuda", "bet": "column:1", "seed": 1} | STAND_ON_6
    found = ok.risk(players=2, staking="flat:10", bankroll=5000, rounds=10, trials=1, **table)
    seats = [{"stake": stake} for stake in (10, 1, 1)]
    match = ok.match(seats=seats, set="match.rounds=10", matches=2e5, **table).seats.iloc[0]
    assert found.by_place["share"][0] == pytest.approx(match["dealt_share"], abs=0.005)


def test_his_staking_is_not_held_against_the_other_seats():
    seats = [{}, {"stake": 5}, {"bet": lambda _: {3: 2}}]
    found = ok.risk(seats=seats, staking="to-goal", bankroll=9, goal=20, **QUICK | {"rounds": 4})
    assert "and not by the plan, in points a round" in str(found)
    with pytest.raises(ok.InputError, match="others: there is no other seat that it could change"):
        ok.risk(seats=seats, others=3, **QUICK)


@pytest.mark.slow
def test_the_greatest_stakes_are_left_out_where_they_would_shut_him_out():
    table = QUICK | {
        "set": SMALL | {"table.min_stake": 2, "table.max_stake": 15},
        "staking": "flat",
    }
    assert ok.risk(players=2, place=2, bankroll=9, goal=20, **table).by_others is None
