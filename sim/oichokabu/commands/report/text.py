"""What `report` prints: the page's opening, and where the page is."""

from collections.abc import Iterator

from oichokabu.commands.report.answer import answer
from oichokabu.commands.report.study import Report
from oichokabu.output.document import Block, Paragraph, lines
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text


def tell(report: Report, text: Text) -> Iterator[Block]:
    yield Paragraph(text("rules", rules=rules_label(report.rules, text, brief=True)))
    yield from answer(report._found)
    if report._written:
        yield from lines("", text("report_where", path=report.path))
