"""A write that fails loses neither the old files nor the new figures."""

import json
import os
from io import StringIO
from pathlib import Path

import pytest

import oichokabu as ok
from helpers import GOKE_FLAGS, STAND_ON_6, contents, full_disk, invoke

RUN = {"rounds": 5000, **STAND_ON_6}
needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full here")


def test_a_full_disk_leaves_the_last_log_whole(tmp_path):
    ok.simulate(log=tmp_path / "log.csv", seed=1, **RUN)
    before = contents(tmp_path)
    with (
        full_disk(50_000),
        pytest.raises(ok.InputError, match=r"log\.csv: cannot write") as failure,
    ):
        ok.simulate(log=tmp_path / "log.csv", seed=2, **RUN)
    assert contents(tmp_path) == before
    assert failure.value.result.ev == ok.simulate(seed=2, **RUN).ev


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    """The small tables fit, and the figure does not."""
    ok.compare(bet=["column:1", "all"], out=tmp_path, seed=1, **RUN)
    before = contents(tmp_path)
    with full_disk(5000), pytest.raises(ok.InputError, match=r"differences\.png") as failure:
        ok.compare(bet=["column:1", "all"], out=tmp_path, seed=2, **RUN)
    assert contents(tmp_path) == before
    assert failure.value.result.seed == 2


@needs_dev_full
def test_the_figures_are_printed_before_the_error():
    result = invoke("simulate", "--rounds", "99", "--log", "/dev/full", "--json", *GOKE_FLAGS)
    assert (result.exit_code, json.loads(result.stdout)["rounds"]) == (2, 99)
    assert result.stderr.splitlines()[-1].startswith("error: /dev/full: cannot write there")
    assert Path("/dev/full").is_char_device()


@needs_dev_full
def test_the_tables_are_written_though_the_log_is_not(tmp_path):
    with pytest.raises(ok.InputError, match="/dev/full"):
        ok.simulate(log="/dev/full", out=tmp_path, **RUN)
    assert (tmp_path / "summary.csv").exists()


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_a_replaced_file_keeps_its_link_and_its_permissions(tmp_path):
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    ok.simulate(log=link, **RUN)
    assert link.is_symlink()
    assert real.read_text().startswith("round,")
    assert real.stat().st_mode & 0o777 == 0o600


def test_files_left_from_another_run_are_named(tmp_path):
    (tmp_path / "notes.csv").touch()
    ok.edge(removal=True, out=tmp_path, set="table.columns=1", **STAND_ON_6)
    with pytest.warns(UserWarning, match=r"left from another run.*: removal\.csv\. "):
        ok.edge(rules="plain", out=tmp_path, **STAND_ON_6)
    assert (tmp_path / "removal.csv").exists()


@pytest.mark.parametrize("option", ["log", "checkpoint", "out", "rules"])
@pytest.mark.parametrize("value", [StringIO(), "a\0b", 7])
def test_what_is_not_a_path_gets_one_message(option, value):
    with pytest.raises(ok.InputError, match="is not a path"):
        ok.simulate(**{option: value}, **RUN)


def test_rules_are_written_as_utf_8_and_read_back(write):
    result = invoke("rules", "hanafuda", "--set", "name=わが家", "--out", "house.toml")
    assert (result.stdout, result.stderr) == ("", "The rules are in house.toml\n")
    assert ok.rules("house.toml") == ok.rules("hanafuda", set="name=わが家")
    assert "this run reads that file" in invoke("rules", "house.toml", "--out", "house.toml").stderr
    redirected = write("shell.toml", Path("house.toml").read_text("utf-8").encode("utf-16"))
    assert "rules NAME --out FILE" in invoke("rules", redirected).stderr
