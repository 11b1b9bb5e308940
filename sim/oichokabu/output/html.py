"""Blocks as HTML: a whole page that needs no other file, or a piece for a notebook.

A page draws its charts as tables with bars. Unlike a picture's, their words keep their size on a
phone, and can be read aloud and copied.
"""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from oichokabu.output.bars import layout
from oichokabu.output.document import Block
from oichokabu.output.text import Text

PAGE = "index.html"
_HAND = re.compile(r"(?<![\d.-])\d\d?(-\d\d?){1,2}(?![\d%-]|\.\d)")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("oichokabu", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"kind": lambda block: type(block).__name__, "layout": layout}
    templates.filters["unbroken"] = _unbroken
    templates.filters["base64"] = lambda content: b64encode(content).decode()
    return templates


def _unbroken(words: str) -> Markup:
    """A line breaks neither inside a hand, such as 8-8, nor beside a ±."""
    safe = str(escape(words)).replace(" ± ", "\u00a0±\u00a0")
    return Markup(_HAND.sub(r'<span class="hand">\g<0></span>', safe))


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
