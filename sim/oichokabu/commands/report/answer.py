"""How a report opens: who has the edge, and how to play."""

from collections.abc import Iterator

from oichokabu.analysis.field_cards import ranked_cards
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.solve.text import flee_lines, ranking_note
from oichokabu.game.round import TIE
from oichokabu.output.document import Block, Heading, Headlines, Items, Paragraph, lines
from oichokabu.output.numbers import exact_percent, plus_minus, share
from oichokabu.output.setting import shuffle_caveats
from oichokabu.output.text import Phrase, series
from oichokabu.policy.draw import EQUILIBRIUM
from oichokabu.policy.space import Space
from oichokabu.running.by_seat import seat_lines
from oichokabu.stats.estimate import NORMAL_QUANTILE


def answer(found: Findings) -> Iterator[Block]:
    text, values = found.text, {"blind": found.edge.ev_blind, "best": found.edge.ev_best_column}
    favours = {
        name: "neither" if abs(ev) <= TIE else "player" if ev > 0 else "dealer"
        for name, ev in values.items()
    }
    overall = favours["blind"] if favours["blind"] == favours["best"] else "depends"
    verdict = [text(f"answer_{overall}")]
    figures = [
        (
            text(f"answer_{name}"),
            exact_percent(-ev, 2),
            text(f"keeps_{favours[name]}", points=f"{100 * abs(ev):.2f}"),
        )
        for name, ev in values.items()
    ]
    if counter := found.counter:
        side = "player" if counter.ev_low > 0 else "dealer" if counter.ev_high < 0 else "unknown"
        verdict += [text(f"answer_counter_{side}")] * (side != favours["best"])
        edge = plus_minus(counter.house_edge, counter.ev_high - counter.ev)
        figures.append((text("answer_counter"), edge, text("counter_means")))
    yield Paragraph(text.joined(verdict), strong=True)
    yield Headlines(figures)
    player, dealer = found.seating.players[0].draw.label, found.seating.dealer.label
    play = text(
        "answer_equilibrium" if player == dealer == EQUILIBRIUM else "answer_policies",
        player=player,
        dealer=dealer,
    )
    notes = [text("answer_exact", play=play)]
    notes += [text("answer_fixed_field")] * bool(found.rules.table.field)
    if found.own_deck_runs:
        blind, best, *_ = (
            plus_minus(run.house_edge, NORMAL_QUANTILE * run.se)
            for run in found.own_deck_runs.values()
        )
        notes += [
            text("answer_own_deck", blind=blind, best=best),
            *[text("answer_only_he_counts")] * found.rules.deck.played_on,
            *shuffle_caveats(found.rules.deck, text),
        ]
    if run := found.runs.get("all"):
        notes.append(text("answer_all", edge=plus_minus(run.house_edge, NORMAL_QUANTILE * run.se)))
    yield Paragraph(text.joined(notes))
    if run := found.table_run:
        edge = plus_minus(run.house_edge, run.ev_high - run.ev)
        yield from lines(
            text("answer_table", seats=len(run._seating.players), edge=edge),
            *seat_lines(run._by_seat, text),
            strong=True,
        )
    yield Heading(text("report_how"), "how-to-play", 3)
    yield Items([*_betting(found), *flee_lines(found.solution, text), *_drawing(found)])
    if not player == dealer == EQUILIBRIUM:
        yield Paragraph(text("how_other_play"))


def _betting(found: Findings) -> list[str]:
    text, ranked = found.text, ranked_cards(found.solution.by_field_card)
    if found.rules.table.columns == 1:
        return []
    values = found.solution.by_field_card.set_index("field_card")["ev"]
    winning = [card for card in ranked if values[card] > TIE]
    words: list[object] = [Phrase("how_order", cards=ranked)]
    if (by_open_card := found.solution.by_dealer_card) is not None:
        best = by_open_card.groupby("dealer_first")["ev"].max()
        bad = best.index[best <= TIE].tolist()
        words.append(Phrase("how_open_card"))
        if bad:
            words.append(
                Phrase(
                    "how_always_bad" if len(bad) == len(best) else "how_bad_cards",
                    cards=series(bad, "or"),
                )
            )
    elif len(winning) == len(ranked):
        words.append(Phrase("how_all_win"))
    else:
        words.append(
            Phrase("how_winning", cards=series(winning, "and"))
            if winning
            else Phrase("how_none_win")
        )
    return [text.joined([*words, *ranking_note(found.solution, text)])]


def _drawing(found: Findings) -> list[str]:
    text, thumbs, lines = found.text, found.solution.rules_of_thumb, []
    for row in thumbs[thumbs["advised"]].to_dict("records"):
        side = row["side"]
        if Space(found.rules, side).chooses:
            lines.append(text(f"how_{side}", rule=row["rule"], cost=share(row["exploitability"])))
        else:
            lines.append(text(f"{side}_no_choice"))
    return [*lines, text("how_limits")]
