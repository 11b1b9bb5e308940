"""A review in words, for the terminal and for its page."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from oichokabu.commands.review.study import Review
from oichokabu.game.cards import total
from oichokabu.game.routine import UNIFORM
from oichokabu.output.document import (
    Block,
    Folded,
    Heading,
    Headlines,
    Items,
    Paragraph,
    Picture,
    Table,
)
from oichokabu.output.html import page
from oichokabu.output.names import special_name
from oichokabu.output.numbers import MISSING, share
from oichokabu.output.plain_words import policy_name, policy_words, rules_title
from oichokabu.output.setting import rules_label
from oichokabu.output.text import Phrase, Text
from oichokabu.recorded.rounds import is_dealer
from oichokabu.solvers.review.fairness import LEVEL, SMALL_CHEAT
from oichokabu.stats.estimate import proportion

_DEAREST, _ERRORS_SHOWN = 5, 10
_UNBROKEN_DASH = "–\u2060"
_STRONG_EVIDENCE = 0.001
# To redeal every loss once takes about a third of the stake. `detectable` is untried beyond that.
_CRUDEST_CHEAT = 0.35
_WORTH_TELLING = 0.25  # of the usual size of luck


def tell(review: Review, text: Text) -> Iterator[Block]:
    text = Text(text.lang, "review")
    yield from _opening(review, text)
    yield Paragraph(text("rules", rules=rules_label(review.rules, text, brief=True)))
    yield from _body(review, text, on_page=False)


def review_page(review: Review, text: Text) -> bytes:
    text = Text(text.lang, "review")
    title = text("title", rules=rules_title(review.rules, text))
    return page(title, "", [*_opening(review, text)], [*_body(review, text, on_page=True)], text)


def amount(points: float, review: Review, sign: str = "+") -> str:
    """To the same decimals everywhere in one review: about a hundredth of a usual stake."""
    decimals = (
        2 if review.staked < 10 * review.bets else 1 if review.staked < 100 * review.bets else 0
    )
    return f"{points:{sign}z,.{decimals}f}"


def mistake_words(choice: Any, text: Text) -> str:
    """Of a row of `decisions`."""
    cards = choice.cards.split()
    if choice.kind == "column":
        chose, better = (
            int(each.removeprefix("column:")) for each in (choice.chose, choice.better)
        )
        backed = {"card": cards[chose - 1], "better": cards[better - 1], "column": better}
        return text("review.wrong_column", field=choice.cards, **backed)
    hand = {"hand": "-".join(cards), "total": total(list(map(int, cards)))}
    return text(f"review.wrong_{choice.kind}_{choice.chose}", **hand)


def _opening(review: Review, text: Text) -> Iterator[Block]:
    record, points = review._record, partial(amount, review=review)
    if record.other_seats or is_dealer(review.seat):
        own = len(set(record.bets.round[record.bets.side != 0].tolist()))
        said = [text("whose", seat=review.seat or text("unnamed"), own=own, rounds=review.rounds)]
        others = record.other_seats[:_ERRORS_SHOWN]
        yield Paragraph(text.joined(said + [text("other_seats", seats=others)] * bool(others)))
    if review.bets:
        sums = {"rounds": review.rounds, "staked": f"{review.staked:,.15g}"}
        yield Headlines(
            [
                (text("net"), points(review.net), text("net_means", **sums)),
                (text("expected"), points(review.expected), text("expected_means")),
                (text("mistakes"), points(-review.mistakes), text("mistakes_means")),
                (text("luck"), points(review.luck), _luck_words(review, text)),
            ]
        )
        yield Paragraph(text("adds_up"))
    else:
        yield Paragraph(text("no_bets", rounds=review.rounds), strong=True)
    if record.problems:
        wrong = len({(each.round, each.line) for each in record.problems})
        yield Paragraph(text("has_errors", count=wrong, left_out=record.left_out), strong=True)


def _luck_words(review: Review, text: Text) -> str:
    words = [text("luck_means", sd=amount(review.luck_sd, review, ""))]
    if review.of_which_mispaid:
        words.append(text("luck_mispaid", points=amount(review.of_which_mispaid, review)))
    if abs(review.of_which_dealers_draws) > _WORTH_TELLING * review.luck_sd:
        words.append(text("luck_dealer", points=amount(review.of_which_dealers_draws, review)))
    return text.joined(words)


def _body(review: Review, text: Text, *, on_page: bool) -> Iterator[Block]:
    yield from _errors(review, text, on_page)
    if review.bets:
        yield from _mistakes(review, text, on_page)
    if review._habits.verdict != "unseen" or review.bets:
        yield from _habits(review, text, on_page)
    if not math.isnan(review.fairness_p):
        yield from _fairness(review, text)


def _errors(review: Review, text: Text, on_page: bool) -> Iterator[Block]:
    if not (problems := review._record.problems):
        return
    yield Heading(text("errors"), "errors")
    if why := review._record.explanation:
        key = "explains_most" if why.unexplained else "explains"
        yield Paragraph(text(key, option=why.option, left=why.unexplained), strong=True)
    shown = problems[: _ERRORS_SHOWN * (10 if on_page else 1)]
    yield Items(
        [
            text(
                "error_left_out" if each.kind in ("unreadable", "impossible") else "error",
                round=each.round,
                line=each.line,
                what=each.what,
            )
            for each in shown
        ]
    )
    if len(problems) > len(shown):
        yield Paragraph(text("more_errors", count=len(problems) - len(shown)))


def _mistakes(review: Review, text: Text, on_page: bool) -> Iterator[Block]:
    choices, points = review.decisions, partial(amount, review=review, sign="")
    wrong = choices[choices["cost"] > 1e-9]
    dearest: Iterator[Any] = wrong.nlargest(_DEAREST, "cost").itertuples()
    yield Heading(text("mistakes_heading"), "mistakes")
    if on_page:
        from oichokabu.output.style import png_bytes  # matplotlib is slow to load

        drawn = png_bytes(review._drawings()["running"])
        yield Picture("running.png", text("figure_words"), drawn)
    if wrong.empty:
        yield Paragraph(text("no_mistakes", count=len(choices)))
    else:
        parts = {
            "columns": review.of_which_columns,
            "draws": review.mistakes - review.of_which_columns,
        }
        summed = text("mistakes_summed", wrong=len(wrong), count=len(choices))
        split = text("mistakes_split", **{name: points(each) for name, each in parts.items()})
        yield Paragraph(
            text.joined([summed, *[split] * bool(review.of_which_columns), text("dearest")])
        )
        yield Items(
            [
                text(
                    "mistake",
                    round=each.round,
                    what=mistake_words(each, text),
                    cost=points(each.cost),
                )
                for each in dearest
            ]
        )
        if len(wrong) > _DEAREST:
            yield _recurring(wrong, review, text)
    named = policy_words if on_page else policy_name
    record, notes = review._record, []
    if (own := record.bets.side > 0).any():
        dealers = list(map(named, review._dealers))
        notes.append(text(f"priced_{review._basis}", dealer=dealers))
        if fieldless := int((record.field[record.bets.round[own], 0] == 0).sum()):
            notes.append(text("no_field", count=fieldless))
    if record.dealt.any():
        notes.append(text("priced_dealing", player=list(map(named, review._players))))
    yield Paragraph(text.joined(notes))


def _recurring(wrong: pd.DataFrame, review: Review, text: Text) -> Table:
    def habit(kind: str, cards: str, chose: str, better: str) -> tuple[str, int]:
        held = list(map(int, cards.split()))
        if kind == "column":
            return "habit_column", held[int(better.removeprefix("column:")) - 1]
        return f"habit_{kind}_{chose}", total(held)

    keys = pd.Series(
        map(habit, *(wrong[k] for k in ("kind", "cards", "chose", "better"))), wrong.index
    )
    sums = wrong["cost"].groupby(keys).agg(["size", "sum"]).nlargest(_DEAREST, "sum")
    rows = [
        [text(key, number=number), f"{times:,.0f}", amount(cost, review, "")]
        for (key, number), (times, cost) in zip(sums.index, sums.to_numpy(), strict=True)
    ]
    heads = [text(f"head_{name}") for name in ("mistake", "times", "cost")]
    return Table(text("recurring"), heads, rows, words=1, file="decisions.csv")


def _habits(review: Review, text: Text, on_page: bool) -> Iterator[Block]:
    habits, named = review._habits, policy_words if on_page else policy_name
    own = review.bets and not (review._record.bets.side > 0).any()
    yield Heading(text("own_habits" if own else "habits"), "habits")
    said = {"count": habits.choices, "fitting": habits.choices - habits.misses}
    rule = {"rule": named(review.dealer_rule)} if review.dealer_rule else {}
    yield Paragraph(text(f"rule_{habits.verdict}", **said, **rule), strong=True)
    if habits.verdict == "unseen":
        return
    if habits.verdict == "fits":
        yield Paragraph(
            text("rule_doubt", share=share(proportion(habits.misses, habits.choices)[3]))
        )
    if math.isnan(gain := review.best_reply_gain):
        yield Paragraph(text("gain_unknown"))
    elif habits.rule:
        yield Paragraph(text("gain_exact", gain=share(gain)))
    else:
        bounds = {k: share(getattr(habits.gain, k), signed=True) for k in ("value", "low", "high")}
        yield Paragraph(text("gain_estimated", **bounds))
    if habits.choices:
        yield _shares(review.dealer_habits, text, _UNBROKEN_DASH if on_page else "–")


def _shares(habits: pd.DataFrame, text: Text, dash: str) -> Table:
    rows: dict[str, dict[str, str]] = {}
    for each in habits.to_dict("records"):
        hand = (
            str(each["total"]) if pd.isna(each["special"]) else special_name(each["special"], text)
        )
        interval = f"{100 * each['share_low']:.0f}{dash}{each['share_high']:.0%}"
        rows.setdefault(hand, {})[each["player"]] = (
            f"{each['drew']:,}/{each['choices']:,} ({interval})"
        )
    heads = [text(f"head_{name}") for name in ("dealers_total", "player_stood", "player_drew")]
    cells = [
        [hand, *(row.get(k, MISSING) for k in ("stood", "drew"))] for hand, row in rows.items()
    ]
    return Table(text("shares"), heads, cells, words=1, file="dealer_habits.csv")


def _fairness(review: Review, text: Text) -> Iterator[Block]:
    p, tests = review.fairness_p, review.fairness_tests.dropna().set_index("test")["p"]
    yield Heading(text("fairness"), "fairness")
    verdict = "strong" if p < _STRONG_EVIDENCE else "doubtful" if p < LEVEL else "no_sign"
    yield Paragraph(text(f"fair_{verdict}", p=_chance(p, text)), strong=True)
    if p < LEVEL:
        yield Paragraph(text("fair_where", what=Phrase(f"review.test_{tests.idxmin()}")))
    if review.rounds_needed is not None:
        key = "blind_to_all" if review.detectable > _CRUDEST_CHEAT else "blind_below"
        needed = int(float(f"{review.rounds_needed:.2g}"))
        could = text(key, share=f"{review.detectable:.{int(review.detectable < 0.1)}%}")
        yield Paragraph(text.joined([could, text("needed", small=SMALL_CHEAT, rounds=needed)]))
    unseen = [text("blind_always")]
    unseen += [text("left_out_as_won")] * bool(review._record.left_out)
    unseen += [text("hand_shuffled")] * (review.rules.deck.shuffle != UNIFORM)
    yield Paragraph(text.joined(unseen))
    rows = [[text(f"test_{name}"), _chance(each, text)] for name, each in tests.items()]
    table = Table(text("tests_title"), [text("head_test"), text("head_chance")], rows, words=1)
    yield Folded(text("tests"), [table._replace(file="fairness_tests.csv")])


def _chance(p: float, text: Text) -> str:
    """Rounded up, since it is a bound."""
    if p < 1e-6:
        return text("one_in_a_million")
    decimals = max(math.ceil(-math.log10(p)) - 1, 0)
    return f"{math.ceil(p * 10 ** (decimals + 2)) / 10**decimals:.{decimals}f}%"
