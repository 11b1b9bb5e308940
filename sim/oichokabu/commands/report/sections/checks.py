"""The math sheet's exact figures beside simulated ones."""

from collections.abc import Iterator

import pandas as pd

from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.cells import beside, bet_name, interval, net_words
from oichokabu.commands.simulate.run import Run
from oichokabu.output.document import Block, Chart, Paragraph, Table
from oichokabu.output.names import special_in
from oichokabu.output.numbers import estimate_in, exact_percent
from oichokabu.stats.cases import Cases, every_hand
from oichokabu.stats.estimate import proportion


def checks(found: Findings, files: Attachments) -> Iterator[Block]:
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
    rows = [[net_words(row["net"]), *beside(row)] for row in nets.to_dict("records")]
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
    cards = found.field_cards.to_dict("records")
    rows = [
        [str(row["field_card"]), exact_percent(row["exact"], 2), estimate_in(row, "ev")]
        for row in cards
    ]
    yield Table(
        text("field_title"),
        text.heads("field_card", "exact", "simulated"),
        rows,
        file=files.table("field_cards", found.field_cards),
        chart=Chart([row["ev"] for row in cards], "gain", [interval(row, "ev") for row in cards]),
    )


def _house_edge(run: Run) -> dict[str, float]:
    bounds = {"low": -run.ev_high, "high": -run.ev_low}
    return {"exact": -run.exact, "estimate": run.house_edge, "se": run.se} | bounds
