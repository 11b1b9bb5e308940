"""Who sees what, written to be read. The kernel's views are tested against it.

A card that is not dealt, or not shown, is 0.
"""

from typing import Any

from oichokabu.game.cards import Cards, total
from oichokabu.game.hands import hand_value, special_number
from oichokabu.game.moments import Moment
from oichokabu.game.rules import Rules
from oichokabu.game.table import vacant_way

# What may still be staked where there is no limit.
NO_LIMIT = 10**9


def observation(rules: Rules, moment: Moment) -> dict[str, Any]:
    """The fields of a `TableView` that this round alone decides, for the one who chooses."""
    players, columns = range(moment.players), range(1, len(moment.field) + 1)
    stakes = {(bet.seat, bet.column): bet.stake for bet in moment.bets}
    seconds, (dealer_first, dealer_second, _) = _seconds(rules, moment), _dealers(rules, moment)
    hand = (
        (moment.field[moment.column - 1], seconds[moment.column - 1]) if moment.column else (0, 0)
    )
    own = hand if moment.place else moment.dealer_cards
    special = hand_value(rules, "player" if moment.place else "dealer", own).special
    staked = sum(stakes.values())
    return {
        "field": list(moment.field),
        "seconds": seconds,
        "stakes": [[stakes.get((seat, each), 0) for each in columns] for seat in players],
        "thirds": [
            [_third(rules, moment, seat, each) * ((seat, each) in stakes) for each in columns]
            for seat in players
        ],
        "dealer_first": dealer_first,
        "dealer_second": dealer_second,
        "place": moment.place,
        "column": moment.column,
        "field_card": hand[0],
        "player_second": hand[1],
        "total": total(own),
        "special": special_number(rules, special),
        "limit_left": rules.table.limit - staked if rules.table.limit else NO_LIMIT,
    }


def cards_seen(rules: Rules, moment: Moment) -> list[int]:
    """All that he has seen of this round, but for a fixed field. Private burns go round in turn."""
    burnt = [
        card
        for at, card in enumerate(moment.burnt)
        if rules.table.burn == "open" or at % moment.players + 1 == moment.place
    ]
    thirds = [card for each in moment.decisions for card in each.cards[2:]]
    field = () if rules.table.field else moment.field
    cards = *burnt, *field, *_seconds(rules, moment), *thirds, *_dealers(rules, moment)
    return list(filter(None, cards))


def _seconds(rules: Rules, moment: Moment) -> list[int]:
    def shown(column: int) -> bool:
        if bettors := [bet.seat + 1 for bet in moment.bets if bet.column == column]:
            return (
                moment.place in bettors or moment.shown_down or rules.player.second_card == "open"
            )
        return vacant_way(rules) != "hidden"

    dealt = moment.second_cards or {}
    return [dealt.get(each, 0) * shown(each) for each in range(1, len(moment.field) + 1)]


def _dealers(rules: Rules, moment: Moment) -> Cards:
    is_open = rules.dealer.first_card == "open"
    shown = moment.dealer_cards[: 3 if moment.shown_down or not moment.place else is_open]
    return (*shown, 0, 0, 0)[:3]


def _third(rules: Rules, moment: Moment, seat: int, column: int) -> int:
    for_all = rules.table.third_card == "per-column"
    hands = (
        each.cards
        for each in moment.decisions
        if each.column == column and (for_all or each.seat == seat)
    )
    return sum(next(hands, ())[2:])
