"""The figures that a game designer looks for first, from the house's worst case down."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oichokabu.commands.card import sheet
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.players import Kind
from oichokabu.commands.report.sections.cells import net_words
from oichokabu.commands.report.sections.checks import checks
from oichokabu.commands.report.worst_case import case_words, edge_words, return_words
from oichokabu.game.round import TIE
from oichokabu.output.document import Block, Folded, Paragraph, Table
from oichokabu.output.names import special_in
from oichokabu.output.numbers import exact_percent


def math_sheet(found: Findings, files: Attachments) -> Iterator[Block]:
    text, (name, ev) = found.text, found.worst_case
    worst = {"who": case_words(name, found), "edge": edge_words(ev), "back": return_words(ev)}
    yield Paragraph(text("math_worst", **worst), strong=True)
    yield _figures(found, files)
    others = [each for each in ("stakes", "counter") if each in found.kinds]
    notes = [text(f"math_{each}_is", who=case_words(each, found)) for each in others]
    notes[:1] += [text("math_stakes_bound")] * ("stakes" in others)
    yield Paragraph(text.joined([text("math_means"), *notes, *_best_reply(found)]))
    worst_lone, *rest = _pay_tables(found, files)
    yield worst_lone
    yield Folded(text("fold_pay_tables"), rest)
    yield from _company(found, files)
    yield Folded(text("fold_outcomes"), list(checks(found, files)))


def _heads(found: Findings) -> list[str]:
    return [found.text(f"key_{name}") for name in found.kinds]


def _figures(found: Findings, files: Attachments) -> Table:
    text, kinds = found.text, found.kinds
    figures = pd.DataFrame({name: kind.figures() for name, kind in kinds.items()})
    file = files.table("math_sheet", figures.reset_index(names="figure"))
    fled = any(kind.flees for kind in kinds.values())
    names = {
        each: text(f"math_{each}" + "_fled" * (fled and each == "push")) for each in figures.index
    }
    rows = [
        [names[figure], *map(_shown, [str(figure)] * len(kinds), values, kinds.values())]
        for figure, values in figures.iterrows()
    ]
    return Table(text("table_math"), ["", *_heads(found)], rows, 1, file=file)


def _shown(figure: str, value: float, kind: Kind) -> str:
    if figure in ("return_to_player", "house_edge"):
        return (edge_words if figure == "house_edge" else return_words)(kind.ev)
    if figure in ("sd", "mean_stake", "sd_per_round"):
        return f"{value:,.{0 if value >= 1000 else 4 if figure == 'sd' and not kind.ev.se else 2}f}"
    return exact_percent(value, 1 if kind.ev.se else 2, signed=False)


def _best_reply(found: Findings) -> list[str]:
    """The columns are for the ways of drawing that were named, and a player may do better."""
    if found.at_equilibrium or (ev := found.best_reply) <= found.edge.ev_best_column + TIE:
        return []
    return [found.text("math_best_reply", edge=exact_percent(-ev, 2))]


def _pay_tables(found: Findings, files: Attachments) -> Iterator[Table]:
    """One for each kind of player."""
    text, met = found.text, pd.concat(kind.results for kind in found.kinds.values())
    every = met.index.unique().sort_values(ascending=False)
    results = {name: kind.pay_table(every) for name, kind in found.kinds.items()}
    file = files.table("pay_table", pd.concat(results, names=["player"]).reset_index(0))
    for name, table in results.items():
        kind = found.kinds[name]
        # Where stakes differ, a result counts by its share of them and not by its chance.
        shares = ["chance", *["staked"] * (not np.allclose(table["chance"], table["staked"]))]
        rows = [
            [
                _result_name(row["net"], row["special"], found),
                net_words(row["net"]),
                *(_share(row[each], kind) for each in shares),
                _share(row["contribution"], kind, signed=True),
            ]
            for row in table.to_dict("records")
        ]
        gain, blank = _share(kind.ev.value, kind, signed=True), [""] * len(shares)
        rows.append([text("pays_total"), "", *(_share(1, kind) for _ in shares), gain])
        edge = edge_words(kind.ev) if kind.ev.se else _share(-kind.ev.value, kind, signed=True)
        rows.append([text("math_house_edge"), "", *blank, edge])
        heads = text.heads("result_of_bet", "pays", "chance", "share_staked")[: 2 + len(shares)]
        heads.append(text("head_its_part"))
        title = text("table_pays", who=case_words(name, found))
        yield Table(title, heads, rows, 1, file=file, totals=2)


def _result_name(net: float, special: str, found: Findings) -> str:
    result = "win" if net > 0 else "loss" if net else "push"
    name = special and special_in(found.rules, special, found.text)
    return found.text(f"pays_{result}" + "_special" * bool(special), name=name)


def _share(value: float, kind: Kind, *, signed: bool = False) -> str:
    return exact_percent(value, 2 if kind.ev.se else 3, signed=signed and value != 0)


def _company(found: Findings, files: Attachments) -> Iterator[Block]:
    text = found.text
    if evs := found.table_evs:
        players = len(next(iter(found.tables.values()))._seating.players)
        records = [
            {"table": name, "players": players, "house_edge": -ev.value}
            | {"se": ev.se, "low": -ev.high, "high": -ev.low}
            for name, ev in evs.items()
        ]
        rows = [
            [text(f"math_{name}"), edge_words(ev), return_words(ev)] for name, ev in evs.items()
        ]
        heads = ["", text("math_house_edge"), text("math_return_to_player")]
        file = files.table("full_tables", pd.DataFrame(records))
        yield Table(text("table_sharing", players=players), heads, rows, 1, file=file)
    if run := found.company:
        table = run.by("seat")
        file = files.table("seats", table.assign(house_edge=-table["ev"]))
        if run._by_seat is not None:
            [seats] = sheet.seat_edges(run._by_seat, run._seating, text)
            yield seats._replace(file=file)
