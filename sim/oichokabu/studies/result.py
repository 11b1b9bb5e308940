"""How every result is printed, saved and plotted, in any language.

A result declares its tables and figures. Beside its module, `text.tell(result, text)` gives its
blocks, and `figures.NAME(result, text, figure)` draws each figure. Both are loaded on first use,
which keeps matplotlib out of a run that draws nothing.

Fields hold no words. An attribute that does is a `cached_property`, worded by `_text`.
"""

from dataclasses import dataclass, fields, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd

from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import keeping, located
from oichokabu.inputs.typed import one_of
from oichokabu.output.document import Block, as_text, print_blocks
from oichokabu.output.folders import Drawing, rendered, write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.progress import Bars
from oichokabu.output.setting import setting_lines
from oichokabu.output.text import Text
from oichokabu.strategy.seating import Seating
from oichokabu.studies.records import as_record, setting_of
from oichokabu.table.options import Options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """`print` gives what the command prints, and a notebook shows the same."""

    _ALSO_IN_JSON: ClassVar[tuple[str, ...]] = ()  # beside the public fields

    _lang: str

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`. NaN becomes None."""
        public = [each.name for each in fields(self) if not each.name.startswith("_")]
        figures = {name: getattr(self, name) for name in (*public, *self._ALSO_IN_JSON)}
        return as_record(figures | self._setting())

    def __str__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        from oichokabu.output.html import fragment

        return fragment(self._blocks())

    def _print(self) -> None:
        print_blocks(self._blocks())

    def _setting(self) -> dict[str, Any]:
        """What was played, for the JSON."""
        return {}

    @property
    def _text(self) -> Text:
        return Text(self._lang)

    def _blocks(self) -> list[Block]:
        return list(self._beside("text").tell(self, self._text))

    def _beside(self, module: str) -> Any:
        return import_module(f"{type(self).__module__.rpartition('.')[0]}.{module}")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Saved(Result):
    """A result with files."""

    # Each is the attribute of that name, unless `_table` says otherwise; `summary` is the JSON.
    _TABLES: ClassVar[tuple[str, ...]]
    _FIGURES: ClassVar[tuple[str, ...]] = ()

    _progress: bool = False

    def save(self, out: Folder, *, lang: str | None = None, progress: bool = False) -> None:
        """Write the tables as CSV, and any figures as PNG, into a folder."""
        told = self._retold(lang, progress)
        files = rendered(told._tables(), told._drawings(), told._bars) | told._pages()
        write_folder(out, files, self._files())

    @classmethod
    def _files(cls) -> list[str]:
        return [f"{name}.csv" for name in cls._TABLES] + [f"{name}.png" for name in cls._FIGURES]

    def _saved_if_asked(self, options: Options) -> Self:
        """Saved, if the options ask for that."""
        if options.out is not None:
            with keeping(self):
                self.save(options.out, progress=options.progress)
        return self

    def _tables(self) -> dict[str, pd.DataFrame | None]:
        return {name: self._table(name) for name in self._TABLES}

    def _table(self, name: str) -> pd.DataFrame | None:
        """None for one that this run does not have."""
        return self._summary() if name == "summary" else getattr(self, name)

    def _summary(self) -> pd.DataFrame:
        single = {k: each for k, each in self.to_dict().items() if k not in self._TABLES}
        return pd.DataFrame([single])

    def _pages(self) -> dict[str, bytes]:
        return {}

    def _drawings(self) -> dict[str, Drawing]:
        return {
            name: partial(getattr(self._beside("figures"), name), self, self._text)
            for name in self._FIGURES
        }

    def _draw(self, name: str, on: Any, lang: str | None) -> "Figure":
        from oichokabu.output.style import drawn

        return drawn(self._retold(lang)._drawings()[name], on)

    def _retold(self, lang: str | None, progress: bool = False) -> Self:
        return replace(self, _lang=Text(lang or self._lang).lang, _progress=progress)

    @property
    def _bars(self) -> Bars:
        return Bars(self._text, shown=self._progress)


class Plotted(Saved):
    def plot(
        self, kind: str | None = None, *, figure: "Figure | None" = None, lang: str | None = None
    ) -> "Figure":
        """Draw the first of its figures, or the `kind` named, on `figure` or a new one."""
        with located("kind"):
            kind = self._FIGURES[0] if kind is None else one_of(kind, self._FIGURES)
        return self._draw(kind, figure, lang)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Seated(Saved):
    """The result of one seating."""

    _seating: Seating
    _by_seat: pd.DataFrame | None = None

    @property
    def rules(self) -> Rules:
        return self._seating.rules

    def _setting(self) -> dict[str, Any]:
        return setting_of(self._seating, self._by_seat)

    def _summary(self) -> pd.DataFrame:
        return (
            super()
            ._summary()
            .assign(seats="; ".join(setting_lines(self._seating, self._text)[1:-1]))
        )
