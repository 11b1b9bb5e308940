"""The figures that a game designer looks for first, and their check by simulation."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from oichokabu.commands.card import sheet
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.cells import beside, bet_name
from oichokabu.commands.simulate.figures import card_bars
from oichokabu.commands.simulate.run import Run
from oichokabu.output.document import Block, Folded, Paragraph, Table
from oichokabu.output.names import special_in
from oichokabu.output.numbers import exact_percent
from oichokabu.output.setting import setting_lines
from oichokabu.stats.cases import Cases, every_hand
from oichokabu.stats.estimate import proportion


def math_sheet(found: Findings, files: Attachments) -> Iterator[Block]:
    text, pays = found.text, found.pay_table
    heads = [text("key_blind"), text("key_best")]
    figures = _figures(pays)
    rows = [
        [text(f"math_{name}"), *(_shown(str(name), each) for each in values)]
        for name, values in figures.iterrows()
    ]
    file = files.table("math_sheet", figures.reset_index(names="figure"))
    yield Table(text("table_math"), ["", *heads], rows, 1, file=file)
    yield Paragraph(text("math_means"))
    rows = [
        [_net(net), *(exact_percent(each, signed=False) for each in chances)]
        for net, chances in zip(pays.index, pays.to_numpy(), strict=True)
    ]
    file = files.table("pay_table", pays.reset_index())
    yield Table(text("table_pays"), [text("head_net"), *heads], rows, file=file)
    if run := found.company:
        table = run.by("seat")
        file = files.table("seats", table.assign(house_edge=-table["ev"]))
        if run._by_seat is not None:
            [seats] = sheet.seat_edges(run._by_seat, run._seating, text)
            yield seats._replace(file=file)
    yield Folded(text("fold_outcomes"), list(_outcomes(found, files)))


def _figures(pays: pd.DataFrame) -> pd.DataFrame:
    net = pays.index.to_numpy()
    ev = net @ pays
    return pd.DataFrame(
        {
            "return_to_player": 1 + ev,
            "house_edge": 0.0 - ev,
            "sd": np.sqrt((net**2 @ pays - ev**2).clip(lower=0)),
            "hit_rate": pays[net > 0].sum(),
            "push": pays[net == 0].sum(),
        }
    ).T


def _shown(name: str, value: float) -> str:
    return f"{value:.4f}" if name == "sd" else exact_percent(value, 2, signed=name == "house_edge")


def _net(net: float) -> str:
    return f"{net:+g}" if net else "0"


def _outcomes(found: Findings, files: Attachments) -> Iterator[Block]:
    text, run = found.text, found.runs["column:1"]
    yield Paragraph(text("outcomes_intro", rounds=found.rounds))
    edges = pd.DataFrame(
        {"deck": deck, "bet": bet, "rounds": each.rounds} | _house_edge(each)
        for deck, runs in (("uniform", found.runs), ("own", found.own_deck_runs))
        for bet, each in runs.items()
    )
    rows = [
        [text(f"deck_{row['deck']}", bet=bet_name(row["bet"], found)), *beside(row, signed=True)]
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
    rows = [[_net(row["net"]), *beside(row)] for row in nets.to_dict("records")]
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
                *beside(row),
            ]
            for row in specials.to_dict("records")
        ]
        heads = text.heads("special", "holder", "exact", "simulated")
        yield Table(
            text("table_special_chances"), heads, rows, 2, file=files.table("specials", specials)
        )
    rules, seat, dealer = setting_lines(run._seating, text, brief=True)
    seats = [] if found.rules.table.field else [seat]  # whose line names one column
    caption = [rules, *seats, dealer, text("figure_dealt", rounds=run.rounds, seed=run.seed)]
    files.table("field_cards", found.field_cards)
    yield files.figure(
        "field_cards", text("field_title"), partial(card_bars, found.field_cards, caption, text)
    )


def _house_edge(run: Run) -> dict[str, float]:
    bounds = {"low": -run.ev_high, "high": -run.ev_low}
    return {"exact": -run.exact, "estimate": run.house_edge, "se": run.se} | bounds
