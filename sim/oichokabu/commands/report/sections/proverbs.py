"""The proverbs in brief: a verdict and advice for each, with the evidence behind."""

from collections.abc import Iterator

from oichokabu.commands.proverbs import article
from oichokabu.commands.proverbs.playbook_text import discovered_blocks, playbook_blocks
from oichokabu.commands.proverbs.text import (
    headline,
    in_plain_words,
    name_of,
    preface,
    statistics,
    tally,
    verdict_words,
)
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.output.document import Block, Folded, Heading, Paragraph, Table, lines


def proverbs(found: Findings, files: Attachments) -> Iterator[Block]:
    text, study = found.text, found.proverbs
    verdicts = study.proverbs.to_dict("records")
    files.table("proverb_details", study.details)
    files.table("proverbs_elsewhere", study.elsewhere)
    tables = {
        name: files.table(name, getattr(study, name))
        for name in ("playbook", "worth", "discovered")
    }
    yield Paragraph(tally(study.proverbs, text), strong=True)
    for row in verdicts:
        yield Paragraph(row["advice"], text("in_brief", headline=headline(row, text)))
        why = [*in_plain_words(row, text)][:-1]  # the advice is above
        why += [*article.charts(study, row, text), *statistics(study, row, text)]
        yield Folded(text("fold_evidence"), why)
    rows = [[name_of(row, text), verdict_words(row, text)] for row in verdicts]
    file = files.table("proverbs", study.proverbs)
    together: list[Block] = [
        *lines(*preface(study, text)),
        Table(text("table_in_brief"), text.heads("proverb", "verdict"), rows, 2, file=file),
        *article.effects(study.proverbs, text),
        files.figure("proverbs", text("article_figure"), study._drawings()["summary"]),
    ]
    yield Folded(text("fold_verdicts"), together)
    yield Heading(text("section_playbook"), "playbook", 3)
    yield from playbook_blocks(study._playbook, text, tables)
    missed = discovered_blocks(study._playbook, text, tables["discovered"])
    yield Folded(text("section_discovered"), list(missed))
