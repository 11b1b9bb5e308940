"""Who sees what, written to be read. The kernel's views are tested against it.

A card that is not dealt, or not shown, is 0.
"""

from typing import Any

from oichokabu.game.cards import Cards, total
from oichokabu.game.hands import hand_value, special_number
from oichokabu.game.state import Phase, State
from oichokabu.game.table import vacant_way

# What may still be staked where there is no limit.
NO_LIMIT = 10**9


def observation(state: State, place: int) -> dict[str, Any]:
    """The fields of a `TableView` that this round alone decides, for the one at this place."""
    rules, column = state.rules, state.column * (place == state.place)
    players, columns = range(state.players), range(1, len(state.field) + 1)
    stakes = {(bet.seat, bet.column): bet.stake for bet in state.bets}
    seconds, (dealer_first, dealer_second, _) = _seconds(state, place), _dealers(state, place)
    hand = (state.field[column - 1], seconds[column - 1]) if column else (0, 0)
    own = hand if place else state.dealer_cards
    special = hand_value(rules, "player" if place else "dealer", own).special
    staked = sum(stakes.values())
    return {
        "field": list(state.field),
        "seconds": seconds,
        "stakes": [[stakes.get((seat, each), 0) for each in columns] for seat in players],
        "thirds": [
            [_third(state, seat, each) * ((seat, each) in stakes) for each in columns]
            for seat in players
        ],
        "dealer_first": dealer_first,
        "dealer_second": dealer_second,
        "place": place,
        "column": column,
        "field_card": hand[0],
        "player_second": hand[1],
        "total": total(own),
        "special": special_number(rules, special),
        "limit_left": rules.table.limit - staked if rules.table.limit else NO_LIMIT,
    }


def burnt_seen(state: State, place: int) -> list[int]:
    """Private burns go round in turn."""
    return [
        card
        for at, card in enumerate(state.burnt)
        if state.rules.table.burn == "open" or at % state.players + 1 == place
    ]


def cards_seen(state: State, place: int) -> list[int]:
    """All that he has seen of this round, but for a fixed field."""
    burnt = burnt_seen(state, place)
    thirds = [card for each in state.decisions for card in each.cards[2:]]
    field = () if state.rules.table.field else state.field
    cards = *burnt, *field, *_seconds(state, place), *thirds, *_dealers(state, place)
    return list(filter(None, cards))


def _seconds(state: State, place: int) -> list[int]:
    def shown(column: int) -> bool:
        if bettors := [bet.seat + 1 for bet in state.bets if bet.column == column]:
            is_open = state.rules.player.second_card == "open"
            return place in bettors or state.phase is Phase.OVER or is_open
        return vacant_way(state.rules) != "hidden"

    return [
        state.second_cards.get(each, 0) * shown(each) for each in range(1, len(state.field) + 1)
    ]


def _dealers(state: State, place: int) -> Cards:
    is_open = state.rules.dealer.first_card == "open"
    shown = state.dealer_cards[: 3 if state.phase is Phase.OVER or not place else is_open]
    return (*shown, 0, 0, 0)[:3]


def _third(state: State, seat: int, column: int) -> int:
    for_all = state.rules.table.third_card == "per-column"
    hands = (
        each.cards
        for each in state.decisions
        if each.column == column and (for_all or each.seat == seat)
    )
    return sum(next(hands, ())[2:])
