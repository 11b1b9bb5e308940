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

from oichokabu.inputs.errors import InputError, shown
from oichokabu.inputs.typed import half_width

MAX_TOML_MEGABYTES = 1

_TOML_REMEDY = "Save it as UTF-8. To start a rule file, run `oichokabu rules NAME --out FILE`."
_QUOTED_OR_COMMENT = r'''""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*'''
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
        raise InputError(f"{shown(given)} is not a path. Give the name of a file or folder.")
    return Path(os.path.expanduser(given))  # noqa: PTH111 (`Path.expanduser` raises on ~$name)


def read_bytes(path: Path, *, megabytes: int) -> bytes:
    try:
        if path.stat().st_size > megabytes * 2**20:
            raise InputError(f"the file is larger than the limit of {megabytes} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror}). Check its path.") from None
    record_read(path)
    return content


def read_text(path: Path, *, megabytes: int, remedy: str, encoding: str = "utf-8") -> str:
    """`remedy` says what to do if it is in another encoding."""
    try:
        text = TextIOWrapper(BytesIO(read_bytes(path, megabytes=megabytes)), encoding).read()
    except LookupError:
        raise InputError(f"the encoding {shown(encoding)} is not known. {remedy}") from None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise InputError(f"the file is not {encoding.upper()} text. {remedy}")
    return text.removeprefix("\ufeff")


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, taking full-width digits and signs as plain ones outside quoted text."""
    return tomllib.loads(_WIDE_SYNTAX.sub(lambda found: found[1] or half_width(found[0]), text))


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, megabytes=MAX_TOML_MEGABYTES, remedy=_TOML_REMEDY)
    try:
        return parse_toml(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().split("\n")[-1]
        raise InputError(
            f"not valid TOML: {error}, in {shown(line.strip())}. Write each key once, as "
            'key = 12, key = 0.95, key = true or key = "text" in straight quotes. '
            'Quote a Japanese name too: [special."名前"].'
        ) from None


def read_entries(path: Path, kind: str) -> object:
    """Of a file that holds nothing but `[[kind]]` tables."""
    data = read_toml(path)
    if unknown := [key for key in data if key != kind]:
        raise InputError(f"unknown key {shown(unknown[0])}. Put every key under a [[{kind}]] line.")
    return data.get(kind, [])


def listed_entries(entries: object, kind: str, most: int) -> Sequence[object]:
    if not isinstance(entries, Sequence) or isinstance(entries, str):
        raise InputError(
            f"the {kind}s are not a list. Head each one [[{kind}]], in double brackets."
        )
    if not 1 <= len(entries) <= most:
        raise InputError(f"there are {len(entries)} {kind}s. Write 1 to {most}, each a [[{kind}]].")
    return entries
