"""What `report` prints: the answer, how to play, and where the page is."""

from collections.abc import Iterator

from oichokabu.commands.proverbs.text import tally
from oichokabu.commands.report.answer import answer
from oichokabu.commands.report.study import Report
from oichokabu.output.document import Block, Heading, Paragraph, lines
from oichokabu.output.setting import rules_label, seat_lines
from oichokabu.output.text import Text


def tell(report: Report, text: Text) -> Iterator[Block]:
    found = report._found
    yield from answer(found)
    if found.table_run:
        yield from lines(*seat_lines(found.table_run._by_seat, text))
    yield from lines("", text("rules", rules=rules_label(report.rules, text, brief=True)))
    yield from found.cheat_sheet
    yield Heading(text("section_proverbs"), "proverbs", 3)
    yield Paragraph(tally(found.proverbs.proverbs, text))
    yield from lines(*[text("how_other_play")] * (not found.at_equilibrium))
    if report._written:
        yield from lines("", text("report_where", path=report.path))
