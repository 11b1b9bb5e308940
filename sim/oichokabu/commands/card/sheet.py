"""The cheat sheet: which column, how much, when to draw, and the dealer's rule."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from oichokabu.commands.card.exceptions import (
    Exceptions,
    best_thumb,
    dealers_exceptions,
    players_exceptions,
)
from oichokabu.commands.solve.grids import player_marks
from oichokabu.commands.solve.study import Solution
from oichokabu.commands.solve.table.text import points_grid, points_mark
from oichokabu.commands.solve.text import flee_advice, grid_table
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.document import (
    Block,
    Chart,
    Folded,
    Heading,
    Items,
    Meaning,
    Paragraph,
    Shade,
    Table,
    lines,
)
from oichokabu.output.names import special_name
from oichokabu.output.numbers import exact_percent, plus_minus, share
from oichokabu.output.plain_words import policy_words
from oichokabu.output.rule_words import limit_words
from oichokabu.output.saying_words import hands_words, thumb_words
from oichokabu.output.text import Phrase, Text, series
from oichokabu.solvers.dealer_points import points_card
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.field_cards import kelly_by_card, ranked_cards
from oichokabu.solvers.sayings.rules_of_thumb import Thumb
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import PAIRS, Space

_LEAST_KELLY = 0.005  # a smaller share would be shown as 0


def how_to_play(solution: Solution, game: OneBetGame, text: Text, level: int) -> Iterator[Block]:
    for name, blocks in (
        ("column", _betting(solution, game, text)),
        ("draw", _drawing(solution, game, text)),
        ("dealer", _dealing(solution, game, text)),
    ):
        yield Heading(text(f"sheet_{name}"), name, level)
        yield from blocks


def _betting(solution: Solution, game: OneBetGame, text: Text) -> Iterator[Block]:
    ranked, by_open_card = ranked_cards(solution.by_field_card), solution.by_dealer_card
    if solution.rules.table.columns > 1:
        own, best = (
            exact_percent(-ev, 2) for ev in (solution._ev_of_ranking, solution.ev_best_column)
        )
        key = "order_as_good" if own == best else "order_earns"
        yield Paragraph(text("sheet_order", cards=ranked), strong=True)
        yield Paragraph(text(key + "_open" * (by_open_card is not None), edge=own, best=best))
    if by_open_card is None:
        gains = solution.by_field_card.set_index("field_card").loc[ranked, ["ev"]].T
        gains = gains.set_axis([text("row_gain")])
    else:
        gains = by_open_card.pivot(index="field_card", columns="dealer_first", values="ev")
        gains = gains.loc[ranked].reindex(columns=CARD_VALUES)
    title = "sheet_cards" if by_open_card is None else "sheet_gains"
    yield _shaded(title, gains.map(_whole_percent), _shades(gains, "gain", "loss"), text)
    key = "how_much" if (gains > 0).any(axis=None) else "how_little"
    yield Paragraph(text(key + "_no_pass" * bool(solution.rules.table.min_stake)))
    yield Folded(text("fold_kelly"), list(_kelly_stakes(solution, game, text)))


def _kelly_stakes(solution: Solution, game: OneBetGame, text: Text) -> Iterator[Block]:
    policies = solution._policies["player"][1], solution._faced["dealer"]
    kelly = pd.DataFrame(kelly_by_card(game, *policies), CARD_VALUES)
    kelly = kelly.loc[ranked_cards(solution.by_field_card)]
    kelly = kelly.where(kelly >= _LEAST_KELLY).dropna(how="all")
    if kelly.empty:
        return
    if solution.by_dealer_card is None:
        title, kelly = "sheet_kelly", kelly.T.set_axis([text("row_kelly")])
    else:
        title, kelly = "sheet_stakes", kelly.set_axis(CARD_VALUES, axis=1)
    marks = kelly.map(lambda each: "·" if pd.isna(each) else f"{100 * each:.0f}")
    yield _shaded(title, marks, _shades(kelly, "gain", "loss"), text)
    yield Paragraph(text("kelly_means"))


def _drawing(solution: Solution, game: OneBetGame, text: Text) -> Iterator[Block]:
    space, fleeing = game.player, flee_advice(solution, "player", text)
    if not space.chooses:
        yield Paragraph(text("player_no_choice"), strong=bool(fleeing), fleeing=fleeing)
        return
    values, rule = solution.player_values, best_thumb(solution, "player")
    yield Paragraph(text.joined(thumb_words(space, rule.sayings)), strong=True, fleeing=fleeing)
    yield from lines(text.joined(_limits(space, text)))
    mixes: list[Block] = []
    if "dealer_first" not in values:
        # Both choices of a mix are worth the same, so the sheet gives the rule's.
        mixed = values["draw"] % 1 > 0
        ruled = rule.chances[0, 0][values["field_card"] - 1, values["player_second"] - 1]
        yield _by_pair("sheet_by_pair", values.assign(draw=values["draw"].mask(mixed, ruled)), text)
        flee = [text("chart_key_flee")] * int(values["flees"].any())
        yield Paragraph(text.joined([text("sheet_key"), *flee]))
        if mixed.any():
            mixes = [_by_pair("sheet_by_pair", values, text), Paragraph(text("mixes_mean"))]
    yield from _beyond(rule, players_exceptions(solution, game), "sheet_cost", text)
    yield Folded(text("fold_mixes"), mixes)


def _by_pair(title: str, values: pd.DataFrame, text: Text) -> Table:
    def shade(draw: float, flees: bool, free: bool) -> Shade:
        meaning: Meaning = "draw" if draw > 0.5 else "flee" if flees else "stand"
        return Shade(meaning, abs(1 - 2 * draw) * (free or meaning == "flee"))

    cells = values.assign(mark=player_marks(values, text), at=range(len(values)))
    marks, places = (
        cells.pivot(index="field_card", columns="player_second", values=name)
        for name in ("mark", "at")
    )
    shades = dict(enumerate(map(shade, values["draw"], values["flees"], values["free"])))
    grid = [[shades.get(at, Shade("stand", 0)) for at in row] for row in places.to_numpy()]
    return _shaded(title, marks.fillna(""), grid, text)


def _dealing(solution: Solution, game: OneBetGame, text: Text) -> Iterator[Block]:
    space, fleeing = game.dealer, flee_advice(solution, "dealer", text)
    if not space.chooses:
        yield Paragraph(text("dealer_no_choice"), strong=bool(fleeing), fleeing=fleeing)
        return
    rule = best_thumb(solution, "dealer")
    usual, *sayings = thumb_words(space, rule.sayings)
    boxed = text.joined([usual, *[text("sheet_but")] * bool(sayings)])
    yield Paragraph(boxed, strong=True, fleeing=fleeing)
    yield from [Items([text.spoken(each) for each in sayings])] * bool(sayings)
    yield from lines(text.joined(_limits(space, text)))
    yield from _beyond(rule, dealers_exceptions(solution, game), "sheet_dealer_cost", text)


def _beyond(rule: Thumb, exceptions: Exceptions, key: str, text: Text) -> list[Paragraph]:
    """What to do otherwise than the rule says, and then what is still given up."""
    cost = [text(key, cost=share(rule.exploitability))] * (rule.exploitability > TIE)
    named, rest = text.joined(exceptions.named), text.joined([*exceptions.rest, *cost])
    return lines(*filter(None, (named, rest)))


def _limits(space: Space, text: Text) -> list[object]:
    """What comes before the rule: the limits on drawing, and the special hands that he keeps."""
    kept = space.special & ~space.flees & space.pairs_dealt
    names = dict.fromkeys(space.special_names[each] for each in np.flatnonzero(kept))
    hands = [
        text("sheet_hand", name=special_name(str(name), text), cards=hands_words(pairs))
        for name in names
        if (pairs := [PAIRS[at] for at in np.flatnonzero(kept) if space.special_names[at] == name])
    ]
    limits = limit_words(space.rules, space.side) if (~space.has_choice).any() else []
    return [*limits, *([Phrase("sheet_keep", hands=series(hands, "and"))] if hands else [])]


def seat_edges(edges: pd.DataFrame, seating: Seating, text: Text) -> Iterator[Table]:
    rows = [
        [
            player.name,
            text.spoken(policy_words(player.bet.label, "bets")),
            plus_minus(row["house_edge"], row["ev_high"] - row["ev"]),
        ]
        for player, row in zip(seating.players, edges.to_dict("records"), strict=True)
    ]
    heads, spans = text.heads("seat", "backs", "house_edge"), -edges[["ev_high", "ev_low"]]
    chart = Chart(edges["house_edge"].tolist(), "edge", spans.to_numpy().tolist())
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
        shades = _shades(grid, "draw", "stand")
        yield _shaded(title, grid.map(points_mark), shades, text, "head_dealer_total")
        use = text(f"points_{game.rules.dealer.showdown}")
        yield Paragraph(text.joined([use, *notes, text("sheet_points_rounded")]))


def _shaded(
    title: str,
    marks: pd.DataFrame,
    shades: Sequence[Sequence[Shade]],
    text: Text,
    corner: str = "head_field_card",
) -> Table:
    return next(grid_table(text(title), text(corner), marks))._replace(shades=shades)


def _shades(values: pd.DataFrame, above: Meaning, below: Meaning) -> list[list[Shade]]:
    grid = np.nan_to_num(values.to_numpy(float))
    return [
        [Shade(above if each > 0 else below, abs(each)) for each in row]
        for row in (grid / (np.abs(grid).max() or 1)).tolist()
    ]


def _whole_percent(value: float) -> str:
    """One that rounds to 0 keeps its sign."""
    return "" if pd.isna(value) else f"{100 * value:+.0f}" if abs(value) > TIE else "0"
