"""Users' Python functions: found by `FILE.py:NAME`, and called with care."""

import os
import re
import runpy
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from oichokabu.inputs.errors import InputError, shown, suggestion
from oichokabu.inputs.files import record_read, user_path

Function = Callable[[Any], object]

_VIEWS_ASKED_TWICE = 2000


def function_file(source: str) -> tuple[Path, str] | None:
    """Split `FILE.py:NAME`. Gives None for text of any other form."""
    found = re.fullmatch(r"(.+\.py)(?:[:：](.*))?", source.strip(), re.IGNORECASE)
    return (user_path(found[1]), (found[2] or "").strip()) if found else None


def load_function(path: Path, name: str) -> Function:
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError("there is no such file. Check its path.")
    record_read(path)
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise InputError(f"running the file failed: {_described(error, str(path))}") from error
    functions: dict[str, Function] = {key: each for key, each in names.items() if callable(each)}
    if name not in functions:
        advice = suggestion(name, functions) if functions else "Define one."
        fault = f"the file has no function {shown(name)}" if name else "add :NAME, for a function"
        raise InputError(f"{fault}. {advice}")
    return functions[name]


def function_label(function: Function) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def ask(function: Function, view: object) -> object:
    try:
        return function(view)
    except (Exception, SystemExit) as error:
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        raise InputError(f"the function failed on {view}: {_described(error, file)}") from error


def check_repeatable(
    answer: Callable[[int], object], answers: Sequence[object], remedy: str
) -> None:
    """Ask about some views again. A function that rolls dice would be frozen at one roll."""
    # Backwards, so that a function that counts its calls does not fall into step.
    step = len(answers) // _VIEWS_ASKED_TWICE + 1
    if any(answer(at) != answers[at] for at in range(len(answers) - 1, -1, -step)):
        raise InputError(
            "the function gave two answers to the same view. Its answers are stored in a table "
            f"before dealing, so it can use no random numbers and no memory. {remedy}"
        )


def _described(error: BaseException, file: str | None) -> str:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == file]
    line = f"line {frames[-1].lineno}: " if frames else ""
    return f"{line}{type(error).__name__}: {error}"
