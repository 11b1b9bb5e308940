"""A run's tally on disk, so that the run can outlive its process.

The file is a numpy `.npz` of plain arrays, one of which is a JSON header. It holds whole chunks
only. It also holds the policies' tables, so that a run goes on with the very equilibrium that it
began with, even if another machine or release would pick a different one.
"""

import json
import shlex
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.rulebook import changed, differences, load_rules
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, warn
from oichokabu.inputs.messages import say
from oichokabu.montecarlo import STREAM_VERSION
from oichokabu.montecarlo.chunks import rounds_by_batch
from oichokabu.montecarlo.tally import Cells, Tally, UnitSums
from oichokabu.output.files import remove_drafts, write_files
from oichokabu.output.paths import writing
from oichokabu.policy.bet_space import BetSpace
from oichokabu.policy.bets import (
    NO_BET,
    RELUCTANT,
    BetRule,
    CountedBet,
    FixedBet,
    PickedBet,
    StakedBet,
)
from oichokabu.policy.outcomes import Outcomes
from oichokabu.policy.seating import Seating
from oichokabu.policy.space import DrawPolicy
from oichokabu.policy.staking import FLAT

FORMAT, FORMAT_VERSION = "oichokabu-checkpoint", 2
SECONDS_BETWEEN_SAVES = 3.0
MAX_BYTES = 4 << 30

_NO_PART_IN_A_RUN = {"name", "description", "match"}
_Arrays = dict[str, NDArray[Any]]


