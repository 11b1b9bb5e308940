"""Writing results: never over an input, and as CSV that a spreadsheet takes for data."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import pandas as pd

from oichokabu.inputs.errors import InputError, located

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot write there ({error.strerror}). Name another place."
        ) from None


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
                raise InputError(f"{nearest.name} is a file, not a folder. Name another place.")
            if not os.access(nearest, os.W_OK):
                raise InputError("there is no permission to write there. Name another place.")
            taken |= {path.resolve(), *path.resolve().parents}


def write_csv(path: Path, frames: Iterable[pd.DataFrame]) -> None:
    """Write frames with the same columns, one below the other, making the folder if need be."""
    safe = map(_as_text, frames)
    first = next(safe)
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII does better without.
    words = (
        word for name in first.select_dtypes("category") for word in first[name].cat.categories
    )
    encoding = "utf-8" if all(word.isascii() for word in words) else "utf-8-sig"
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding=encoding, newline="") as file:
            for frame in chain([first], safe):
                frame.to_csv(file, header=frame is first, index=False, lineterminator="\n")


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""

    def quoted(word: str) -> str:
        # One that is quoted already gets another, so that two names never become one.
        return f"'{word}" if word.lstrip("' \t\n").startswith(_FORMULA_STARTS) else word

    texts = [
        name
        for name, column in frame.items()
        if column.dtype == "category" or pd.api.types.infer_dtype(column) == "string"
    ]
    return frame.assign(
        **{
            str(name): frame[name].astype("category").cat.rename_categories(quoted)
            for name in texts
        }
    )
