"""The figures that a game designer looks for first, from the house's worst case down."""

from collections.abc import Iterator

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
from oichokabu.output.numbers import MISSING, exact_percent


def math_sheet(found: Findings, files: Attachments) -> Iterator[Block]:
    text, (name, ev) = found.text, found.worst_case
    worst = {"who": case_words(name, found), "edge": edge_words(ev), "back": return_words(ev)}
    yield Paragraph(text("math_worst", **worst), strong=True)
    yield _figures(found, files)
    others = [each for each in ("stakes", "counter") if each in found.kinds]
    notes = [text(f"math_{each}_is", who=case_words(each, found)) for each in others]
    yield Paragraph(text.joined([text("math_means"), *notes, *_best_reply(found)]))
    chances, returns = _pay_tables(found, files)
    yield chances
    yield from _company(found, files)
    yield Folded(text("fold_returns"), [returns])
    yield Folded(text("fold_outcomes"), list(checks(found, files)))


def _heads(found: Findings) -> list[str]:
    return [found.text(f"key_{name}") for name in found.kinds]


def _figures(found: Findings, files: Attachments) -> Table:
    text, kinds = found.text, found.kinds
    figures = pd.DataFrame({name: kind.figures() for name, kind in kinds.items()})
    file = files.table("math_sheet", figures.reset_index(names="figure"))
    rows = [
        [text(f"math_{figure}"), *map(_shown, [str(figure)] * len(kinds), values, kinds.values())]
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


def _pay_tables(found: Findings, files: Attachments) -> tuple[Table, Table]:
    text, kinds = found.text, found.kinds
    results = pd.concat({name: kind.results for name, kind in kinds.items()}, axis=1)
    results = results.fillna(0.0).sort_index(ascending=False)
    chances, staked = (results.xs(each, axis=1, level=1) for each in ("chance", "staked"))
    returns = pd.DataFrame(staked).mul(results.index.get_level_values("net") + 1, axis=0)
    files.table("pay_table", chances.groupby("net", sort=False).sum().reset_index())
    by_hand = pd.concat([chances.add_prefix("chance_"), returns.add_prefix("return_")], axis=1)
    file = files.table("pay_table_by_hand", by_hand.reset_index())

    def label(net: float, special: str) -> str:
        result = "win" if net > 0 else "loss" if net else "push"
        name = special and special_in(found.rules, special, text)
        return text(f"pays_{result}" + "_special" * bool(special), name=name, net=net_words(net))

    def table(title: str, values: pd.DataFrame, *last: list[str]) -> Table:
        rows = [
            [label(*key), *map(_share, own, kinds.values())]
            for key, own in zip(values.index, values.to_numpy(), strict=True)
        ]
        heads = [text("head_result_of_bet"), *_heads(found)]
        return Table(text(title), heads, [*rows, *last], 1, file=file)

    total = [text("math_return_to_player"), *(return_words(k.ev) for k in kinds.values())]
    return table("table_pays", pd.DataFrame(chances)), table("table_returns", returns, total)


def _share(value: float, kind: Kind) -> str:
    return exact_percent(value, 2 if kind.ev.se else 3, signed=False) if value else MISSING


def _company(found: Findings, files: Attachments) -> Iterator[Block]:
    text = found.text
    if tables := found.tables:
        records = [
            {"table": name, "players": len(run._seating.players), "house_edge": run.house_edge}
            | {"se": run.se, "low": -run.ev_high, "high": -run.ev_low}
            for name, run in tables.items()
        ]
        rows = [
            [text(f"math_{name}"), edge_words(found.cases[name]), return_words(found.cases[name])]
            for name in tables
        ]
        heads = ["", text("math_house_edge"), text("math_return_to_player")]
        title = text("table_sharing", players=records[0]["players"])
        yield Table(title, heads, rows, 1, file=files.table("tables", pd.DataFrame(records)))
    if run := found.company:
        table = run.by("seat")
        file = files.table("seats", table.assign(house_edge=-table["ev"]))
        if run._by_seat is not None:
            [seats] = sheet.seat_edges(run._by_seat, run._seating, text)
            yield seats._replace(file=file)
