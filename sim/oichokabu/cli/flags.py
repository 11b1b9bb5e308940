"""A public function as a command: its arguments become flags of the same names and defaults."""

from collections import Counter
from inspect import Parameter, Signature, getdoc, signature
from itertools import pairwise
from typing import Annotated, Any

from typer import Argument, BadParameter, Context, Option, Typer
from typer.core import TyperCommand

from oichokabu.cli.help import write_options
from oichokabu.cli.session import fail, run
from oichokabu.inputs.messages import say, speaking
from oichokabu.inputs.typed import keyword
from oichokabu.table.options import Command, Flag, Options
from oichokabu.table.support import SUPPORT

_JSON = Parameter("json", Parameter.KEYWORD_ONLY, default=False)
_USAGE_ERROR: Any = BadParameter.__base__  # which typer does not name


def add_command(app: Typer, name: str, command: Command) -> None:
    def typed(*, context: Context, json: bool, **values: Any) -> None:
        given = (
            key
            for key in values
            if getattr(context.get_parameter_source(key), "name", "") != "DEFAULT"
        )
        arguments = {key: values[key] for key in given}
        run(command, arguments | {"progress": True} if "progress" in taken else arguments, json)

    taken = signature(command.function).parameters
    flags = [
        _parameter(each, command.flags[key]) for key, each in taken.items() if key in command.flags
    ]
    flags.append(_parameter(_JSON, Flag("", "Print one JSON object instead.")))
    flags.append(Parameter("context", Parameter.KEYWORD_ONLY, annotation=Context))
    typed.__signature__ = Signature(flags)  # type: ignore[attr-defined]
    typed.__annotations__ = {each.name: each.annotation for each in flags}
    summary = (getdoc(command.function) or "").partition("\n")[0]
    app.command(name, cls=_Command, help=summary, short_help=summary)(typed)


def _parameter(own: Parameter, flag: Flag) -> Parameter:
    """Numbers stay text here, so that any keyboard will do."""
    said: dict[str, Any] = {"metavar": flag.metavar or None, "help": flag.help}
    spelling = f"--{own.name.strip('_').replace('_', '-')}"
    declared = Option(spelling, **said) if own.kind == own.KEYWORD_ONLY else Argument(**said)
    kind: Any = list[str] | None if flag.repeats else str | None
    default: object = f"{own.default:_}" if isinstance(own.default, int | float) else own.default
    if not flag.metavar:
        kind, default = bool, False
    elif own.default is own.empty:
        kind = str
    elif flag.repeats or not own.default:
        default = None
    return own.replace(kind=own.KEYWORD_ONLY, default=default, annotation=Annotated[kind, declared])


class _Command(TyperCommand):
    """It takes up the language before the options are parsed, since that can fail too."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        write_options(self, ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.with_resource(speaking(lang := _language(args)))
        try:
            _refuse_repeats(self.make_parser(ctx).parse_args(list(args))[2])
            return super().parse_args(ctx, args)
        except _USAGE_ERROR as error:
            _refuse_with_reason(ctx.info_name, getattr(error, "option_name", None) or "")
            if lang == "en":
                raise
            # Stray words are named only in the message, in brackets.
            place = getattr(error, "option_name", None) or str(error).rpartition("(")[2].rstrip(")")
            fail(say("{place}: this is unknown, or lacks a value. See --help.", place=place))


def _language(args: list[str]) -> str:
    words = (keyword(part) for each in args for part in each.split("=", 1))
    return "ja" if ("--lang", "ja") in pairwise(words) else "en"


def _refuse_repeats(given: list[Any]) -> None:
    """click would quietly keep the last."""
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple:
            name = option.opts[0]
            fail(say("{name} is given {times} times. Give it once.", name=name, times=times))


def _refuse_with_reason(command: str, flag: str) -> None:
    """An option that other commands share, and this one does not take."""
    option = flag.removeprefix("--").replace("-", "_")
    for support in SUPPORT:
        if support.name == command and support.refuses(option) and hasattr(Options, option):
            fail(str(support.refusal(option, flag)))
