"""The files that go beside a report."""

import pandas as pd

from oichokabu.game.rules import MAX_SEATS
from oichokabu.inputs.memory import give_back_freed_memory
from oichokabu.output.document import Picture
from oichokabu.output.folders import Drawing, rendered

RULES_FILE, SEATS_FILE = "report_rules.toml", "report_seats.toml"
SAYINGS_FILE = "report_sayings.toml"
# These lie beside the page: the tables that the manual names, and those that its command reads.
_MAIN_TABLES = (
    *("math_sheet", "pay_table", "proverbs", "chart_player", "chart_dealer"),
    *("given_player", "given_dealer"),
    *(f"given_seat_{number}" for number in range(1, MAX_SEATS + 1)),
)
_OTHER_TABLES = (
    "edges outcomes specials field_cards rules_of_thumb policies bets rule_changes shuffles "
    "draw_positions glimpse risk bankroll proverb_details proverbs_elsewhere open_cards seats "
    "counting full_tables playbook worth discovered"
)
_PLACES = {name: name for name in _MAIN_TABLES}
_PLACES |= {name: f"tables/{name}" for name in _OTHER_TABLES.split()}
FILES = (
    *(RULES_FILE, SEATS_FILE, SAYINGS_FILE, "proverbs.png"),
    *(f"{place}.csv" for place in _PLACES.values()),
)


class Attachments:
    """Sections hand them in as they go. Nothing is written until all are done."""

    def __init__(self) -> None:
        self.tables: dict[str, pd.DataFrame] = {}
        self.texts: dict[str, str] = {}
        self.figures: dict[str, bytes] = {}

    def table(self, name: str, table: pd.DataFrame) -> str:
        self.tables[name] = table
        return f"{_PLACES[name]}.csv"

    def figure(self, name: str, description: str, draw: Drawing) -> Picture:
        """It is drawn at once, while the other cores are dealing."""
        give_back_freed_memory()
        self.figures |= rendered({}, {name: draw})
        return Picture(f"{name}.png", description)

    def contents(self) -> dict[str, bytes]:
        """By path in the report's folder."""
        tables = rendered({_PLACES[name]: each for name, each in self.tables.items()}, {})
        return tables | self.figures | {name: each.encode() for name, each in self.texts.items()}
