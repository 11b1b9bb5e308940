"""Ways to choose a column, and what becomes of a bankroll."""

import math
from collections.abc import Iterator

import pandas as pd

from oichokabu.commands.card.goal import BANKROLL, goal_blocks
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.cells import bet_name
from oichokabu.output.document import Block, Chart, Paragraph, Table
from oichokabu.output.numbers import exact_percent, plus_minus, points, share
from oichokabu.strategy.bets import BEST, BEST_FREE


def stakes(found: Findings, files: Attachments) -> Iterator[Block]:
    text, bets = found.text, found.bet_values
    rows = [
        [
            bet_name(row["bet"], found),
            f"{row['bet_share']:.0%}",
            exact_percent(row["ev"], 2),
            f"{100 * row['ev_per_round']:+z.2f}",
        ]
        for row in bets.to_dict("records")
    ]
    heads = text.heads("bet", "rounds_bet", "gain", "per_hundred")
    yield Table(text("table_bets"), heads, rows, 1, file=files.table("bets", bets))
    yield from _ruin(found, files)
    if found.goal:
        yield from goal_blocks(found.goal, text)


def _chance(estimate: float, high: float, exact: float) -> str:
    return (
        plus_minus(estimate, high - estimate, signed=False) if math.isnan(exact) else share(exact)
    )


def _ruin(found: Findings, files: Attachments) -> Iterator[Block]:
    text, rows, records = found.text, [], []
    for (side, bet), each in found.risks.items():
        records.append(
            {"side": side, "bet": bet, "exact": each.ruin_exact, "estimate": each.ruin}
            | {"se": each.se, "low": each.ruin_low, "high": each.ruin_high}
            | {"gain": each.gain, "gain_se": each.gain_se, "kelly": each.kelly}
        )
        rows.append(
            [
                text(f"ruin_of_{side}", bet=bet_name(bet, found), seats=found.players + 1),
                _chance(each.ruin, each.ruin_high, each.ruin_exact),
                points(each.gain, each.gain_high - each.gain),
                share(each.kelly),
            ]
        )
    sizes = {"bankroll": each.bankroll, "rounds": each.rounds, "trials": each.trials}
    yield Paragraph(text("ruin_intro", stake=each.bankroll // BANKROLL, **sizes))
    heads = text.heads("whose", "ruined", "mean_gain", "kelly")
    yield Table(text("table_risk"), heads, rows, 1, file=files.table("risk", pd.DataFrame(records)))
    yield _bankroll(found, files)


def _bankroll(found: Findings, files: Attachments) -> Table:
    """Of one who takes turns to deal, if any does, and otherwise of one who picks his column."""
    text, whose = found.text, ("turns", BEST_FREE)
    side, bet = whose if whose in found.risks else ("player", BEST)
    risk = found.risks[side, bet]
    shown = risk._fan_in_brief
    rows = [
        [f"{round:,.0f}", f"{median:,.0f}", text("from_to", low=f"{low:,.0f}", high=f"{high:,.0f}")]
        for round, median, low, high in shown[["round", "p50", "p5", "p95"]].to_numpy()
    ]
    spans = shown[["p5", "p95"]].to_numpy().tolist()
    who = text(f"ruin_of_{side}", bet=bet_name(bet, found), seats=found.players + 1)
    return Table(
        text("table_bankroll", who=who),
        text.heads("round", "median_bankroll", "nine_in_ten"),
        rows,
        file=files.table("bankroll", risk.fan),
        chart=Chart(shown["p50"].tolist(), "points", spans, line=risk.bankroll),
    )
