"""Proverbs that say when to bet, and the customs by which the dealer hopes to spoil that."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd

from oichokabu.commands.proverbs.entry import (
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    Panel,
    Proverb,
    Ruling,
    above_zero,
    estimate_of,
)
from oichokabu.commands.proverbs.evidence import NEVER, Evidence, Quantity
from oichokabu.commands.proverbs.hands import having, loses
from oichokabu.commands.proverbs.simulated import Deck
from oichokabu.game.cards import CARD_VALUES, DECK_SIZE
from oichokabu.game.hands import HandValue, hand_value
from oichokabu.game.round import TIE
from oichokabu.game.routine import LIKELY_ROUTINE, UNIFORM
from oichokabu.game.rules import PLAIN
from oichokabu.output.numbers import plus_minus, share
from oichokabu.output.plain_words import routine_words
from oichokabu.output.progress import SILENT
from oichokabu.output.text import Phrase, series
from oichokabu.solvers.exact.kelly import kelly_fraction
from oichokabu.solvers.glimpse import Glimpse, bottom_cards
from oichokabu.stats.cases import gain
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.space import PAIR_TOTALS, Situation

# A クッピン comes once in fifty rounds. The two decks that it bears on get enough to settle that.
DECKS_AFTER_KUPPIN = (
    Deck(UNIFORM, 0, 1.5),
    Deck("hindu:1", DECK_SIZE, 0.5),
    *(Deck(routine, DECK_SIZE, 0.2) for routine in ("hindu:2", "hindu:4,cut")),
)
DECKS_FOR_CUSTOMS = tuple(
    Deck(each, DECK_SIZE, 0.03) for each in ("none", "hindu:1", LIKELY_ROUTINE)
)

_OWN_DECK = Phrase("own_deck")


class KataPin(Proverb):
    id, text = "kata-pin", "肩ピン母ちゃん質に入れても張れ"
    english = "Always back a 1"
    telling_findings = 1

    def effect(self, table: Evidence) -> Quantity:
        values = self._values(table)
        return values[1] - values[self._rival(values)]

    def verdict(self, table: Evidence, effect: Quantity) -> str:
        gains = table.mean(gain, having("field_card", 1)).value > TIE
        return above_zero(effect, table.margin) if gains else FAILS

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        values = self._values(table)
        one, rival = values[1].value, self._rival(values)
        best = 1 if effect.value > 0 else rival
        signed = {card: share(each.value, signed=True) for card, each in values.items()}
        findings = [Phrase("worth", one=signed[1], rival=rival, other=signed[rival])]
        if one > TIE:
            lost = table.mean(loses, having("field_card", 1)).value
            findings.append(Phrase("pawn", kelly=share(self._kelly(table, 1)), lost=share(lost)))
        advice = Phrase("none_pays", card=best)
        on_best = Situation(
            "player", table.space("player").holding("field_card", best) & (PAIR_TOTALS >= 0)
        )
        shown = {
            k: table.unsimulated.backing(each).value
            for k, each in table.by_open_card(on_best).items()
        }
        losing = [card for card, value in shown.items() if value < 0]
        if 0 < len(losing) < len(shown):
            advice = Phrase("back_unless", card=best, cards=series(losing, "or"))
        elif values[best].value > TIE:
            advice = Phrase("back", card=best, kelly=share(self._kelly(table, best)))
        verdict = self.verdict(table, effect)
        lead, beside = min(effect.value, one), Phrase("beside", one=signed[1])
        return Ruling(verdict, findings, advice, lead, rests_on=(values[1],), beside=beside)

    def panels(self, table: Evidence) -> list[Panel]:
        values, one = self._values(table), Phrase("field_one")
        readings = {one: values[1], Phrase("first_column"): table.mean(gain)}
        stakes = {
            Phrase("kelly"): NEVER if table.several else Quantity(self._kelly(table, 1)),
            Phrase("all_lost"): table.mean(loses, having("field_card", 1)),
        }
        alike = not (table.several or table.rules.table.field)  # the columns, before the deal
        return [
            Panel("by_card", values, by="field_axis", subject=[1]),
            *[Panel("readings", readings, subject=[one])] * alike,
            Panel("stakes", stakes, "share"),
        ]

    def _values(self, table: Evidence) -> dict[int, Quantity]:
        return {card: table.mean(gain, having("field_card", card)) for card in CARD_VALUES}

    def _rival(self, values: Mapping[int, Quantity]) -> int:
        # Picking the best of nine estimates would bias the difference.
        return max(
            CARD_VALUES[1:],
            key=lambda card: round(values[card].value, 12) if values[card].arises else -math.inf,
        )

    def _kelly(self, table: Evidence, card: int) -> float:
        bets = (table.several or table.enumerated).played.only(having("field_card", card))
        chances = bets.weights.sum(axis=0) / bets.weights.sum()
        return kelly_fraction(bets.hands["gain"], chances)


class DeckProverb(Proverb):
    """A claim about what a shuffle leaves behind. `sign` is the side of 0 that it claims.

    Its verdict is for the table's own deck. What weak shuffles do is said beside that, and never
    turns it, or the verdict would hang on how many rounds those were dealt.
    """

    sign: int
    by_cards = False

    def verdict(self, table: Evidence, effect: Quantity) -> str:
        return above_zero(effect if self.sign > 0 else -effect, table.margin)

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        return _deck_ruling(table, effect, self._decks(table), partial(self.verdict, table))

    def reason(self, effect: Quantity, ruling: Ruling) -> list[Phrase]:
        return ruling.findings[: 2 if ruling.beside else 1]

    def panels(self, table: Evidence) -> list[Panel]:
        rows = {_OWN_DECK: self.effect(table)} | self._decks(table)
        return [Panel("decks", rows, subject=[_OWN_DECK])]

    @abstractmethod
    def _decks(self, table: Evidence) -> dict[Phrase, Quantity]:
        """The effect under each weak shuffle that is tried."""


class KuppinNoAto(DeckProverb):
    id, text, sign = "kuppin-no-ato", "クッピンの後は山ほど張れ", 1
    english = "Bet big after a kuppin"

    def effect(self, table: Evidence) -> Quantity:
        return table.round_after(hands) if (hands := self._kuppin(table)) else NEVER

    def _decks(self, table: Evidence) -> dict[Phrase, Quantity]:
        hands = self._kuppin(table)
        return {_named(deck): table.round_after(hands, deck) for deck in DECKS_AFTER_KUPPIN}

    def _kuppin(self, table: Evidence) -> frozenset[HandValue]:
        """The dealer's hand of that name, or else whatever special hand his 9-1 is."""
        rules, played = table.rules, table.enumerated.played.hands
        special = played["dealer_special"] != PLAIN
        held = (played[name][special].tolist() for name in ("dealer_final_total", "dealer_special"))
        hands = {HandValue(*each) for each in {*zip(*held, strict=True)}}
        named = {hand for hand in hands if hand.special == "kuppin"}
        return frozenset(
            named or hands & {hand_value(rules, "dealer", each) for each in ((9, 1), (1, 9))}
        )


