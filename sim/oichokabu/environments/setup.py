"""The table that an environment is asked for, and the spaces of its observations and actions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from gymnasium import spaces

from oichokabu.engine.chunks import TABLE_ROUNDS
from oichokabu.game.cards import CARD_VALUES, COPIES, TOTALS
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import MAX_MATCH_ROUNDS, MAX_PAYS, MAX_POINTS, MAX_SEATS, Rules
from oichokabu.game.views import RESULTS
from oichokabu.inputs.errors import InputError, located, shown, suggestion, warn
from oichokabu.inputs.typed import Listed, count, one_of, whole_number
from oichokabu.output.text import Text
from oichokabu.solvers.solver import Solver, seatings_by_dealer
from oichokabu.strategy.actions import MASK, Actions, Reader, names_observed, read_stakes
from oichokabu.strategy.bet_policy import LiveBet, Slot
from oichokabu.strategy.draw import BEST_RESPONSE, EQUILIBRIUM
from oichokabu.strategy.draw_policy import LiveDraw
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.vectorized import Vectorized
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import MATCH, SIMULATE

OF_RULES = ("rules", "set", "players", "draw_from", "shuffle", "reshuffle_below", "lang")
OF_OTHERS = ("player", "dealer", "bet", "staking", "seats", "encoding")
RENDER_MODES = ["ansi", "human"]

_MOST_MONEY = float(MAX_POINTS * MAX_PAYS * MAX_SEATS * MAX_MATCH_ROUNDS)


@dataclass(frozen=True)
class Setup:
    """An episode has so many `rounds`. With a `history`, its observations say more."""

    seatings: Sequence[Seating]
    actions: Actions
    rounds: int
    history: bool
    text: Text

    @property
    def rules(self) -> Rules:
        return self.actions.rules

    @property
    def names(self) -> list[str]:
        """Of a `TableView`'s fields."""
        return [each for each in names_observed(history=self.history) if each != MASK]

    def observations(self, read: Reader, mask: Any) -> dict[str, Any]:
        return {
            name: mask if name == MASK else self.actions.observed(name, read, len(mask))
            for name in names_observed(history=self.history)
        }

    def observation_space(self) -> spaces.Dict:
        rules, players, cards = self.rules, len(self.seatings[0].players), len(CARD_VALUES) + 1
        columns, specials = rules.table.columns, len(rules.special) + 1

        def box(low: float, high: float, *shape: int, kind: Any = np.int64) -> spaces.Box:
            return spaces.Box(low, high, shape or (1,), kind)

        kinds = dict.fromkeys(
            ("dealer_first", "dealer_second", "field_card", "player_second"), cards
        )
        kinds |= {
            "place": players + 1,
            "column": columns + 1,
            "total": len(TOTALS),
            "special": specials,
        }
        found: dict[str, spaces.Space[Any]] = {
            k: spaces.Discrete(each) for k, each in kinds.items()
        }
        found |= {
            "field": spaces.MultiDiscrete([cards] * columns),
            "seconds": spaces.MultiDiscrete([cards] * columns),
            "stakes": box(0, rules.table.limit or MAX_POINTS, players, columns),
            "thirds": box(0, cards - 1, players, columns),
            "seen": box(0, COPIES, len(CARD_VALUES)),
            "limit_left": box(0, rules.table.limit or max(self.actions.stakes)),
            "round": box(0, self.rounds),
            "rounds_left": box(0, self.rounds),
            "score": box(-_MOST_MONEY, _MOST_MONEY, kind=np.float64),
            "scores": box(-_MOST_MONEY, _MOST_MONEY, players + 1, kind=np.float64),
            "previous_result": box(-1, len(RESULTS) - 1),
            "previous_special": box(-1, specials - 1),
            "previous_total": box(-1, max(TOTALS)),
            MASK: spaces.MultiBinary(self.actions.count),
        }
        return spaces.Dict({name: found[name] for name in names_observed(history=self.history)})

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(self.actions.count)


