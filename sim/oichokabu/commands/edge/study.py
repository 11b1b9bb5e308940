"""`edge`: the exact value of given policies."""

import math
import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.analysis.exact_bet import ExactBet
from oichokabu.analysis.glimpse import Glimpse
from oichokabu.analysis.solver import Solver
from oichokabu.exact.game import BetValues
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.output.document import Block
from oichokabu.output.folders import write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.progress import Bars
from oichokabu.output.setting import edge_kind
from oichokabu.output.text import Text
from oichokabu.policy.bets import BEST, BLIND, BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.outcomes import Outcomes
from oichokabu.policy.seating import Seating
from oichokabu.policy.seats import Seats
from oichokabu.running import options
from oichokabu.running.records import as_record, figures_of, setting_of, summary_row
from oichokabu.running.request import files_in, requested
from oichokabu.running.result import Result

_TABLES = ("payoffs", "specials", "by_field_card", "removal", "glimpse")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Edge(Result):
    """Exact figures for one bet, as fractions of its stake; NaN if the rule never bets.

    `ev` is for the given bet rule, and `ev_blind` and `ev_best_column` are behind the two house
    edges. The tables are pandas DataFrames; `removal` and `glimpse` are None unless asked for.
    With a glimpse every figure includes it, but for `ev_without_glimpse` and the exploitabilities.
    """

    ev: float
    edge_kind: str
    ev_blind: float
    ev_best_column: float
    ev_without_glimpse: float
    ev_per_round: float
    bet_share: float
    sd: float
    win: float
    push: float
    loss: float
    player_exploitability: float
    dealer_exploitability: float
    payoffs: pd.DataFrame
    specials: pd.DataFrame
    by_field_card: pd.DataFrame
    removal: pd.DataFrame | None
    glimpse: pd.DataFrame | None
    _seating: Seating
    _lang: str

    @property
    def rules(self) -> Rules:
        return self._seating.rules

    @property
    def house_edge(self) -> float:
        """Minus `ev`. `edge_kind` says which house edge it is."""
        return 0.0 - self.ev

    @property
    def exploitability(self) -> float:
        """The two sides' together."""
        return self.player_exploitability + self.dealer_exploitability

    def to_dict(self) -> dict[str, Any]:
        """What `edge --json` prints."""
        figures = figures_of(self, "house_edge", "exploitability") | setting_of(self._seating)
        return as_record(figures | {"by_field_card": keyed_by_card(self.by_field_card)})

    def save(self, out: Folder) -> None:
        """Write the tables as CSV into a folder."""
        tables = {name: getattr(self, name) for name in _TABLES}
        tables["summary"] = summary_row(self.to_dict(), _TABLES, self._seating)
        write_folder(out, tables)

    def _blocks(self, text: Text) -> Iterable[Block]:
        from oichokabu.commands.edge.text import tell_edge

        return tell_edge(self, text)

    def __repr__(self) -> str:
        return (
            f"Edge(ev={self.ev:.6f}, edge_kind={self.edge_kind!r}, "
            f"ev_blind={self.ev_blind:.6f}, ev_best_column={self.ev_best_column:.6f})"
        )


