"""Which way the kernel is compiled, and the key under which that code is kept on disk."""

import hashlib
import os
from pathlib import Path

import numba
from llvmlite.binding import get_host_cpu_features

# Add a version only when the whole of CI passes on it.
TRIED_VERSIONS = ("0.68",)
TUNED = ".".join(numba.__version__.split(".")[:2]) in TRIED_VERSIONS and not os.environ.get(
    "OICHOKABU_PLAIN_NUMBA"
)


def _source_digest() -> str:
    """Covers the whole engine, and the layers whose constants are compiled into it."""
    package = Path(__file__).parents[2]
    folders = ("game", "strategy", "engine")
    files = sorted(file for folder in folders for file in (package / folder).rglob("*.py"))
    source = "".join(file.read_text("utf-8") for file in files)
    return hashlib.sha256(source.encode()).hexdigest()[:12]


SOURCE_DIGEST = _source_digest()


def _features() -> list[str]:
    """The vector instructions that numba compiles for, as LLVM names them: `+avx2`."""
    if numba.config.CPU_FEATURES is not None:
        return str(numba.config.CPU_FEATURES).split(",")
    return str(get_host_cpu_features().flatten()).split(",") if numba.config.ENABLE_AVX else []


FEATURES = _features()
# numba tells processors apart in a cache's index, but two that share a folder and compile at once
# can claim the same file.
_PROCESSOR = numba.config.CPU_NAME, FEATURES
CACHE_KEY = hashlib.sha256(repr((SOURCE_DIGEST, _PROCESSOR, TUNED)).encode()).hexdigest()[:12]
