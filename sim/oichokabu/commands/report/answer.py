"""How a report opens: who has the edge."""

from collections.abc import Iterator

from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.worst_case import case_words, edge_words
from oichokabu.commands.simulate.run import Run
from oichokabu.game.round import TIE
from oichokabu.output.document import Block, Headlines, Paragraph
from oichokabu.output.numbers import exact_percent, plus_minus
from oichokabu.output.plain_words import overruled, policy_words
from oichokabu.output.setting import shuffle_caveats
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
        side = _favoured(counter)
        verdict += [text(f"answer_counter_{side}")] * (side != favours["best"])
        edge = plus_minus(counter.house_edge, counter.ev_high - counter.ev)
        figures.append((text("answer_counter"), edge, text("counter_means")))
    if found.table_run and (side := _favoured(found.table_run)) != favours["best"]:
        verdict.append(text(f"answer_table_{side}"))
    name, worst = found.worst_case
    if name not in values:
        figures.append(
            (
                text("answer_worst"),
                edge_words(worst),
                text("worst_means", who=case_words(name, found)),
            )
        )
        if worst.low > 0 and favours["best"] != "player":
            verdict.append(text("answer_worst_wins", who=case_words(name, found)))
    yield Paragraph(text.joined(verdict), strong=True)
    yield Headlines(figures)
    player, dealer = found.seating.players[0].draw.label, found.seating.dealer.label
    play = text(
        "answer_equilibrium" if found.at_equilibrium else "answer_policies",
        player=policy_words(player),
        dealer=policy_words(dealer),
    )
    notes: list[object] = [text("answer_exact", play=play), *overruled(found.seating)]
    notes += [text("answer_fixed_field")] * bool(found.rules.table.field)
    if found.own_deck_runs:
        picked = found.own_deck_runs["best"]
        blind = plus_minus(-found.own_deck_blind.value, found.own_deck_blind.half_width)
        best = plus_minus(picked.house_edge, picked.ev_high - picked.ev)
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
        yield Paragraph(
            text("answer_table", seats=len(run._seating.players), edge=edge), strong=True
        )


def _favoured(run: Run) -> str:
    return "player" if run.ev_low > 0 else "dealer" if run.ev_high < 0 else "unknown"
