"""The tables of an atlas: the rules on which accounts of the game differ, or a user's own grid."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.game.rulebook import DEFAULT_PRESET, UNIFORM_DECK, changed, preset
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.output.plain_words import policy_words
from oichokabu.output.text import Phrase
from oichokabu.strategy.draw import EQUILIBRIUM
from oichokabu.strategy.space import Wholes
from oichokabu.studies.variants import Variants
from oichokabu.table.options import Options
from oichokabu.table.support import PROVERBS
from oichokabu.table.vary import Cell, Vary, crossed, grid_axes

_HANDS = ("shippin", "kuppin", "arashi")
_DEALERS = [*(f"stand-on:{total}" for total in range(5, 9)), EQUILIBRIUM]
_OF_THE_SEATS = ("bet", "staking", "players")


class Axis(NamedTuple):
    """One rule that is varied. Each of its `ways` may set several keys.

    `name` is the first key, and `wording` that of its words, if it has any of its own.
    """

    name: str
    ways: list[Cell]
    labels: list[object]
    wording: str = "key"


class Grid(NamedTuple):
    axes: list[Axis]
    ways: Wholes  # [table, axis]: which of them each table has
    keys: pd.DataFrame  # [table]: as `--set` or the option takes them
    variants: Variants


def read_grid(options: Options, vary: Vary, *, usual: bool) -> Grid | None:
    """A key of the user's takes the place of the usual axis that sets it."""
    own = grid_axes(vary)
    if not (own or usual):
        return None
    if unused := [key for key in own if key in _OF_THE_SEATS]:
        raise InputError(
            "vary: an atlas is for one bet on any column, so {key} would change nothing in it. "
            "Vary a rule, rules, player or dealer.",
            key=unused[0],
        )
    if usual and "rules" in own:
        raise InputError(
            "vary: --atlas varies one set of rules. Give --rules, or leave out --atlas."
        )
    alone = dict.fromkeys((*_OF_THE_SEATS, "seats", "out", "cluster"))
    options, axes = replace(options, **alone), list[Axis]()  # type: ignore[arg-type]
    if "rules" not in own:
        options = options.under(changed(options.read_rules(), UNIFORM_DECK))
    if usual:
        options = options.under(rules := _with_usual_hands(options.read_rules()))
        axes = [each for each in _usual_axes(rules) if not own.keys() & each.ways[0].keys()]
    axes += [
        Axis(key, [{key: each} for each in values], values, "rules" if key == "rules" else "key")
        for key, values in own.items()
    ]
    numbers = crossed({each.name: range(len(each.ways)) for each in axes})
    cells = [{k: v for e in axes for k, v in e.ways[at[e.name]].items()} for at in numbers]
    variants, ways = Variants(options, cells, PROVERBS, ()), np.array(pd.DataFrame(numbers))
    keys = pd.DataFrame({key: variants.labels(key) for key in cells[0]})
    labelled = [
        axis._replace(labels=_labels(keys[axis.name], ways[:, at])) if axis.name in own else axis
        for at, axis in enumerate(axes)
    ]
    return Grid(labelled, ways, keys, variants)


def _labels(values: pd.Series, ways: Wholes) -> list[object]:
    firsts = values.iloc[np.unique(ways, return_index=True)[1]]
    return [str(each).lower() if isinstance(each, bool) else each for each in firsts]


def _with_usual_hands(rules: Rules) -> Rules:
    missing = {
        name: preset(DEFAULT_PRESET).special[name] for name in _HANDS if name not in rules.special
    }
    return changed(rules, {"special": {name: each.model_dump() for name, each in missing.items()}})


def _usual_axes(rules: Rules) -> list[Axis]:
    def axis(wording: str, ways: dict[str, Cell]) -> Axis:
        labels: list[object] = [Phrase(f"way_{each}") for each in ways]
        return Axis(next(iter(next(iter(ways.values())))), list(ways.values()), labels, wording)

    def held(hand: str, *holders: str) -> Axis:
        holder, enabled = f"special.{hand}.holder", f"special.{hand}.enabled"
        ways = {each: {holder: each, enabled: True} for each in holders}
        return axis(hand, ways | {"nobody": {holder: holders[0], enabled: False}})

    triples = [name for name in ("arashi", "oarashi") if name in rules.special]
    triples = [name for name in triples if name == "arashi" or rules.special[name].enabled]

    def paying(times: int) -> Cell:
        enabled = {f"special.{name}.enabled": bool(times) for name in triples}
        return {"special.arashi.pays": times or 3} | enabled

    def limits(draw_below: int, stand_from: int) -> Cell:
        return {"player.must_draw_below": draw_below, "player.must_stand_from": stand_from}

    dealers: list[object] = [*map(policy_words, _DEALERS)]
    return [
        axis("ties", {"nobody": {"ties": "push"}, "dealer": {"ties": "dealer"}}),
        held("shippin", "player", "dealer"),
        held("kuppin", "dealer", "both"),
        axis("triples", {"plain": paying(0), "three": paying(3), "five": paying(5)}),
        axis("limits", {"limited": limits(4, 7), "free": limits(0, 10)}),
        axis("first_card", {each: {"dealer.first_card": each} for each in ("hidden", "open")}),
        Axis("dealer", [{"dealer": each} for each in _DEALERS], dealers, "dealer"),
    ]
