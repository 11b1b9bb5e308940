"""Rows put together into rounds, and whether each round could have been dealt."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oichokabu.game.cards import COPIES, DECK_SIZE, Cards
from oichokabu.game.rules import Rules
from oichokabu.game.table import vacant_way
from oichokabu.inputs.typed import keyword
from oichokabu.output.text import Phrase
from oichokabu.recorded.cells import DEALERS_SEATS, RoundError
from oichokabu.recorded.entries import Entry

# Two cards for the player and three for the dealer, whatever they chose.
_CARDS_TO_FINISH = 5

Label = int | str


class Problem(NamedTuple):
    """A round that is `unreadable` or `impossible` is left out. A `limit` or `payout` stays in."""

    round: Label
    line: int
    kind: str
    what: Phrase | str


@dataclass(slots=True)
class RecordedBet:
    """`net` is the player's, as written, and `due` what the rules pay on a point."""

    line: int
    seat: str
    column: int  # without the field, only a number to tell the round's hands apart
    closed: tuple[int, ...]
    hand: Cards
    dealer: Cards  # as this bet met them
    decided: bool  # or else the column's first bettor did
    against_keeper: bool  # the row is the dealer's own
    stake: float | None
    net: float | None
    due: float = 0.0


@dataclass(slots=True)
class RecordedRound:
    """`out` left the deck before the bets, and he had `seen` some of them."""

    label: Label
    field: Cards
    seen: Cards
    out: Cards
    bets: list[RecordedBet]
    dealer: Cards
    vacant_seconds: Cards
    vacant_thirds: Cards
    keeper_dealt: bool
    dealers_net: float | None  # from a row that has only the dealer's cards

    @property
    def face_up(self) -> Cards:
        """As much of the field as is known."""
        return self.field or tuple({bet.column: bet.hand[0] for bet in self.bets}.values())

    @property
    def dealt(self) -> Cards:
        """The cards after the field."""
        seconds = {bet.column: bet.hand[1] for bet in self.bets}.values()
        thirds = (card for bet in self.bets if bet.decided for card in bet.hand[2:])
        return (*self.vacant_seconds, *seconds, *self.vacant_thirds, *thirds, *self.dealer)


def is_dealer(seat: str) -> bool:
    return keyword(seat) in DEALERS_SEATS


def rounds_of(entries: Iterable[Entry], rules: Rules) -> tuple[list[RecordedRound], list[Problem]]:
    rounds, problems = list[RecordedRound](), []
    before: tuple[int, Cards, Cards] = 0, (), ()  # a deck's rounds so far, and their cards
    for number, rows in enumerate(_grouped(entries), 1):
        first = rows[0]
        label = int(first.round) if first.round.isdecimal() else first.round or number
        if faulty := next((each for each in rows if each.fault), None):
            problems.append(Problem(label, faulty.line, "unreadable", faulty.fault))
            continue
        seen, out = before[1:] if first.round_of_deck == before[0] + 1 else ((), ())
        try:
            rounds.append(played := _round(label, rows, rules, seen, out))
        except RoundError as error:
            problems.append(Problem(label, first.line, "impossible", error.what))
            continue
        field = () if rules.table.field else played.face_up
        shown = Counter(played.dealt)
        if vacant_way(rules) == "hidden":
            shown -= Counter(played.vacant_seconds)
        seen, out = (*played.seen, *field, *shown.elements()), played.out + field + played.dealt
        before = first.round_of_deck, seen, out
    return rounds, problems


