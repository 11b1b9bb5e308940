"""The bets that a dealer faces, from lists that have an item for each."""

from collections.abc import Iterable
from typing import NamedTuple

from oichokabu.game.cards import Cards
from oichokabu.game.rules import MAX_POINTS, MAX_SEATS, Rules
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import items, keyword, numbers


class FacedBet(NamedTuple):
    """A card is 0 if it is hidden or was not drawn."""

    column: int
    field_card: int
    player_second: int
    player_third: int
    stake: int


def faced_bets(
    rules: Rules, field: Cards, **given: Iterable[object] | int | None
) -> tuple[FacedBet, ...]:
    """Empty if nothing is said of any. `given` has each list by the name of its option."""
    highest = {"columns": rules.table.columns, "stakes": MAX_POINTS}
    lists = {
        name: _thirds(each)
        if name == "player_third"
        else numbers(name, each, highest.get(name, 10))
        for name, each in given.items()
    }
    lists = {name: each for name, each in lists.items() if each}
    if lists == {"player_third": (0,)}:
        return ()  # it says no more than leaving it out
    count = max(map(len, lists.values()), default=0)
    for name, each in lists.items():
        if len(each) != count:
            stood = say(" Write none for a player who stood.") * (name == "player_third")
            raise InputError(
                "{name}: there are {count} bets. Write one item for each.{stood}",
                name=name,
                count=count,
                stood=stood,
            )
    if count > MAX_SEATS:
        raise InputError(
            "list at most {max_seats} bets. Add up the stakes of those on one hand.",
            max_seats=MAX_SEATS,
        )
    columns = lists.get("columns") or _columns(field, lists.get("field_card", ()), count)
    if max(columns, default=0) > rules.table.columns:
        raise InputError(
            "that is more bets than columns. Say which share one, as in --columns 1,1,3."
        )
    on_field = tuple(field[each - 1] if field else 0 for each in columns)
    cards = lists.get("field_card", on_field)
    if field and cards != on_field:
        raise InputError(
            "field_card: those are not the cards of these --columns. Give one of them."
        )
    seconds, thirds = (lists.get(name, (0,) * count) for name in ("player_second", "player_third"))
    bets = tuple(map(FacedBet, columns, cards, seconds, thirds, lists.get("stakes", (1,) * count)))
    _check_shared(rules, bets)
    return bets


def dealt_to(rules: Rules, bets: Iterable[FacedBet]) -> Cards:
    """Their second and third cards that are face up, each once."""
    firsts = {each.column: each for each in bets}.values()
    drawn = bets if rules.table.third_card == "per-bettor" else firsts
    cards = [each.player_second for each in firsts] + [each.player_third for each in drawn]
    return tuple(filter(None, cards))


def _thirds(given: Iterable[object] | int | None) -> Cards:
    if isinstance(given, str):
        given = items(given.strip("[] ")) if given.strip() else ()
    listed = given if isinstance(given, Iterable) else [given] * (given is not None)
    return tuple(
        card
        for each in listed
        for card in (
            (0,) if keyword(str(each)) == "none" else numbers("player_third", [each], 10) or (0,)
        )
    )


def _columns(field: Cards, cards: Cards, count: int) -> tuple[int, ...]:
    """From the left, and a column to itself for each bet while there is one with its card."""
    if not (field and cards):
        return tuple(range(1, count + 1))
    columns: list[int] = []
    for card in cards:
        if not (showing := [at for at, each in enumerate(field, 1) if each == card]):
            raise InputError("field_card: there is no {card} on the field.", card=card)
        columns.append(next((at for at in showing if at not in columns), showing[0]))
    return tuple(columns)


def _check_shared(rules: Rules, bets: Iterable[FacedBet]) -> None:
    first: dict[int, FacedBet] = {}
    alike = slice(3 if rules.table.third_card == "per-bettor" else 4)
    for bet in bets:
        if bet.column in first and not rules.table.shared_columns:
            raise InputError(
                "two bets are on column {column}, which takes one under these rules.",
                column=bet.column,
            )
        if first.setdefault(bet.column, bet)[alike] != bet[alike]:
            raise InputError(
                "the bets on column {column} share its cards. Write the same for each.",
                column=bet.column,
            )
