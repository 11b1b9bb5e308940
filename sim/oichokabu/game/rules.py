"""Every rule of the game, as data."""

from collections import Counter
from collections.abc import Mapping
from itertools import product
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from oichokabu.game.cards import (
    CARD_VALUES,
    DECK_SIZE,
    DRAW_CUSTOMS,
    SPECIAL_NAMES,
    TOTALS,
    Cards,
    check_copies,
    total,
)
from oichokabu.game.japanese import english_word, one_word
from oichokabu.game.routine import UNIFORM, canonical_routine
from oichokabu.inputs.errors import InputError, listed, located, shown, suggestion
from oichokabu.inputs.messages import say
from oichokabu.inputs.schema import FLAG, FREE_TEXT, NAME, Section, amount, whole
from oichokabu.inputs.typed import numbers, whole_number

MAX_COLUMNS = 5
MAX_SEATS = 8
MAX_POINTS = 1_000_000
MAX_CHIPS = 10**9
MAX_PAYS = 1000
MAX_STRENGTH = 1000
MAX_SPECIAL_HANDS = 24
MAX_MATCH_ROUNDS = 1_000_000

# What tables and logs call a hand that is not special.
PLAIN = "plain"
TIES = ("push", "dealer", "player", "dealer-on-buta", "player-on-buta")
SPECIAL_TIES = ("total", "push", "dealer")


_TWO_CARDS = tuple(product(CARD_VALUES, repeat=2))
# Words for sets of hands.
HAND_SETS: dict[str, tuple[Cards, ...]] = {
    "triples": tuple((card,) * 3 for card in CARD_VALUES),
    "pairs": tuple((card,) * 2 for card in CARD_VALUES),
    "runs": tuple((card, card + 1, card + 2) for card in CARD_VALUES[:-2]),
    **{f"total:{n}": tuple(pair for pair in _TWO_CARDS if total(pair) == n) for n in TOTALS},
}


def _hands(*sizes: int) -> BeforeValidator:
    words = {name: hands for name, hands in HAND_SETS.items() if len(hands[0]) in sizes}

    def check(value: object) -> tuple[Cards, ...]:
        if isinstance(value, str) and (name := english_word(value.replace(" ", ""), words)):
            return words[name]
        if not isinstance(value, list | tuple) or not all(
            isinstance(hand, list | tuple) and len(hand) in sizes for hand in value
        ):
            raise InputError(
                "{value} is not a list of hands of {sizes} cards. Write each hand in brackets of "
                "its own, as in [[9, 1], [4, 1]]{either}.",
                value=shown(value),
                sizes=listed(sizes),
                either=say(', or "triples", "pairs", "runs" or "total:0" to "total:9"')
                * (3 in sizes),
            )
        with located(say("a card")):
            return tuple(tuple(whole_number(card, 1, 10) for card in hand) for hand in value)

    return BeforeValidator(check)


def _word(*choices: str) -> BeforeValidator:
    """One of these, in English or Japanese."""
    return BeforeValidator(lambda value: one_word(value, choices))


def _field(value: object) -> Cards:
    cards = numbers("a card", value if isinstance(value, list | tuple | str) else [value], 10)
    if len(cards) > MAX_COLUMNS:
        raise InputError(
            "there are {count} cards. A field has at most {max_columns}.",
            count=len(cards),
            max_columns=MAX_COLUMNS,
        )
    check_copies(Counter(cards))
    return cards


def _names(value: object) -> object:
    if not isinstance(value, list | tuple) or not all(isinstance(name, str) for name in value):
        raise InputError(
            '{value} is not a list of names. Write it as in ["kuppin"].', value=shown(value)
        )
    return value


def _draw_position(value: object) -> str | int:
    spellings: dict[str, str | int] = {"top": "top", "fourth": "fourth", "bottom": "bottom"}
    spellings |= {custom: position for position, custom in DRAW_CUSTOMS.items()}
    spellings |= {"1": "top", "2": 2, "3": 3, "4": "fourth"}
    return spellings[one_word(value, spellings)]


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
    second_card: Annotated[str, _word("hidden", "open")] = "hidden"


class DealerRules(DrawLimits):
    first_card: Annotated[str, _word("hidden", "open")]
    second_card: Annotated[str, _word("top", "position")]
    showdown: Annotated[str, _word("together", "per-hand")]


class TableRules(Section):
    columns: Annotated[int, whole(1, MAX_COLUMNS)]
    limit: Annotated[int, whole(0, MAX_POINTS)]
    burn: Annotated[str, _word("none", "open", "private")]
    burn_count: Annotated[int, whole(0, DECK_SIZE)]
    third_card: Annotated[str, _word("per-column", "per-bettor")]
    vacant: Annotated[str, _word("hidden", "open", "played", "none")]
    field: Annotated[Cards, BeforeValidator(_field)] = ()
    shared_columns: Annotated[bool, FLAG] = True
    min_stake: Annotated[int, whole(0, MAX_POINTS)] = 0
    max_stake: Annotated[int, whole(0, MAX_POINTS)] = 0
    players: Annotated[int, whole(0, MAX_SEATS - 1)] = 0

    def check_room(self, players: int) -> None:
        if players > self.columns and not self.shared_columns:
            raise InputError(
                "a column takes one player here, and there are {columns}. Seat at most that "
                "many, or add --set table.shared_columns=true.",
                columns=self.columns,
            )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.field and len(self.field) != self.columns:
            raise InputError(
                "the field has {count} cards, and there are {columns} columns. Change the field "
                "too, or write field = [] for one that is dealt.",
                count=len(self.field),
                columns=self.columns,
            )
        if 0 < self.max_stake < self.min_stake:
            raise InputError("min_stake is above max_stake. Lower it, or write 0 for none.")
        with located("players"):
            self.check_room(self.players)
        return self


