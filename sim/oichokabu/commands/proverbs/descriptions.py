"""Proverbs that say what a hand is like."""

import math

import numpy as np

from oichokabu.commands.proverbs.entry import (
    NOT_A_CLAIM,
    GuessingProverb,
    Panel,
    Proverb,
    Ruling,
    holds_if,
    one_in,
)
from oichokabu.commands.proverbs.evidence import Evidence, Quantity
from oichokabu.commands.proverbs.hands import (
    either_order,
    final_total,
    having,
    loses,
    plain_final,
    rises,
    wins,
)
from oichokabu.game.cards import CARD_VALUES, TOTALS
from oichokabu.game.round import TIE
from oichokabu.game.rules import PLAIN
from oichokabu.output.names import special_label
from oichokabu.output.numbers import compared, share
from oichokabu.output.text import Phrase, series
from oichokabu.stats.cases import Column, Hands, gain, holding
from oichokabu.strategy.space import Mask


class HifumiKome(Proverb):
    id, text, unit = "hifumi-kome", "一二三札は米の飯", "chance"
    english = "1-2-3 has a fair chance"
    fair = 1 / 3

    def effect(self, table: Evidence) -> Quantity:
        return table.mean(wins, self._held)

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        own = table.mean(gain, self._held).value
        others = table.mean(gain, self._other_sixes).value
        rest = table.mean(wins, self._other_sixes).value
        theirs, gains = compared(effect.value, rest)[1], compared(own, others, signed=True)
        findings = [
            Phrase("any_six" if rest >= self.fair - TIE else "not_any_six", others=theirs),
            Phrase("returns", own=gains[0], others=gains[1]),
        ]
        advice = Phrase("winner" if own > 0 else "loser", gain=share(abs(own)))
        lead = effect.value - self.fair
        return Ruling(
            holds_if(lead >= -TIE),
            findings,
            advice,
            lead,
            self.fair,
            beside=Phrase("beside", others=theirs),
            beside_value=rest,
        )

    def panels(self, table: Evidence) -> list[Panel]:
        six = plain_final(6)
        sixes: dict[object, Column] = {
            "1-2-3": self._held,
            Phrase("three"): lambda hands: six(hands) & _drew(hands) & ~self._held(hands),
            Phrase("two"): lambda hands: six(hands) & ~_drew(hands),
        }
        winning, worth = (
            {k: table.mean(of, each) for k, each in sixes.items()} for of in (wins, gain)
        )
        return [
            Panel("winning", winning, "chance", subject=["1-2-3"], line=self.fair),
            Panel("worth", worth, subject=["1-2-3"]),
        ]

    def _held(self, hands: Hands) -> Mask:
        first, second, third = hands["field_card"], hands["player_second"], hands["player_third"]
        return np.asarray((first + second + third == 6) & (first * second * third == 6))

    def _other_sixes(self, hands: Hands) -> Mask:
        return np.asarray(~self._held(hands) & plain_final(6)(hands))


class ChinkeButa(Proverb):
    id, text, unit = "chinke-buta", "チンケに負けるブタもある", "chance"
    english = "Even a one beats a zero"

    def effect(self, table: Evidence) -> Quantity:
        return table.mean(wins, plain_final(1))

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        finding = Phrase("ends", lost=share(table.mean(loses, plain_final(1)).value))
        advice = Phrase("advice" if effect.value else "cannot_win", often=one_in(effect.value))
        return Ruling(holds_if(effect.value > 0), [finding], advice, effect.value)

    def panels(self, table: Evidence) -> list[Panel]:
        won = Phrase("head_win")
        ends = {won: wins, Phrase("head_push"): having("gain", 0), Phrase("head_loss"): loses}
        one = plain_final(1)
        met = {total: table.mean(_dealer_has(total), one) for total in TOTALS}
        return [
            Panel(
                "results",
                {k: table.mean(of, one) for k, of in ends.items()},
                "chance",
                subject=[won],
            ),
            Panel("met", met, "chance", "dealer_final_axis", [0]),
        ]


