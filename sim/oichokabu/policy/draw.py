"""Draw policies by name, file or function."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from oichokabu.inputs.errors import InputError, located, shown, suggestion
from oichokabu.inputs.files import user_path
from oichokabu.inputs.typed import keyword, whole_number
from oichokabu.policy.chart import read_chart
from oichokabu.policy.draw_function import tabulate
from oichokabu.policy.forms import DealerPolicy, PlayerPolicy
from oichokabu.policy.functions import function_file, function_label, load_function
from oichokabu.policy.space import PAIR_TOTALS, DrawPolicy, Space

EQUILIBRIUM, FIELD_AWARE, BEST_RESPONSE = _SOLVED = "equilibrium", "field-aware", "best-response"
_GOKE = ("goke", "ゴケ勝負")
_FORMS = (*_SOLVED, "stand-on:N", *_GOKE, "FILE.csv", "FILE.py:NAME")


def draw_policy(
    policy: PlayerPolicy | DealerPolicy, space: Space, encoding: str, folder: Path = Path()
) -> DrawPolicy | str:
    """A policy's table, or its name if it must be solved. Relative paths start from `folder`."""
    if callable(policy):
        with located(label := function_label(policy)):
            return DrawPolicy.limited(label, space, tabulate(policy, space))
    text = str(policy).strip()
    word = keyword(text)
    kind, _, threshold = word.partition(":")
    if word in _GOKE:
        return replace(stand_on(5, space), label=word)
    if kind.strip() == "stand-on":
        with located(shown(text)):
            total = whole_number(threshold, 0, 10)
        return stand_on(total, space)
    if word in _SOLVED:
        return word
    if source := function_file(text):
        path, name = folder / source[0], source[1]
        with located(path):
            wishes = tabulate(load_function(path, name), space)
        return DrawPolicy.limited(f"{path.name}:{name}", space, wishes)
    path = folder / user_path(text)
    if word.endswith((".csv", ".tsv", ".txt")) or os.path.isfile(path):  # noqa: PTH113 (never raises)
        with located(path):
            return DrawPolicy.limited(path.name, space, read_chart(path, space, encoding))
    raise InputError(f"unknown policy {shown(text)}. {suggestion(word, _FORMS)}")


def is_named(policy: object) -> bool:
    """Whether it is given by a word, and not by a file or function."""
    word = keyword(policy) if isinstance(policy, str) else ""
    return word in (*_SOLVED, *_GOKE) or word.partition(":")[0].strip() == "stand-on"


def stand_on(total: int, space: Space) -> DrawPolicy:
    draws = (total > PAIR_TOTALS) & ~space.special
    return DrawPolicy.limited(f"stand-on:{total}", space, draws.astype(np.float64))
