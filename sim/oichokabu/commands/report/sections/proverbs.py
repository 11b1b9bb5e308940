"""The proverbs in brief: a verdict and advice for each, with the evidence behind."""

from collections.abc import Iterator

from oichokabu.commands.proverbs import article
from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.commands.proverbs.playbook_text import discovered_blocks, playbook_blocks
from oichokabu.commands.proverbs.text import preface, statistics, verdict_words
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.output.document import Block, Folded, Paragraph, Table, lines


def proverbs(found: Findings, files: Attachments) -> Iterator[Block]:
    text, study = found.text, found.proverbs
    verdicts = study.proverbs.to_dict("records")
    files.table("proverb_details", study.details)
    files.table("proverbs_elsewhere", study.elsewhere)
    tables = {
        name: files.table(name, getattr(study, name))
        for name in ("playbook", "worth", "discovered")
    }
    yield from playbook_blocks(study._playbook, text, tables)
    yield Folded(
        text("section_discovered"),
        list(discovered_blocks(study._playbook, text, tables["discovered"])),
    )
    for row in verdicts:
        yield Paragraph(row["advice"], text("in_brief", headline=article.headline(row, text)))
    rows = [[row["proverb"], verdict_words(row, text)] for row in verdicts]
    file = files.table("proverbs", study.proverbs)
    drawings, built_in = study._drawings(), {each.id for each in CATALOGUE}
    evidence: list[Block] = [
        Table(text("table_in_brief"), text.heads("proverb", "verdict"), rows, 2, file=file),
        *lines(*preface(study, text)),
        files.figure("proverbs", text("proverbs_overview"), drawings["summary"]),
    ]
    for row in verdicts:
        blocks = [*article.explained(study, row, text), *statistics(study, row, text)]
        # One's own saying might be named like another of the report's figures.
        if row["id"] in built_in and row["id"] in drawings:
            blocks.append(files.figure(row["id"], text("article_figure"), drawings[row["id"]]))
        evidence.append(Folded(article.headline(row, text), blocks))
    yield Folded(text("fold_evidence"), evidence)
