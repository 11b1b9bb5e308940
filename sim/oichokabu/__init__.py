"""A fast Monte Carlo strategy simulator for the Japanese card game Oicho-Kabu (おいちょかぶ)."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Advice",
    "BetView",
    "Comparison",
    "Deal",
    "DealerView",
    "Edge",
    "InputError",
    "Interrupted",
    "Matches",
    "PlayerView",
    "ProverbStudy",
    "Report",
    "Risk",
    "Rules",
    "Run",
    "ShuffleStudy",
    "Solution",
    "Sweep",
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
    from oichokabu.studies.advise import Advice, advise
    from oichokabu.studies.compare import Comparison, compare
    from oichokabu.studies.deal import Deal, deal
    from oichokabu.studies.edge import Edge, edge
    from oichokabu.studies.match import Matches, match
    from oichokabu.studies.options import rules
    from oichokabu.studies.proverbs.study import ProverbStudy, proverbs
    from oichokabu.studies.report.study import Report, report
    from oichokabu.studies.risk import Risk, risk
    from oichokabu.studies.run import Interrupted, Run
    from oichokabu.studies.shuffles import ShuffleStudy, shuffles
    from oichokabu.studies.simulate import simulate
    from oichokabu.studies.solve import Solution, solve
    from oichokabu.studies.sweep import Sweep, sweep
else:
    # Loaded on first use, so that `--help`, `rules` and `deal` do not wait for numba and pandas.
    _HOMES = {
        "game.rules": ["Rules"],
        "game.views": ["BetView", "DealerView", "PlayerView"],
        "inputs.errors": ["InputError"],
        "studies.advise": ["Advice", "advise"],
        "studies.compare": ["Comparison", "compare"],
        "studies.edge": ["Edge", "edge"],
        "studies.deal": ["Deal", "deal"],
        "studies.options": ["rules"],
        "studies.proverbs.study": ["ProverbStudy", "proverbs"],
        "studies.match": ["Matches", "match"],
        "studies.risk": ["Risk", "risk"],
        "studies.report.study": ["Report", "report"],
        "studies.sweep": ["Sweep", "sweep"],
        "studies.run": ["Interrupted", "Run"],
        "studies.shuffles": ["ShuffleStudy", "shuffles"],
        "studies.simulate": ["simulate"],
        "studies.solve": ["Solution", "solve"],
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
