"""A deck that is kept from round to round, written to be read. The kernel is tested against it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from oichokabu.game.cards import Cards
from oichokabu.game.rules import Rules
from oichokabu.game.state import State


@dataclass(frozen=True)
class Stock:
    """Both piles, top first."""

    undealt: Cards
    discards: Cards = ()


def after_round(
    rules: Rules, stock: Stock, played: State, longest_round: int, shuffle: Callable[[Cards], Cards]
) -> Stock:
    """Gather the round's cards; then play on, or put everything together and shuffle."""
    discards = gathered(rules, played) + stock.discards
    if len(played.undealt) >= max(rules.deck.reshuffle_below, longest_round):
        return Stock(played.undealt, discards)
    return Stock(shuffle(discards + played.undealt))


def gathered(rules: Rules, played: State) -> Cards:
    """From the top: the burnt cards, the columns, and the dealer's hand, each as it was dealt.

    A fixed field stays on the table.
    """

    def swept(column: int) -> bool:
        nets = [each.net for each in played.showdowns if each.bet.column == column]
        return bool(nets) and max(nets) < 0

    columns = list(range(1, rules.table.columns + 1))
    if rules.deck.gather == "by-result":
        columns.sort(key=lambda column: not swept(column))
    pile = played.burnt
    for column in columns:
        pile += () if rules.table.field else (played.field[column - 1],)
        pile += (played.second_cards[column],) if column in played.second_cards else ()
        for decision in played.decisions:
            pile += decision.cards[2:] if decision.column == column else ()
    return pile + played.dealer_cards


def hindu_pass(cards: Cards, breaks: Collection[int]) -> Cards:
    """Split the deck above each of these positions, and stack the packets in reverse order."""
    bounds = [0, *sorted(breaks), len(cards)]
    packets = [cards[top:bottom] for top, bottom in pairwise(bounds)]
    return tuple(card for packet in reversed(packets) for card in packet)


def riffle(cards: Cards, from_lower: Sequence[bool]) -> Cards:
    """Fill each position from the upper or lower half. Fair coins give Gilbert-Shannon-Reeds."""
    split = len(cards) - sum(from_lower)
    upper, lower = iter(cards[:split]), iter(cards[split:])
    return tuple(next(lower if side else upper) for side in from_lower)


def cut(cards: Cards, count: int) -> Cards:
    return cards[count:] + cards[:count]
