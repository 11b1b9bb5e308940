"""Seats as users describe them: in a TOML file, or as a list of mappings."""

import os
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Annotated, Any

from pydantic import BeforeValidator

from oichokabu.game.rules import MAX_POINTS, MAX_SEATS
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.files import listed_entries
from oichokabu.inputs.messages import say
from oichokabu.inputs.schema import NAME, Section, validated, whole
from oichokabu.strategy.forms import Solved


def _policy(example: str) -> BeforeValidator:
    def check(value: object) -> object:
        if not (isinstance(value, str | os.PathLike | Solved) or callable(value)):
            raise InputError(
                '{value} will not do. Write text such as "{example}".',
                value=shown(value),
                example=example,
            )
        return value

    return BeforeValidator(check)


class Seat(Section):
    """One `[[seat]]`. A policy left out is the one given for the whole table."""

    name: Annotated[str, NAME]
    bet: Annotated[Any, _policy("column:1")] = None
    stake: Annotated[int, whole(1, MAX_POINTS)] = 1
    staking: Annotated[Any, _policy("cards:1=30")] = None
    player: Annotated[Any, _policy("stand-on:6")] = None
    dealer: Annotated[Any, _policy("stand-on:6")] = None


def parse_seats(given: object) -> list[Seat]:
    entries = listed_entries(given, "seat", MAX_SEATS)
    seats: list[Seat] = []
    for number, (entry, letter) in enumerate(zip(entries, ascii_uppercase, strict=False), 1):
        named = {"name": letter, **entry} if isinstance(entry, Mapping) else entry
        with located(seat_place(number, entry.get("name") if isinstance(entry, Mapping) else None)):
            seat = validated(Seat, named)
            if any(seat.name == other.name for other in seats):
                raise InputError(
                    "name: {name} is taken. Give each seat its own.", name=shown(seat.name)
                )
        seats.append(seat)
    return seats


def seat_place(number: int, name: object) -> str:
    return (
        say("seat {number}", number=number)
        if name is None
        else say("seat {number} ({name})", number=number, name=shown(name))
    )
