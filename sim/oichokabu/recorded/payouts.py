"""What the rules pay on each recorded bet, and what would explain the bets that got otherwise."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from oichokabu.game.cards import Cards
from oichokabu.game.hands import HUNDREDTHS, as_counted, hand_value, payoff
from oichokabu.game.rulebook import PRESETS, as_texts, changed, preset
from oichokabu.game.rules import SPECIAL_TIES, TIES, Rules
from oichokabu.inputs.errors import InputError, warn
from oichokabu.inputs.sheets.sheet import lines_named
from oichokabu.output.numbers import as_points
from oichokabu.output.text import Phrase
from oichokabu.recorded.rounds import Problem, RecordedBet, RecordedRound

_HALF_A_HUNDREDTH = 0.00501
# A column of nets is read in another way only if that fits nearly all of them.
_NEARLY_ALL = 0.8


class Explanation(NamedTuple):
    """The option that gives other rules, under which so many payouts are still `unexplained`."""

    option: str
    unexplained: int


class _Paid(NamedTuple):
    hand: Cards
    dealer: Cards
    all_hands: tuple[Cards, ...]
    stake: float
    net: float


class _Payer:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._value = rules, cache(partial(hand_value, rules))

    def due(self, hand: Cards, dealer: Cards, all_hands: Sequence[Cards]) -> float:
        """On a point."""
        at_table = [self._value("player", each) for each in all_hands]
        values = self._value("player", hand), self._value("dealer", dealer)
        return payoff(self._rules, *as_counted(self._rules, *values, at_table)) / HUNDREDTHS

    def fits(self, paid: _Paid) -> bool:
        return _is_right(paid.net, paid.stake * self.due(*paid[:3]))


def settle(
    rounds: Sequence[RecordedRound], rules: Rules
) -> tuple[list[Problem], Explanation | None]:
    """Fill in each bet's `due`, and any stake or net that it lacks."""
    payer = _Payer(rules)
    for played in rounds:
        hands = [bet.hand for bet in played.bets]
        for bet in played.bets:
            bet.due = payer.due(bet.hand, bet.dealer, hands)
    bets = [bet for played in rounds for bet in played.bets]
    _read_nets_as_meant(bets)
    _fill_in_stakes(bets)
    problems, cases = [], Counter[_Paid]()
    for played in rounds:
        written = [bet.net is not None for bet in played.bets]
        _fill_in_nets(played)
        all_hands = tuple(bet.hand for bet in played.bets)
        for bet, is_written in zip(played.bets, written, strict=True):
            assert bet.stake is not None and bet.net is not None  # noqa: PT018
            if wrong := not _is_right(bet.net, bet.stake * bet.due):
                problems.append(Problem(played.label, bet.line, "payout", _mispaid(bet)))
            if is_written or wrong:
                cases[_Paid(bet.hand, bet.dealer, all_hands, bet.stake, bet.net)] += 1
    return problems, _explanation(cases, rules) if problems else None


def _is_right(net: float, due: float) -> bool:
    return abs(net - due) < _HALF_A_HUNDREDTH


def _read_nets_as_meant(bets: Sequence[RecordedBet]) -> None:
    def fitting(some: Sequence[RecordedBet], sign: int = 1, stakes: int = 0) -> float:
        right = [
            _is_right(sign * bet.net - stakes * bet.stake, bet.stake * bet.due)
            for bet in some
            if bet.net is not None and bet.stake
        ]
        return sum(right) / len(right) if len(right) > 2 else 0.0

    faced = [bet for bet in bets if bet.against_keeper]
    if fitting(faced, sign=-1) > max(_NEARLY_ALL, fitting(faced)):
        warn("in the dealer's rows, the nets are the players' and not his. They are read so.")
        for bet in faced:
            bet.net = bet.net and -bet.net
    if _are_running_totals(bets):
        warn("the nets are running totals. Each round's is the change from the row before.")
        for before, bet in reversed([*pairwise(bets)]):
            bet.net = (bet.net or 0) - (before.net or 0)
        bets[0].net = None  # the total may have started from anything
    if fitting(bets, stakes=1) > _NEARLY_ALL:
        warn("the nets are what was handed back, the stake included. Each stake is taken off.")
        for bet in bets:
            bet.net = None if bet.net is None or bet.stake is None else bet.net - bet.stake


