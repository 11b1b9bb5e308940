"""What every study's result can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from oichokabu.output.document import Block, as_text
from oichokabu.output.text import Text


class Result(ABC):
    """`print` gives what the command prints, and a notebook shows the same."""

    _lang: str

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""

    @abstractmethod
    def _blocks(self, text: Text) -> Iterable[Block]: ...

    def _text(self, lang: str | None = None) -> Text:
        return Text(lang or self._lang)

    def __str__(self) -> str:
        return as_text(self._blocks(self._text()))

    def _repr_html_(self) -> str:
        from oichokabu.output.html import fragment

        return fragment(self._blocks(self._text()))


class Story(ABC):
    """A result that is told in plain lines, in the terminal and in notebooks alike."""

    story: str

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""

    def __str__(self) -> str:
        return self.story

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(self.story)
