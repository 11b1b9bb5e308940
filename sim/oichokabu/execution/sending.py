"""A job as bytes, for a worker that may have neither the user's files nor his Python."""

import pickle
import site
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from oichokabu.inputs.errors import InputError


class Parcel(NamedTuple):
    content: bytes
    python: str | None  # the version that its code was compiled by, if it holds any

    @classmethod
    def of(cls, job: object) -> "Parcel":
        """A user's function goes by value, and so do the modules of his own that it uses."""
        import cloudpickle

        with ExitStack() as registered:
            for module in list(_own_modules()):
                if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                    cloudpickle.register_pickle_by_value(module)
                    registered.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                pickled = cloudpickle.dumps(job)
            except Exception as error:
                raise InputError(
                    "cluster: a vectorized policy cannot be sent to the workers ({error}). Let it "
                    "refer to plain data only, or leave the cluster out.",
                    error=error,
                ) from error
        return cls(zlib.compress(pickled, 1), _python() if b"CodeType" in pickled else None)

    def opened(self) -> Any:
        """The versions are compared first, because another one's code can crash the process."""
        if self.python not in (None, _python()):
            raise InputError(
                "a worker runs Python {theirs}, and a vectorized policy from Python {ours} cannot "
                "run there. Use the same version on every machine.",
                theirs=_python(),
                ours=self.python,
            )
        try:
            return pickle.loads(zlib.decompress(self.content))
        except ModuleNotFoundError as error:
            raise InputError(
                "a worker lacks the module {name}, which your policy uses. Install it on all.",
                name=error.name,
            ) from None


def _python() -> str:
    return ".".join(map(str, sys.version_info[:2]))


def is_installed(file: str) -> bool:
    """Whether it came with Python, with this package, or with any other."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return any(map(Path(file).is_relative_to, [*folders, str(Path(__file__).parents[1])]))


def _own_modules() -> Iterator[ModuleType]:
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        is_own = isinstance(file, str) and file.endswith(".py") and not is_installed(file)
        if is_own and module.__name__ == name != "__main__":
            yield module
