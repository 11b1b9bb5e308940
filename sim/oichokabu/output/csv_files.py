"""CSV that a spreadsheet takes for data, and never for formulas or dates."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import pandas as pd

# A formula's first sign, or what looks like a date or a time, as the pair of cards 3-3 does.
# Text that is quoted already gets another apostrophe, so that two names never become one.
_MISTAKEN = re.compile(r"[' \t\n]*([=+\-@＝＋－＠]|\d+([-/:]\d+)+$)")


def csv_bytes(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """Frames with the same columns, one below the other."""
    safe = map(_as_text, frames)
    first = next(safe)
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII does better without.
    words = (
        word for name in first.select_dtypes("category") for word in first[name].cat.categories
    )
    encoding = "utf-8" if all(str(word).isascii() for word in chain(first, words)) else "utf-8-sig"
    yield first.to_csv(index=False, lineterminator="\n").encode(encoding)
    for frame in safe:
        yield frame.to_csv(header=False, index=False, lineterminator="\n").encode()


def kept_as_text(word: str) -> str:
    """With an apostrophe before it, if a spreadsheet would not keep it as text."""
    return f"'{word}" if _MISTAKEN.match(word) else word


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    texts = [
        name
        for name, column in frame.items()
        if column.dtype == "category" or pd.api.types.infer_dtype(column) == "string"
    ]
    return frame.assign(
        **{
            str(name): frame[name].astype("category").cat.rename_categories(kept_as_text)
            for name in texts
        }
    )
