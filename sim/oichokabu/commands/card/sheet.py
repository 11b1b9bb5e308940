"""The cheat sheet: which column, how much, when to draw, and the dealer's rule."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.commands.solve.grids import player_marks
from oichokabu.commands.solve.study import Solution
from oichokabu.commands.solve.table.text import points_grid, points_mark
from oichokabu.commands.solve.text import chart_key, flee_lines, grid_table
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.document import Block, Chart, Heading, Items, Paragraph, Table, lines
from oichokabu.output.numbers import exact_percent, plus_minus, share
from oichokabu.output.plain_words import policy_words
from oichokabu.output.saying_words import runs, thumb_words
from oichokabu.output.text import Phrase, Text
from oichokabu.solvers.dealer_points import points_card
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.field_cards import kelly_by_card, ranked_cards
from oichokabu.solvers.sayings.rules_of_thumb import Thumb
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Space

# A choice is a close call if the other one gives up less than this share of the stake.
CLOSE_CALL = 0.03
_MOST_EXCEPTIONS = 6


def how_to_play(solution: Solution, game: OneBetGame, text: Text, level: int) -> Iterator[Block]:
    for name, blocks in (
        ("column", _betting(solution, game, text)),
        ("draw", _drawing(solution, game.player, text)),
        ("dealer", _dealing(solution, game.dealer, text)),
    ):
        yield Heading(text(f"sheet_{name}"), name, level)
        yield from blocks


def _betting(solution: Solution, game: OneBetGame, text: Text) -> Iterator[Block]:
    ranked, by_open_card = ranked_cards(solution.by_field_card), solution.by_dealer_card
    policies = solution._policies["player"][1], solution._faced["dealer"]
    kelly = pd.DataFrame(kelly_by_card(game, *policies), CARD_VALUES).loc[ranked]
    stakes = kelly.map(lambda each: f"{max(100 * each, 0):.0f}" if each >= 0.005 else "·")
    if solution.rules.table.columns > 1:
        own, best = (
            exact_percent(-ev, 2) for ev in (solution._ev_of_ranking, solution.ev_best_column)
        )
        key = "order_as_good" if own == best else "order_earns"
        yield Paragraph(text("sheet_order", cards=ranked), strong=True)
        yield Paragraph(text(key + "_open" * (by_open_card is not None), edge=own, best=best))
    if by_open_card is None:
        gains = solution.by_field_card.set_index("field_card").loc[ranked, ["ev"]]
        rows = [
            [text("row_gain"), *map(_whole_percent, gains["ev"])],
            [text("row_kelly"), *stakes[0]],
        ]
        shades = [_shades(gains.T)[0], [0.0] * len(ranked)]
        heads = [text("head_field_card"), *map(str, ranked)]
        yield Table(text("sheet_cards"), heads, rows, grid=True, shades=shades)
    else:
        gains = by_open_card.pivot(index="field_card", columns="dealer_first", values="ev")
        gains = gains.loc[ranked].reindex(columns=CARD_VALUES)
        yield _shaded("sheet_gains", gains.map(_whole_percent), gains, text)
        stakes = stakes.set_axis(CARD_VALUES, axis=1)[(stakes != "·").any(axis=1)]
        if not stakes.empty:
            yield _shaded("sheet_stakes", stakes, kelly.loc[stakes.index], text)
    key = "how_much" if (kelly >= 0.005).any(axis=None) else "how_little"
    yield Paragraph(text(key + "_no_pass" * bool(solution.rules.table.min_stake)))


def _drawing(solution: Solution, space: Space, text: Text) -> Iterator[Block]:
    if not space.chooses:
        yield from lines(text("player_no_choice"), *flee_lines(solution, text, ["player"]))
        return
    values, rule = solution.player_values, _best_thumb(solution, "player")
    by_card = "dealer_first" in values
    yield Paragraph(text.joined(thumb_words(space, rule.sayings)), strong=True)
    if not by_card:
        cells = values.assign(
            mark=player_marks(values, text), shade=(1 - 2 * values["draw"]) * values["free"]
        )
        marks, shades = (
            cells.pivot(index="field_card", columns="player_second", values=name)
            for name in ("mark", "shade")
        )
        yield _shaded("sheet_by_pair", marks.fillna(""), shades, text)
    key = [chart_key(values, text), text("sheet_unshaded")] * (not by_card)
    cost = text("sheet_cost", cost=share(rule.exploitability))
    yield Paragraph(text.joined([*key, *_limits(space, text)]))
    yield Paragraph(text.joined([*_exceptions(values, rule.chances), cost]))
    yield from lines(*flee_lines(solution, text, ["player"]))


def _best_thumb(solution: Solution, side: str) -> Thumb:
    return [each for each in solution._thumbs if each.space.side == side][-1]


def _exceptions(values: pd.DataFrame, rule: Any) -> list[Phrase]:
    """Where the rule and the solver part: by name if it matters, and otherwise as close calls."""
    free = values[values["free"] & ~values["flees"] & (values["probability"] > 0)]
    shown = free.get("dealer_first", 1)
    draws = np.broadcast_to(rule[0], (10, 10, 10))[
        shown - 1, free["field_card"] - 1, free["player_second"] - 1
    ]
    gain = free["draw_ev"] - free["stand_ev"]
    free = free.assign(loss=gain.clip(lower=0) - draws * gain)
    matters = free[free["loss"] >= CLOSE_CALL]
    by_hand = sorted(
        matters.groupby(["better", "field_card", "player_second"]),
        key=lambda each: -(each[1]["loss"] @ each[1]["probability"]),
    )
    said = []
    for (better, *hand), rows in by_hand[:_MOST_EXCEPTIONS]:
        cards = rows["dealer_first"].tolist() if "dealer_first" in rows else []
        said.append(
            Phrase(
                f"except_{better}" + "_against" * (0 < len(cards) < len(CARD_VALUES)),
                hand="-".join(map(str, hand)),
                cards=cards and runs(cards),
            )
        )
    said = [Phrase("sheet_exceptions")] * bool(said) + said
    if len(by_hand) > _MOST_EXCEPTIONS:
        return [*said, Phrase("sheet_more_exceptions")]
    differs = (abs(free["draw"] - draws) > TIE).sum() > len(matters)
    return said + [
        Phrase("sheet_close_calls" + "_else" * bool(said), gap=f"{CLOSE_CALL:.0%}")
    ] * int(differs)


def _dealing(solution: Solution, space: Space, text: Text) -> Iterator[Block]:
    if not space.chooses:
        yield from lines(text("dealer_no_choice"), *flee_lines(solution, text, ["dealer"]))
        return
    rule = _best_thumb(solution, "dealer")
    usual, *exceptions = thumb_words(space, rule.sayings)
    yield Paragraph(text.joined([usual, *[text("sheet_but")] * bool(exceptions)]), strong=True)
    yield from [Items([text.spoken(each) for each in exceptions])] * bool(exceptions)
    cost = text("sheet_dealer_cost", cost=share(rule.exploitability))
    yield Paragraph(text.joined([*_limits(space, text), cost]))
    yield from lines(*flee_lines(solution, text, ["dealer"]))


def _limits(space: Space, text: Text) -> list[str]:
    limits = [text("sheet_limits")] * bool((~space.has_choice).any())
    return limits + [text("sheet_keep_special")] * bool(space.special.any())


def seat_edges(edges: pd.DataFrame, seating: Seating, text: Text) -> Iterator[Table]:
    rows = [
        [
            player.name,
            text.spoken(policy_words(player.bet.label, "bets")),
            plus_minus(row["house_edge"], row["ev_high"] - row["ev"]),
        ]
        for player, row in zip(seating.players, edges.to_dict("records"), strict=True)
    ]
    heads, chart = text.heads("seat", "backs", "house_edge"), Chart(edges["house_edge"].tolist())
    title = text("sheet_seats")
    if len({backs for _, backs, _ in rows}) == 1:  # said once, to leave a phone room for the bars
        title = text("sheet_seats_alike", title=title, backs=rows[0][1])
        heads, rows = heads[::2], [row[::2] for row in rows]
    yield Table(title, heads, rows, len(heads) - 1, chart=chart)


def dealers_points(solution: Solution, game: OneBetGame, text: Text) -> Iterator[Block]:
    card = points_card(game, solution._faced["player"])[0]
    grid, notes = points_grid(card, game.dealer, text)
    if game.dealer.chooses and not grid.empty:
        title = f"table_points_{card.columns[1]}"
        yield _shaded(title, grid.map(points_mark), -grid, text, "head_dealer_total")
        use = text(f"points_{game.rules.dealer.showdown}")
        yield Paragraph(text.joined([use, *notes, text("sheet_points_rounded")]))


def _shaded(
    title: str,
    marks: pd.DataFrame,
    values: pd.DataFrame,
    text: Text,
    corner: str = "head_field_card",
) -> Table:
    return next(grid_table(text(title), text(corner), marks))._replace(shades=_shades(values))


def _shades(values: pd.DataFrame) -> list[list[float]]:
    grid = np.nan_to_num(values.to_numpy(float))
    return list((grid / (np.abs(grid).max() or 1)).tolist())


def _whole_percent(value: float) -> str:
    """One that rounds to 0 keeps its sign."""
    return "" if pd.isna(value) else f"{100 * value:+.0f}" if abs(value) > TIE else "0"
