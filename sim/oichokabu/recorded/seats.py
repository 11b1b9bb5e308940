"""Whose play a review judges, and which of a round's bets are his."""

from collections.abc import Iterable, Sequence

from oichokabu.inputs.errors import InputError, listed, shown
from oichokabu.inputs.typed import keyword
from oichokabu.recorded.cells import OWN_SEATS
from oichokabu.recorded.entries import Entry
from oichokabu.recorded.rounds import RecordedRound, is_dealer


class Judged:
    """Rows in the dealer's seat are those of whoever kept the record."""

    def __init__(
        self, entries: Iterable[Entry], rounds: Sequence[RecordedRound], seat: str | None
    ) -> None:
        self.seats = list(dict.fromkeys(each.seat for each in entries if each.seat or each.hand))
        bettors = [each for each in self.seats if not is_dealer(each)]
        keepers = [each for each in bettors if keyword(each) in ("", *OWN_SEATS)]
        self._deals_all = seat is not None and is_dealer(seat)
        self._deals_all &= not any(each.keeper_dealt for each in rounds)
        if seat is None:
            self.name = next(iter(keepers + bettors + self.seats), "")
        elif is_dealer(seat):
            self.name = seat
        elif found := [each for each in bettors if keyword(each) == keyword(seat)]:
            self.name = found[0]
        else:
            raise InputError(
                "{option}: there is no seat {name}. Write {names}.",
                option="seat",
                name=shown(seat),
                names=listed([*filter(None, bettors), "dealer"]),
            )
        self._aliases = keepers if self.name in keepers else [self.name]
        self.others = [each for each in bettors if each not in self._aliases]
        self._keeps = not keepers or self.name in keepers or is_dealer(self.name)

    def sides(self, played: RecordedRound) -> list[int]:
        """For each bet: 1 if it is his, -1 if he dealt against it, and otherwise 0."""
        own = [bet.seat in self._aliases and not bet.against_keeper for bet in played.bets]
        dealt = self._deals_all or (self._keeps and played.keeper_dealt and not any(own))
        return [
            bool(bet.stake) * (-1 if dealt else is_own)
            for bet, is_own in zip(played.bets, own, strict=True)
        ]
