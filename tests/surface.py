"""What programs can rely on: the flags, names, keys, files and columns that the manual shows.

`python tests/surface.py FOLDER CHECKOUT` records that for the release in CHECKOUT, which must be
the package that it imports. It adds files of each kind that users keep, and changes none that an
earlier release left in the folder.
"""

import dataclasses
import inspect
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pandas as pd
from typer.main import get_command
from typer.testing import CliRunner

import oichokabu as ok
from oichokabu.cli.app import app

# Equal equilibria may be chosen differently on another machine, so seeded cases name their play.
PLAY = {"player": "stand-on:6", "dealer": "goke"}
DEALT = PLAY | {"seed": 1}
CARRIED = {"shuffle": "hindu:2,cut", "reshuffle_below": 20}
DUEL = {"players": 1, "rounds_left": 3, "matches": 3000}

TYPED_FILES = {
    "house.toml": 'name = "わが家"\nties = "dealer"\n\n[special.kuppin]\npays = 2\n',
    "chart.csv": "total,player_second,draw\n,,stand\n4,,draw\n5,,50%\n6,3,引く\n",
    "seats.toml": (
        '[[seat]]\nname = "花子"\nbet = "prefer:1,4"\nstake = 20\nplayer = "chart.csv"\n\n'
        '[[seat]]\nbet = "column:1,3"\nstake = 7\ndealer = "stand-on:7"\n'
    ),
    "sayings.toml": (
        '[[saying]]\nid = "five"\ntext = "五は止め"\nwhen = { total = 5 }\naction = "止める"\n\n'
        '[[saying]]\nid = "four"\nwhen = { field_card = [4, 10] }\naction = "bet"\n'
    ),
    "grid.csv": (
        "私の表\n合計＼親,1~6,7~9,10\n5以下,引,引,引\n6,止,50%,止\n3-3 = 6,引,引,引\nH = hit\n"
    ),
    "stakes.csv": "rounds_left;lead_below;stake;note\n;;5;\n1;0;30;behind\n3+;-12.5;20;\n",
    "flee.toml": '[special."逃げ"]\nholder = "子"\ncards = "total:0"\npays = 0\n',
    "free.py": "def last_free(view):\n    return max({1, 2, 3, 4} - {*view.taken}, default=1)\n",
    "six.py": "def unaware(view):\n    return view.total < 6\n",
}

