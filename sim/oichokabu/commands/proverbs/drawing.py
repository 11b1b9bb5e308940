"""Proverbs that say when to draw."""

import math

import numpy as np

from oichokabu.commands.proverbs.entry import (
    DEPENDS,
    FAILS,
    HOLDS,
    Advice,
    GuessingProverb,
    Panel,
    Proverb,
    Ruling,
    above_zero,
    better_choice,
    holds_if,
)
from oichokabu.commands.proverbs.evidence import NEVER, Evidence, Quantity
from oichokabu.commands.proverbs.hands import (
    each_pair,
    each_third_card,
    either_order,
    having,
    plain_pairs,
    rises,
    wins,
)
from oichokabu.game.cards import CARD_VALUES, TOTALS
from oichokabu.game.hands import hand_value
from oichokabu.game.round import TIE
from oichokabu.game.rulebook import changed
from oichokabu.output.names import special_label
from oichokabu.output.numbers import compared, share
from oichokabu.output.text import Phrase, series
from oichokabu.solvers.exact.game import ActionValues, OneBetGame
from oichokabu.solvers.solver import shortfall
from oichokabu.stats.cases import holding
from oichokabu.strategy.draw import EQUILIBRIUM, FIELD_AWARE, TABLE_EQUILIBRIUM, stand_on
from oichokabu.strategy.space import Floats, Mask, Situation


class ShianRoppo(Proverb):
    id, text = "shian-roppo", "思案六方"
    english = "Think twice on six"
    telling_findings = telling_panels = 2

    def effect(self, table: Evidence) -> Quantity:
        return _on_total(table, 6)

    def verdict(self, table: Evidence, effect: Quantity) -> str:
        if self._rival(table, effect)[1] >= -TIE:
            return HOLDS
        return DEPENDS if all(self._stand_and_draw(table)) else FAILS

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        (rival, lead), (stand, draw) = self._rival(table, effect), self._stand_and_draw(table)
        advice = better_choice(table, plain_pairs(table.space("player"), 6), 6)
        if stand and draw:
            usual, pairs = ("stand", draw) if len(stand) >= len(draw) else ("draw", stand)
            advice = Phrase(f"mostly_{usual}", pairs=series(pairs, "and"))
        verdict, six = self.verdict(table, effect), abs(effect.value)
        findings = [Phrase("closest", gap=share(six))]
        if verdict != HOLDS:
            gap, own = compared(six + lead, six)
            findings = [Phrase("closer", total=rival, gap=gap, six=own)]
        return Ruling(
            verdict,
            findings + [Phrase("varies")] * (verdict == DEPENDS),
            advice,
            lead,
            threshold=math.nan,
            depends_on="cards" if verdict == DEPENDS else None,
            rests_on=() if rival is None else (_on_total(table, rival),),
            beside=None if rival is None else Phrase("beside", total=rival, gap=share(six + lead)),
        )

    def _rival(self, table: Evidence, six: Quantity) -> tuple[int | None, float]:
        """The other total that is the closest call, and by how much 6 is closer."""
        others = {total: _on_total(table, total) for total in TOTALS if total != 6}
        gaps = {total: abs(gap.value) for total, gap in others.items() if gap.arises}
        rival = min(gaps, key=gaps.__getitem__, default=None)
        return rival, math.inf if rival is None else gaps[rival] - abs(six.value)

    def _stand_and_draw(self, table: Evidence) -> tuple[list[str], list[str]]:
        """The sixes on which each is better."""
        gaps = {pair: gap.value for pair, gap in _by_pair(table, 6).items()}
        return [k for k in gaps if gaps[k] > TIE], [k for k in gaps if gaps[k] < -TIE]

    def panels(self, table: Evidence) -> list[Panel]:
        pairs, space, totals = _by_pair(table, 6), table.space("player"), {}
        for total, gap in _by_total(table).items():
            plain = plain_pairs(space, total)
            free = each_pair(plain & space.has_choice)
            only = f" ({', '.join(free)})" * (total != 6 and len(free) <= 2 < len(each_pair(plain)))
            totals[f"{total}{only}"] = gap
        return [
            Panel("by_total", totals, by="total_axis", subject=["6"], stand_minus_draw=True),
            Panel("by_pair", pairs, by="pair_axis", subject=pairs, stand_minus_draw=True),
        ]


