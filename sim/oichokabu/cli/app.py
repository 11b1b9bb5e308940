"""The commands."""

import atexit
import gc
import os
import sys
import warnings
from io import TextIOWrapper
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

import oichokabu as ok
from oichokabu.cli import options as opt
from oichokabu.cli.session import (
    OnceEach,
    arguments,
    print_json,
    run_study,
    running,
    say_where,
    show_result,
    stop,
)
from oichokabu.game.rulebook import DEFAULT_PRESET, PRESETS, to_toml
from oichokabu.inputs.errors import InputError
from oichokabu.running.options import (
    DEFAULT_BANKROLL,
    DEFAULT_BET,
    DEFAULT_COMPARED_ROUNDS,
    DEFAULT_MARGIN,
    DEFAULT_PASSES,
    DEFAULT_POLICY,
    DEFAULT_PROVERB_ROUNDS,
    DEFAULT_REPORT_FOLDER,
    DEFAULT_REPORT_ROUNDS,
    DEFAULT_RISK_ROUNDS,
    DEFAULT_SHUFFLE_ROUNDS,
)

app = Typer(
    help="Simulate the Japanese card game Oicho-Kabu (おいちょかぶ).",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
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


@app.command(cls=OnceEach)
def report(
    context: Context,
    out: opt.ReportFolder = DEFAULT_REPORT_FOLDER,
    rounds: opt.RoundsForReport = f"{DEFAULT_REPORT_ROUNDS:_}",
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Write one page on a rule set: who has the edge, how to play, and the proverbs."""
    run_study(context, ok.report)


@app.command(cls=OnceEach)
def simulate(
    context: Context,
    rounds: opt.MostRounds = None,
    precision: opt.Precision = None,
    checkpoint: opt.Checkpoint = None,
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
    cluster: opt.Cluster = None,
    out: opt.Out = None,
    log: Annotated[
        str | None, Option(metavar="FILE", help="Write every bet of every round here, as CSV.")
    ] = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Deal many rounds and estimate the house edge."""
    with running(lang) as text:
        try:
            run, stopped = ok.simulate(**arguments(context), progress=True), False
        except ok.Interrupted as interruption:
            run, stopped = interruption.run, True
    show_result(context, run, text)
    if stopped:
        key = "writing" if not run.interrupted else "saved" if checkpoint else "dealing"
        stop(text(f"stopped_{key}", rounds=run.rounds))
    say_where(context, text)


@app.command(cls=OnceEach)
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
    run_study(context, ok.deal)


@app.command(cls=OnceEach)
def edge(
    context: Context,
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    bet: opt.Bet = DEFAULT_BET,
    seats: opt.Seats = None,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    removal: opt.Removal = False,
    glimpse: opt.Glimpse = False,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Work out the exact house edges of given policies, for one bet."""
    run_study(context, ok.edge)


@app.command(cls=OnceEach)
def solve(
    context: Context,
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    field_aware: opt.FieldAware = False,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    as_json: opt.Json = False,
) -> None:
    """Find the equilibrium, and print its charts."""
    run_study(context, ok.solve)


@app.command(cls=OnceEach)
def advise(
    context: Context,
    field: opt.Field = None,
    hand: opt.Hand = None,
    taken: opt.Taken = None,
    dealer_card: opt.DealerCard = None,
    seen: opt.Seen = None,
    as_: opt.As = "player",
    field_card: opt.FieldCard = None,
    player_third: opt.PlayerThird = None,
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Say which column to back, or whether to draw."""
    run_study(context, ok.advise)


@app.command(cls=OnceEach)
def compare(
    context: Context,
    rounds: opt.Rounds = f"{DEFAULT_COMPARED_ROUNDS:_}",
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Players = None,
    dealer: opt.Dealers = None,
    bet: opt.Bets = None,
    draw_from: opt.DrawPositions = None,
    seats: opt.Seats = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Compare policies, bets or draw positions on the same decks."""
    run_study(context, ok.compare)


@app.command(cls=OnceEach)
def proverbs(
    context: Context,
    ids: opt.ProverbIds = None,
    file: opt.SayingFile = None,
    rounds: opt.RoundsForProverbs = f"{DEFAULT_PROVERB_ROUNDS:_}",
    margin: opt.Margin = str(DEFAULT_MARGIN),
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Put the folk proverbs on trial, or sayings of your own."""
    run_study(context, ok.proverbs)


@app.command(cls=OnceEach)
def shuffles(
    context: Context,
    rounds: opt.RoundsEach = f"{DEFAULT_SHUFFLE_ROUNDS:_}",
    step: opt.Step = None,
    passes: opt.Passes = DEFAULT_PASSES,
    gather: opt.Gather = None,
    margin: opt.Margin = str(DEFAULT_MARGIN),
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    bet: opt.Bet = "all",
    seats: opt.Seats = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Find how many shuffles are enough, and whether the draw position matters."""
    run_study(context, ok.shuffles)


@app.command(cls=OnceEach)
def match(
    context: Context,
    matches: opt.Matches = None,
    show: opt.Show = False,
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    bet: opt.MatchBet = None,
    seats: opt.Seats = None,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Play whole matches, with a shared limit and a deal that passes."""
    run_study(context, ok.match)


@app.command(cls=OnceEach)
def risk(
    context: Context,
    bankroll: opt.Bankroll = str(DEFAULT_BANKROLL),
    rounds: opt.RoundsToPlay = str(DEFAULT_RISK_ROUNDS),
    goal: opt.Goal = None,
    staking: opt.Staking = "flat",
    as_: opt.Whose = "player",
    trials: opt.Trials = None,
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
    cluster: opt.Cluster = None,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Find a bankroll's chance of ruin, or of reaching a goal."""
    run_study(context, ok.risk)


@app.command(cls=OnceEach)
def sweep(
    context: Context,
    vary: opt.Vary = None,
    fairest: opt.Fairest = False,
    rounds: opt.RoundsIfDealt = f"{DEFAULT_COMPARED_ROUNDS:_}",
    rules: opt.Rules = DEFAULT_PRESET,
    set: opt.Set = None,
    player: opt.Player = DEFAULT_POLICY,
    dealer: opt.Dealer = DEFAULT_POLICY,
    bet: opt.Bet = DEFAULT_BET,
    draw_from: opt.DrawFrom = None,
    shuffle: opt.Shuffle = None,
    reshuffle_below: opt.ReshuffleBelow = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    out: opt.Out = None,
    lang: opt.Lang = "en",
    encoding: opt.Encoding = "utf-8",
    as_json: opt.Json = False,
) -> None:
    """Work out both house edges over a grid of rules or policies."""
    run_study(context, ok.sweep)


@app.command("rules", cls=OnceEach)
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
    given = {key: value for key, value in arguments(context).items() if key != "lang"}
    with running(lang) as text:
        if rules is not None:
            if name is not None:
                raise InputError("the rules are named twice. Give NAME or --rules, not both.")
            given["name"] = given.pop("rules")
        chosen = ok.rules(**given) if given else None
    if chosen is None:
        described = {each: text(f"preset_{each}") for each in PRESETS}
        if as_json:
            print_json({"presets": [{"name": k, "description": v} for k, v in described.items()]})
        else:
            print("\n".join(f"{each:17}{words}" for each, words in described.items()))
    elif as_json:
        print_json(chosen.model_dump(mode="json"))
    else:
        print(to_toml(chosen), end="")


def main() -> None:
    # Importing numba and pandas makes many lasting objects. Searching them for garbage, then and
    # at exit, would take a quarter of a short run. A higher threshold adds to the compiler's peak.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    # The matrices here are small, and idle BLAS threads would spin on the cores that deal.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    app(prog_name="oichokabu")
