"""Rule sets from presets, files and `--set`, and back to TOML."""

import json
import os
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from oichokabu.game.cards import SPECIAL_NAMES
from oichokabu.game.japanese import JAPANESE_DESCRIPTIONS, english_word, one_word, with_english_keys
from oichokabu.game.rules import MAX_COLUMNS, Rules, is_whole_hand
from oichokabu.inputs.errors import InputError, located, shown, suggestion, warn
from oichokabu.inputs.files import parse_toml, read_toml, user_path
from oichokabu.inputs.schema import MAX_NAME_LENGTH, validated
from oichokabu.inputs.typed import half_width, number, numbers

PRESETS = ("plain", "kabufuda", "hanafuda", "two-card-dealer", "yakuza", "kyo-kabu")
DEFAULT_PRESET = "kabufuda"
UNIFORM_DECK = {"deck.shuffle": "uniform", "deck.reshuffle_below": 40}

RulesSource = str | os.PathLike[str] | Mapping[str, object] | Rules
Changes = Mapping[str, object] | Iterable[str] | str

# Caches are keyed on all but what is listed, so that a new key can never get another's answer.
_NO_PART_IN_ONE_BET: dict[str, Any] = {
    **dict.fromkeys(("name", "description", "deck", "match"), True),
    "table": {
        "limit",
        "burn",
        "burn_count",
        "third_card",
        "vacant",
        "shared_columns",
        "min_stake",
        "max_stake",
        "players",
    },
}
_DRAW_LIMITS = {"must_draw_below", "must_stand_from", "may_draw_on"}
_NO_PART_IN_SCORING = _NO_PART_IN_ONE_BET | {
    "table": {*_NO_PART_IN_ONE_BET["table"], "columns", "field"},
    "player": {*_DRAW_LIMITS, "second_card"},
    "dealer": {*_DRAW_LIMITS, "first_card", "second_card", "showdown"},
}
_FREE_TEXT_KEYS = ("name", "description")


@cache
def preset(name: str) -> Rules:
    data = read_toml(Path(__file__).with_name("presets") / f"{name}.toml")
    return _on_base(data) if "base" in data else validated(Rules, data)


def load_rules(source: RulesSource) -> Rules:
    if isinstance(source, Rules):
        return source
    if isinstance(source, Mapping):
        return _on_base({"description": ""} | with_english_keys(source))
    if isinstance(source, str) and (name := english_word(source, PRESETS)):
        # A copy, because the mapping of special hands cannot be frozen.
        return preset(name).model_copy(deep=True)
    path = user_path(source)
    if not path.suffix and not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError(
            "rules: {source} is neither a preset nor a file. {suggestion}",
            source=shown(str(source)),
            suggestion=suggestion(str(source), [*PRESETS, "FILE.toml"]),
        )
    with located(path):
        unnamed = {"name": path.stem[:MAX_NAME_LENGTH], "description": ""}
        data = unnamed | with_english_keys(read_toml(path))
        for name, words in JAPANESE_DESCRIPTIONS.items():
            if data["description"] == words:
                data["description"] = preset(name).description
        rules = _on_base(data)
    if (hand := rules.special.get("逃げ")) and hand.pays:
        warn("{path}: 逃げ wins there like any special hand. To flee, add pays = 0.", path=path)
    return rules


def described_preset(rules: Rules) -> str | None:
    """The preset whose description these rules have, if any."""
    return next((name for name in PRESETS if preset(name).description == rules.description), None)


def description_in(rules: Rules, lang: str) -> str:
    """One that a preset gave is known in Japanese too."""
    name = described_preset(rules) if lang == "ja" else None
    return JAPANESE_DESCRIPTIONS[name] if name else rules.description


def changed(rules: Rules, changes: Changes) -> Rules:
    """Apply `KEY=VALUE` texts, or a mapping from dotted keys to values."""
    if isinstance(changes, str):
        changes = [changes]
    pairs = changes.items() if isinstance(changes, Mapping) else map(parse_change, changes)
    data = _inherited(rules)
    for key, value in pairs:
        for part in reversed(key.split(".")):
            value = {part: value}
        if "base" in (change := with_english_keys(value)):  # type: ignore[arg-type]
            raise InputError("base: only a rule file has a base. Name the preset with --rules.")
        data = _amended(data, change)
    return _completed(data, rules)


def as_texts(changes: Changes) -> list[str]:
    """Each as `KEY=VALUE`."""
    if not isinstance(changes, Mapping):
        return [changes] if isinstance(changes, str) else list(changes)
    return [
        f"{key}={value if isinstance(value, str) else _spelled(value)}"
        for key, value in changes.items()
    ]


def to_toml(rules: Rules, explain: Callable[[str], str] = lambda _key: "") -> str:
    """The whole rule set, as a rule file that reads back to the same rules.

    `explain` gives the comment, if any, that goes above a key or a table.
    """
    data = rules.model_dump(mode="json")
    specials = data.pop("special")
    tables = {key: data.pop(key) for key in list(data) if isinstance(data[key], dict)}

    def comment(key: str) -> str:
        return "".join(f"# {line}\n" for line in explain(key).splitlines())

    def lines(table: Mapping[str, object], prefix: str, unnamed: Container[str] = ()) -> str:
        return "".join(
            f"{comment(prefix + key)}{'# ' * (key in unnamed)}{key} = {_spelled(each)}\n"
            for key, each in table.items()
        )

    # Any other base would bring along special hands of its own.
    top = {"base": "plain"} | data
    parts = ["".join(comment(key) + tomli_w.dumps({key: each}) for key, each in top.items())]
    parts += [f"[{name}]\n{lines(table, f'{name}.')}" for name, table in tables.items()]
    parts += filter(None, [comment("special")])
    for name, hand in specials.items():
        # A strength that was never named stays so, and goes on following `pays`.
        unnamed = {"strength"} - rules.special[name].model_fields_set
        parts.append(f"[special.{_key(name)}]\n{lines(hand, 'special.', unnamed)}")
    return "\n".join(parts)