def one_seat(
    as_: str = "player",
    place: int | str | None = None,
    stakes: Listed | None = None,
    rounds: int | str | None = None,
    **table: Any,
) -> tuple[Setup, int]:
    """With the agent's place: 0 for the dealer."""
    options = _options(table, (*OF_RULES, *OF_OTHERS), ("as_", "place", "stakes", "rounds"))
    request = resolve_table(options, replace(SIMULATE, name="an environment"))
    with located("as_"):
        deals = one_of(as_, ("player", "dealer")) == "dealer"
    with located("place"):
        own = 0 if deals else whole_number(1 if place is None else place, 1, len(request.seats))
    idle: dict[str, object] = {"place": place, "stakes": stakes} if deals else {}
    if len(request.seats) == 1 and not deals:
        idle = {"bet": options.bet, "staking": options.staking}
    for name in (name for name, given in idle.items() if given is not None):
        warn(
            "{name} plays no part here. The agent has no such choice, or makes it itself.",
            name=name,
        )
    others = [each.draw for each in request.seats] if deals else [request.dealer]
    expected = request.dealer if deals else request.seats[own - 1].draw
    if BEST_RESPONSE in others and expected == EQUILIBRIUM:
        warn(
            "best-response here answers the equilibrium, and not the agent, whom it cannot know. "
            "For the agent's worst case, give ok.agent(...) and best-response to edge or simulate."
        )
    seating = _left_open(Solver(request.rules, options.bars).seat(request), [own])
    return _setup([seating], stakes, rounds, options), own


def all_seats(
    match: bool, stakes: Listed | None = None, rounds: int | str | None = None, **table: Any
) -> Setup:
    options = _options(table, OF_RULES, ("match", "stakes", "rounds"))
    if match and rounds is not None:
        with located("rounds"):
            options = options.under(changed(options.read_rules(), {"match.rounds": rounds}))
    options = options if match else options.at_usual_table(options.read_rules())
    request = resolve_table(options, MATCH if match else SIMULATE)
    solver = Solver(request.rules, options.bars)
    seatings = seatings_by_dealer(request, solver, chips=True) if match else [solver.seat(request)]
    seatings = [_left_open(each, range(1, len(each.players) + 1)) for each in seatings]
    return _setup(seatings, stakes, request.rules.match.rounds if match else rounds, options)


def read_render_mode(mode: str | None) -> str | None:
    with located("render_mode"):
        return mode and one_of(mode, RENDER_MODES)


def _options(given: Mapping[str, Any], known: Sequence[str], own: Sequence[str]) -> Options:
    for name in given.keys() - known:
        raise InputError(
            "{name} is no option of this environment. {suggestion}",
            name=shown(name),
            suggestion=suggestion(name, [*known, *own, "render_mode"]),
        )
    return Options(**given)


def _setup(
    seatings: Sequence[Seating], stakes: Listed | None, rounds: int | str | None, options: Options
) -> Setup:
    history = rounds is not None or seatings[0].has_history
    with located("rounds"):
        length = (
            count(TABLE_ROUNDS if rounds is None else rounds, MAX_MATCH_ROUNDS) if history else 1
        )
    actions = Actions.at(seatings[0].rules, read_stakes(stakes))
    return Setup(
        [replace(each, remembers=history) for each in seatings],
        actions,
        length,
        history,
        options.text,
    )


def _left_open(seating: Seating, places: Collection[int]) -> Seating:
    """Room for any choice at these places. A bettor keeps his draw policy, for vacant columns."""
    outside = Vectorized(_never_asked, None)
    bet = LiveBet("agent", [Slot.always(1)], outside)
    players = (
        each.with_flat(bet) if at in places else each for at, each in enumerate(seating.players, 1)
    )
    dealer = LiveDraw("agent", seating.dealer.space, outside) if 0 in places else seating.dealer
    return replace(seating, players=tuple(players), dealer=dealer)


def _never_asked(_: object) -> None:
    raise AssertionError("this seat is stepped from outside")
