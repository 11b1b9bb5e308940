"""Users' files as text, and TOML as people type it."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any

from oichokabu.inputs.errors import InputError, shown, system_fault
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import half_width

MAX_TOML_MEGABYTES = 1

_TOML_REMEDY = "Save it as UTF-8. To start a rule file, run `oichokabu rules NAME --out FILE`."
# Up to two more quotes may end a text of several lines.
_QUOTED_OR_COMMENT = "|".join(
    [r'"""(?:\\.|[^\\])*?"{3,5}', r"'''.*?'{3,5}", r'"(?:\\.|[^"\\\n])*"', r"'[^'\n]*'", r"#[^\n]*"]
)
_WIDE_SYNTAX = re.compile(rf"({_QUOTED_OR_COMMENT})|[^\x00-\x7f]", re.DOTALL)


_files_read: ContextVar[list[Path]] = ContextVar("files_read")


@contextmanager
def recording_reads() -> Iterator[list[Path]]:
    """Collect the files that are read inside, so that no output is written over one."""
    paths: list[Path] = []
    token = _files_read.set(paths)
    try:
        yield paths
    finally:
        _files_read.reset(token)


def record_read(path: Path) -> None:
    _files_read.get([]).append(path)


def user_path(given: object) -> Path:
    """A leading ~ is a home folder if there is such a one, and otherwise a part of the name."""
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise InputError(
            "{given} is not a path. Give the name of a file or folder.", given=shown(given)
        )
    return Path(os.path.expanduser(given))  # noqa: PTH111 (`Path.expanduser` raises on ~$name)


def read_bytes(path: Path, *, megabytes: int) -> bytes:
    try:
        if path.stat().st_size > megabytes * 2**20:
            raise InputError(
                "the file is larger than the limit of {megabytes} MB.", megabytes=megabytes
            )
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            "cannot read the file ({strerror}). Check its path.", strerror=system_fault(error)
        ) from None
    record_read(path)
    return content


def read_text(path: Path, *, megabytes: int, remedy: str, encoding: str = "utf-8") -> str:
    """`remedy` says what to do if it is in another encoding."""
    try:
        text = TextIOWrapper(BytesIO(read_bytes(path, megabytes=megabytes)), encoding).read()
    except LookupError:
        raise InputError(
            "the encoding {encoding} is not known. {remedy}",
            encoding=shown(encoding),
            remedy=remedy,
        ) from None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise InputError(
            "the file is not {encoding} text. {remedy}", encoding=encoding.upper(), remedy=remedy
        )
    return text.removeprefix("\ufeff")


class _TypedFloat(float):
    """It prints as it was typed, so that 1.000 can be told from 1.0 where a whole number is due."""

    def __init__(self, typed: str) -> None:
        self._typed = typed

    def __str__(self) -> str:
        return self._typed


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, taking full-width digits and signs as plain ones outside quoted text."""
    narrowed = _WIDE_SYNTAX.sub(lambda found: found[1] or half_width(found[0]), text)
    return tomllib.loads(narrowed, parse_float=_TypedFloat)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, megabytes=MAX_TOML_MEGABYTES, remedy=say(_TOML_REMEDY))
    try:
        return parse_toml(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().split("\n")[-1]
        if re.search(r"= *[-+]?[0-9][0-9,]*(,[0-9]+|[万億kM])\s*(#|$)", half_width(line)):
            raise InputError(
                "not valid TOML, in {line}. Write a number as 1000 or 0.95, or put it in quotes.",
                line=shown(line.strip()),
            ) from None
        if "Cannot declare" in str(error):
            raise InputError(
                "{line} is there twice. Put all its keys under one heading. Two special hands "
                "need two names.",
                line=shown(line.strip()),
            ) from None
        raise InputError(
            "not valid TOML: {error}, in {line}. Write each key once, as key = 12, key = 0.95, "
            'key = true or key = "text" in straight quotes. Quote a Japanese name too: '
            '[special."名前"].',
            error=error,
            line=shown(line.strip()),
        ) from None


def read_entries(path: Path, kind: str) -> object:
    """Of a file that holds nothing but `[[kind]]` tables."""
    data = read_toml(path)
    if unknown := [key for key in data if key != kind]:
        raise InputError(
            "unknown key {unknown}. Put every key under a [[{kind}]] line.",
            unknown=shown(unknown[0]),
            kind=kind,
        )
    return data.get(kind, [])


def listed_entries(entries: object, kind: str, most: int) -> Sequence[object]:
    if not isinstance(entries, Sequence) or isinstance(entries, str):
        raise InputError(
            "the {kind}s are not a list. Head each one [[{kind}]], in double brackets.", kind=kind
        )
    if not 1 <= len(entries) <= most:
        raise InputError(
            "there are {count} {kind}s. Write 1 to {most}, each a [[{kind}]].",
            count=len(entries),
            kind=kind,
            most=most,
        )
    return entries
