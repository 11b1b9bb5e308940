"""Every command and option, from what `--help` prints."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from tables import table, typed
from typer.main import get_command

from oichokabu.cli.app import app
from oichokabu.cli.help import JOBS, SHARED_OPTIONS

INTRO = """\
# Commands and options

This page is made from the code, and says what `oichokabu COMMAND --help` says. Each command is also
a [Python function](python.md). [Result fields](fields.md) lists what each gives back, and
[Files, errors and limits](files.md) says what they all do with files and bad input.

A count can be written `1e8`, `100_000_000` or `100M`. A share can be written `0.005` or `0.5%`."""
GUIDES = {
    "report": "reports.md",
    "simulate": "simulating.md",
    "edge": "solving.md#edge",
    "proverbs": "proverbs.md",
    "deal": "game.md#a-round",
    "card": "card.md",
    "advise": "solving.md#advise",
    "solve": "solving.md#solve",
    "rules": "rules.md",
    "compare": "solving.md#compare",
    "sweep": "reports.md#sweep",
    "shuffles": "shuffles.md#shuffles",
    "count": "counting.md",
    "match": "matches.md#match",
    "risk": "matches.md#risk",
    "play": "review.md#play",
    "review": "review.md",
}
HEADS = "Option", "Default", "Meaning"


class Option(NamedTuple):
    form: str
    default: str
    meaning: str


def page() -> str:
    program: Any = get_command(app)
    options = {name: dict(_options(each)) for name, each in program.commands.items()}
    shared = {
        flag: Counter(own[flag] for own in options.values() if flag in own).most_common(1)[0][0]
        for flags in SHARED_OPTIONS.values()
        for flag in flags
        if sum(flag in own for own in options.values()) > 2
    }
    rows = [
        [job * (not at), f"[`{name}`](#{name})", program.commands[name].help]
        for job, names in JOBS.items()
        for at, name in enumerate(names)
    ]
    parts = [INTRO, table(["To", "Command", "What it does"], rows), "## Shared options"]
    for title, flags in SHARED_OPTIONS.items():
        parts += [f"### {title}", table(HEADS, (shared[each] for each in flags if each in shared))]
    for name in (each for names in JOBS.values() for each in names):
        own = {flag: each for flag, each in options[name].items() if each != shared.get(flag)}
        guide = f"See [the guide]({GUIDES[name]}) for examples."
        parts += [f"## {name}", f"{program.commands[name].help} {guide}"]
        parts += [table(HEADS, own.values())] * bool(own)
        parts += [f"It also takes {typed(each for each in options[name] if each not in own)}."]
    return "\n\n".join(parts) + "\n"


def _options(command: Any) -> Iterator[tuple[str, Option]]:
    for each in command.params:
        flag = each.opts[0] if each.opts[0].startswith("--") else ""
        form = typed([f"{flag} {each.metavar or ''}".strip()])
        yield flag, Option(form, typed([each.default] * bool(each.default)), each.help)
