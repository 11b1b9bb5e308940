"""A table's equilibrium in words and tables."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from oichokabu.commands.solve.grids import player_marks
from oichokabu.commands.solve.table.study import TableSolution
from oichokabu.commands.solve.text import grid_table, player_chart
from oichokabu.output.document import Block, Table, lines, opening
from oichokabu.output.numbers import MISSING, exact_percent, percent, plus_minus
from oichokabu.output.setting import edge_key, setting_lines
from oichokabu.output.text import Text, series
from oichokabu.solvers.dealer_points import COLUMNS
from oichokabu.strategy.space import Space


def tell(solution: TableSolution, text: Text) -> Iterator[Block]:
    seating = solution._seating
    edge = plus_minus(solution.house_edge, solution.ev_high - solution.ev)
    answer = text(edge_key(seating), edge=edge), text("edge_sign")
    yield from opening(answer, [*setting_lines(seating, text), dealt(solution, text)])
    yield from lines(text("table_nash" if len(seating.players) > 1 else "table_alone"))
    yield from _seats(solution, text)
    yield from _charts(solution, text)
    yield from _points(solution, text)
    yield from _joining(solution.joining, text)
    yield from _company(solution.company, text)


def dealt(solution: TableSolution, text: Text) -> str:
    return text("table_dealt", rounds=solution.rounds, seed=solution.seed)


def regret(figures: Any, name: str, text: Text) -> str:
    value, low, high = (figures[name + end] for end in ("", "_low", "_high"))
    shown = [
        exact_percent(each, 4 if high < 2e-4 else 3, signed=False) for each in (value, low, high)
    ]
    return (
        shown[0]
        if pd.isna(high)
        else text("with_range", value=shown[0], low=shown[1], high=shown[2])
    )


def _seats(solution: TableSolution, text: Text) -> Iterator[Block]:
    seats = solution.seats.to_dict("records")
    rows = [
        [
            each["name"],
            str(each["place"]),
            plus_minus(each["house_edge"], each["ev_high"] - each["ev"]),
            regret(each, "regret", text),
        ]
        for each in seats
    ]
    yield Table(
        text("table_seat_edges"),
        text.heads("seat", "place_in_order", "house_edge", "regret"),
        rows,
        1,
    )
    yield from lines(text("regret_means"))
    yield from lines(text("dealer_regret", regret=regret(vars(solution), "dealer_regret", text)))
    for each in seats:
        if pd.notna(each.get("own_regret")):
            own = regret(each, "own_regret", text)
            yield from lines(
                text("own_regret", name=each["name"], chart=each["own_chart"], regret=own)
            )


def _charts(solution: TableSolution, text: Text) -> Iterator[Block]:
    alike: dict[str, list[int]] = {}
    for seat in solution.seats.dropna(subset="ev").index:
        if solution._values[seat]["probability"].any():  # or an earlier seat always decides for it
            alike.setdefault("".join(player_marks(solution._values[seat], text)), []).append(seat)
    for seats in alike.values():
        names = series([solution._seating.names[each] for each in seats], "and")
        yield from lines("", text("chart_of", names=names), strong=True)
        yield from player_chart(solution._values[seats[0]], text, exact=False)
    if not (gains := solution.by_total).empty:
        shown = gains.assign(
            shown=list(map(plus_minus, gains["gain"], gains["high"] - gains["gain"]))
        )
        grid = shown.pivot(index="total", columns="seat", values="shown")[solution._seating.names]
        yield from grid_table(text("table_by_total"), text("head_player_total"), grid)


def points_grid(card: pd.DataFrame, dealer: Space, text: Text) -> tuple[pd.DataFrame, list[str]]:
    """The totals on which the dealer must add up, and sentences for the others."""
    grid = card.pivot(index="total", columns=card.columns[1], values="points")
    grid = grid[[each for each in COLUMNS[card.columns[1]] if each in grid]]
    sure = {"draw": grid.min(axis=1) > 0, "stand": grid.max(axis=1) < 0}
    notes = [
        text(f"dealer_always_{action}", totals=list(grid.index[rows]))
        for action, rows in sure.items()
        if rows.any()
    ]
    notes += [text("dealer_keeps")] * bool(dealer.special.any())
    names = {"none": text("mark_stood"), "special": text("mark_special")}
    return grid[~(sure["draw"] | sure["stand"])].rename(columns=names), notes


def points_mark(points: float) -> str:
    return "" if pd.isna(points) else f"{points:+.0f}" if points else "0"


def points_use(solution: TableSolution, text: Text) -> str:
    return text(f"points_{solution.rules.dealer.showdown}")


def _points(solution: TableSolution, text: Text) -> Iterator[Block]:
    if not solution._seating.dealer.space.chooses:
        yield from lines("", text("dealer_no_choice"))
        return
    grid, notes = points_grid(solution.dealer_points, solution._seating.dealer.space, text)
    if not grid.empty:
        title = text(f"table_points_{solution.dealer_points.columns[1]}")
        yield from grid_table(title, text("head_dealer_total"), grid.map(points_mark))
    total, habit = solution._habit
    yield from lines(
        *[points_use(solution, text)] * (not grid.empty),
        text.joined(notes),
        text("points_regret", regret=regret(vars(solution), "points_regret", text)),
        text(
            "habit_regret",
            total=total,
            regret=plus_minus(habit.value, habit.half_width, signed=False),
        ),
    )


def _joining(table: pd.DataFrame, text: Text) -> Iterator[Block]:
    rows = [
        [
            each["seat"],
            text(
                "better_join"
                if each["low"] > 0
                else "better_open"
                if each["high"] < 0
                else "better_unclear"
            ),
            *(percent(each[name], each["se"], digits=1) for name in ("ev_joining", "ev_opening")),
            plus_minus(each["gain"], each["high"] - each["gain"]),
        ]
        for each in table.to_dict("records")
    ]
    if rows:
        yield Table(
            text("table_joining"),
            text.heads("seat", "better", "joining", "opening", "joining_gains"),
            rows,
            2,
        )
        yield from lines(text("joining_means"))


def _company(table: pd.DataFrame, text: Text) -> Iterator[Block]:
    shown = [
        exact_percent(edge, 3) if players == 1 else plus_minus(edge, high - edge)
        for players, edge, high in table[["players", "house_edge", "high"]].to_numpy()
    ]
    grid = table.assign(shown=shown).pivot(index="players", columns="edge_kind", values="shown")
    if len(grid) > 1:
        grid = grid.fillna(MISSING).rename(columns=lambda kind: text(f"company_{kind}"))
        yield from grid_table(text("table_company"), text("head_seats"), grid)
        yield from lines(text("company_means"))
