"""A deck that is kept from round to round, written to be read. The kernel is tested against it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from oichokabu.game.cards import Cards
from oichokabu.game.routine import UNIFORM, routine_passes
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


def shuffled(rules: Rules, cards: Cards, chance: Random) -> Cards:
    """By the rules' routine."""
    if rules.deck.shuffle == UNIFORM:
        return tuple(chance.sample(cards, len(cards)))
    for kind in routine_passes(rules.deck.shuffle):
        if kind == "hindu":
            gaps = range(1, len(cards))
            cards = hindu_pass(
                cards, [at for at in gaps if chance.random() * rules.deck.packet < 1]
            )
        elif kind == "riffle":
            cards = riffle(cards, [chance.random() < 0.5 for _ in cards])
        else:
            cards = cut(cards, chance.randrange(1, len(cards)))
    return cards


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
