"""What was played, in words, so that no figure travels without it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from oichokabu.game.routine import UNIFORM
from oichokabu.game.rulebook import nearest_preset
from oichokabu.game.rules import DeckRules, Rules
from oichokabu.output.numbers import exact_percent, plus_minus
from oichokabu.output.plain_words import policy_name
from oichokabu.output.text import Phrase, Text, series
from oichokabu.strategy.draw import TABLE_EQUILIBRIUM
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.seating import SeatedPlayer, Seating
from oichokabu.strategy.staking import FLAT

if TYPE_CHECKING:
    import pandas as pd

_CHANGES_IN_BRIEF = 3


def rules_label(rules: Rules, text: Text, *, brief: bool = False) -> str:
    """The rules' name, and how they differ from the nearest preset."""
    base, changes = nearest_preset(rules)
    if brief and len(changes) > _CHANGES_IN_BRIEF:
        changes = [text("changes", count=len(changes))]
    label = (
        text("rules_changed", base=base, changes=text("comma").join(changes)) if changes else base
    )
    return label if rules.name == base else text("rules_named", name=rules.name, rules=label)


def setting_lines(seating: Seating, text: Text, *, brief: bool = False) -> list[str]:
    """The rules, then the seats, then the dealer."""
    seats = [
        text("seat", name=each.name, player=policy_name(each.draw.label), bets=bet_words(each))
        + _cut_note(seating, seat, text)
        for seat, each in enumerate(seating.players)
    ]
    return [
        text("rules", rules=rules_label(seating.rules, text, brief=brief)),
        *([text("seats", count=len(seats))] if brief and len(seats) > 1 else seats),
        text("dealer", dealer=policy_name(seating.dealer.label)),
    ]


def turn_lines(seats: Iterable[tuple[Seating, Seating]], text: Text) -> list[str]:
    """Of seats that take turns, given the table when each bets first and when it deals."""
    return [
        text(
            "match_seat",
            name=player.name,
            bets=bet_words(player),
            player=policy_name(player.draw.label),
            dealer=policy_name(dealing.dealer.label),
        )
        for betting, dealing in seats
        for player in betting.players[:1]
    ]


def bet_words(player: SeatedPlayer) -> Phrase:
    """Its bet rule and its stakes. A flat multiple is already in any stake that is shown."""
    stake, staking, by_rule = player.usual_stake, player.staking, player.bet.sets_stakes
    key = "bets_by_rule" if by_rule else "bets_by_staking" if stake is None else "bets_with_stake"
    bets = Phrase(key, bet=policy_name(player.bet.label, "bets"), stake=stake)
    if staking == FLAT or (staking.kind == FLAT.kind and not by_rule):
        return bets
    return Phrase("seat_staking", bets=bets, staking=staking.label)


def _cut_note(seating: Seating, seat: int, text: Text) -> str:
    """Say where the limit keeps a seat from staking what its line says."""
    if seating.bets_in_play:
        return ""
    placed, wanted = (
        {tuple(bet for bet in book if bet.seat == seat) for book in books}
        for books in (seating.books, [each.values() for each in seating.wanted_books])
    )
    if not any(wanted) and not seating.rules.table.shared_columns and seat:
        return text("seat_no_column")
    own = seating.players[seat].bet.blind_columns
    if (
        own
        and not seating.rules.table.shared_columns
        and any(
            not {bet.column for bet in each} <= {*own}
            or (len(each) < len(own) and seating.players[seat].prices is None)
            for each in wanted
        )
    ):
        return text("seat_moved") + ("" if placed == wanted else text("seat_cut"))
    return "" if placed == wanted else text("seat_cut" if any(placed) else "seat_shut_out")


def caveats(seating: Seating, text: Text) -> list[str]:
    return shared_caveats([seating], text)


def shared_caveats(seatings: Sequence[Seating], text: Text, *, apart: bool = False) -> list[str]:
    """Of a match, with a seating for each who deals; or of tables that are played `apart`."""
    own = [line for each in seatings for line in _policy_caveats(each, text)]
    shuffles = [line for each in seatings for line in shuffle_caveats(each.rules.deck, text)]
    return list(dict.fromkeys([*own, *who_counts(seatings, text, apart=apart), *shuffles]))


def _policy_caveats(seating: Seating, text: Text) -> list[str]:
    policies = [seating.dealer, *(each.draw for each in seating.players)]
    solved = any(each.solved not in ("", TABLE_EQUILIBRIUM) for each in policies)
    lines = (
        [text("solved_for_one_bet")]
        if solved
        and max(map(len, seating.books)) > 1
        and (len(seating.players) > 1 or not seating.bets_in_play)
        else []
    )
    if seating.rules.table.field and edge_key(seating) == "edge_columns":
        lines.append(text("fixed_field"))
    valued = (
        each for each in seating.players if each.bet.solved or each.staking.at_the_start.by_worth
    )
    if any(each.draw.function or seating.dealer.function for each in valued):
        lines.append(text("valued_at_equilibrium"))
    if any(_counts_against_no_table(each.draw, seating.dealer) for each in seating.players):
        lines.append(text("counts_against_equilibrium"))
    for name, learnt in seating.learnt.items():
        who = Phrase("the_dealer") if name is None else Phrase("learner", name=name)
        against = list(map(policy_name, learnt.against))
        gain = plus_minus(learnt.gain, learnt.half_width)
        lines.append(
            text("learnt_reply", who=who, against=against, gain=gain, rounds=learnt.rounds)
        )
    return lines


