"""Labels for things that are shown side by side, so that none is taken for another."""

import os
from collections.abc import Sequence
from pathlib import Path


def told_apart(labels: Sequence[str], given: Sequence[object]) -> list[str]:
    """Where different values have one label, add as much of their paths as differs, or a number."""
    apart = list(labels)
    for label in dict.fromkeys(labels):
        places = [at for at, each in enumerate(labels) if each == label]
        values = [given[at] for at in places]
        different = [each for at, each in enumerate(values) if each not in values[:at]]
        if len(different) > 1:
            marked = _marked(label, different)
            for at in places:
                apart[at] = marked[different.index(given[at])]
    # A new label can be one that another value had all along.
    return apart if apart == list(labels) else told_apart(apart, given)


def _marked(label: str, values: Sequence[object]) -> list[str]:
    paths = [Path(each).parts if isinstance(each, str | os.PathLike) else () for each in values]
    for depth in range(1, max(map(len, paths)) + 1):
        tails = [str(Path(*each[-depth:])) if each else label for each in paths]
        marked = [tail if tail.endswith(label) else f"{label} ({tail})" for tail in tails]
        if len(set(marked)) == len(marked):
            return marked
    return [f"{label} #{number}" for number in range(1, len(values) + 1)]
