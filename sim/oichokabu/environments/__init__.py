"""The game as Gymnasium and PettingZoo environments. They need the extra `rl`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oichokabu.inputs.errors import InputError

if TYPE_CHECKING:
    from oichokabu.environments.whole_table import TableEnv


def table_env(*, match: bool = False, render_mode: str | None = None, **table: Any) -> "TableEnv":
    """A PettingZoo AEC environment of all the seats, for one round or for a whole `match`.

    It takes `rules`, `set`, `players`, `stakes`, `rounds`, `lang` and the deck's options.
    """
    for package in ("gymnasium", "pettingzoo"):
        try:
            import_module(package)
        except ImportError:
            raise InputError(
                "the environments need {package}, which comes with the extra [rl]. In the clone, "
                "run: pip install '.[rl]'",
                package=package,
            ) from None
    from oichokabu.environments.whole_table import TableEnv

    return TableEnv(match=match, render_mode=render_mode, **table)
