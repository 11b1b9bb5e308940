"""Errors and warnings in the language that the command line was asked for.

They are written in English where they arise. `messages.ja.toml` has the Japanese for each. From
Python they stay English, so that a program can look for their words.
"""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Not a context variable, since threads that deal have errors to word too.
_translated: dict[str, str] = {}


def say(english: str, /, **values: object) -> str:
    words = _translated.get(english, english)
    return words.format(**values) if values else words


def is_translating() -> bool:
    return bool(_translated)


def translations(lang: str) -> dict[str, str]:
    file = Path(__file__).with_name(f"messages.{lang}.toml")
    return {} if lang == "en" else tomllib.loads(file.read_text("utf-8"))


@contextmanager
def speaking(lang: str) -> Iterator[None]:
    _translated.update(translations(lang))
    try:
        yield
    finally:
        _translated.clear()
