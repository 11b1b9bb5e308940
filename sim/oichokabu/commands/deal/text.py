"""One round told card by card, with the traditional names."""

from collections.abc import Iterable, Iterator

from oichokabu.game.cards import Cards
from oichokabu.game.hands import HandValue, Side, flees, forced_draw, hand_value
from oichokabu.game.state import State
from oichokabu.game.table import vacant_way
from oichokabu.output.names import bet_result, column_name, hand_name
from oichokabu.output.numbers import as_points
from oichokabu.output.setting import setting_lines
from oichokabu.output.text import Text
from oichokabu.strategy.seating import Seating


def narrate(played: State, seating: Seating, deck: Cards, seed: int, text: Text) -> str:
    teller = _Teller(played, seating, text)
    setting = [*setting_lines(seating, text), text("tell_deck", seed=seed, cards=_spaced(deck))]
    parts = setting, teller.opening(), teller.columns(), teller.dealer(), teller.showdown()
    return "\n\n".join("\n".join(lines) for lines in parts)


def _spaced(cards: Iterable[int]) -> str:
    return " ".join(map(str, cards))


class _Teller:
    def __init__(self, played: State, seating: Seating, text: Text) -> None:
        self.played, self.rules, self.names, self.text = played, seating.rules, seating.names, text
        self.backed = {each.bet.column for each in played.showdowns}

    def opening(self) -> Iterator[str]:
        played, text = self.played, self.text
        if played.burnt:
            yield text("tell_burn", cards=_spaced(played.burnt))
        yield text("tell_field", cards=_spaced(played.field))
        face = text(f"face_{self.rules.dealer.first_card}")
        yield text(
            "tell_dealer_first", position=self._position(), face=face, card=played.dealer_cards[0]
        )
        yield text("tell_bets" if played.wanted else "tell_no_bets")
        placed = {each.bet[:2]: each.bet.stake for each in played.showdowns}
        for seat, column, wanted in played.wanted:
            stake = placed.get((seat, column), 0)
            key = "tell_bet" if stake == wanted else "tell_bet_cut" if stake else "tell_bet_shut"
            where = self._column(column)
            yield "  " + text(key, seat=self.names[seat], column=where, stake=stake, wanted=wanted)
        if (
            len({bet.column for bet in played.wanted}) == len(played.field)
            and not self.rules.table.shared_columns
        ):
            late = self.names[played.wanted[-1].seat + 1 :]
            yield from ("  " + text("tell_no_column", seat=name) for name in late)

    def columns(self) -> Iterator[str]:
        played, text = self.played, self.text
        if played.second_cards:
            yield text(
                "tell_seconds_open" if self.rules.player.second_card == "open" else "tell_seconds"
            )
        for column, second in played.second_cards.items():
            hand = self._hand("player", (played.field[column - 1], second))
            line = text("tell_second", column=self._column(column), card=second, hand=hand)
            if column not in self.backed:
                face = "hidden" if vacant_way(self.rules) == "hidden" else "open"
                line = text(f"tell_vacant_{face}", line=line)
            yield "  " + line
        if played.decisions:
            yield text("tell_thirds")
        for each in played.decisions:
            key = "tell_decision" if each.column in self.backed else "tell_decision_vacant"
            action = self._action("player", each.cards)
            yield "  " + text(
                key, column=self._column(each.column), seat=self.names[each.seat], action=action
            )

    def dealer(self) -> Iterator[str]:
        cards, text = self.played.dealer_cards, self.text
        position = (
            self._position() if self.rules.dealer.second_card == "position" else text("from_top")
        )
        yield text(
            "tell_dealer_second",
            position=position,
            card=cards[1],
            hand=self._hand("dealer", cards[:2]),
        )
        yield text("tell_dealer", action=self._action("dealer", cards))

    def showdown(self) -> Iterator[str]:
        text = self.text
        if self.played.showdowns:
            yield text("tell_showdown")
        for each in self.played.showdowns:
            early = text("settled_early") * (each.dealer_cards != self.played.dealer_cards)
            yield "  " + text(
                "tell_result",
                seat=self.names[each.bet.seat],
                column=self._column(each.bet.column),
                hand=self._hand("player", each.cards, each.value),
                dealer=self._hand("dealer", each.dealer_cards, each.dealer_value),
                result=bet_result(each, self.rules, text) + early,
            )
        yield text("tell_dealer_net", points=as_points(self.played.nets[0], "+"))

    def _position(self) -> str:
        position = self.rules.deck.draw_from
        return self.text(
            "from_depth" if isinstance(position, int) else f"from_{position}", depth=position
        )

    def _column(self, number: int) -> str:
        return column_name(number, self.text)

    def _action(self, side: Side, cards: Cards) -> str:
        forced = forced_draw(self.rules, side, cards[:2]) is not None
        if len(cards) == 2 and flees(self.rules, hand_value(self.rules, side, cards)):
            return self.text("tell_flees")
        if len(cards) == 2:
            return self.text("tell_must_stand" if forced else "tell_stands")
        key = "tell_must_draw" if forced else "tell_draws"
        return self.text(key, card=cards[2], hand=self._hand(side, cards))

    def _hand(self, side: Side, cards: Cards, counted: HandValue | None = None) -> str:
        return hand_name(self.rules, side, cards, self.text, counted)
