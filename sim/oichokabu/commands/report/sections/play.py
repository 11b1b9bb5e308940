"""How to play: the card's cheat sheet, with the solver's own charts behind it."""

from collections.abc import Iterator

from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.cells import cost
from oichokabu.commands.solve.text import dealer_chart, player_chart, real_thumbs
from oichokabu.output.document import Block, Folded, Paragraph, Table, lines
from oichokabu.solvers.choices import chart_rows


def how_to_play(found: Findings, files: Attachments) -> Iterator[Block]:
    text = found.text
    yield from found.cheat_sheet
    yield from lines(*[text("how_other_play")] * (not found.at_equilibrium))
    yield Folded(text("fold_strategy"), list(_strategy(found, files)))
    yield Folded(text("fold_habits"), list(_habits(found, files)))


def _strategy(found: Findings, files: Attachments) -> Iterator[Block]:
    text, solution = found.text, found.solution
    yield Paragraph(text("strategy_intro"))
    if solution.by_dealer_card is not None:
        files.table("open_cards", solution.by_dealer_card)  # the sheet has shown it
    for side, chart in (("player", player_chart), ("dealer", dealer_chart)):
        file = files.table(f"chart_{side}", chart_rows(*solution._policies[side]))
        blocks = list(chart(getattr(solution, f"{side}_values"), text))
        yield from (
            each._replace(file=file) if isinstance(each, Table) else each for each in blocks[:2]
        )
    thumbs = real_thumbs(solution)
    rows = [
        [text(f"side_{row['side']}"), row["rule"], cost(row["cost"]), cost(row["exploitability"])]
        for row in thumbs.to_dict("records")
    ]
    heads = text.heads("side", "rule", "cost", "exploitability")
    file = files.table("rules_of_thumb", solution.rules_of_thumb.loc[thumbs.index])
    if rows:
        yield Table(text("table_thumbs"), heads, rows, 2, file=file)


def _habits(found: Findings, files: Attachments) -> Iterator[Block]:
    text, costs = found.text, found.policy_costs
    rows = [
        [
            text(f"side_{row['side']}"),
            text("thumb_total", total=row["total"]),
            cost(row["cost"]),
            cost(row["exploitability"]),
        ]
        for row in costs.to_dict("records")
    ]
    heads = text.heads("side", "rule", "cost", "exploitability")
    file = files.table("policies", costs)
    if rows:
        yield Paragraph(text("policies_intro"))
        yield Table(text("table_policies"), heads, rows, 2, file=file)