class GokeShobu(Proverb):
    id, text = "goke-shobu", "ゴケ勝負"
    english = "Fight on five"
    telling_findings = 2

    def effect(self, table: Evidence) -> Quantity:
        return _on_total(table, 5)

    def verdict(self, table: Evidence, effect: Quantity) -> str:
        if (verdict := above_zero(effect, table.margin)) == HOLDS or table.several:
            return verdict
        # A bluff is only of use against a dealer who allows for it.
        reads_him = table.enumerated.dealer.solved in (EQUILIBRIUM, TABLE_EQUILIBRIUM, FIELD_AWARE)
        return DEPENDS if reads_him and self._habits(table)["stands"].value > TIE else verdict

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        verdict = self.verdict(table, effect)
        advice = better_choice(table, self._fives(table), 5)
        if verdict == HOLDS:
            return Ruling(verdict, [Phrase("pays")], advice, effect.value)
        findings = [Phrase("loses_in_company" if table.several else "loses")]
        if table.several:
            return Ruling(verdict, findings, advice, effect.value)
        if timid := [total for total, each in self._dealers(table).items() if each.value > TIE]:
            findings.append(Phrase("pays_against", total=timid[0], below=timid[0] - 1))
        if verdict != DEPENDS:
            return Ruling(verdict, findings, advice, effect.value)
        bluffs = self._habits(table)["stands"].value
        always, never = (share(cost.value) for cost in self._costs(table).values())
        findings += [
            Phrase("bluffs", often=share(bluffs), always=always, never=never),
            Phrase("mix"),
        ]
        beside = Phrase("beside", often=share(bluffs))
        return Ruling(DEPENDS, findings, advice, effect.value, depends_on="opponent", beside=beside)

    def panels(self, table: Evidence) -> list[Panel]:
        if table.several:
            return [both_choices(table, table.free("player", self._fives(table)), "stand")]
        own = Phrase("this_dealer")
        dealers = {own: self.effect(table)} | {
            Phrase("stands_on", total=total): each for total, each in self._dealers(table).items()
        }
        return [
            Panel("dealers", dealers, subject=[own], stand_minus_draw=True),
            Panel("habits", _phrased(self._habits(table)), "chance"),
            Panel("costs", _phrased(self._costs(table)), "cost"),
        ]

    def _fives(self, table: Evidence) -> Mask:
        return plain_pairs(table.space("player"), 5) & table.space("player").has_choice

    def _dealers(self, table: Evidence) -> dict[int, Quantity]:
        """The effect, by the total that the dealer stands on."""
        game = table.solver.game
        worths = {
            each: game.player_values(stand_on(each, game.dealer).chances) for each in range(5, 9)
        }
        return {
            k: _given(each, each.stand - each.draw, self._fives(table))
            for k, each in worths.items()
        }

    def _habits(self, table: Evidence) -> dict[str, Quantity]:
        game, (player, dealer) = table.solver.game, table.solver.equilibrium(field_aware=False)
        own, other = game.player_values(dealer), game.dealer_values(player)
        stood = game.dealer.holding("player_third", None)
        return {"stands": _given(own, own.probability * (1 - player), self._fives(table))} | {
            f"draws_on_{total}": _given(
                other, other.probability * dealer, stood & plain_pairs(game.dealer, total)
            )
            for total in (6, 7)
        }

    def _costs(self, table: Evidence) -> dict[str, Quantity]:
        """Of one way with every 5, the rest as in the equilibrium, against a best response."""
        solver, fives = table.solver, self._fives(table)
        player = solver.equilibrium(field_aware=False)[0]
        value = solver.game_value(field_aware=False)
        kept = {
            name: solver.game.guarantee(
                solver.game.player, np.where(fives, draws, player), field_aware=False
            )
            for name, draws in (("always_standing", 0.0), ("never_standing", 1.0))
        }
        return {name: Quantity(round(shortfall(value - each), 12)) for name, each in kept.items()}


