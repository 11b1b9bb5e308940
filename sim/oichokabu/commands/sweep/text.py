"""A sweep's rows as grids, tables and sentences."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from oichokabu.commands.sweep.rule_changes import AGAINST, Aim
from oichokabu.commands.sweep.study import Sweep
from oichokabu.game.round import TIE
from oichokabu.output.document import Block, Paragraph, Table, lines, opening
from oichokabu.output.numbers import exact_percent, plus_minus
from oichokabu.output.plain_words import policy_name
from oichokabu.output.setting import shuffle_caveats
from oichokabu.output.text import Phrase, Text
from oichokabu.stats.estimate import NORMAL_QUANTILE

_FAIREST_SHOWN = 6


def tell(sweep: Sweep, text: Text) -> Iterator[Block]:
    said = [*setting(sweep, text), text("edge_sign")]
    if sweep.keys:  # the grid is the answer
        yield from _grid_blocks(sweep, text)
        yield from lines("", *said)
        yield from _ranking_blocks(sweep, text)
    else:
        yield from opening(fairest_answers(sweep.rows, text, sweep._aim), said)
        yield from _fairest_blocks(sweep.rows, text, sweep._aim)


def setting(sweep: Sweep, text: Text, *, brief: bool = False) -> list[str]:
    held = sweep._held(text, brief)
    if "" not in _edges_shown(sweep.rows) or "seats" in held:
        held.pop("bet", None)
    kinds = {"player": "draws", "dealer": "draws", "bet": "bets"}
    words = [
        text(f"held_{name}", value=policy_name(each, kinds[name]) if name in kinds else each)
        for name, each in held.items()
    ]
    dealt = [text("sweep_dealt", rounds=sweep.rounds, seed=sweep.seed)] if sweep.rounds else []
    caveats = [line for deck in sweep._decks for line in shuffle_caveats(deck, text)]
    if sweep._counted or any(deck.played_on for deck in sweep._decks):
        caveats.insert(0, text("counted_where_named" if sweep._counted else "nobody_counts"))
    caveats += [text("sweep_learnt")] * sweep._learnt
    return [text.joined(words), *dealt, *dict.fromkeys(caveats)]


def grids(sweep: Sweep, text: Text) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    """By title, house edges and their intervals' half-widths. The last key runs across."""
    rows, keys, width = sweep.rows, sweep.keys, sweep._across
    labels = rows[list(keys)].map(_spelled)
    down, across = (keys[:-1], keys[-1:]) if len(keys) > 1 else (keys, ())
    index = pd.Index(labels[list(down)].agg(", ".join, axis=1)[::width], name=", ".join(down))
    columns = pd.Index(labels[across[0]][:width], name=across[0]) if across else pd.Index([""])
    return {
        text.spoken(title): (
            pd.DataFrame(rows[f"house_edge{part}"].to_numpy().reshape(-1, width), index, columns),
            pd.DataFrame(
                NORMAL_QUANTILE * rows[f"se{part}"].to_numpy().reshape(-1, width), index, columns
            ),
        )
        for part, title in _edges_shown(rows).items()
    }


def _grid_blocks(sweep: Sweep, text: Text) -> Iterator[Block]:
    rows, keys = sweep.rows, sweep.keys
    shown, records = _edges_shown(rows), rows.to_dict("records")
    if len(keys) == 2:
        for title, (edges, half_width) in grids(sweep, text).items():
            body = [
                [str(name), *map(_edge, own, errors)]
                for name, own, errors in zip(
                    edges.index, edges.to_numpy(), half_width.to_numpy(), strict=True
                )
            ]
            heading = text("grid_title", title=title, down=keys[0], across=keys[1])
            yield Table(heading, ["", *map(str, edges.columns)], body, words=1)
    else:
        body = [
            [*(_spelled(row[key]) for key in keys), *(_edge_in(row, part) for part in shown)]
            for row in records
        ]
        yield Table(
            text("sweep_title"), [*keys, *map(text.spoken, shown.values())], body, words=len(keys)
        )
    fairest, *others = sorted(records, key=lambda row: abs(row["ev_best_column"]))
    if others and _clearly_fairer(fairest, others[0]):
        cell = [f"{key} = {_spelled(fairest[key])}" for key in keys]
        edge = _edge_in(fairest, "_best_column")
        yield Paragraph(text("fairest_cell", cell=cell, edge=edge), strong=True)


