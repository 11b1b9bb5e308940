"""`sweep`: both house edges over a grid of rules or policies, or over small changes of rule."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from oichokabu.commands.sweep import text as sweep_words
from oichokabu.commands.sweep.edges import both_edges
from oichokabu.commands.sweep.grid import OPTIONS, Vary, grid_axes
from oichokabu.commands.sweep.rule_changes import changes_table
from oichokabu.game.rulebook import DEFAULT_PRESET, UNIFORM_DECK, Changes, RulesSource, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import count
from oichokabu.output.document import Block, lines
from oichokabu.output.folders import write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.setting import policy_label, rules_label
from oichokabu.output.text import Text
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seating import SeatingRequest
from oichokabu.running import options
from oichokabu.running.cluster import Cluster
from oichokabu.running.records import as_record, figures_of
from oichokabu.running.request import files_in, requested, requested_rules, warn_if_carried
from oichokabu.running.result import Result
from oichokabu.running.sampler import sampler_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SAVED_FILES = ("rows.csv", "edges.png")

_FEWEST_ROUNDS = 10**4


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Sweep(Result):
    """`rows` has a table in each row, and `keys` names its columns that were varied.

    `rounds` and `seed` are None if every figure is exact.
    """

    keys: tuple[str, ...]
    rounds: int | None
    seed: int | None
    rows: pd.DataFrame
    _request: SeatingRequest
    _lang: str

    def to_dict(self) -> dict[str, Any]:
        """What `sweep --json` prints."""
        return as_record(figures_of(self) | self._held(Text("en")))

    def plot(self, *, figure: "Figure | None" = None, lang: str | None = None) -> "Figure":
        """Draw a grid as heat maps, or the fairest changes, on `figure` or a new one."""
        from oichokabu.commands.sweep import figures

        text = self._text(lang)
        caption = [text.joined(self._setting(text, brief=True))]
        if self.keys:
            return figures.heat_maps(
                sweep_words.grids(self.rows, self.keys, text), caption, text, figure
            )
        rows = sweep_words.fairest_rows(self.rows)
        return figures.both_edges(
            rows, rows["words"].tolist(), text("fairest_title"), caption, text, figure
        )

    def save(self, out: Folder, *, lang: str | None = None) -> None:
        """Write the table as CSV and the figure as PNG into a folder."""
        rows = self.rows.assign(**self._held(Text("en")), seed=self.seed)
        write_folder(out, {"rows": rows}, {"edges": partial(self.plot, lang=lang)})

    def __repr__(self) -> str:
        return f"Sweep(keys={self.keys}, rows={len(self.rows)})"

    def _blocks(self, text: Text) -> Iterable[Block]:
        yield from lines(*self._setting(text), text("edge_sign"))
        if self.keys:
            yield from sweep_words.grid_blocks(self.rows, self.keys, text)
        else:
            yield from sweep_words.fairest_blocks(self.rows, text)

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

    def _setting(self, text: Text, brief: bool = False) -> list[str]:
        held = [
            text(f"held_{name}", value=each)
            for name, each in self._held(text, brief).items()
            if name != "bet"
        ]
        dealt = [text("sweep_dealt", rounds=self.rounds, seed=self.seed)] if self.rounds else []
        return [text.joined(held), *dealt]


def sweep(
    *,
    vary: Vary = (),
    fairest: bool = False,
    rounds: float | str = options.DEFAULT_COMPARED_ROUNDS,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    player: PlayerPolicy = options.DEFAULT_POLICY,
    dealer: DealerPolicy = options.DEFAULT_POLICY,
    bet: BetPolicy = options.DEFAULT_BET,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Sweep:
    """Cross the values in `vary`, such as `{"ties": ["push", "dealer"]}`; or find the `fairest`.

    The options are those of `oichokabu sweep`.
    """
    given, outputs = dict(locals()), files_in(out, SAVED_FILES)
    request, axes, text = requested(given, outputs), grid_axes(vary), Text(lang)
    if bool(axes) == fairest:
        raise InputError("give either --vary, as in --vary 'ties=[push, dealer]', or --fairest.")
    with located("rounds"):
        wanted = count(rounds, options.MAX_ROUNDS, _FEWEST_ROUNDS)
    sampler = sampler_for(given, text)
    bars = sampler.bars

    if fairest:
        warn_if_carried(request.rules)
        request = request._replace(rules=changed(request.rules, UNIFORM_DECK))

        def edges(new: Rules) -> dict[str, Any]:
            return both_edges(requested(_under(new, given)), sampler, wanted)

        rows = changes_table(request.rules, edges, bars, text)
    else:
        cells = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        requests, found = [_cell_request(cell, given, outputs) for cell in cells], []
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
        rows=rows,
        _request=request,
        _lang=text.lang,
    )
    if out is not None:
        result.save(out)
    return result


def _under(rules: Rules, given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in (*OPTIONS, "encoding")} | {"rules": rules}


def _cell_request(
    cell: Mapping[str, Any], given: Mapping[str, Any], outputs: list[Path]
) -> SeatingRequest:
    chosen = {
        name: str(each) if isinstance(each, int | float) else each
        for name, each in cell.items()
        if name in OPTIONS
    }
    with located(_place(cell)):
        keys = {key: each for key, each in cell.items() if key not in OPTIONS}
        rules = changed(requested_rules({**given, **chosen}), keys)
        return requested(_under(rules, {**given, **chosen}), outputs)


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
