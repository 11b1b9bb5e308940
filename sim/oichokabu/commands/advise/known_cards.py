"""The cards that someone who asks for advice can see."""

from collections import Counter
from dataclasses import dataclass

from oichokabu.exact.layout import CARDS_DEALT
from oichokabu.game.cards import DECK_SIZE, Cards, check_copies
from oichokabu.game.hands import Side
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.output.text import Text


@dataclass(frozen=True)
class KnownCards:
    """A single card that is not known is `()`."""

    side: Side
    field: Cards
    hand: Cards
    taken: tuple[int, ...]
    seen: Cards
    dealer_card: Cards
    field_card: Cards
    player_second: Cards
    player_third: Cards

    @property
    def backed(self) -> int:
        """The field card of the bet in question."""
        return self.hand[0] if self.side == "player" else (self.field_card or self.field)[0]

    def check(self, rules: Rules) -> None:
        columns, as_dealer = rules.table.columns, self.side == "dealer"
        faults = [
            (
                not self.field and not self.hand,
                "give the cards: --field 1,4,7,7 to pick a column, or --hand 4,2.",
            ),
            (
                len(self.field) not in (0, columns),
                f"field: write all {columns} field cards, left to right.",
            ),
            (
                len(self.hand) != 2 and (self.hand or as_dealer),
                "hand: write its two cards in the order dealt, as in 4,2.",
            ),
            (
                max(
                    map(
                        len,
                        (self.dealer_card, self.field_card, self.player_second, self.player_third),
                    )
                )
                > 1,
                "write one card each for --dealer-card, --field-card, --player-second "
                "and --player-third.",
            ),
            (
                len({*self.taken}) == columns and not self.hand,
                "taken: that is every column. Leave one open.",
            ),
            (
                not as_dealer and self.field_card + self.player_second + self.player_third,
                "--field-card, --player-second and --player-third describe the bet that a dealer "
                "faces. Add --as dealer.",
            ),
            (
                as_dealer and self.dealer_card not in ((), self.hand[:1]),
                "as dealer, --dealer-card is the first card of --hand. Leave it out.",
            ),
            (
                as_dealer and not self.field_card + self.field,
                "give the bet that the dealer faces: --field-card 4, "
                "and --player-third 7 if the player drew.",
            ),
            (
                not as_dealer and not self.dealer_card and rules.dealer.first_card == "open",
                "the dealer's first card is face up under these rules. "
                "Give it, as in --dealer-card 7.",
            ),
            (
                as_dealer and bool(self.player_second) != (rules.player.second_card == "open"),
                "give --player-second if, and only if, the rules deal that card face up.",
            ),
            (
                rules.table.field not in ((), self.field),
                "field: it is fixed under these rules, and not so. Leave --field out.",
            ),
        ]
        for found, message in faults:
            if found:
                raise InputError(message)
        if self.hand and self.field and self.backed not in self.field:
            where = "field_card" if as_dealer else "hand"
            raise InputError(
                f"{where}: there is no {self.backed} on the field. "
                "A player's hand starts with the field card that he backed."
            )
        own = (
            self.hand + self.player_second + self.player_third
            if as_dealer
            else self.hand[1:] + self.dealer_card
        )
        check_copies(Counter((self.field or (self.backed,)) + own + self.seen))
        if (most := DECK_SIZE - CARDS_DEALT - columns + 1) < len(self.seen):
            raise InputError(
                f"seen: that leaves too few cards to finish the round. List at most {most}."
            )

    def lines(self, rules: Rules, text: Text) -> list[str]:
        spaced = {
            name: " ".join(map(str, getattr(self, name)))
            for name in ("field", "dealer_card", "seen")
        }
        lines = [text(f"advice_{name}", cards=cards) for name, cards in spaced.items() if cards]
        if self.side == "dealer":
            action = (
                text("advice_drew", card=self.player_third[0])
                if self.player_third
                else text("advice_stood")
            )
            lines.append(
                text(
                    "advice_facing",
                    card="-".join(map(str, (self.backed, *self.player_second))),
                    action=action,
                )
            )
        elif self.dealer_card and rules.dealer.first_card == "hidden":
            lines.append(text("advice_glimpsed"))
        return lines
