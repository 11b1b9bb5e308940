"""An equilibrium and its charts in the terminal."""

import pandas as pd

from oichokabu.cli.show_edge import show_both_edges
from oichokabu.cli.terminal import say, show_table
from oichokabu.report.grids import choice_mark, dealer_thresholds, special_note
from oichokabu.report.numbers import exact_percent
from oichokabu.report.setting import rules_label
from oichokabu.report.text import Text
from oichokabu.studies.solve import CLOSE, Solution


def show_solution(solution: Solution, text: Text) -> None:
    say(
        text("rules", rules=rules_label(solution.rules, text)),
        text("solved_field_aware" if solution.field_aware else "solved"),
        "",
    )
    show_both_edges(solution.ev, solution.ev_best_column, text)
    say(text("solved_within", exploitability=f"{solution.exploitability:.1g}"))
    _show_field_cards(solution, text)
    _show_player(solution.player_values, text)
    _show_dealer(solution.dealer_values, text)
    say("", text("thumb_title", close=f"{CLOSE:.1%}"))
    if solution.field_aware:
        say(text("thumb_blind"))
    for side, rule, cost, exploitability, advised in solution.rules_of_thumb.to_numpy():
        say(
            f"{'>' if advised else ' '} {text(f'side_{side}')}: {rule}",
            style="bold" if advised else None,
        )
        say("    " + text("thumb_cost", cost=f"{cost:.2%}", exploitability=f"{exploitability:.2%}"))


def _show_grid(title: str, corner: str, grid: pd.DataFrame) -> None:
    rows = ([str(name), *row] for name, row in zip(grid.index, grid.to_numpy(), strict=True))
    show_table(title, [corner, *map(str, grid.columns)], rows)


def _show_field_cards(solution: Solution, text: Text) -> None:
    ranked = solution.by_field_card.sort_values("ev", ascending=False, kind="stable")
    grid = ranked.set_index("field_card")["ev"].map(exact_percent).to_frame(text("head_gain"))
    _show_grid(text("table_ranked"), text("head_field_card"), grid)
    if solution.by_dealer_card is not None:
        gains = solution.by_dealer_card.pivot(
            index="field_card", columns="dealer_first", values="ev"
        )
        marks = gains.loc[grid.index].map(lambda gain: f"{100 * gain:+z.1f}")
        _show_grid(text("table_ranked_open"), text("head_field_card"), marks)


def _show_player(values: pd.DataFrame, text: Text) -> None:
    if not values["free"].any():
        say("", text("player_no_choice"))
        return
    marks = values["draw"].map(lambda chance: choice_mark(chance, text))
    values = values.assign(mark=marks.where(values["free"], "(" + marks + ")"))
    free = values[values["free"]].sort_values(["total", "field_card"], kind="stable")
    free = free.assign(
        hand=[
            f"{f}-{s} = {total}"
            for f, s, total in free[["field_card", "player_second", "total"]].to_numpy()
        ]
    )
    if "dealer_first" in values:
        grid = free.pivot(index="hand", columns="dealer_first", values="mark").loc[
            free["hand"].unique()
        ]
        _show_grid(text("table_player_open"), text("head_hand"), grid)
        say(text("chart_key"))
        return
    grid = values.pivot(index="field_card", columns="player_second", values="mark")
    _show_grid(text("table_player"), text("head_field_card"), grid)
    say(text.joined([text("chart_key"), text("chart_key_brackets")]))
    rows = [
        (hand, exact_percent(stand, 2), exact_percent(draw, 2), text(f"better_{better}"))
        for hand, stand, draw, better in free[["hand", "stand_ev", "draw_ev", "better"]].to_numpy()
    ]
    show_table(
        text("table_choices"),
        [text("head_hand"), text("stand"), text("draw"), text("head_better")],
        rows,
    )


def _show_dealer(values: pd.DataFrame, text: Text) -> None:
    if not (values["free"] & ~values["special"]).any():
        say("", text("dealer_no_choice"))
        return
    grid = dealer_thresholds(values).rename(columns={0: text("mark_stood")})
    _show_grid(text("table_dealer"), text("head_field_card"), grid)
    say(text.joined([text("dealer_star"), *special_note(values, text)]))
