"""What the engine hands to whoever deals: a way to make a worker, which deals chunks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from oichokabu.engine.chunks import Chunk

_Result = TypeVar("_Result")
_Result_co = TypeVar("_Result_co", covariant=True)


class Worker(Protocol[_Result_co]):
    def load(self) -> None:
        """Load or compile the kernel, and do next to nothing with it."""

    def deal(self, chunk: Chunk) -> _Result_co: ...


@dataclass(frozen=True)
class Job(Generic[_Result]):
    """It can be pickled. `packed` makes a stretch of results small enough to send."""

    loop: str  # which one it runs, for the notice that it is being compiled
    new_worker: Callable[[], Worker[_Result]]
    packed: Callable[[Iterable[_Result]], list[_Result]] = list
