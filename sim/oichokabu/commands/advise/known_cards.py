"""The cards that someone who asks for advice can see."""

from collections import Counter
from dataclasses import dataclass

from oichokabu.commands.advise.faced_bets import FacedBet, dealt_to
from oichokabu.game.cards import DECK_SIZE, Cards, check_copies
from oichokabu.game.hands import Side
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.output.text import Text
from oichokabu.solvers.exact.layout import CARDS_DEALT


@dataclass(frozen=True)
class KnownCards:
    """A single card that is not known is `()`."""

    side: Side
    field: Cards
    hand: Cards
    taken: tuple[int, ...]
    seen: Cards
    dealer_card: Cards
    bets: tuple[FacedBet, ...]  # that a dealer faces

    @property
    def backed(self) -> int:
        """The field card of the bet in question."""
        return self.hand[0] if self.side == "player" else self.bets[0].field_card

    def check(self, rules: Rules) -> None:
        columns, as_dealer = rules.table.columns, self.side == "dealer"
        faults = [
            (
                not self.field and not self.hand,
                say("give the cards: --field 1,4,7,7 to pick a column, or --hand 4,2."),
            ),
            (
                len(self.hand) != 2 and (self.hand or as_dealer),
                say("hand: write its two cards in the order dealt, as in 4,2."),
            ),
            (len(self.dealer_card) > 1, say("dealer_card: write one card.")),
            (
                len({*self.taken}) == columns and not self.hand,
                say("taken: that is every column. Leave one open."),
            ),
            (
                not as_dealer and self.bets,
                say(
                    "--field-card, --player-second, --player-third, --columns and --stakes "
                    "describe the bets that a dealer faces. Add --as dealer."
                ),
            ),
            (
                as_dealer and self.dealer_card not in ((), self.hand[:1]),
                say("as dealer, --dealer-card is the first card of --hand. Leave it out."),
            ),
            (
                as_dealer and not all(bet.field_card for bet in self.bets),
                say(
                    "give the bet that the dealer faces: --field-card 4, and --player-third 7 if "
                    "the player drew."
                ),
            ),
            (
                not as_dealer and not self.dealer_card and rules.dealer.first_card == "open",
                say(
                    "the dealer's first card is face up under these rules. Give it, as in "
                    "--dealer-card 7."
                ),
            ),
            (
                any(
                    bool(bet.player_second) != (rules.player.second_card == "open")
                    for bet in self.bets
                ),
                say("give --player-second if, and only if, the rules deal that card face up."),
            ),
            (
                rules.table.field not in ((), self.field),
                say("field: it is fixed under these rules, and not so. Leave --field out."),
            ),
        ]
        for found, message in faults:
            if found:
                raise InputError(message)
        if self.hand and self.field and self.backed not in self.field:
            raise InputError(
                "hand: there is no {backed} on the field. A player's hand starts with the field "
                "card that he backed.",
                backed=self.backed,
            )
        own = (
            self.hand + dealt_to(rules, self.bets)
            if as_dealer
            else self.hand[1:] + self.dealer_card
        )
        backed = {bet.column: bet.field_card for bet in self.bets}
        check_copies(
            Counter((self.field or tuple(backed.values()) or self.hand[:1]) + own + self.seen)
        )
        others = len(self.bets[1:]) + len(list(backed)[1:])  # their second and third cards
        if (most := DECK_SIZE - CARDS_DEALT - columns + 1 - others) < len(self.seen):
            raise InputError(
                "seen: that leaves too few cards to finish the round. List at most {most}.",
                most=most,
            )

    def lines(self, rules: Rules, text: Text) -> list[str]:
        spaced = {
            name: " ".join(map(str, getattr(self, name)))
            for name in ("field", "dealer_card", "seen")
        }
        lines = [text(f"advice_{name}", cards=cards) for name, cards in spaced.items() if cards]
        for _, card, second, third, stake in self.bets:
            action = text("advice_drew", card=third) if third else text("advice_stood")
            key = "advice_facing_one" if len(self.bets) > 1 else "advice_facing"
            lines.append(
                text(key, card=f"{card}-{second}" if second else card, action=action, stake=stake)
            )
        if self.side == "player" and self.dealer_card and rules.dealer.first_card == "hidden":
            lines.append(text("advice_glimpsed"))
        return lines
