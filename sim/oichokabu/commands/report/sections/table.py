"""The game as it is played at a table: with seats, with memory and with stakes."""

import math
from collections.abc import Iterator

import pandas as pd

from oichokabu.commands.card import sheet
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import BANKROLL, Findings
from oichokabu.commands.report.sections.cells import bet_name
from oichokabu.commands.risk.text import plan_words
from oichokabu.commands.simulate.run import Run
from oichokabu.output.document import Block, Chart, Folded, Items, Paragraph, Table, lines
from oichokabu.output.numbers import exact_percent, plus_minus, points, share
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


def counting(found: Findings, files: Attachments) -> Iterator[Block]:
    text, study = found.text, found.counting
    beaten, spread, *more = study.answers
    notes = [text("counting_played_on" if found.rules.deck.played_on else "counting_supposed")]
    notes += [text("counting_other_dealer")] * found.seating.dealer.field_aware
    notes += [text("count_untracked")] * (found.rules.deck.shuffle != "uniform")
    yield Paragraph(text.joined(notes))
    yield Items([beaten, spread, *more[1:]])
    whole = study.rows[study.rows["round_of_deck"].isna()].to_dict("records")
    rows = [
        [text(f"skill_{row['skill']}"), plus_minus(row["ev"], row["ev_high"] - row["ev"])]
        for row in whole
    ]
    yield Table(
        text("table_counting"),
        text.heads("memory", "gain"),
        rows,
        1,
        file=files.table("counting", study.rows),
        chart=Chart([row["ev"] for row in whole]),
    )
    yield Folded(text("fold_simple_count"), [Items(study.rule), Paragraph(more[0])])


def stakes(found: Findings, files: Attachments) -> Iterator[Block]:
    text, bets, goal = found.text, found.bet_values, found.goal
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
    flat = _chance(goal.reached, goal.reached_high, goal.reached_exact)
    sizes = {"bankroll": goal.bankroll, "goal": goal.goal, "rounds": goal.rounds}
    said = [text("doubling", flat=flat, **sizes)]
    if (plan := found.plan) and plan.chance > goal.reached_high:
        said += [text("doubling_planned"), plan_words(plan, text)]
    yield Paragraph(text.joined(said))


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
                text(f"ruin_of_{side}", bet=bet_name(bet, found)),
                _chance(each.ruin, each.ruin_high, each.ruin_exact),
                points(each.gain, each.gain_high - each.gain),
                share(each.kelly),
            ]
        )
    sizes = {"bankroll": each.bankroll, "rounds": each.rounds, "trials": each.trials}
    yield Paragraph(text("ruin_intro", stake=each.bankroll // BANKROLL, **sizes))
    heads = text.heads("whose", "ruined", "mean_gain", "kelly")
    yield Table(text("table_risk"), heads, rows, 1, file=files.table("risk", pd.DataFrame(records)))
    yield files.figure("risk", text("fan_title"), found.risks["player", "best"]._drawings()["fan"])
