"""The one search for sayings: add the one that gains most for its length, again and again."""

from collections.abc import Callable, Iterable, Sequence

from oichokabu.solvers.sayings.candidates import Candidate
from oichokabu.strategy.sayings.entries import SayingEntry

# A saying that gains less than this share of the stake is not worth keeping in mind.
LEAST_GAIN = 0.0001

Proposals = Callable[[Sequence[SayingEntry]], Iterable[Candidate]]


def search(proposals: Proposals, most: int) -> list[Candidate]:
    """`proposals` gives those that could follow the sayings found so far."""
    found: list[Candidate] = []
    while len(found) < most:
        worthy = [c for c in proposals([each.saying for each in found]) if c.gain >= LEAST_GAIN]
        if not worthy:
            break
        best = max(worthy, key=lambda each: each.score)
        named = {"id": f"found-{best.saying.side}-{len(found) + 1}"}
        found.append(best._replace(saying=best.saying.model_copy(update=named)))
    return found
