import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from typer.testing import CliRunner

import oichokabu as ok
from oichokabu.cli.app import app
from oichokabu.output.progress import SILENT
from oichokabu.solvers.solver import Solver
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

ROOT = Path(__file__).parents[1]
DATA = Path(__file__).with_name("data")
WORKED_ROUNDS = json.loads((DATA / "worked_rounds.json").read_text("utf-8"))

# Seeded estimates must lie this many standard errors from the exact value, or nearer.
Z_LIMIT = 4


STAND_ON_6 = {"player": "stand-on:6", "dealer": "stand-on:6"}


def seating(rules="kabufuda", set=(), **options):
    request = resolve_table(Options(rules=rules, set=set, **STAND_ON_6 | options))
    return Solver(request.rules, SILENT).seat(request)


def deal(**options):
    seats = options.get("seats")
    all_named = isinstance(seats, list) and all("player" in each for each in seats)
    return ok.deal(**({"dealer": "stand-on:6"} if all_named else STAND_ON_6) | options)


GOKE_FLAGS = ["--player", "goke", "--dealer", "goke"]


def invoke(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)


def program(*arguments, **how):
    """The command in a process of its own, as a user runs it."""
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | how
    return subprocess.Popen([sys.executable, "-m", "oichokabu", *map(str, arguments)], **how)


@contextmanager
def full_disk(room):
    """No file can grow past so many bytes, as under `ulimit -f`."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


# A table whose dealer has no choice.
CASINO = {
    "name": "Studio table",
    "player": {"pays": 0.95},
    "dealer": {"must_draw_below": 6, "must_stand_from": 6},
    "table": {"limit": 0, "third_card": "per-bettor", "vacant": "hidden"},
    "special": {
        "shippin": {"enabled": False},
        "arashi": {"holder": "player"},
        "oarashi": {"holder": "player"},
        "dealer-triple": {"holder": "dealer", "cards": "triples", "pays": 1, "strength": 3},
    },
}


def examples(count, *strategies):
    """A generated test tries a tenth of them every day, and all of them among the slow tests."""

    def decorated(test):
        @pytest.mark.parametrize(
            "share", [10, pytest.param(1, marks=pytest.mark.slow)], ids=["a tenth", "all"]
        )
        def sized(share):
            settings(max_examples=max(count // share, 2))(given(*strategies)(test))()

        return sized

    return decorated
