"""Lines and tables in the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table


def say(*lines: str, style: str | None = None) -> None:
    _console().print(*lines, sep="\n", style=style, soft_wrap=True)


def show_table(
    title: str, heads: Sequence[str], rows: Iterable[Sequence[str]], *, words: int = 0
) -> None:
    """The first `words` columns hold text, and the others numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, head in enumerate(heads):
        table.add_column(head, justify="left" if at < words else "right")
    for row in rows:
        table.add_row(*row)
    say("", title)
    _console().print(table)


def _console() -> Console:
    # Users' names are printed as they are, and a narrow terminal wraps a row but cuts no number.
    return Console(markup=False, emoji=False, highlight=False, width=1000)