class HappaRoppo(Advice):
    id, text = "happa-roppo", "八八六方見ずに引け"
    english = "Draw on 8-8 without looking"

    def effect(self, table: Evidence) -> Quantity:
        return -table.stand_minus_draw(table.free("player", either_order(8, 8)))

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        finding = Phrase("no_triple")
        if (special := hand_value(table.rules, "player", (8, 8, 8)).special) and table.several:
            finding = Phrase("with_triple", special=special_label(special))
        elif special:
            without = self._without_triple(table).value
            finding = Phrase(
                "triple",
                special=special_label(special),
                part=share(effect.value - without, signed=True),
                without=share(without, signed=True),
            )
        advice = better_choice(table, either_order(8, 8), "8-8")
        return Ruling(self.verdict(table, effect), [finding], advice, effect.value)

    def panels(self, table: Evidence) -> list[Panel]:
        choices = both_choices(table, table.free("player", either_order(8, 8)), "draw")
        if table.several:
            return [choices]
        effect, without, whole = self.effect(table), self._without_triple(table), Phrase("whole")
        parts = {whole: effect, Phrase("without"): without, Phrase("part"): effect - without}
        return [choices, Panel("parts", parts, subject=[whole])]

    def _without_triple(self, table: Evidence) -> Quantity:
        # Against 8-8 the dealer cannot hold three more, so only the player loses the hand.
        specials = {
            name: {"cards": [cards for cards in special.cards if cards != (8, 8, 8)]}
            for name, special in table.rules.special.items()
        }
        game = OneBetGame(changed(table.rules, {"special": specials}))
        worth = game.player_values(table.enumerated.dealer.chances)
        return _given(worth, worth.draw - worth.stand, either_order(8, 8))


class SansanRoppo(Proverb):
    id, text = "sansan-roppo", "三三六歩で引き目なし"
    english = "No hope in 3-3"
    telling_findings = 2
    hopeless = 0.8  # of the other sixes' chance of winning

    def effect(self, table: Evidence) -> Quantity:
        return table.stand_minus_draw(table.free("player", either_order(3, 3)))

    def verdict(self, table: Evidence, effect: Quantity) -> str:
        stand, hopeless = above_zero(effect, table.margin) == HOLDS, self._room(table) > TIE
        return DEPENDS if stand != hopeless else holds_if(stand)

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        (own, others), room = (winning := self._winning(table)), self._room(table)
        stand, hopeless = above_zero(effect, table.margin) == HOLDS, room > TIE
        chances = dict(zip(("own", "others"), compared(own.value, others.value), strict=True))
        findings = [
            Phrase("omen_true" if hopeless else "omen_false", **chances),
            Phrase("stand_true" if stand else "stand_false"),
        ]
        return Ruling(
            self.verdict(table, effect),
            findings,
            better_choice(table, either_order(3, 3), "3-3"),
            min(abs(effect.value), abs(room)),
            depends_on="reading" if stand != hopeless else None,
            rests_on=winning,
            beside=Phrase("beside", **chances),
        )

    def panels(self, table: Evidence) -> list[Panel]:
        own, others = self._winning(table)
        rows, line = {"3-3": own, Phrase("others"): others}, self.hopeless * others.value
        return [
            Panel("winning", rows, "chance", subject=["3-3"], line=line),
            both_choices(table, table.free("player", either_order(3, 3)), "stand"),
        ]

    def _room(self, table: Evidence) -> float:
        own, others = self._winning(table)
        return self.hopeless * others.value - own.value

    def _winning(self, table: Evidence) -> tuple[Quantity, Quantity]:
        """Both stand, or the policy's choice would be compared and not the hand."""
        own = either_order(3, 3)
        sixes = plain_pairs(table.space("player"), 6) | own
        return table.on_standing(wins, sixes, holding(own)), table.on_standing(
            wins, sixes, holding(~own)
        )


