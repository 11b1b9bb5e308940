"""`solve`: an equilibrium of the game of one bet, and its charts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.hands import Side
from oichokabu.game.round import TIE
from oichokabu.game.rulebook import one_bet_key
from oichokabu.inputs.errors import InputError
from oichokabu.output.saying_words import thumb_words
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text
from oichokabu.solvers.choices import chart_rows, choice_values
from oichokabu.solvers.exact.fields import values_by_field
from oichokabu.solvers.exact.game import BetValues
from oichokabu.solvers.field_cards import by_field_card, keyed_by_card, preferring, ranked_cards
from oichokabu.solvers.sayings.rules_of_thumb import Thumb, rules_of_thumb
from oichokabu.solvers.solver import Solver, shortfall
from oichokabu.strategy.bets import BEST, BEST_OR_PASS
from oichokabu.strategy.draw import EQUILIBRIUM, FIELD_AWARE
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable
from oichokabu.strategy.space import Chances, Space, squeezed
from oichokabu.studies.records import as_record, rules_of
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import SOLVE

NOBODY_KNOWN: Mapping[Side, Chances] = {}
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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Solution(Result):
    """An equilibrium. `ev` is the player's for a blind bet; the tables are pandas DataFrames.

    `by_dealer_card` is None unless the rules open the dealer's first card.
    """

    _TABLES = (
        "player",
        "dealer",
        "player_values",
        "dealer_values",
        "by_field_card",
        "by_dealer_card",
        "by_layout",
        "rules_of_thumb",
        "summary",
    )
    _FIGURES = ("player", "dealer", "field_cards")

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
    _ev_of_ranking: float  # of backing the card that comes first in `by_field_card`'s order
    _thumbs: list[Thumb]
    _policies: dict[str, tuple[Space, Chances]]
    _faced: dict[Side, Chances]  # each side's chart, as the other takes it to be

    @property
    def house_edge(self) -> float:
        """For a blind bet."""
        return 0.0 - self.ev

    @cached_property
    def rules_of_thumb(self) -> pd.DataFrame:
        """Each `rule` is whole: the one before it, and the `exception` that it adds."""
        return pd.DataFrame(
            {"side": each.space.side, "rule": self._text.joined(words)}
            | {"cost": each.cost, "exploitability": each.exploitability, "advised": each.advised}
            | {"exception": self._text.spoken(words[-1]) if each.sayings else None}
            for each in self._thumbs
            for words in [thumb_words(each.space, each.sayings)]
        )

    def to_dict(self) -> dict[str, Any]:
        """What `solve --json` prints."""
        record = {name: getattr(self, name) for name in _IN_JSON} | rules_of(self.rules)
        cards = keyed_by_card(self.by_field_card)
        return as_record(record | {"by_field_card": cards, "edge_kind": "blind"})

    def _as_policy(self, space: Space) -> DrawPolicy | str:
        """Under other rules it is played as a chart would be."""
        name = FIELD_AWARE if self.field_aware else EQUILIBRIUM
        if one_bet_key(space.rules) == one_bet_key(self.rules):
            return name
        own, chances = self._policies[space.side]
        if self.rules.table.field and not {*(space.rules.table.field or CARD_VALUES)} <= {
            *self.rules.table.field
        }:
            raise InputError("this solution knows only its own fixed field. Solve these rules.")
        for field in own.heeded(chances := squeezed(chances)):
            if list(own.axes[field]) != list(space.axes[field]):
                raise InputError(
                    "this solution looks at {field}, which differs under these rules. Solve these "
                    "rules, or give rules=solution.rules.",
                    field=field,
                )
        label = f"{name} of {rules_label(self.rules, Text('en'))}"
        return DrawTable.limited(label, space, chances)

    def _table(self, name: str) -> pd.DataFrame | None:
        return chart_rows(*self._policies[name]) if name in self._policies else super()._table(name)

    def __repr__(self) -> str:
        return (
            f"Solution(ev={self.ev:.6f}, ev_best_column={self.ev_best_column:.6f}, "
            f"field_aware={self.field_aware})"
        )


def solve_study(options: Options, *, field_aware: bool) -> Solution:
    request = resolve_table(options, SOLVE, Solution._files())
    solver = Solver(request.rules, options.bars)
    return solved(solver, options.text.lang, field_aware=field_aware)._saved_if_asked(options)


def solved(
    solver: Solver, lang: str, *, field_aware: bool, known: Mapping[Side, Chances] = NOBODY_KNOWN
) -> Solution:
    """Against a side whose chart is `known`, the other's is the best answer to it."""
    game, (player, dealer) = solver.game, solver.answers(known, field_aware=field_aware)
    usual_player, usual_dealer = solver.equilibrium(field_aware=field_aware)
    faced_player, faced_dealer = (
        known.get("player", usual_player),
        known.get("dealer", usual_dealer),
    )
    player_values = game.player_values(faced_dealer, by_field=field_aware)
    blind = (
        player_values.of_bet(player) if field_aware else values_by_field(game, player, faced_dealer)
    )
    player_values = player_values.as_seen(game.player, field_aware=field_aware)
    dealer_values = game.values_against(game.player, faced_player, field_aware=field_aware)
    # Each side's best response is found by enumeration, apart from the linear programs.
    exploitability = player_values.best_value(game.player) + dealer_values.best_value(game.dealer)
    return Solution(
        _rules=game.rules,
        field_aware=field_aware,
        ev=blind.ev,
        ev_best_column=solver.picking(BEST, blind).ev,
        ev_per_round_best_or_pass=float(solver.picking(BEST_OR_PASS, blind).part.sum()),
        exploitability=shortfall(exploitability),
        by_field_card=(cards := by_field_card(blind)),
        _ev_of_ranking=solver.picking(preferring(ranked_cards(cards)), blind).ev,
        by_dealer_card=_by_dealer_card(blind) if game.rules.dealer.first_card == "open" else None,
        by_layout=_by_layout(blind, game.player),
        player_values=choice_values(game.player, player, player_values),
        dealer_values=choice_values(game.dealer, dealer, dealer_values),
        _thumbs=rules_of_thumb(solver, known),
        _policies={"player": (game.player, player), "dealer": (game.dealer, dealer)},
        _faced={"player": faced_player, "dealer": faced_dealer},
        _lang=lang,
    )


def _by_dealer_card(blind: BetValues) -> pd.DataFrame:
    cards = pd.MultiIndex.from_product([CARD_VALUES] * 2, names=["dealer_first", "field_card"])
    return pd.DataFrame({"ev": blind.values(0).ravel()}, cards).dropna().reset_index()


def _by_layout(blind: BetValues, space: Space) -> pd.DataFrame:
    """Each field, sorted, with the value of each of its cards; `best` marks the one to back."""
    values = blind.as_seen(space.rules)
    others, dealer_first, card = np.nonzero(~np.isnan(values))
    fields = [
        " ".join(
            map(str, space.rules.table.field or sorted((*space.axes["other_field"][at], rank + 1)))
        )
        for at, rank in zip(others.tolist(), card.tolist(), strict=True)
    ]
    seen: dict[str, object] = {"field": fields}
    if space.rules.dealer.first_card == "open":
        seen["dealer_first"] = dealer_first + 1
    table = pd.DataFrame(seen | {"field_card": card + 1, "ev": values[~np.isnan(values)]})
    table["best"] = table["ev"] >= table.groupby(list(seen))["ev"].transform("max") - TIE
    return table.sort_values([*seen, "field_card"], ignore_index=True)
