"""How someone with a bankroll sizes his stakes."""

from typing import NamedTuple

from oichokabu.game.rules import MAX_POINTS
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import keyword, share, whole_number

KELLY = "kelly"


class Staking(NamedTuple):
    """`multiple` scales the seats' own stakes, which are 1 unless a seat file says more."""

    label: str
    multiple: int = 1
    fraction: float = 0.0  # of the bankroll, over all of a round's bets
    doubles: bool = False  # after a loss; a win goes back to `multiple`


def staking_rule(given: object) -> Staking:
    """`kelly` is left without its fraction, which depends on the table."""
    word = keyword(str(given))
    kind, colon, value = (part.strip() for part in word.partition(":"))
    with located(shown(given)):
        if kind in ("flat", "double"):
            multiple = whole_number(value, 1, MAX_POINTS) if colon else 1
            return Staking(f"{kind}:{multiple}", multiple, doubles=kind == "double")
        if kind == "fraction":
            if not 0 < (fraction := share(value)) <= 1:
                raise InputError(
                    "write a share of the bankroll, as in fraction:0.05 or fraction:5%."
                )
            return Staking(f"fraction:{fraction:g}", fraction=fraction)
    if word == KELLY:
        return Staking(KELLY)
    raise InputError(
        f"{shown(given)} is not known. Write flat or flat:N for N points, fraction:F for a share "
        "of the bankroll (half Kelly too), kelly, or double or double:N for a martingale."
    )
