"""`proverbs`: test the catalogue, or a user's own sayings."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from oichokabu.commands.proverbs.atlas.grid import read_grid
from oichokabu.commands.proverbs.atlas.judging import Atlas, judged_everywhere
from oichokabu.commands.proverbs.atlas.text import best_table, needs_table
from oichokabu.commands.proverbs.catalogue import CATALOGUE, find, find_each
from oichokabu.commands.proverbs.entry import Proverb
from oichokabu.commands.proverbs.evidence import Evidence
from oichokabu.commands.proverbs.playbook import (
    DISCOVERED_FILE,
    MOST_DISCOVERED,
    USUAL_DISCOVERED,
    Playbook,
    playbook,
)
from oichokabu.commands.proverbs.sayings import Saying
from oichokabu.commands.proverbs.sayings_after import SayingAfter
from oichokabu.commands.proverbs.several_bets import SeveralBets
from oichokabu.commands.proverbs.simulated import Simulated
from oichokabu.commands.proverbs.tables import detail_table, elsewhere_table, verdict_table
from oichokabu.commands.proverbs.trial import Trial, exact_evidence, other_settings, put_on_trial
from oichokabu.execution.sampler import Sampler
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.files import read_entries, user_path
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import count, whole_number
from oichokabu.output.document import as_text
from oichokabu.output.folders import Drawing
from oichokabu.output.html import PAGE
from oichokabu.solvers.exact_bet import ExactBet
from oichokabu.solvers.whole_table import without_history
from oichokabu.strategy.sayings.entries import parse_sayings
from oichokabu.strategy.seating import Seating
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import PROVERBS
from oichokabu.table.vary import Vary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FEWEST_ROUNDS, MAX_ROUNDS = 10**4, 10**12

_SUMMARY, _ATLAS = "summary", "atlas"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ProverbStudy(Result):
    """`proverbs` has a row for each, `details` what else each shows, `elsewhere` other tables.

    `playbook`, `worth` and `discovered` are of sayings as a strategy. `atlas`, `needs` and
    `best_tables` are None unless an atlas was asked for.
    """

    _ALSO_IN_JSON = (
        *("proverbs", "details", "elsewhere"),
        *("playbook", "worth", "discovered"),
        *("atlas", "needs", "best_tables"),
    )
    _TABLES = (*_ALSO_IN_JSON, _SUMMARY)
    _FIGURES = (_SUMMARY, _ATLAS, *(each.id for each in CATALOGUE))

    rounds: int
    seed: int
    margin: float
    _trials: list[Trial]
    _lone_ev: float  # of a lone bet that the user described; otherwise NaN
    _seating: Seating
    _playbook: Playbook
    _tells_playbook: bool  # not to one who only asked about some proverbs
    _atlas: Atlas | None

    @cached_property
    def proverbs(self) -> pd.DataFrame:
        return verdict_table(self._trials, self._lang)

    @cached_property
    def details(self) -> pd.DataFrame:
        return detail_table(self._trials, self._lang)

    @cached_property
    def elsewhere(self) -> pd.DataFrame:
        return elsewhere_table(self._trials, self._lang)

    @property
    def playbook(self) -> pd.DataFrame:
        return self._playbook.strategies

    @property
    def worth(self) -> pd.DataFrame:
        return self._playbook.worth

    @cached_property
    def discovered(self) -> pd.DataFrame:
        return self._playbook.discovered(self._text)

    @cached_property
    def atlas(self) -> pd.DataFrame | None:
        return self._atlas.table() if self._atlas else None

    @cached_property
    def needs(self) -> pd.DataFrame | None:
        return needs_table(self._atlas, self._text) if self._atlas else None

    @cached_property
    def best_tables(self) -> pd.DataFrame | None:
        return best_table(self._atlas) if self._atlas else None

    @property
    def _has_several_bets(self) -> bool:
        return max(map(len, self._seating.books)) > 1

    @property
    def _has_traditional(self) -> bool:
        return any(each.proverb in CATALOGUE for each in self._trials)

    def _trial(self, id: str) -> Trial:
        return next(each for each in self._trials if each.proverb.id == id)

    def plot(
        self,
        id: str | None = None,
        *,
        ax: "Axes | None" = None,
        figure: "Figure | None" = None,
        lang: str | None = None,
    ) -> Any:
        """Draw one proverb, by its id or text; the `atlas`; or with none, the summary."""
        return super().plot(id, ax=ax, figure=figure, lang=lang)

    def _figure_named(self, kind: str) -> str:
        if kind == _ATLAS and all(trial.proverb.id != kind for trial in self._trials):
            if not self._atlas:
                raise InputError("no atlas was made. Ask for one with atlas=True or vary=.")
            return kind
        return find(kind, [trial.proverb for trial in self._trials]).id

    def __repr__(self) -> str:
        return as_text(self._beside("text").in_brief(self, self._text))

    def _drawings(self) -> dict[str, Drawing]:
        figures, text = self._beside("figures"), self._text
        each = {id: partial(figures.one_proverb, self, id, text) for id in self.proverbs["id"]}
        atlas = {_ATLAS: partial(figures.atlas, self, text)} if self._atlas else {}
        return {_SUMMARY: partial(figures.summary, self, text), **atlas, **each}

    @classmethod
    def _files(cls) -> list[str]:
        return [PAGE, DISCOVERED_FILE, *super()._files()]

    def _pages(self) -> dict[str, bytes]:
        found = {DISCOVERED_FILE: self._playbook.file(self._text).encode()}
        page = {PAGE: self._beside("article").article(self, self._text.for_page)}
        return page | found if self._playbook.found else page


def proverbs_study(
    options: Options,
    ids: Sequence[str] | str,
    file: str | os.PathLike[str] | None,
    sayings: Sequence[Mapping[str, object]] | None,
    rounds: float | str,
    position_rounds: int = 0,
    *,
    discover: int | str | None = None,
    atlas: bool = False,
    vary: Vary = (),
) -> ProverbStudy:
    own = own_sayings(file, sayings, options.read_rules())
    chosen = _chosen([ids] if isinstance(ids, str) else ids, own)
    files = [*ProverbStudy._files(), *(f"{each.id}.png" for each in own)]
    request = resolve_table(
        options, PROVERBS, files, reads=[] if file is None else [user_path(file)]
    )
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, FEWEST_ROUNDS)
    with located("discover"):
        most = whole_number(USUAL_DISCOVERED if discover is None else discover, 0, MOST_DISCOVERED)
    allowed, grid = options.read_margin(), read_grid(options, vary, usual=atlas)
    if grid and any(each.id == _ATLAS for each in own):
        raise InputError("id: {id} is taken. Choose another.", id=shown(_ATLAS))
    sampler = Sampler.of(options)
    bars = sampler.bars

    seating, exact = exact_evidence(request, allowed, bars)
    # These come first, while the evidence of other tables does not yet fill the memory.
    mapped = judged_everywhere(grid, chosen, allowed) if grid else None
    entries = [each.entry for each in own if not isinstance(each, SayingAfter)]
    book = playbook(exact.enumerated, entries, most)
    dealt, trials = Simulated(seating, wanted, sampler, position_rounds=position_rounds), []
    seated, lone_ev = None, math.nan
    if max(map(len, seating.books)) > 1:
        at_table = Simulated(seating, wanted, sampler, several_bets=True)
        seated = Evidence(
            exact.enumerated, allowed, at_table, SeveralBets(seating, wanted, sampler)
        )
    elif options.describes_a_table:
        lone_ev = ExactBet(exact.solver.game, without_history(seating)).ev
    with bars.bar("judging", len(chosen)) as advance:
        others = other_settings(request, allowed, sampler, wanted)
        for proverb in chosen:
            trials.append(put_on_trial(proverb, exact, dealt, others, seated))
            advance(1)
    result = ProverbStudy(
        rounds=wanted,
        seed=sampler.seed,
        margin=allowed,
        _trials=trials,
        _lone_ev=lone_ev,
        _seating=seating,
        _playbook=book,
        _tells_playbook=discover is not None or not ids or {*CATALOGUE} <= {*chosen},
        _atlas=mapped,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def own_sayings(file: str | os.PathLike[str] | None, sayings: object, rules: Rules) -> list[Saying]:
    if file is not None and sayings is not None:
        raise InputError("file and sayings are both given. Give one of them.")
    if isinstance(sayings, str | os.PathLike):
        raise InputError("sayings: this takes a list of mappings. Name a file with file=.")
    if file is None and sayings is None:
        return []
    own: list[Saying] = []
    with located("sayings" if file is None else (path := user_path(file))):
        listed = [sayings] if isinstance(sayings, Mapping) else sayings
        taken = [_SUMMARY, *(each.id for each in CATALOGUE)]
        entries = parse_sayings(listed if file is None else read_entries(path, "saying"), taken)
        for number, entry in enumerate(entries, 1):
            with located(say("saying {number}", number=number)):
                own.append((SayingAfter if entry.looks_back else Saying)(entry, rules))
    return own


def _chosen(names: Sequence[str], own: Sequence[Proverb]) -> list[Proverb]:
    """Own sayings are all tested, unless some of them are named."""
    named = list(
        dict.fromkeys(each for name in names for each in find_each(str(name), [*CATALOGUE, *own]))
    )
    if any(each in own for each in named):
        return named
    return [*named, *own] or list(CATALOGUE)
