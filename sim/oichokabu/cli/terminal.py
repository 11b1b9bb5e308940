"""Lines and tables in the terminal."""

from collections.abc import Iterable, Sequence

from oichokabu.report.document import Block, Table, plain_console, print_blocks


def show(blocks: Iterable[Block]) -> None:
    print_blocks(blocks, plain_console())


def say(*lines: str, style: str | None = None) -> None:
    plain_console().print(*lines, sep="\n", style=style, soft_wrap=True)


def show_table(
    title: str, heads: Sequence[str], rows: Iterable[Sequence[str]], *, words: int = 0
) -> None:
    show([Table(title, heads, list(rows), words)])
