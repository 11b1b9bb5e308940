"""`--help`, with the commands and each one's options grouped by their jobs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Find the house edge, and test the proverbs": ("report", "simulate", "edge", "proverbs"),
    "Learn the game and how to play it": ("deal", "card", "advise", "solve"),
    "Try other rules and policies": ("rules", "compare", "sweep"),
    "Study a real table": ("shuffles", "count", "match", "risk"),
    "Look at your own play": ("play", "review"),
}
SHARED_OPTIONS = {
    "The rules": ("--rules", "--set", "--draw-from", "--shuffle", "--reshuffle-below"),
    "Who plays, and how": (
        *("--player", "--dealer", "--bet", "--staking"),
        *("--players", "--seats", "--encoding"),
    ),
    "Dealing": ("--seed", "--threads", "--cluster"),
    "Output": ("--out", "--log", "--json", "--lang", "--help"),
}


def grouped(
    names: Iterable[str], groups: Mapping[str, Sequence[str]], rest: str
) -> dict[str, list[str]]:
    """Any names that no group lists come first, under the title `rest`."""
    left = dict.fromkeys(names, True)
    found = {k: [each for each in listed if left.pop(each, False)] for k, listed in groups.items()}
    return {title: each for title, each in ({rest: [*left]} | found).items() if each}


class Program(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, names in grouped(self.commands, JOBS, "Commands").items():
            with formatter.section(job):
                formatter.write_dl([(f"{each:8}", self.commands[each].help) for each in names])


def write_options(command: Any, ctx: Any, formatter: Any) -> None:
    options = {
        max(each.opts, key=len): (row[0].partition(" <")[0], row[1])  # less an argument's type
        for each in command.get_params(ctx)
        if (row := each.get_help_record(ctx))
    }
    for title, names in grouped(options, SHARED_OPTIONS, "What to ask").items():
        with formatter.section(title):
            formatter.write_dl([options[each] for each in names])
