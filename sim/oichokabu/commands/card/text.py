"""What `card` prints: the cheat sheet, and where the page is."""

from collections.abc import Iterator

from oichokabu.commands.card.study import Card
from oichokabu.output.document import Block, Paragraph, lines
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text


def tell(card: Card, text: Text) -> Iterator[Block]:
    edges, *sheet = card._sheet
    yield edges
    yield Paragraph(text("rules", rules=rules_label(card.rules, text, brief=True)))
    yield from sheet
    if card._written:
        yield from lines("", text("card_where", path=card.path))
