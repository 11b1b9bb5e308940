"""Bet rules: fixed columns, or a column picked from what is on the table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import OWN_STAKE, Wishes
from oichokabu.game.views import BetView
from oichokabu.inputs.errors import InputError, located, shown, suggestion
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import items, keyword, whole_number
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.counts import COUNTING, Weights, worth
from oichokabu.strategy.forms import BetPolicy
from oichokabu.strategy.functions import (
    Function,
    Watched,
    ask,
    check_repeatable,
    function_file,
    function_label,
    loaded_function,
    policy_text,
)
from oichokabu.strategy.space import Floats
from oichokabu.strategy.vectorized import Vectorized, as_vectorized

NO_BET = 0
# Added to a column that is his best, but on which he would rather not bet.
RELUCTANT = 8
# The `bet_weights` of a bet on any column, without looking.
BLIND = np.ones((1, 1, 1))

BEST, BEST_FREE, BEST_OR_PASS = "best", "best-free", "best-or-pass"
_SOLVED = BEST, BEST_FREE, BEST_OR_PASS, COUNTING
_FORMS = ("column:1", "column:1,3", "all", "prefer:1,4,10", *_SOLVED, "FILE.py:NAME")
# Columns whose values agree to this many decimals are equal, but for rounding.
_VALUE_DECIMALS = 12


class Slot(NamedTuple):
    """A place for one bet, as [columns taken, view], with length 1 along either that it ignores."""

    columns: NDArray[np.uint8]  # or NO_BET
    stakes: NDArray[np.int32]

    @classmethod
    def always(cls, column: int, stake: int = OWN_STAKE) -> "Slot":
        return cls(np.full((1, 1), column, np.uint8), np.full((1, 1), stake, np.int32))

    @property
    def has_one_stake(self) -> bool:
        return self.stakes.size == 1 and bool(self.stakes.item())


@dataclass(frozen=True)
class FixedBet:
    """The same columns every round: a blind bet."""

    label: str
    columns: tuple[int, ...]
    solved: bool = False

    def __call__(self, view: BetView) -> Wishes:
        return dict.fromkeys(self.columns, OWN_STAKE)

    @property
    def slots(self) -> list[Slot]:
        return list(map(Slot.always, self.columns))


@dataclass(frozen=True, eq=False)
class PickedBet:
    """One column or `NO_BET`, as [columns taken, view]. One row serves if it ignores those."""

    label: str
    space: BetSpace
    picks: NDArray[np.uint8]
    solved: bool = False

    def __call__(self, view: BetView) -> Wishes:
        return _wishes_at(self.slots, *self.space.numbers(view))

    @cached_property
    def slots(self) -> list[Slot]:
        if not (reluctant := self.picks > RELUCTANT).any():
            return [Slot.always(NO_BET)._replace(columns=self.picks)]
        return [Slot(self.picks % RELUCTANT, np.where(reluctant, np.int32(0), np.int32(OWN_STAKE)))]


@dataclass(frozen=True, eq=False)
class StakedBet:
    """Any columns, each with a stake of its own. The first slot holds the leftmost."""

    label: str
    space: BetSpace
    slots: list[Slot]
    solved: bool = False

    def __call__(self, view: BetView) -> Wishes:
        return _wishes_at(self.slots, *self.space.numbers(view))


@dataclass(frozen=True, eq=False)
class AskedBet:
    """A vectorized function, which is asked as the rounds are played. It may back every column."""

    label: str
    function: Vectorized
    slots: list[Slot]
    solved: bool = False

    def __call__(self, view: BetView) -> Wishes:
        return {}


@dataclass(frozen=True, eq=False)
class CountedBet:
    """The open column that a count makes worth most, and the leftmost of equals."""

    label: str
    weights: Weights  # [dealer's open card, field card, ...]
    stakes: NDArray[np.int32]  # [whether it is worth more than 0, field card]
    solved: bool = True

    def __call__(self, view: BetView) -> Wishes:
        return {}

    @property
    def slots(self) -> list[Slot]:
        return [Slot.always(1, self.stakes.max())]

    def wishes(self, view: BetView, seen: Counter[int], *, shared: bool) -> Wishes:
        by_card = self.weights[(view.dealer_first or 1) - 1]
        worths = {
            column: worth(by_card[card - 1], seen)
            for column, card in enumerate(view.field, 1)
            if shared or column not in view.taken
        }
        if not worths:
            return {}
        best = max(worths, key=worths.__getitem__)
        return {best: int(self.stakes[int(worths[best] > 0), view.field[best - 1] - 1])}


BetRule = FixedBet | PickedBet | StakedBet | AskedBet | CountedBet


def _wishes_at(slots: list[Slot], taken: int, view: int) -> Wishes:
    found = (
        [int(each[taken % len(each), view % each.shape[1]]) for each in slot] for slot in slots
    )
    return {column: stake for column, stake in found if column != NO_BET}


def slots_of(stakes: NDArray[Any]) -> list[Slot]:
    """From stakes as [..., column]: each bet in turn from the left. There is always one slot."""
    backed, slots = stakes != 0, list[Slot]()
    while not slots or backed.any():
        first = backed.argmax(axis=-1)[..., None]
        columns = (first[..., 0] + 1) * backed.any(axis=-1)
        found = np.take_along_axis(stakes, first, -1)[..., 0] * (columns != NO_BET)
        slots.append(Slot(columns.astype(np.uint8), found.astype(np.int32)))
        np.put_along_axis(backed, first, False, -1)
    return slots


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
    raise InputError(
        "unknown bet {text}. {suggestion}",
        text=shown(text),
        suggestion=suggestion(keyword(text), _FORMS),
    )


def best_columns(label: str, space: BetSpace, values: Floats) -> BetRule:
    """Back the leftmost column of the highest value. `values` has the space's `bet_shape`."""
    worth = by_column(space, values)
    picks = _highest(worth, space, free_only=label == BEST_FREE)
    if label == BEST_OR_PASS:
        picks[np.take_along_axis(worth, picks - 1, axis=0) <= 0] += RELUCTANT
    return replace(_picking(label, space, picks), solved=True)


