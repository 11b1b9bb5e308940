"""`sweep`: both house edges over a grid of rules or policies, or over small changes of rule."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from oichokabu.commands.sweep.edges import both_edges
from oichokabu.commands.sweep.rankings import rankings
from oichokabu.commands.sweep.rule_changes import AGAINST, Aim, changes_table
from oichokabu.execution.sampler import Sampler
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import DeckRules, Rules
from oichokabu.inputs.errors import InputError, located, quietly, shown
from oichokabu.inputs.typed import count, one_of, share
from oichokabu.output.setting import policy_label, rules_label
from oichokabu.output.text import Text
from oichokabu.solvers.best_stakes import Spread
from oichokabu.studies.result import Result
from oichokabu.studies.variants import Variants
from oichokabu.table.options import MAX_ROUNDS, Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import FAIREST, SWEEP
from oichokabu.table.vary import Vary, crossed, grid_axes

_FEWEST_ROUNDS = 10**4

_FURTHEST_TARGET = 0.5


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Sweep(Result):
    """`rows` has a table in each row, and `keys` names its columns that were varied.

    `rounds` and `seed` are None if every figure is exact.
    """

    _ALSO_IN_JSON = ("rows", "rankings")
    _TABLES = ("rows", "rankings")
    _FIGURES = ("edges",)

    keys: tuple[str, ...]
    rounds: int | None
    seed: int | None
    target: float | None = None
    against: str | None = None
    _rows: pd.DataFrame
    _across: int  # the values of the last key
    _decks: list[DeckRules]  # of the cells
    _counted: bool  # whether anyone in any cell counts cards
    _learnt: bool  # whether any cell has a best response that was learnt
    _others: dict[str, str]  # the options that are not varied, but for `_rules`

    @cached_property
    def rows(self) -> pd.DataFrame:
        if self.keys:
            return self._rows
        return self._rows.assign(words=self._rows["words"].map(self._text.spoken))

    @cached_property
    def rankings(self) -> pd.DataFrame | None:
        """Of each side's policies, by their mean and by their worst case, if both were varied."""
        return rankings(self._rows, self.keys)

    def __repr__(self) -> str:
        return f"Sweep(keys={self.keys}, rows={len(self.rows)})"

    @property
    def _aim(self) -> Aim:
        return Aim(self.target, self.against or Aim().against)

    def _held(self, text: Text, brief: bool = False) -> dict[str, str]:
        """The options that were not varied."""
        rules = {"rules": rules_label(self._rules, text, brief=brief)} if self._rules else {}
        return rules | self._others

    def _setting(self) -> dict[str, Any]:
        return self._held(Text("en"))

    def _table(self, name: str) -> pd.DataFrame | None:
        if name == "rankings":
            return self.rankings
        return self.rows.assign(**self._setting(), seed=self.seed)


def sweep_study(
    options: Options,
    vary: Vary,
    rounds: float | str,
    *,
    fairest: bool,
    target: float | str | None = None,
    against: str | None = None,
) -> Sweep:
    axes = grid_axes(vary)
    if bool(axes) == fairest:
        raise InputError("give either --vary, as in --vary 'ties=[push, dealer]', or --fairest.")
    aim = _aim(target, against, fairest=fairest)
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, _FEWEST_ROUNDS)
    variants = Variants(options, crossed(axes), FAIREST if fairest else SWEEP, Sweep._files())
    sampler, requests, first = variants.sampler, variants.tables, variants.tables[0]
    rules = None if "rules" in axes else options.read_rules()
    if fairest:
        rules = changed(first.rules, UNIFORM_DECK)
        if aim.against == "stakes":
            Spread.warn_if_cut(rules)
        rows = _fairest_rows(rules, options, sampler, wanted, aim)
    else:
        found = variants.each(lambda _, table: both_edges(table, sampler, wanted), "sweeping")
        labels = {key: variants.labels(key) for key in axes}
        rows = pd.concat([pd.DataFrame(labels), pd.DataFrame(found)], axis=1)
    dealt = bool((rows.filter(regex=r"^se(_blind|_best_column)?$") != 0).any(axis=None))
    held = {name: policy_label(each) for name, each in first.usual.items() if name not in axes}
    if options.staking is None:
        held.pop("staking", None)
    if "players" not in axes and len(first.seats) > 1:
        held["seats"] = ", ".join(seat.name for seat in first.seats)
    if rules is None and (changes := options.changes()):
        held["set"] = ", ".join(changes)
    result = Sweep(
        keys=tuple(axes),
        rounds=wanted if dealt else None,
        seed=sampler.seed if dealt else None,
        target=aim.target,
        against=aim.against if fairest else None,
        _rows=rows,
        _across=len(list(axes.values())[-1]) if len(axes) > 1 else 1,
        _decks=[] if fairest else list(dict.fromkeys(each.rules.deck for each in requests)),
        _counted=any(each.counts for each in requests),
        _learnt=any(each.learners for each in requests),
        _rules=rules,
        _others=held,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _aim(target: float | str | None, against: str | None, *, fairest: bool) -> Aim:
    for name, given in (("target", target), ("against", against)):
        with located(name):
            if given is not None and not fairest:
                raise InputError("this goes with --fairest.")
    with located("target"):
        aim = Aim(None if target is None else _target(target))
    with located("against"):
        return aim if against is None else aim._replace(against=one_of(against, AGAINST))


def _target(given: float | str) -> float:
    if not abs(edge := share(given)) <= _FURTHEST_TARGET:
        raise InputError(
            "{given} will not do. Write a house edge from -50% to 50%, as in 2.5% or 0.025.",
            given=shown(given),
        )
    return edge


def _fairest_rows(
    rules: Rules, options: Options, sampler: Sampler, rounds: int, aim: Aim
) -> pd.DataFrame:
    def edges(new: Rules) -> dict[str, Any]:
        with quietly():
            table = resolve_table(options.under(new))
            return both_edges(table, sampler, rounds, best_stakes=aim.against == "stakes")

    return changes_table(rules, edges, sampler.bars, aim)
