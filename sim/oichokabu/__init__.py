"""A fast Monte Carlo strategy simulator for the Japanese card game Oicho-Kabu (おいちょかぶ)."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "BetView",
    "Deal",
    "DealerView",
    "InputError",
    "Interrupted",
    "PlayerView",
    "Rules",
    "Run",
    "deal",
    "rules",
    "simulate",
]

if TYPE_CHECKING:
    from oichokabu.game.rules import Rules
    from oichokabu.game.views import BetView, DealerView, PlayerView
    from oichokabu.inputs.errors import InputError
    from oichokabu.studies.deal import Deal, deal
    from oichokabu.studies.options import rules
    from oichokabu.studies.run import Interrupted, Run
    from oichokabu.studies.simulate import simulate
else:
    # Loaded on first use, so that `--help`, `rules` and `deal` do not wait for numba and pandas.
    _HOMES = {
        "game.rules": ["Rules"],
        "game.views": ["BetView", "DealerView", "PlayerView"],
        "inputs.errors": ["InputError"],
        "studies.deal": ["Deal", "deal"],
        "studies.options": ["rules"],
        "studies.run": ["Interrupted", "Run"],
        "studies.simulate": ["simulate"],
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
