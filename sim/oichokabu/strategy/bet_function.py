"""A Python bet function, asked once about every view that it can meet and kept as a table."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import OWN_STAKE
from oichokabu.game.views import BetView
from oichokabu.inputs.errors import InputError, shown
from oichokabu.inputs.messages import say
from oichokabu.strategy.bet_policy import BetTable, Slot, slots_of
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.functions import Function, Watched, ask, check_repeatable

_UNASKED = -1


class BetFunction:
    """What is `taken` hangs on the earlier seats, so it is asked only when they are known."""

    def __init__(
        self,
        label: str,
        function: Function,
        space: BetSpace,
        asking: Callable[[], AbstractContextManager[object]],
    ) -> None:
        """It is only called inside `asking()`."""
        self.label, self.space, self._function, self._asking = label, space, function, asking
        self._watched = Watched(BetView)
        self._orders = {(0,) * space.columns: 0}  # a number for each answer: a stake by column
        self._answers = np.full((len(space.is_taken), space.cards.shape[1]), _UNASKED, np.int32)

    def table(self, met: NDArray[np.bool_]) -> BetTable:
        """`met` is by [columns taken, view]. Any other cell repeats its view's first answer."""
        met, space = met & _cells_to_ask(self.space), self.space
        with self._asking():
            self._ask_about(met)
        first = self._answers[met.argmax(axis=0), np.arange(met.shape[1])] * met.any(axis=0)
        answers, stakes = np.where(met, self._answers, first), np.array(list(self._orders))
        slots = slots_of(stakes)
        if stakes.max() <= 0:
            return BetTable.picking(self.label, space, slots[0].columns[answers])
        answers = answers[:1] if (answers == answers[0]).all() else answers
        slots = [Slot(each.columns[answers], each.stakes[answers]) for each in slots]
        return BetTable(self.label, slots, space)

    def widest(self, met: NDArray[np.bool_]) -> NDArray[np.intp]:
        """By view, the most columns that it backs in these cells. A pass can be made a bet."""
        self.table(met)
        widths = np.maximum(np.count_nonzero(list(self._orders), axis=1), 1)
        return np.asarray((widths[self._answers] * (met & _cells_to_ask(self.space))).max(axis=0))

    def _ask_about(self, met: NDArray[np.bool_]) -> None:
        """Few functions read `taken`, so a view is put with each only if the function looked."""
        asked = []
        for view, taken in np.argwhere((met & (self._answers == _UNASKED)).T).tolist():
            if self._answers[taken, view] == _UNASKED:
                answer = self._answer(view, taken)
                self._answers[taken if "taken" in self._watched.read else ..., view] = answer
                asked.append((view, taken, answer))
        check_repeatable(
            lambda at: self._answer(*asked[at][:2]),
            [answer for *_, answer in asked],
            say("Bet from the view alone."),
        )

    def _answer(self, number: int, taken: int) -> int:
        view = self.space.view(number, taken, self._watched.view_type)
        self._watched.read.clear()
        stakes = _stakes_in(ask(self._function, view), view)
        return self._orders.setdefault(stakes, len(self._orders))


def _cells_to_ask(space: BetSpace) -> NDArray[np.bool_]:
    """The cells in which there is something to ask: the cards can come, and a column is open."""
    cells = np.zeros((len(space.is_taken), space.cards.shape[1]), bool)
    cells[:, space.possible] = space.shared | ~space.is_taken.all(axis=1, keepdims=True)
    return cells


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