def edge(
    *,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    player: PlayerPolicy = options.DEFAULT_POLICY,
    dealer: DealerPolicy = options.DEFAULT_POLICY,
    bet: BetPolicy = options.DEFAULT_BET,
    seats: Seats | None = None,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    removal: bool = False,
    glimpse: bool = False,
    out: Folder | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Edge:
    """Enumerate every deal of one bet, without replacement. The options are `oichokabu edge`'s."""
    given = dict(locals())
    bars = Bars(Text(lang), shown=progress)
    request = requested(given, files_in(out, (f"{name}.csv" for name in (*_TABLES, "summary"))))
    if request.rules.deck.carried:
        raise _not_exact(
            "there is no exact value for a real shuffle or a deck played on. For a perfect "
            "shuffle, add --shuffle uniform --reshuffle-below 40",
            given,
        )
    if removal and glimpse:
        raise InputError("--removal and --glimpse cannot be combined. Ask for one at a time.")
    solver = Solver(request.rules, bars)
    seating = solver.seat(request)
    if not seating.one_bet:
        raise _not_exact("there is no exact value for a table with several bets", given)

    exact = ExactBet(solver.game, seating)
    blind = solver.by_field(exact.player.draw, exact.dealer)
    worth, glimpsed = blind.weighted, None
    if glimpse:
        seen = Glimpse(solver.game, exact.player.draw, exact.dealer, blind, bars)
        worth, glimpsed = seen.worth, seen.table(exact.weights)
        exact = ExactBet(solver.game, seating, takes_bottom=seen.takes(exact.weights))
    payoffs = _payoffs(exact)
    net, chance = payoffs["net"], payoffs["probability"]
    shares = {
        "win": chance[net > 0].sum(),
        "push": chance[net == 0].sum(),
        "loss": chance[net < 0].sum(),
    }
    shares["sd"] = math.sqrt(chance @ (net - exact.ev) ** 2)
    result = Edge(
        ev=exact.ev,
        edge_kind=edge_kind(seating),
        ev_blind=worth(BLIND).ev,
        ev_best_column=worth(solver.picking_weights(BEST, blind)).ev,
        ev_without_glimpse=blind.weighted(exact.weights).ev,
        ev_per_round=exact.ev * exact.stake * exact.bet_share if exact.bet_share else 0.0,
        bet_share=exact.bet_share,
        **{name: float(each) if exact.bet_share else math.nan for name, each in shares.items()},
        player_exploitability=solver.exploitability(exact.player.draw),
        dealer_exploitability=solver.exploitability(exact.dealer),
        payoffs=payoffs,
        specials=_specials(exact),
        by_field_card=by_field_card(worth(exact.weights)),
        removal=_removal(exact, bars) if removal else None,
        glimpse=glimpsed,
        _seating=seating,
        _lang=lang,
    )
    if out is not None:
        result.save(out)
    return result


def by_field_card(worth: BetValues) -> pd.DataFrame:
    """Each field card's share of the bets, and the value of a bet on it."""
    probability = worth.probability.sum(axis=(0, 1))
    share = probability / (probability.sum() or math.nan)
    return pd.DataFrame(
        {"field_card": CARD_VALUES, "probability": share, "ev": worth.values(0, 1).ravel()}
    )


def keyed_by_card(table: pd.DataFrame) -> dict[int, float]:
    return dict(zip(table["field_card"].tolist(), table["ev"].tolist(), strict=True))


def _payoffs(exact: ExactBet) -> pd.DataFrame:
    nets, which = np.unique(exact.game.showdowns.outcomes.payoffs, return_inverse=True)
    chances = np.bincount(which, exact.outcome_chances)
    table = pd.DataFrame({"net": nets / HUNDREDTHS, "probability": chances})
    return table[table["probability"] > 0].reset_index(drop=True)


def _specials(exact: ExactBet) -> pd.DataFrame:
    outcomes, rows = exact.game.showdowns.outcomes, []
    chances = exact.outcome_chances.reshape(-1, outcomes.player_hands)
    parts = chances * outcomes.payoffs.reshape(chances.shape) / HUNDREDTHS
    player_specials = np.array([value.special for value in outcomes.player.values])[
        outcomes.counts_as
    ]
    dealer_specials = np.array([value.special for value in outcomes.dealer.values])
    for name, special in outcomes.rules.special.items():
        for holder, other, held in (
            ("player", "dealer", (player_specials == name)[None, :]),
            ("dealer", "player", (dealer_specials == name)[:, None]),
        ):
            if special.enabled and special.holder != other:
                taken_away = {"holder": other} if special.holder == "both" else {"enabled": False}
                without = Outcomes(changed(outcomes.rules, {"special": {name: taken_away}}))
                adds = exact.ev - exact.ev_scored_by(without)
                rows.append((name, holder, (chances * held).sum(), (parts * held).sum(), adds))
    return pd.DataFrame(rows, columns=["special", "holder", "probability", "contribution", "adds"])


def _removal(exact: ExactBet, bars: Bars) -> pd.DataFrame:
    values = []
    with bars.bar("removing", len(CARD_VALUES), shown=len(exact.weights) > 1) as advance:
        for card in CARD_VALUES:
            values.append(exact.worth(out=(card,)).ev)
            advance(1)
    return pd.DataFrame({"card": CARD_VALUES, "ev": values, "change": np.array(values) - exact.ev})


def _not_exact(reason: str, given: Mapping[str, Any]) -> InputError:
    """Name the command that estimates the same table."""
    words = ["oichokabu", "simulate", "--rounds", "1e8"]
    for name, parameter in signature(edge).parameters.items():
        value = given[name]
        if name in ("removal", "glimpse", "progress") or value == parameter.default:
            continue
        if isinstance(value, Mapping) and name == "set":
            value = [f"{key}={each}" for key, each in value.items()]
        for each in value if name == "set" and not isinstance(value, str) else [value]:
            typed = str(each) if isinstance(each, str | int | os.PathLike) else "FILE"
            words += [f"--{name.replace('_', '-')}", typed]
    return InputError(f"{reason}. To estimate this table, run: {shlex.join(words)}")
