"""Results as headings, paragraphs, tables and figures, before any medium is chosen."""

import math
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import Literal, NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table as RichTable


class Heading(NamedTuple):
    text: str
    anchor: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str
    label: str = ""  # a few words that lead it in
    strong: bool = False
    fleeing: str = ""  # when to flee (逃げ), which closes it in a colour of its own


class Chart(NamedTuple):
    """A bar for each row of a table, where the medium can draw one.

    Only the player's `gain` and the house's `edge` are coloured, by whom they favour.
    """

    values: Sequence[float]
    unit: Literal["gain", "edge", "difference", "chance", "points"]
    intervals: Sequence[Sequence[float]] = ()  # each row's low and high, or NaN
    marked: Sequence[bool] = ()  # the rows that matter, if only some do
    line: float = math.nan
    ends: Sequence[str] = ()  # what it means to lie to the left, and to the right


Meaning = Literal["gain", "loss", "draw", "stand", "flee"]


class Shade(NamedTuple):
    meaning: Meaning
    depth: float  # from 0 to 1


class Table(NamedTuple):
    """The first `words` columns hold text, and the others numbers."""

    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 0
    grid: bool = False  # a chart of short marks
    file: str = ""  # the CSV that holds its figures
    chart: Chart | None = None
    shades: Sequence[Sequence[Shade]] = ()  # for each cell after a row's first
    totals: int = 0  # how many of the last rows sum up the others


class Picture(NamedTuple):
    """A figure that is saved beside the document. A page shows its `png`, or else links to it."""

    file: str
    description: str
    png: bytes = b""


class Link(NamedTuple):
    """To a heading of the same page. The terminal leaves it out."""

    text: str
    anchor: str


class Items(NamedTuple):
    items: Sequence[str]


class Code(NamedTuple):
    text: str


class Headlines(NamedTuple):
    """A few figures to be read first: each a title, the figure, and what it means."""

    figures: Sequence[tuple[str, str, str]]


class Folded(NamedTuple):
    """Detail that a page shows on request. The terminal leaves it out."""

    title: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Table | Picture | Link | Items | Code | Headlines | Folded
_GAP = Paragraph("")


def lines(*texts: str, strong: bool = False) -> list[Paragraph]:
    """An empty one only spaces out the terminal."""
    return [Paragraph(text, strong=strong) for text in texts]


def opening(answer: Iterable[str], setting: Iterable[str]) -> list[Paragraph]:
    """How every command begins: its answer, and then the table that the answer is for."""
    return [*lines(*answer, strong=True), *lines("", *setting, "")]


def print_blocks(blocks: Iterable[Block], file: StringIO | None = None) -> None:
    # Users' names are printed as they are, and a narrow terminal wraps a row but cuts no number.
    console = Console(
        file=file,
        markup=False,
        emoji=False,
        highlight=False,
        width=100_000,
        force_jupyter=False,
        color_system="auto" if file is None else None,  # FORCE_COLOR is no reason to style a string
    )
    shown = [each for each in blocks if not isinstance(each, Folded | Picture | Link)]
    before: Block = _GAP
    for block in shown:
        if _is_gap(block) and _is_gap(before):
            continue
        apart = isinstance(block, Table | Heading) or isinstance(before, Table)
        if apart and not (_is_gap(block) or _is_gap(before)):
            console.print()
        before = block
        if isinstance(block, Heading):
            console.print(f"{'#' * block.level} {block.text}", style="bold", soft_wrap=True)
        elif isinstance(block, Paragraph):
            line = " ".join(filter(None, (block.label, block.text, block.fleeing)))
            console.print(line, style="bold" if block.strong else None, soft_wrap=True)
        elif isinstance(block, Code):
            print(block.text, file=file)
        elif isinstance(block, Items):
            console.print(*(f"- {item}" for item in block.items), sep="\n", soft_wrap=True)
        elif isinstance(block, Headlines):
            for title, figure, meaning in block.figures:
                console.print(f"{title}: {figure}  {meaning}", style="bold", soft_wrap=True)
        elif isinstance(block, Table):
            table = RichTable(
                box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
            )
            for at, head in enumerate(block.heads):
                table.add_column(head, justify="left" if at < block.words else "right")
            for row in block.rows:
                table.add_row(*row)
            console.print(block.title, soft_wrap=True)
            console.print(table)


def _is_gap(block: Block) -> bool:
    return isinstance(block, Paragraph) and not block.text


def as_text(blocks: Iterable[Block]) -> str:
    print_blocks(blocks, text := StringIO())
    return text.getvalue().strip("\n")