def one_bet_key(rules: Rules) -> str:
    """The same for rule sets that make the same game of one bet."""
    return rules.model_dump_json(exclude=_NO_PART_IN_ONE_BET)


def scoring_key(rules: Rules) -> str:
    """The same for rule sets that pay alike for every pair of final hands."""
    return rules.model_dump_json(exclude=_NO_PART_IN_SCORING)


def nearest_preset(rules: Rules) -> tuple[str, list[str]]:
    """The nearest preset, and each difference: a `--set` text or a new hand."""
    changes = {name: differences(preset(name), rules) for name in PRESETS}
    nearest = min(PRESETS, key=lambda name: (name != rules.name, len(changes[name])))
    return nearest, changes[nearest]


def _inherited(rules: Rules) -> dict[str, Any]:
    """All but the keys that follow others unless a change names them."""
    return rules.model_dump(exclude={"special": {"__all__": {"strength"}}, "table": {"players"}})


def _completed(data: dict[str, Any], before: Rules) -> Rules:
    """The players who sat there before stay, as far as there are still columns for them."""
    rules = validated(Rules, _with_strengths(data, before))
    if "players" in data["table"]:
        return rules
    table, players = rules.table, before.table.players
    players = players if table.shared_columns else min(players, table.columns)
    return rules.model_copy(update={"table": table.model_copy(update={"players": players})})


def _with_strengths(data: dict[str, Any], before: Rules) -> dict[str, Any]:
    """A hand keeps a strength that it named, unless it has just been made 逃げ and given none."""
    for name, old in before.special.items() if isinstance(data["special"], dict) else ():
        hand = data["special"][name]
        if isinstance(hand, dict) and "strength" in old.model_fields_set:
            now_flees = old.pays and number(hand["pays"]) == 0
            data["special"][name] = hand if now_flees else {"strength": old.strength} | hand
    return data


def _on_base(data: dict[str, Any]) -> Rules:
    with located("base"):
        base = preset(one_word(data.pop("base", DEFAULT_PRESET), PRESETS))
    return _completed(_amended(_inherited(base), data), base)


def _amended(data: dict[str, Any], changes: Any) -> Any:
    """A fixed field sets the columns, and a hand that is there can be named in Japanese."""
    changes, known = dict(changes), data["special"]
    if isinstance(table := changes.get("table"), Mapping):
        with suppress(InputError):  # the rules' own check says it better
            field = numbers("field", table.get("field"), 10)
            changes["table"] = (
                {**table, "columns": min(len(field), MAX_COLUMNS)} if field else table
            )
    if isinstance(special := changes.get("special"), Mapping) and isinstance(known, Mapping):
        named = {word: name for name, word in SPECIAL_NAMES.items() if name in known}
        own = {name for name, hand in special.items() if name in known or is_whole_hand(hand)}
        named = {word: name for word, name in named.items() if word not in own}
        changes["special"] = {}
        for name, hand in special.items():
            if named.get(name, name) in changes["special"]:
                raise InputError(
                    "special: {name} is there under two names. Keep one.", name=shown(name)
                )
            changes["special"][named.get(name, name)] = _with_voids_named(hand, named)
    return _merged(data, changes)


def _with_voids_named(hand: Any, named: Mapping[str, str]) -> Any:
    if not isinstance(hand, Mapping) or not isinstance(hand.get("voids"), list | tuple):
        return hand
    return {**hand, "voids": [named.get(str(each), each) for each in hand["voids"]]}


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: _merged(base.get(key), value) for key, value in changes.items()}}


def parse_change(change: str) -> tuple[str, object]:
    parts = re.split("[=＝]", change, maxsplit=1)
    if len(parts) < 2:
        raise InputError(
            "{change} has no value. Write KEY=VALUE, as in ties=dealer.", change=shown(change)
        )
    # A special hand's name is the user's own text, so only the rest of the key is narrowed.
    head, *rest = re.split("[.．]", parts[0].strip())
    key = ".".join([half_width(head), *rest[:-1], *map(half_width, rest[-1:])])
    text = parts[1].strip()
    try:
        value = parse_toml(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        value = text
    return key, text if key in _FREE_TEXT_KEYS and not isinstance(value, str) else value


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)


def _spelled(value: object) -> str:
    # These values are spelled alike in JSON and TOML, and JSON keeps a list of hands on one line.
    return json.dumps(value, ensure_ascii=False, default=str)


def _flattened(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        elif prefix or key not in _FREE_TEXT_KEYS:
            yield f"{prefix}{key}", value


def differences(base: Rules, rules: Rules) -> list[str]:
    before = dict(_flattened(base.model_dump(mode="json")))
    after = dict(_flattened(rules.model_dump(mode="json")))
    after |= {
        f"special.{name}.enabled": False for name in base.special if name not in rules.special
    }
    added = [name for name in rules.special if name not in base.special]
    after = {
        k: v for k, v in after.items() if k.rpartition(".")[0].removeprefix("special.") not in added
    }
    return [f"special.{name}" for name in added] + as_texts(
        {key: value for key, value in after.items() if before.get(key) != value}
    )
