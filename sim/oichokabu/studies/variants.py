"""The one runner of many variants of a table, behind `compare` and `sweep`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, TypeVar

from oichokabu.execution.sampler import Sampler
from oichokabu.game.rulebook import PRESETS, changed, differences, load_rules, preset
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, quietly, shown
from oichokabu.inputs.messages import say
from oichokabu.output.labels import told_apart
from oichokabu.output.setting import policy_label, rules_label
from oichokabu.output.text import Text
from oichokabu.strategy.bets import BEST_FREE
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import Support
from oichokabu.table.vary import OPTIONS, Cell

_Found = TypeVar("_Found")


class Variants:
    """Every cell is read and checked before any is played. All are dealt from one seed."""

    def __init__(
        self, options: Options, cells: Sequence[Cell], support: Support, files: Iterable[str]
    ) -> None:
        self.cells, self.tables = cells, list[ResolvedTable]()
        # Of an option that is varied, `_check_varies` has more to say than a warning.
        unvaried = tuple(name for name in support.for_seats if name not in cells[0])
        for cell in cells:
            with _placed(cell):
                own = replace(support, for_seats=unvaried)
                self.tables.append(resolve_table(_options_in(cell, options), own, files))
        self._check_varies({*support.for_seats} & {*cells[0]})
        self.sampler = Sampler.of(options, *self.tables)

    def each(self, work: Callable[[int, ResolvedTable], _Found], task: str) -> list[_Found]:
        """`work` is given each cell's number and table."""
        found = []
        with self.sampler.bars.bar(task, len(self.cells)) as advance:
            for at, (cell, table) in enumerate(zip(self.cells, self.tables, strict=True)):
                with _placed(cell):
                    found.append(work(at, table))
                advance(1)
        return found

    def labels(self, key: str) -> list[Any]:
        """What a key is in each cell, so that no two values look alike."""
        values = [cell[key] for cell in self.cells]
        if key == "rules":
            with quietly():
                return told_apart([_rules_name(load_rules(each)) for each in values], values)
        if key == "draw_from":
            return [table.rules.deck.draw_from for table in self.tables]
        if key in self.tables[0].usual:
            return told_apart([policy_label(each.usual[key]) for each in self.tables], values)
        nested = list, tuple, Mapping
        return [json.dumps(v, ensure_ascii=False) if isinstance(v, nested) else v for v in values]

    def _check_varies(self, keys: Iterable[str]) -> None:
        for key in keys:
            if all(key in seat.own for table in self.tables for seat in table.seats):
                raise InputError(
                    "{varied}: every seat names its own, so there is nothing to compare. Leave "
                    "{varied} out of the seats that should vary.",
                    varied=key,
                )


def _options_in(cell: Cell, options: Options) -> Options:
    """Each cell is read under its own rules, so the options alone need not make a table."""
    chosen: dict[str, Any] = {
        name: str(each) if isinstance(each, int | float) else each
        for name, each in cell.items()
        if name in OPTIONS
    }
    options = replace(options, **chosen)
    if "players" in cell and options.bet is None:  # for one player as for several
        options = replace(options, bet=BEST_FREE)
    keys = {key: each for key, each in cell.items() if key not in OPTIONS}
    return options.under(changed(options.read_rules(), keys))


def _placed(cell: Cell) -> AbstractContextManager[None]:
    place = ", ".join(f"{key}={shown(each)}" for key, each in cell.items())
    return located(say("vary {place}", place=place)) if cell else nullcontext()


def _rules_name(rules: Rules) -> str:
    """A preset's name alone is kept for that preset."""
    borrowed = rules.name in PRESETS and differences(preset(rules.name), rules)
    return rules_label(rules, Text("en"), brief=True) if borrowed else rules.name
