"""Blocks as HTML: a whole page that needs no other file, or a piece for a notebook.

A page draws its charts as tables with bars. Unlike a picture's, their words keep their size on a
phone, and can be read aloud and copied.
"""

import math
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from oichokabu.output.document import Block, Chart
from oichokabu.output.text import Text

PAGE = "index.html"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("oichokabu", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"kind": lambda block: type(block).__name__, "placed": _placed}
    templates.filters["base64"] = lambda content: b64encode(content).decode()
    return templates


def _placed(chart: Chart) -> dict[str, object]:
    """In percent of the chart's width."""
    values = [0.0 if math.isnan(each) else each for each in (*chart.values, chart.line)]
    low, high = min(0, *values), max(0, *values)
    *ends, line, zero = (round(100 * (each - low) / (high - low or 1), 1) for each in (*values, 0))
    bars = [(min(end, zero), round(abs(end - zero), 1), end < zero) for end in ends]
    return {"bars": bars, "zero": zero, "line": None if math.isnan(chart.line) else line}


def fragment(blocks: Iterable[Block]) -> str:
    template = _templates().get_template("output/templates/blocks.html")
    return template.render(blocks=blocks, on_page=False).strip()


def page(
    title: str,
    description: str,
    opening: Sequence[Block],
    body: Sequence[Block],
    text: Text,
    template: str = "output/templates/page.html",
    **more: object,
) -> bytes:
    """The list of contents goes between `opening` and `body`."""
    parts = {"title": title, "description": description, "opening": opening, "body": body}
    return (
        _templates().get_template(template).render(parts | more, on_page=True, text=text).encode()
    )
