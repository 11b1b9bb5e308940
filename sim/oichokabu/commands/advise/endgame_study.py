"""`advise` in a match: its options read, and its choices told."""

from collections import Counter

from oichokabu.commands.advise.study import Advice
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import Cards, check_copies
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import Listed, numbers
from oichokabu.output.document import Table, as_text, lines, opening
from oichokabu.output.names import column_name
from oichokabu.output.numbers import MISSING, percent, plus_minus
from oichokabu.output.setting import bet_words, rules_label
from oichokabu.output.text import Text
from oichokabu.solvers.endgame import Choice, endgame_choices
from oichokabu.solvers.solver import match_seatings
from oichokabu.solvers.to_win import is_unbounded, learners
from oichokabu.strategy.bets import BEST, BEST_FREE
from oichokabu.strategy.staking import TO_WIN, staking_rule
from oichokabu.table.endgame import (
    read_scores,
    read_start,
    seat_named,
    with_rounds_left,
)
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import ADVISE, ENDGAME


def endgame_study(
    options: Options,
    field: Listed,
    dealer_card: int | str | None,
    scores: Listed,
    deals: str | None,
    rounds_left: int | str | None,
    seat: str | None,
) -> Advice:
    if options.seats is not None and not scores and deals is None:
        raise InputError(say(ADVISE.limits["seats"]))
    if deals is None or rounds_left is None or seat is None:
        raise InputError(
            "an endgame needs --deals, --rounds-left and your --seat, beside --scores."
        )
    points, options = read_scores(scores), with_rounds_left(options, rounds_left)
    request = resolve_table(options, ENDGAME, scores=len(points))
    rules, start, own = (
        changed(request.rules, UNIFORM_DECK),
        read_start(request, points, deals),
        seat_named(request, "seat", seat),
    )
    assert start is not None
    cards, first = (
        numbers("field", field, 10) or rules.table.field,
        numbers("dealer_card", dealer_card, 10),
    )
    for fault, message in (
        (own == start.dealer, say("seat: the dealer has no bet to make. Name a player.")),
        (
            rules.match.chips and rules.match.chips + start.scores[own] < 1,
            say("seat: it has no chips to stake."),
        ),
        (
            len(cards) != rules.table.columns,
            say(
                "field: write all {columns} field cards, left to right.",
                columns=rules.table.columns,
            ),
        ),
        (
            rules.table.field not in ((), cards),
            say("field: it is fixed under these rules, and not so. Leave --field out."),
        ),
        (len(first) > 1, say("dealer_card: write one card.")),
        (
            rules.dealer.first_card == "open" and not first,
            say(
                "the dealer's first card is face up under these rules. Give it, as in "
                "--dealer-card 7."
            ),
        ),
    ):
        if fault:
            raise InputError(message)
    check_copies(Counter(cards + first))
    seats = [*request.seats]
    bet = seats[own].bet
    picks = bet in (BEST, BEST_FREE) if isinstance(bet, str) else bet.space and not bet.sets_stakes
    seats[own] = seats[own]._replace(staking=staking_rule(TO_WIN), bet=bet if picks else BEST)
    request = request._replace(rules=rules, seats=seats)
    learning, sampler = learners(request), Sampler.of(options, request)
    seatings = match_seatings(request, sampler.bars)
    found = list(endgame_choices(seatings, start, own, learning, cards, first, sampler))

    best, text = max(found, key=lambda each: each.chance.value), options.text
    doubt = 2**0.5 * best.chance.half_width
    close = [
        each
        for each in found
        if each is not best
        and not best.chance.value - each.chance.value > (doubt if doubt > 0 else 0)
    ]
    chance = plus_minus(best.chance.value, best.chance.half_width, signed=False)
    setting = [
        text("rules", rules=rules_label(rules, text)),
        text(
            "endgame_at",
            name=seats[own].name,
            dealer=seats[start.dealer].name,
            left=rules.match.rounds,
            scores=[f"{a.name} {b:,}" for a, b in zip(seats, start.scores, strict=True)],
        ),
        *(
            text("endgame_rival", name=each.name, bets=bet_words(seatings[at - 1].players[0]))
            for at, each in enumerate(seats)
            if at != own
        ),
    ]
    answer = [
        text(
            "endgame_stake" if best.stake else "endgame_pass",
            stake=best.stake,
            column=_named(best.column or 1, cards, text),
            chance=chance,
        ),
        *[text("endgame_close", count=len(close))] * bool(close),
    ]
    open_columns = {each.column for each in found}
    taken = [each for each in range(1, len(cards) + 1) if each not in open_columns]
    notes = [
        text("endgame_method", seed=sampler.seed),
        *[text("endgame_taken", columns=taken)] * bool(taken),
        *[text("plan_capped", most=max(each.stake for each in found))] * is_unbounded(rules),
    ]
    chances = [
        {"action": _action(each), "stake": each.stake, **each.chance.columns("win_share", "")}
        for each in found
    ]
    return Advice(
        advice=_action(best),
        stake=best.stake,
        tie=bool(close),
        flee=False,
        policy_draws=None,
        _story=as_text([*opening(answer, setting), _table(found, cards, text), *lines(*notes)]),
        _rows={"chances": chances},
        _rules=rules,
        _lang=text.lang,
    )


def _action(choice: Choice) -> str:
    return f"column:{choice.column}" if choice.column else "pass"


def _named(column: int, field: Cards, text: Text) -> str:
    return text("advice_column", column=column_name(column, text), card=field[column - 1])


def _table(found: list[Choice], field: Cards, text: Text) -> Table:
    columns = sorted({each.column for each in found if each.column})
    cells = {each[:2]: percent(each.chance.value, 0.001, signed=False, digits=1) for each in found}
    rows = [
        [
            f"{stake:,}",
            *(cells.get((column if stake else None, stake), MISSING) for column in columns),
        ]
        for stake in sorted({each.stake for each in found})
    ]
    return Table(
        text("endgame_table"),
        [text("head_stake"), *(_named(each, field, text) for each in columns)],
        rows,
    )
