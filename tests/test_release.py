"""What the released manual shows still works, and what users stored still opens.

Commits 412545c and 760b57c wrote the files in `data/release`, so never edit those.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

import oichokabu as ok
import surface
from helpers import DATA

RELEASE = DATA / "release"
RELEASED = json.loads((RELEASE / "surface.json").read_text("utf-8"))
SLOW = ("report", "count", "card", "solve open card", "proverbs", "proverbs own", "match learnt")
# What the changelog tells a user to give, and the words of the refusal that tell him too.
UPGRADED = {
    "function": ({"dealer": "aware.py:aware"}, r"now keeps its special hands.*view\.special"),
    "flee": ({"set": "special.逃げ.strength=1"}, r"Go on with --set .special\.逃げ\.strength=1"),
    "flee_or_win": (
        {"set": "special.逃げ.strength=9"},
        r"Go on with --set special\.kuppin\.holder=dealer",
    ),
}
CHANGED = re.compile(
    # As the changelog says: a stake that is never made is null, and these options are a DataFrame.
    r"/seats/\d/stake was \d+, and is \{\}|^/members/options/"
    # The rules of thumb after the first are others now.
    r"|^/json/rules_of_thumb/1/"
    # These ask nothing of a program: None means the old default, and more flags may be repeated.
    r"|/(bet|staking|as_)/default was .*, and is None|/repeats was False"
)


def lost(old, new):
    return [each for each in differences(old, new) if not CHANGED.search(each)]


def differences(old, new, place=""):
    """What `old` has and `new` has not. More may be added, but columns keep their order."""
    if isinstance(old, dict):
        for key, each in old.items():
            if isinstance(new, dict) and key in new:
                yield from differences(each, new[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is gone"
    elif isinstance(old, list):
        if [name for name in new if name in old] != old:
            yield f"{place} had the columns {old}, and has {new}"
    elif new != (pytest.approx(old, rel=1e-9, abs=1e-11) if isinstance(old, float) else old):
        yield f"{place} was {old}, and is {new}"


@pytest.fixture
def _kept_files(tmp_path, monkeypatch):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_a_loss_is_noticed_and_an_addition_is_not():
    old = {"key": {"ev": 0.5}, "columns": ["a", "b"]}
    assert not lost(old, {"key": {"ev": 0.5, "sd": 1}, "columns": ["a", "new", "b"]})
    assert len(lost(old, {"key": {}, "columns": ["b", "a"]})) == 2
    assert len(lost(old, {"key": {"ev": 0.500001}, "columns": ["a"]})) == 2


def test_every_flag_is_kept():
    assert not lost(RELEASED["flags"], surface.flags())


def test_every_public_name_and_argument_is_kept():
    assert not lost(RELEASED["names"], surface.public_names())


@pytest.mark.usefixtures("_kept_files")
@pytest.mark.parametrize(
    "case",
    [pytest.param(each, marks=[pytest.mark.slow] * (each in SLOW)) for each in surface.CASES],
)
def test_keys_files_columns_and_seeded_figures_are_kept(case):
    released = RELEASED[case]
    if case == "report":  # as the changelog says, lesser tables have moved, and one picture is left
        stay = "index.html", "report_rules.toml", "chart_player.csv", "chart_dealer.csv"
        stay += "proverbs.csv", "proverbs.png"
        files = {
            name if name in stay else f"tables/{name}": columns
            for name, columns in released["files"].items()
            if name in stay or name.endswith(".csv")
        }
        released = released | {"files": files}
    assert not lost(released, surface.observed(case))


@pytest.mark.usefixtures("_kept_files")
@pytest.mark.parametrize("name", surface.CHECKPOINTS)
def test_a_released_checkpoint_goes_on_to_the_same_figures(name, capsys):
    changes, refusal = UPGRADED.get(name, ({}, None))
    Path("aware.py").write_text("def aware(view):\n    view.special\n    return view.total < 6\n")
    if refusal:
        with pytest.raises(ok.InputError, match=refusal):
            surface.resumed(name)
    released = RELEASED[f"checkpoint {name}"]
    if name == "flee_or_win":  # the same game, written as other rules
        released = {key: each for key, each in released.items() if key != "rules"}
    assert not lost(released, surface.resumed(name, **changes))
    assert "Going on from the" in capsys.readouterr().err


@pytest.mark.usefixtures("_kept_files")
def test_a_checkpoint_from_when_yakuza_shared_columns_says_how_to_go_on():
    options = surface.CHECKPOINTS["yakuza_seats"][0] | {"set": ()}
    with pytest.raises(ok.InputError, match=r"Go on with --set table\.shared_columns=true"):
        ok.simulate(checkpoint="checkpoint_yakuza_seats.npz", **options)
    ok.simulate(rounds=5000, rules="yakuza", set="table.shared_columns=true", checkpoint="one.npz")
    assert ok.simulate(rounds=9000, rules="yakuza", checkpoint="one.npz").rounds == 9000
