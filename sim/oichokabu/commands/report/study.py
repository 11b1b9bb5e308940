"""`report`: one page on a rule set, to hand round."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from oichokabu.commands.card.goal import Aim
from oichokabu.commands.proverbs.study import own_sayings
from oichokabu.commands.report.ahead import HandOver, dealing_ahead
from oichokabu.commands.report.answer import answer
from oichokabu.commands.report.attachments import FILES, RULES_FILE, Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.precompiling import compiling_ahead
from oichokabu.commands.report.sections import (
    counting,
    house_rules,
    math_sheet,
    play,
    proverbs,
    seats,
    stakes,
)
from oichokabu.commands.report.sections.method import command, method
from oichokabu.execution.sampler import Sampler
from oichokabu.game.rulebook import to_toml
from oichokabu.inputs.errors import keeping, located, quietly
from oichokabu.inputs.files import user_path
from oichokabu.inputs.memory import give_back_freed_memory, large_arrays_given_back
from oichokabu.inputs.typed import count
from oichokabu.output.document import Block, Heading
from oichokabu.output.html import PAGE, page
from oichokabu.output.plain_words import rules_description, rules_title
from oichokabu.solvers.best_stakes import Spread
from oichokabu.studies.records import rules_of, setting_of
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import REPORT

FEWEST_ROUNDS, MAX_ROUNDS = 10**5, 10**11

_SECTIONS = (
    play.how_to_play,
    math_sheet.math_sheet,
    seats.seats,
    counting.counting,
    stakes.stakes,
    proverbs.proverbs,
    house_rules.rule_changes,
    house_rules.shuffles,
    house_rules.rules,
    method,
)


class Document(NamedTuple):
    opening: list[Block]
    body: list[Block]
    files: Attachments


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Report(Result):
    """`path` is the page. `command` makes it again, when it is run in the page's folder.

    `best_player` names the math sheet's case that is worst for the house. An `se` of 0 is exact.
    """

    _TABLES = ()

    path: Path
    ev_blind: float
    ev_best_column: float
    ev_best_player: float
    se_best_player: float
    best_player: str
    rounds: int
    seed: int
    command: str
    _found: Findings
    _contents: dict[str, bytes]
    _written: bool = True

    def _setting(self) -> dict[str, Any]:
        run = self._found.table_run
        table = (
            {"ev": run.ev, "se": run.se, "house_edge": run.house_edge, **run._setting()}
            if run
            else setting_of(self._found.seating)
        )
        if counter := self._found.counter:
            table |= {"ev_counting": counter.ev, "se_counting": counter.se}
        return table | rules_of(self.rules) | {"path": str(self.path)}

    @classmethod
    def _files(cls) -> list[str]:
        return [PAGE, *FILES]

    def _pages(self) -> dict[str, bytes]:
        self._check_language(self._found.text.lang)
        return self._contents

    def __repr__(self) -> str:
        return f"Report(path={str(self.path)!r}, seed={self.seed})"


def report_study(
    options: Options,
    rounds: float | str,
    file: str | os.PathLike[str] | None,
    bankroll: int | str | None,
    goal: int | str | None,
) -> Report:
    reads, seated = (
        [] if file is None else [user_path(file)],
        options.at_usual_table(options.read_rules()),
    )
    request = resolve_table(seated, REPORT, Report._files(), reads=reads)
    Spread.warn_if_cut(request.rules)
    aim = Aim.read(request.rules, bankroll, goal)
    own_sayings(file, None, request.rules)  # a bad file is refused before anything is dealt
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, FEWEST_ROUNDS)
    sampler = Sampler.of(options)
    found = Findings(request.rules, replace(options, seed=sampler.seed), wanted, file, aim)
    text = found.text
    # Quietly, because every study reads the same options again.
    with large_arrays_given_back(), quietly(), ExitStack() as helpers:
        if spare_cores := sampler.executor.threads - 1:
            compiled = helpers.enter_context(compiling_ahead())
            hand_over = helpers.enter_context(dealing_ahead(found, spare_cores, compiled))
            opening, body, files = compose(found, hand_over)
        else:
            opening, body, files = compose(found)
        folder, contents = user_path(options.out), files.contents()

    title = text("report_title", name=rules_title(found.rules, text))
    contents[RULES_FILE] = to_toml(found.rules).encode()
    contents[PAGE] = page(title, rules_description(found.rules, text), opening, body, text)
    result = Report(
        path=folder / PAGE,
        ev_blind=found.edge.ev_blind,
        ev_best_column=found.edge.ev_best_column,
        ev_best_player=found.worst_case[1].value,
        se_best_player=found.worst_case[1].se,
        best_player=found.worst_case[0],
        rounds=wanted,
        seed=sampler.seed,
        command=command(found, files),
        _found=found,
        _contents=contents,
        _rules=found.rules,
        _lang=text.lang,
    )
    with keeping(replace(result, _written=False)):
        result.save(folder)
    return result


def compose(found: Findings, hand_over: HandOver = lambda *_: None) -> Document:
    """`hand_over` is called when the studies that were dealt ahead are needed."""
    files, made, body = Attachments(), dict[object, list[Block]](), list[Block]()
    with found.options.bars.bar("reporting", len(_SECTIONS) + 1) as advance:

        def make(*sections: Callable[[Findings, Attachments], Iterable[Block]]) -> None:
            for section in sections:
                made[section] = list(section(found, files))
                give_back_freed_memory()
                advance(1)

        # What is mostly work for one core comes first, while the others compile and deal.
        make(house_rules.rule_changes, play.how_to_play, stakes.stakes)
        _ = found.glimpse
        hand_over("counting")  # it and the proverbs take too much memory to run together
        make(proverbs.proverbs)
        hand_over()
        make(*(each for each in _SECTIONS if each not in made))
        opening = list(answer(found))
        advance(1)
    for section in _SECTIONS:
        if made[section]:
            name = section.__name__
            body += [Heading(found.text(f"section_{name}"), name.replace("_", "-")), *made[section]]
    return Document(opening, body, files)
