"""A checkpoint knows a live function by its code, and by the values that it can reach."""

import json
import threading
from functools import partial

import numpy as np
import pytest

import oichokabu as ok
from helpers import program
from oichokabu.execution.checkpoint.fingerprint import fingerprint

MINE = """
import numpy as np

import limits
import oichokabu as ok

WATCHED = {{"seen", "total", "field"}}

class Rule:
    def draws(self, t):
        return t.total + (t.seen[:, 8] > 1) < limits.LOW + {more} * len(WATCHED - {{"seen"}})

@ok.vectorized
def wary(t):  # {remark}
    return np.asarray(Rule().draws(t))
"""


def wary(totals, scale=1):
    return ok.vectorized(lambda t: t.total * scale + (t.seen[:, 8] > 1) < totals[0])


def test_it_goes_on_in_another_process_until_the_function_changes(write):
    def go_on(rounds):
        words = "--player mine.py:wary --dealer goke --rules plain --checkpoint run.npz --json"
        with program("simulate", "--rounds", rounds, "--seed", 1, *words.split()) as process:
            return process.communicate()

    write("limits.py", "LOW = 6\n")
    write("mine.py", MINE.format(more=0, remark="first"))
    options = {"player": "mine.py:wary", "dealer": "goke", "rules": "plain", "seed": 1}
    ok.simulate(rounds=10_000, checkpoint="run.npz", **options)
    write("mine.py", "\n" + MINE.format(more=0, remark="only a remark has changed"))
    output, notes = go_on(40_000)
    assert "Going on from" in notes
    assert json.loads(output)["ev"] == ok.simulate(rounds=40_000, **options).ev
    for name, edit in (("mine.py", MINE.format(more=1, remark="")), ("limits.py", "LOW = 7.0\n")):
        write("mine.py", MINE.format(more=0, remark=""))
        write(name, edit)
        with pytest.raises(ok.InputError, match="its player policies and yours differ"):
            ok.simulate(rounds=50_000, checkpoint="run.npz", **options)


def test_every_value_that_it_closes_over_counts():
    same = fingerprint(wary(np.array([6])))
    assert fingerprint(wary(np.array([6]))) == same
    others = [wary(np.array([7])), wary(np.array([6]), 2), ok.vectorized(wary([6]), memory=1)]
    others += [ok.vectorized(partial(lambda t, total: t.total < total, total=n)) for n in (5, 6)]
    assert len({same, *map(fingerprint, others)}) == 6


def test_what_cannot_be_told_apart_is_refused_before_any_dealing(tmp_path):
    with pytest.raises(ok.InputError, match="whose changes cannot be told"):
        ok.simulate(player=wary([6, threading.Lock()]), checkpoint=tmp_path / "run.npz")
    assert not list(tmp_path.iterdir())
