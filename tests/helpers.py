import json
from pathlib import Path

import oichokabu as ok
from oichokabu.policy.seating import seat_players

ROOT = Path(__file__).parents[1]
DATA = Path(__file__).with_name("data")
WORKED_ROUNDS = json.loads((DATA / "worked_rounds.json").read_text("utf-8"))

# Seeded estimates must lie this many standard errors from the exact value, or nearer.
Z_LIMIT = 4


def seating(rules="kabufuda", set=(), **options):
    usual = {"player": "stand-on:6", "dealer": "stand-on:6", "bet": "column:1", "seats": None}
    return seat_players(ok.rules(rules, set=set), encoding="utf-8", **usual | options)
