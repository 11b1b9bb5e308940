"""What he is told and asked. It shows only what `game.observation` lets his seat see."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from oichokabu.commands.match.story import tell_draws, tell_ending, tell_heading, tell_round
from oichokabu.commands.review.text import mistake_words
from oichokabu.game.hands import Side, flees, hand_value
from oichokabu.game.match import MatchRound, TurnedCard, players_round
from oichokabu.game.observation import burnt_seen, observation
from oichokabu.game.rules import Rules
from oichokabu.game.state import Action, Phase, State
from oichokabu.inputs.errors import InputError, shown
from oichokabu.inputs.typed import keyword, whole_number
from oichokabu.output.names import column_name, hand_name
from oichokabu.output.numbers import share
from oichokabu.output.plain_words import policy_name
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Text, series
from oichokabu.recorded.cells import RoundError, columns_in
from oichokabu.strategy.charts.cells import chance, is_choice_word
from oichokabu.strategy.seating import Seating

Answer = TypeVar("Answer")

_QUIT = ("q", "quit", "exit", "終了", "おわり", "終わり")
_PASS = ("p", "pass", "0", "パス", "見送り", "見", "降りる")


class Dialogue:
    def __init__(self, rules: Rules, names: Sequence[str], own: int, text: Text) -> None:
        self._rules, self._text, self.lang = rules, Text(text.lang, "play"), text.lang
        self._names = [
            self._text("you", name=each) if at == own else each for at, each in enumerate(names)
        ]
        self._own, self._stake = own, 0

    def welcome(self, seatings: Sequence[Seating], seed: int) -> None:
        text, others = self._text, players_round(self._own, len(seatings))
        self._say(text("rules", rules=rules_label(self._rules, text)))
        for seat, player in zip(others, seatings[self._own].players, strict=True):
            policies = {"player": player.draw.label, "dealer": seatings[seat].dealer.label}
            self._say(
                text(
                    "computer",
                    name=self._names[seat],
                    **{k: policy_name(each) for k, each in policies.items()},
                )
            )
        self._say(text("welcome", name=self._names[self._own], seed=seed), text("how_to"), "")

    def first_dealer(self, draws: Sequence[dict[int, TurnedCard]]) -> None:
        self._say(*tell_draws(draws, self._rules, self._names, self._text))

    def opening(self, number: int, dealer: int, state: State, place: int) -> None:
        self._say("", tell_heading(number, self._names[dealer], state, self._text))
        if burnt := burnt_seen(state, place):
            self._say("  " + self._text("tell_burn", cards=" ".join(map(str, burnt))))
        if self._rules.dealer.first_card == "open":
            self._say("  " + self._text("dealer_shows", card=state.dealer_cards[0]))

    def ask(self, state: State, dealer: int, usual_stake: int) -> Action:
        players = [self._names[each] for each in players_round(dealer, len(self._names))]
        if state.phase is Phase.BET:
            self._say(*self._bets(state, players))
            return self._bet(state, self._stake or usual_stake)
        if not state.facing or state.facing[0] == state.bets[0]:
            self._say(*self._table(state, players))
        return self._draw(state, players)

    def hint(self, choice: Any) -> None:
        """Of a row of a review's `decisions`."""
        if choice.cost < 1e-9:
            self._say("  " + self._text("right"))
            return
        cost = {"cost": f"{choice.cost:,.2f}", "share": share(choice.cost / choice.stake)}
        self._say("  " + self._text("wrong", what=mistake_words(choice, self._text), **cost))

    def showdown(self, told: MatchRound) -> None:
        self._say(
            self._text("tell_showdown"), *tell_round(told, self._rules, self._names, self._text)
        )

    def shuffled(self) -> None:
        if self._rules.deck.played_on:
            self._say("  " + self._text("shuffled"))

    def ending(self, last: MatchRound, rounds: int) -> None:
        self._say(*tell_ending(last, rounds, self._rules, self._names, self._text), "")

    def left(self, rounds: int) -> None:
        self._say("", self._text("left", rounds=rounds), "")

    def _bets(self, state: State, players: Sequence[str]) -> list[str]:
        return [
            "  "
            + self._text(
                "tell_bet", seat=players[seat], stake=stake, column=column_name(column, self._text)
            )
            for seat, column, stake in state.bets
        ]

    def _table(self, state: State, players: Sequence[str]) -> list[str]:
        """A line for each column that has a bet, or a card that he may see."""
        seen, lines = observation(state, state.place), []
        for column, (first, second) in enumerate(zip(state.field, seen["seconds"], strict=True), 1):
            bets = [each for each in state.bets if each.column == column]
            decided = [each for each in state.decisions if each.column == column]
            if not (bets or second):
                continue
            stakes = [
                self._text("staked", name=players[each.seat], stake=each.stake) for each in bets
            ]
            draws = [
                self._text(
                    "drew" if each.cards[2:] else "stood",
                    name=players[each.seat],
                    card=each.cards[-1] * bool(each.cards[2:]),
                )
                for each in decided
            ]
            name = column_name(column, self._text)
            about = (stakes or [self._text("vacant")]) + draws
            lines.append(
                "  "
                + self._text(
                    "column_cards", column=name, first=first, second=second or "?", about=about
                )
            )
        return lines

    def _bet(self, state: State, usual: int) -> Action:
        text, allowed = self._text, state.allowed
        left = observation(state, state.place)["limit_left"]
        if not (allowed.columns and left):
            self._say("  " + text("shut_out" if allowed.columns else "no_column"))
            return {} if allowed.decline else {allowed.columns[0]: allowed.stakes[0]}
        chips = [] if state.chips is None else [state.chips[state.place - 1]]
        least = allowed.stakes[0]
        most = max(min(allowed.stakes[-1], left, *chips), least)
        usual = min(max(usual, least), most)

        def stake(answer: str) -> int:
            if answer in _PASS and allowed.decline:
                return 0
            return whole_number(answer or usual, least, most)

        def column(answer: str) -> tuple[int, int | None]:
            """A stake may follow it on the same line."""
            if answer in _PASS and allowed.decline:
                return 0, 0
            first, *more = re.split(r"\s+", answer, maxsplit=1)
            if (
                len(found := columns_in("column", first, len(state.field))) != 1
                or found[0] not in allowed.columns
            ):
                raise InputError(answer)
            return found[0], stake(*more) if more else None

        columns = [
            text("column_card", column=each, card=state.field[each - 1]) for each in allowed.columns
        ]
        question = text(
            "which_or_pass" if allowed.decline else "which", columns=series(columns, "or")
        )
        backed, points = self._asked(question, column)
        if not backed:
            return {}
        if points is None:
            question = text("how_much", least=least, most=most, usual=usual)
            points = self._asked(question, stake) if least < most else least
        self._stake = points or self._stake
        return {backed: points} if points else {}

    def _draw(self, state: State, players: Sequence[str]) -> bool:
        text, rules = self._text, self._rules
        side: Side = "player" if state.place else "dealer"
        cards = state.pair if state.place else state.dealer_cards
        fled = flees(rules, hand_value(rules, side, cards))
        question = text(
            "draw_or_flee" if fled else "draw_or_stand", hand=hand_name(rules, side, cards, text)
        )
        if len(state.facing) < len(state.bets) and state.facing:
            seat, column, _ = state.facing[0]
            question = text("against", name=players[seat], column=column, question=question)

        def draws(answer: str) -> bool:
            if not is_choice_word(answer):
                raise InputError(answer)
            return chance(answer) > 0

        return self._asked(question, draws)

    def _asked(self, question: str, read: Callable[[str], Answer]) -> Answer:
        while True:
            self._say(question)
            try:
                if (answer := keyword(input()).lstrip("\ufeff")) in _QUIT:
                    raise EOFError
                return read(answer)
            except (InputError, RoundError):
                self._say("  " + self._text("again", answer=shown(answer)))
            except UnicodeError:
                self._say("  " + self._text("again", answer="?"))

    def _say(self, *lines: str) -> None:
        for each in lines:
            print(each, flush=True)
