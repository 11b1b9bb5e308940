"""Policies that see the whole table: marking them, asking them, and checking their answers."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial, update_wrapper
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oichokabu.game.hands import Side
from oichokabu.game.rules import MAX_COLUMNS, MAX_POINTS, Rules
from oichokabu.inputs.errors import InputError, line_name, located, shown
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import whole_number
from oichokabu.strategy.functions import described, function_label
from oichokabu.strategy.table_view import TableView

MAX_MEMORY = 1000

Mask = NDArray[np.bool_]


class Vectorized:
    """A function of a `TableView`. `memory` is None unless it asked for a history."""

    most_bets = MAX_COLUMNS  # in a round
    settings: tuple[object, ...] = ()  # all else that decides its answers

    def __init__(self, function: Callable[..., Any], memory: int | None) -> None:
        update_wrapper(self, function, updated=())
        self.function, self.memory, self.__name__ = function, memory, function_label(function)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **named)

    def seated(self, rules: Rules, side: Side) -> Self:
        """Ready to be asked at such a table."""
        return self

    def chances(self, view: TableView, kept: Mask, bets: Mask | None = None) -> NDArray[Any]:
        """Of drawing, by row. One for each [row, player, column] will do if `bets` marks those.

        In the `kept` rows he holds a special hand, and stands unless the function read that.
        """
        shapes: list[tuple[int, ...]] = [(len(view),), *([] if bets is None else [bets.shape])]
        chances = self._answer(view, shapes, say("a chance of drawing for each row"))
        if bets is not None and chances.ndim > 1:
            chances = np.where(bets, chances, False)
        if chances.dtype != bool and not (fit := (chances >= 0) & (chances <= 1)).all():
            raise self._refusal(view, chances[~fit][0], say("True, False, or chances from 0 to 1"))
        return chances if "special" in vars(view) else (chances.T * ~kept).T

    def stakes(self, view: TableView, columns: int) -> NDArray[np.signedinteger[Any]]:
        """By [row, column]."""
        stakes = self._answer(view, [(len(view), columns)], say("stakes as [row, column]"))
        if stakes.dtype.kind == "f" or stakes.min(initial=0) < 0:
            fit = np.isfinite(stakes) & (stakes >= 0) & (stakes == np.floor(stakes))
            if not fit.all():
                raise self._refusal(view, stakes[~fit][0], say("whole stakes, with 0 for no bet"))
        if stakes.max(initial=0) > np.float64(MAX_POINTS):
            stakes = np.minimum(stakes, np.float64(MAX_POINTS))
        return stakes.astype(np.int32)

    def _answer(self, view: Any, shapes: list[tuple[int, ...]], wanted: str) -> NDArray[Any]:
        try:
            given = self.function(view)
        except (Exception, SystemExit) as error:
            fault = described(error, self._code.co_filename if self._code else None)
            if "read-only" in str(error):
                fault += say(". Only memory can be written, so work on a .copy().")
            raise InputError(f"{self._name}: {fault}") from error
        try:
            answer = np.asarray(given)
        except ValueError:  # rows of unequal length
            answer = np.asarray(None)
        if answer.dtype.kind not in "biuf" or not answer.ndim:
            raise self._refusal(view, " ".join(shown(given).split()), wanted)
        if answer.shape not in shapes:
            raise self._refusal(
                view,
                say("the shape {shape}", shape=answer.shape),
                say("{wanted}, here {shapes}", wanted=wanted, shapes=shapes[0]),
            )
        return answer

    def _refusal(self, view: Any, given: object, wanted: str) -> InputError:
        return InputError(
            "{name}: {returns_at}it gave {given}. Return {wanted}.",
            name=self._name,
            returns_at=self._returns_at(view),
            given=given,
            wanted=wanted,
        )

    def _returns_at(self, view: Any) -> str:
        """Ask once more, and watch which line it leaves by."""
        code, lines, before = self._code, [], sys.getprofile()

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and frame.f_code is code:
                lines.append(f"{line_name(frame.f_lineno)}: ")

        sys.setprofile(watch)
        try:
            with suppress(Exception):
                self.function(view)
        finally:
            sys.setprofile(before)
        return "".join(lines[-1:])

    @property
    def _code(self) -> CodeType | None:
        function = getattr(self.function, "func", self.function)
        while isinstance(function, Vectorized):
            function = function.function
        return getattr(function, "__code__", None) or getattr(
            type(function).__call__, "__code__", None
        )

    @property
    def _name(self) -> str:
        file = Path(self._code.co_filename).name if self._code else ""
        in_a_file = (
            file.endswith(".py") and not file[:-3].isdigit()
        )  # a notebook's cells are numbers
        return f"{file}:{self.__name__}" if in_a_file else self.__name__


@overload
def vectorized(
    function: Callable[[TableView], ArrayLike], *, memory: int | None = None
) -> Vectorized: ...


@overload
def vectorized(
    *, memory: int | None = None
) -> Callable[[Callable[..., ArrayLike]], Vectorized]: ...


def vectorized(function: Callable[..., Any] | None = None, *, memory: int | None = None) -> Any:
    """Mark a policy that is handed a `TableView`, and answers for all its rows at once.

    As a player or dealer it returns chances of drawing, and as a bet whole stakes by [row, column].
    `memory=K` gives each table a history, and each seat K numbers of its own to keep.
    """
    if memory is not None:
        with located("memory"):
            memory = whole_number(memory, 0, MAX_MEMORY)
    if function is None:
        return partial(vectorized, memory=memory)
    if not callable(function):
        raise InputError(
            "vectorized: {function} is no function. For a memory, write memory=K.",
            function=shown(function),
        )
    return Vectorized(function, memory)


def as_vectorized(function: object) -> Vectorized | None:
    """`functools.partial` of one is one too."""
    if isinstance(function, partial) and isinstance(function.func, Vectorized):
        own = copy(function.func)
        own.function, own.__name__ = function, function_label(function)
        return own
    return function if isinstance(function, Vectorized) else None


@contextmanager
def table_view(rows: int, read: Callable[[str], Any]) -> Iterator[TableView]:
    """Afterwards it keeps only the fields that were read."""
    view = TableView(rows, read)
    try:
        yield view
    finally:
        vars(view)["_read"] = None
