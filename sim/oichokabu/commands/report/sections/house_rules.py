"""The rules, and what would come of changing them or the shuffle."""

from collections.abc import Iterator
from typing import Literal

import pandas as pd

from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.cells import interval
from oichokabu.commands.shuffles.text import position_name
from oichokabu.commands.sweep import text as sweep_words
from oichokabu.output.document import Block, Chart, Folded, Items, Paragraph, Table, lines
from oichokabu.output.numbers import estimate_in, exact_percent
from oichokabu.output.plain_words import routine_words
from oichokabu.output.rule_words import chip_words, passing_words, rule_sentences, special_table
from oichokabu.output.text import Text, series

_CHANGES_SHOWN = 6


def rule_changes(found: Findings, files: Attachments) -> Iterator[Block]:
    text, every = found.text, found.rule_changes.rows
    singles = every[every["changes"] < 2].sort_values(
        ["house_edge_best_column", "changes"], kind="stable"
    )
    idle = (singles[["shift_blind", "shift_best_column"]].abs() < 5e-5).all(axis=1) & (
        singles["changes"] == 1
    )
    unmoved, singles = singles[idle], singles[~idle]
    yield Paragraph(text("changes_intro"))
    yield from lines(*sweep_words.fairest_answers(every, text, found.rule_changes._aim))
    file, changed = files.table("rule_changes", every), singles[singles["changes"] == 1]
    largest = changed["shift_best_column"].abs().nlargest(_CHANGES_SHOWN).index
    if len(changed):
        yield _shifts("table_largest_changes", changed[changed.index.isin(largest)], file, text)
    in_full: list[Block] = [
        _shifts("table_changes", changed, file, text),
        *lines(*[text("changes_idle", changes=text.joined(unmoved["words"]))] * bool(len(unmoved))),
    ]
    yield Folded(text("fold_changes"), in_full)


def _shifts(title: str, changes: pd.DataFrame, file: str, text: Text) -> Table:
    rows = [
        [row["words"], *(exact_percent(row[f"shift_{bet}"], 2) for bet in ("blind", "best_column"))]
        for row in changes.to_dict("records")
    ]
    heads = [text("head_rule_change"), text("key_blind"), text("key_best")]
    chart = Chart(changes["shift_best_column"].tolist(), "edge")
    return Table(text(title), heads, rows, 1, file=file, chart=chart)


def shuffles(found: Findings, files: Attachments) -> Iterator[Block]:
    text, study, glimpse = found.text, found.shuffles, found.glimpse
    yield Paragraph(
        text.joined([text("shuffles_intro"), text("shuffles_assumed"), text("shuffles_untracked")])
    )
    position = [study.position_answer, *[text("position_lone")] * found.rules.deck.carried]
    yield from lines(text.joined(position), study.enough_answer)
    assert glimpse.glimpse is not None
    taken = glimpse.glimpse.loc[glimpse.glimpse["takes"], "card"].tolist()
    if taken:
        edges = {
            "before": exact_percent(-found.edge.ev_blind, 2),
            "after": exact_percent(-glimpse.ev_blind, 2),
        }
        yield Paragraph(text("glimpse_answer", cards=series(taken, "or"), **edges))
    files.table("draw_positions", study.positions)
    files.table("glimpse", glimpse.glimpse)
    file, own = files.table("shuffles", study.rows), str(found.rules.deck.draw_from)
    charts = {
        str(position): [_routines(rows, name, file, text) for name in ("shift", "link")]
        for position, rows in study.rows.groupby("draw_from", sort=False)
    }
    yield from charts.pop(own if own in charts else next(iter(charts)))
    yield Folded(text("fold_positions"), [each for pair in charts.values() for each in pair])


def _routines(rows: pd.DataFrame, name: str, file: str, text: Text) -> Table:
    """One effect of each way to shuffle, at one draw position."""
    routines = rows.to_dict("records")
    cells = [
        [text.spoken(routine_words(row["shuffle"])), estimate_in(row, name)] for row in routines
    ]
    unit: Literal["edge", "difference"] = "edge" if name == "shift" else "difference"
    chart = Chart(rows[name].tolist(), unit, [interval(row, name) for row in routines])
    title = text(f"table_routines_{name}", position=position_name(routines[0]["draw_from"], text))
    return Table(title, text.heads("routine", f"routine_{name}"), cells, 1, file=file, chart=chart)


def rules(found: Findings, _files: Attachments) -> Iterator[Block]:
    text, own = found.text, found.rules
    match = text.joined(
        [text("rule_match", rounds=own.match.rounds), passing_words(own, text), *chip_words(own)]
    )
    yield Items([*rule_sentences(own, text), match])
    if (specials := special_table(own, text)).rows:
        yield specials
