"""What it is worth to sit early, and how the dealer meets several bets."""

from collections.abc import Iterator

from oichokabu.commands.card import sheet
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.simulate.run import Run
from oichokabu.output.document import Block, Paragraph, lines
from oichokabu.output.numbers import plus_minus
from oichokabu.output.setting import caveats
from oichokabu.output.text import Phrase


def seats(found: Findings, _files: Attachments) -> Iterator[Block]:
    if (run := found.company) is None:
        return
    text, seating = found.text, run._seating
    edge = plus_minus(run.house_edge, run.ev_high - run.ev)
    key = "answer_table" if found.table_run else "company_usual"
    yield Paragraph(text.joined([text(key, seats=len(seating.players), edge=edge), *_gap(run)]))
    yield from lines(text.joined(caveats(seating, text)))
    if len(seating.players) > 1:
        yield from sheet.dealers_points(found.solution, found.game, text)


def _gap(run: Run) -> list[Phrase]:
    """Seats are ranked only where their intervals are apart."""
    if run._by_seat is None or len(ranked := run._by_seat.dropna().sort_values("ev")) < 2:
        return []
    worst, best = ranked.iloc[0], ranked.iloc[-1]
    if best["ev_low"] <= worst["ev_high"]:
        return [Phrase("company_level")]
    gap = f"{100 * (best['ev'] - worst['ev']):.1f}"
    return [Phrase("company_gap", best=best.name, worst=worst.name, gap=gap)]