def _ranking_blocks(sweep: Sweep, text: Text) -> Iterator[Block]:
    if sweep.rankings is None:
        return
    heads = text.heads("entrant", "worst_against", "mean_gain", "rank", "worst_gain", "rank")
    for side, own in sweep.rankings.groupby("side", sort=False):
        rows = [
            [row["policy"], row["worst_against"]]
            + [
                cell
                for name in ("mean", "worst")
                for cell in (
                    _edge(row[name], NORMAL_QUANTILE * row[f"{name}_se"]),
                    str(row[f"{name}_rank"]),
                )
            ]
            for row in own.to_dict("records")
        ]
        yield Table(text(f"ranking_{side}"), heads, rows, words=2)
    yield from lines(*[text("ranking_dealt")] * bool(sweep.rankings["mean_se"].any()))


def _clearly_fairer(row: Mapping[Any, Any], other: Mapping[Any, Any]) -> bool:
    doubt = NORMAL_QUANTILE * math.hypot(row["se_best_column"], other["se_best_column"])
    return bool(abs(other["ev_best_column"]) - abs(row["ev_best_column"]) > doubt + TIE)


def fairest_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The table as it is, then the best single changes, then the best pairs."""
    return rows.sort_values("changes", kind="stable").groupby("changes").head(_FAIREST_SHOWN)


def aimed(key: str, text: Text, aim: Aim, **values: object) -> str:
    values["who"] = Phrase(f"against_{aim.against}")
    if aim.target is None:
        return text(f"fairest_{key}", **values)
    return text(f"target_{key}", target=exact_percent(aim.target, 2), **values)


def _fairest_blocks(rows: pd.DataFrame, text: Text, aim: Aim) -> Iterator[Block]:
    edges = _edges_shown(shown := fairest_rows(rows))
    heads = [text("head_rule_change"), *map(text.spoken, edges.values())]
    for title, some in shown.groupby(
        shown["changes"].map({0: "title", 1: "title", 2: "pairs"}),
        sort=False,
    ):
        body = [
            [
                "\n".join(filter(None, (row["words"], row["change"]))),
                *(_edge_in(row, part) for part in edges),
            ]
            for row in some.to_dict("records")
        ]
        yield Table(aimed(str(title), text, aim), heads, body, words=1)


def fairest_answers(rows: pd.DataFrame, text: Text, aim: Aim) -> list[str]:
    """The best single change, and the best pair, each if it is better than fewer changes."""
    unchanged, *best = rows.drop_duplicates("changes").sort_values("changes").to_dict("records")
    nearest, sentences = aim.miss(unchanged), []
    other = "column" if aim.against == "blind" else "blind"
    for row in best:
        if aim.miss(row) < nearest - TIE:
            nearest, words = aim.miss(row), row["words"].removesuffix("。").replace("。", "」「")
            beside = Phrase(f"beside_{other}", edge=_edge_in(row, f"_{AGAINST[other]}"))
            edges = {"edge": _edge_in(row, f"_{aim.edge}"), "beside": beside}
            sentences.append(aimed(str(row["changes"]), text, aim, words=words, **edges))
    return sentences or [aimed("0", text, aim)]


def _edges_shown(rows: pd.DataFrame) -> dict[str, Phrase]:
    """The bet rule's own edge is left out where it is always one of the two."""
    shown = {"_blind": Phrase("key_blind"), "_best_column": Phrase("key_best")}
    if "ev_best_stakes" in rows:
        shown["_best_stakes"] = Phrase("key_stakes")
    seats = [name.removeprefix("ev_seat_") for name in rows.columns if name.startswith("ev_seat_")]
    if seats or not any(rows["ev"].equals(rows[f"ev{each}"]) for each in shown):
        shown[""] = Phrase("key_table" if seats else "key_own")
    return shown | {f"_seat_{name}": Phrase("key_seat", name=name) for name in seats}


def _edge_in(row: Mapping[Any, Any], part: str) -> str:
    return _edge(row[f"house_edge{part}"], NORMAL_QUANTILE * row[f"se{part}"])


def _edge(value: float, half_width: float) -> str:
    return plus_minus(value, half_width) if half_width else exact_percent(value, 2)


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
