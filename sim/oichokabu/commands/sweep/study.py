"""`sweep`: both house edges over a grid of rules or policies, or over small changes of rule."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd

from oichokabu.commands.sweep.edges import both_edges
from oichokabu.commands.sweep.grid import OPTIONS, Vary, grid_axes
from oichokabu.commands.sweep.rule_changes import changes_table
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import count
from oichokabu.output.setting import policy_label, rules_label
from oichokabu.output.text import Text
from oichokabu.policy.seating import SeatingRequest
from oichokabu.running.options import MAX_ROUNDS, Options
from oichokabu.running.request import read_request, warn_if_carried
from oichokabu.running.result import Plotted
from oichokabu.running.sampler import Sampler

_FEWEST_ROUNDS = 10**4


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Sweep(Plotted):
    """`rows` has a table in each row, and `keys` names its columns that were varied.

    `rounds` and `seed` are None if every figure is exact.
    """

    _ALSO_IN_JSON = ("rows",)
    _TABLES = ("rows",)
    _FIGURES = ("edges",)

    keys: tuple[str, ...]
    rounds: int | None
    seed: int | None
    _rows: pd.DataFrame
    _request: SeatingRequest

    @cached_property
    def rows(self) -> pd.DataFrame:
        if self.keys:
            return self._rows
        return self._rows.assign(words=self._rows["words"].map(self._text.spoken))

    def __repr__(self) -> str:
        return f"Sweep(keys={self.keys}, rows={len(self.rows)})"

    def _held(self, text: Text, brief: bool = False) -> dict[str, str]:
        """The options that were not varied."""
        request = self._request
        policies = {
            "player": request.usual_draw,
            "dealer": request.dealer,
            "bet": request.usual_bet,
        }
        held = {"rules": rules_label(request.rules, text, brief=brief)} | {
            k: policy_label(v) for k, v in policies.items()
        }
        return {name: each for name, each in held.items() if name not in self.keys}

    def _setting(self) -> dict[str, Any]:
        return self._held(Text("en"))

    def _table(self, _name: str) -> pd.DataFrame:
        return self.rows.assign(**self._setting(), seed=self.seed)


def sweep_study(options: Options, vary: Vary, rounds: float | str, *, fairest: bool) -> Sweep:
    request, axes = read_request(options, Sweep._files()), grid_axes(vary)
    if bool(axes) == fairest:
        raise InputError("give either --vary, as in --vary 'ties=[push, dealer]', or --fairest.")
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, _FEWEST_ROUNDS)
    sampler = Sampler.of(options)
    bars = sampler.bars

    if fairest:
        warn_if_carried(request.rules)
        request = request._replace(rules=changed(request.rules, UNIFORM_DECK))

        def edges(new: Rules) -> dict[str, Any]:
            return both_edges(read_request(options.under(new)), sampler, wanted)

        rows = changes_table(request.rules, edges, bars)
    else:
        cells = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        requests, found = [_cell_request(cell, options) for cell in cells], []
        with bars.bar("sweeping", len(cells)) as advance:
            for cell, own in zip(cells, requests, strict=True):
                with located(_place(cell)):
                    found.append(_labels(cell, own) | both_edges(own, sampler, wanted))
                advance(1)
        rows = pd.DataFrame(found)
    dealt = bool((rows.filter(regex=r"^se(_blind|_best_column)?$") != 0).any(axis=None))
    result = Sweep(
        keys=tuple(axes),
        rounds=wanted if dealt else None,
        seed=sampler.seed if dealt else None,
        _rows=rows,
        _request=request,
        _lang=options.text.lang,
    )
    return result._delivered(options)


def _cell_request(cell: Mapping[str, Any], options: Options) -> SeatingRequest:
    chosen: dict[str, Any] = {
        name: str(each) if isinstance(each, int | float) else each
        for name, each in cell.items()
        if name in OPTIONS
    }
    with located(_place(cell)):
        keys = {key: each for key, each in cell.items() if key not in OPTIONS}
        options = replace(options, **chosen)
        return read_request(options.under(changed(options.read_rules(), keys)), Sweep._files())


def _place(cell: Mapping[str, Any]) -> str:
    return "vary " + ", ".join(f"{key}={shown(each)}" for key, each in cell.items())


def _labels(cell: Mapping[str, Any], request: SeatingRequest) -> dict[str, Any]:
    named = {
        "rules": request.rules.name,
        "player": request.usual_draw,
        "dealer": request.dealer,
        "bet": request.usual_bet,
    }
    return {
        key: policy_label(named[key])
        if key in named
        else json.dumps(each, ensure_ascii=False)
        if isinstance(each, list | tuple | Mapping)
        else each
        for key, each in cell.items()
    }