def _are_running_totals(bets: Sequence[RecordedBet]) -> bool:
    if any(bet.net is None or bet.against_keeper for bet in bets):
        return False
    steps = [
        (bet.net or 0, before.net or 0, (bet.stake or 0) * bet.due)
        for before, bet in pairwise(bets)
    ]
    as_totals = sum(_is_right(net - before, due) for net, before, due in steps)
    as_nets = sum(_is_right(net, due) for net, _, due in steps)
    return len(steps) > 2 and as_totals > max(_NEARLY_ALL * len(steps), as_nets)


def _fill_in_stakes(bets: Sequence[RecordedBet]) -> None:
    missing = [bet for bet in bets if bet.stake is None]
    for bet in missing:
        bet.stake = abs(bet.net / bet.due) if bet.net and bet.due else None
    latest = {bet.seat: bet.stake for bet in reversed(bets) if bet.stake}
    if missing and latest:
        warn(
            "{lines} has no stake. It is worked out from the net, or else is that seat's last.",
            lines=lines_named({bet.line for bet in missing}),
        )
    for bet in bets:
        bet.stake = latest.get(bet.seat, 1.0) if bet.stake is None else bet.stake
        latest[bet.seat] = bet.stake or latest.get(bet.seat, 1.0)


def _fill_in_nets(played: RecordedRound) -> None:
    """A dealer's net for the whole round is at odds with the first bet, if it is with any."""
    nets = [(bet.stake or 0) * bet.due if bet.net is None else bet.net for bet in played.bets]
    if played.dealers_net is not None and nets:
        nets[0] -= played.dealers_net + sum(nets)
    for bet, net in zip(played.bets, nets, strict=True):
        bet.net = net


def _mispaid(bet: RecordedBet) -> Phrase:
    sign = -1 if bet.against_keeper else 1
    net, due = (
        as_points(round(sign * HUNDREDTHS * (each or 0)), "+")
        for each in (bet.net, (bet.stake or 0) * bet.due)
    )
    hand, dealer = ("-".join(map(str, each)) for each in (bet.hand, bet.dealer))
    return Phrase("record.mispaid", hand=hand, dealer=dealer, net=net, due=due)


def _explanation(cases: Counter[_Paid], rules: Rules) -> Explanation | None:
    """One that leaves no payout wrong. Failing that, one that leaves under half of them."""
    fits = _Payer(rules).fits
    wrong = [each for each in cases if not fits(each)]
    in_order, found = [*wrong, *cases.keys() - wrong], None
    most = (sum(cases[each] for each in wrong) - 1) // 2
    for option, other in _other_rules(rules, wrong):
        fits, left = _Payer(other).fits, 0
        for each in in_order:
            if (left := left + cases[each] * (not fits(each))) > most:
                break
        else:
            found, most = Explanation(option, left), left - 1
    return found


def _other_rules(rules: Rules, wrong: Sequence[_Paid]) -> Iterator[tuple[str, Rules]]:
    ratios = Counter(round(abs(each.net) / each.stake, 2) for each in wrong if each.stake)
    pays = [int(each) if each.is_integer() else each for each, _ in ratios.most_common(4)]
    values: dict[str, Sequence[object]] = {"ties": TIES, "player.pays": pays}
    values["special_ties"] = SPECIAL_TIES
    strengths = sorted({each.strength + step for each in rules.special.values() for step in (0, 1)})
    for name, hand in rules.special.items():
        own: dict[str, Sequence[object]] = {"enabled": [not hand.enabled]}
        if hand.enabled:
            own |= {"pays": pays, "ordered": [not hand.ordered], "voids": [[]]}
            own |= {"holder": ["player", "dealer", "both"], "strength": strengths}
        values |= {f"special.{name}.{key}": each for key, each in own.items()}
    for key, each in values.items():
        for change in ({key: value} for value in each):
            with suppress(InputError):
                yield f"--set {as_texts(change)[0]}", changed(rules, change)
    yield from ((f"--rules {name}", preset(name)) for name in PRESETS)