def _counts_against_no_table(player: DrawPolicy, dealer: DrawPolicy) -> bool:
    either_counts = player.weights is not None or dealer.weights is not None
    return either_counts and all(each.is_live or each.learnt for each in (player, dealer))


def who_counts(seatings: Sequence[Seating], text: Text, *, apart: bool = False) -> list[str]:
    """Nothing, if the deck is fresh and nobody does."""
    names = dict.fromkeys(p.name for each in seatings for p in each.players if p.counts)
    who = [Phrase("counter_named", name=name) for name in names]
    who += [Phrase("counter_dealer")] * any(each.dealer.weights is not None for each in seatings)
    played_on = any(each.rules.deck.played_on for each in seatings)
    asked = any(each.functions for each in seatings)
    if not who:
        return [text("functions_may_count" if asked else "nobody_counts")] * played_on
    said = [Phrase("counted_by" if played_on else "counted_fresh", who=series(who, "and"))]
    said = [Phrase("counted_where_named")] if apart else said
    return [text.joined(said + [Phrase("functions_may_too")] * asked)]


def shuffle_caveats(deck: DeckRules, text: Text) -> list[str]:
    return [text("shuffles_assumed")] * (deck.shuffle != UNIFORM)


def caption_lines(seating: Seating, text: Text) -> list[str]:
    return [*setting_lines(seating, text, brief=True), *who_counts([seating], text)]


def edge_kind(seating: Seating, only: int | None = None) -> str:
    """Which house edge a table has, or `only` one seat. A seat that never bets does not count."""
    betting = (
        {*range(len(seating.players))}
        if seating.bets_may_drop_out
        else {bet.seat for book in seating.books for bet in book}
    )
    seats = betting if only is None else {only}
    blind = {_is_blind(seating, {seat}) for seat in seats}
    if seating.rules.table.field and seats and _is_blind(seating, seats):
        return "blind"
    return "mixed" if len(blind) == 2 else "blind" if True in blind else "picked"


def _is_blind(seating: Seating, seats: set[int]) -> bool:
    """The cards of a fixed field are known, so there it takes equal stakes on every column."""
    if not names_columns(seating, seats):
        return False
    if not seating.rules.table.field:
        return True
    columns = range(1, seating.rules.table.columns + 1)
    for book in seating.books:
        own = [bet for bet in book if bet.seat in seats]
        if len({sum(bet.stake for bet in own if bet.column == each) for each in columns}) > 1:
            return False
    return True


def names_columns(seating: Seating, seats: Iterable[int] | None = None) -> bool:
    """Whether these seats, or all, back the same columns with the same stakes in every round."""
    players = seating.players if seats is None else [seating.players[each] for each in seats]
    return all(each.bet.blind_columns and each.prices is None for each in players)


def kind_in_words(seating: Seating, only: int | None = None) -> str:
    """`edge_kind`, but `staked` where it is the stakes and not only the columns that are picked."""
    players = seating.players if only is None else [seating.players[only]]
    staked = any(each.staking.at_the_start.by_cards or each.bet.sets_stakes for each in players)
    return "staked" if staked else edge_kind(seating, only)


def edge_key(seating: Seating) -> str:
    """Of the words that say which house edge a figure is."""
    kind = kind_in_words(seating)
    if kind == "picked" and any(each.counts for each in seating.players):
        return "edge_counted"
    chosen = kind in ("picked", "mixed") and names_columns(seating)
    return "edge_columns" if chosen else f"edge_{kind}"


def policy_label(policy: object) -> str:
    """Of a table, or of a name that is still to be solved."""
    return str(getattr(policy, "label", policy))


def edge_lines(ev_blind: float, ev_best_column: float, text: Text) -> list[str]:
    return [
        text("edge_blind", edge=exact_percent(-ev_blind)),
        text("edge_best", edge=exact_percent(-ev_best_column)),
        text("edges_exact"),
    ]


def seat_lines(edges: "pd.DataFrame | None", text: Text) -> list[str]:
    """Each seat's edge at a table of several, which differs from the table's."""
    if edges is None:
        return []
    each = [
        f"{name} {plus_minus(row['house_edge'], row['ev_high'] - row['ev'])}"
        for name, row in edges.iterrows()
    ]
    return [text("seat_edges", edges=each)]
