"""A result that needs no tables, and so nothing that is slow to load."""

from abc import ABC, abstractmethod
from typing import Any


class Story(ABC):
    """A result that is told in plain lines, in the terminal and in notebooks alike."""

    story: str

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""

    def __str__(self) -> str:
        return self.story

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        # A dataclass's own `__repr__` would come before an inherited `_repr_pretty_`.
        return {"text/plain": self.story}

    def _print(self) -> None:
        if self.story:
            print(self.story)