class SanchoGirai(DeckProverb):
    id, text, position, sign = "sancho-girai", "三丁ぎらい", "fourth", -1
    english = "Skipping three cards"

    def effect(self, table: Evidence) -> Quantity:
        return table.drawing_from(self.position)

    def _decks(self, table: Evidence) -> dict[Phrase, Quantity]:
        return {_named(deck): table.drawing_from(self.position, deck) for deck in DECKS_FOR_CUSTOMS}


class NameBottom(SanchoGirai):
    id, text, position = "name-bottom", "なめ", "bottom"
    english = "Taking the bottom card"

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        ruling = super().ruling(table, effect)
        if table.several:
            return ruling
        cards = self._glimpse(table)
        if (taken := cards.loc[cards["takes"], "card"].tolist()) and (
            worth := self._worth(cards, table)
        ) > TIE:
            ruling.findings.append(Phrase("glimpse", cards=series(taken, "or"), worth=share(worth)))
            if ruling.verdict != HOLDS:
                return ruling._replace(advice=Phrase("hide_bottom", worth=share(worth)))
        return ruling

    def panels(self, table: Evidence) -> list[Panel]:
        if table.several:
            return super().panels(table)
        cards = self._glimpse(table).set_index("card")
        rows = {
            card: Quantity(each) for card, each in (cards["ev_taken"] - cards["ev_left"]).items()
        }
        seen = Panel("glimpsed", rows, by="head_bottom", subject=cards.index[cards["takes"]])
        return [*super().panels(table), seen]

    def _glimpse(self, table: Evidence) -> pd.DataFrame:
        exact = table.enumerated
        blind = exact.game.bet_values(exact.player.chances, exact.dealer.chances)
        return Glimpse(exact.game, exact.player, exact.dealer, blind, SILENT).table(BLIND)

    def _worth(self, cards: pd.DataFrame, table: Evidence) -> float:
        taken, chances = cards["ev_taken"], cards["card"].map(bottom_cards(table.solver.game))
        return float(chances @ (taken - taken.where(cards["takes"], cards["ev_left"])))


def _named(deck: Deck) -> Phrase:
    return Phrase("deck_played_on") if deck.shuffle == UNIFORM else routine_words(deck.shuffle)


def _shown(quantity: Quantity) -> str:
    value, _, half_width = estimate_of(quantity)
    return plus_minus(value, half_width)


def _deck_ruling(
    table: Evidence,
    effect: Quantity,
    decks: Mapping[Phrase, Quantity],
    verdict_on: Callable[[Quantity], str],
) -> Ruling:
    verdict, exact = verdict_on(effect), not math.isnan(effect.exact)
    findings = [Phrase("uniform" if exact else f"own_{verdict}", margin=share(table.margin))]
    by_verdict: dict[str, list[Phrase]] = {}
    for name, each in decks.items():
        row = Phrase("deck_effect", deck=name, effect=_shown(each))
        by_verdict.setdefault(verdict_on(each), []).append(row)
    by_verdict = dict(sorted(by_verdict.items(), key=lambda each: each[0] != HOLDS))
    findings += [
        Phrase(f"decks_{each}", decks=series(rows, "and"), margin=share(table.margin))
        for each, rows in by_verdict.items()
    ]
    value, _, half_width = estimate_of(effect)
    lead = abs(value) - half_width if verdict in (HOLDS, FAILS) else math.nan
    advice = Phrase(
        "advice_more_rounds" if verdict == INCONCLUSIVE else f"advice_{verdict}",
        effect=_shown(effect),
    )
    real = [(name, each) for name, each in decks.items() if verdict_on(each) == HOLDS]
    if verdict == HOLDS or not real:
        return Ruling(verdict, findings, advice, lead)
    name, first = real[0]
    beside = Phrase("beside_deck", deck=name, effect=_shown(first))
    return Ruling(verdict, findings, advice, lead, beside=beside, beside_value=first.value)
