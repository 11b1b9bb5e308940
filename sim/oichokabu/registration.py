"""Registering `OichoKabu-v0` with Gymnasium, whichever of the two is imported first.

Gymnasium expects a package to register as it is imported. To import Gymnasium for that would slow
every command, so if it is not there yet, this waits for it.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

ENV_ID = "OichoKabu-v0"


def register_when_imported() -> None:
    if sys.modules.get("gymnasium"):
        _register()
    else:
        sys.meta_path.insert(0, _AfterGymnasium)


def _register() -> None:
    from gymnasium.envs.registration import register, registry

    if ENV_ID not in registry:
        register(
            ENV_ID,
            entry_point="oichokabu.environments.one_seat:OneSeatEnv",
            vector_entry_point="oichokabu.environments.vector:OneSeatVectorEnv",
        )


class _AfterGymnasium:
    """It finds Gymnasium as Python would, and adds one step to loading it."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (each for each in sys.meta_path if each is not _AfterGymnasium)
        if not (
            spec := next(
                filter(None, (each.find_spec(name, path, target) for each in others)), None
            )
        ):
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_register(module: ModuleType) -> None:
            load(module)
            _register()

        loader.exec_module = load_and_register
        return spec
