"""CSV that a spreadsheet takes for data, and never for formulas or dates."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import pandas as pd

from oichokabu.output.paths import writing

# A formula's first sign, or what looks like a date or a time, as the pair of cards 3-3 does.
# Text that is quoted already gets another apostrophe, so that two names never become one.
_MISTAKEN = re.compile(r"[' \t\n]*([=+\-@＝＋－＠]|\d+([-/:]\d+)+$)")


def write_csv(path: Path, frames: Iterable[pd.DataFrame]) -> None:
    """Write frames with the same columns, one below the other, making the folder if need be."""
    safe = map(_as_text, frames)
    first = next(safe)
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII does better without.
    words = (
        word for name in first.select_dtypes("category") for word in first[name].cat.categories
    )
    encoding = "utf-8" if all(str(word).isascii() for word in chain(first, words)) else "utf-8-sig"
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding=encoding, newline="") as file:
            for frame in chain([first], safe):
                frame.to_csv(file, header=frame is first, index=False, lineterminator="\n")


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before any text that a spreadsheet would not keep as text."""

    def quoted(word: str) -> str:
        return f"'{word}" if _MISTAKEN.match(word) else word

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