def by_column(space: BetSpace, values: Floats) -> Floats:
    """Values of the space's `bet_shape`, as [column, view]."""
    return np.nan_to_num(values).round(_VALUE_DECIMALS).ravel()[space.bet_numbers]


def _highest(
    liking: NDArray[Any], space: BetSpace, *, free_only: bool = False
) -> NDArray[np.uint8]:
    """The leftmost of equals; among the free columns, if he must or would and there are any."""
    closed = space.is_taken if free_only or not space.shared else space.is_taken[:1]
    open_columns = (np.flatnonzero(~each | each.all()) for each in closed)
    return np.array([each[liking[each].argmax(axis=0)] + 1 for each in open_columns], np.uint8)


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
    if vectorized := as_vectorized(function):
        return AskedBet(label, vectorized, [Slot.always(at + 1) for at in range(space.columns)])
    watched, orders = Watched(BetView), {(0,) * space.columns: 0}
    widths = [1]  # the columns that each order can back. One who passes may be made to bet

    def order(at: int, taken: int = 0) -> int:
        view = space.view(space.possible[at], taken, watched.view_type)
        watched.read.clear()
        if (stakes := _stakes_in(ask(function, view), view)) not in orders:
            orders[stakes] = len(orders)
            widths.append(len(stakes) - stakes.count(0))
        return orders[stakes]

    answers = np.zeros((len(space.is_taken), space.cards.shape[1]), np.int32)
    # Where a column takes one bet and none is free, he has nothing to be asked.
    asked = sorted(range(1, len(answers) - (not space.shared)), key=int.bit_count)
    for at, number in enumerate(space.possible.tolist()):
        answers[:, number] = order(at)
        widest = widths[answers[0, number]]
        for taken in asked if "taken" in watched.read else ():
            if taken.bit_count() <= space.earlier * widest:  # or the others cannot have so many
                answers[taken, number] = order(at, taken)
                widest = max(widest, widths[answers[taken, number]])
    check_repeatable(order, answers[0, space.possible].tolist(), say("Bet from the view alone."))
    stakes = np.array(list(orders))
    slots = slots_of(stakes)
    if stakes.max() <= 0:
        return _picking(label, space, slots[0].columns[answers])
    answers = answers[:1] if (answers == answers[0]).all() else answers
    return StakedBet(
        label, space, [Slot(each.columns[answers], each.stakes[answers]) for each in slots]
    )


def _stakes_in(answer: object, view: BetView) -> tuple[int, ...]:
    """A function's answer, as a stake on each column."""
    columns = range(1, len(view.field) + 1)
    if answer is None or (_is_column(answer) and answer in columns):
        return tuple(OWN_STAKE * int(each == answer) for each in columns)
    if isinstance(answer, Mapping) and all(_is_column(each) and each in columns for each in answer):
        stakes = [answer.get(each, 0) for each in columns]
        if all(
            isinstance(each, Real | np.bool_) and float(each) >= 0 and float(each).is_integer()
            for each in stakes
        ):
            return tuple(min(int(each), MAX_POINTS) for each in stakes)
    raise InputError(
        "the function gave {answer} for {view}. Return a column from 1 to {columns}, or None for "
        "no bet, or whole stakes from 0 up by column, as in {{1: 30}}.",
        answer=shown(answer),
        view=view,
        columns=columns[-1],
    )


def _is_column(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
