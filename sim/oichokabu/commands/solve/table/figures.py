"""A table's equilibrium as pictures."""

import numpy as np
from matplotlib.figure import Figure

from oichokabu.commands.solve.figures import shaded_grid
from oichokabu.commands.solve.table.study import TableSolution
from oichokabu.commands.solve.table.text import dealt, points_grid, points_mark, points_use, regret
from oichokabu.output.numbers import plus_minus
from oichokabu.output.setting import caption_lines
from oichokabu.output.style import (
    BLUE,
    INK,
    ORANGE,
    abridged,
    dress,
    dress_figure,
    legend_above,
    typeset,
)
from oichokabu.output.text import Text
from oichokabu.solvers.dealer_points import MOST_POINTS


def seats(solution: TableSolution, text: Text, figure: Figure) -> None:
    ax, table = figure.add_subplot(), solution.seats.dropna(subset="ev")
    edges, widths = table["house_edge"], table["ev_high"] - table["ev"]
    colours = np.where(edges > 0, ORANGE, BLUE)
    bars = ax.bar(table["place"], 100 * edges, 0.6, yerr=100 * widths, color=colours, ecolor=INK)
    ax.bar_label(bars, list(map(typeset, map(plus_minus, edges, widths))), padding=3, fontsize=8)
    ax.set_xticks(table["place"], abridged(table["name"], 64 // len(solution.seats)))
    ax.use_sticky_edges = False
    ax.margins(y=0.12)
    bets = text(
        "bets_are", bets=list(dict.fromkeys(each.bet.label for each in solution._seating.players))
    )
    caption = [
        text("edge_sign"),
        *caption_lines(solution._seating, text),
        bets,
        dealt(solution, text),
    ]
    dress(ax, text("seat_edges_title"), text("seats_axis"), text("edge_axis"), caption)


def company(solution: TableSolution, text: Text, figure: Figure) -> None:
    ax = figure.add_subplot()
    for kind, rows in solution.company.groupby("edge_kind"):
        edges, widths = rows["house_edge"], rows["high"] - rows["house_edge"]
        colour, marker = (ORANGE, "s") if kind == "blind" else (BLUE, "o")
        label = text(f"company_{kind}")
        ax.errorbar(
            rows["players"], 100 * edges, 100 * widths, color=colour, marker=marker, label=label
        )
    ax.set_xticks(solution.company["players"].unique())
    legend_above(ax, 2)
    rules = caption_lines(solution._seating, text)[0]
    caption = [
        text.joined([text("company_means"), text("edge_sign")]),
        rules,
        dealt(solution, text),
    ]
    dress(ax, "", text("head_seats"), text("edge_axis"), caption)
    figure.suptitle(text("table_company"), x=0.015, ha="left", fontsize=13)


def dealer_points(solution: TableSolution, text: Text, figure: Figure) -> None:
    grid, notes = points_grid(solution.dealer_points, solution._seating.dealer.space, text)
    figure.set_size_inches(8, 2.6 + 0.55 * len(grid))
    if not grid.empty:
        ax, marks = figure.add_subplot(), grid.map(lambda each: typeset(points_mark(each)))
        shaded_grid(ax, 0.5 + grid / MOST_POINTS / 2, marks, grid.notna(), "", small=False)
        by_third = "player_third" in solution.dealer_points
        ax.set(
            xlabel=text("third_axis" if by_third else "head_player_total"),
            ylabel=text("head_dealer_total"),
        )
        notes.insert(0, points_use(solution, text))
    cost = text("points_regret", regret=regret(vars(solution), "points_regret", text))
    dress_figure(
        figure,
        text("points_title"),
        [text.joined(notes), cost, *caption_lines(solution._seating, text)],
    )
