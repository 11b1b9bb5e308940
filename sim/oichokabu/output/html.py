"""Blocks as HTML: a whole page that needs no other file, or a piece for a notebook."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from oichokabu.output.document import Block
from oichokabu.output.text import Text


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("oichokabu.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates


def fragment(blocks: Iterable[Block]) -> str:
    """Without pictures, which are saved only with a report."""
    return _templates().get_template("blocks.html").render(blocks=blocks, picture=None).strip()


def page(
    title: str,
    description: str,
    opening: Sequence[Block],
    body: Sequence[Block],
    files: Mapping[str, bytes],
    text: Text,
) -> str:
    """The list of contents goes between `opening` and `body`. Pictures are taken from `files`."""

    def picture(file: str) -> dict[str, object]:
        png = files[file]
        width, height = (int.from_bytes(png[at : at + 4]) for at in (16, 20))
        return {"data": b64encode(png).decode(), "width": width, "height": height}

    parts = {"title": title, "description": description, "opening": opening, "body": body}
    return _templates().get_template("page.html").render(parts, picture=picture, text=text)
