"""The proverbs as a page: each in plain words with one figure, and the statistics last."""

import math
from collections.abc import Iterable, Iterator

import pandas as pd

from oichokabu.commands.proverbs.study import ProverbStudy
from oichokabu.commands.proverbs.text import (
    Row,
    findings,
    headline,
    in_plain_words,
    in_short,
    name_of,
    preface,
    statistics,
    tally,
)
from oichokabu.output.document import (
    Block,
    Chart,
    Folded,
    Heading,
    Link,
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
    opening: list[Block] = [Paragraph(_setting(study, text))]
    if len(rows) > 1:
        opening += [Paragraph(tally(study.proverbs, text), strong=True), _to_verdicts(text)]
    found, body = list(findings(study, text, files)), list[Block]()
    found += [Picture("atlas.png", text("atlas_title"))] * bool(study._atlas)
    # One who asks only about his own sayings wants their verdicts first.
    traditional = study._has_traditional
    opening += found * traditional
    for row in rows:
        figure = Picture(f"{row['id']}.png", text("article_figure"))
        body += [
            Heading(headline(row, text), f"on-{row['id']}"),
            *in_plain_words(row, text),
            *charts(study, row, text),
            Folded(text("article_its_statistics"), [*statistics(study, row, text), figure]),
            _to_verdicts(text),
        ]
    body += found * (not traditional)
    body += [
        Heading(text("article_statistics"), "statistics"),
        *lines(*preface(study, text)),
        *effects(study.proverbs, text),
        Picture("summary.png", text("article_figure")),
    ]
    return page(text("article_title"), "", opening, body, text)


def _to_verdicts(text: Text) -> Link:
    return Link(text("article_to_verdicts"), "contents")


def charts(study: ProverbStudy, row: Row, text: Text) -> Iterator[Table]:
    """Those that its verdict rests on."""
    trial = study._trial(row["id"])
    details = study.details[study.details["id"] == row["id"]]
    for panel in trial.panels[: trial.proverb.telling_panels]:
        rows, line = details[details["table"] == panel.key], panel.line
        by, title = rows.iloc[0][["by", "title"]]
        title = text("article_by_gain", title=title) if panel.unit == "gain" else title
        title = title if math.isnan(line) else text("article_line", title=title, line=share(line))
        chart = _chart(rows)._replace(
            marked=rows["subject"].tolist() * any(rows["subject"]),
            line=line,
            ends=[text("end_draw"), text("end_stand")] * panel.stand_minus_draw,
        )
        yield _table(title, by, rows["label"], rows, text)._replace(chart=chart)


def effects(verdicts: pd.DataFrame, text: Text) -> Iterator[Table]:
    """Gains and chances apart, since they are not on one scale."""
    measured = verdicts.dropna(subset=["exact", "estimate"], how="all")
    for unit, rows in measured.groupby("unit", sort=False):
        names = [name_of(row, text) for row in rows.to_dict("records")]
        table = _table(text(f"article_{unit}s"), text("head_proverb"), names, rows, text)
        yield table._replace(chart=_chart(rows))


def _chart(rows: pd.DataFrame) -> Chart:
    """An exact value needs no interval."""
    intervals = rows[["low", "high"]].where(rows["exact"].isna(), axis=0).to_numpy().tolist()
    values = rows["exact"].fillna(rows["estimate"]).tolist()
    return Chart(values, "difference" if rows["unit"].iloc[0] == "gain" else "chance", intervals)


def _table(title: str, by: str, labels: Iterable[str], rows: pd.DataFrame, text: Text) -> Table:
    cells = [
        [label, in_short(row)] for label, row in zip(labels, rows.to_dict("records"), strict=True)
    ]
    return Table(title, [by, text("head_value")], cells, 1)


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
