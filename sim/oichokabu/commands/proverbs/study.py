"""`proverbs`: test the catalogue, or a user's own sayings."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from oichokabu.commands.proverbs import text as article
from oichokabu.commands.proverbs.catalogue import CATALOGUE, find
from oichokabu.commands.proverbs.entry import NARROW, SIMULATED_TESTS, Proverb
from oichokabu.commands.proverbs.saying_files import parse_sayings
from oichokabu.commands.proverbs.sayings import Saying
from oichokabu.commands.proverbs.simulated import Simulated
from oichokabu.commands.proverbs.tables import detail_table, elsewhere_table, verdict_table
from oichokabu.commands.proverbs.trial import Trial, exact_evidence, other_settings, put_on_trial
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.files import read_entries
from oichokabu.inputs.typed import count
from oichokabu.output.document import Block, Paragraph, as_text
from oichokabu.output.folders import write_folder
from oichokabu.output.numbers import share
from oichokabu.output.paths import Folder, check_writable
from oichokabu.output.progress import Bars
from oichokabu.output.setting import caveats, rules_label
from oichokabu.output.text import Text
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seating import Seating
from oichokabu.running import options
from oichokabu.running.cluster import Cluster
from oichokabu.running.records import as_record, figures_of, setting_of, summary_row
from oichokabu.running.request import files_in, requested
from oichokabu.running.result import Result
from oichokabu.running.sampler import sampler_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FEWEST_ROUNDS, MAX_ROUNDS = 10**4, 10**12

_TABLES = ("proverbs", "details", "elsewhere")
_SUMMARY = "summary"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ProverbStudy(Result):
    """`proverbs` has a row for each, `details` what else each shows, `elsewhere` other tables."""

    rounds: int
    seed: int
    margin: float
    proverbs: pd.DataFrame
    details: pd.DataFrame
    elsewhere: pd.DataFrame
    _trials: list[Trial]
    _seating: Seating
    _lang: str

    @property
    def rules(self) -> Rules:
        return self._seating.rules

    def to_dict(self) -> dict[str, Any]:
        """What `proverbs --json` prints."""
        return as_record(figures_of(self) | setting_of(self._seating))

    def plot(
        self, id: str | None = None, *, figure: "Figure | None" = None, lang: str | None = None
    ) -> "Figure":
        """Draw one proverb, by its id or text, or with none the summary of them all."""
        from oichokabu.commands.proverbs import figures

        text, trials = self._text(lang), self._trials
        if id is not None:
            proverb = find(id, [trial.proverb for trial in trials])
            trials = [trial for trial in trials if trial.proverb is proverb]
        caption = [self._setting(text, brief=True), text("figure_seed", seed=self.seed)]
        verdicts = verdict_table(trials, text.lang)
        if id is None:
            return figures.summary(verdicts, self.elsewhere, caption, text, figure)
        details = detail_table(trials, text.lang)
        return figures.one_proverb(verdicts.iloc[0], details, caption, text, figure)

    def save(self, out: Folder, *, lang: str | None = None, progress: bool = False) -> None:
        """Write the tables as CSV and the figures as PNG into a folder."""
        text = self._text(lang)
        tables = dict(zip(_TABLES, self._tables(text), strict=True))
        tables[_SUMMARY] = summary_row(self.to_dict(), _TABLES, self._seating)
        ids = [None, *self.proverbs["id"]]
        drawings = {each or _SUMMARY: partial(self.plot, each, lang=lang) for each in ids}
        write_folder(out, tables, drawings, Bars(text, shown=progress))

    def __repr__(self) -> str:
        text = Text(self._lang)
        return as_text([Paragraph(self._setting(text)), article.overview(self.proverbs, text)])

    def _tables(self, text: Text) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        trials = self._trials
        return verdict_table(trials, text.lang), detail_table(trials, text.lang), self.elsewhere

    def _blocks(self, text: Text) -> list[Block]:
        return article.article(*self._tables(text), self._preface(text), text)

    def _preface(self, text: Text) -> list[str]:
        rules, method = self._seating.rules, {"margin": share(self.margin), "narrow": share(NARROW)}
        notes = [text("proverbs_how"), text("proverbs_dealt", rounds=self.rounds, seed=self.seed)]
        notes.append(text("proverbs_tests", tests=SIMULATED_TESTS, **method))
        notes += [text("proverbs_carried")] * rules.deck.carried
        notes += [text("proverbs_open_card")] * (rules.dealer.first_card == "open")
        notes += dict.fromkeys([*caveats(self._seating, text), text("shuffles_assumed")])
        source = [text("proverbs_source")] * any(each.proverb in CATALOGUE for each in self._trials)
        return [self._setting(text), text.joined(notes), *source]

    def _setting(self, text: Text, *, brief: bool = False) -> str:
        seating = self._seating
        return text(
            "proverbs_setting",
            rules=rules_label(seating.rules, text, brief=brief),
            player=seating.players[0].draw.label,
            dealer=seating.dealer.label,
        )


def proverbs(
    ids: Sequence[str] | str = (),
    *,
    file: str | os.PathLike[str] | None = None,
    sayings: Sequence[Mapping[str, object]] | None = None,
    rounds: float | str = options.DEFAULT_PROVERB_ROUNDS,
    margin: float | str = options.DEFAULT_MARGIN,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    player: PlayerPolicy = options.DEFAULT_POLICY,
    dealer: DealerPolicy = options.DEFAULT_POLICY,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> ProverbStudy:
    """Test the proverbs named by `ids`, and your own from `file` or `sayings`; with none, all.

    `sayings` is a list of mappings laid out like the file's entries, in which `when` may also be a
    function of a view. The other options are those of `oichokabu proverbs`.
    """
    inputs: list[Path] = []
    request, text = requested(locals(), read=inputs), Text(lang)
    chosen = _chosen([ids] if isinstance(ids, str) else ids, _own(file, sayings, request.rules))
    names = [f"{name}.csv" for name in (*_TABLES, _SUMMARY)]
    names += [f"{name}.png" for name in (_SUMMARY, *(each.id for each in chosen))]
    check_writable(
        files_in(out, names), inputs + ([] if file is None else [Path(file).expanduser()])
    )
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, FEWEST_ROUNDS)
    allowed = options.margin(margin)
    sampler = sampler_for(locals(), text)
    bars = sampler.bars

    seating, exact = exact_evidence(request, allowed, bars)
    dealt, trials = Simulated(seating, wanted, sampler), []
    with bars.bar("judging", len(chosen)) as advance:
        others = other_settings(request, allowed, bars)
        for proverb in chosen:
            trials.append(put_on_trial(proverb, exact, dealt, others))
            advance(1)
    result = ProverbStudy(
        rounds=wanted,
        seed=sampler.seed,
        margin=allowed,
        proverbs=verdict_table(trials, text.lang),
        details=detail_table(trials, text.lang),
        elsewhere=elsewhere_table(trials),
        _trials=trials,
        _seating=seating,
        _lang=text.lang,
    )
    if out is not None:
        result.save(out, progress=progress)
    return result


def _own(file: str | os.PathLike[str] | None, sayings: object, rules: Rules) -> list[Proverb]:
    if file is not None and sayings is not None:
        raise InputError("file and sayings are both given. Give one of them.")
    if isinstance(sayings, str | os.PathLike):
        raise InputError("sayings: this takes a list of mappings. Name a file with file=.")
    if file is None and sayings is None:
        return []
    own: list[Proverb] = []
    with located("sayings" if file is None else (path := Path(file).expanduser())):
        listed = [sayings] if isinstance(sayings, Mapping) else sayings
        taken = [_SUMMARY, *(each.id for each in CATALOGUE)]
        entries = parse_sayings(listed if file is None else read_entries(path, "saying"), taken)
        for number, entry in enumerate(entries, 1):
            with located(f"saying {number}"):
                own.append(Saying(entry, rules))
    return own


def _chosen(names: Sequence[str], own: list[Proverb]) -> list[Proverb]:
    """Own sayings are all tested, unless some of them are named."""
    parts = [part for name in names for part in re.split("[,，]", str(name)) if part.strip()]
    named = list(dict.fromkeys(find(name, [*CATALOGUE, *own]) for name in parts))
    if any(each in own for each in named):
        return named
    return [*named, *own] or list(CATALOGUE)