class SantaEdo(Proverb):
    id, text, unit = "santa-edo", "三太を連れて江戸見物", "chance"
    english = "A three is hopeless"
    hopeless = 1 / 5

    def effect(self, table: Evidence) -> Quantity:
        return table.mean(wins, plain_final(3))

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        paying = [total for total in TOTALS if table.mean(gain, plain_final(total)).value > 0]
        finding = (
            Phrase("paying", totals=series(paying, "and")) if paying else Phrase("none_paying")
        )
        advice, lead = Phrase("advice", often=one_in(effect.value)), self.hopeless - effect.value
        return Ruling(holds_if(lead > TIE), [finding], advice, lead, self.hopeless)

    def panels(self, table: Evidence) -> list[Panel]:
        rows = {total: table.mean(wins, plain_final(total)) for total in TOTALS}
        return [Panel("winning", rows, "chance", "final_axis", [3], self.hopeless)]


class NanabuchiObake(GuessingProverb):
    id, text, unit = "nanabuchi-obake", "七ぶちお化け", "chance"
    english = "A drawn 7 is a ghost"

    def _effect(self, table: Evidence) -> Quantity:
        return table.mean(rises, having("player_third", 7))

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        rising = self._rising(table)
        chances = {card: each.value for card, each in rising.items() if card != 7}
        rival = min(chances, key=lambda card: np.nan_to_num(abs(chances[card] - 0.5), nan=1))
        lead = abs(chances[rival] - 0.5) - abs(effect.value - 0.5)
        theirs = compared(effect.value, chances[rival])[1]
        finding = Phrase("runner_up" if lead >= -TIE else "nearer", card=rival, chance=theirs)
        high, low = (
            share(table.mean(event, having("player_third", 7)).value)
            for event in (
                lambda hands: final_total(hands) >= 7,
                lambda hands: final_total(hands) <= 3,
            )
        )
        return Ruling(
            holds_if(lead >= -TIE),
            [finding],
            Phrase("advice", high=high, low=low),
            lead,
            0.5,
            rests_on=(rising[rival],),
            beside=Phrase("beside", card=rival, chance=theirs),
        )

    def panels(self, table: Evidence) -> list[Panel]:
        spread = {
            card: table.spread(final_total, having("player_third", card)) for card in CARD_VALUES
        }
        return [
            Panel("rising", self._rising(table), "chance", "drawn_axis", [7], 0.5),
            Panel("spread", spread, "total", "drawn_axis", [7]),
        ]

    def _rising(self, table: Evidence) -> dict[int, Quantity]:
        return {card: table.mean(rises, having("player_third", card)) for card in CARD_VALUES}


class HappiKurumaya(Proverb):
    id, text, unit = "happi-kurumaya", "法被車屋無法松", "chance"
    english = "8-1 fears nothing"
    fearless = 1 / 20

    def effect(self, table: Evidence) -> Quantity:
        return table.mean(loses, self._held)

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        beaten_by = self._beaten_by(table)
        finding, advice = Phrase("unbeaten"), Phrase("cannot_lose")
        if beaten_by:
            most = max(each.value for each in beaten_by.values())
            hands = [hand for hand, each in beaten_by.items() if each.value > most - TIE]
            finding = Phrase("beaten", hand=series(hands, "or"))
            advice = Phrase("advice", often=one_in(effect.value))
        lead = self.fearless - effect.value
        return Ruling(holds_if(lead > TIE), [finding], advice, lead, self.fearless)

    def panels(self, table: Evidence) -> list[Panel]:
        whole = Phrase("any_hand")
        rows = {whole: self.effect(table), **self._beaten_by(table)}
        return [Panel("losing", rows, "chance", subject=[whole], line=self.fearless)]

    def _held(self, hands: Hands) -> Mask:
        return np.asarray(
            ~_drew(hands) & np.isin(hands["field_card"], [8, 1]) & (hands["total"] == 9)
        )

    def _beaten_by(self, table: Evidence) -> dict[object, Quantity]:
        def losing_to(name: str) -> Column:
            return lambda hands: loses(hands) & (hands["dealer_special"] == name)

        labels = {PLAIN: Phrase("plain_hand")} | {
            name: special_label(name) for name in table.rules.special
        }
        chances = {label: table.mean(losing_to(name), self._held) for name, label in labels.items()}
        return {label: each for label, each in chances.items() if each.value > 0}


