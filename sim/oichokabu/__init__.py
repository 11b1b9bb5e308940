"""A fast Monte Carlo strategy simulator for the Japanese card game Oicho-Kabu (おいちょかぶ)."""

from importlib import import_module
from typing import TYPE_CHECKING

from oichokabu.registration import register_when_imported

register_when_imported()

__all__ = [
    "BetView",
    "DealerView",
    "InputError",
    "Interrupted",
    "PlayerView",
    "Rules",
    "Run",
    "TableView",
    "advise",
    "agent",
    "card",
    "compare",
    "count",
    "deal",
    "edge",
    "match",
    "play",
    "proverbs",
    "report",
    "review",
    "risk",
    "rules",
    "shuffles",
    "simulate",
    "solve",
    "sweep",
    "table_env",
    "vectorized",
]

if TYPE_CHECKING:
    from oichokabu.commands.advise import advise
    from oichokabu.commands.card import card
    from oichokabu.commands.compare import compare
    from oichokabu.commands.count import count
    from oichokabu.commands.deal import deal
    from oichokabu.commands.edge import edge
    from oichokabu.commands.match import match
    from oichokabu.commands.play import play
    from oichokabu.commands.proverbs import proverbs
    from oichokabu.commands.report import report
    from oichokabu.commands.review import review
    from oichokabu.commands.risk import risk
    from oichokabu.commands.rules import rules
    from oichokabu.commands.shuffles import shuffles
    from oichokabu.commands.simulate import simulate
    from oichokabu.commands.simulate.run import Interrupted, Run
    from oichokabu.commands.solve import solve
    from oichokabu.commands.sweep import sweep
    from oichokabu.environments import table_env
    from oichokabu.game.rules import Rules
    from oichokabu.game.views import BetView, DealerView, PlayerView
    from oichokabu.inputs.errors import InputError
    from oichokabu.strategy.table_view import TableView
    from oichokabu.strategy.trained import agent
    from oichokabu.strategy.vectorized import vectorized
else:
    # Loaded on first use, so that `--help`, `rules` and `deal` do not wait for numba and pandas.
    _NOT_COMMANDS = {
        **dict.fromkeys(("BetView", "DealerView", "PlayerView"), "game.views"),
        **dict.fromkeys(("Interrupted", "Run"), "commands.simulate.run"),
        "InputError": "inputs.errors",
        "Rules": "game.rules",
        "TableView": "strategy.table_view",
        "agent": "strategy.trained",
        "table_env": "environments",
        "vectorized": "strategy.vectorized",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(
            import_module(f"{__name__}.{_NOT_COMMANDS.get(name, f'commands.{name}')}"), name
        )

    def __dir__() -> list[str]:
        return __all__
