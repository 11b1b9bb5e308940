"""Which command takes which option, policy and staking, from the list that refuses the rest."""

from dataclasses import fields

from tables import table, typed

from oichokabu.table.options import Options
from oichokabu.table.support import STAKINGS, SUPPORT, Partly, Refused, Warned

INTRO = """\
# What works with what

Whatever you give a command either has an effect, or is refused with the reason. This page is made
from the list that gives those refusals.

A number points to a [reason](#reasons). "Warns" means that the command says so and goes on without
it. All commands take these options: {everywhere}."""
POLICIES = {
    "live": "A [live function](strategies.md#table-or-live)",
    "counting": "`counting`",
    "kept-deck": "A [kept deck](shuffles.md)",
}
WORDS = {Refused: "no", Warned: "warns", Partly: "partly"}


def page() -> str:
    reasons: dict[str, int] = {}
    options = [each.name for each in fields(Options) if each.metadata]
    limited = [name for name in options if any(name in each.limits for each in SUPPORT)]

    def cell(limit: str | None) -> str:
        if limit is None:
            return "yes"
        return f"{WORDS[type(limit)]} ({reasons.setdefault(limit, len(reasons) + 1)})"

    def section(title: str, heads: dict[str, str]) -> list[str]:
        rows = (
            [typed([each.name]), *(cell(each.limits.get(k)) for k in heads)] for each in SUPPORT
        )
        return [f"## {title}", table(["Command", *heads.values()], rows)]

    everywhere = typed(f"--{k.replace('_', '-')}" for k in options if k not in limited)
    parts = [INTRO.format(everywhere=everywhere)]
    parts += section("Policies and decks", POLICIES)
    stakings = {k: "A stake chart" if k == "chart" else f"`{k}`" for k in STAKINGS}
    parts += section("Stakings", stakings)
    parts += section("Options", {name: f"`--{name}`" for name in limited})
    listed = (f"{number}. {each[0].upper()}{each[1:]}" for each, number in reasons.items())
    return "\n\n".join([*parts, "## Reasons", "\n".join(listed)]) + "\n"