class MiseKabu(GuessingProverb):
    id, text = "mise-kabu", "見せカブ（表カブ）に目なし"
    english = "A nine for show is nothing"
    telling_findings = 1
    other_texts = ("見せカブに目なし", "表カブに目なし")

    def _effect(self, table: Evidence) -> Quantity:
        worth = self._worth(table)
        return worth["shown"] - worth["other"]

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        worth = {name: each.value for name, each in self._worth(table).items()}
        real, nines = (worth[name] - worth["other"] for name in ("real", "nines"))
        threshold = real / 10
        verdict = holds_if(effect.value < threshold - TIE)
        hands = {name: share(worth[name], signed=True) for name in ("shown", "other", "real")}
        findings = [Phrase("leads", **hands)]
        if not math.isnan(nines):
            findings.append(
                Phrase(
                    f"nines_{holds_if(nines < threshold - TIE)}", nines=share(nines, signed=True)
                )
            )
        advice = Phrase(f"advice_{verdict}", shown=share(worth["shown"], signed=True))
        return Ruling(
            verdict,
            findings,
            advice,
            threshold - effect.value,
            threshold,
            beside=Phrase("beside", real=share(real, signed=True)),
            beside_value=real,
        )

    def panels(self, table: Evidence) -> list[Panel]:
        rows = {Phrase(name): each for name, each in self._worth(table).items()}
        return [Panel("worth", rows, subject=list(rows)[:1])]

    def _worth(self, table: Evidence) -> dict[str, Quantity]:
        def shows_nine(hands: Hands) -> Mask:
            return np.asarray((hands["field_card"] + hands["player_third"]) % 10 == 9)

        kinds: dict[str, Column] = {
            "shown": lambda hands: _drew(hands) & shows_nine(hands),
            "real": plain_final(9),
            "other": lambda hands: _drew(hands) & ~shows_nine(hands),
            "nines": lambda hands: (hands["field_card"] == 9) & (hands["player_third"] == 9),
        }
        return {name: table.mean(gain, where) for name, where in kinds.items()}


class YamagoshiKabu(Proverb):
    id, text, unit = "yamagoshi-kabu", "山越しのカブ", "chance"
    english = "Nine over the mountain"

    def effect(self, table: Evidence) -> Quantity:
        return table.on_drawing(having("player_third", 9), either_order(9, 1))

    def ruling(self, table: Evidence, effect: Quantity) -> Ruling:
        finding = Phrase("overall", often=one_in(self._overall(table).value))
        advice = Phrase("advice", often=one_in(effect.value))
        # Where 9-1 is a special hand or may flee, it can be better not to draw at all.
        space, pair = table.space("player"), either_order(9, 1)
        if table.unsimulated.stand_minus_draw(table.free("player", pair)).value > TIE:
            advice = Phrase(
                "flee" if space.only_flees(pair) else "keep", often=one_in(effect.value)
            )
        return Ruling(NOT_A_CLAIM, [finding], advice, threshold=math.nan)

    def panels(self, table: Evidence) -> list[Panel]:
        pair = either_order(9, 1)
        cards = {card: table.on_drawing(having("player_third", card), pair) for card in CARD_VALUES}
        steps = {
            Phrase("dealt_pair"): table.mean(holding(pair)),
            Phrase("whole"): self._overall(table),
        }
        return [
            Panel("cards", cards, "chance", "drawn_axis", [9]),
            Panel("steps", steps, "chance", subject=list(steps)[1:]),
        ]

    def _overall(self, table: Evidence) -> Quantity:
        return table.mean(
            lambda hands: (hands["player_third"] == 9) & holding(either_order(9, 1))(hands)
        )


def _drew(hands: Hands) -> Mask:
    return hands["player_third"] > 0


def _dealer_has(total: int) -> Column:
    return lambda hands: (hands["dealer_final_total"] == total) & (hands["dealer_special"] == PLAIN)
