"""`rules`: a rule set for Python, and its text for the command line."""

from dataclasses import dataclass, replace
from typing import Any

from oichokabu.commands.rules.form import form
from oichokabu.game.rulebook import (
    DEFAULT_PRESET,
    PRESETS,
    Changes,
    RulesSource,
    description_in,
    preset,
)
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.files import recording_reads
from oichokabu.output.document import Block, Code
from oichokabu.output.files import write_files
from oichokabu.output.paths import check_writable, file_path
from oichokabu.studies.result import Result
from oichokabu.table.options import Command, Flag, Options


def rules(
    name: RulesSource = Options.rules,
    *,
    set: Changes = (),
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
) -> Rules:
    """A rule set, from a preset's name, a TOML file, a mapping like such a file, or `Rules`.

    `set` changes keys: `{"special.kuppin.pays": 2}`, or texts such as `["ties=dealer"]`.
    The other options are short for the `deck` keys of the same names, and are applied last.
    """
    return replace(Options.among(locals()), rules=name).read_rules()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Listing(Result):
    story: str
    record: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return self.record

    def _blocks(self) -> list[Block]:
        return [Code(self.story)] * bool(self.story)


def list_rules(
    name: str | None = None,
    *,
    rules: str | None = None,
    set: Changes = (),
    draw_from: str | None = None,
    shuffle: str | None = None,
    reshuffle_below: str | None = None,
    out: str | None = None,
    lang: str = Options.lang,
) -> Listing:
    """List the presets, or print one rule set whole, as a form to fill in."""
    options = Options.among(locals())
    if name is not None and rules is not None:
        raise InputError("the rules are named twice. Give NAME or --rules, not both.")
    named = rules if name is None else name
    if named is None and replace(options, rules=Options.rules) == Options(lang=lang):
        presets = {each: description_in(preset(each), options.text.lang) for each in PRESETS}
        presets[DEFAULT_PRESET] += options.text("is_the_default")
        return Listing(
            story="\n".join(f"{each:17}{words}" for each, words in presets.items()),
            record={"presets": [{"name": k, "description": each} for k, each in presets.items()]},
            _lang=lang,
        )
    with recording_reads() as inputs:
        chosen = replace(options, rules=Options.rules if named is None else named).read_rules()
    if out is not None:
        check_writable([path := file_path(out)], inputs)
        write_files({path: [form(chosen, options.text).encode()]})
    story = form(chosen, options.text).removesuffix("\n") if out is None else ""
    return Listing(story=story, record=chosen.model_dump(mode="json"), _lang=lang)


COMMAND = Command(
    list_rules,
    name=Flag("NAME", "A preset or a TOML file."),
    rules=Flag("NAME|FILE", "The same as NAME."),
    out=Flag(
        "FILE", "Write the rule set here, as UTF-8, in place of printing it.", wrote="wrote_rules"
    ),
)
