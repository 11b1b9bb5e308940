"""A trained agent as a policy: a vectorized one, which speaks in observations and actions."""

from collections.abc import Callable
from copy import copy
from functools import cache, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oichokabu.game.hands import Side
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import Listed
from oichokabu.strategy.actions import (
    DRAW,
    MASK,
    Actions,
    LazyObservations,
    Reader,
    facing,
    names_observed,
    read_stakes,
)
from oichokabu.strategy.space import Mask, Wholes
from oichokabu.strategy.table_view import TableView
from oichokabu.strategy.vectorized import Vectorized


class Agent(Vectorized):
    """It is asked just what the environments would ask, so it decides on special hands too."""

    most_bets = 1
    _actions: Actions
    _per_hand: bool

    def __init__(
        self, function: Callable[..., Any], stakes: tuple[int, ...], history: bool
    ) -> None:
        super().__init__(function, 0 if history else None)
        self.settings, self._stakes = ("agent", stakes), stakes

    def seated(self, rules: Rules, side: Side) -> Self:
        own = copy(self)
        with located(self.__name__):
            own._actions = Actions.at(rules, self._stakes)
        own._per_hand = side == "dealer" and rules.dealer.showdown == "per-hand"
        return own

    def chances(self, view: TableView, kept: Mask, bets: Mask | None = None) -> NDArray[Any]:
        read: Reader = partial(getattr, view)
        if bets is None:
            if self._per_hand:  # against a lone bet, as a table is being made
                read = facing(read, lambda: view.stakes.sum(axis=1).argmax(axis=1) + 1)
            return self._draws(read, len(view))
        rows, columns = np.nonzero(bets.any(axis=1))
        draws = np.zeros(bets.shape, bool)
        by_column = facing(lambda name: read(name)[rows], lambda: columns + 1)
        draws[rows, :, columns] = self._draws(by_column, len(rows))[:, None]
        return draws & bets

    def stakes(self, view: TableView, columns: int) -> Wholes:
        @cache
        def mask() -> NDArray[np.int8]:
            shared = self._actions.rules.table.shared_columns
            taken = np.zeros((len(view), columns), bool) if shared else view.stakes.any(axis=1)
            return self._actions.of_bet(np.asarray(taken))

        column, stake = self._actions.bets(self._acts(partial(getattr, view), len(view), mask))
        return np.asarray((column[:, None] == np.arange(1, columns + 1)) * stake[:, None])

    def _draws(self, read: Reader, rows: int) -> Mask:
        free = np.ones(rows, bool)  # or he would not be asked
        return np.asarray(self._acts(read, rows, lambda: self._actions.of_draw(free, free)) == DRAW)

    def _acts(self, read: Reader, rows: int, mask: Callable[[], NDArray[np.int8]]) -> Wholes:
        def observed(name: str) -> Any:
            return mask().copy() if name == MASK else self._actions.observed(name, read, rows)

        observations = LazyObservations(names_observed(history=self.memory is not None), observed)
        wanted = say(
            "an array with an action from 0 to {last} for each row", last=self._actions.count - 1
        )
        actions = self._answer(observations, [(rows,)], wanted)
        if not (known := self._actions.are_known(actions)).all():
            raise self._refusal(observations, actions[~known][0], wanted)
        return self._actions.allowed(actions, mask())


def agent(
    function: Callable[[dict[str, Any]], ArrayLike],
    *,
    stakes: Listed | None = None,
    history: bool = False,
) -> Agent:
    """Make a trained agent into a `player`, `dealer` or `bet` for any command.

    `function` takes a batch of the environments' observations, and returns an action for each.
    Give the `stakes` that it was trained with, and `history=True` if its episodes were sittings.
    """
    if not callable(function):
        raise InputError(
            "agent: {function} is no function. Give one that turns observations into actions.",
            function=shown(function),
        )
    return Agent(function, read_stakes(stakes), history)
