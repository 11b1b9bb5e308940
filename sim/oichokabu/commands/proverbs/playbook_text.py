"""The playbook and the sayings that were found, in words and tables."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from oichokabu.commands.proverbs.catalogue import CATALOGUE, named
from oichokabu.commands.proverbs.playbook import Playbook
from oichokabu.output.document import Block, Chart, Paragraph, Table
from oichokabu.output.numbers import MISSING, exact_percent
from oichokabu.output.text import Phrase, Text, series


def playbook_blocks(book: Playbook, text: Text, files: Mapping[str, str]) -> Iterator[Block]:
    """`files` names the CSV of each table that has one."""
    by_side = {str(side): rows for side, rows in book.strategies.groupby("side", sort=False)}
    said = [_answer(side, rows.set_index("strategy")) for side, rows in by_side.items()]
    yield Paragraph(text.joined(said), strong=True)
    yield Paragraph(text("playbook_intro"))
    for side, rows in by_side.items():
        cells = [
            [
                text(f"strategy_{row['strategy']}"),
                exact_percent(row["ev"], 2),
                _way(row["share"]),
                exact_percent(row["opponent_gain"], 2, signed=False),
            ]
            for row in rows.to_dict("records")
        ]
        heads = text.heads("strategy", "players_gain", "way", "opponent_gain")
        yield Table(text(f"playbook_{side}"), heads, cells, 1, file=files.get("playbook", ""))
    worth = book.worth.sort_values("gain", ascending=False, kind="stable")
    cells = [[_named(row, text), exact_percent(row["gain"], 2)] for row in worth.to_dict("records")]
    heads, chart = text.heads("proverb", "part"), Chart(worth["gain"].tolist(), "difference")
    yield Table(text("table_worth"), heads, cells, 1, file=files.get("worth", ""), chart=chart)
    unused = worth.loc[~worth["applies"], ["id", "proverb"]].to_numpy()
    if idle := [named(id, words, text.lang, quoted=True) for id, words in unused]:
        yield Paragraph(text("worth_idle", proverbs=series(idle, "and")))


def discovered_blocks(book: Playbook, text: Text, file: str = "") -> Iterator[Block]:
    yield Paragraph(text("discovered_intro" if book.found else "discovered_none"))
    texts = {each.id: named(each.id, each.text, text.lang, quoted=True) for each in CATALOGUE}
    for side, rows in book.discovered(text).groupby("side", sort=False):
        cells = []
        for row in rows.to_dict("records"):
            said = [row["text"]]
            if isinstance(row["proverb"], str):
                key = "discovered_known" if row["known"] else "discovered_wider"
                said.append(text(key, proverb=texts[row["proverb"]]))
            cells.append([text.joined(said), exact_percent(row["gain"], 2), _way(row["share"])])
        heads = text.heads("saying", "it_adds", "way_so_far")
        yield Table(text(f"discovered_{side}"), heads, cells, 1, file=file)


def _answer(side: str, rows: pd.DataFrame) -> Phrase:
    shares = rows["share"].to_dict()
    if math.isnan(shares["proverbs"]):
        return Phrase(f"way_none_{side}")
    way = round(shares["proverbs"], 9)
    key = "way_gains" if way > 0 else "way_loses" if way < 0 else "way_level"
    said = Phrase(key, who=Phrase(f"way_of_{side}"), share=_way(way))
    if "own" in shares:
        own = Phrase("way_own", who=Phrase(f"way_of_{side}"), share=_way(shares["own"]))
        said = Phrase("way_own_first", own=own, proverbs=said)
    if not shares["discovered"] > 0:
        return said
    return Phrase("way_and_found", first=said, share=_way(shares["discovered"]))


def _named(row: Mapping[Any, Any], text: Text) -> str:
    name = named(row["id"], row["proverb"], text.lang)
    return text("for_the_dealer", proverb=name) if row["side"] == "dealer" else name


def _way(share: float) -> str:
    return MISSING if math.isnan(share) else f"{share:z.0%}"
