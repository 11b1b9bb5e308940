"""`report`: one page on a rule set, to hand round."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from oichokabu.commands.report import sections
from oichokabu.commands.report.answer import answer
from oichokabu.commands.report.attachments import FILES, RULES_FILE, Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.method import command, method
from oichokabu.game.rulebook import DEFAULT_PRESET, PRESETS, Changes, RulesSource, preset, to_toml
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import located
from oichokabu.inputs.typed import count
from oichokabu.output.document import Block, Heading, Paragraph
from oichokabu.output.folders import write_folder
from oichokabu.output.html import page
from oichokabu.output.paths import Folder, writing
from oichokabu.output.progress import Bars
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.running import options
from oichokabu.running.cluster import Cluster
from oichokabu.running.records import as_record, figures_of, rules_of, setting_of
from oichokabu.running.request import files_in, requested
from oichokabu.running.result import Result
from oichokabu.running.sampler import sampler_for

PAGE = "index.html"
FEWEST_ROUNDS, MAX_ROUNDS = 10**5, 10**11

_SECTIONS = (
    sections.rules,
    sections.outcomes,
    sections.strategy,
    sections.policies,
    sections.rule_changes,
    sections.shuffles,
    sections.risk,
    sections.proverbs,
    method,
)


class Document(NamedTuple):
    opening: list[Block]
    body: list[Block]
    files: Attachments


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Report(Result):
    """`path` is the page. `command` makes it again, when it is run in the page's folder."""

    path: Path
    ev_blind: float
    ev_best_column: float
    rounds: int
    seed: int
    command: str
    _found: Findings
    _lang: str

    @property
    def rules(self) -> Rules:
        return self._found.rules

    def to_dict(self) -> dict[str, Any]:
        """What `report --json` prints."""
        setting = setting_of(self._found.seating) | rules_of(self.rules)
        return as_record(figures_of(self) | setting | {"path": str(self.path)})

    def __repr__(self) -> str:
        return f"Report(path={str(self.path)!r}, seed={self.seed})"

    def _blocks(self, text: Text) -> Iterable[Block]:
        yield Paragraph(text("rules", rules=rules_label(self.rules, text, brief=True)))
        yield from answer(self._found)
        yield Paragraph("")
        yield Paragraph(text("report_where", path=self.path))


def report(
    *,
    out: Folder = options.DEFAULT_REPORT_FOLDER,
    rounds: float | str = options.DEFAULT_REPORT_ROUNDS,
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
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Report:
    """Write `index.html` into `out`, beside its tables and figures.

    The options are those of `oichokabu report`.
    """
    request, text = requested(locals(), files_in(out, (PAGE, *FILES))), Text(lang)
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, FEWEST_ROUNDS)
    policies = {"player": player, "dealer": dealer, "encoding": encoding}
    sampler = sampler_for(locals(), text)
    found = Findings(
        request.rules,
        policies,
        wanted,
        sampler.seed,
        text,
        progress,
        {"threads": threads, "cluster": cluster},
    )
    opening, body, files = compose(found)

    folder = Path(out).expanduser()
    write_folder(folder, files.tables, files.figures, sampler.bars)
    title = text("report_title", name=found.rules.name)
    with writing(folder):
        (folder / RULES_FILE).write_text(to_toml(found.rules), "utf-8")
        (folder / PAGE).write_text(
            page(title, description(found), opening, body, folder, text), "utf-8"
        )
    return Report(
        path=folder / PAGE,
        ev_blind=found.edge.ev_blind,
        ev_best_column=found.edge.ev_best_column,
        rounds=wanted,
        seed=sampler.seed,
        command=command(found, files),
        _found=found,
        _lang=text.lang,
    )


def compose(found: Findings) -> Document:
    files, body = Attachments(), list[Block]()
    with Bars(found.text, shown=found.progress).bar("reporting", len(_SECTIONS) + 1) as advance:
        opening = list(answer(found))
        advance(1)
        for section in _SECTIONS:
            name = section.__name__
            body += [
                Heading(found.text(f"section_{name}"), name.replace("_", "-")),
                *section(found, files),
            ]
            advance(1)
    return Document(opening, body, files)


def description(found: Findings) -> str:
    """A preset's own is in English, so it is replaced by the one in the report's language."""
    rules = found.rules
    built_in = rules.name in PRESETS and rules.description == preset(rules.name).description
    return found.text(f"preset_{rules.name}") if built_in else rules.description
