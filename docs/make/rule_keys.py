"""Every key of a rule file, from the form that `oichokabu rules` prints."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from tables import table, typed

import oichokabu as ok
from oichokabu.game.japanese import JAPANESE_KEYS, JAPANESE_WORDS
from oichokabu.game.rulebook import DEFAULT_PRESET
from oichokabu.output.text import Text

INTRO = f"""\
# Rule keys

This page is made from the code. [Write your house rules](rules.md) shows how to use the keys, and
explains the [finer points](rules.md#finer-points) of some. A key such as `table.limit` goes under
the heading `[table]` in a file, or is given whole to `--set`.

The value shown is that of `{DEFAULT_PRESET}`, the default preset. `oichokabu rules NAME` prints any
other's. For special hands it is that of クッピン."""
TITLES = {
    "": "The game",
    "player": "The player",
    "dealer": "The dealer",
    "table": "The table",
    "deck": "The deck",
    "match": "Matches",
    "special": "Special hands",
}
_WORDS = {name: f'"{name}"' for name in JAPANESE_WORDS}


def page() -> str:
    rules, parts = ok.rules().model_dump() | {"base": DEFAULT_PRESET}, [INTRO]
    for section, title in TITLES.items():
        values = rules["special"]["kuppin"] if section == "special" else rules.get(section, rules)
        heads = "Key", "In Japanese", "Value", "Meaning"
        parts += [f"## {title}", table(heads, _rows(section, values))]
    words = ([typed([name]), typed(each)] for name, each in JAPANESE_WORDS.items())
    headings = ([f"`[{k}]`", f'`["{JAPANESE_KEYS[""][k]}"]`'] for k in TITLES if k)
    parts += ["## Japanese words", table(["Word", "In Japanese"], [*headings, *words])]
    return "\n\n".join(parts) + "\n"


def _rows(section: str, values: Mapping[str, Any]) -> Iterator[list[str]]:
    for name, japanese in JAPANESE_KEYS[section].items():
        if section or name not in TITLES:
            key, value = f"{section}.{name}".lstrip("."), values[name]
            meaning = Text("en")(f"form.{key}", **_WORDS)
            meaning = meaning[0].upper() + meaning[1:] + _range(key, value)
            meaning = re.sub(r'"[^"]+"|\[\[.*?\]\]|\[.*?\]', r"`\g<0>`", meaning)
            shown = "" if name == "description" else typed([json.dumps(value)])
            yield [typed([key.replace("special.", "special.NAME.")]), japanese, shown, meaning]


def _range(key: str, value: object) -> str:
    """As the refusal of a number gives it."""
    if type(value) not in (int, float):
        return ""
    try:
        ok.rules(set={key.replace("special.", "special.kuppin."): -9})
    except ok.InputError as error:
        return " It can be {} to {}.".format(
            *re.findall(r"(-?\d[\d,]*) to ([\d,]*\d)", str(error))[0]
        )
    raise AssertionError(f"{key} takes any number")
