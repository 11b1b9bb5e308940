"""Draw policies by name, file or function."""

import os
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np

from oichokabu.game.cards import SPECIAL_NAMES
from oichokabu.inputs.errors import InputError, listed, located, shown, suggestion, warn
from oichokabu.inputs.files import user_path
from oichokabu.inputs.sheets.sheet import SUFFIXES
from oichokabu.inputs.typed import keyword, whole_number
from oichokabu.strategy.charts.table import read_chart
from oichokabu.strategy.counts import COUNTING
from oichokabu.strategy.draw_function import tabulate
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable, LiveDraw
from oichokabu.strategy.forms import DealerPolicy, PlayerPolicy, Solved
from oichokabu.strategy.functions import (
    Function,
    function_file,
    function_label,
    loaded_function,
    policy_text,
)
from oichokabu.strategy.sayings.files import sayings_named
from oichokabu.strategy.sayings.policies import PROVERBS, draws_by
from oichokabu.strategy.space import PAIR_TOTALS, PAIRS, Space
from oichokabu.strategy.tabulating import ONE_BETTOR, Bettors, StaysLive, tabled_chances
from oichokabu.strategy.vectorized import as_vectorized

EQUILIBRIUM, FIELD_AWARE, BEST_RESPONSE = "equilibrium", "field-aware", "best-response"
TABLE_EQUILIBRIUM = "table-equilibrium"
_SOLVED = EQUILIBRIUM, TABLE_EQUILIBRIUM, FIELD_AWARE, BEST_RESPONSE, COUNTING
_GOKE = ("goke", "ゴケ勝負")
_GOKE_TOTAL = 5
_FORMS = (*_SOLVED, "stand-on:N", *_GOKE, PROVERBS, "FILE.csv", "FILE.toml", "FILE.py:NAME")


def draw_policy(
    policy: PlayerPolicy | DealerPolicy,
    space: Space,
    encoding: str,
    folder: Path = Path(),
    bettors: Bettors = ONE_BETTOR,
) -> DrawPolicy | str:
    """A policy's table, or its name if it must be solved. Relative paths start from `folder`."""
    if isinstance(policy, Solved):
        solved: DrawPolicy | str = policy._as_policy(space)
        if isinstance(solved, DrawTable):
            _checked(solved)
            _warn_of_lost_hands(solved)
        return solved
    if callable(policy):
        label = function_label(policy, unlike=(*_SOLVED, *_GOKE, PROVERBS))
        with nullcontext() if as_vectorized(policy) else located(label):  # that names itself
            return _from_function(label, policy, space, bettors)
    if sayings := sayings_named(policy, folder):
        sayings.check(space.side, space)
        return draws_by(sayings.entries, space, sayings.label)
    text = policy_text(policy, _FORMS).strip()
    word = keyword(text)
    kind, _, threshold = word.partition(":")
    if word in _GOKE:
        return _habit(word, _GOKE_TOTAL, space)
    if kind.strip() == "stand-on":
        with located(shown(text)):
            total = whole_number(threshold, 0, 10)
        return _habit(f"stand-on:{total}", total, space)
    if word in _SOLVED:
        return word
    if source := function_file(text):
        path, name = folder / source[0], source[1]
        with located(path), loaded_function(path, name) as function:
            return _from_function(f"{path.name}:{name}", function, space, bettors)
    path = folder / user_path(text)
    if word.endswith(SUFFIXES) or os.path.isfile(path):  # noqa: PTH113 (never raises)
        with located(path):
            return DrawTable.limited(path.name, space, read_chart(path, space, encoding))
    raise InputError(
        "unknown policy {text}. {suggestion}", text=shown(text), suggestion=suggestion(word, _FORMS)
    )


def stand_on(total: int, space: Space) -> DrawTable:
    draws = (total > PAIR_TOTALS) & ~space.special
    table = DrawTable.limited(f"stand-on:{total}", space, draws.astype(np.float64))
    return replace(table, stands_on=total)


def overruled_totals(total: int, space: Space) -> list[int]:
    """Those on which the rules do not let a side do as `stand-on:total` says."""
    forbidden = np.where(total > PAIR_TOTALS, space.must_stand, space.must_draw)
    return sorted(set(PAIR_TOTALS[forbidden & ~space.special & space.pairs_dealt].tolist()))


def habit_of(policy: DrawPolicy) -> int | None:
    """The total that it stands on, if it was given as such a habit."""
    return policy.stands_on if isinstance(policy, DrawTable) else None


def overruled_habit(policy: DrawPolicy) -> list[int]:
    return [] if (total := habit_of(policy)) is None else overruled_totals(total, policy.space)


def _habit(label: str, total: int, space: Space) -> DrawPolicy:
    if totals := overruled_totals(total, space):
        warn(
            "the rules override the {side}'s {label} on a total of {totals} "
            "({side}.must_draw_below, must_stand_from). The results are for what they allow.",
            side=space.side,
            label=label,
            totals=listed(totals),
        )
    return replace(stand_on(total, space), label=label)


def _from_function(label: str, function: Function, space: Space, bettors: Bettors) -> DrawPolicy:
    if vectorized := as_vectorized(function):
        vectorized = vectorized.seated(space.rules, space.side)
        try:
            wishes = tabled_chances(vectorized, space, bettors)
        except StaysLive as why:
            return _checked(LiveDraw(label, space, vectorized, why_live=str(why)))
        return _checked(DrawTable.limited(label, space, wishes))
    chances, reads_special = tabulate(function, space)
    unaware = (chances > 0) & space.special & (not reads_special)
    policy = DrawTable.limited(label, space, np.where(unaware, 0.0, chances))
    return _checked(replace(policy, kept_for_it=bool(unaware.any())))


def _checked(policy: DrawPolicy) -> DrawPolicy:
    if not policy.space.chooses:
        warn(
            "the rules leave the {side} no choice on a plain hand, so they override {label}.",
            side=policy.space.side,
            label=policy.label,
        )
    return policy


def _warn_of_lost_hands(policy: DrawTable) -> None:
    """Of a solution for other rules, in which these hands were not special."""
    space = policy.space
    drawn = policy.chances.reshape(-1, len(PAIRS)).any(axis=0)
    pairs = np.flatnonzero(drawn & (space.special & space.pairs_dealt).ravel())
    if lost := {space.special_names[at] or "": PAIRS[at] for at in pairs}:
        names = (f"{SPECIAL_NAMES.get(name, name)} ({a}-{b})" for name, (a, b) in lost.items())
        warn(
            "the {side}'s {label} draws on {names}, and so throws away a special hand. To keep "
            "it, solve these rules.",
            side=space.side,
            label=policy.label,
            names=listed(names, "and"),
        )