@contextmanager
def held_checkpoint(path: Path) -> Iterator["Checkpoint"]:
    """For one run at a time. The lock is the operating system's, so it ends with its process."""
    from filelock import FileLock, Timeout

    lock_file = path.resolve().with_name(f".{path.resolve().name}.lock")
    with writing(path):
        try:
            (lock := FileLock(lock_file)).acquire(timeout=0)
        except Timeout:
            raise InputError(
                "checkpoint {path}: another run is using it. Wait, or name a new file.", path=path
            ) from None
    try:
        remove_drafts(path)
        yield Checkpoint(path)
    finally:
        with suppress(OSError):  # Windows refuses while it is held
            lock_file.unlink()
        lock.release()


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self.path, self._header, self._arrays = path, dict[str, Any](), _Arrays()
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES
        self.failure: InputError | None = None  # of the latest save
        if path.exists():
            with self._reading():
                self._read()

    @property
    def seed(self) -> int | None:
        return self._header.get("seed")

    def resumed_seating(self, seating: Seating, seed: int) -> Seating:
        """The table as it was saved, if that is the one which is asked for now."""
        if not self._header:
            return seating
        with self._reading():
            self._check_settings(seating, seed)
            players = tuple(
                replace(
                    each,
                    draw=self._table(each.draw, f"seat{at}"),
                    bet=self._bet(each.bet, at, seating),
                    prices=each.prices
                    and each.prices._replace(
                        stakes=self._arrays.get(f"seat{at}_prices", each.prices.stakes)
                    ),
                )
                for at, each in enumerate(seating.players)
            )
            return replace(seating, players=players, dealer=self._table(seating.dealer, "dealer"))

    def resumed_tally(self, cells: Cells, wanted: int) -> tuple[Tally, float]:
        """What was dealt, and the seconds that it took."""
        tally = Tally.empty(cells, wanted)
        if not self._header:
            return tally, 0.0
        with self._reading():
            parts = tally.parts | {"batch_rounds": tally.batch_rounds}
            round_sums = self._header.get("round_sums")
            if self._header["version"] == 1 and cells.carried:
                parts["links"] = parts["links"][:, :, 0]  # it did not keep the round of the deck
            elif self._header["version"] == 1:
                round_sums = self._header["sums"]
            for name, part in parts.items():
                part[...] = self._arrays[name].reshape(part.shape)
            tally.sums = UnitSums(*map(int, self._header["sums"]))
            tally.round_sums = round_sums and UnitSums(*map(int, round_sums))
            if not np.array_equal(self._arrays["reachable"], cells.reachable) or not np.array_equal(
                tally.batch_rounds, rounds_by_batch(tally.rounds, carried=cells.carried)
            ):
                raise ValueError
            if tally.rounds > wanted:
                raise InputError(
                    "it holds {rounds:,} rounds already. Ask for that many or more.",
                    rounds=tally.rounds,
                )
            return tally, float(self._header["seconds"])

    def save_if_due(self, seating: Seating, seed: int, tally: Tally, seconds: float) -> None:
        if (started := time.monotonic()) >= self._due:
            had_failed = self.failure
            self.save(seating, seed, tally, seconds)
            if self.failure and not had_failed:
                warn(
                    "{failure} Dealing goes on, and the save will be tried again.",
                    failure=self.failure,
                )
            # A very large tally is saved less often, so that saving never crowds out dealing.
            self._due = started + max(SECONDS_BETWEEN_SAVES, 10 * (time.monotonic() - started))

    def save(self, seating: Seating, seed: int, tally: Tally, seconds: float) -> None:
        """Whole or not at all. A `failure` does not end the run, whose rounds are still good."""
        header = {"format": FORMAT, "version": FORMAT_VERSION} | _settings(seating, seed)
        header |= {"sums": list(tally.sums), "round_sums": tally.round_sums, "seconds": seconds}
        arrays: dict[str, Any] = {**tally.parts, "batch_rounds": tally.batch_rounds}
        arrays |= {"reachable": tally.cells.reachable, **_solved_tables(seating)}
        np.savez_compressed(packed := BytesIO(), header=json.dumps(header), **arrays)
        try:
            write_files({self.path: [packed.getvalue()]})
            self.failure = None
        except InputError as error:
            self.failure = error

    def _check_settings(self, seating: Seating, seed: int) -> None:
        # Through the rules' own reader, so that a key which a later release adds gets its default.
        unplayed = seating.rules.model_dump(include=_NO_PART_IN_A_RUN)
        rules = load_rules({"base": "plain"} | self._header["rules"] | unplayed)
        if changes := [
            each for each in differences(seating.rules, rules) if _bears_on(each, seating)
        ]:
            whole_keys = all("=" in each for each in changes)
            again = shlex.join(word for each in changes for word in ("--set", each))
            remedy = (
                say("Go on with {again}", again=again)
                if whole_keys
                else say("Give the options that made it")
            )
            raise InputError(
                "it is of another run: its rules ({changes}) and yours differ. {remedy}, or name "
                "a new file.",
                changes=", ".join(changes),
                remedy=remedy,
            )
        if list(rules.special) != list(seating.rules.special):  # the order settles a hand's name
            raise InputError("it is of another run: its special hands are in another order.")
        for key, value in _settings(seating, seed).items():
            if key != "rules" and json.dumps(self._header[key]) != json.dumps(value):
                had = f" ({self._header[key]})" if key in ("seed", "stakes", "stakings") else ""
                raise InputError(
                    "it is of another run: its {key}{had} and yours differ. Give the options that "
                    "made it, or name a new file.",
                    key=key.replace("_", " "),
                    had=had,
                )

    def _read(self) -> None:
        with zipfile.ZipFile(self.path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES or archive.testzip():
                raise ValueError
        with np.load(self.path, allow_pickle=False) as file:
            self._arrays = dict(file)
        self._header = json.loads(self._arrays["header"].item())
        if self._header["format"] != FORMAT:
            raise ValueError
        if self._header["version"] > FORMAT_VERSION:
            raise InputError("it was saved by a later release. Upgrade oichokabu to go on with it.")
        if self._header["version"] == 1:
            self._header["stakings"] = [FLAT.label] * len(self._header["stakes"])
        if not isinstance(self._header["seed"], int):
            raise ValueError

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with located(say("checkpoint {path}", path=self.path)):
            try:
                yield
            except InputError:
                raise
            except PermissionError:
                raise InputError("there is no permission to read it.") from None
            except (
                zipfile.BadZipFile,
                zlib.error,
                OSError,
                EOFError,
                RuntimeError,
                ValueError,
                KeyError,
                TypeError,
            ):
                raise InputError(
                    "it is damaged, or not a checkpoint, and was left as it is. Name a new file."
                ) from None

    def _table(self, table: DrawPolicy, name: str) -> DrawPolicy:
        if not table.solved:
            return table
        gains = self._arrays.get(f"{name}_gains")
        return replace(
            table,
            chances=_restored(self._arrays[f"{name}_chances"], table),
            gains=None if gains is None else _restored(gains, table),
            weights=self._arrays.get(f"{name}_weights"),
            by_seat=tuple(
                self._table(each, f"{name}{at}") for at, each in enumerate(table.by_seat)
            ),
        )

    def _bet(self, bet: BetRule, seat: int, seating: Seating) -> BetRule:
        if isinstance(bet, CountedBet):
            return replace(bet, weights=self._arrays[f"seat{seat}_bet_weights"])
        picks = self._arrays.get(f"seat{seat}_picks")
        return (
            bet
            if picks is None
            else PickedBet(bet.label, BetSpace(seating.rules), np.atleast_2d(picks), solved=True)
        )


def _settings(seating: Seating, seed: int) -> dict[str, Any]:
    """All that decides the rounds. A solved policy goes by its name, and any other by its table."""

    def policy(table: DrawPolicy) -> str:
        return table.label if table.solved else _digest(_stored(table.chances, table))

    def bet(rule: BetRule) -> object:
        if rule.solved:
            return rule.label
        if isinstance(rule, FixedBet):
            return list(rule.columns)
        return _digest(_stored_picks(rule) if isinstance(rule, PickedBet) else np.array(rule.slots))

    return {
        "rules": _rule_keys(seating.rules),
        "stakes": [seating.stake_of(seat) for seat in range(len(seating.players))],
        "stakings": [each.staking.label for each in seating.players],
        "bets": [bet(each.bet) for each in seating.players],
        "player_policies": [policy(each.draw) for each in seating.players],
        "dealer_policy": policy(seating.dealer),
        "seed": seed,
        "random_stream": STREAM_VERSION,
    }


def _bears_on(change: str, seating: Seating) -> bool:
    """Whether the rounds at this table could differ under one `KEY=VALUE`."""
    key = change.partition("=")[0]
    if key == "special_ties":
        own, other = (
            Outcomes(each).payoffs for each in (seating.rules, changed(seating.rules, change))
        )
        return not np.array_equal(own, other)
    if key == "table.shared_columns":
        bets = [each.bet for each in seating.players]
        fixed = [column for bet in bets if isinstance(bet, FixedBet) for column in bet.columns]
        apart = all(isinstance(bet, FixedBet) for bet in bets) and len({*fixed}) == len(fixed)
        return len(bets) > 1 and not apart
    if any(
        each.prices or each.staking.progresses or isinstance(each.bet, StakedBet | CountedBet)
        for each in seating.players
    ):
        return True
    if key == "table.min_stake":  # the stakes are compared apart, so only a pass can differ
        picked = (each.bet for each in seating.players if isinstance(each.bet, PickedBet))
        passes = (bet.picks[:, bet.space.possible] for bet in picked)
        return any(((each == NO_BET) | (each > RELUCTANT)).any() for each in passes)
    return key != "table.max_stake"


def _rule_keys(rules: Rules) -> Mapping[str, Any]:
    return rules.model_dump(mode="json", exclude=_NO_PART_IN_A_RUN)


def _stored(array: NDArray[Any], policy: DrawPolicy) -> NDArray[Any]:
    """The format's dealer has an axis for the player's second card only if he looks at it."""
    at = list(policy.space.axes).index("player_second")
    return array.squeeze(at) if array.shape[at] == 1 else array


def _restored(array: NDArray[Any], policy: DrawPolicy) -> NDArray[Any]:
    at = list(policy.space.axes).index("player_second")
    return array if array.ndim == len(policy.space.axes) else np.expand_dims(array, at)


def _stored_picks(bet: PickedBet) -> NDArray[Any]:
    """Likewise for the columns taken."""
    return bet.picks if len(bet.picks) > 1 else bet.picks[0]


def _digest(table: NDArray[Any]) -> str:
    return sha256(repr(table.shape).encode() + table.astype("<f8").tobytes()).hexdigest()


def _solved_tables(seating: Seating) -> _Arrays:
    tables = {f"seat{at}": each.draw for at, each in enumerate(seating.players)}
    tables |= {f"dealer{at}": each for at, each in enumerate(seating.dealer.by_seat)}
    tables["dealer"] = seating.dealer
    arrays = {
        f"{name}_{part}": _stored(array, table)
        for name, table in tables.items()
        for part, array in (("chances", table.chances), ("gains", table.gains))
        if table.solved and array is not None
    }
    arrays |= {
        f"seat{at}_prices": each.prices.stakes
        for at, each in enumerate(seating.players)
        if each.prices and each.staking.spread
    }
    arrays |= {
        f"{name}_weights": each.weights for name, each in tables.items() if each.weights is not None
    }
    arrays |= {
        f"seat{at}_bet_weights": each.bet.weights
        for at, each in enumerate(seating.players)
        if isinstance(each.bet, CountedBet)
    }
    return arrays | {
        f"seat{at}_picks": _stored_picks(each.bet)
        for at, each in enumerate(seating.players)
        if isinstance(each.bet, PickedBet) and each.bet.solved
    }
