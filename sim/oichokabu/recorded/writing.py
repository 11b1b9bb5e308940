"""A round that was played here, as the rows of a record."""

from collections.abc import Iterable, Sequence

from oichokabu.game.cards import Cards
from oichokabu.game.observation import burnt_seen
from oichokabu.game.state import State
from oichokabu.inputs.typed import keyword
from oichokabu.output.numbers import as_points
from oichokabu.recorded.cells import DEALERS_SEATS, OWN_SEATS

COLUMNS = ("round", "seat", "field", "column", "hand", "dealer", "stake", "net", "seen")
_OWN_AND_DEALER = {"en": ("you", "dealer"), "ja": ("あなた", "親")}

Cells = dict[str, str]


def is_reserved(name: str) -> bool:
    return keyword(name) in (*OWN_SEATS, *DEALERS_SEATS)


def round_rows(
    number: int, played: State, names: Sequence[str], place: int, seen: Cards, lang: str
) -> list[Cells]:
    """As the one at this place keeps them: he has a row even where he had no part in any bet.

    `names` are the bettors', and `seen` is the cards that he saw in this deck's earlier rounds.
    """
    own, dealer = _OWN_AND_DEALER[lang]
    seats = (
        [own if at == place else name for at, name in enumerate(names, 1)]
        if place
        else [dealer] * len(names)
    )
    shared = {"round": str(number), "field": _spaced(played.field)}
    shared["seen"] = _spaced(sorted([*seen, *burnt_seen(played, place)]))
    rows = [
        {
            "seat": seats[each.bet.seat],
            "column": str(each.bet.column),
            "hand": _spaced(each.cards),
            "dealer": _spaced(each.dealer_cards),
            "stake": str(each.bet.stake),
            "net": as_points(each.net if place else -each.net).replace(",", ""),
        }
        for each in played.showdowns
    ]
    if all(each["seat"] not in (own, dealer) for each in rows):
        cards = _spaced(played.dealer_cards)
        rows.append({"seat": own if place else dealer, "dealer": cards, "stake": "0", "net": "0"})
    return [shared | each for each in rows]


def _spaced(cards: Iterable[int]) -> str:
    """A spreadsheet would make a date of 4-2."""
    return " ".join(map(str, cards))
