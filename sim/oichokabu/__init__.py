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
    from oichokabu.game.rules import Rules
    from oichokabu.game.views import BetView, DealerView, PlayerView
    from oichokabu.inputs.errors import InputError
    from oichokabu.studies.advise import advise
    from oichokabu.studies.compare import compare
    from oichokabu.studies.deal import deal
    from oichokabu.studies.edge import edge
    from oichokabu.studies.match import match
    from oichokabu.studies.options import rules
    from oichokabu.studies.proverbs.study import proverbs
    from oichokabu.studies.report.study import report
    from oichokabu.studies.risk import risk
    from oichokabu.studies.run import Interrupted, Run
    from oichokabu.studies.shuffles import shuffles
    from oichokabu.studies.simulate import simulate
    from oichokabu.studies.solve import solve
    from oichokabu.studies.sweep import sweep
else:
    # Loaded on first use, so that `--help`, `rules` and `deal` do not wait for numba and pandas.
    _HOMES = {
        "BetView": "game.views",
        "DealerView": "game.views",
        "InputError": "inputs.errors",
        "Interrupted": "studies.run",
        "PlayerView": "game.views",
        "Rules": "game.rules",
        "Run": "studies.run",
        "advise": "studies.advise",
        "compare": "studies.compare",
        "deal": "studies.deal",
        "edge": "studies.edge",
        "match": "studies.match",
        "proverbs": "studies.proverbs.study",
        "report": "studies.report.study",
        "risk": "studies.risk",
        "rules": "studies.options",
        "shuffles": "studies.shuffles",
        "simulate": "studies.simulate",
        "solve": "studies.solve",
        "sweep": "studies.sweep",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
