"""Bet rules by name or function."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES
from oichokabu.inputs.errors import InputError, located, shown, suggestion
from oichokabu.inputs.typed import items, keyword, whole_number
from oichokabu.strategy.bet_function import BetFunction
from oichokabu.strategy.bet_policy import RELUCTANT, BetRule, BetTable, LiveBet, Slot, slots_of
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.counts import COUNTING
from oichokabu.strategy.forms import BetPolicy
from oichokabu.strategy.functions import (
    Function,
    function_file,
    function_label,
    in_file,
    loaded_function,
    policy_text,
)
from oichokabu.strategy.sayings.files import sayings_named
from oichokabu.strategy.sayings.policies import PROVERBS, bets_by
from oichokabu.strategy.space import Floats, Space
from oichokabu.strategy.tabulating import ONE_BETTOR, Bettors, StaysLive, tabled_stakes
from oichokabu.strategy.vectorized import as_vectorized

BEST, BEST_FREE, BEST_OR_PASS = "best", "best-free", "best-or-pass"
_SOLVED = BEST, BEST_FREE, BEST_OR_PASS, COUNTING
_FORMS = (
    "column:1",
    "column:1,3",
    "all",
    "prefer:1,4,10",
    *_SOLVED,
    PROVERBS,
    "FILE.toml",
    "FILE.py:NAME",
)
# Columns whose values agree to this many decimals are equal, but for rounding.
_VALUE_DECIMALS = 12


def bet_rule(
    policy: BetPolicy, space: BetSpace, folder: Path = Path(), bettors: Bettors = ONE_BETTOR
) -> BetRule | BetFunction | str:
    """A bet rule, or its name if it must be solved. Relative paths start from `folder`."""
    if callable(policy):
        label = function_label(policy, unlike=("all", PROVERBS, *_SOLVED))
        return _from_function(label, policy, space, bettors, partial(located, label))
    if sayings := sayings_named(policy, folder):
        sayings.check("bet", Space(space.rules, "player"))
        return bets_by(sayings.entries, space, sayings.label)
    text = policy_text(policy, _FORMS)
    kind, _, arguments = (part.strip() for part in keyword(text).partition(":"))
    if keyword(text) == "all":
        return BetTable.blind(range(1, space.columns + 1), "all")
    if kind in ("column", "prefer"):
        with located(shown(text)):
            highest = space.columns if kind == "column" else max(CARD_VALUES)
            numbers = [whole_number(item, 1, highest) for item in items(arguments)]
            if len(set(numbers)) < len(numbers):
                raise InputError("a number is there twice. List each once.")
        label = f"{kind}:{','.join(map(str, numbers))}"
        if kind == "column":
            return BetTable.blind(sorted(numbers), label)
        return BetTable.picking(label, space, _preferred(numbers, space))
    if keyword(text) in _SOLVED:
        return keyword(text)
    if source := function_file(text):
        path, name = folder / source[0], source[1]
        with located(path), loaded_function(path, name) as function:
            label = f"{path.name}:{name}"
            return _from_function(label, function, space, bettors, partial(in_file, path))
    raise InputError(
        "unknown bet {text}. {suggestion}",
        text=shown(text),
        suggestion=suggestion(keyword(text), _FORMS),
    )


def best_columns(name: str, space: BetSpace, values: Floats) -> BetTable:
    """Back the leftmost column of the highest value. `values` has the space's `bet_shape`."""
    worth = by_column(space, values)
    picks = space.highest(worth, free_only=name == BEST_FREE)
    if name == BEST_OR_PASS:
        picks[np.take_along_axis(worth, picks - 1, axis=0) <= 0] += RELUCTANT
    return replace(BetTable.picking(name, space, picks), solved=name)


def by_column(space: BetSpace, values: Floats) -> Floats:
    """Values of the space's `bet_shape`, as [column, view]."""
    return np.nan_to_num(values).round(_VALUE_DECIMALS).ravel()[space.bet_numbers]


def _preferred(cards: list[int], space: BetSpace) -> NDArray[np.uint8]:
    """With no listed card to be had, all columns are equal."""
    liking = np.zeros(max(CARD_VALUES) + 1, np.uint8)
    liking[cards] = range(len(cards), 0, -1)
    return space.highest(liking[space.field])


def _from_function(
    label: str,
    function: Function,
    space: BetSpace,
    bettors: Bettors,
    asking: Callable[[], AbstractContextManager[object]],
) -> BetRule | BetFunction:
    if not (vectorized := as_vectorized(function)):
        return BetFunction(label, function, space, asking)
    vectorized = vectorized.seated(space.rules, "player")
    try:
        return BetTable(label, slots_of(tabled_stakes(vectorized, space, bettors)[None]), space)
    except StaysLive as why:
        room = [Slot.always(at + 1) for at in range(min(space.columns, vectorized.most_bets))]
        return LiveBet(label, room, vectorized, why_live=str(why))
