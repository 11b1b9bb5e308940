"""Where an endgame starts: the scores, the rounds left, and who deals."""

from oichokabu.game.match import Start
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import MAX_CHIPS, MAX_SEATS
from oichokabu.inputs.errors import InputError, listed, located, shown
from oichokabu.inputs.typed import Listed, keyword, numbers
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable


def with_rounds_left(options: Options, rounds_left: int | str | None) -> Options:
    if rounds_left is None:
        return options
    rules = options.read_rules()
    with located("rounds_left"):
        return options.under(changed(rules, {"match.rounds": rounds_left}))


def read_scores(scores: Listed) -> tuple[int, ...]:
    points = numbers("scores", scores, MAX_CHIPS, -MAX_CHIPS)
    if len(points) == 1 or len(points) > MAX_SEATS:
        raise InputError(
            "scores: a match has 2 to {max_seats} seats. Write one for each.", max_seats=MAX_SEATS
        )
    return points


def read_start(request: ResolvedTable, scores: tuple[int, ...], deals: str | None) -> Start | None:
    names, match = [seat.name for seat in request.seats], request.rules.match
    if deals is None:
        if scores:
            raise InputError("say who deals now, as in --deals {names}.", names=names[0])
        return None
    if len(scores := scores or (0,) * len(names)) != len(names):
        raise InputError("scores: write one for each seat: {names}.", names=listed(names, "and"))
    dealer = seat_named(request, "deals", deals)
    left = [seat for seat, score in enumerate(scores) if not match.chips or match.chips + score > 0]
    if dealer not in left or len(left) < (len(names) if match.ends_on_broke else 2):
        raise InputError("scores: the match would be over, or its dealer out, for want of chips.")
    return Start(scores, dealer)


def seat_named(request: ResolvedTable, option: str, name: str) -> int:
    names = [seat.name for seat in request.seats]
    found = [at for at, each in enumerate(names) if each == name]
    found = found or [at for at, each in enumerate(names) if keyword(each) == keyword(str(name))]
    if len(found) != 1:
        raise InputError(
            "{option}: there is no seat {name}. Write {names}.",
            option=option,
            name=shown(name),
            names=listed(names),
        )
    return found[0]
