"""The kernel's views and counters, against the readable round."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import reject
from hypothesis import strategies as st

import oichokabu as ok
from generated import counted_bets, counted_draws, draw_tables, either, rule_sets, seated_players
from helpers import examples, seating
from kernel_rounds import coins_of, deck_of, kernel_round
from oichokabu.engine.chunks import TABLE_ROUNDS, Chunk
from oichokabu.engine.loops.match import MatchSetup
from oichokabu.engine.runner import Runner
from oichokabu.game.match import players_round
from oichokabu.game.round import Coins, play_round
from oichokabu.game.rulebook import changed
from oichokabu.strategy.agents import TableAgents
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import bet_rule
from oichokabu.strategy.draw import draw_policy
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Space
from oichokabu.strategy.table_view import OF_HISTORY

FIELDS = list(ok.TableView.__annotations__)


class Spy:
    """Policies that note every view, and whose answers hang on all of it."""

    def __init__(self, history):
        self.fields = [name for name in FIELDS if history or name not in OF_HISTORY]
        self.memory, self.views = 2 if history else None, []

    def taken_views(self):
        views, self.views = Counter(self.views), []
        return views

    def _digest(self, t):
        columns = [np.reshape(getattr(t, name), (len(t), -1)).round(6) for name in self.fields]
        for row in range(len(t)):
            self.views.append(
                tuple(
                    (name, *each[row].tolist())
                    for name, each in zip(self.fields, columns, strict=True)
                )
            )
        numbers = np.rint(np.hstack(columns) * 100).astype(np.int64)
        digest = numbers @ (np.arange(numbers.shape[1]) ** 3 + 1) % 1009
        if self.memory:
            t.memory[:, 0] += 1
            t.memory[:, 1] = digest
        return digest

    def draw(self, space):
        def chances(t):
            digest = self._digest(t)
            if space.side == "dealer" and space.rules.dealer.showdown == "per-hand":
                return (digest[:, None, None] + t.thirds + t.stakes) % 4 / 3
            return digest % 4 / 3

        return draw_policy(ok.vectorized(chances, memory=self.memory), space, "utf-8")

    def bet(self, space):
        def stakes(t):
            return np.maximum(
                self._digest(t)[:, None] * (t.field + np.arange(space.columns)) % 19 - 11, 0
            )

        return bet_rule(ok.vectorized(stakes, memory=self.memory), space)


@st.composite
def watched_seats(draw, spy, rules, count):
    """Each with a policy for when it deals."""
    spaces, dealing = (
        (BetSpace(rules, several_seats=True), Space(rules, "player")),
        Space(rules, "dealer"),
    )
    stakings = ["flat", "flat:2", "cards", *["double"] * bool(spy.memory)]
    seats = []
    for number in range(count):
        player = replace(draw(seated_players(spaces, stakings)), name=str(number))
        if draw(st.booleans()):
            player = replace(player, bet=spy.bet(spaces[0]), prices=None)
        elif draw(st.booleans()):
            player = replace(player, bet=draw(counted_bets(spaces[0])), prices=None)
        if draw(either(True, True, False)) or not number:
            player = replace(
                player, draw=draw(st.just(spy.draw(spaces[1])) | counted_draws(spaces[1]))
            )
        dealers = st.just(spy.draw(dealing)) | draw_tables(dealing) | counted_draws(dealing)
        seats.append((player, draw(dealers)))
    return seats


@st.composite
def kept_decks(draw):
    keys = {
        "deck.shuffle": draw(either("uniform", "hindu:2,cut")),
        "deck.reshuffle_below": draw(either(0, 0, 40)),
    }
    return changed(draw(rule_sets(most_columns=4)), keys)


@examples(200, st.data(), st.booleans())
def test_a_tables_views_are_the_readable_rounds(data, history):
    spy, rules = Spy(history), data.draw(kept_decks() if history else rule_sets(most_columns=4))
    seats = data.draw(watched_seats(spy, rules, data.draw(either(1, 2, 3))))
    try:
        table = Seating(rules, tuple(player for player, _ in seats), seats[0][1])
    except ok.InputError:
        reject()
    table = replace(table, remembers=history)
    lanes, turns = (4, 8) if history else (24, 1)
    worker = Runner(table, 1).worker()
    agents = [TableAgents([table], TABLE_ROUNDS) for _ in range(lanes)]
    replay = worker.replay(Chunk(0, 0, lanes * (TABLE_ROUNDS if history else 1)))
    for _ in zip(range(turns), replay, strict=False):
        in_kernel = spy.taken_views()
        for lane, own in enumerate(agents):
            if history and worker.carrying.round_of_deck[lane] == 1:
                own.shuffled()
            deck, coins = deck_of(worker, lane), coins_of(worker, lane)
            played = play_round(rules, table.players, table.dealer, deck, coins, agents=own)
            readable = list(played.showdowns)
            assert kernel_round(worker, lane) == (readable, played.dealer_cards)
        assert spy.taken_views() == in_kernel


@examples(60, st.data())
def test_a_matchs_views_are_the_readable_matchs(data):
    keys = {"match.rounds": 6, "match.pass_after": 2, "match.chips": data.draw(either(0, 9))}
    spy, rules = Spy(history=True), changed(data.draw(kept_decks()), keys)
    seats = data.draw(watched_seats(spy, rules, data.draw(either(2, 3))))
    try:
        seatings = [
            Seating(
                rules,
                tuple(seats[at][0] for at in players_round(dealer, len(seats))),
                own,
                bool(rules.match.chips),
            )
            for dealer, (_, own) in enumerate(seats)
        ]
    except ok.InputError:
        reject()
    worker = MatchSetup(seatings, 1).worker()
    worker.deal(Chunk(0, 0, 1))
    in_kernel, net = spy.taken_views(), tuple(worker.sitting.ledger.net[:, 0])
    assert worker.retell(0)[1][-1].scores == net
    assert spy.taken_views() == in_kernel + in_kernel  # once more from each round


@pytest.mark.parametrize("rules", ["kabufuda", "two-card-dealer", "yakuza", "plain"])
def test_a_card_that_a_seat_cannot_see_never_changes_its_view(rules):
    """Everyone stands or draws as before, so only the swapped cards differ."""
    views = []

    def noted(t):
        views.append((int(t.place[0]), {name: getattr(t, name).tolist() for name in FIELDS}))

    def stands(t):
        noted(t)
        return np.zeros(len(t))

    def backs_own_column(t):
        noted(t)
        return np.arange(4) == 2 * t.place[:, None] - 2

    free = {"player.must_draw_below": 0, "player.must_stand_from": 10, "dealer.must_stand_from": 10}
    draw, bet = ok.vectorized(stands), ok.vectorized(backs_own_column)
    table = seating(rules, free, player=draw, dealer=draw, bet=bet, players=2)

    def seen_from(deck):
        views.clear()
        agents = TableAgents([table], 1)
        play_round(
            table.rules, table.players, table.dealer, deck, Coins(lambda *_: 0, 0), agents=agents
        )
        return [[view for own, view in views if own == place] for place in range(3)]

    # Who sees each card before the showdown, in the order dealt: 0 is the dealer.
    everyone, nobody = {0, 1, 2}, set()
    vacant = nobody if table.rules.table.vacant == "hidden" else everyone
    seen_by = [{1}, {2}] * (rules == "two-card-dealer") + [everyone] * 4
    seen_by += [everyone if rules == "yakuza" else {0}, {1}, vacant, {2}, vacant, {0}, nobody]
    deck = [1 + at % 9 for at in range(30)]
    usual = seen_from(deck)
    for at, viewers in enumerate(seen_by):
        other = seen_from([*deck[:at], 10, *deck[at + 1 :]])
        assert {place for place in range(3) if other[place] != usual[place]} == viewers
