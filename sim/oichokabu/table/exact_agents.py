"""An agent that reads its whole observation, as a lookup table for the commands that need one.

With one bet from a fresh deck, and no other card in sight, an observation follows from a view and
the order of the field. No table sees that order, and it says nothing of the cards to come. So each
cell gets the agent's mean answer over the orders in which the seat makes that bet, weighted by the
stake. Against any table, that has the agent's own value.
"""

from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.observation import NO_LIMIT
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.table import OWN_STAKE, vacant_way
from oichokabu.inputs.messages import say
from oichokabu.strategy.actions import Reader
from oichokabu.strategy.bet_policy import NO_BET, BetTable, LiveBet, Slot, slots_of
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.draw_policy import DrawTable, LiveDraw
from oichokabu.strategy.placing import placed
from oichokabu.strategy.space import PAIR_TOTALS, Floats, Space, Wholes
from oichokabu.strategy.tabulating import MOST_VIEWS, StaysLive, check_same, some_of
from oichokabu.strategy.trained import Agent
from oichokabu.strategy.vectorized import table_view
from oichokabu.table.resolved import ResolvedSeat, ResolvedTable


class _Bets(NamedTuple):
    """Each on one of a `BetSpace`'s views. A column of 0 is a bet that is still to be made."""

    view: Wholes
    column: Wholes
    stake: Wholes
    weight: Floats


def with_agents_tabled(table: ResolvedTable) -> ResolvedTable:
    """One that cannot be stays live, with the reason."""
    if len(table.seats) > 1:
        return table
    (seat,), dealer, space = table.seats, table.dealer, BetSpace(table.rules)
    if isinstance(seat.bet, LiveBet) and _is_agent(seat.bet):
        seat = seat._replace(bet=_or_live(seat.bet, _bet_table, space))
    # If both went by the field's order, their choices would be linked through it.
    if not (_is_agent(seat.draw) and _is_agent(dealer)):
        draw, dealer = (
            _or_live(each, _draw_table, space, seat) if _is_agent(each) else each
            for each in (seat.draw, dealer)
        )
        seat = seat._replace(draw=draw)
    (old,) = table.seats
    return table._replace(
        seats=[seat._replace(dealer=dealer)],
        dealer=dealer,
        usual_draw=seat.draw if table.usual_draw is old.draw else table.usual_draw,
        usual_bet=seat.bet if table.usual_bet is old.bet else table.usual_bet,
    )


def _is_agent(policy: object) -> bool:
    function = getattr(policy, "function", None)
    return isinstance(function, Agent) and function.memory is None


def _or_live(policy: Any, tabled: Any, *arguments: Any) -> Any:
    try:
        return tabled(policy, *arguments)
    except StaysLive as why:
        return replace(policy, why_live=str(why))


def _bet_table(bet: LiveBet, space: BetSpace) -> BetTable:
    def ask(views: Wholes) -> Any:
        assert bet.function
        read = _reader(space, _Bets(views, 0 * views, 0 * views, np.ones(len(views))), {})
        with table_view(len(views), read) as view:
            return bet.function.stakes(view, space.columns)

    stakes = np.zeros((space.cards.shape[1], space.columns), np.int64)
    stakes[space.possible] = ask(space.possible)
    again = space.possible[some_of(len(space.possible))]
    check_same(stakes[again], ask(again))
    return BetTable(bet.label, slots_of(stakes[None]), space)


def _draw_table(policy: LiveDraw, bet_space: BetSpace, seat: ResolvedSeat) -> DrawTable:
    space, bets = policy.space, _bets_made(bet_space, seat)
    numbers = bet_space.bet_numbers[bets.column - 1, bets.view]
    seen = dict(
        zip(
            ("other_field", "dealer_first", "field_card"),
            np.unravel_index(numbers, bet_space.bet_shape),
            strict=True,
        )
    )
    if space.rules.dealer.first_card == "hidden":
        del seen["dealer_first"]
    dealt = {name: range(len(values)) for name, values in space.axes.items() if name not in seen}
    if len(numbers) * prod(map(len, dealt.values())) > MOST_VIEWS:
        raise StaysLive(say("it tells too many views apart"))
    table = np.full(space.shape, np.nan)
    first = np.unique(numbers, return_index=True)[1]
    checked = 0
    for places in product(*dealt.values()):
        at = dict(zip(dealt, places, strict=True))
        cells = tuple((seen | at)[name] + 0 * numbers for name in space.axes)
        if not len(rows := np.flatnonzero(space.free[cells])):
            continue
        own = _Bets._make(each[rows] for each in bets)
        cards = {name: space.axes[name][place] or 0 for name, place in at.items()}
        chances = _ask(policy, bet_space, own, cards)
        if (checked := checked + 1) <= len(CARD_VALUES):
            check_same(chances, _ask(policy, bet_space, own, cards))
        drawn, weight = (
            np.bincount(numbers[rows], own.weight * each, numbers.max() + 1)
            for each in (chances, 1)
        )
        met = first[weight[numbers[first]] > 0]
        table[tuple(each[met] for each in cells)] = drawn[numbers[met]] / weight[numbers[met]]
    return DrawTable.limited(policy.label, space, table)


