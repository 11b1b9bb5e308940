"""Frozen pydantic models whose complaints name the key and say what to write."""

import unicodedata
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from oichokabu.inputs.errors import InputError, listed, shown, suggestion
from oichokabu.inputs.messages import is_translating, say
from oichokabu.inputs.typed import number, one_of, whole_number

MAX_NAME_LENGTH = 100


class Section(BaseModel):
    """A table of a TOML file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            keys = listed(cls.model_fields, "and")
            raise InputError(
                "{data} is not a table. Write a table with the keys {keys}.",
                data=shown(data),
                keys=keys,
            )
        for key in data:
            if key not in cls.model_fields:
                raise _UnknownKeyError(str(key), suggestion(str(key), cls.model_fields))
        return data


class _UnknownKeyError(InputError):
    def __init__(self, key: str, advice: str) -> None:
        super().__init__(say("unknown key. {advice}", advice=advice))
        self.key = key if key.isprintable() else shown(key)


_Model = TypeVar("_Model", bound=Section)


def validated(model: type[_Model], data: object) -> _Model:
    """Build a model, or raise its first fault as one message."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
    cause = fault.get("ctx", {}).get("error")
    path = [str(part) for part in fault["loc"] if part != "[key]"]
    if isinstance(cause, _UnknownKeyError):
        path.append(cause.key)
    message = str(cause or f"{fault['msg']}, not {shown(fault['input'])}.")
    key = ".".join(part if part.isprintable() else shown(part) for part in path)
    raise InputError(f"{key}: {message}" if key else message)


def whole(lowest: int, highest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: whole_number(value, lowest, highest))


def amount(lowest: int, highest: int) -> BeforeValidator:
    """A number with at most two decimals. Whole ones stay `int`, so that they print as typed."""

    def check(value: object) -> float:
        # Rounded, so that 0.9 + 0.05 is 0.95.
        found = number(round(value, 12) if isinstance(value, float) else value)
        if found is None or not lowest <= found <= highest or found * 100 % 1:
            raise InputError(
                "{value} will not do. Write a number from {lowest} to {highest:,} with at most "
                "two decimals.",
                value=shown(value),
                lowest=lowest,
                highest=highest,
            )
        return float(found) if found % 1 else int(found)

    return BeforeValidator(check)


def _flag(value: object) -> bool:
    spelled = {"はい": "true", "あり": "true", "いいえ": "false", "なし": "false"}.get(
        str(value), value
    )
    japanese = ["はい", "いいえ"] * (not str(value).isascii() or is_translating())
    return one_of(spelled, [*japanese, "true", "false"]) in ("true", "はい")


def _free_text(value: Any) -> str:
    if not isinstance(value, str):
        raise InputError('{value} is not text. Put it in quotes: "...".', value=shown(value))
    # Escape sequences would take over a terminal, and no figure or spreadsheet can show them.
    if any(unicodedata.category(each) in ("Cc", "Cs") and each not in "\n\t" for each in value):
        raise InputError("{value} holds a control character. Take it out.", value=shown(value))
    return value


def _name(value: Any) -> str:
    text = _free_text(value)
    if not text.strip() or len(text) > MAX_NAME_LENGTH or "\n" in text or "\t" in text:
        raise InputError(
            "{value} will not do. Write 1 to {max_name_length} characters on one line.",
            value=shown(value),
            max_name_length=MAX_NAME_LENGTH,
        )
    return text


FLAG = BeforeValidator(_flag)
FREE_TEXT = BeforeValidator(_free_text)
NAME = BeforeValidator(_name)
