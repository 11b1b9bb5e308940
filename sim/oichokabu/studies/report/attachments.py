"""The files that go beside a report."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from oichokabu.output.csv_files import write_csv
from oichokabu.output.document import Picture
from oichokabu.output.style import saved_figure
from oichokabu.studies.proverbs.catalogue import CATALOGUE

RULES_FILE = "report_rules.toml"
_TABLES = (
    "edges outcomes specials field_cards chart_player chart_dealer rules_of_thumb policies bets "
    "rule_changes shuffles draw_positions glimpse risk proverbs proverb_details proverbs_elsewhere "
    "given_player given_dealer open_cards"
)
_FIGURES = (
    "field_cards chart_player chart_dealer rule_changes shuffle_edge shuffle_link risk proverbs"
)
FILES = (
    RULES_FILE,
    *(f"{name}.csv" for name in _TABLES.split()),
    *(f"{name}.png" for name in (*_FIGURES.split(), *(each.id for each in CATALOGUE))),
)


class Attachments:
    """Sections hand them in as they go. Nothing is written until all are done."""

    def __init__(self) -> None:
        self.tables: dict[str, pd.DataFrame] = {}
        self.figures: dict[str, Callable[[Figure], object]] = {}

    def table(self, name: str, table: pd.DataFrame) -> str:
        self.tables[f"{name}.csv"] = table
        return f"{name}.csv"

    def figure(self, name: str, description: str, draw: Callable[[Figure], object]) -> Picture:
        self.figures[f"{name}.png"] = draw
        return Picture(f"{name}.png", description)

    def write(self, folder: Path, advance: Callable[[int], None]) -> None:
        for name, table in self.tables.items():
            write_csv(folder / name, [table])
        for name, draw in self.figures.items():
            with saved_figure(folder / name) as figure:
                draw(figure)
            advance(1)