def _grouped(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Numbers may start again on another night, and a sheet may be sorted by seat."""
    groups: list[list[Entry]] = []
    latest: dict[str, list[Entry]] = {}
    for entry in entries:
        if groups and _continues(groups[-1], entry):
            groups[-1].append(entry)
        elif entry.round in latest and _same_deal(latest[entry.round], entry):
            latest[entry.round].append(entry)
        else:
            groups.append([entry])
            if entry.round:
                latest[entry.round] = groups[-1]
    return groups


def _continues(rows: Sequence[Entry], entry: Entry) -> bool:
    first = rows[0]
    if entry.round:
        return entry.round == first.round
    if not first.round:
        return _same_deal(rows, entry)
    return entry.field in ((), first.field) and entry.dealer[:2] in ((), first.dealer[:2])


def _same_deal(rows: Sequence[Entry], entry: Entry) -> bool:
    """Another seat's bet, or another column's, against the very same cards."""
    first = rows[0]
    if (entry.field, entry.dealer[:2]) != (first.field, first.dealer[:2]):
        return False
    return all(
        each.seat != entry.seat or (entry.field and 0 != each.column != entry.column)
        for each in rows
    )


def _round(
    label: Label, rows: Sequence[Entry], rules: Rules, seen: Cards, out: Cards
) -> RecordedRound:
    field, dealer = _field(rows, rules), _dealers_cards(rows, rules)
    bets = list(_bets(rows, field, dealer, rules))
    first, backed = rows[0], {bet.column for bet in bets}
    listed = Counter[int]()
    for each in rows:
        listed |= Counter(each.seen)
    seen += (*listed.elements(), *first.burnt * (rules.table.burn == "open"))
    marker = next((each for each in rows if not each.hand and is_dealer(each.seat)), None)
    seconds, thirds = (
        tuple(card for column, card in enumerate(cards, 1) if card and column not in backed)
        for cards in (first.second, first.third)
    )
    played = RecordedRound(
        label=label,
        field=field,
        seen=seen,
        out=(*out, *listed.elements(), *first.burnt),
        bets=bets,
        dealer=dealer,
        vacant_seconds=seconds,
        vacant_thirds=thirds,
        keeper_dealt=marker is not None or any(bet.against_keeper for bet in bets),
        dealers_net=marker.net if marker else None,
    )
    card, copies = Counter(played.out + played.face_up + played.dealt).most_common(1)[0]
    if copies > COPIES:
        raise RoundError("copies", card=card, copies=copies, most=COPIES)
    if len(played.out + played.face_up) + len(backed) - 1 + _CARDS_TO_FINISH > DECK_SIZE:
        raise RoundError("too_few_left")
    return played


def _field(rows: Sequence[Entry], rules: Rules) -> Cards:
    table = rules.table
    # A lone card is only the one that he backed.
    fields = {each.field for each in rows if each.field != each.hand[:1] or table.columns == 1}
    field, *others = (fields - {()}) or [table.field]
    if others:
        raise RoundError("two_fields")
    if field and (len(field) != table.columns or 0 in field):
        raise RoundError("field_size", count=len(field) - field.count(0), columns=table.columns)
    if table.field not in ((), field):
        raise RoundError("fixed_field", field=" ".join(map(str, table.field)))
    return field


def _dealers_cards(rows: Sequence[Entry], rules: Rules) -> Cards:
    hands = {each.dealer for each in rows if each.dealer}
    longest = max(hands, key=len, default=())
    if not hands and not any(each.hand or each.stake for each in rows):
        return ()  # he passed, and did not note the rest
    for each in hands or [longest]:
        _check_size("dealer", each)
    if any(each != longest[: len(each)] for each in hands):
        raise RoundError("two_dealers")
    if len(hands) > 1 and rules.dealer.showdown == "together":
        raise RoundError("settled_apart")
    return longest


def _check_size(column: str, cards: Cards) -> None:
    if len(cards) not in (2, 3) or 0 in cards:
        raise RoundError("hand_size", column=column, count=len(cards) - cards.count(0))


def _bets(
    rows: Sequence[Entry], field: Cards, dealer: Cards, rules: Rules
) -> Iterator[RecordedBet]:
    made: list[RecordedBet] = []
    for row in rows:
        if not row.hand and (is_dealer(row.seat) or not (row.stake or row.net)):
            continue
        _check_size("hand", row.hand)
        against_keeper = is_dealer(row.seat)
        others = [bet.column for bet in made if bet.seat != row.seat or against_keeper]
        closed = (*row.taken, *others * (not rules.table.shared_columns))
        column = _column(row, field, closed, made, rules)
        sharing = [bet for bet in made if bet.column == column]
        own_third = rules.table.third_card == "per-bettor" and (
            against_keeper or all(bet.seat != row.seat for bet in sharing)
        )
        made.append(
            RecordedBet(
                line=row.line,
                seat=row.seat,
                column=column,
                closed=closed,
                hand=row.hand,
                dealer=row.dealer or dealer,
                decided=own_third or not sharing,
                against_keeper=against_keeper,
                stake=row.stake,
                net=-row.net if row.net and against_keeper else row.net,
            )
        )
        yield made[-1]


def _column(
    row: Entry, field: Cards, closed: Sequence[int], made: Sequence[RecordedBet], rules: Rules
) -> int:
    """Where the row names none, a column with the same cards, or else the leftmost that fits."""
    columns = [row.column] if row.column else range(1, rules.table.columns + 1)
    showing = [each for each in columns if not field or field[each - 1] == row.hand[0]]
    if not showing:
        key = "not_in_column" if row.column else "not_on_field"
        raise RoundError(key, card=row.hand[0], column=row.column)
    if not (free := [each for each in showing if each not in closed]):
        raise RoundError("column_taken", column=showing[0])
    alike = slice(2 if rules.table.third_card == "per-bettor" else 3)
    held = {bet.column: bet.hand[alike] for bet in made}
    shared = [each for each in free if held.get(each) == row.hand[alike]]
    if not (fitting := shared + [each for each in free if each not in held]):
        raise RoundError("shared_cards", column=free[0])
    return fitting[0]
