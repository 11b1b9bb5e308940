"""Bet rules: fixed columns, or a column picked from what is on the table."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.views import BetView
from oichokabu.inputs.errors import InputError, located, shown, suggestion
from oichokabu.inputs.typed import items, keyword, whole_number
from oichokabu.policy.bet_space import BetSpace
from oichokabu.policy.forms import BetPolicy
from oichokabu.policy.functions import (
    Function,
    Watched,
    ask,
    check_repeatable,
    function_file,
    function_label,
    loaded_function,
    policy_text,
)
from oichokabu.policy.space import Floats

NO_BET = 0
# Added to a column that is his best, but on which he would rather not bet.
RELUCTANT = 8
# The `bet_weights` of a bet on any column, without looking.
BLIND = np.ones((1, 1, 1))

BEST, BEST_FREE, BEST_OR_PASS = _SOLVED = "best", "best-free", "best-or-pass"
_FORMS = ("column:1", "column:1,3", "all", "prefer:1,4,10", *_SOLVED, "FILE.py:NAME")
# Columns whose values agree to this many decimals are equal, but for rounding.
_VALUE_DECIMALS = 12


@dataclass(frozen=True)
class FixedBet:
    """The same columns every round: a blind bet."""

    label: str
    columns: tuple[int, ...]
    solved: bool = False

    def __call__(self, view: BetView) -> tuple[int, ...]:
        return self.columns

    if_he_must = __call__


@dataclass(frozen=True, eq=False)
class PickedBet:
    """One column or `NO_BET`, as [columns taken, view]. One row serves if it ignores those."""

    label: str
    space: BetSpace
    picks: NDArray[np.uint8]
    solved: bool = False

    def __call__(self, view: BetView) -> tuple[int, ...]:
        return (pick,) if NO_BET < (pick := self._pick(view)) < RELUCTANT else ()

    def if_he_must(self, view: BetView) -> tuple[int, ...]:
        return () if (pick := self._pick(view)) == NO_BET else (pick % RELUCTANT,)

    def _pick(self, view: BetView) -> int:
        taken, number = self.space.numbers(view)
        return int(self.picks[taken % len(self.picks), number])


BetRule = FixedBet | PickedBet


def bet_rule(policy: BetPolicy, space: BetSpace, folder: Path = Path()) -> BetRule | str:
    """A bet rule's table, or its name if it must be solved. Relative paths start from `folder`."""
    if callable(policy):
        with located(label := function_label(policy)):
            return _from_function(label, policy, space)
    text = policy_text(policy, _FORMS)
    kind, _, arguments = (part.strip() for part in keyword(text).partition(":"))
    if keyword(text) == "all":
        return FixedBet("all", tuple(range(1, space.columns + 1)))
    if kind in ("column", "prefer"):
        with located(shown(text)):
            highest = space.columns if kind == "column" else max(CARD_VALUES)
            numbers = [whole_number(item, 1, highest) for item in items(arguments)]
            if len(set(numbers)) < len(numbers):
                raise InputError("a number is there twice. List each once.")
        label = f"{kind}:{','.join(map(str, numbers))}"
        if kind == "column":
            return FixedBet(label, tuple(sorted(numbers)))
        return _picking(label, space, _preferred(numbers, space))
    if keyword(text) in _SOLVED:
        return keyword(text)
    if source := function_file(text):
        path, name = folder / source[0], source[1]
        with located(path), loaded_function(path, name) as function:
            return _from_function(f"{path.name}:{name}", function, space)
    raise InputError(f"unknown bet {shown(text)}. {suggestion(keyword(text), _FORMS)}")


def best_columns(label: str, space: BetSpace, values: Floats) -> BetRule:
    """Back the leftmost column of the highest value. `values` has the space's `bet_shape`."""
    by_column = np.nan_to_num(values).round(_VALUE_DECIMALS).ravel()[space.bet_numbers]
    picks = _highest(by_column, space, free_only=label == BEST_FREE)
    if label == BEST_OR_PASS:
        picks[np.take_along_axis(by_column, picks - 1, axis=0) <= 0] += RELUCTANT
    return replace(_picking(label, space, picks), solved=True)


def _highest(
    by_column: NDArray[Any], space: BetSpace, *, free_only: bool = False
) -> NDArray[np.uint8]:
    """The leftmost of equals; among the free columns, if he must or would and there are any."""
    closed = space.is_taken if free_only or not space.shared else space.is_taken[:1]
    open_columns = (np.flatnonzero(~each | each.all()) for each in closed)
    return np.array([each[by_column[each].argmax(axis=0)] + 1 for each in open_columns], np.uint8)


def _picking(label: str, space: BetSpace, picks: NDArray[np.uint8]) -> BetRule:
    """A rule that always picks the same column is a blind bet, and must be reported as one."""
    possible = picks[:, space.possible]
    if NO_BET < possible.min() == possible.max() < RELUCTANT:
        return FixedBet(label, (int(possible.min()),))
    return PickedBet(label, space, picks[:1] if (possible == possible[0]).all() else picks)


def _preferred(cards: list[int], space: BetSpace) -> NDArray[np.uint8]:
    """With no listed card to be had, all columns are equal."""
    liking = np.zeros(max(CARD_VALUES) + 1, np.uint8)
    liking[cards] = range(len(cards), 0, -1)
    return _highest(liking[space.field], space)


def _from_function(label: str, function: Function, space: BetSpace) -> BetRule:
    """Few functions read `taken`, so a view is put with each only if the function looked."""
    columns: list[object] = list(range(1, space.columns + 1))
    watched = Watched(BetView, "taken")

    def pick(at: int, taken: int = 0) -> int:
        view = space.view(space.possible[at], taken, watched.view_type)
        watched.looked = False
        answer = ask(function, view)
        if answer is None:
            return NO_BET
        is_number = isinstance(answer, int | np.integer) and not isinstance(answer, bool)
        if is_number and answer in columns:
            return columns.index(answer) + 1
        raise InputError(
            f"the function gave {shown(answer)} for {view}. "
            f"Return a column from 1 to {space.columns}, or None for no bet."
        )

    picks = np.full((len(space.is_taken), space.cards.shape[1]), NO_BET, np.uint8)
    # Where a column takes one bet and none is free, he has nothing to be asked.
    asked = range(1, len(picks) - (not space.shared))
    for at, number in enumerate(space.possible.tolist()):
        picks[:, number] = pick(at)
        if watched.looked:
            picks[asked, number] = [pick(at, taken) for taken in asked]
    check_repeatable(
        pick, picks[0, space.possible].tolist(), "Pick the column from the view alone."
    )
    return _picking(label, space, picks)
