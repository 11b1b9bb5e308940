"""Writing files so that a failure loses nothing: the old ones stay until all the new are whole."""

import os
import secrets
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from stat import S_IMODE

from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.output.paths import writing

# A virus scanner or a backup can hold a file for a moment.
_PAUSES_BEFORE_RENAMING = (0.1, 0.5)


def write_files(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """Each is written to a hidden file beside it. When all are, they take their places."""
    drafts: dict[Path, Path] = {}
    try:
        for path, pieces in contents.items():
            with writing(path):
                if _must_be_written_in_place(path):
                    with path.open("wb") as file:
                        file.writelines(pieces)
                else:
                    drafts[path] = _draft_of(path, secrets.token_hex(4))
                    _write_draft(drafts[path], path, pieces)
        _put_in_place(drafts)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _put_in_place(drafts: Mapping[Path, Path]) -> None:
    for done, (path, draft) in enumerate(drafts.items()):
        try:
            with writing(path):
                _rename(draft, path.resolve())
        except InputError as error:
            mixed = say(
                " {done} of the {count} files are new already, so the folder mixes runs.",
                done=done,
                count=len(drafts),
            )
            raise InputError(f"{error}{mixed if done else ''}") from error.__cause__


def remove_drafts(path: Path) -> None:
    """Those that a killed run left. Only for a file that no other run can be writing."""
    for draft in path.resolve().parent.glob(_draft_of(path, "*").name):
        with suppress(OSError):
            draft.unlink()


def _draft_of(path: Path, mark: str) -> Path:
    # Named by a checksum, since the file's own name may be as long as a name can be.
    real = path.resolve()
    return real.with_name(f".oichokabu-{zlib.crc32(os.fsencode(real.name)):08x}-{mark}.part")


def _must_be_written_in_place(path: Path) -> bool:
    """A device or a pipe, or a file in a folder where no other may be made."""
    if not path.exists():
        return False
    device = not path.is_file() or path.absolute().parent in (Path("/dev"), Path("/dev/fd"))
    return device or not os.access(path.resolve().parent, os.W_OK)


def _write_draft(draft: Path, path: Path, pieces: Iterable[bytes]) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if path.exists():
            draft.chmod(S_IMODE(path.stat().st_mode))
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())


def _rename(draft: Path, path: Path) -> None:
    for pause in _PAUSES_BEFORE_RENAMING:
        with suppress(OSError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)
