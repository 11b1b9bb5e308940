"""What the table gives away to a player who remembers the cards."""

from collections.abc import Iterator

from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.cells import interval
from oichokabu.game.routine import UNIFORM
from oichokabu.output.document import Block, Chart, Folded, Items, Paragraph, Table
from oichokabu.output.numbers import estimate_in


def counting(found: Findings, files: Attachments) -> Iterator[Block]:
    text, study = found.text, found.counting
    beaten, spread, each_round, taken_back, reshuffling = study.answers
    notes = [text("counting_played_on" if found.rules.deck.played_on else "counting_supposed")]
    notes += [text("counting_other_dealer")] * found.seating.dealer.field_aware
    notes += [text("count_untracked")] * (found.rules.deck.shuffle != UNIFORM)
    yield Paragraph(text.joined(notes))
    yield Items([beaten, spread, taken_back, reshuffling])
    whole = study.rows[study.rows["round_of_deck"].isna()].to_dict("records")
    rows = [[text(f"skill_{row['skill']}"), estimate_in(row, "ev")] for row in whole]
    yield Table(
        text("table_counting"),
        text.heads("memory", "gain"),
        rows,
        1,
        file=files.table("counting", study.rows),
        chart=Chart([row["ev"] for row in whole], "gain", [interval(row, "ev") for row in whole]),
    )
    yield Folded(text("fold_simple_count"), [Items(study.rule), Paragraph(each_round)])
