"""Small changes to a rule set, and which of them make it fairest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, combinations
from typing import Any, NamedTuple

import pandas as pd

from oichokabu.game.hands import forced_draw
from oichokabu.game.round import TIE
from oichokabu.game.rulebook import as_texts, changed
from oichokabu.game.rules import MAX_POINTS, SPECIAL_TIES, TIES, Rules
from oichokabu.game.views import VIEWS
from oichokabu.inputs.errors import InputError
from oichokabu.output.progress import Bars
from oichokabu.output.rule_words import change_words, order_matters
from oichokabu.output.text import Phrase
from oichokabu.solvers.best_stakes import Spread
from oichokabu.strategy.space import PAIRS

# Two changes nearly add up, so only the pairs whose sum looks fairest are worked out.
PAIRS_TRIED = 6

AGAINST = {"blind": "blind", "column": "best_column", "stakes": "best_stakes"}

_BOTH = {"stands_on": ("must_draw_below", "must_stand_from"), "stake": ("min_stake", "max_stake")}
_PAYS = ("player", "pays")
_KYO_FIELD = [5, 6, 7, 8]
_LIMIT_KEYS = ("stands_on", "must_draw_below", "must_stand_from", "may_draw_on")


class Aim(NamedTuple):
    """The house edge that is wanted, or else 0, and against which kind of player."""

    target: float | None = None
    against: str = "column"

    @property
    def edge(self) -> str:
        """As the columns of a sweep name it."""
        return AGAINST[self.against]

    def miss(self, row: Mapping[Any, Any], shift: float = 0.0) -> float:
        return float(abs(row[f"house_edge_{self.edge}"] + shift - (self.target or 0)))


class Change(NamedTuple):
    """A key in `_BOTH` moves two limits to one value, which is one change."""

    path: tuple[str, ...]
    value: object

    @property
    def paths(self) -> list[tuple[str, ...]]:
        return [(*self.path[:-1], key) for key in _BOTH.get(self.path[-1], self.path[-1:])]

    def applied_to(self, rules: Rules) -> Rules:
        keys: dict[str, object] = {path[-1]: self.value for path in self.paths}
        return changed(rules, reduce(lambda inner, part: {part: inner}, self.path[-2::-1], keys))

    def __str__(self) -> str:
        """As `--set` takes it."""
        return "; ".join(as_texts({".".join(path): self.value for path in self.paths}))


def small_changes(rules: Rules, *, of_stakes: bool = False) -> Iterator[Change]:
    """One step, within its range, from each rule that can move the edge of one bet.

    A limit that another overrides, so that the same hands draw as before, is no step.
    """
    limits_met = [_forced_draws(rules)]
    for change in chain(_steps(rules), _stake_steps(rules) if of_stakes else ()):
        with suppress(InputError):
            forced = _forced_draws(change.applied_to(rules))
            if change.path[-1] not in _LIMIT_KEYS or forced not in limits_met:
                limits_met.append(forced)
                yield change


def _forced_draws(rules: Rules) -> list[bool | None]:
    return [forced_draw(rules, side, pair) for side in VIEWS for pair in PAIRS]


def _steps(rules: Rules) -> Iterator[Change]:
    yield from (Change(("ties",), each) for each in TIES if each != rules.ties)
    ties = (Change(("special_ties",), each) for each in SPECIAL_TIES if each != rules.special_ties)
    yield from ties if _equals_can_meet(rules) else ()
    for side, limits in (("player", rules.player), ("dealer", rules.dealer)):
        if 0 < (stands_on := limits.must_stand_from) <= limits.must_draw_below:
            yield from (Change((side, "stands_on"), stands_on + step) for step in (-1, 1))
        for key, none, usual in (("must_draw_below", 0, 4), ("must_stand_from", 10, 7)):
            now = getattr(limits, key)
            totals = [usual] if now == none else [now - 1, now + 1, none]
            yield from (Change((side, key), total) for total in dict.fromkeys(totals))
        if limits.may_draw_on:
            yield Change((side, "may_draw_on"), [])
    for step in (-0.05, 0.05):
        yield Change(_PAYS, round(rules.player.pays + step, 2))
    yield Change(
        ("dealer", "first_card"), "hidden" if rules.dealer.first_card == "open" else "open"
    )
    yield Change(
        ("player", "second_card"), "hidden" if rules.player.second_card == "open" else "open"
    )
    if rules.table.field or rules.table.columns == len(_KYO_FIELD):
        yield Change(("table", "field"), [] if rules.table.field else _KYO_FIELD)
    yield from (Change(("table", "columns"), rules.table.columns + step) for step in (-1, 1))
    for name, hand in rules.special.items():
        keys: list[tuple[str, object]] = [("enabled", not hand.enabled)]
        if hand.enabled:
            # To pay nothing is to flee, which is another rule than a smaller or larger prize.
            keys += [
                ("pays", round(hand.pays + step, 2))
                for step in (-1, 1)
                if hand.pays and hand.pays + step > 0
            ]
            keys += [("ordered", not hand.ordered)] * order_matters(hand)
            keys += [("holder", "both")] * (hand.holder != "both") + [("voids", [])] * bool(
                hand.voids
            )
        yield from (Change(("special", name, key), value) for key, value in keys)


def _stake_steps(rules: Rules) -> Iterator[Change]:
    """They move only the edge of a player who varies his stake."""
    least, greatest = Spread.allowed(rules)
    bounded = bool(rules.table.max_stake or rules.table.limit)
    if bounded:
        steps = {least * 2, least // 2} if least else {max(greatest // 10, 1)}
        yield from (Change(("table", "min_stake"), e) for e in sorted(steps) if 0 < e <= greatest)
    if least:
        steps = {greatest // 2, greatest * 2} if bounded else {10 * least}
        most = rules.table.limit or MAX_POINTS
        yield from (Change(("table", "max_stake"), e) for e in sorted(steps) if least < e <= most)
    if least < greatest:
        yield Change(("table", "stake"), least or greatest)


def _given_a_hand(change: Change, rules: Rules) -> str | None:
    """The one side, if any, that this gives a special hand, which it has no way to decline."""
    if change.path[0] != "special":
        return None
    holder, key = rules.special[change.path[1]].holder, change.path[-1]
    if key == "holder":
        return "player" if holder == "dealer" else "dealer"
    return holder if key == "enabled" and change.value and holder != "both" else None


def _equals_can_meet(rules: Rules) -> bool:
    strengths = (
        {hand.strength for hand in rules.special.values() if hand.enabled and hand.holder != other}
        for other in VIEWS
    )
    return bool(set.intersection(*strengths) - {0})


def changes_table(
    rules: Rules, edges: Callable[[Rules], dict[str, Any]], bars: Bars, aim: Aim
) -> pd.DataFrame:
    """No change, each small one, and the likeliest pairs; the nearest to the target first.

    Steps seldom land on a target, so with one the payout that does is looked for as well.
    """
    base = edges(rules)
    rows: dict[tuple[str, ...], dict[str, Any]] = {}

    def consider(changes: Sequence[Change]) -> None:
        # A change may need too many cards, or a decision that the user's chart does not cover.
        with suppress(InputError):
            new = reduce(lambda so_far, change: change.applied_to(so_far), changes, rules)
            found = edges(new) if changes else base
            words = tuple(change_words(new, each.path) for each in changes)
            row = {"change": "; ".join(map(str, changes)), "changes": len(changes)}
            shifts = {
                f"shift_{each}": base[f"ev_{each}"] - found[f"ev_{each}"]
                for each in ("blind", "best_column", aim.edge)
            }
            rows[tuple(map(str, changes))] = (
                row | {"words": words or Phrase("change_none")} | found | shifts
            )

    def hurts_who_gets_it(change: Change) -> bool:
        shift = rows.get((str(change),), {}).get("shift_blind", 0)  # what the player loses
        side = _given_a_hand(change, rules)
        return side is not None and (shift if side == "player" else -shift) > TIE

    singles = list(small_changes(rules, of_stakes=aim.against == "stakes"))
    with bars.bar("changing_rules", len(singles) + PAIRS_TRIED) as advance:
        consider([])
        for change in singles:
            consider([change])
            if hurts_who_gets_it(change):
                del rows[str(change),]
            advance(1)
        shift = {
            str(each): rows.get((str(each),), {}).get(f"shift_{aim.edge}", 0) for each in singles
        }
        pairs = [
            pair
            for pair in combinations([each for each in singles if abs(shift[str(each)]) > TIE], 2)
            if _compatible(*pair)
        ]
        pairs.sort(key=lambda pair: aim.miss(base, sum(shift[str(each)] for each in pair)))
        for pair in pairs[:PAIRS_TRIED]:
            consider(pair)
        if aim.target is not None and (pays := _payout_for(aim, rules, edges)) != rules.player.pays:
            consider([Change(_PAYS, pays)])
        advance(PAIRS_TRIED)
    return pd.DataFrame(sorted(rows.values(), key=lambda row: round(aim.miss(row), 9)))


def _payout_for(aim: Aim, rules: Rules, edges: Callable[[Rules], dict[str, Any]]) -> float:
    """To a hundredth. The edge is nearly linear in it, so secants get there in a few steps."""
    tried: dict[float, float] = {}
    pays = rules.player.pays
    with suppress(InputError, ZeroDivisionError):  # past the payouts allowed, or none matters
        while pays not in tried:
            found = edges(Change(_PAYS, pays).applied_to(rules))
            tried[pays] = found[f"house_edge_{aim.edge}"] - aim.target
            if len(tried) == 1:
                pays = round(pays + 0.05, 2)
            else:
                (before, was), (_, now) = list(tried.items())[-2:]
                pays = max(round(pays - float(now * (pays - before)) / float(now - was), 2), 0.01)
    return min(tried, key=lambda each: abs(tried[each]))


def _compatible(first: Change, second: Change) -> bool:
    """Neither the same key, nor two about a special hand that one of them takes away."""
    same_hand = first.path[:2] == second.path[:2] and "enabled" in (first.path[-1], second.path[-1])
    if {first.path[-1], second.path[-1]} == {"field", "columns"}:
        return False
    return not {*first.paths} & {*second.paths} and not same_hand
