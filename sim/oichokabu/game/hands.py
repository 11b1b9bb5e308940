"""What a hand is worth, when it may draw, and who wins the showdown."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from oichokabu.game.cards import Cards, total
from oichokabu.game.rules import Rules, SpecialHand

Side = Literal["player", "dealer"]

# Money is counted in whole hundredths of a point, so that sums are exact.
HUNDREDTHS = 100


@dataclass(frozen=True)
class HandValue:
    """All that the showdown needs to know of a hand."""

    total: int
    special: str | None = None


def hand_value(rules: Rules, side: Side, cards: Cards) -> HandValue:
    """Of several special hands that fit: one that can win, the strongest, the best paying."""
    fitting = {name: each for name, each in rules.special.items() if fits(each, side, cards)}
    best = max(
        fitting,
        key=lambda name: (fitting[name].can_win, fitting[name].strength, fitting[name].pays),
        default=None,
    )
    return HandValue(total(cards), best)


def special_number(rules: Rules, name: str | None) -> int:
    """0 for a plain hand, and then the rules' special hands in order."""
    return [None, *rules.special].index(name)


def is_kept(rules: Rules, side: Side, cards: Cards) -> bool:
    """Whether it is a special hand that is worth keeping, as one below plain hands is not."""
    special = hand_value(rules, side, cards).special
    return special is not None and rules.special[special].strength >= 0


def flees(rules: Rules, hand: HandValue) -> bool:
    """逃げ: a special hand that neither wins nor loses, and so takes its bet off the table."""
    special = rules.special.get(hand.special or "")
    if special is None or special.pays or special.strength <= 0:
        return False
    return not any(
        each.enabled and (hand.special in each.voids or _may_beat(rules, each, special))
        for each in rules.special.values()
    )


def forced_draw(rules: Rules, side: Side, cards: Cards) -> bool | None:
    """True if these two cards must draw, False if they must stand, None if the choice is free."""
    limits = rules.player if side == "player" else rules.dealer
    exempt = cards in limits.may_draw_on or cards[::-1] in limits.may_draw_on
    if total(cards) >= limits.must_stand_from and not exempt:
        return False
    if total(cards) < limits.must_draw_below and not is_kept(rules, side, cards):
        return True
    return None


def voided_by(rules: Rules, hand: HandValue) -> tuple[str, ...]:
    return () if hand.special is None else rules.special[hand.special].voids


def after_voids(hand: HandValue, voided: Collection[str]) -> HandValue:
    return HandValue(hand.total) if hand.special in voided else hand


def as_counted(
    rules: Rules, player: HandValue, dealer: HandValue, all_bets: Iterable[HandValue]
) -> tuple[HandValue, HandValue]:
    """Both hands, less any special that a hand at the table voids."""
    voided = {name for held in (*all_bets, dealer) for name in voided_by(rules, held)}
    return after_voids(player, voided), after_voids(dealer, voided)


def payoff(rules: Rules, player: HandValue, dealer: HandValue) -> int:
    """The player's net gain on a stake of one point, in hundredths."""
    winner = _winner(rules, player, dealer)
    if winner == "player":
        pays = rules.player.pays if player.special is None else rules.special[player.special].pays
        return round(pays * HUNDREDTHS)
    if winner == "dealer":
        pays = 1 if dealer.special is None else rules.special[dealer.special].pays
        return -round(pays * HUNDREDTHS)
    return 0


def fits(special: SpecialHand, side: Side, cards: Cards) -> bool:
    if not special.enabled or special.holder not in (side, "both"):
        return False
    if special.ordered:
        return cards in special.cards
    return tuple(sorted(cards)) in _in_any_order(special.cards)


@lru_cache
def _in_any_order(hands: tuple[Cards, ...]) -> frozenset[Cards]:
    return frozenset(tuple(sorted(each)) for each in hands)


def _may_beat(rules: Rules, one: SpecialHand, other: SpecialHand) -> bool:
    can_meet = one.holder != other.holder or one.holder == "both"
    ties_count = rules.special_ties == "total" or (
        rules.special_ties == "dealer" and one.holder != "player" and other.holder != "dealer"
    )
    return can_meet and one.pays > 0 and one.rank + ties_count > other.rank


def _rank(rules: Rules, hand: HandValue) -> tuple[int, int]:
    return 0 if hand.special is None else rules.special[hand.special].rank, hand.total


def _winner(rules: Rules, player: HandValue, dealer: HandValue) -> str | None:
    player_rank, dealer_rank = _rank(rules, player), _rank(rules, dealer)
    if player_rank[0] == dealer_rank[0] != 0 and rules.special_ties != "total":
        return "dealer" if rules.special_ties == "dealer" else None
    if player_rank != dealer_rank:
        return "player" if player_rank > dealer_rank else "dealer"
    if rules.ties in ("player", "dealer"):
        return rules.ties
    if rules.ties != "push" and player == dealer == HandValue(total=0):
        return rules.ties.removesuffix("-on-buta")
    return None
