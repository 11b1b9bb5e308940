"""`solve`: an equilibrium of the game of one bet, and its charts."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oichokabu.analysis.choices import chart_rows, choice_values
from oichokabu.analysis.solver import Solver
from oichokabu.commands.edge.study import by_field_card, keyed_by_card
from oichokabu.commands.solve.thumbs import thumb_words
from oichokabu.exact.fields import values_by_field
from oichokabu.exact.game import BetValues
from oichokabu.exact.thumb import rules_of_thumb
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import located
from oichokabu.inputs.typed import one_of
from oichokabu.output.document import Block
from oichokabu.output.folders import write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.progress import Bars
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text
from oichokabu.policy.bets import BEST, BEST_OR_PASS
from oichokabu.policy.space import Chances, Space
from oichokabu.running.records import as_record, rules_of, summary_row
from oichokabu.running.request import files_in, requested, warn_if_carried
from oichokabu.running.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A rule of thumb comes close if a best response takes at most this much more of the stake.
CLOSE = 0.005

_TABLES = (
    "player_values",
    "dealer_values",
    "by_field_card",
    "by_dealer_card",
    "by_layout",
    "rules_of_thumb",
)
_IN_JSON = (
    "ev",
    "house_edge",
    "ev_best_column",
    "ev_per_round_best_or_pass",
    "exploitability",
    "field_aware",
    "by_dealer_card",
    "rules_of_thumb",
)
_FIGURES = ("player", "dealer", "field_cards")
SAVED_FILES = (
    *(f"{name}.csv" for name in ("player", "dealer", "summary", *_TABLES)),
    *(f"{name}.png" for name in _FIGURES),
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Solution(Result):
    """An equilibrium. `ev` is the player's for a blind bet; the tables are pandas DataFrames.

    `by_dealer_card` is None unless the rules open the dealer's first card.
    """

    rules: Rules
    field_aware: bool
    ev: float
    ev_best_column: float
    ev_per_round_best_or_pass: float
    exploitability: float
    by_field_card: pd.DataFrame
    by_dealer_card: pd.DataFrame | None
    by_layout: pd.DataFrame
    player_values: pd.DataFrame
    dealer_values: pd.DataFrame
    rules_of_thumb: pd.DataFrame
    _policies: dict[str, tuple[Space, Chances]]
    _lang: str

    @property
    def house_edge(self) -> float:
        """For a blind bet."""
        return 0.0 - self.ev

    def to_dict(self) -> dict[str, Any]:
        """What `solve --json` prints."""
        record = {name: getattr(self, name) for name in _IN_JSON} | rules_of(self.rules)
        cards = keyed_by_card(self.by_field_card)
        return as_record(record | {"by_field_card": cards, "edge_kind": "blind"})

    def plot(
        self, kind: str = "player", *, figure: "Figure | None" = None, lang: str | None = None
    ) -> "Figure":
        """Draw the `player` or `dealer` chart, or the `field_cards`, on `figure` or a new one."""
        from oichokabu.commands.solve import figures as charts

        with located("kind"):
            kind = one_of(kind, _FIGURES)
        text = self._text(lang)
        caption = [
            text("rules", rules=rules_label(self.rules, text, brief=True)),
            text("solved_field_aware" if self.field_aware else "solved"),
        ]
        if kind == "player":
            return charts.player_chart(self.player_values, caption, text, figure)
        if kind == "dealer":
            return charts.dealer_chart(self.dealer_values, caption, text, figure)
        table = self.by_field_card if self.by_dealer_card is None else self.by_dealer_card
        return charts.ranked_field_cards(table, caption, text, figure)

    def save(self, out: Folder, *, lang: str | None = None) -> None:
        """Write the charts and tables as CSV, and the pictures as PNG, into a folder."""
        tables = {side: chart_rows(*policy) for side, policy in self._policies.items()}
        tables |= {name: getattr(self, name) for name in _TABLES}
        tables["summary"] = summary_row(self.to_dict(), _TABLES)
        write_folder(out, tables, {kind: partial(self.plot, kind, lang=lang) for kind in _FIGURES})

    def _blocks(self, text: Text) -> Iterable[Block]:
        from oichokabu.commands.solve.text import tell_solution

        return tell_solution(self, text)

    def __repr__(self) -> str:
        return (
            f"Solution(ev={self.ev:.6f}, ev_best_column={self.ev_best_column:.6f}, "
            f"field_aware={self.field_aware})"
        )


def solve(
    *,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    field_aware: bool = False,
    out: Folder | None = None,
    lang: str = "en",
    progress: bool = False,
) -> Solution:
    """Find an equilibrium by linear programming. The options are those of `oichokabu solve`."""
    request = requested(locals(), files_in(out, SAVED_FILES))
    warn_if_carried(request.rules)
    text = Text(lang)
    solver = Solver(request.rules, Bars(text, shown=progress))
    game = solver.game
    player, dealer = solver.equilibrium(field_aware=field_aware)
    player_values = game.player_values(dealer, by_field=field_aware)
    blind = player_values.of_bet(player) if field_aware else values_by_field(game, player, dealer)
    player_values = player_values.as_seen(game.player, field_aware=field_aware)
    dealer_values = game.values_against(game.player, player, field_aware=field_aware)
    # Each side's best response is found by enumeration, apart from the linear programs.
    exploitability = player_values.best_value(game.player) + dealer_values.best_value(game.dealer)
    result = Solution(
        rules=request.rules,
        field_aware=field_aware,
        ev=blind.ev,
        ev_best_column=solver.picking(BEST, blind).ev,
        ev_per_round_best_or_pass=float(solver.picking(BEST_OR_PASS, blind).part.sum()),
        exploitability=max(exploitability, 0.0),
        by_field_card=by_field_card(blind),
        by_dealer_card=_by_dealer_card(blind)
        if request.rules.dealer.first_card == "open"
        else None,
        by_layout=_by_layout(blind, game.player),
        player_values=choice_values(game.player, player, player_values),
        dealer_values=choice_values(game.dealer, dealer, dealer_values),
        rules_of_thumb=_thumbs(solver, text),
        _policies={"player": (game.player, player), "dealer": (game.dealer, dealer)},
        _lang=lang,
    )
    if out is not None:
        result.save(out, lang=lang)
    return result


def _by_dealer_card(blind: BetValues) -> pd.DataFrame:
    cards = pd.MultiIndex.from_product([CARD_VALUES] * 2, names=["dealer_first", "field_card"])
    return pd.DataFrame({"ev": blind.values(0).ravel()}, cards).reset_index()


def _by_layout(blind: BetValues, space: Space) -> pd.DataFrame:
    """Each field, sorted, with the value of each of its cards; `best` marks the one to back."""
    values = blind.as_seen(space.rules)
    others, dealer_first, card = np.nonzero(~np.isnan(values))
    fields = [
        " ".join(map(str, sorted((*space.axes["other_field"][at], rank + 1))))
        for at, rank in zip(others.tolist(), card.tolist(), strict=True)
    ]
    seen: dict[str, object] = {"field": fields}
    if space.rules.dealer.first_card == "open":
        seen["dealer_first"] = dealer_first + 1
    table = pd.DataFrame(seen | {"field_card": card + 1, "ev": values[~np.isnan(values)]})
    table["best"] = table["ev"] >= table.groupby(list(seen))["ev"].transform("max") - TIE
    return table.sort_values([*seen, "field_card"], ignore_index=True)


def _thumbs(solver: Solver, text: Text) -> pd.DataFrame:
    """Judged in the game where neither side heeds the other field cards."""
    game, rows = solver.game, []
    player, dealer = solver.equilibrium(field_aware=False)
    value = solver.game_value(field_aware=False)
    for space, fair, worth in (
        (game.player, value, game.values_against(game.dealer, dealer, field_aware=False)),
        (game.dealer, -value, game.values_against(game.player, player, field_aware=False)),
    ):
        ladder = rules_of_thumb(game, space, worth)
        advised = next((each for each in ladder if fair - each.guarantee <= CLOSE), ladder[-1])
        rows += [
            {
                "side": space.side,
                "rule": thumb_words(each.kind, each.thresholds, text),
                "cost": max(fair - each.value, 0.0),
                "exploitability": max(fair - each.guarantee, 0.0),
                "advised": each is advised,
            }
            for each in ladder
        ]
    return pd.DataFrame(rows)
