"""Where results may be written: never over an input, and never found out too late."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from oichokabu.inputs.errors import InputError, located, system_fault
from oichokabu.inputs.files import user_path

Folder = str | os.PathLike[str]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            "{path}: cannot write there ({strerror}). Name another place.",
            path=path,
            strerror=system_fault(error),
        ) from None


def file_path(name: str | os.PathLike[str]) -> Path:
    """`Path` drops a closing slash, and would make a file of what was meant as a folder."""
    path = user_path(name)
    if os.fspath(name).endswith(("/", os.sep)):
        raise InputError("{name}: that is a folder. Name a file.", name=name)
    return path


def check_writable(outputs: Collection[Path], inputs: Collection[Path]) -> None:
    """Refuse, before any work is done, a file that cannot or must not be written."""
    taken: set[Path] = set()
    for path in outputs:
        with writing(path), located(path):
            if path.exists() and any(path.samefile(each) for each in inputs):
                raise InputError("this run reads that file. Write the results somewhere else.")
            if path.resolve() in taken:
                raise InputError("this run has another use for that path. Choose a different one.")
            if path.is_dir():
                raise InputError("that is a folder. Name a file.")
            nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
            if nearest != path and not nearest.is_dir():
                raise InputError(
                    "{name} is a file, not a folder. Name another place.", name=nearest.name
                )
            if not os.access(nearest, os.W_OK):
                raise InputError("there is no permission to write there. Name another place.")
            taken |= {path.resolve(), *path.resolve().parents}


def seat_files(prefix: str, seats: Sequence[str]) -> list[str]:
    """Stems that are safe on any system. If two would be alike but for case, all get numbers."""
    safe = [re.sub(r'[<>:"/\\|?*]', "_", name) for name in seats]
    if len({each.casefold() for each in safe}) < len(safe):
        safe = [f"{number}_{name}" for number, name in enumerate(safe, 1)]
    return [f"{prefix}_{name}" for name in safe]
