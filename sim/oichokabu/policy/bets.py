"""Bet rules: fixed columns, or a column picked from what is on the table."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES, COPIES
from oichokabu.game.rules import Rules
from oichokabu.game.views import BetView, other_fields
from oichokabu.inputs.errors import InputError, located, shown, suggestion
from oichokabu.inputs.typed import items, keyword, whole_number
from oichokabu.policy.forms import BetPolicy
from oichokabu.policy.functions import (
    Function,
    ask,
    check_repeatable,
    function_file,
    function_label,
    loaded_function,
    policy_text,
)
from oichokabu.policy.space import Floats

NO_BET = 0
# The `bet_weights` of a bet on a fixed column.
BLIND = np.ones((1, 1, 1))

BEST, BEST_OR_PASS = "best", "best-or-pass"
_FORMS = ("column:1", "column:1,3", "all", "prefer:1,4,10", BEST, BEST_OR_PASS, "FILE.py:NAME")
# Columns whose values agree to this many decimals are equal, but for rounding.
_VALUE_DECIMALS = 12


class BetSpace:
    """Every `BetView`, numbered by reading its cards, less 1 each, as decimal digits.

    The dealer's first card leads where it is open; the field follows in column order.
    """

    def __init__(self, rules: Rules) -> None:
        self.columns = rules.table.columns
        self._other_fields = other_fields(rules)
        self.shape = (len(CARD_VALUES),) * (self.columns + (rules.dealer.first_card == "open"))

    @cached_property
    def cards(self) -> NDArray[np.uint8]:
        """The cards of each view, as [card, view]."""
        return np.indices(self.shape, np.uint8).reshape(len(self.shape), -1) + np.uint8(1)

    @cached_property
    def possible(self) -> NDArray[np.intp]:
        """The numbers of the views that one deck can deal."""
        copies = np.array(
            [(self.cards == card).sum(axis=0, dtype=np.uint8) for card in CARD_VALUES]
        )
        return np.flatnonzero(copies.max(axis=0) <= COPIES)

    @cached_property
    def other_field(self) -> NDArray[np.uint16]:
        """The number of the field cards beside each column, as [column, field]."""
        number_of = {cards: number for number, cards in enumerate(self._other_fields)}
        others = product(CARD_VALUES, repeat=self.columns - 1)
        grid = np.array([number_of[tuple(sorted(cards))] for cards in others], np.uint16)
        field = self.shape[-self.columns :]
        beside = (np.expand_dims(grid.reshape(field[1:]), column) for column in range(self.columns))
        return np.array([np.broadcast_to(each, field).ravel() for each in beside])

    @cached_property
    def bet_shape(self) -> tuple[int, int, int]:
        """Of tables by [other field, dealer's open card, field card]: one bet, as it is seen."""
        ranks = len(CARD_VALUES)
        return len(self._other_fields), ranks ** (len(self.shape) - self.columns), ranks

    @cached_property
    def bet_numbers(self) -> NDArray[np.intp]:
        """Where a bet on each [column, view] stands in a table of `bet_shape`."""
        open_card, field = np.divmod(np.arange(self.cards.shape[1]), self.other_field.shape[1])
        index = self.other_field[:, field], open_card, self.cards[-self.columns :] - 1
        return np.asarray(np.ravel_multi_index(index, self.bet_shape))

    def view(self, number: int) -> BetView:
        cards = self.cards[:, number].tolist()
        return BetView(
            tuple(cards[-self.columns :]), cards[0] if len(cards) > self.columns else None
        )

    def number(self, view: BetView) -> int:
        cards = view.field if view.dealer_first is None else (view.dealer_first, *view.field)
        return int(np.ravel_multi_index(tuple(card - 1 for card in cards), self.shape))


@dataclass(frozen=True)
class FixedBet:
    """The same columns every round: a blind bet."""

    label: str
    columns: tuple[int, ...]
    solved: bool = False

    def __call__(self, view: BetView) -> tuple[int, ...]:
        return self.columns


@dataclass(frozen=True, eq=False)
class PickedBet:
    """One column, or `NO_BET`, for each view."""

    label: str
    space: BetSpace
    picks: NDArray[np.uint8]
    solved: bool = False

    def __call__(self, view: BetView) -> tuple[int, ...]:
        column = int(self.picks[self.space.number(view)])
        return () if column == NO_BET else (column,)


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
    if keyword(text) in (BEST, BEST_OR_PASS):
        return keyword(text)
    if source := function_file(text):
        path, name = folder / source[0], source[1]
        with located(path), loaded_function(path, name) as function:
            return _from_function(f"{path.name}:{name}", function, space)
    raise InputError(f"unknown bet {shown(text)}. {suggestion(keyword(text), _FORMS)}")


def best_columns(label: str, space: BetSpace, values: Floats) -> BetRule:
    """Back the leftmost column of the highest value. `values` has the space's `bet_shape`."""
    by_column = np.nan_to_num(values).round(_VALUE_DECIMALS).ravel()[space.bet_numbers]
    picks = by_column.argmax(axis=0) + 1
    if label == BEST_OR_PASS:
        picks[by_column.max(axis=0) <= 0] = NO_BET
    return replace(_picking(label, space, picks.astype(np.uint8)), solved=True)


def bet_weights(bet: BetRule) -> Floats:
    """How many times as often as a blind bet this rule makes each bet of the `bet_shape`."""
    if isinstance(bet, FixedBet):
        return BLIND
    numbers, size = bet.space.bet_numbers, prod(bet.space.bet_shape)
    betting = np.flatnonzero(bet.picks != NO_BET)
    picked = np.bincount(numbers[bet.picks[betting] - 1, betting], minlength=size)
    return np.asarray(picked / np.bincount(numbers[0])).reshape(bet.space.bet_shape)


def _picking(label: str, space: BetSpace, picks: NDArray[np.uint8]) -> BetRule:
    """A rule that always picks the same column is a blind bet, and must be reported as one."""
    columns = np.unique(picks[space.possible]).tolist()
    if len(columns) == 1 and columns != [NO_BET]:
        return FixedBet(label, tuple(columns))
    return PickedBet(label, space, picks)


def _preferred(cards: list[int], space: BetSpace) -> NDArray[np.uint8]:
    place_in_list = np.full(max(CARD_VALUES) + 1, len(cards), np.uint8)
    place_in_list[cards] = range(len(cards))
    # argmin takes the leftmost of equals, which is column 1 when no listed card is there.
    leftmost_best = place_in_list[space.cards[-space.columns :]].argmin(axis=0)
    return np.asarray(leftmost_best + 1, np.uint8)


def _from_function(label: str, function: Function, space: BetSpace) -> BetRule:
    columns: list[object] = list(range(1, space.columns + 1))

    def pick(at: int) -> int:
        view = space.view(space.possible[at])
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

    answers = [pick(at) for at in range(len(space.possible))]
    check_repeatable(pick, answers, "Pick the column from the view alone.")
    picks = np.full(space.cards.shape[1], NO_BET, np.uint8)
    picks[space.possible] = answers
    return _picking(label, space, picks)
