import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import oichokabu as ok
from helpers import DATA, STAND_ON_6, Z_LIMIT, contents, full_disk
from oichokabu.engine.tally import Tally
from oichokabu.execution.checkpoint import file as checkpoint


def tallies(run):
    tally = run._tally
    parts = [each.astype(np.int64).tobytes() for each in tally.parts.values()]
    return parts, tally.batch_rounds.tolist(), tally.sums, tally.round_sums


@pytest.mark.parametrize("table", [{}, {"bet": "all", "shuffle": "cut"}])
def test_precision_stops_soon_after_it_is_met_on_any_threads(table):
    options = {"precision": "0.08%", "seed": 1} | table | STAND_ON_6
    one, three = (ok.simulate(threads=each, **options) for each in (1, 3))
    assert tallies(one) == tallies(three)
    assert 0.0007 < np.diff(one.interval())[0] / 2 <= 0.0008
    assert (one.interrupted, one.precision_met) == (False, True)
    assert (one.ev_low, one.ev_high) == one.interval()
    assert tallies(one) == tallies(ok.simulate(rounds=one.rounds, seed=1, **table | STAND_ON_6))


def test_a_precision_that_is_not_reached_is_said_to_be():
    with pytest.warns(UserWarning, match="not reached in 200,000 rounds"):
        short = ok.simulate(precision=1e-4, rounds=2e5, **STAND_ON_6)
    assert short.to_dict()["precision_met"] is False
    assert ok.simulate(precision=1e-4, bet=lambda view: None, **STAND_ON_6).rounds < 2e5
    with pytest.raises(ok.InputError, match="precision: 1e-09 will not do"):
        ok.simulate(precision=1e-9)


@pytest.mark.slow
def test_precision_waits_for_a_rare_large_payout():
    def on_two_threes(view):
        return 1 if view.field[:2] == (3, 3) else None

    jackpot = {
        "special.jackpot": {"holder": "player", "cards": [[3, 3, 3]], "pays": 1000, "strength": 9}
    }
    options = {"set": jackpot, "bet": on_two_threes, "player": "stand-on:7", "dealer": "goke"}
    runs = [ok.simulate(precision=0.4, seed=seed, **options) for seed in range(6)]
    at_first_look = [ok.simulate(rounds=100_352, seed=seed, **options) for seed in range(6)]
    assert any(run.ev_high - run.ev < 0.4 < abs(run.ev - run.exact) for run in at_first_look)
    assert all(abs(run.ev - run.exact) < Z_LIMIT * run.se for run in runs)


@pytest.mark.parametrize("table", [{"bet": "best"}, {"bet": "all", "shuffle": "hindu:1"}])
def test_more_rounds_extend_a_finished_run(tmp_path, table):
    file = tmp_path / "run.npz"
    first = ok.simulate(rounds=1_000_003, checkpoint=file, **table)
    assert tallies(ok.simulate(rounds=1_000_003, checkpoint=file, **table)) == tallies(first)
    longer = ok.simulate(rounds=2_500_001, checkpoint=file, threads=3, **table)
    assert tallies(longer) == tallies(ok.simulate(rounds=2_500_001, seed=first.seed, **table))
    assert [path.name for path in tmp_path.iterdir()] == ["run.npz"]


# Saves after every chunk, and dies in the middle of writing the fortieth.
KILLED_WHILE_SAVING = """
import itertools, os, signal
from oichokabu.cli.app import main
from oichokabu.execution.checkpoint import file as checkpoint

saves = itertools.count(1)
def fsync(descriptor):
    if next(saves) == 40:
        os.ftruncate(descriptor, 100)
        os.kill(os.getpid(), signal.SIGKILL)

os.fsync, checkpoint.Checkpoint.save_if_due = fsync, checkpoint.Checkpoint.save
main()
"""


@pytest.mark.slow
def test_a_killed_run_goes_on_to_the_same_tallies(tmp_path):
    options = {"precision": 0.002, "seed": 1, "checkpoint": tmp_path / "run.npz"} | STAND_ON_6
    arguments = [word for key, each in options.items() for word in (f"--{key}", str(each))]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_SAVING, "simulate", *arguments], capture_output=True
    )
    assert killed.returncode == -signal.SIGKILL
    with np.load(options["checkpoint"]) as saved:
        assert saved["batch_rounds"].sum() == 32 * 64 + 7 * 192
    unbroken = ok.simulate(**options | {"checkpoint": None})
    assert tallies(ok.simulate(threads=3, **options)) == tallies(unbroken)
    assert tallies(ok.simulate(**options)) == tallies(unbroken)
    assert list(contents(tmp_path)) == ["run.npz"]


def test_a_second_run_on_one_checkpoint_is_refused(tmp_path, monkeypatch):
    options = {"rounds": 5000, "checkpoint": tmp_path / "run.npz"} | STAND_ON_6
    save, refusals = checkpoint.Checkpoint.save, []

    def start_another_then_save(*state):
        with pytest.raises(ok.InputError, match="another run is using it") as refusal:
            ok.simulate(**options)
        refusals.append(refusal)
        save(*state)

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint.Checkpoint, "save", start_another_then_save)
        first = ok.simulate(**options)
    assert refusals
    assert ok.simulate(**options).seed == first.seed


