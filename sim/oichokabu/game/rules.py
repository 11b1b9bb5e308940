"""Every rule of the game, as data."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator

from oichokabu.game.cards import CARD_VALUES, DECK_SIZE, DRAW_CUSTOMS, SPECIAL_NAMES, Cards
from oichokabu.game.routine import UNIFORM, canonical_routine
from oichokabu.inputs.errors import InputError, listed, located, shown, suggestion
from oichokabu.inputs.schema import FLAG, FREE_TEXT, NAME, Section, amount, whole, word
from oichokabu.inputs.typed import keyword, one_of, whole_number

MAX_COLUMNS = 5
MAX_POINTS = 1_000_000
MAX_PAYS = 1000
MAX_SPECIAL_HANDS = 24
MAX_MATCH_ROUNDS = 1_000_000

# What tables and logs call a hand that is not special.
PLAIN = "plain"
TIES = ("push", "dealer", "player", "dealer-on-buta", "player-on-buta")


def _hands(*sizes: int) -> BeforeValidator:
    def check(value: object) -> tuple[Cards, ...]:
        if 3 in sizes and isinstance(value, str) and keyword(value) == "triples":
            return tuple((card,) * 3 for card in CARD_VALUES)
        if not isinstance(value, list | tuple) or not all(
            isinstance(hand, list | tuple) and len(hand) in sizes for hand in value
        ):
            raise InputError(
                f"{shown(value)} is not a list of hands of {listed(sizes)} cards. "
                "Write each hand in brackets of its own, as in [[9, 1], [4, 1]]."
            )
        with located("a card"):
            return tuple(tuple(whole_number(card, 1, 10) for card in hand) for hand in value)

    return BeforeValidator(check)


def _names(value: object) -> object:
    if not isinstance(value, list | tuple) or not all(isinstance(name, str) for name in value):
        raise InputError(f'{shown(value)} is not a list of names. Write it as in ["kuppin"].')
    return value


def _draw_position(value: object) -> str | int:
    spellings: dict[str, str | int] = {"top": "top", "fourth": "fourth", "bottom": "bottom"}
    spellings |= {custom: position for position, custom in DRAW_CUSTOMS.items()} | {
        "ナメ": "bottom"
    }
    spellings |= {"1": "top", "2": 2, "3": 3, "4": "fourth"}
    return spellings[one_of(value, spellings)]


Pays = Annotated[int | float, amount(0, MAX_PAYS)]
LimitMultiple = Annotated[int | float, amount(0, 1000)]
TotalBound = Annotated[int, whole(0, 10)]


class DrawLimits(Section):
    """When a side must draw (サンタに止めなし) or stand (シチケン引きなし)."""

    must_draw_below: TotalBound
    must_stand_from: TotalBound
    may_draw_on: Annotated[tuple[Cards, ...], _hands(2)]


class PlayerRules(DrawLimits):
    pays: Pays


class DealerRules(DrawLimits):
    first_card: Annotated[str, word("hidden", "open")]
    second_card: Annotated[str, word("top", "position")]
    showdown: Annotated[str, word("together", "per-hand")]


class TableRules(Section):
    columns: Annotated[int, whole(1, MAX_COLUMNS)]
    limit: Annotated[int, whole(0, MAX_POINTS)]
    burn: Annotated[str, word("none", "open", "private")]
    burn_count: Annotated[int, whole(0, DECK_SIZE)]
    third_card: Annotated[str, word("per-column", "per-bettor")]
    vacant: Annotated[str, word("hidden", "open", "played")]


class DeckRules(Section):
    draw_from: Annotated[Literal["top", 2, 3, "fourth", "bottom"], BeforeValidator(_draw_position)]
    shuffle: Annotated[str, BeforeValidator(canonical_routine)]
    packet: Annotated[int | float, amount(1, 1000)]
    gather: Annotated[str, word("by-result", "columns")]
    reshuffle_below: Annotated[int, whole(0, DECK_SIZE)]

    @property
    def carried(self) -> bool:
        """Whether one round's cards can reach the next."""
        return self.shuffle != UNIFORM or self.reshuffle_below < DECK_SIZE

    @property
    def draw_index(self) -> int:
        """The draw position as an index into the undealt cards, top first."""
        if isinstance(self.draw_from, int):
            return self.draw_from - 1
        return {"top": 0, "fourth": 3, "bottom": -1}[self.draw_from]


class MatchRules(Section):
    rounds: Annotated[int, whole(1, MAX_MATCH_ROUNDS)]
    first_dealer: Annotated[str, word("lowest", "nearest-nine", "lowest-month")]
    pass_on_loss: LimitMultiple
    pass_on_gain: LimitMultiple
    pass_below_total: TotalBound
    pass_after: Annotated[int, whole(0, MAX_MATCH_ROUNDS)]


class SpecialHand(Section):
    """A hand (役) that outranks plain totals, or pays more."""

    holder: Annotated[str, word("player", "dealer", "both")]
    cards: Annotated[tuple[Cards, ...], _hands(2, 3)]
    ordered: Annotated[bool, FLAG] = False
    pays: Pays = 1
    strength: Annotated[int, whole(0, 1000)] = 1
    enabled: Annotated[bool, FLAG] = True
    voids: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()


def _check_special_hands(value: object) -> object:
    if not isinstance(value, Mapping):
        raise InputError("write each special hand as a table of its own, as in [special.kuppin].")
    if len(value) > MAX_SPECIAL_HANDS:
        raise InputError(f"there are {len(value)} hands. Keep at most {MAX_SPECIAL_HANDS}.")
    if PLAIN in value:
        raise InputError(f"{PLAIN} names the hands that are not special. Choose another name.")
    complete = [
        name
        for name, hand in value.items()
        if not isinstance(hand, Mapping) or {"holder", "cards"} <= hand.keys()
    ]
    for name in value:
        if name not in complete:
            reading = next((key for key, word in SPECIAL_NAMES.items() if word == name), name)
            known = f" Or, to change a hand, check its name. {suggestion(reading, complete)}"
            raise InputError(
                f"{shown(name)} is a new hand, so give it both holder and cards, as in "
                f'holder = "both" and cards = [[9, 1]].{known if complete else ""}'
            )
    return value


class Rules(Section):
    """One whole rule set. Get it from `oichokabu.rules`; its attributes are the rule keys."""

    name: Annotated[str, NAME]
    description: Annotated[str, FREE_TEXT]
    ties: Annotated[str, word(*TIES)]
    player: PlayerRules
    dealer: DealerRules
    table: TableRules
    deck: DeckRules
    match: MatchRules
    special: Annotated[
        Mapping[Annotated[str, NAME], SpecialHand], BeforeValidator(_check_special_hands)
    ]

    @model_validator(mode="after")
    def _check_voids(self) -> Self:
        for name, hand in self.special.items():
            for voided in hand.voids:
                if voided not in self.special:
                    raise InputError(
                        f"special.{name}.voids: there is no special hand {shown(voided)}. "
                        f"{suggestion(voided, self.special)}"
                    )
        return self
