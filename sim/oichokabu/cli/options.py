"""Options that several commands share. Numbers stay text here, so that any keyboard will do."""

from typing import Annotated

from typer import Option

Rules = Annotated[
    str, Option(metavar="NAME|FILE", help="A preset (see `oichokabu rules`) or a TOML file.")
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one rule, as in ties=dealer. Repeatable."),
]
Player = Annotated[
    str,
    Option(metavar="POLICY", help="When players draw: stand-on:N, goke, FILE.csv or FILE.py:NAME."),
]
Dealer = Annotated[str, Option(metavar="POLICY", help="When the dealer draws; as for --player.")]
Bet = Annotated[
    str,
    Option(metavar="RULE", help="column:1, column:1,3, all, prefer:1,4,10 or FILE.py:NAME."),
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
Shuffle = Annotated[str | None, Option(metavar="ROUTINE", help="Short for --set deck.shuffle=...")]
ReshuffleBelow = Annotated[
    str | None, Option(metavar="N", help="Short for --set deck.reshuffle_below=N.")
]
Seed = Annotated[
    str | None, Option(metavar="N", help="Repeats a run. Without it one is chosen and printed.")
]
Threads = Annotated[
    str | None, Option(metavar="N", help="All cores by default. Results do not depend on it.")
]
Out = Annotated[str | None, Option(metavar="DIR", help="Write CSV tables and figures here.")]
Lang = Annotated[str, Option(metavar="en|ja", help="The language of results and figures.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The encoding of charts, such as cp932.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object instead.")]