class SanpinYotsuya(Advice):
    id, text = "sanpin-yotsuya", "サンピン四谷に上がり目なし"
    english = "No way up from 3-1"

    def effect(self, table: Evidence) -> Quantity:
        return table.stand_minus_draw(table.free("player", either_order(3, 1)))

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        rest = plain_pairs(table.space("player"), 4) & ~either_order(3, 1)
        own, others = (table.on_drawing(rises, pairs).value for pairs in (either_order(3, 1), rest))
        premise = "premise_true" if own < others - TIE else "premise_false"
        shown = compared(own, others)
        finding = Phrase(premise, own=shown[0], others=shown[1])
        advice = better_choice(table, either_order(3, 1), "3-1")
        return Ruling(self.verdict(table, effect), [finding], advice, effect.value)

    def panels(self, table: Evidence) -> list[Panel]:
        fours = each_pair(plain_pairs(table.space("player"), 4) | either_order(3, 1))
        rising = {name: table.on_drawing(rises, pair) for name, pair in fours.items()}
        return [
            both_choices(table, table.free("player", either_order(3, 1)), "stand"),
            Panel("rising", rising, "chance", "pair_axis", ["1-3", "3-1"]),
        ]


class NibuchiGoke(GuessingProverb, Advice):
    id, text = "nibuchi-goke", "二ぶち可愛いやゴケ勝負"
    english = "Stand on five against a drawn 2"

    def _effect(self, table: Evidence) -> Quantity:
        return self._against(table, 2)

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        gaps = {card: self._against(table, card).value for card in CARD_VALUES}
        better = [card for card, gap in gaps.items() if gap > effect.value + TIE]
        finding = Phrase("sweeter", cards=series(better, "or")) if better else Phrase("sweetest")
        stand = [card for card, gap in gaps.items() if gap > TIE]
        advice = (
            Phrase("stand_against", cards=series(stand, "or")) if stand else Phrase("always_draw")
        )
        return Ruling(self.verdict(table, effect), [finding], advice, effect.value)

    def panels(self, table: Evidence) -> list[Panel]:
        fives = self._fives(table)
        rows = {card: table.stand_minus_draw(fives, of) for card, of in each_third_card().items()}
        return [Panel("by_third", rows, by="third_axis", subject=[2], stand_minus_draw=True)]

    def _fives(self, table: Evidence) -> Situation:
        return table.free("dealer", plain_pairs(table.space("dealer"), 5))

    def _against(self, table: Evidence, card: int) -> Quantity:
        return table.stand_minus_draw(self._fives(table), having("player_third", card))


def both_choices(table: Evidence, situation: Situation, advised: str) -> Panel:
    flees = table.space(situation.side).only_flees(situation.views)
    labels = {"stand": Phrase("flee" if flees else "stand"), "draw": Phrase("draw")}
    rows = dict(zip(labels.values(), table.standing_and_drawing(situation), strict=True))
    return Panel("choices", rows, subject=[labels[advised]])


def _on_total(table: Evidence, total: int) -> Quantity:
    return table.stand_minus_draw(table.free("player", plain_pairs(table.space("player"), total)))


def _by_total(table: Evidence) -> dict[int, Quantity]:
    return {total: _on_total(table, total) for total in TOTALS}


def _by_pair(table: Evidence, total: int) -> dict[str, Quantity]:
    pairs = each_pair(plain_pairs(table.space("player"), total))
    return {name: table.stand_minus_draw(table.free("player", one)) for name, one in pairs.items()}


def _given(worth: ActionValues, parts: Floats, views: Mask) -> Quantity:
    chance = float((worth.probability * views).sum())
    return Quantity(round(float((parts * views).sum()) / chance, 14)) if chance else NEVER


def _phrased(rows: dict[str, Quantity]) -> dict[Phrase, Quantity]:
    return {Phrase(key): each for key, each in rows.items()}
