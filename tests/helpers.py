import json
from pathlib import Path

import oichokabu as ok
from oichokabu.analysis.solver import Solver
from oichokabu.output.progress import SILENT
from oichokabu.running.options import Options
from oichokabu.running.request import read_request

ROOT = Path(__file__).parents[1]
DATA = Path(__file__).with_name("data")
WORKED_ROUNDS = json.loads((DATA / "worked_rounds.json").read_text("utf-8"))

# Seeded estimates must lie this many standard errors from the exact value, or nearer.
Z_LIMIT = 4


STAND_ON_6 = {"player": "stand-on:6", "dealer": "stand-on:6"}


def seating(rules="kabufuda", set=(), **options):
    request = read_request(Options(rules=rules, set=set, **STAND_ON_6 | options))
    return Solver(request.rules, SILENT).seat(request)


def deal(**options):
    return ok.deal(**STAND_ON_6 | options)
