"""`card`: one small page to take to the table."""

import os
import shlex
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from oichokabu.commands.card import sheet
from oichokabu.commands.card.lookups import packed_lookups
from oichokabu.commands.solve.study import Solution, solved
from oichokabu.game.hands import Side
from oichokabu.game.rulebook import UNIFORM_DECK, as_texts, changed
from oichokabu.inputs.errors import keeping, quietly
from oichokabu.inputs.files import user_path
from oichokabu.output.document import Block, Folded, Heading, Items, Paragraph
from oichokabu.output.html import PAGE, page
from oichokabu.output.numbers import exact_percent, plus_minus
from oichokabu.output.plain_words import policy_words, rules_title
from oichokabu.output.rule_words import rule_sentences, special_table
from oichokabu.output.setting import bet_words
from oichokabu.output.text import Text, phrases
from oichokabu.solvers.exact_bet import known_value
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.draw import BEST_RESPONSE, EQUILIBRIUM
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.seating import Seating
from oichokabu.studies.records import rules_of
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import CARD

_ROUNDS_FOR_SEATS, _TRIALS = 20_000_000, 100_000
_SCRIPTS = "card.js", "adviser.js", "drill.js", "record.js"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Card(Result):
    """`path` is the page. The two `ev`s are exact, for one bet from a uniform deck."""

    _TABLES = ()

    path: Path
    ev_blind: float
    ev_best_column: float
    seed: int
    _sheet: list[Block]
    _page: bytes
    _made_in: str
    _written: bool = True

    def _setting(self) -> dict[str, Any]:
        return rules_of(self.rules) | {"path": str(self.path)}

    def _pages(self) -> dict[str, bytes]:
        self._check_language(self._made_in)
        return {PAGE: self._page}

    def __repr__(self) -> str:
        return f"Card(path={str(self.path)!r})"


def card_study(options: Options, bankroll: int | str | None, goal: int | str | None) -> Card:
    options = options.at_usual_table(options.read_rules())
    request, text = resolve_table(options, CARD, [PAGE]), options.text
    rules, seed = request.rules, options.read_seed()
    solver = Solver(changed(rules, UNIFORM_DECK), options.bars)
    given: dict[Side, object] = {"player": request.usual_draw, "dealer": request.dealer}
    known = {k: v for k, v in given.items() if isinstance(v, DrawTable) and not v.field_aware}
    at_table = options.under(changed(rules, UNIFORM_DECK), out=None, seed=seed)
    if "dealer" in known and given["player"] == EQUILIBRIUM:  # the card teaches the answer to him
        at_table = replace(at_table, player=BEST_RESPONSE)
    planned = _for_a_goal(at_table, request, bankroll, goal)
    charts = {side: each.chances for side, each in known.items()}
    solution = solved(solver, text.lang, field_aware=False, known=charts)
    edges = {"blind": solution.ev, "best": solution.ev_best_column}
    blocks = [
        Paragraph(text("card_edges", **{k: exact_percent(-ev, 2) for k, ev in edges.items()})),
        *sheet.how_to_play(solution, solver.game, text, level=2),
    ]
    if options.describes_a_table or any(each != EQUILIBRIUM for each in given.values()):
        blocks += _at_the_table(at_table, solver, solution)
    blocks += planned
    if (specials := special_table(rules, text)).rows:
        blocks.append(specials)
    faced = {side: policy_words(each.label) for side, each in known.items()}
    notes = [text(f"card_against_{side}", policy=each) for side, each in faced.items()]
    notes += [text("card_basis_known" if known else "card_basis")]
    notes += [text("card_fresh_deck")] * rules.deck.carried
    blocks.append(Paragraph(text.joined(notes)))

    script = "".join(Path(__file__).with_name(each).read_text("utf-8") for each in _SCRIPTS)
    content = page(
        text("card_title", name=rules_title(rules, text)),
        "",
        blocks,
        [Folded(text("card_rules"), [Items(rule_sentences(rules, text))])],
        text,
        "commands/card/card.html",
        columns=rules.table.columns,
        review=_review_command(options),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        lookups=packed_lookups(solver.game, solution, charts, seed, text),
        words={k[4:]: each for k, each in phrases(text.lang).items() if k.startswith("app.")},
    )
    result = Card(
        path=user_path(options.out) / PAGE,
        ev_blind=solution.ev,
        ev_best_column=solution.ev_best_column,
        seed=seed,
        _rules=rules,
        _sheet=blocks,
        _page=content,
        _made_in=text.lang,
        _lang=text.lang,
    )
    with keeping(replace(result, _written=False)):
        result.save(result.path.parent)
    return result


def _review_command(options: Options) -> str:
    """Of a rule file it gives only the name, since the card may be handed round."""
    named = isinstance(options.rules, str | os.PathLike)
    rules = Path(str(options.rules)).name if named else "rules.toml"
    changes = (word for each in as_texts(options.set) for word in ("--set", each))
    lang = ["--lang", options.text.lang] * (options.text.lang != Options.lang)
    return shlex.join(["oichokabu", "review", "rounds.csv", "--rules", rules, *changes, *lang])


def _at_the_table(options: Options, solver: Solver, solution: Solution) -> Iterator[Block]:
    """What the seats that the user described get, as they really play."""
    with quietly():
        text, seating = options.text, solver.seat(resolve_table(options, CARD))
    if len(seating.players) == 1 and (exact := known_value(solver.game, seating)):
        yield _lone_seat(seating, exact_percent(-exact.ev, 2), text)
        return
    from oichokabu.commands.simulate.study import simulate_study  # numba is slow to load

    with quietly():
        run = simulate_study(options, _ROUNDS_FOR_SEATS)
    if run._by_seat is None:
        yield _lone_seat(seating, plus_minus(run.house_edge, run.ev_high - run.ev), text)
        return
    yield Heading(text("card_company", seats=len(seating.players)), "company")
    yield Paragraph(text("card_company_differs"))
    yield from sheet.seat_edges(run._by_seat, seating, text)
    yield from sheet.dealers_points(solution, solver.game, text)


def _for_a_goal(
    options: Options, request: ResolvedTable, bankroll: int | str | None, goal: int | str | None
) -> list[Block]:
    if len(request.seats) == 1 and bankroll is None and goal is None:
        return []
    from oichokabu.commands.card.goal import Aim, goal_blocks, goal_study  # numba is slow to load

    aim, text = Aim.read(request.rules, bankroll, goal), options.text
    if not (risk := goal_study(options, options.read_rules(), len(request.seats), aim, _TRIALS)):
        return []
    return [Heading(text("card_goal"), "goal"), *goal_blocks(risk, text)]


def _lone_seat(seating: Seating, edge: str, text: Text) -> Paragraph:
    (seat,) = seating.players
    draws = {"player": policy_words(seat.draw.label), "dealer": policy_words(seating.dealer.label)}
    return Paragraph(text("card_lone_seat", bets=bet_words(seat), edge=edge, **draws))
