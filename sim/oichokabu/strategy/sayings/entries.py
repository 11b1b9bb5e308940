"""Users' own sayings as they describe them: in a TOML file, or as a list of mappings."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from oichokabu.game.rules import MAX_COLUMNS
from oichokabu.game.views import PREVIOUS_KEYS, RESULTS, VIEWS, field_names
from oichokabu.inputs.errors import InputError, listed, located, shown, suggestion
from oichokabu.inputs.files import listed_entries
from oichokabu.inputs.messages import say
from oichokabu.inputs.schema import FREE_TEXT, NAME, Section, validated
from oichokabu.inputs.typed import items, keyword, one_of, whole_number

MAX_SAYINGS = 50

# For each field that is named, the values that it may have.
Condition = dict[str, list[object]]

_ACTIONS = {name: name for name in ("stand", "draw", "bet", "pass")} | {
    "止める": "stand",
    "引く": "draw",
    "張る": "bet",
    "見送る": "pass",
}
_SIDES = {"player": "player", "dealer": "dealer", "子": "player", "親": "dealer"}
_RESULTS = dict(zip([*RESULTS, "勝ち", "引き分け", "負け"], RESULTS * 2, strict=True))
_SEEN: dict[str, list[str]] = {side: field_names(side) for side in VIEWS}
_SEEN["dealer"].append("player_total")  # of a hand that lies open
_SEEN_WHEN_BETTING = ["field_card", "dealer_first", "other_field"]


def _file_name(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"\w[\w-]{0,49}", value):
        raise InputError(
            "{value} will not do. It names a file, so write up to 50 letters, digits and hyphens, "
            'as in "my-saying".',
            value=shown(value),
        )
    return value


def _conditions(value: Any) -> object:
    """A function is left as it is. Otherwise, the conditions of which any one will do."""
    if callable(value):
        return value
    tables: Any = value if isinstance(value, list | tuple) else [value]
    if not tables or not all(isinstance(table, Mapping) and table for table in tables):
        raise InputError(
            "{value} is not a situation. Write it as in {{ total = 5 }}.", value=shown(value)
        )
    return [
        {str(name): _values(str(name), each) for name, each in table.items()} for table in tables
    ]


def _values(name: str, given: object) -> list[object]:
    if name not in (known := dict.fromkeys([*_SEEN["player"], *_SEEN["dealer"], *PREVIOUS_KEYS])):
        raise InputError(
            "{name} is not a field of a view. {suggestion}",
            name=shown(name),
            suggestion=suggestion(name, known),
        )
    values = list(given) if isinstance(given, list | tuple | range | set) else [given]
    with located(name):
        if not values:
            raise InputError("the list is empty. List the values that count, or leave the key out.")
        if name == "other_field":
            whole_fields = all(isinstance(each, list | tuple | str) for each in values)
            return [_other_field(each) for each in (values if whole_fields else [values])]
        if name == "previous_result":
            return [_RESULTS[one_of(each, _RESULTS)] for each in values]
        if name == "previous_special":  # only the rules can tell whether it is one
            return list(map(str, values))
        lowest, highest = (0, 9) if name.endswith("total") else (1, 10)
        return [
            None
            if name == "player_third" and keyword(str(each)) == "none"
            else whole_number(each, lowest, highest)
            for each in values
        ]


def _other_field(given: Any) -> tuple[int, ...]:
    cards = items(given) if isinstance(given, str) else given
    if len(cards) >= MAX_COLUMNS:
        raise InputError(
            "no field has so many other cards. Write at most {max_columns}.",
            max_columns=MAX_COLUMNS - 1,
        )
    return tuple(sorted(whole_number(card, 1, 10) for card in cards))


class SayingEntry(Section):
    """One `[[saying]]`."""

    id: Annotated[str, BeforeValidator(_file_name)]
    text: Annotated[str | None, NAME] = None
    meaning: Annotated[str, FREE_TEXT] = ""
    side: Annotated[str, BeforeValidator(lambda value: _SIDES[one_of(value, _SIDES)])] = "player"
    when: Annotated[Any, BeforeValidator(_conditions)] = None
    action: Annotated[str, BeforeValidator(lambda value: _ACTIONS[one_of(value, _ACTIONS)])] = ""

    @property
    def about_betting(self) -> bool:
        return self.action in ("bet", "pass")

    @property
    def role(self) -> str:
        """The option under which it is played: `player`, `dealer` or `bet`."""
        return "bet" if self.about_betting else self.side

    @property
    def looks_back(self) -> bool:
        return not callable(self.when) and any(each.keys() & {*PREVIOUS_KEYS} for each in self.when)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.when is None:
            raise InputError("when: the situation is missing. Write it as in when = { total = 5 }.")
        if not self.action:
            raise InputError('action: it is missing. Write "stand", "draw", "bet" or "pass".')
        if self.about_betting and self.side == "dealer":
            raise InputError("action: the dealer does not bet. Write stand or draw.")
        if self.about_betting and callable(self.when):
            raise InputError("when: for a bet, give a mapping such as {'field_card': 4}.")
        seen = _SEEN_WHEN_BETTING if self.about_betting else _SEEN[self.side]
        for name in () if callable(self.when) else (name for each in self.when for name in each):
            if name not in (*seen, *PREVIOUS_KEYS):
                raise InputError(
                    "when: the {side} does not know {name} when he decides. Use {seen}, or change "
                    "side or action.",
                    side=self.side,
                    name=name,
                    seen=listed(seen),
                )
        return self


def parse_sayings(given: object, taken: Collection[str]) -> list[SayingEntry]:
    entries = listed_entries(given, "saying", MAX_SAYINGS)
    sayings: list[SayingEntry] = []
    for number, entry in enumerate(entries, 1):
        named = {"id": f"saying-{number}", **entry} if isinstance(entry, Mapping) else entry
        with located(say("saying {number}", number=number)):
            saying = validated(SayingEntry, named)
            if keyword(saying.id) in map(keyword, [*taken, *(each.id for each in sayings)]):
                raise InputError("id: {id} is taken. Choose another.", id=shown(saying.id))
        sayings.append(saying)
    return sayings
