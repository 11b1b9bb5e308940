"""A whole record, checked, with one seat singled out, and laid out as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import COPIES, Cards
from oichokabu.game.rules import Rules
from oichokabu.recorded.entries import Entry
from oichokabu.recorded.limits import broken_limits
from oichokabu.recorded.payouts import Explanation, settle
from oichokabu.recorded.rounds import (
    Label,
    Problem,
    RecordedBet,
    RecordedRound,
    rounds_of,
)
from oichokabu.recorded.seats import Judged
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import Floats, Mask, Wholes


class Bets(NamedTuple):
    """An item for each bet, in the order written. A card is 1 to 10, or 0 if it was not drawn."""

    round: Wholes
    seat: Wholes
    side: Wholes  # 1 if the bet is his, -1 if he dealt against it, and otherwise 0
    column: Wholes
    decided: Mask
    field_card: Wholes
    player_second: Wholes
    player_third: Wholes
    dealer_first: Wholes
    dealer_second: Wholes
    dealer_third: Wholes
    # Where the player's second and third cards lie in `Record.cards`.
    second_at: Wholes
    third_at: Wholes
    free: Mask  # [bet, column]: where else the stake could have gone
    stake: Floats
    net: Floats  # the player's
    due: Floats

    def only(self, which: NDArray[Any]) -> "Bets":
        return Bets(*(each[which] for each in self))


@dataclass(frozen=True)
class Record:
    """Of the rounds that could have happened. Counts of cards are by [round, rank]."""

    rules: Rules
    seat: str
    seats: list[str]
    other_seats: list[str]
    labels: list[Label]
    problems: list[Problem]
    explanation: Explanation | None
    bets: Bets
    field: Wholes  # [round, column], or 0 if it was not written down
    unseen: Wholes  # what he had not seen when the bets were made
    # The cards that were dealt after the bets, round by round. A hidden first card of the dealer's
    # lies just before his second, since nothing can depend on it until then.
    cards: Wholes
    dealer_second_at: Wholes  # by round
    stock: NDArray[np.int8]  # [card, rank]: what each could have been, as far as the record tells

    @property
    def left_out(self) -> int:
        return sum(each.kind in ("unreadable", "impossible") for each in self.problems)

    @property
    def dealt(self) -> Mask:
        """The bets of the rounds that he dealt."""
        return np.isin(self.bets.round, self.bets.round[self.bets.side < 0])

    @property
    def open_cards(self) -> Wholes:
        """The dealer's first card by bet, or 0 where it is hidden."""
        return self.bets.dealer_first * (self.rules.dealer.first_card == "open")


def record_of(entries: Sequence[Entry], rules: Rules, seat: str | None = None) -> Record:
    rounds, problems = rounds_of(entries, rules)
    mispaid, explanation = settle(rounds, rules)
    problems = sorted([*problems, *broken_limits(rounds, rules), *mispaid], key=lambda p: p.line)
    judged = Judged(entries, rounds, seat)
    rows, free, cards, ends = [], [], list[int](), []
    is_open, columns = rules.dealer.first_card == "open", range(1, rules.table.columns + 1)
    for number, played in enumerate(rounds):
        sides = judged.sides(played)
        dealt, places = _dealt_in_order(played, sides, is_open, len(cards))
        cards += dealt
        ends.append(len(cards))
        for bet, side, at in zip(played.bets, sides, places, strict=True):
            hands = *(*bet.hand, 0)[:3], *(*bet.dealer, 0)[:3]
            seat_number = judged.seats.index(bet.seat)
            money = bet.stake, bet.net, bet.due * (bet.stake or 0)
            rows.append((number, seat_number, side, bet.column, bet.decided, *hands, *at, *money))
            closed = (*bet.closed, *_full_columns(played, bet, rules))
            free.append([each not in closed for each in columns])
    table = np.array(rows, np.float64).reshape(-1, len(Bets._fields) - 1).T
    decided = Bets._fields.index("decided")
    whole = list(table[:-3].astype(np.int64))
    whole[decided] = whole[decided] > 0
    flat, last = np.array(cards, np.int64), np.array(ends, np.int64)
    shown_first = [each.face_up + each.dealer[:is_open] for each in rounds]
    undealt = COPIES - _counts(shown_first)
    return Record(
        rules=rules,
        seat=judged.name,
        seats=judged.seats,
        other_seats=judged.others,
        labels=[each.label for each in rounds],
        problems=problems,
        explanation=explanation,
        bets=Bets._make(
            [*whole, np.array(free, bool).reshape(-1, len(columns)), *table[-3:].copy()]
        ),
        field=np.array([each.field or [0] * len(columns) for each in rounds], np.int64).reshape(
            -1, len(columns)
        ),
        unseen=undealt - _counts([each.seen for each in rounds]),
        cards=flat,
        dealer_second_at=last - np.array([len(each.dealer) - 1 for each in rounds], np.int64),
        stock=_stocks(undealt - _counts([each.out for each in rounds]), flat, last),
    )


def _dealt_in_order(
    played: RecordedRound, sides: Sequence[int], is_open: bool, start: int
) -> tuple[list[int], list[tuple[int, int]]]:
    """With the places of each bet's second and third card, counted from `start`.

    Other seats' cards go before his own, since he may have seen them.
    """
    order = sorted(range(len(sides)), key=lambda at: sides[at] != 0)
    cards, second_at, third_at = [*played.vacant_seconds], dict[int, int](), dict[int, int]()
    for bet in (played.bets[at] for at in order):
        if bet.column not in second_at:
            second_at[bet.column] = start + len(cards)
            cards.append(bet.hand[1])
    cards += played.vacant_thirds
    for at in order:
        if (bet := played.bets[at]).decided and bet.hand[2:]:
            third_at[at] = start + len(cards)
            cards.append(bet.hand[2])
    decider = {bet.column: at for at, bet in reversed([*enumerate(played.bets)])}
    return [*cards, *played.dealer[is_open:]], [
        (second_at[bet.column], third_at.get(at if bet.decided else decider[bet.column], -1))
        for at, bet in enumerate(played.bets)
    ]


def _full_columns(played: RecordedRound, bet: RecordedBet, rules: Rules) -> list[int]:
    """His other columns that could not have taken this stake too."""
    most = rules.table.max_stake
    return [
        other.column
        for other in played.bets
        if other.seat == bet.seat
        and other.column != bet.column
        and 0 < most < (other.stake or 0) + (bet.stake or 0)
    ]


def _counts(hands: Sequence[Cards]) -> Wholes:
    rounds = np.repeat(np.arange(len(hands)), list(map(len, hands)))
    cells = rounds * RANKS + np.fromiter(chain.from_iterable(hands), np.int64) - 1
    return np.bincount(cells, minlength=len(hands) * RANKS).reshape(-1, RANKS)


def _stocks(at_the_bets: Wholes, cards: Wholes, ends: Wholes) -> NDArray[np.int8]:
    sizes = np.diff(ends, prepend=0)
    stock = np.repeat(at_the_bets.astype(np.int8), sizes, axis=0)
    in_round = np.arange(len(cards)) - np.repeat(ends - sizes, sizes)
    for back in range(1, sizes.max(initial=0)):
        later = np.flatnonzero(in_round >= back)
        stock[later, cards[later - back] - 1] -= 1
    return stock
