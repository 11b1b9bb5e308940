"""`compare`: variants of a table, on the same decks."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import count
from oichokabu.output.setting import edge_kind, setting_lines
from oichokabu.solvers.exact_bet import seat_and_value
from oichokabu.stats.ratio import Ratio
from oichokabu.stats.summary import Summary
from oichokabu.strategy.seating import Seating
from oichokabu.studies.records import setting_of
from oichokabu.studies.result import Result
from oichokabu.studies.variants import Variants
from oichokabu.table.options import MAX_ROUNDS, Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.support import COMPARE
from oichokabu.table.vary import OPTIONS, Vary, grid_axes, side_by_side

MAX_VARIANTS = 24
_FURTHER_COLUMNS = "ev_per_round", "ev_per_round_se", "staked", "sd", "sd_per_round"


class _Dealt(NamedTuple):
    row: dict[str, Any]
    paired: tuple[Ratio, Ratio]  # by the stake, and by the round
    by_seat: pd.DataFrame | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Comparison(Result):
    """`variants` has the player's ev in each; `differences` has each later one minus the first."""

    _TABLES = ("variants", "differences")
    _FIGURES, _ONE_PANEL = ("differences",), True

    rounds: int
    seed: int
    variants: pd.DataFrame
    differences: pd.DataFrame
    _seatings: tuple[Seating, ...]
    _seat_edges: list[pd.DataFrame | None]

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        record = super().to_dict()
        for variant, seating, edges in zip(
            record["variants"], self._seatings, self._seat_edges, strict=True
        ):
            variant |= setting_of(seating, edges)
        return record

    def _setting(self) -> dict[str, Any]:
        return {}

    def _table(self, name: str) -> pd.DataFrame:
        table = self.differences
        if name == "variants":
            settings = ["; ".join(setting_lines(each, self._text)) for each in self._seatings]
            table = self.variants.assign(setting=settings)
        return table.assign(rounds=self.rounds, seed=self.seed)

    def __repr__(self) -> str:
        return f"Comparison(rounds={self.rounds}, seed={self.seed})\n{self.differences}"


def compare_study(options: Options, vary: Vary, rounds: float | str) -> Comparison:
    options, axes, names = _varied(options, vary)
    if not 2 <= len(cells := side_by_side(axes)) <= MAX_VARIANTS:
        raise InputError(
            "give 2 to {max_variants} variants to compare, as in --player goke --player "
            "stand-on:6, or --vary 'ties=[push, dealer]'.",
            max_variants=MAX_VARIANTS,
        )
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS)
    variants = Variants(options, cells, COMPARE, Comparison._files())
    sampler, labels = variants.sampler, _labels(variants, axes, names)
    solved = variants.each(lambda _, table: seat_and_value(table, sampler.bars), "solving")
    history = any(seating.has_history for seating, _ in solved)  # so all are dealt the same decks
    seatings = tuple(replace(seating, remembers=history) for seating, _ in solved)

    def dealt(at: int, _: ResolvedTable) -> _Dealt:
        summary, exact = Summary(sampler.tally(seatings[at], wanted)), solved[at][1]
        row = {"variant": labels[at], "edge_kind": edge_kind(seatings[at]), "bets": summary.bets}
        row |= summary.ev.estimate().as_ev() | {"exact": exact.ev if exact else math.nan}
        figures, paired = summary.figures(), (summary.paired(), summary.paired(per_round=True))
        row |= {name: figures[name] for name in _FURTHER_COLUMNS}
        return _Dealt(row, paired, summary.by_seat(seatings[at].names))

    first, *later = found = variants.each(dealt, "dealing")
    differences = [
        {"variant": each.row["variant"], "minus": labels[0]}
        | _difference(each.paired, first.paired)
        | {"exact": round(each.row["exact"] - first.row["exact"], 14) + 0.0}
        for each in later
    ]
    return Comparison(
        rounds=wanted,
        seed=sampler.seed,
        variants=pd.DataFrame(each.row for each in found),
        differences=pd.DataFrame(differences),
        _seatings=seatings,
        _seat_edges=[each.by_seat for each in found],
        _rules=seatings[0].rules
        if all(each.rules == seatings[0].rules for each in seatings)
        else None,
        _lang=options.text.lang,
    )._saved_if_asked(options)


def _varied(
    options: Options, vary: Vary
) -> tuple[Options, dict[str, list[Any]], dict[str, list[str]]]:
    """The options that are held, the values of those that vary, and any names given to them."""
    axes, names, held = grid_axes(vary), {}, {}
    for key in OPTIONS:
        given = getattr(options, key)
        if isinstance(given, Mapping) and key != "rules":  # that would be one rule set
            names[key], given = list(map(str, given)), list(given.values())
        if isinstance(given, list | tuple) and len(given) == 1:
            held[key] = given[0]
        elif isinstance(given, list | tuple):
            if key in axes:
                raise InputError("{key} is varied twice. List all its values together.", key=key)
            axes[key], held[key] = list(given), getattr(Options, key)
    return replace(options, **held), axes, names


def _labels(variants: Variants, axes: Iterable[str], names: Mapping[str, list[str]]) -> list[str]:
    def spelt(key: str, value: object) -> str:
        words = str(value).lower() if isinstance(value, bool) else value
        return f"{key.replace('_', '-') if key in OPTIONS else key} {words}"

    by_key = [names.get(key) or [spelt(key, each) for each in variants.labels(key)] for key in axes]
    return [", ".join(dict.fromkeys(each)) for each in zip(*by_key, strict=True)]


def _difference(later: Sequence[Ratio], first: Sequence[Ratio]) -> dict[str, float]:
    by_stake, by_round = ((own - other).estimate() for own, other in zip(later, first, strict=True))
    return by_stake.as_ev() | by_round.columns("ev_per_round")
