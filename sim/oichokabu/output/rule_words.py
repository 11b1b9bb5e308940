"""Rules in words."""

from collections.abc import Sequence
from itertools import permutations

from oichokabu.game.cards import Cards
from oichokabu.game.hands import HandValue, flees
from oichokabu.game.routine import UNIFORM
from oichokabu.game.rules import HAND_SETS, DrawLimits, Rules, SpecialHand
from oichokabu.game.table import vacant_way
from oichokabu.output.document import Table
from oichokabu.output.names import special_label, special_name
from oichokabu.output.numbers import MISSING
from oichokabu.output.plain_words import routine_words
from oichokabu.output.text import Phrase, Text, series

_HANDS_SHOWN = 12


def rule_sentences(rules: Rules, text: Text) -> list[str]:
    """In the order of a round."""
    table, deck = rules.table, rules.deck
    position = deck.draw_from if isinstance(deck.draw_from, str) else "depth"
    burnt = Phrase(
        "rule_burn_count" if table.burn_count else "rule_burn_each", count=table.burn_count
    )
    groups: list[list[Phrase]] = [
        [Phrase("rule_basics")]
        + [Phrase("rule_players", seats=table.players + 1)] * bool(table.players),
        [Phrase(f"rule_burn_{table.burn}", cards=burnt)] if table.burn != "none" else [],
        [
            _columns(rules),
            *[Phrase("rule_own_columns")] * (not table.shared_columns),
            Phrase("rule_limit" if table.limit else "match_no_limit", limit=table.limit),
            *stake_words(rules),
        ],
        [
            Phrase(f"rule_position_{position}", depth=deck.draw_from),
            _first_card(rules),
        ]
        + [Phrase("rule_second_card")] * (rules.dealer.second_card == "position"),
        [_second_card(rules)] * (rules.player.second_card == "open") + limit_words(rules, "player"),
        [Phrase(f"rule_third_{table.third_card}")] * _may_draw(rules.player)
        + [Phrase(f"rule_vacant_{vacant_way(rules)}")] * (table.columns > 1),
        limit_words(rules, "dealer")
        + [Phrase(f"rule_showdown_{rules.dealer.showdown}")] * _may_draw(rules.dealer),
        [_pays(rules), _ties(rules)] + [_special_ties(rules)] * (rules.special_ties != "total"),
        [_shuffle(rules)] + [_playing_on(deck.reshuffle_below)] * deck.played_on,
    ]
    return [text.joined(group) for group in groups if group]


def special_table(rules: Rules, text: Text) -> Table:
    hands = sorted(rules.special.items(), key=lambda each: -each[1].strength)
    rows = [
        [
            special_name(name, text),
            text.joined([_cards(hand, text), *_voids(hand, text), *_effect(rules, name)]),
            text(f"holder_{hand.holder}"),
            f"{hand.pays:g}",
            MISSING if flees(rules, HandValue(0, name)) else str(hand.strength),
        ]
        for name, hand in hands
        if hand.enabled
    ]
    heads = text.heads("special", "cards", "holder", "pays", "strength")
    strengths = [row[-1] for row in rows if row[-1] != MISSING]
    ties = [_special_ties(rules)] * (len({*strengths}) < len(strengths))
    return Table(text.joined([text("table_special_rules"), *ties]), heads, rows, words=3)


def change_words(changed: Rules, path: Sequence[str]) -> Phrase:
    """What to do to get these rules' value of the key with these parts, put as a proposal."""
    if path[0] == "special":
        hand, name = changed.special[path[1]], special_label(path[1])
        value = getattr(hand, path[2])
        key = f"change_{path[2]}" + (
            f"_{str(value).lower()}" if isinstance(value, bool | str) else ""
        )
        return Phrase(
            "change_enabled_flee"
            if key == "change_enabled_true" and flees(changed, HandValue(0, path[1]))
            else key,
            name=name,
            pays=f"{hand.pays:g}",
            hands=series(_spelled(hand.cards[:3]) + ["…"] * (len(hand.cards) > 3), "or"),
        )
    side, key = path[0], path[-1]
    if key in ("must_draw_below", "must_stand_from"):
        return _proposed(_limit(side, key, getattr(getattr(changed, side), key)))
    if key == "stands_on":
        total = getattr(changed, side).must_stand_from
        return Phrase("change_stands_on", side=Phrase(f"to_{side}"), total=total)
    if key == "may_draw_on":
        return Phrase("change_no_exemption", side=Phrase(f"to_{side}"))
    if key in ("min_stake", "max_stake"):
        return Phrase(f"change_{key}", stake=getattr(changed.table, key))
    if key == "stake":
        return Phrase("change_stake", stake=changed.table.min_stake)
    if key == "columns":
        return Phrase("change_columns", count=changed.table.columns)
    if key == "field" and not changed.table.field:
        return Phrase("change_dealt_field")
    words = {
        "ties": _ties,
        "special_ties": _special_ties,
        "pays": _pays,
        "first_card": _first_card,
        "second_card": _second_card,
        "field": _columns,
    }
    return _proposed(words[key](changed))


def _proposed(rule: Phrase) -> Phrase:
    side = rule.values.get("side")
    values = {"side": Phrase(side.key.replace("the_", "to_"))} if isinstance(side, Phrase) else {}
    return Phrase(rule.key.replace("rule_", "propose_", 1), **(rule.values | values))


