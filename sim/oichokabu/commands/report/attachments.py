"""The files that go beside a report."""

import pandas as pd

from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.game.rules import MAX_SEATS
from oichokabu.output.document import Picture
from oichokabu.output.folders import Drawing, rendered
from oichokabu.output.painter import Painter
from oichokabu.output.progress import Bars

RULES_FILE, SEATS_FILE = "report_rules.toml", "report_seats.toml"
SAYINGS_FILE = "report_sayings.toml"
_TABLES = (
    "edges outcomes specials field_cards chart_player chart_dealer rules_of_thumb policies bets "
    "rule_changes shuffles draw_positions glimpse risk proverbs proverb_details proverbs_elsewhere "
    "given_player given_dealer open_cards seats math_sheet pay_table counting "
    "pay_table_by_hand tables playbook worth discovered"
)
_FIGURES = (
    "field_cards chart_player chart_dealer rule_changes shuffle_edge shuffle_link risk proverbs"
)
FILES = (
    RULES_FILE,
    SEATS_FILE,
    SAYINGS_FILE,
    *(f"given_seat_{number}.csv" for number in range(1, MAX_SEATS + 1)),
    *(f"{name}.csv" for name in _TABLES.split()),
    *(f"{name}.png" for name in (*_FIGURES.split(), *(each.id for each in CATALOGUE))),
)


class Attachments:
    """Sections hand them in as they go. Nothing is written until all are done."""

    def __init__(self, painter: Painter | None = None) -> None:
        self._painter = painter
        self.tables: dict[str, pd.DataFrame] = {}
        self.texts: dict[str, str] = {}
        self.figures: dict[str, Drawing] = {}

    def table(self, name: str, table: pd.DataFrame) -> str:
        self.tables[name] = table
        return f"{name}.csv"

    def figure(self, name: str, description: str, draw: Drawing) -> Picture:
        self.figures[name] = draw
        if self._painter:
            self._painter.add(name, draw)
        return Picture(f"{name}.png", description)

    def contents(self, bars: Bars) -> dict[str, bytes]:
        """By file name."""
        files = rendered(self.tables, {} if self._painter else self.figures, bars)
        if self._painter:
            with bars.bar("drawing", len(self.figures)) as advance:
                files |= self._painter.finished(advance)
        return files | {name: each.encode() for name, each in self.texts.items()}
