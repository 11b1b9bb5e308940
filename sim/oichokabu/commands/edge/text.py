"""Exact values in words and tables."""

from collections.abc import Iterator, Mapping
from typing import Any

from oichokabu.commands.edge.study import Edge
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.document import Block, Table, lines, opening
from oichokabu.output.names import special_in
from oichokabu.output.numbers import exact_percent
from oichokabu.output.setting import caveats, edge_key, edge_lines, kind_in_words, setting_lines
from oichokabu.output.text import Text

_MISTAKES_SHOWN = 5


def tell(edge: Edge, text: Text) -> Iterator[Block]:
    seating = edge._seating
    kind = "column" if edge_key(seating) == "edge_columns" else kind_in_words(seating)
    own = text(f"this_{kind}", edge=exact_percent(edge.house_edge), sd=f"{edge.sd:.4f}")
    # A way of betting that was asked about comes before the two usual ones.
    asked = all(abs(edge.ev - each) > TIE for each in (edge.ev_blind, edge.ev_best_column))
    setting = [
        *setting_lines(seating, text),
        *[text("cards_out", cards=list(edge.seen))] * bool(edge.seen),
        *([] if edge.glimpse is None else [text("glimpsing")]),
    ]
    yield from opening(
        [*[own] * asked, *edge_lines(edge.ev_blind, edge.ev_best_column, text)], setting
    )
    sides = {side: _share(getattr(edge, f"{side}_exploitability")) for side in ("player", "dealer")}
    yield from lines(text("exploitability", **sides), *caveats(seating, text), "")
    if not edge.bet_share:
        yield from lines(text("nothing_staked"))
        return
    yield from lines(*[own] * (not asked))
    yield from lines(
        text("exact_shares", win=_share(edge.win), push=_share(edge.push), loss=_share(edge.loss))
    )
    if edge.bet_share < 1:
        yield from lines(
            text("bet_share", share=_share(edge.bet_share), gain=f"{edge.ev_per_round:+z,.6f}")
        )

    if edge._seating.stakes_vary:
        yield from lines(
            text(
                "mean_stake",
                stake=f"{edge._staked_per_round:,.4f}",
                gain=f"{edge.ev_per_round:+z,.6f}",
            )
        )

    rows = [
        (f"{net:+g}" if net else "0", _share(chance)) for net, chance in edge.payoffs.to_numpy()
    ]
    yield Table(text("table_payoffs"), text.heads("net", "chance"), rows)
    if not edge.specials.empty:
        specials = [
            (
                special_in(edge.rules, name, text),
                text(f"side_{holder}"),
                _share(chance),
                *map(exact_percent, values),
            )
            for name, holder, chance, *values in edge.specials.to_numpy()
        ]
        yield Table(
            text("table_specials"),
            text.heads("special", "holder", "chance", "contribution", "adds"),
            specials,
            words=2,
        )
        yield from lines(text("specials_note"))
    cards = [
        (f"{card:.0f}", _share(share), exact_percent(ev))
        for card, share, ev in edge.by_field_card.to_numpy()
        if card in (edge.rules.table.field or CARD_VALUES)
    ]
    yield Table(text("table_exact_field"), text.heads("field_card", "share", "gain"), cards)
    yield from _mistakes(edge, text)
    if edge.removal is not None:
        removed = [
            (f"{card:.0f}", exact_percent(-ev), exact_percent(-change))
            for card, ev, change in edge.removal.to_numpy()
        ]
        yield Table(text("table_removal"), text.heads("card", "house_edge", "change"), removed)
    if edge.glimpse is not None:
        choices = [
            (
                str(card),
                exact_percent(taken),
                exact_percent(left),
                text("takes" if takes else "leaves"),
            )
            for card, taken, left, takes in edge.glimpse.to_numpy()
        ]
        yield Table(text("table_glimpse"), text.heads("bottom", "taken", "left", "choice"), choices)
        without = edge.ev_without_glimpse
        yield from lines(
            text(
                "glimpse_worth",
                worth=exact_percent(without - edge.ev),
                edge=exact_percent(-without),
            )
        )


def _share(value: float) -> str:
    return exact_percent(value, signed=False)


def _mistakes(edge: Edge, text: Text) -> Iterator[Table]:
    for side, own in edge.mistakes.groupby("side", sort=False):
        rows = [
            [
                _situation(row, text),
                text(row["better"]),
                _share(row["probability"]),
                exact_percent(row["cost_each_time"], 1, signed=False),
                _share(row["cost"]),
            ]
            for row in own.head(_MISTAKES_SHOWN).to_dict("records")
        ]
        heads = text.heads("situation", "better", "mistaken", "each_time", "of_a_bet")
        yield Table(
            text(f"table_mistakes_{side}", cost=_share(own["cost"].sum())), heads, rows, words=2
        )


def _situation(row: Mapping[Any, Any], text: Text) -> str:
    words = [
        text(
            "situation_cards" if row["cards"] else "situation_total",
            total=row["total"],
            cards=row["cards"],
        )
    ]
    if row["against"]:
        key = "stood" if row["against"] == "none" else row["side"]
        words.append(text(f"situation_{key}", card=row["against"]))
    return text.spoken(words)
