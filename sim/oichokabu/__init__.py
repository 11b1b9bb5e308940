"""A fast Monte Carlo strategy simulator for the Japanese card game Oicho-Kabu (おいちょかぶ)."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "BetView",
    "DealerView",
    "InputError",
    "Interrupted",
    "PlayerView",
    "Rules",
    "Run",
    "advise",
    "compare",
    "deal",
    "edge",
    "match",
    "proverbs",
    "report",
    "risk",
    "rules",
    "shuffles",
    "simulate",
    "solve",
    "sweep",
]

if TYPE_CHECKING:
    from oichokabu.commands.advise.study import advise
    from oichokabu.commands.compare.study import compare
    from oichokabu.commands.deal.study import deal
    from oichokabu.commands.edge.study import edge
    from oichokabu.commands.match.study import match
    from oichokabu.commands.proverbs.study import proverbs
    from oichokabu.commands.report.study import report
    from oichokabu.commands.risk.study import risk
    from oichokabu.commands.shuffles.study import shuffles
    from oichokabu.commands.simulate.run import Interrupted, Run
    from oichokabu.commands.simulate.study import simulate
    from oichokabu.commands.solve.study import solve
    from oichokabu.commands.sweep.study import sweep
    from oichokabu.game.rules import Rules
    from oichokabu.game.views import BetView, DealerView, PlayerView
    from oichokabu.inputs.errors import InputError
    from oichokabu.running.options import rules
else:
    # Loaded on first use, so that `--help`, `rules` and `deal` do not wait for numba and pandas.
    _HOMES = {
        "BetView": "game.views",
        "DealerView": "game.views",
        "InputError": "inputs.errors",
        "Interrupted": "commands.simulate.run",
        "PlayerView": "game.views",
        "Rules": "game.rules",
        "Run": "commands.simulate.run",
        "advise": "commands.advise.study",
        "compare": "commands.compare.study",
        "deal": "commands.deal.study",
        "edge": "commands.edge.study",
        "match": "commands.match.study",
        "proverbs": "commands.proverbs.study",
        "report": "commands.report.study",
        "risk": "commands.risk.study",
        "rules": "running.options",
        "shuffles": "commands.shuffles.study",
        "simulate": "commands.simulate.study",
        "solve": "commands.solve.study",
        "sweep": "commands.sweep.study",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
