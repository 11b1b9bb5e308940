"""The body of a report. Each section gives its blocks, and hands in its files."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from oichokabu.analysis.choices import chart_rows
from oichokabu.commands.proverbs import text as proverb_article
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import BANKROLL, RISK_ROUNDS, Findings
from oichokabu.commands.simulate.run import Run
from oichokabu.commands.solve.text import dealer_chart, field_card_ranks, player_chart, real_thumbs
from oichokabu.commands.sweep import figures as sweep_figures
from oichokabu.commands.sweep import text as sweep_words
from oichokabu.output.document import Block, Items, Paragraph, Picture, Table, lines
from oichokabu.output.names import special_in
from oichokabu.output.numbers import exact_percent, plus_minus, points, share
from oichokabu.output.rule_words import chip_words, passing_words, rule_sentences, special_table
from oichokabu.output.setting import caveats, rules_label, setting_lines
from oichokabu.output.text import series
from oichokabu.stats.cases import Cases, every_hand
from oichokabu.stats.estimate import proportion


def rules(found: Findings, _files: Attachments) -> Iterator[Block]:
    text, own = found.text, found.rules
    yield Paragraph(text("rules", rules=rules_label(own, text, brief=True)))
    match = text.joined(
        [text("rule_match", rounds=own.match.rounds), passing_words(own, text), *chip_words(own)]
    )
    yield Items([*rule_sentences(own, text), match])
    if (specials := special_table(own, text)).rows:
        yield specials


def seats(found: Findings, files: Attachments) -> Iterator[Block]:
    if (run := found.table_run) is None:
        return
    text, table = found.text, run.by("seat")
    yield Items(setting_lines(run._seating, text)[1:])
    yield from lines(*caveats(run._seating, text))
    rows = [
        [row["seat"], f"{row['bets']:,}", plus_minus(-row["ev"], row["ev_high"] - row["ev"])]
        for row in table.to_dict("records")
    ]
    rows.append(
        [text("key_table"), f"{run.bets:,}", plus_minus(run.house_edge, run.ev_high - run.ev)]
    )
    heads = text.heads("seat", "bets", "house_edge")
    yield Table(
        text("table_seats"),
        heads,
        rows,
        1,
        file=files.table("seats", table.assign(house_edge=-table["ev"])),
    )


def outcomes(found: Findings, files: Attachments) -> Iterator[Block]:
    text, run = found.text, found.runs["column:1"]
    yield Paragraph(text("outcomes_intro", rounds=found.rounds))
    edges = pd.DataFrame(
        {"deck": deck, "bet": bet, "rounds": each.rounds} | _house_edge(each)
        for deck, runs in (("uniform", found.runs), ("own", found.own_deck_runs))
        for bet, each in runs.items()
    )
    rows = [
        [text(f"deck_{row['deck']}", bet=_bet_name(row["bet"], found)), *_beside(row, signed=True)]
        for row in edges.to_dict("records")
    ]
    yield Table(
        text("sweep_title"),
        text.heads("bet", "exact", "simulated"),
        rows,
        1,
        file=files.table("edges", edges),
    )

    dealt = Cases.counted(run._tally)

    def chance(column: str, value: object) -> dict[str, float]:
        hits = round(dealt.mean(lambda hands: hands[column] == value, every_hand).value * run.bets)
        return dict(zip(("estimate", "se", "low", "high"), proportion(hits, run.bets), strict=True))

    nets = pd.DataFrame(
        {"net": net, "exact": exact} | chance("gain", net)
        for net, exact in found.edge.payoffs.to_numpy()[::-1]
    )
    rows = [
        [f"{row['net']:+g}" if row["net"] else "0", *_beside(row)]
        for row in nets.to_dict("records")
    ]
    yield Table(
        text("table_payoffs"),
        text.heads("net", "exact", "simulated"),
        rows,
        file=files.table("outcomes", nets),
    )

    if not (specials := found.edge.specials.rename(columns={"probability": "exact"})).empty:
        columns = {"player": "special", "dealer": "dealer_special"}
        seen = [
            chance(columns[holder], name)
            for name, holder in specials[["special", "holder"]].to_numpy()
        ]
        specials = pd.concat([specials, pd.DataFrame(seen)], axis=1)
        rows = [
            [
                special_in(found.rules, row["special"], text),
                text(f"side_{row['holder']}"),
                *_beside(row),
            ]
            for row in specials.to_dict("records")
        ]
        heads = text.heads("special", "holder", "exact", "simulated")
        yield Table(
            text("table_special_chances"), heads, rows, 2, file=files.table("specials", specials)
        )
    files.table("field_cards", run.by("field_card"))
    yield files.figure("field_cards", text("field_title"), run._drawings()["by_field_card"])


def strategy(found: Findings, files: Attachments) -> Iterator[Block]:
    text, solution = found.text, found.solution
    yield Paragraph(text("strategy_intro"))
    if solution.by_dealer_card is not None:
        *_, by_open_card = field_card_ranks(solution, text)
        file = files.table("open_cards", solution.by_dealer_card)
        yield by_open_card._replace(title=text("table_open_cards"), file=file)
    for side, chart in (("player", player_chart), ("dealer", dealer_chart)):
        file = files.table(f"chart_{side}", chart_rows(*solution._policies[side]))
        blocks = list(chart(getattr(solution, f"{side}_values"), text))
        yield from (
            each._replace(file=file) if isinstance(each, Table) else each for each in blocks[:2]
        )
        if isinstance(blocks[0], Table):
            yield files.figure(f"chart_{side}", text(f"{side}_chart"), solution._drawings()[side])
    thumbs = real_thumbs(solution)
    rows = [
        [text(f"side_{row['side']}"), row["rule"], _cost(row["cost"]), _cost(row["exploitability"])]
        for row in thumbs.to_dict("records")
    ]
    heads = text.heads("side", "rule", "cost", "exploitability")
    file = files.table("rules_of_thumb", thumbs)
    if rows:
        yield Table(text("table_thumbs"), heads, rows, 2, file=file)


def policies(found: Findings, files: Attachments) -> Iterator[Block]:
    text, costs, bets = found.text, found.policy_costs, found.bet_values
    rows = [
        [
            text(f"side_{row['side']}"),
            text("thumb_total", total=row["total"]),
            _cost(row["cost"]),
            _cost(row["exploitability"]),
        ]
        for row in costs.to_dict("records")
    ]
    heads = text.heads("side", "rule", "cost", "exploitability")
    file = files.table("policies", costs)
    if rows:
        yield Paragraph(text("policies_intro"))
        yield Table(text("table_policies"), heads, rows, 2, file=file)
    rows = [
        [
            _bet_name(row["bet"], found),
            f"{row['bet_share']:.0%}",
            exact_percent(row["ev"], 2),
            f"{100 * row['ev_per_round']:+z.2f}",
        ]
        for row in bets.to_dict("records")
    ]
    heads = text.heads("bet", "rounds_bet", "gain", "per_hundred")
    yield Table(text("table_bets"), heads, rows, 1, file=files.table("bets", bets))


def rule_changes(found: Findings, files: Attachments) -> Iterator[Block]:
    text, every = found.text, found.rule_changes.rows
    singles = every[every["changes"] < 2].sort_values(
        ["house_edge_best_column", "changes"], kind="stable"
    )
    idle = (singles[["shift_blind", "shift_best_column"]].abs() < 5e-5).all(axis=1) & (
        singles["changes"] == 1
    )
    unmoved, singles = singles[idle], singles[~idle]
    yield Paragraph(text("changes_intro"))
    yield from lines(*sweep_words.fairest_answers(every, text))
    caption = [text("rules", rules=rules_label(found.rules, text, brief=True)), text("changes_key")]
    draw = partial(
        sweep_figures.edge_pairs,
        singles,
        singles["words"].tolist(),
        text("changes_title"),
        caption,
        text,
    )
    yield files.figure("rule_changes", text("changes_title"), draw)
    rows = [
        [
            row["words"],
            exact_percent(row["shift_blind"], 2),
            exact_percent(row["shift_best_column"], 2),
        ]
        for row in singles[singles["changes"] == 1].to_dict("records")
    ]
    heads = [text("head_rule_change"), text("key_blind"), text("key_best")]
    yield Table(text("table_changes"), heads, rows, 1, file=files.table("rule_changes", every))
    if len(unmoved):
        yield Paragraph(text("changes_idle", changes=text.joined(unmoved["words"])))


def shuffles(found: Findings, files: Attachments) -> Iterator[Block]:
    text, study, glimpse = found.text, found.shuffles, found.glimpse
    yield Paragraph(
        text.joined([text("shuffles_intro"), text("shuffles_assumed"), text("shuffles_untracked")])
    )
    yield from lines(study.position_answer, study.enough_answer)
    assert glimpse.glimpse is not None
    taken = glimpse.glimpse.loc[glimpse.glimpse["takes"], "card"].tolist()
    if taken:
        edges = {
            "before": exact_percent(-glimpse.ev_without_glimpse, 2),
            "after": exact_percent(glimpse.house_edge, 2),
        }
        yield Paragraph(text("glimpse_answer", cards=series(taken, "or"), **edges))
    for name, table in (
        ("shuffles", study.rows),
        ("draw_positions", study.positions),
        ("glimpse", glimpse.glimpse),
    ):
        files.table(name, table)
    for kind, title in (("edge", "shift_title"), ("link", "link_title")):
        yield files.figure(f"shuffle_{kind}", text(title), study._drawings()[kind])


def risk(found: Findings, files: Attachments) -> Iterator[Block]:
    text, rows, records = found.text, [], []
    for (side, bet), each in found.risks.items():
        ruin = {
            "exact": each.ruin_exact,
            "estimate": each.ruin,
            "se": each.se,
            "low": each.ruin_low,
            "high": each.ruin_high,
        }
        records.append(
            {
                "side": side,
                "bet": bet,
                **ruin,
                "gain": each.gain,
                "gain_se": each.gain_se,
                "kelly": each.kelly,
            }
        )
        gain = points(each.gain, each.gain_high - each.gain)
        rows.append(
            [
                text(f"side_{side}"),
                _bet_name(bet, found),
                *_beside(ruin),
                gain,
                share(each.kelly),
            ]
        )
    yield Paragraph(text("risk_intro", bankroll=BANKROLL, rounds=RISK_ROUNDS, trials=each.trials))
    heads = text.heads("whose", "bet", "ruin_exact", "ruin_simulated", "mean_gain", "kelly")
    yield Table(text("table_risk"), heads, rows, 2, file=files.table("risk", pd.DataFrame(records)))
    yield files.figure("risk", text("fan_title"), found.risks["player", "best"]._drawings()["fan"])


def proverbs(found: Findings, files: Attachments) -> Iterator[Block]:
    text, study = found.text, found.proverbs
    yield from lines(*proverb_article.preface(study, text))
    files.table("proverb_details", study.details)
    files.table("proverbs_elsewhere", study.elsewhere)
    table = proverb_article.overview(study.proverbs, text)
    rows = [row[1:] for row in table.rows]
    yield Table(table.title, table.heads[1:], rows, 2, file=files.table("proverbs", study.proverbs))
    yield files.figure("proverbs", text("proverbs_overview"), study._drawings()["summary"])
    for row in study.proverbs.to_dict("records"):
        for block in proverb_article.section(study, row, text, level=3):
            if isinstance(block, Picture):
                yield files.figure(row["id"], block.description, study._drawings()[row["id"]])
            elif not isinstance(block, Table):  # its figure has the same numbers
                yield block


def _house_edge(run: Run) -> dict[str, float]:
    bounds = {"low": -run.ev_high, "high": -run.ev_low}
    return {"exact": -run.exact, "estimate": run.house_edge, "se": run.se} | bounds


def _beside(row: Any, *, signed: bool = False) -> list[str]:
    """The exact figure and the simulated one."""
    exact = exact_percent(row["exact"], signed=signed)
    return [
        exact,
        plus_minus(
            row["estimate"],
            max(row["high"] - row["estimate"], row["estimate"] - row["low"]),
            signed=signed,
        ),
    ]


def _cost(value: float) -> str:
    return exact_percent(value, 2, signed=False)


def _bet_name(bet: str, found: Findings) -> str:
    text = found.text
    if bet == "column:1" and found.rules.table.field:
        return text("bet_column_one")
    kind, _, cards = bet.partition(":")
    whole_list = len(cards.split(",")) > 3
    return text("bet_ranking" if whole_list else f"bet_{kind}", cards=cards.split(","))
