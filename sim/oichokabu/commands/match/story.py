"""One match told round by round."""

from collections.abc import Iterable, Iterator, Sequence

from oichokabu.game.match import MatchRound, TurnedCard, players_round
from oichokabu.game.rules import Rules
from oichokabu.game.state import State
from oichokabu.output.names import bet_result, column_name, hand_name
from oichokabu.output.numbers import as_points
from oichokabu.output.text import Text


def tell_match(
    draws: Sequence[dict[int, TurnedCard]],
    rounds: Iterable[MatchRound],
    rules: Rules,
    names: Sequence[str],
    text: Text,
) -> str:
    lines = [*tell_draws(draws, rules, names, text)]
    for number, each in enumerate(rounds, 1):
        heading = tell_heading(number, names[each.dealer], each.played, text)
        lines += ["", heading, *tell_round(each, rules, names, text)]
    return "\n".join([*lines, *tell_ending(each, number, rules, names, text)])


def tell_draws(
    draws: Sequence[dict[int, TurnedCard]], rules: Rules, names: Sequence[str], text: Text
) -> Iterator[str]:
    for turn, cards in enumerate(draws):
        turned = [f"{names[seat]} {_card(card, rules, text)}" for seat, card in cards.items()]
        key = "story_draw_again" if turn else f"story_draw_{rules.match.first_dealer}"
        yield text(key, cards=turned)


def tell_heading(number: int, dealer: str, state: State, text: Text) -> str:
    return text("story_round", number=number, dealer=dealer, field=" ".join(map(str, state.field)))


def tell_round(told: MatchRound, rules: Rules, names: Sequence[str], text: Text) -> list[str]:
    return [f"  {line}" for line in _round(told, rules, names, text)]


def tell_ending(
    last: MatchRound, rounds: int, rules: Rules, names: Sequence[str], text: Text
) -> list[str]:
    best = max(last.scores)
    winners = [name for name, score in zip(names, last.scores, strict=True) if score == best]
    key = "story_winner" if len(winners) == 1 else "story_tie"
    early = ["", text("story_ends_early")] * (rounds < rules.match.rounds)
    return [*early, "", text(key, names=winners, points=as_points(best, "+"))]


def _card(card: TurnedCard, rules: Rules, text: Text) -> str:
    if rules.match.first_dealer != "lowest-month":
        return str(card.value)
    return text(f"month_card_{min(card.copy, 2)}", month=card.value)


def _round(told: MatchRound, rules: Rules, names: Sequence[str], text: Text) -> Iterator[str]:
    played = told.played
    players = [names[seat] for seat in players_round(told.dealer, len(names))]
    showdowns = {each.bet[:2]: each for each in played.showdowns}
    betting = {bet.seat for bet in played.wanted}
    yield from (
        text("story_no_bet", seat=name) for at, name in enumerate(players) if at not in betting
    )
    for seat, column, wanted in played.wanted:
        bet = {"seat": players[seat], "column": column_name(column, text), "wanted": wanted}
        if (shown := showdowns.get((seat, column))) is None:
            yield text("tell_bet_shut", **bet)
            continue
        staked = text(
            "tell_bet" if shown.bet.stake == wanted else "tell_bet_cut",
            stake=shown.bet.stake,
            **bet,
        )
        hand = hand_name(rules, "player", shown.cards, text, shown.value)
        early = text("settled_early") * (shown.dealer_cards != played.dealer_cards)
        yield (
            text("story_bet", bet=staked, hand=hand, result=bet_result(shown, rules, text)) + early
        )
    counted = next(
        (
            each.dealer_value
            for each in played.showdowns
            if each.dealer_cards == played.dealer_cards
        ),
        None,
    )
    hand = hand_name(rules, "dealer", played.dealer_cards, text, counted)
    yield text(
        "story_dealer", dealer=names[told.dealer], hand=hand, net=as_points(played.nets[0], "+")
    )
    yield text(
        "story_scores",
        scores=[
            f"{name} {as_points(score, '+')}"
            for name, score in zip(names, told.scores, strict=True)
        ],
    )
    if told.reason not in (None, "end"):
        yield text("story_passes", reason=text(f"reason_{told.reason}"))