class DeckRules(Section):
    draw_from: Annotated[Literal["top", 2, 3, "fourth", "bottom"], BeforeValidator(_draw_position)]
    shuffle: Annotated[str, BeforeValidator(canonical_routine)]
    packet: Annotated[int | float, amount(1, 1000)]
    gather: Annotated[str, _word("by-result", "columns")]
    reshuffle_below: Annotated[int, whole(0, DECK_SIZE)]

    @property
    def carried(self) -> bool:
        """Whether one round's cards can reach the next."""
        return self.shuffle != UNIFORM or self.played_on

    @property
    def played_on(self) -> bool:
        """Whether a round can be dealt from what the last one left."""
        return self.reshuffle_below < DECK_SIZE

    @property
    def draw_index(self) -> int:
        """The draw position as an index into the undealt cards, top first."""
        if isinstance(self.draw_from, int):
            return self.draw_from - 1
        return {"top": 0, "fourth": 3, "bottom": -1}[self.draw_from]


class MatchRules(Section):
    rounds: Annotated[int, whole(1, MAX_MATCH_ROUNDS)]
    first_dealer: Annotated[str, _word("lowest", "highest", "nearest-nine", "lowest-month")]
    pass_on_loss: LimitMultiple
    pass_on_gain: LimitMultiple
    pass_below_total: TotalBound
    pass_after: Annotated[int, whole(0, MAX_MATCH_ROUNDS)]
    pass_on_sweep: Annotated[bool, FLAG] = False
    chips: Annotated[int, whole(0, MAX_CHIPS)] = 0
    ends_on_broke: Annotated[bool, FLAG] = False


class SpecialHand(Section):
    """A hand (役) that outranks plain totals, or pays more. With strength -1 it is below them."""

    holder: Annotated[str, _word("player", "dealer", "both")]
    cards: Annotated[tuple[Cards, ...], _hands(2, 3)]
    ordered: Annotated[bool, FLAG] = False
    pays: Pays = 1
    # 逃げ takes the bet off the table before any hand is shown, so by default nothing beats it.
    strength: Annotated[int, whole(-1, MAX_STRENGTH)] = Field(
        default_factory=lambda hand: MAX_STRENGTH if hand.get("pays") == 0 else 1
    )
    enabled: Annotated[bool, FLAG] = True
    voids: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()

    @property
    def rank(self) -> int:
        """Its strength at a showdown. At the greatest strength, 逃げ wins a tie."""
        return self.strength + (self.pays == 0 and self.strength == MAX_STRENGTH)

    @property
    def can_win(self) -> bool:
        return self.pays > 0 and self.strength >= 0


def is_whole_hand(hand: object) -> bool:
    """Whether it can stand as a new hand, and is not only a change to one."""
    return not isinstance(hand, Mapping) or {"holder", "cards"} <= hand.keys()


def _check_special_hands(value: object) -> object:
    if not isinstance(value, Mapping):
        raise InputError("write each special hand as a table of its own, as in [special.kuppin].")
    if len(value) > MAX_SPECIAL_HANDS:
        raise InputError(
            "there are {count} hands. Keep at most {max_special_hands}.",
            count=len(value),
            max_special_hands=MAX_SPECIAL_HANDS,
        )
    if PLAIN in value:
        raise InputError(
            "{plain} names the hands that are not special. Choose another name.", plain=PLAIN
        )
    complete = [name for name, hand in value.items() if is_whole_hand(hand)]
    for name in value:
        if name not in complete:
            reading = next((key for key, word in SPECIAL_NAMES.items() if word == name), name)
            known = say(
                " Or, to change a hand, check its name. {suggestion}",
                suggestion=suggestion(reading, complete),
            )
            raise InputError(
                '{name} is a new hand, so give it both holder and cards, as in holder = "both" '
                "and cards = [[9, 1]].{known}",
                name=shown(name),
                known=known if complete else "",
            )
    return value


class Rules(Section):
    """One whole rule set. Get it from `oichokabu.rules`; its attributes are the rule keys."""

    name: Annotated[str, NAME]
    description: Annotated[str, FREE_TEXT]
    ties: Annotated[str, _word(*TIES)]
    special_ties: Annotated[str, _word(*SPECIAL_TIES)] = "total"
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
                        "special.{name}.voids: there is no special hand {voided}. {suggestion}",
                        name=name,
                        voided=shown(voided),
                        suggestion=suggestion(voided, self.special),
                    )
        return self
