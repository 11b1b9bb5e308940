import os
import sys

# Idle BLAS threads would spin on the cores that the other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["MPLBACKEND"] = "agg"

import pytest
from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],  # to shrink a table that is dealt takes many minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Ours are raised from the caller's line, so no filter by module would catch a stray one.
    config.addinivalue_line("filterwarnings", "error::UserWarning")
    # Many tests play one simple policy under any rules. Those that are about it expect these.
    for start in ("the rules override", "the rules leave the"):
        config.addinivalue_line("filterwarnings", f"ignore:{start}")


def pytest_collection_modifyitems(items):
    """What needs no kernel comes first, to fill the time in which the other worker compiles."""
    first = {"game", "inputs", "strategy", "solvers"}
    items.sort(
        key=lambda item: (item.path.parent.name not in first, item.path.parent.name == "cli")
    )


@pytest.fixture(scope="session", autouse=True)
def _share_the_compiling(worker_id):
    """Kernels share their parts within a process, so one worker compiles them all."""
    import oichokabu as ok

    if worker_id == "gw1":
        table = {"shuffle": "cut", "player": "goke", "dealer": "goke"}
        ok.simulate(rounds=1)
        ok.simulate(rounds=1, **table)
        ok.match(matches=1, **table)
        ok.risk(rounds=1, trials=1, **table)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file into an empty working folder, and give its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write
