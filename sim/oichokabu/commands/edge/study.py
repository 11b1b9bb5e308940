"""`edge`: the exact value of given policies."""

import math
import os
import shlex
from collections import Counter
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.commands.edge.mistakes import mistakes
from oichokabu.game.cards import DECK_SIZE, Cards, check_copies
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.routine import UNIFORM
from oichokabu.game.rulebook import UNIFORM_DECK, as_texts, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import Listed, numbers
from oichokabu.output.progress import Bars
from oichokabu.output.setting import edge_kind
from oichokabu.solvers.exact.layout import CARDS_DEALT
from oichokabu.solvers.exact_bet import ExactBet, has_exact_value
from oichokabu.solvers.field_cards import by_field_card, keyed_by_card
from oichokabu.solvers.glimpse import Glimpse, bottom_cards
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.bets import BEST
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import heeds_field
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import EDGE, KEPT_DECK


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Edge(Result):
    """Exact figures for one bet, as fractions of its stake; NaN if the rule never bets.

    `ev` is for the given bet rule, and `ev_blind` and `ev_best_column` are behind the two house
    edges. The tables are pandas DataFrames; `removal` and `glimpse` are None unless asked for.
    With a glimpse every figure includes it, but for `ev_without_glimpse` the exploitabilities
    and the `mistakes`.
    """

    _ALSO_IN_JSON = ("house_edge", "exploitability")
    _TABLES = ("payoffs", "specials", "by_field_card", "removal", "glimpse", "mistakes", "summary")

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
    mistakes: pd.DataFrame
    seen: Cards
    _staked_per_round: float
    _seating: Seating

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
        return super().to_dict() | {"by_field_card": keyed_by_card(self.by_field_card)}

    def _summary(self) -> pd.DataFrame:
        return super()._summary().assign(seen=" ".join(map(str, self.seen)))

    def __repr__(self) -> str:
        return (
            f"Edge(ev={self.ev:.6f}, edge_kind={self.edge_kind!r}, "
            f"ev_blind={self.ev_blind:.6f}, ev_best_column={self.ev_best_column:.6f})"
        )


def edge_study(
    options: Options, *, seen: Listed | None = None, removal: bool = False, glimpse: bool = False
) -> Edge:
    request, bars = resolve_table(options, EDGE, Edge._files()), options.bars
    out = _cards_out(seen, request.rules, also=removal or glimpse)
    if out and request.rules.deck.shuffle == UNIFORM:  # they say all that playing on has done
        request = request._replace(rules=changed(request.rules, UNIFORM_DECK))
    if request.rules.deck.carried:
        raise _not_exact(KEPT_DECK, options, out)
    if removal and glimpse:
        raise InputError("--removal and --glimpse cannot be combined. Ask for one at a time.")
    solver = Solver(request.rules, bars, out)
    seating = solver.seat(request)
    if seating.progresses:
        raise _not_exact("double", options, out)
    if not has_exact_value(seating):
        raise _not_exact("players", options, out)

    exact = ExactBet(solver.game, seating)
    blind = solver.by_field(exact.player.draw, exact.dealer)
    worth, glimpsed = blind.weighted, None
    if glimpse:
        bottom = Glimpse(solver.game, exact.player.draw, exact.dealer, blind, bars)
        worth, glimpsed = bottom.worth, bottom.table(exact.by_stake)
        exact = ExactBet(solver.game, seating, takes_bottom=bottom.takes(exact.by_stake))
    payoffs = _payoffs(exact)
    net, chance = payoffs["net"], payoffs["probability"]
    shares: dict[str, Any] = {
        "win": chance[net > 0].sum(),
        "push": chance[net == 0].sum(),
        "loss": chance[net < 0].sum(),
    }
    shares["sd"] = math.sqrt(chance @ (net - chance @ net) ** 2)
    shares = {name: float(each) if exact.bet_share else math.nan for name, each in shares.items()}
    result = Edge(
        ev=exact.ev,
        edge_kind=edge_kind(seating),
        ev_blind=worth(BLIND).ev,
        ev_best_column=worth(solver.picking_weights(BEST, blind)).ev,
        ev_without_glimpse=blind.weighted(exact.by_stake).ev,
        ev_per_round=exact.ev * exact.stake * exact.staked_share if exact.bet_share else 0.0,
        bet_share=exact.bet_share,
        **shares,
        player_exploitability=solver.exploitability(exact.player.draw),
        dealer_exploitability=solver.exploitability(exact.dealer),
        payoffs=payoffs,
        specials=_specials(exact),
        by_field_card=by_field_card(worth(exact.weights)).assign(
            ev=worth(exact.by_stake).values(0, 1).ravel()
        ),
        removal=_removal(exact, bars) if removal else None,
        glimpse=glimpsed,
        mistakes=mistakes(solver.game, exact.player.draw, exact.dealer),
        seen=out,
        _staked_per_round=exact.stake * exact.staked_share,
        _seating=seating,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _cards_out(seen: Listed | None, rules: Rules, *, also: bool) -> Cards:
    """`also` is whether one more card will be taken out."""
    out = tuple(sorted(numbers("seen", seen, 10)))
    with located(say("seen, with the fixed field") if rules.table.field else "seen"):
        check_copies(Counter(out + rules.table.field))
        if len(out) > (most := DECK_SIZE - rules.table.columns + 1 - CARDS_DEALT - also):
            raise InputError(
                "that leaves too few cards for a round. List at most {most}.", most=most
            )
    return out


def _payoffs(exact: ExactBet) -> pd.DataFrame:
    nets, which = np.unique(exact.game.showdowns.outcomes.payoffs, return_inverse=True)
    chances = np.bincount(which, exact.outcome_chances)
    table = pd.DataFrame({"net": nets / HUNDREDTHS, "probability": chances})
    return table[table["probability"] > 0].reset_index(drop=True)


def _specials(exact: ExactBet) -> pd.DataFrame:
    outcomes, rows = exact.game.showdowns.outcomes, []
    chances = exact.outcome_chances.reshape(-1, outcomes.player_hands)
    parts = (exact.outcome_stakes * outcomes.payoffs).reshape(chances.shape) / HUNDREDTHS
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
    cards, values = list(bottom_cards(exact.game)), []
    with bars.bar("removing", len(cards), shown=heeds_field(exact.weights)) as advance:
        for card in cards:
            values.append(exact.worth(exact.game.without(card)).ev)
            advance(1)
    return pd.DataFrame({"card": cards, "ev": values, "change": np.array(values) - exact.ev})


def _not_exact(limit: str, options: Options, seen: Cards) -> InputError:
    """Name the command that estimates the same table, if there is one."""
    reason = say(EDGE.limits[limit])
    if seen:
        return InputError(
            "{reason} Nor can rounds be dealt without the --seen cards. Ask about one flat bet "
            "from a perfectly shuffled deck.",
            reason=reason,
        )
    words = ["oichokabu", "simulate", "--rounds", "1e8"]
    for option in fields(options):
        name, value = option.name, getattr(options, option.name)
        if name == "progress" or value == option.default:
            continue
        for each in as_texts(value) if name == "set" else [value]:
            typed = str(each) if isinstance(each, str | int | os.PathLike) else "FILE"
            words += [f"--{name.replace('_', '-')}", typed]
    return InputError(
        "{reason} To estimate this table, run: {words}", reason=reason, words=shlex.join(words)
    )
