"""The one kind of result: how it is printed, saved and plotted, in any language.

A result declares its tables and figures. Beside its module, `text.tell(result, text)` gives its
blocks, and `figures.NAME(result, text, figure)` draws each figure. Both are loaded on first use,
as pandas is, so that a command waits only for what it shows.

Fields hold no words. An attribute that does is a `cached_property`, worded by `_text`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, keeping, located
from oichokabu.inputs.typed import one_of
from oichokabu.output.document import Block, as_text, print_blocks
from oichokabu.output.paths import Folder
from oichokabu.output.text import Text
from oichokabu.table.options import Options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from oichokabu.output.folders import Drawing
    from oichokabu.output.progress import Bars
    from oichokabu.strategy.seating import Seating


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """`print` gives what the command prints, and a notebook shows the same."""

    _ALSO_IN_JSON: ClassVar[tuple[str, ...]] = ()  # beside the public fields
    # Each is the attribute of that name, unless `_table` says otherwise; `summary` is the JSON.
    _TABLES: ClassVar[tuple[str, ...]] = ("summary",)
    _FIGURES: ClassVar[tuple[str, ...]] = ()
    _KINDS: ClassVar[Mapping[str, str]] = {}  # `plot`'s names for them, if those differ
    _ONE_PANEL: ClassVar[bool] = False  # whether each is a single pair of axes

    _lang: str
    _progress: bool = False
    # What was played: one table, with each seat's edge if it has several; or only its rules.
    _seating: "Seating | None" = None
    _by_seat: "pd.DataFrame | None" = None
    _rules: Rules | None = None

    @property
    def rules(self) -> Rules:
        if (rules := self._seating.rules if self._seating else self._rules) is None:
            raise AttributeError("this result is of several rule sets")
        return rules

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`. NaN becomes None."""
        from oichokabu.studies.records import as_record

        public = [each.name for each in fields(self) if not each.name.startswith("_")]
        figures = {name: getattr(self, name) for name in (*public, *self._ALSO_IN_JSON)}
        return as_record(figures | self._setting())

    def save(self, out: Folder, *, lang: str | None = None, progress: bool = False) -> None:
        """Write the tables as CSV, any figures as PNG, and any page, into a folder."""
        from oichokabu.output.folders import rendered, write_folder

        told = self._retold(lang, progress)
        files = rendered(told._tables(), told._drawings(), told._bars) | told._pages()
        write_folder(out, files, self._files())

    def plot(
        self,
        kind: str | None = None,
        *,
        ax: "Axes | None" = None,
        figure: "Figure | None" = None,
        lang: str | None = None,
    ) -> Any:
        """Draw the first of its figures, or the `kind` named, on `figure` or a new one.

        It gives the figure. A result whose figures have one panel gives the axes, and takes `ax`.
        """
        from oichokabu.output.style import drawn

        if ax is not None and (figure is not None or not self._ONE_PANEL):
            raise InputError("ax: this plot takes up a whole figure. Give only figure=.")
        if not (drawings := self._retold(lang)._drawings()):
            raise InputError("this result has no figures to plot.")
        with located("kind"):
            name = next(iter(drawings)) if kind is None else self._figure_named(kind)
        whole = drawn(drawings[name], ax or figure)
        return ax or whole.axes[-1] if self._ONE_PANEL else whole

    def __str__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        from oichokabu.output.html import fragment

        return fragment(self._blocks())

    def _print(self) -> None:
        print_blocks(self._blocks())

    def _blocks(self) -> list[Block]:
        return list(self._beside("text").tell(self, self._text))

    def _setting(self) -> dict[str, Any]:
        """What was played, for the JSON."""
        from oichokabu.studies.records import rules_of, setting_of

        return setting_of(self._seating, self._by_seat) if self._seating else rules_of(self.rules)

    @classmethod
    def _files(cls) -> list[str]:
        return [f"{name}.csv" for name in cls._TABLES] + [f"{name}.png" for name in cls._FIGURES]

    def _saved_if_asked(self, options: Options) -> Self:
        if options.out is not None:
            with keeping(self):
                self.save(options.out, progress=options.progress)
        return self

    def _tables(self) -> "dict[str, pd.DataFrame | None]":
        return {name: self._table(name) for name in self._TABLES}

    def _table(self, name: str) -> "pd.DataFrame | None":
        """None for one that this run does not have."""
        return self._summary() if name == "summary" else getattr(self, name)

    def _summary(self) -> "pd.DataFrame":
        import pandas as pd

        single = {k: each for k, each in self.to_dict().items() if k not in self._TABLES}
        if self._seating and "seats" in single:
            single["seats"] = "; ".join(self._seat_lines())
        return pd.DataFrame([single])

    def _seat_lines(self) -> list[str]:
        from oichokabu.output.setting import setting_lines

        assert self._seating
        return setting_lines(self._seating, self._text)[1:-1]

    def _pages(self) -> dict[str, bytes]:
        return {}

    def _drawings(self) -> "dict[str, Drawing]":
        return {
            name: partial(getattr(self._beside("figures"), name), self, self._text)
            for name in self._FIGURES
        }

    def _figure_named(self, kind: str) -> str:
        kinds = self._KINDS or {name: name for name in self._FIGURES}
        return kinds[one_of(kind, kinds)]

    def _retold(self, lang: str | None, progress: bool = False) -> Self:
        return replace(self, _lang=Text(lang or self._lang).lang, _progress=progress)

    @property
    def _text(self) -> Text:
        return Text(self._lang)

    @property
    def _bars(self) -> "Bars":
        from oichokabu.output.progress import Bars

        return Bars(self._text, shown=self._progress)

    def _beside(self, module: str) -> Any:
        return import_module(f"{type(self).__module__.rpartition('.')[0]}.{module}")

    def _check_language(self, made_in: str) -> None:
        """For a page that was worded as it was worked out."""
        if self._lang != made_in:
            raise InputError("lang: this page was written as it was worked out. Make it again.")