def _bets_made(space: BetSpace, seat: ResolvedSeat) -> _Bets:
    """The seat's own. Where it never makes some bet, one order of the field stands for that."""
    rules, staking = space.rules, seat.staking
    if not isinstance(seat.bet, BetTable) or len(seat.bet.slots) > 1 or staking.kind != "flat":
        raise StaysLive(
            say(
                "it goes by the bet, so it needs one flat bet by a rule that is not solved, "
                "such as column:1 or the agent"
            )
        )

    def stakes_on(wish: Slot) -> Any:
        own = np.where(wish.stakes == OWN_STAKE, seat.stake, wish.stakes.astype(np.int64))
        return np.minimum(own * staking.multiple, MAX_POINTS)

    (slot,) = placed(rules, seat.bet.slots, np.zeros((1, 1), np.uint8), stakes_on)
    views = space.possible
    column, stake = (
        np.broadcast_to(each[0], space.cards.shape[1:])[views].astype(np.int64) for each in slot
    )
    stake = stake.clip(max(rules.table.min_stake, 1), rules.table.limit or None)
    made = column != NO_BET
    every, first = np.unique(space.bet_numbers[:, views], return_index=True)
    missing = first[~np.isin(every, space.bet_numbers[column[made] - 1, views[made]])]
    other_column, other_view = np.divmod(missing, len(views))
    stake = np.r_[stake[made], np.full(len(missing), stake.min())]
    return _Bets(
        np.r_[views[made], views[other_view]],
        np.r_[column[made], other_column + 1],
        stake,
        stake * 1.0,
    )


def _ask(policy: LiveDraw, space: BetSpace, bets: _Bets, cards: dict[str, Any]) -> Floats:
    assert policy.function
    with table_view(len(bets.view), _reader(space, bets, cards, policy.space)) as view:
        return policy.function.chances(view, np.zeros(len(bets.view), bool)).astype(np.float64)


def _reader(
    space: BetSpace, bets: _Bets, cards: dict[str, Any], side: Space | None = None
) -> Reader:
    """`cards` are those dealt since the bet that this side can see, by their names in its view."""
    rules, field = space.rules, space.field[:, bets.view].T.astype(np.int64)
    is_player = side is not None and side.side == "player"
    on = bets.column[:, None] == np.arange(1, space.columns + 1)
    shown = space.cards[0, bets.view].astype(np.int64) * (rules.dealer.first_card == "open")
    first = cards.get("dealer_first", shown)
    second = cards.get("player_second", 0)
    third = cards.get("player_third", 0)
    backed, own = (field * on).sum(axis=1), cards.get("dealer_second", 0)
    pair = (backed - 1, second - 1) if is_player else (first - 1 + 0 * backed, own - 1)

    def read(name: str) -> Any:
        _check_nothing_else_shown(rules, name, at_the_bet=side is None)
        if name == "seen":
            others = (each + 0 * backed for each in (first, own, second, third))
            return (np.column_stack([field, *others])[..., None] == CARD_VALUES).sum(axis=1)
        if name in ("total", "special"):
            grid = (
                PAIR_TOTALS
                if name == "total" or side is None
                else side.special_numbers.reshape(PAIR_TOTALS.shape)
            )
            return 0 if side is None else grid[pair]
        return {
            "field": field,
            "seconds": on * second,
            "stakes": (on * bets.stake[:, None])[:, None],
            "thirds": (on * third)[:, None],
            "dealer_first": first,
            "dealer_second": own,
            "place": int(side is None or is_player),
            "column": bets.column * is_player,
            "field_card": backed * is_player,
            "player_second": second * is_player,
            "limit_left": rules.table.limit - bets.stake if rules.table.limit else NO_LIMIT,
        }[name]

    return read


def _check_nothing_else_shown(rules: Rules, name: str, *, at_the_bet: bool) -> None:
    vacant = vacant_way(rules) in ("open", "played") and rules.table.columns > 1 and not at_the_bet
    if name in ("seen", "seconds") and vacant:
        remedy = "table.vacant=" + ("none" if rules.player.second_card == "open" else "hidden")
    elif name == "seen" and rules.table.burn != "none":
        remedy = "table.burn=none"
    else:
        return
    raise StaysLive(
        say(
            "it reads {name}, which shows other cards here. Train and judge it with {remedy}, "
            "which changes no table's value",
            name=name,
            remedy=remedy,
        )
    )
