"""`card`: one small page to take to the table."""

from base64 import b64encode
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from oichokabu.commands.card import sheet
from oichokabu.commands.card.lookups import packed_lookups
from oichokabu.commands.solve.study import solved
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import keeping, quietly
from oichokabu.inputs.files import user_path
from oichokabu.output.document import Block, Folded, Heading, Items, Paragraph
from oichokabu.output.folders import write_folder
from oichokabu.output.html import PAGE, page
from oichokabu.output.numbers import exact_percent
from oichokabu.output.plain_words import rules_title
from oichokabu.output.rule_words import rule_sentences, special_table
from oichokabu.output.text import phrases
from oichokabu.solvers.solver import Solver
from oichokabu.studies.records import rules_of
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

_ROUNDS_FOR_SEATS = 20_000_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Card(Result):
    """`path` is the page. The two `ev`s are exact, for one bet from a uniform deck."""

    path: Path
    ev_blind: float
    ev_best_column: float
    seed: int
    _rules: Rules
    _sheet: list[Block]
    _written: bool = True

    @property
    def rules(self) -> Rules:
        return self._rules

    def _setting(self) -> dict[str, Any]:
        return rules_of(self.rules) | {"path": str(self.path)}

    def __repr__(self) -> str:
        return f"Card(path={str(self.path)!r})"


def card_study(options: Options) -> Card:
    request, text = resolve_table(options, [PAGE], asks=True), options.text
    rules, seed = request.rules, options.read_seed()
    solver = Solver(changed(rules, UNIFORM_DECK), options.bars)
    solution, company = solved(solver, text.lang, field_aware=False), len(request.seats) > 1
    edges = {"blind": solution.ev, "best": solution.ev_best_column}
    blocks = [
        Paragraph(text("card_edges", **{k: exact_percent(-ev, 2) for k, ev in edges.items()})),
        *sheet.how_to_play(solution, solver.game, text, level=2),
    ]
    if company:
        from oichokabu.commands.simulate.study import simulate_study  # numba is slow to load

        with quietly():
            at_table = options.under(solver.game.rules, out=None, seed=seed)
            run = simulate_study(at_table, _ROUNDS_FOR_SEATS)
        blocks += [
            Heading(text("card_company", seats=len(request.seats)), "company"),
            Paragraph(text("card_company_differs")),
            *sheet.seat_edges(run._by_seat, run._seating, text),
            *sheet.dealers_points(solution, solver.game, text),
        ]
    notes = [text("card_basis"), *[text("card_fresh_deck")] * rules.deck.carried]
    blocks.append(Paragraph(text.joined(notes)))

    specials = special_table(rules, text)
    in_full: list[Block] = [Items(rule_sentences(rules, text)), *[specials] * bool(specials.rows)]
    script = Path(__file__).with_name("card.js").read_text("utf-8")
    content = page(
        text("card_title", name=rules_title(rules, text)),
        "",
        blocks,
        [Folded(text("card_rules"), in_full)],
        text,
        "commands/card/card.html",
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        lookups=packed_lookups(solver, seed, text),
        words={k[4:]: each for k, each in phrases(text.lang).items() if k.startswith("app.")},
    )
    result = Card(
        path=user_path(options.out) / PAGE,
        ev_blind=solution.ev,
        ev_best_column=solution.ev_best_column,
        seed=seed,
        _rules=rules,
        _sheet=blocks,
        _lang=text.lang,
    )
    with keeping(replace(result, _written=False)):
        write_folder(result.path.parent, {PAGE: content})
    return result