CASES = {
    "simulate": DEALT | {"rounds": 50_000, "log": "log.csv"},
    "simulate seats": DEALT | {"rounds": 50_000, "seats": "seats.toml", "rules": "house.toml"},
    "simulate carried": DEALT | CARRIED | {"rounds": 20_000, "bet": "all", "log": "log.csv"},
    "simulate saved files": {"rounds": 1000, "seed": 1, "rules": "whole_rules.toml"}
    | {"player": "solved_player.csv", "dealer": "goke"},
    "deal": DEALT | {"seats": "seats.toml"},
    "edge": PLAY | {"bet": "prefer:1,4", "removal": True},
    "edge glimpse": PLAY | {"glimpse": True, "set": "table.columns=1"},
    "solve": {},
    "solve open card": {"rules": "yakuza"},
    "advise column": PLAY | {"field": "1,4,7,7", "taken": "1"},
    "advise dealer": PLAY | {"as_": "dealer", "hand": "6,9", "field_card": 4, "player_third": 2},
    "compare": DEALT | {"rounds": 50_000, "bet": ["column:1", "best"]},
    "proverbs": DEALT | {"ids": ["kata-pin", "shian-roppo"], "rounds": 50_000},
    "proverbs own": DEALT | {"file": "sayings.toml", "rounds": 50_000},
    "shuffles": DEALT | {"rounds": 6400, "passes": "1"},
    "match": DEALT | {"matches": 3000, "seats": "seats.toml"},
    "match shown": DEALT | CARRIED | {"show": True},
    "risk": DEALT | {"bankroll": 20, "goal": 30, "rounds": 50, "trials": 3000, "bet": "best"},
    "sweep": DEALT
    | {"vary": ["ties=[push, dealer]", "deck.shuffle=[uniform, cut]"]}
    | {"rounds": 20_000},
    "sweep fairest": PLAY | {"fairest": True, "rules": "plain", "set": "table.columns=2"},
    "report": DEALT | {"rounds": 100_000, "rules": "yakuza", "player": "chart.csv"},
    "rules": {"name": "house.toml"},
    "edge grid": {"rules": "yakuza", "player": "grid.csv", "dealer": "goke"},
    "match stakes": DEALT | {"matches": 3000, "staking": "stakes.csv", "players": 1},
    "match learnt": DEALT | DUEL | {"staking": "learnt_stakes.csv"},
    "count": DEALT | {"rounds": 100_000},
    "card": {"rules": "plain", "seed": 1},
}
# Each is saved at the first number of rounds, and goes on to the second.
CHECKPOINTS = {
    "seats": ({"seats": "seats.toml", "rules": "hanafuda"}, 10_000, 50_000),
    "yakuza_seats": (
        {"seats": [{"bet": "best"}] * 2, "rules": "yakuza", "set": "table.shared_columns=true"},
        10_000,
        50_000,
    ),
    "carried": (PLAY | CARRIED | {"rules": "plain", "bet": "column:1,2"}, 819_200, 1_000_000),
    "stakes": ({"bet": "best", "staking": "spread:1-9", "rules": "kyo-kabu"}, 10_000, 50_000),
    "counting": (
        CARRIED | {"player": "counting", "bet": "counting", "dealer": "goke", "staking": "double"},
        819_200,
        1_000_000,
    ),
    "taken": (PLAY | {"players": 3, "bet": "free.py:last_free"}, 10_000, 50_000),
    # These three were dealt by meanings that have since been mended.
    "function": ({"player": "goke", "dealer": "six.py:unaware"}, 10_000, 50_000),
    "flee": ({"rules": "flee.toml"}, 10_000, 50_000),
    "flee_or_win": (
        {"rules": "flee.toml", "set": ["special.逃げ.strength=9", "special.kuppin.holder=both"]},
        10_000,
        50_000,
    ),
}

_UNSETTLED = ("seconds", "threads")
_ROWS_KEPT = 2
_OWN_KEYS = {
    "members",
    "json",
    "files",
    "log",
    "by",
    "printed",
    "repeats",
    "switch",
    "kind",
    "place",
    "default",
}


def flags():
    return {
        name: {
            each.opts[0]: {"repeats": each.multiple or each.nargs < 0}
            | {"switch": getattr(each, "is_flag", False)}
            for each in command.params
        }
        for name, command in get_command(app).commands.items()
    }


def signature(function):
    return {
        name: {"kind": each.kind.name, "default": repr(each.default)}
        | ({} if each.kind == each.KEYWORD_ONLY else {"place": place})
        for place, (name, each) in enumerate(inspect.signature(function).parameters.items())
    }


def public_names():
    def described(thing):
        if inspect.isfunction(thing) or thing is ok.Interrupted:
            return signature(thing)
        bases = {base.__name__: {} for base in thing.__mro__ if base.__module__ == "builtins"}
        return bases | (signature(thing) if thing.__name__.endswith("View") else {})

    return {name: described(getattr(ok, name)) for name in ok.__all__}


def members(result):
    """Its attributes, the columns of those that are tables, and what its methods take."""

    def described(member):
        if isinstance(member, pd.DataFrame):
            return list(member.columns)
        if dataclasses.is_dataclass(member):
            return members(member)
        if isinstance(member, tuple) and member and dataclasses.is_dataclass(member[0]):
            return members(member[0])
        if not inspect.ismethod(member):
            return {}
        # Which figure comes by default is held by the tests of each.
        return {
            name: {key: each for key, each in said.items() if (name, key) != ("kind", "default")}
            for name, said in signature(member).items()
        }

    names = [name for name in dir(result) if not name.startswith("_")]
    return {name: described(getattr(result, name)) for name in names}


def outline(data):
    """The keys of a JSON value, and its numbers as far as the first rows of each list."""
    if isinstance(data, dict):
        return {key: {} if key in _UNSETTLED else outline(each) for key, each in data.items()}
    if isinstance(data, list):
        return {str(at): outline(each) for at, each in enumerate(data[:_ROWS_KEPT])}
    return data if isinstance(data, int | float) else {}


