"""An observation as a few lines of text. It can show nothing that the seat may not see."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from oichokabu.environments.setup import Setup
from oichokabu.output.plain_words import place_name
from oichokabu.strategy.actions import DECLINE, DRAW, MASK


def rendered(seen: Mapping[str, Any], setup: Setup, net: float | None, third: int = 0) -> str:
    """Once the episode is over, `net` is his last reward and `third` the dealer's third card."""
    text = setup.text
    dealers = "-".join(str(seen[name] or "?") for name in ("dealer_first", "dealer_second"))
    dealers += f"-{third}" * bool(third)
    lines = [text("env.table", place=place_name(int(seen["place"]), text), dealer=dealers)]
    for at, card in enumerate(seen["field"]):
        bets = [
            text(
                "env.bet_drew" if (drawn := seen["thirds"][player, at]) else "env.bet",
                place=place_name(player + 1, text),
                stake=int(seen["stakes"][player, at]),
                third=drawn,
            )
            for player in np.flatnonzero(seen["stakes"][:, at]).tolist()
        ]
        cards = f"{card}-{seen['seconds'][at] or '?'}"
        lines.append(text("env.column", column=at + 1, cards=cards, bets=bets).rstrip())
    if net is not None:
        return "\n".join([*lines, text("env.over", net=f"{net:+zg}")])
    betting, choices = bool(seen["place"] and not seen["column"]), []
    for action in np.flatnonzero(seen[MASK]).tolist():
        column, stake = setup.actions.bets(np.array(action))
        key = {DECLINE: "pass" if betting else "stand", DRAW: "draw"}.get(action, "back")
        choices.append(text(f"env.{key}", action=action, column=column, stake=stake))
    return "\n".join([*lines, text("env.actions", actions=choices)])


def shown_as(mode: str | None, words: str) -> str | None:
    if mode == "human":
        print(words)
    return words if mode == "ansi" else None
