"""The commands' options. Numbers stay text here, so that any keyboard will do."""

from typing import Annotated

from typer import Argument, Option

Rules = Annotated[
    str, Option(metavar="NAME|FILE", help="A preset (see `oichokabu rules`) or a TOML file.")
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one rule, as in ties=dealer. Repeatable."),
]
Player = Annotated[
    str,
    Option(
        metavar="POLICY",
        help="When players draw: equilibrium, field-aware, best-response, stand-on:N, goke, "
        "FILE.csv or FILE.py:NAME.",
    ),
]
Dealer = Annotated[str, Option(metavar="POLICY", help="When the dealer draws; as for --player.")]
Bet = Annotated[
    str,
    Option(
        metavar="RULE",
        help="column:1, column:1,3, all, prefer:1,4,10, best, best-or-pass or FILE.py:NAME.",
    ),
]
Seats = Annotated[
    str | None, Option(metavar="FILE", help="A TOML file with one [[seat]] for each player.")
]
DrawFrom = Annotated[
    str | None,
    Option(
        metavar="POSITION", help="top, fourth (三丁ぎらい), bottom (なめ) or a depth from 1 to 4."
    ),
]
Shuffle = Annotated[
    str | None, Option(metavar="ROUTINE", help="uniform, or a routine such as hindu:4,cut.")
]
ReshuffleBelow = Annotated[
    str | None, Option(metavar="N", help="Play on until fewer than N cards are left.")
]
Seed = Annotated[
    str | None, Option(metavar="N", help="Repeats a run. Without it one is chosen and printed.")
]
Threads = Annotated[
    str | None, Option(metavar="N", help="All cores by default. Results do not depend on it.")
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Deal on the workers of this Dask scheduler.")
]
Out = Annotated[str | None, Option(metavar="DIR", help="Write CSV tables and figures here.")]
Lang = Annotated[str, Option(metavar="en|ja", help="The language of results and figures.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The encoding of charts, such as cp932.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object instead.")]
Rounds = Annotated[str, Option(metavar="N", help="How many, as in 1e8, 100_000_000 or 100M.")]

# simulate
MostRounds = Annotated[
    str | None,
    Option(
        metavar="N",
        help="How many, as in 1e8 or 100M. A million by default; with --precision, the most.",
    ),
]
Precision = Annotated[
    str | None,
    Option(metavar="SHARE", help="Deal until the 95% interval's half-width is this, as in 0.0001."),
]
Checkpoint = Annotated[
    str | None,
    Option(metavar="FILE", help="Save the run here as it goes, and go on from what is there."),
]

# edge and solve
Removal = Annotated[
    bool, Option("--removal", help="Show how each card out of the deck moves the edge.")
]
Glimpse = Annotated[
    bool, Option("--glimpse", help="The dealer has seen the bottom card, and may take it.")
]
FieldAware = Annotated[
    bool, Option("--field-aware", help="Let both sides heed the other field cards.")
]

# compare
Players = Annotated[list[str] | None, Option(metavar="POLICY", help="Repeat to compare.")]
Dealers = Annotated[list[str] | None, Option(metavar="POLICY", help="Repeat to compare.")]
Bets = Annotated[list[str] | None, Option(metavar="RULE", help="Repeat to compare.")]
DrawPositions = Annotated[list[str] | None, Option(metavar="POSITION", help="Repeat to compare.")]

# advise
Field = Annotated[str | None, Option(metavar="CARDS", help="The field, left to right: 1,4,7,7.")]
Hand = Annotated[
    str | None,
    Option(metavar="CARDS", help="Your two cards in the order dealt, the field card first."),
]
Taken = Annotated[list[str] | None, Option(metavar="COLUMNS", help="Columns that you cannot back.")]
DealerCard = Annotated[
    str | None, Option(metavar="CARD", help="The dealer's first card, if you see it.")
]
Seen = Annotated[list[str] | None, Option(metavar="CARDS", help="Any other cards known to be out.")]
As = Annotated[str, Option("--as", metavar="player|dealer", help="Whose choice it is.")]
FieldCard = Annotated[
    str | None,
    Option(metavar="CARD", help="As dealer: the card that the bet is on. Column 1's by default."),
]
PlayerThird = Annotated[
    str | None, Option(metavar="CARD", help="As dealer: the player's third card, if he drew.")
]

# proverbs
ProverbIds = Annotated[
    list[str] | None,
    Argument(
        metavar="[ID]...", help="Ids or Japanese texts, as in kata-pin or 思案六方. All by default."
    ),
]
SayingFile = Annotated[
    str | None,
    Option("--file", metavar="FILE", help="A TOML file with one [[saying]] for each of your own."),
]
RoundsForProverbs = Annotated[
    str, Option(metavar="N", help="How many for each forced choice. Rare situations get more.")
]

# shuffles
RoundsEach = Annotated[str, Option(metavar="N", help="How many for each routine and position.")]
Step = Annotated[
    str | None,
    Option(metavar="hindu|riffle", help="The shuffle to count. By default the table's own."),
]
Gather = Annotated[
    str | None, Option(metavar="by-result|columns", help="Gather this way only. Both by default.")
]
Passes = Annotated[str, Option(metavar="COUNTS", help="The numbers of passes to try.")]
Margin = Annotated[
    str, Option(metavar="SHARE", help="Effects below this share of the stake are small.")
]

# match
Matches = Annotated[
    str | None, Option(metavar="N", help="How many. A million by default, or one with --show.")
]
Show = Annotated[bool, Option("--show", help="Tell the first match round by round.")]
MatchBet = Annotated[
    str | None,
    Option(
        metavar="RULE",
        help="As for simulate. Without it the four default seats back a column each.",
    ),
]

# risk
Bankroll = Annotated[str, Option(metavar="POINTS", help="What there is to start with.")]
RoundsToPlay = Annotated[str, Option(metavar="N", help="How many to play at most.")]
Goal = Annotated[str | None, Option(metavar="POINTS", help="Stop when the bankroll reaches this.")]
Staking = Annotated[
    str,
    Option(
        metavar="RULE", help="flat, flat:N, fraction:F, kelly, or double or double:N after a loss."
    ),
]
Whose = Annotated[str, Option("--as", metavar="player|dealer", help="Whose bankroll it is.")]
Trials = Annotated[
    str | None, Option(metavar="N", help="How many times to play it out. Up to 100,000 by default.")
]

# sweep
Vary = Annotated[
    list[str] | None,
    Option(
        metavar="KEY=[A, B]",
        help="A rule key, rules, player, dealer or bet, and its values. Repeatable.",
    ),
]
Fairest = Annotated[
    bool,
    Option("--fairest", help="Find the small rule changes that are fairest to a picked column."),
]
RoundsIfDealt = Annotated[
    str, Option(metavar="N", help="How many for a figure that has no exact value.")
]

# report
ReportFolder = Annotated[str, Option(metavar="DIR", help="Write index.html and its files here.")]
RoundsForReport = Annotated[
    str, Option(metavar="N", help="How many for each main simulation. The others get a share.")
]
