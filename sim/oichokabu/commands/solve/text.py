"""An equilibrium and its charts in words and tables."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from oichokabu.commands.solve.grids import (
    against_words,
    dealer_thresholds,
    dealers_cases,
    player_marks,
    sees_second,
    special_note,
)
from oichokabu.commands.solve.study import Solution
from oichokabu.game.views import OWN_CARDS
from oichokabu.output.document import Block, Table, lines, opening
from oichokabu.output.numbers import exact_percent
from oichokabu.output.saying_words import case_words, hands_words
from oichokabu.output.setting import edge_lines, rules_label
from oichokabu.output.text import Phrase, Text
from oichokabu.solvers.field_cards import ranked_cards
from oichokabu.solvers.sayings.rules_of_thumb import CLOSE


def tell(solution: Solution, text: Text) -> Iterator[Block]:
    thumbs = solution.rules_of_thumb.loc[real_thumbs(solution).index].query("advised")
    in_short = [
        text(f"in_short_{side}", rule=rule, cost=f"{cost:.2%}")
        for side, rule, cost in thumbs[["side", "rule", "exploitability"]].to_numpy()
    ]
    fleeing = [
        text(f"flee_as_{holder}", advice=advice)
        for holder in OWN_CARDS
        if (advice := flee_advice(solution, holder, text))
    ]
    edges = edge_lines(solution.ev, solution.ev_best_column, text)
    yield from opening([*edges, *in_short, *fleeing], setting(solution, text))
    yield from lines(text("solved_within", exploitability=f"{solution.exploitability:.1g}"))
    yield from field_card_ranks(solution, text)
    yield from lines(*ranking_note(solution, text))
    yield from player_chart(solution.player_values, text)
    yield from dealer_chart(solution.dealer_values, text)
    if real_thumbs(solution).empty:
        return
    yield from lines("", text("thumb_title", close=f"{CLOSE:.1%}"))
    if solution.field_aware:
        yield from lines(text("thumb_blind"))
    for side, rule, cost, exploitability, advised, _ in real_thumbs(solution).to_numpy():
        yield from lines(
            f"{'>' if advised else ' '} {text(f'side_{side}')}: {rule}",
            strong=advised,
        )
        yield from lines(
            "    " + text("thumb_cost", cost=f"{cost:.2%}", exploitability=f"{exploitability:.2%}")
        )


def setting(solution: Solution, text: Text, *, brief: bool = False) -> list[str]:
    return [
        text("rules", rules=rules_label(solution.rules, text, brief=brief)),
        text("solved_field_aware" if solution.field_aware else "solved"),
    ]


def real_thumbs(solution: Solution) -> pd.DataFrame:
    """Those of the sides that have a choice, with each `rule` cut to what it adds."""
    sides = [side for side, (space, _) in solution._policies.items() if space.chooses]
    thumbs = solution.rules_of_thumb[solution.rules_of_thumb["side"].isin(sides)]
    return thumbs.assign(rule=thumbs["exception"].fillna(thumbs["rule"]))


def grid_table(title: str, corner: str, grid: pd.DataFrame) -> Iterator[Table]:
    rows = [[str(name), *row] for name, row in zip(grid.index, grid.to_numpy(), strict=True)]
    yield Table(title, [corner, *map(str, grid.columns)], rows, grid=True)


def field_card_ranks(solution: Solution, text: Text) -> Iterator[Table]:
    ranked = solution.by_field_card.set_index("field_card").loc[
        ranked_cards(solution.by_field_card)
    ]
    grid = ranked["ev"].map(exact_percent).to_frame(text("head_gain"))
    yield from grid_table(text("table_ranked"), text("head_field_card"), grid)
    if solution.by_dealer_card is not None:
        gains = solution.by_dealer_card.pivot(
            index="field_card", columns="dealer_first", values="ev"
        )
        marks = gains.loc[grid.index].map(lambda gain: f"{100 * gain:+z.1f}")
        yield from grid_table(text("table_ranked_open"), text("head_field_card"), marks)


def ranking_note(solution: Solution, text: Text) -> list[str]:
    """A list of cards cannot weigh the rest of the table, so it earns less than the headline."""
    if solution.rules.table.columns == 1:
        return []
    own, best = (exact_percent(-ev, 2) for ev in (solution._ev_of_ranking, solution.ev_best_column))
    return [text("ranking_as_good" if own == best else "ranking_earns", edge=own, best=best)]


def player_chart(values: pd.DataFrame, text: Text, *, exact: bool = True) -> Iterator[Block]:
    if not values["free"].any():
        yield from lines("", text("player_no_choice"))
        return
    percent = 100 * values["draw"]
    rounded = (percent % 100 > 0) & ((percent - percent.round().clip(1, 99)).abs() > 1e-9)
    marks = player_marks(values, text) + rounded.map({True: "*", False: ""})
    starred = [text("player_star")] * int(rounded.any())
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
        yield from grid_table(text("table_player_open"), text("head_hand"), grid)
        yield from lines(text.joined([chart_key(values, text), *starred]))
        return
    grid = values.pivot(index="field_card", columns="player_second", values="mark")
    yield from grid_table(text("table_player"), text("head_field_card"), grid)
    yield from lines(text.joined([chart_key(values, text), *starred, text("chart_key_brackets")]))
    if not exact:
        return
    rows = [
        (
            hand,
            exact_percent(stand, 2),
            exact_percent(draw, 2),
            text("better_flee" if flees and better == "stand" else f"better_{better}"),
        )
        for hand, stand, draw, better, flees in free[
            ["hand", "stand_ev", "draw_ev", "better", "flees"]
        ].to_numpy()
    ]
    yield Table(
        text("table_choices"),
        [text("head_hand"), text("stand"), text("draw"), text("head_better")],
        rows,
    )


def dealer_chart(values: pd.DataFrame, text: Text) -> Iterator[Block]:
    if not (values["free"] & ~values["special"]).any():
        yield from lines("", text("dealer_no_choice"))
        return
    grid = dealer_thresholds(values).rename(columns={0: text("mark_stood")})
    open_card = sees_second(values)
    title, corner = (
        ("table_dealer_open", "head_player_total")
        if open_card
        else ("table_dealer", "head_field_card")
    )
    yield from grid_table(text(title), text(corner), grid)
    yield from lines(text.joined([text("dealer_star"), *special_note(values, text)]))


def chart_key(values: pd.DataFrame, text: Text) -> str:
    return text.joined([text("chart_key"), *[text("chart_key_flee")] * int(values["flees"].any())])


def flee_advice(solution: Solution, side: str, text: Text) -> str:
    """When he should flee (逃げ), if he can. It goes by what he sees of the other's hand."""
    values, alike = getattr(solution, f"{side}_values"), defaultdict(list)
    values = values[values["flees"]]
    if side == "dealer":
        values = dealers_cases(values[values["probability"] > 0])
    else:
        values = values.assign(against=values.get("dealer_first", 0))
    gain = (values["stand_ev"] - values["draw_ev"]).fillna(0) * values["probability"]
    for hand, views in values.assign(gain=gain).groupby(list(OWN_CARDS[side])):
        flees = views.groupby("against")["gain"].sum() >= 0
        key = "always" if flees.all() else "against" if flees.any() else "never"
        alike[key, tuple(flees.index[flees]) * (key == "against")].append(hand)

    def when(cases: tuple[int, ...]) -> Phrase:
        if side == "dealer":
            return against_words(values, cases)
        return case_words("dealer_first", [*cases])

    return text.joined(
        Phrase(f"flee_{key}", hands=hands_words(hands), when=cases and when(cases))
        for (key, cases), hands in sorted(alike.items(), key=lambda each: each[0])
    )
