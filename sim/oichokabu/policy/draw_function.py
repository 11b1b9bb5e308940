"""A Python draw policy, asked once about every view and kept as a table."""

from decimal import Decimal
from numbers import Real

import numpy as np

from oichokabu.inputs.errors import InputError, shown
from oichokabu.inputs.messages import say
from oichokabu.policy.functions import Function, Watched, ask, check_repeatable
from oichokabu.policy.space import Chances, Space, View


def tabulate(function: Function, space: Space, *, yes_or_no: bool = False) -> Chances:
    """The function's chance of drawing in each free decision; NaN elsewhere.

    With `yes_or_no` the function picks out views, and no answer in between is taken.

    `other_field` multiplies the views by hundreds and few functions read it, so each decision is
    first put with one possible `other_field`, and with the rest only if the function looked.
    """
    watched, read = Watched(space.view_type, "other_field"), _yes_or_no if yes_or_no else _chance
    decisions = [tuple(each) for each in np.argwhere(space.free.any(axis=0)).tolist()]
    some_field = space.free.argmax(axis=0)

    def probe(at: int) -> float:
        view = space.view((int(some_field[decisions[at]]), *decisions[at]), watched.view_type)
        watched.looked = False
        return read(function, view)

    answers, field_aware = [], []
    for at, decision in enumerate(decisions):
        answers.append(probe(at))
        if watched.looked:
            field_aware.append(decision)
    mixing = say("To mix, return the chance of drawing, such as 0.5.")
    check_repeatable(probe, answers, say("Answer from the view alone.") if yes_or_no else mixing)

    chances = np.full(space.shape if field_aware else (1, *space.shape[1:]), np.nan)
    by_field, free = np.moveaxis(chances, 0, -1), np.moveaxis(space.free, 0, -1)
    for decision, answer in zip(decisions, answers, strict=True):
        by_field[decision] = answer
    for decision in field_aware:
        possible = np.flatnonzero(free[decision]).tolist()
        views = [space.view((field, *decision)) for field in possible]
        by_field[decision][possible] = [read(function, view) for view in views]
    return chances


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