def written(folder):
    return {
        path.relative_to(folder).as_posix(): (
            list(pd.read_csv(path, nrows=0).columns) if path.suffix == ".csv" else {}
        )
        for path in sorted(folder.rglob("*.*"))
    }


def observed(case):
    """Run in a folder that holds the files which the case names."""
    command, options = case.split()[0], dict(CASES[case])
    function, found = getattr(ok, command), {}
    if "out" in inspect.signature(function).parameters:
        options["out"] = "out"
    result = function(**options)
    if command != "rules":
        found = {"members": members(result), "json": outline(result.to_dict())}
    if "out" in options:
        found["files"] = written(Path("out"))
    if "log" in options:
        found["log"] = list(pd.read_csv(options["log"], nrows=0).columns)
    if case == "simulate":
        found["by"] = list(result.by("seat", "total").columns)
    if command in ("rules", "deal", "advise"):  # quick enough to be run again, as typed
        found["printed"] = outline(json.loads(typed(command, options)))
    return found


def typed(command, options):
    words = [options.pop("name")] if "name" in options else []
    for name, value in options.items():
        words += [f"--{name.strip('_').replace('_', '-')}", str(value)]
    return CliRunner().invoke(app, [command, *words, "--json"], catch_exceptions=False).stdout


def resumed(name, **changes):
    options, _, rounds = CHECKPOINTS[name]
    options = options | changes
    run = ok.simulate(rounds=rounds, checkpoint=f"checkpoint_{name}.npz", progress=True, **options)
    return outline(run.to_dict())


def shown_in(manual, surface):
    """Only the names that the manual has. `gain_se` counts if it has both `gain` and `_se`."""
    words = set(re.findall(r"[\w-]+", manual)) | set(re.findall(r"\w+", manual))

    def is_shown(name):
        stem = name.removesuffix(Path(name).suffix).strip("_") if name[0] != "-" else name
        figure = re.sub("_(se|low|high|exact)$", "", stem)
        return name.isdigit() or name in _OWN_KEYS or stem in words or figure in words

    def kept(part):
        if isinstance(part, dict):
            return {name: kept(each) for name, each in part.items() if is_shown(name)}
        return list(filter(is_shown, part)) if isinstance(part, list) else part

    return {name: kept(each) for name, each in surface.items()}


def add_files():
    for name, content in TYPED_FILES.items():
        if not Path(name).exists():
            Path(name).write_text(content, "utf-8")
    if not Path("whole_rules.toml").exists():
        whole = CliRunner().invoke(app, ["rules", "hanafuda"]).stdout
        Path("whole_rules.toml").write_text(whole, "utf-8")
    with tempfile.TemporaryDirectory() as out:
        if not Path("solved_player.csv").exists():
            ok.solve(rules="hanafuda", out=out)
            shutil.copy(Path(out, "player.csv"), "solved_player.csv")
        if not Path("learnt_stakes.csv").exists():
            ok.match(staking="to-win", out=out, **DEALT | DUEL)
            shutil.copy(Path(out, "stakes_A.csv"), "learnt_stakes.csv")
    for name, (options, rounds, _) in CHECKPOINTS.items():
        if not (path := Path(f"checkpoint_{name}.npz")).exists():
            ok.simulate(rounds=rounds, seed=5, checkpoint=path, **options)


def record(folder, checkout):
    with chdir(folder):
        add_files()

    def in_a_copy(work, name):
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            shutil.copytree(folder, os.curdir, dirs_exist_ok=True)
            return work(name)

    surface = {"flags": flags(), "names": public_names()}
    surface |= {case: in_a_copy(observed, case) for case in CASES}
    surface |= {f"checkpoint {name}": in_a_copy(resumed, name) for name in CHECKPOINTS}
    pages = [checkout / "README.md", *checkout.glob("docs/*.md")]
    manual = (each.read_text("utf-8") for each in pages if each.name != "architecture.md")
    surface = shown_in("\n".join(manual), surface)
    lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in surface.items())
    (folder / "surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    record(*(Path(each).resolve() for each in sys.argv[1:3]))
