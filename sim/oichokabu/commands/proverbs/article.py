"""The proverbs as a page: each in plain words with one figure, and the statistics last."""

import math
from collections.abc import Iterator

import pandas as pd

from oichokabu.commands.proverbs.study import ProverbStudy
from oichokabu.commands.proverbs.text import (
    Row,
    findings,
    in_plain_words,
    preface,
    simulated,
    statistics,
    verdict_words,
)
from oichokabu.output.document import (
    Block,
    Chart,
    Folded,
    Heading,
    Paragraph,
    Picture,
    Table,
    lines,
)
from oichokabu.output.html import page
from oichokabu.output.numbers import share
from oichokabu.output.plain_words import overruled, policy_words, rules_title
from oichokabu.output.text import Text, series
from oichokabu.strategy.draw import EQUILIBRIUM


def article(study: ProverbStudy, text: Text) -> bytes:
    rows, files = study.proverbs.to_dict("records"), {each: f"{each}.csv" for each in study._TABLES}
    opening, body = [Paragraph(_setting(study, text)), *findings(study, text, files)], list[Block]()
    if study._atlas:
        opening.append(Picture("atlas.png", text("atlas_title")))
    for row in rows:
        body += [Heading(headline(row, text), f"on-{row['id']}"), *explained(study, row, text)]
    body += [
        Heading(text("article_statistics"), "statistics"),
        *lines(*preface(study, text)),
        *_effects(study.proverbs, text),
        Picture("summary.png", text("article_figure")),
        *(Folded(row["proverb"], in_full(study, row, text)) for row in rows),
    ]
    return page(text("article_title"), "", opening, body, text)


def headline(row: Row, text: Text) -> str:
    return text("figure_verdict", proverb=row["proverb"], verdict=verdict_words(row, text))


def explained(study: ProverbStudy, row: Row, text: Text) -> Iterator[Block]:
    yield from in_plain_words(row, text)
    details = study.details[study.details["id"] == row["id"]]
    if not details.empty:
        panel = details[details["table"] == details["table"].iloc[0]]
        by, title, unit, line = panel.iloc[0][["by", "title", "unit", "threshold"]]
        title = text("article_by_gain", title=title) if unit == "gain" else title
        title = title if math.isnan(line) else text("article_line", title=title, line=share(line))
        yield _bars(title, by, panel, "label", text, panel["subject"].tolist(), line)


def in_full(study: ProverbStudy, row: Row, text: Text) -> list[Block]:
    return [*statistics(study, row, text), Picture(f"{row['id']}.png", text("article_figure"))]


def _effects(verdicts: pd.DataFrame, text: Text) -> Iterator[Table]:
    """Gains and chances apart, since they are not on one scale."""
    measured = verdicts.dropna(subset=["exact", "estimate"], how="all")
    for unit, rows in measured.groupby("unit", sort=False):
        yield _bars(text(f"article_{unit}s"), text("head_proverb"), rows, "proverb", text, [])


def _bars(
    title: str,
    by: str,
    rows: pd.DataFrame,
    label: str,
    text: Text,
    marked: list[bool],
    line: float = math.nan,
) -> Table:
    cells = [
        [
            row[label],
            simulated(row)
            if math.isnan(row["exact"])
            else share(row["exact"], signed=row["unit"] == "gain"),
        ]
        for row in rows.to_dict("records")
    ]
    chart = Chart(rows["exact"].fillna(rows["estimate"]).tolist(), marked * any(marked), line)
    return Table(title, [by, text("head_value")], cells, 1, chart=chart)


def _setting(study: ProverbStudy, text: Text) -> str:
    seating = study._seating
    draws, bets = (
        dict.fromkeys(getattr(each, name).label for each in seating.players)
        for name in ("draw", "bet")
    )
    said = text(
        "article_setting_best"
        if {seating.dealer.solved, *(each.draw.solved for each in seating.players)} == {EQUILIBRIUM}
        else "article_setting",
        rules=rules_title(study.rules, text),
        player=series([policy_words(each) for each in draws], "or"),
        dealer=policy_words(seating.dealer.label),
    )
    said = text.joined([said, *overruled(seating)])
    if len(seating.players) == 1:
        return said
    backed = series([policy_words(each, "bets") for each in bets], "and")
    return text.joined([said, text("article_seats", count=len(seating.players), bets=backed)])
