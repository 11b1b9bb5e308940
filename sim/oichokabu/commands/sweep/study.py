"""`sweep`: both house edges over a grid of rules or policies, or over small changes of rule."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd

from oichokabu.commands.sweep.edges import both_edges
from oichokabu.commands.sweep.grid import OPTIONS, Vary, grid_axes
from oichokabu.commands.sweep.rule_changes import changes_table
from oichokabu.execution.sampler import Sampler
from oichokabu.game.rulebook import PRESETS, UNIFORM_DECK, changed, differences, load_rules, preset
from oichokabu.game.rules import DeckRules, Rules
from oichokabu.inputs.errors import InputError, located, quietly, shown
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import count, share
from oichokabu.output.labels import told_apart
from oichokabu.output.setting import policy_label, rules_label
from oichokabu.output.text import Text
from oichokabu.strategy.bets import BEST_FREE
from oichokabu.studies.result import Plotted
from oichokabu.table.options import MAX_ROUNDS, Options, Usual
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table, warn_if_carried

_FEWEST_ROUNDS = 10**4

_FURTHEST_TARGET = 0.5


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
    target: float | None = None
    _rows: pd.DataFrame
    _across: int  # the values of the last key
    _decks: list[DeckRules]  # of the cells
    _counted: bool  # whether anyone in any cell counts cards
    _rules: Rules | None  # None if they are varied
    _others: dict[str, str]  # the other options that are not

    @cached_property
    def rows(self) -> pd.DataFrame:
        if self.keys:
            return self._rows
        return self._rows.assign(words=self._rows["words"].map(self._text.spoken))

    def __repr__(self) -> str:
        return f"Sweep(keys={self.keys}, rows={len(self.rows)})"

    def _held(self, text: Text, brief: bool = False) -> dict[str, str]:
        """The options that were not varied."""
        rules = {"rules": rules_label(self._rules, text, brief=brief)} if self._rules else {}
        return rules | self._others

    def _setting(self) -> dict[str, Any]:
        return self._held(Text("en"))

    def _table(self, _name: str) -> pd.DataFrame:
        return self.rows.assign(**self._setting(), seed=self.seed)


def sweep_study(
    options: Options,
    vary: Vary,
    rounds: float | str,
    *,
    fairest: bool,
    target: float | str | None = None,
) -> Sweep:
    axes = grid_axes(vary)
    if bool(axes) == fairest:
        raise InputError("give either --vary, as in --vary 'ties=[push, dealer]', or --fairest.")
    with located("target"):
        aim = None if target is None else _target(target, fairest=fairest)
    # Each cell is read under its own rules. The options alone need not make a table.
    cells = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    requests = [_cell_request(cell, options) for cell in cells]
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, _FEWEST_ROUNDS)
    sampler, first = Sampler.of(options), requests[0]
    rules = None if "rules" in axes else options.read_rules()
    if fairest and first.counts:
        raise InputError(
            "--fairest ranks exact edges, and a counter has none. Use --vary, or another policy."
        )
    if fairest:
        warn_if_carried(first.rules)
        rows = _fairest_rows(
            rules := changed(first.rules, UNIFORM_DECK), options, sampler, wanted, aim
        )
    else:
        found = []
        with sampler.bars.bar("sweeping", len(cells)) as advance:
            for cell, request in zip(cells, requests, strict=True):
                with _placed(cell):
                    found.append(both_edges(request, sampler, wanted))
                advance(1)
        labels = {key: _labels(key, cells, requests) for key in axes}
        rows = pd.concat([pd.DataFrame(labels), pd.DataFrame(found)], axis=1)
    dealt = bool((rows.filter(regex=r"^se(_blind|_best_column)?$") != 0).any(axis=None))
    held = {name: policy_label(each) for name, each in first.usual.items() if name not in axes}
    if "players" not in axes and len(first.seats) > 1:
        held["seats"] = ", ".join(seat.name for seat in first.seats)
    if rules is None and (changes := options.changes()):
        held["set"] = ", ".join(changes)
    result = Sweep(
        keys=tuple(axes),
        rounds=wanted if dealt else None,
        seed=sampler.seed if dealt else None,
        target=aim,
        _rows=rows,
        _across=len(list(axes.values())[-1]) if len(axes) > 1 else 1,
        _decks=[] if fairest else list(dict.fromkeys(each.rules.deck for each in requests)),
        _counted=any(each.counts for each in requests),
        _rules=rules,
        _others=held,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _target(given: float | str, *, fairest: bool) -> float:
    if not fairest:
        raise InputError("this goes with --fairest.")
    if not abs(edge := share(given)) <= _FURTHEST_TARGET:
        raise InputError(
            "{given} will not do. Write a house edge from -50% to 50%, as in 2.5% or 0.025.",
            given=shown(given),
        )
    return edge


def _fairest_rows(
    rules: Rules, options: Options, sampler: Sampler, rounds: int, target: float | None
) -> pd.DataFrame:
    def edges(new: Rules) -> dict[str, Any]:
        with quietly():
            return both_edges(resolve_table(options.under(new)), sampler, rounds)

    return changes_table(rules, edges, sampler.bars, target)


def _cell_request(cell: Mapping[str, Any], options: Options) -> ResolvedTable:
    chosen: dict[str, Any] = {
        name: str(each) if isinstance(each, int | float) else each
        for name, each in cell.items()
        if name in OPTIONS
    }
    with _placed(cell):
        keys = {key: each for key, each in cell.items() if key not in OPTIONS}
        options = replace(options, **chosen)
        if "players" in cell and isinstance(options.bet, Usual):  # for one as for the others
            options = replace(options, bet=BEST_FREE)
        return resolve_table(
            options.under(changed(options.read_rules(), keys)), Sweep._files(), counts=True
        )


def _placed(cell: Mapping[str, Any]) -> AbstractContextManager[None]:
    place = ", ".join(f"{key}={shown(each)}" for key, each in cell.items())
    return located(say("vary {place}", place=place)) if cell else nullcontext()


def _labels(key: str, cells: list[dict[str, Any]], requests: list[ResolvedTable]) -> list[Any]:
    """One for each cell."""
    values = [cell[key] for cell in cells]
    if key == "rules":
        return told_apart([_rules_name(load_rules(each)) for each in values], values)
    if key in requests[0].usual:
        return told_apart([policy_label(each.usual[key]) for each in requests], values)
    nested = (list, tuple, Mapping)
    return [
        json.dumps(each, ensure_ascii=False) if isinstance(each, nested) else each
        for each in values
    ]


def _rules_name(rules: Rules) -> str:
    """A preset's name alone is kept for that preset."""
    borrowed = rules.name in PRESETS and differences(preset(rules.name), rules)
    return rules_label(rules, Text("en"), brief=True) if borrowed else rules.name
