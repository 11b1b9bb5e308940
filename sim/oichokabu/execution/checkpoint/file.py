"""A run's tally on disk, so that the run can outlive its process.

The file is a numpy `.npz` of plain arrays, one of which is a JSON header. It holds whole chunks
only.
"""

import json
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from oichokabu.engine import Cells, Tally, UnitSums
from oichokabu.engine.chunks import rounds_by_batch
from oichokabu.execution.checkpoint.identity import check_same_run, run_settings
from oichokabu.execution.checkpoint.migration import FORMAT_VERSION, check_not_later, migrated
from oichokabu.execution.checkpoint.tables import Arrays, solved_tables, with_saved_tables
from oichokabu.inputs.errors import InputError, located, warn
from oichokabu.inputs.messages import say
from oichokabu.output.files import remove_drafts, write_files
from oichokabu.output.paths import writing
from oichokabu.strategy.seating import Seating
from oichokabu.table.resolved import ResolvedTable

FORMAT = "oichokabu-checkpoint"
SECONDS_BETWEEN_SAVES = 3.0
MAX_BYTES = 4 << 30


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
        self.path, self._header, self._arrays = path, dict[str, Any](), Arrays()
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES
        self._settings: dict[str, Any] = {}
        self.failure: InputError | None = None  # of the latest save
        if path.exists():
            with self._reading():
                self._read()

    @property
    def seed(self) -> int | None:
        return self._header.get("seed")

    def resumed_seating(self, seating: Seating, seed: int, table: ResolvedTable) -> Seating:
        """The table as it was saved, if that is the one which is asked for now."""
        with located("checkpoint"):
            self._settings = run_settings(seating, seed)
        if not self._header:
            return seating
        with self._reading():
            functions = [seat.function for seat in table.seats]
            self._header, self._arrays = migrated(self._header, self._arrays, seating, functions)
            check_same_run(self._header, self._settings, seating)
            return with_saved_tables(seating, self._arrays)

    def resumed_tally(self, cells: Cells, wanted: int) -> tuple[Tally, float]:
        """What was dealt, and the seconds that it took."""
        tally = Tally.empty(cells, wanted)
        if not self._header:
            return tally, 0.0
        with self._reading():
            parts = tally.parts | {"batch_rounds": tally.batch_rounds}
            round_sums = self._header["round_sums"]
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

    def save_if_due(self, seating: Seating, tally: Tally, seconds: float) -> None:
        if (started := time.monotonic()) >= self._due:
            had_failed = self.failure
            self.save(seating, tally, seconds)
            if self.failure and not had_failed:
                warn(
                    "{failure} Dealing goes on, and the save will be tried again.",
                    failure=self.failure,
                )
            # A very large tally is saved less often, so that saving never crowds out dealing.
            self._due = started + max(SECONDS_BETWEEN_SAVES, 10 * (time.monotonic() - started))

    def save(self, seating: Seating, tally: Tally, seconds: float) -> None:
        """Whole or not at all. A `failure` does not end the run, whose rounds are still good."""
        header = {"format": FORMAT, "version": FORMAT_VERSION} | self._settings
        header |= {"sums": list(tally.sums), "round_sums": tally.round_sums, "seconds": seconds}
        arrays: dict[str, Any] = {**tally.parts, "batch_rounds": tally.batch_rounds}
        arrays |= {"reachable": tally.cells.reachable, **solved_tables(seating)}
        np.savez_compressed(packed := BytesIO(), header=json.dumps(header), **arrays)
        try:
            write_files({self.path: [packed.getvalue()]})
            self.failure = None
        except InputError as error:
            self.failure = error

    def _read(self) -> None:
        with zipfile.ZipFile(self.path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES or archive.testzip():
                raise ValueError
        with np.load(self.path, allow_pickle=False) as file:
            self._arrays = dict(file)
        self._header = json.loads(self._arrays["header"].item())
        if self._header["format"] != FORMAT:
            raise ValueError
        check_not_later(self._header)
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