@pytest.mark.parametrize("failures", [1, 4])
def test_a_rename_that_fails_is_tried_again(tmp_path, monkeypatch, recwarn, failures):
    """One is over before the save gives up. More cost a save, and the next makes up for it."""
    rename, left = Path.replace, iter(range(failures))

    def held_by_a_scanner(path, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", held_by_a_scanner)
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    run = ok.simulate(rounds=2048, checkpoint=tmp_path / "run.npz", **STAND_ON_6)
    assert sum("will be tried again" in str(each.message) for each in recwarn) == (failures > 1)
    with np.load(tmp_path / "run.npz") as saved:
        assert saved["batch_rounds"].sum() == run.rounds == 2048


def test_a_checkpoint_that_cannot_be_saved_costs_no_figures(tmp_path):
    options = {"seed": 1, "checkpoint": tmp_path / "run.npz"} | STAND_ON_6
    ok.simulate(rounds=5000, **options)
    before = contents(tmp_path)
    with full_disk(1000), pytest.raises(ok.InputError, match="cannot write") as failure:
        ok.simulate(rounds=20_000, **options)
    assert tallies(failure.value.result) == tallies(
        ok.simulate(rounds=20_000, seed=1, **STAND_ON_6)
    )
    assert contents(tmp_path) == before


@pytest.fixture
def saved(tmp_path):
    """Format version 1: `simulate --bet best --rounds 10000 --seed 5`, with its solved tables."""
    return tmp_path / shutil.copy(DATA / "release" / "checkpoint_one_bet.npz", tmp_path)


def test_a_folder_is_not_taken_for_a_files_name(tmp_path):
    with pytest.raises(ok.InputError, match="that is a folder"):
        ok.simulate(checkpoint=f"{tmp_path}/runs/")


def test_the_first_format_still_resumes(saved, capsys):
    renamed = {"name": "renamed"}
    run = ok.simulate(bet="best", rounds=50_000, checkpoint=saved, set=renamed, progress=True)
    assert "Going on from the 9,728 rounds saved in" in capsys.readouterr().err
    assert (run.seed, run.bets, round(run.ev * run.staked), round(run.win * run.bets)) == (
        5,
        50_000,
        2611,
        23548,
    )


def rewritten(path, header=(), **arrays):
    with np.load(path) as file:
        parts = dict(file) | arrays
    parts["header"] = json.dumps(json.loads(parts["header"].item()) | dict(header))
    np.savez(path, **parts)


def test_a_run_goes_on_with_the_equilibrium_that_it_saved(saved):
    rewritten(saved, dealer_chances=np.ones((1, 1, 1, 10, 10)))
    assert ok.simulate(bet="best", rounds=20_000, checkpoint=saved).exact > 0.2


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("options", "damage", "message"),
    [
        ({"seed": 6}, None, r"its seed \(5\) and yours differ"),
        ({"set": "ties=dealer"}, None, r"its rules \(ties=push\) and"),
        ({"player": "goke"}, None, "its player policies and"),
        ({"bet": "all"}, None, "its bets and"),
        ({"rounds": 100}, None, "rounds already"),
        ({}, flip_a_byte, "damaged"),
        ({}, lambda path: path.write_bytes(path.read_bytes()[:-99]), "damaged"),
        ({}, lambda path: path.write_text("my notes"), "not a checkpoint"),
        ({}, lambda path: rewritten(path, counts=np.array([print])), "damaged"),
        ({}, lambda path: rewritten(path, batch_rounds=np.arange(32)), "damaged"),
        (
            {},
            lambda path: rewritten(path, {"version": checkpoint.FORMAT_VERSION + 1}),
            "later release",
        ),
    ],
)
def test_another_runs_file_or_a_damaged_one_is_refused_and_left(saved, options, damage, message):
    if damage:
        damage(saved)
    before = saved.read_bytes()
    with pytest.raises(ok.InputError, match=message):
        ok.simulate(**{"bet": "best", "rounds": 20_000, "checkpoint": saved} | options)
    assert saved.read_bytes() == before


def test_the_largest_stakes_and_payouts_do_not_overflow():
    def run(stake, pays):
        every_pair = {
            "holder": "both",
            "cards": [[a, b] for a in range(1, 11) for b in range(1, 11)],
            "pays": pays,
        }
        changes = {"table.limit": 0, "table.columns": 5, "special.any": every_pair}
        return ok.simulate(
            rounds=3e5,
            rules="plain",
            set=changes,
            seats=[{"bet": "all", "stake": stake}] * 8,
            seed=1,
            **STAND_ON_6,
        )

    small, large = run(1, 1), run(10**6, 1000)
    assert large.staked == 10**6 * small.staked
    assert [large.ev, large.se] == pytest.approx([1000 * small.ev, 1000 * small.se], rel=1e-9)


@pytest.mark.parametrize("rounds", [2**29 - 1, 2**29, 10**13])
def test_a_tally_has_room_for_all_of_a_runs_bets_in_one_cell(rounds):
    cells = ok.simulate(rounds=10, bet="all", **STAND_ON_6)._tally.cells
    assert np.iinfo(Tally.empty(cells, rounds).counts.dtype).max >= 4 * rounds
