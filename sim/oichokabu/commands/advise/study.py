"""`advise`: the best choice for the cards on the table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from oichokabu.commands.advise.faced_bets import faced_bets
from oichokabu.commands.advise.known_cards import KnownCards
from oichokabu.commands.advise.several_bets import weigh_bets
from oichokabu.commands.advise.text import tell_bets, tell_choice, tell_columns
from oichokabu.game.hands import Side, flees, forced_draw, hand_value
from oichokabu.game.round import TIE
from oichokabu.game.rules import Rules
from oichokabu.game.views import other_field
from oichokabu.inputs.errors import InputError, located, warn
from oichokabu.inputs.typed import Listed, numbers, one_of
from oichokabu.output.document import Block, Code
from oichokabu.output.plain_words import policy_name
from oichokabu.output.setting import rules_label
from oichokabu.solvers.exact.game import (
    ActionValues,
    dealer_values,
    in_layout,
    player_values,
    stock_without,
)
from oichokabu.solvers.exact.layout import Layout
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.draw import EQUILIBRIUM
from oichokabu.strategy.space import Chances, heeds_field
from oichokabu.studies.records import as_record
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import ADVISE

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Advice(Result):
    """The best of the choices that the rules allow. `print` it to have it explained.

    `policy_draws` is the chance that the side's own policy draws here; None for a bet.
    `flee` is whether the advice is to stand on a hand that withdraws the bet (逃げ).
    `bets` has each of several that a dealer faces, with what his choices gain on a point of it.
    An endgame has a `stake`, and `chances` of winning the match in place of `options`.
    """

    _TABLES = ("options", "bets", "chances")

    advice: str
    tie: bool
    flee: bool
    policy_draws: float | None
    stake: int | None = None
    _story: str
    _rows: dict[str, list[dict[str, Any]]]  # of its tables, which pandas is loaded only to make

    @property
    def story(self) -> str:
        return self._story

    @property
    def options(self) -> "pd.DataFrame":
        """Each `action` (`stand`, `draw` or `column:N`), and its `ev` to the chooser."""
        return self._table("options")

    @property
    def bets(self) -> "pd.DataFrame":
        return self._table("bets")

    @property
    def chances(self) -> "pd.DataFrame":
        return self._table("chances")

    def to_dict(self) -> dict[str, Any]:
        """What `advise --json` prints."""
        figures = {key: each for key, each in vars(self).items() if not key.startswith("_")}
        return as_record(figures | {name: self._rows.get(name, []) for name in self._TABLES})

    def _table(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self._rows.get(name, []))

    def _blocks(self) -> list[Block]:
        return [Code(self._story)]

    def __repr__(self) -> str:
        return self._story


def advise_study(
    options: Options,
    field: Listed,
    hand: Listed,
    taken: Listed,
    dealer_card: int | str | None,
    seen: Listed,
    as_: str,
    **of_bets: Iterable[object] | int | None,
) -> Advice:
    rules, text = options.read_rules(), options.text
    with located("as"):
        side: Side = "player" if one_of(as_, ("player", "dealer")) == "player" else "dealer"
    cards = numbers("field", field, 10) or rules.table.field
    if len(cards) not in (0, rules.table.columns):
        raise InputError(
            "field: write all {columns} field cards, left to right.", columns=rules.table.columns
        )
    bets = faced_bets(rules, cards, **of_bets)
    known = KnownCards(
        side,
        field=cards,
        hand=numbers("hand", hand, 10),
        taken=numbers("taken", taken, rules.table.columns),
        seen=numbers("seen", seen, 10),
        dealer_card=numbers("dealer_card", dealer_card, 10),
        bets=bets or faced_bets(rules, cards, columns=[1] * (side == "dealer")),
    )
    known.check(rules)
    if several := len(bets) > 1:
        seats = [{"bet": f"column:{bet.column}", "stake": bet.stake} for bet in bets]
        options = replace(options, seats=seats)
        if 0 < rules.table.limit < sum(bet.stake for bet in bets):
            warn(
                "the stakes pass the limit of {limit:,}, and are taken as given.",
                limit=rules.table.limit,
            )
    request = resolve_table(options, ADVISE)
    solver = Solver(request.rules, options.bars)
    seating = solver.seat(request)
    adviser = _Adviser(solver, seating.players[0].draw.chances, seating.dealer.chances, known)
    setting = [
        text("rules", rules=rules_label(request.rules, text)),
        text(
            "advice_policies",
            player=policy_name(seating.players[0].draw.label),
            dealer=policy_name(seating.dealer.label),
        ),
        *known.lines(request.rules, text),
    ]
    lines: list[str] = []
    by_bet: tuple[dict[str, Any], ...] = ()
    if several:
        stand, draw, against, policy_draws, expected = weigh_bets(solver.game, seating, known)
        choices = {"stand": stand, "draw": stand + against * (draw - stand)}
        stakes = [bet.stake for bet in bets]
        means = {name: float(np.average(each, weights=stakes)) for name, each in choices.items()}
        values = _allowed(rules, known, means)
        by_bet = tuple(
            {
                "column": bet.column,
                "stake": bet.stake,
                "stand": a,
                "draw": b,
                "drawn_against": c > 0,
            }
            for bet, a, b, c in zip(
                bets, stand.tolist(), draw.tolist(), against.tolist(), strict=True
            )
        )
        lines += [] if expected else [text("advice_unexpected")]
    elif known.hand:
        values, policy_draws, expected = adviser.choice()
        lines += [] if expected else [text("advice_unexpected")]
    else:
        values, policy_draws = adviser.columns(), None
    best, *equal = (
        action for action, value in values.items() if value >= max(values.values()) - TIE
    )
    if policy_draws is None:
        lines += tell_columns(request.rules, known.field, values, best, text)
    else:
        best = "draw" if equal and policy_draws > 0.5 else best
        lines += tell_choice(
            request.rules, side, known.hand, values, best, bool(equal), policy_draws, text
        )
    if several:
        by_bet = tuple(
            each | {"drawn_against": each["drawn_against"] and best == "draw"} for each in by_bet
        )
        lines += tell_bets(rules, bets, by_bet, text)
        lines += [text("advice_for_one_bet")] * (seating.players[0].draw.solved == EQUILIBRIUM)
    return Advice(
        advice=best,
        tie=bool(equal),
        flee=best == "stand" and flees(request.rules, hand_value(request.rules, side, known.hand)),
        policy_draws=policy_draws,
        _story="\n".join([*lines, "", *setting]),
        _rows={"options": [{"action": k, "ev": ev} for k, ev in values.items()], "bets": [*by_bet]},
        _rules=request.rules,
        _lang=text.lang,
    )


def _allowed(rules: Rules, known: KnownCards, values: dict[str, float]) -> dict[str, float]:
    forced = forced_draw(rules, known.side, known.hand)
    return {name: each for name, each in values.items() if forced in (None, name == "draw")}


class _Adviser:
    def __init__(self, solver: Solver, player: Chances, dealer: Chances, known: KnownCards) -> None:
        self.game, self.known, self._policies = solver.game, known, (player, dealer)
        if not known.field and heeds_field(player, dealer):
            raise InputError("field: these policies look at the whole field. Give it with --field.")
        card = known.dealer_card
        self._dealer_cards = slice(card[0] - 1, card[0]) if card else slice(None)

    def columns(self) -> dict[str, float]:
        values = {}
        for column, card in enumerate(self.known.field, 1):
            if column not in self.known.taken:
                layout, player, dealer = self._beside(column)
                worth, at = player_values(layout, dealer), (self._dealer_cards, card - 1)
                values[f"column:{column}"] = float(
                    worth.following(player)[at].sum() / worth.probability[at].sum()
                )
        return values

    def choice(self) -> tuple[dict[str, float], float, bool]:
        """The allowed choices' values, the policy's chance, and whether the policies lead here."""
        known, expected = self.known, True
        layout, player, dealer = self._beside(
            known.field.index(known.backed) + 1 if known.field else 1
        )
        pair = known.hand[0] - 1, known.hand[1] - 1
        at: tuple[int | slice, ...]
        if known.side == "player":
            worth, own, at = player_values(layout, dealer), player, (self._dealer_cards, *pair)
        else:
            worth = dealer_values(layout, player, self.game.dealer)
            own = dealer
            at = (
                max(known.bets[0].player_second - 1, 0),
                known.backed - 1,
                known.bets[0].player_third,
                *pair,
            )
            if not (expected := bool(worth.probability[at] > 0)):
                worth = self._if_he_slips(layout, player, at)
        values = {
            name: float(vars(worth)[name][at].sum() / worth.probability[at].sum())
            for name in ("stand", "draw")
        }
        values = _allowed(self.game.rules, known, values)
        return values, float(np.broadcast_to(own, worth.stand.shape)[at].flat[0]), expected

    def _if_he_slips(
        self, layout: Layout, player: Chances, at: tuple[int | slice, ...]
    ) -> ActionValues:
        worth = dealer_values(layout, self.game.player.with_slips(player), self.game.dealer)
        if not worth.probability[at] > 0:
            raise InputError(
                "player_third: with the cards that are left, the rules let no player do that on a "
                "{backed}. Check it, and the cards in --seen.",
                backed=self.known.backed,
            )
        return worth

    def _beside(self, column: int) -> tuple[Layout, Chances, Chances]:
        """The deals of a bet on this column, and both policies beside those field cards."""
        others = other_field(self.known.field, column)
        at = self.game.player.index_of["other_field"].get(others, 0)
        player, dealer = (in_layout(each, at) for each in self._policies)
        return Layout(self.game.showdowns, stock_without(others + self.known.seen)), player, dealer