def _ties(rules: Rules) -> Phrase:
    return Phrase(f"rule_ties_{rules.ties}")


def _pays(rules: Rules) -> Phrase:
    return Phrase("rule_pays", pays=f"{rules.player.pays:g}")


def _first_card(rules: Rules) -> Phrase:
    return Phrase(f"rule_first_{rules.dealer.first_card}")


def _special_ties(rules: Rules) -> Phrase:
    return Phrase(f"rule_special_ties_{rules.special_ties}")


def _second_card(rules: Rules) -> Phrase:
    return Phrase(f"rule_second_{rules.player.second_card}")


def _columns(rules: Rules) -> Phrase:
    if rules.table.field:
        return Phrase("rule_field", cards=list(rules.table.field))
    return Phrase(
        "rule_columns" if rules.table.columns > 1 else "rule_column", count=rules.table.columns
    )


def _effect(rules: Rules, name: str) -> list[Phrase]:
    if rules.special[name].strength < 0:
        return [Phrase("cards_losing")]
    if flees(rules, HandValue(0, name)):
        return [Phrase("cards_flee")]
    return [Phrase("cards_no_gain")] * (rules.special[name].pays == 0)


def stake_words(rules: Rules) -> list[Phrase]:
    bounds = {"least": rules.table.min_stake, "most": rules.table.max_stake}
    return [Phrase(f"rule_stake_{name}", stake=each) for name, each in bounds.items() if each]


def chip_words(rules: Rules) -> list[Phrase]:
    ending = Phrase(
        "rule_chips_first_broke" if rules.match.ends_on_broke else "rule_chips_last_left"
    )
    return [Phrase("rule_chips", chips=rules.match.chips), ending] if rules.match.chips else []


def _limit(side: str, key: str, total: int) -> Phrase:
    own_words = f"_{total}" if total in (0, 1, 10) else ""
    return Phrase(f"rule_{key}{own_words}", side=Phrase(f"the_{side}"), total=total, most=total - 1)


def limit_words(rules: Rules, side: str) -> list[Phrase]:
    limits = getattr(rules, side)
    # A hand that must both draw and stand, stands.
    below = min(limits.must_draw_below, limits.must_stand_from)
    words = [_limit(side, "must_draw_below", below)] * _may_draw(limits)
    words.append(_limit(side, "must_stand_from", limits.must_stand_from))
    if limits.may_draw_on and limits.must_stand_from < 10:
        words.append(Phrase("rule_may_draw_on", hands=series(_spelled(limits.may_draw_on), "or")))
    return words


def _may_draw(limits: DrawLimits) -> bool:
    return bool(limits.must_stand_from or limits.may_draw_on)


def _shuffle(rules: Rules) -> Phrase:
    if rules.deck.shuffle in (UNIFORM, "none"):
        return Phrase(f"rule_{rules.deck.shuffle}")
    return Phrase("rule_routine", routine=routine_words(rules.deck.shuffle))


def _playing_on(below: int) -> Phrase:
    return Phrase("rule_play_on", cards=below - 1) if below > 2 else Phrase("rule_play_out")


def _spelled(hands: Sequence[Cards]) -> list[object]:
    shown: list[object] = ["-".join(map(str, hand)) for hand in hands[:_HANDS_SHOWN]]
    return shown + [Phrase("more_hands", count=len(hands) - _HANDS_SHOWN)] * (
        len(hands) > _HANDS_SHOWN
    )


def _cards(hand: SpecialHand, text: Text) -> str:
    for name, hands in HAND_SETS.items():
        kind, _, total = name.partition(":")
        if {*hand.cards} == {*hands} and not (kind == "runs" and hand.ordered):
            return text(f"cards_{kind}", total=total)
    if not order_matters(hand):
        return text("cards_plain", hands=_spelled(hand.cards))
    return text("cards_ordered" if hand.ordered else "cards_unordered", hands=_spelled(hand.cards))


def _voids(hand: SpecialHand, text: Text) -> list[Phrase]:
    names = [special_name(name, text) for name in hand.voids]
    return [Phrase("cards_voids", names=series(names, "and"))] if names else []


def order_matters(hand: SpecialHand) -> bool:
    listed = {*hand.cards}
    return any(each not in listed for cards in listed for each in permutations(cards))


def passing_ways(rules: Rules, text: Text) -> str:
    """When the deal passes. Empty if it never does."""
    match, limit = rules.match, rules.table.limit
    amounts = {
        "loss": match.pass_on_loss * limit,
        "gain": match.pass_on_gain * limit,
        "sweep": match.pass_on_sweep,
        "low-total": match.pass_below_total,
        "count": match.pass_after,
    }
    ways = [
        Phrase(
            "passes_always" if (reason, each) == ("count", 1) else f"passes_{reason}",
            amount=f"{each - (reason == 'low-total'):,.10g}",
        )
        for reason, each in amounts.items()
        if each
    ]
    return text("passes_joint").join(map(text.spoken, ways))


def passing_words(rules: Rules, text: Text) -> str:
    ways = passing_ways(rules, text)
    return text("match_passes", ways=ways) if ways else text("match_never_passes")
