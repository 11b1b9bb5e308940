"""The commands."""

import atexit
import gc
import json
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import TextIOWrapper
from typing import Annotated, Any, NoReturn

from typer import Argument, Context, Exit, Option, Typer

import oichokabu as ok
from oichokabu.cli import options as opt
from oichokabu.game.rulebook import DEFAULT_PRESET, PRESETS, to_toml
from oichokabu.inputs.errors import InputError
from oichokabu.report.text import Text
from oichokabu.studies.options import DEFAULT_BET, DEFAULT_POLICY, DEFAULT_ROUNDS

BAD_INPUT = 2
INTERRUPTED = 130

app = Typer(
    help="Simulate the Japanese card game Oicho-Kabu (おいちょかぶ).",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"oichokabu {version('oichokabu')}")
        raise Exit


@app.callback()
def _common(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def simulate(
    context: Context,
    rounds: Annotated[
        str, Option(metavar="N", help="How many, as in 1e8, 100_000_000 or 100M.")
    ] = f"{DEFAULT_ROUNDS:_}",
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    bet: opt.Bet = DEFAULT_BET,
    seats: opt.Seats = None,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    out: opt.Out = None,
    log: Annotated[
        str | None, Option(metavar="FILE", help="Write every bet of every round here, as CSV.")
    ] = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Deal many rounds and estimate the house edge."""
    with _running(lang) as text:
        from oichokabu.cli.show_run import show_run

        try:
            run, stopped = ok.simulate(**_arguments(context), progress=True), False
        except ok.Interrupted as interruption:
            run, stopped = interruption.run, True
    if as_json:
        _print_json(run.to_dict())
    else:
        show_run(run, text)
    if stopped:
        _stop(text("stopped_dealing" if run.interrupted else "stopped_writing", rounds=run.rounds))
    for key, path in (("wrote_log", log), ("wrote_out", out)):
        if path is not None:
            print(text(key, path=path), file=sys.stderr)


@app.command()
def deal(
    context: Context,
    deck: Annotated[
        str | None,
        Option(metavar="CARDS", help="Top first, as in 7,8,3. The rest is shuffled below."),
    ] = None,
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    bet: opt.Bet = DEFAULT_BET,
    seats: opt.Seats = None,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Tell one round, card by card."""
    with _running(lang):
        dealt = ok.deal(**_arguments(context))
    if as_json:
        _print_json(dealt.to_dict())
    else:
        print(dealt)


@app.command("rules")
def show_rules(
    context: Context,
    name: Annotated[str | None, Argument(help="A preset or a TOML file.")] = None,
    rules: Annotated[str | None, Option(metavar="NAME|FILE", help="The same as NAME.")] = None,
    set: opt.Set = None,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    lang: opt.Lang = "en",
    as_json: opt.Json = False,
) -> None:
    """List the presets, or print one rule set whole as TOML."""
    arguments = {key: value for key, value in _arguments(context).items() if key != "lang"}
    with _running(lang) as text:
        if rules is not None:
            if name is not None:
                raise InputError("the rules are named twice. Give NAME or --rules, not both.")
            arguments["name"] = arguments.pop("rules")
        chosen = ok.rules(**arguments) if arguments else None
    if chosen is None:
        described = {each: text(f"preset_{each}") for each in PRESETS}
        if as_json:
            _print_json({"presets": [{"name": k, "description": v} for k, v in described.items()]})
        else:
            print("\n".join(f"{each:17}{words}" for each, words in described.items()))
    elif as_json:
        _print_json(chosen.model_dump(mode="json"))
    else:
        print(to_toml(chosen), end="")


def main() -> None:
    # Importing numba and pandas makes many lasting objects. Searching them for garbage, then and
    # at exit, would take a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    app(prog_name="oichokabu")


def _arguments(context: Context) -> dict[str, Any]:
    """The options that were given. They have the names of the study's own."""
    given = {key: value for key, value in context.params.items() if value not in (None, (), [])}
    given.pop("as_json")
    return given


@contextmanager
def _running(lang: str) -> Iterator[Text]:
    """Turn bad input and Ctrl-C into one message, and keep users' own prints out of the results."""
    text = Text("en")
    try:
        text = Text(lang)
        with redirect_stdout(sys.stderr):
            yield text
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        _stop(text("stopped"))


def _stop(message: str) -> NoReturn:
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
    # An ordinary exit would wait for threads that are still dealing or compiling.
    os._exit(INTERRUPTED)


def _print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, ensure_ascii=False, allow_nan=False))
