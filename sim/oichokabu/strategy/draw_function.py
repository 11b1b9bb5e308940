"""A Python draw policy, asked once about every view and kept as a table."""

from decimal import Decimal
from numbers import Real
from typing import NamedTuple

import numpy as np

from oichokabu.inputs.errors import InputError, shown
from oichokabu.inputs.messages import say
from oichokabu.strategy.functions import Function, Watched, ask, check_repeatable
from oichokabu.strategy.space import Chances, Space, View


class Answers(NamedTuple):
    """A function's chance of drawing in each free decision, with NaN elsewhere."""

    chances: Chances
    reads_special: bool


def tabulate(function: Function, space: Space, *, yes_or_no: bool = False) -> Answers:
    """With `yes_or_no` the function picks out views, and no answer in between is taken.

    `other_field` multiplies the views by hundreds and few functions read it, so each decision is
    first put with one possible `other_field`, and with the rest only if the function looked.
    """
    watched, answer_in = Watched(space.view_type), _yes_or_no if yes_or_no else _chance
    decisions = [tuple(each) for each in np.argwhere(space.free.any(axis=0)).tolist()]
    some_field, ever_read = space.free.argmax(axis=0), set[str]()
    if hasattr(function, "cache_clear"):  # or its earlier answers would hide what it reads
        function.cache_clear()

    def probe(decision: tuple[int, ...], field: int | None = None) -> float:
        index = (int(some_field[decision]) if field is None else field, *decision)
        view = space.view(index, watched.view_type)
        watched.read.clear()
        answer = answer_in(function, view)
        ever_read.update(watched.read)
        return answer

    answers, field_aware = [], []
    for decision in decisions:
        answers.append(probe(decision))
        if "other_field" in watched.read:
            field_aware.append(decision)
    mixing = say("To mix, return the chance of drawing, such as 0.5.")
    remedy = say("Answer from the view alone.") if yes_or_no else mixing
    check_repeatable(lambda at: probe(decisions[at]), answers, remedy)

    chances = np.full(space.shape if field_aware else (1, *space.shape[1:]), np.nan)
    by_field, free = np.moveaxis(chances, 0, -1), np.moveaxis(space.free, 0, -1)
    for decision, answer in zip(decisions, answers, strict=True):
        by_field[decision] = answer
    for decision in field_aware:
        possible = np.flatnonzero(free[decision]).tolist()
        by_field[decision][possible] = [
            probe(decision, field)
            if space.special[decision[-2:]]  # watching is slow, and matters only here
            else answer_in(function, space.view((field, *decision)))
            for field in possible
        ]
    return Answers(chances, "special" in ever_read)


def _yes_or_no(function: Function, view: View) -> float:
    if isinstance(answer := ask(function, view), bool | np.bool_):
        return float(answer)
    raise InputError(
        "the function gave {answer} for {view}. Return True or False.",
        answer=shown(answer),
        view=view,
    )


def _chance(function: Function, view: View) -> float:
    answer = ask(function, view)
    if isinstance(answer, int | float | np.bool_ | Real | Decimal) and 0 <= float(answer) <= 1:
        return float(answer)
    raise InputError(
        "the function gave {answer} for {view}. Return True to draw, False to stand, or a chance "
        "from 0 to 1.",
        answer=shown(answer),
        view=view,
    )
