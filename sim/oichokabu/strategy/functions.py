"""Users' Python functions: found by `FILE.py:NAME`, and called with care."""

import os
import re
import runpy
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

from oichokabu.inputs.errors import InputError, line_name, located, shown, suggestion
from oichokabu.inputs.files import record_read, user_path
from oichokabu.inputs.messages import say
from oichokabu.strategy.table_view import TableView

Function = Callable[[Any], object]

_VIEWS_ASKED_TWICE = 2000


def function_file(source: str) -> tuple[Path, str] | None:
    """Split `FILE.py:NAME`. Gives None for text of any other form."""
    found = re.fullmatch(r"(.+\.py)(?:[:：](.*))?", source.strip(), re.IGNORECASE)
    return (user_path(found[1]), (found[2] or "").strip()) if found else None


def policy_text(policy: object, forms: Iterable[str]) -> str:
    if not isinstance(policy, str | os.PathLike):
        kind = type(policy).__name__
        raise InputError(
            "an object of type {kind} will not do. Give a function, or one of: {forms}.",
            kind=kind,
            forms=", ".join(forms),
        )
    return str(policy)


@contextmanager
def loaded_function(path: Path, name: str) -> Iterator[Function]:
    """Inside, the file can import its neighbours, as a script can."""
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError("there is no such file. Check its path.")
    record_read(path)
    with _importing_from(path.resolve().parent):
        try:
            names = runpy.run_path(str(path))
        except (Exception, SystemExit) as error:
            raise InputError(
                "running the file failed: {described}", described=described(error, str(path))
            ) from error
        functions: dict[str, Function] = {
            key: each for key, each in names.items() if callable(each)
        }
        if name not in functions:
            advice = suggestion(name, functions) if functions else say("Define one.")
            fault = (
                say("the file has no function {name}", name=shown(name))
                if name
                else say("add :NAME, for a function")
            )
            raise InputError(f"{fault}. {advice}")
        yield functions[name]


@contextmanager
def in_file(path: Path) -> Iterator[None]:
    """For asking a file's function after it was loaded."""
    with located(path), _importing_from(path.resolve().parent):
        yield


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Neighbours are forgotten afterwards, or another folder's `helper` would get this one's."""
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        yield
    finally:
        for name in set(sys.modules) - known:
            top, file = (
                folder / name.partition(".")[0],
                getattr(sys.modules[name], "__file__", None),
            )
            beside = file and (Path(file) == top.with_suffix(".py") or top in Path(file).parents)
            if file and beside and top.name not in known:
                record_read(Path(file))
                del sys.modules[name]
        sys.path.remove(str(folder))


def function_label(function: Function, unlike: Collection[str] = ()) -> str:
    """One that bears the name of a built-in policy gets brackets, so it is not taken for that."""
    if isinstance(function, partial):
        given = [
            *map(shown, function.args),
            *(f"{k}={shown(v)}" for k, v in function.keywords.items()),
        ]
        return f"{function_label(function.func)}({', '.join(given)})"
    name = str(getattr(function, "__name__", type(function).__name__))
    return name + "()" * (name in unlike)


def ask(function: Function, view: object) -> object:
    try:
        return function(view)
    except (Exception, SystemExit) as error:
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        wants_more = isinstance(error, AttributeError) and error.name in TableView.__annotations__
        hint = say(". For the whole table, mark it @ok.vectorized.") * wants_more
        raise InputError(
            "the function failed on {view}: {described}{hint}",
            view=view,
            described=described(error, file),
            hint=hint,
        ) from error


def check_repeatable(
    answer: Callable[[int], object], answers: Sequence[object], remedy: str
) -> None:
    """Ask about some views again. A function that rolls dice would be frozen at one roll."""
    # Backwards, so that a function that counts its calls does not fall into step.
    step = len(answers) // _VIEWS_ASKED_TWICE + 1
    if any(answer(at) != answers[at] for at in range(len(answers) - 1, -1, -step)):
        raise InputError(
            "the function gave two answers to the same view. Its answers are stored in a table "
            "before dealing, so it can use no random numbers and no memory. {remedy}",
            remedy=remedy,
        )


def described(error: BaseException, file: str | None) -> str:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == file]
    line = f"{line_name(frames[-1].lineno)}: " if frames else ""
    return line + (
        str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    )


class Watched:
    """A type of view that notes which of its fields are `read`."""

    def __init__(self, plain: type) -> None:
        def watch(view: object, name: str) -> Any:
            self.read.update(plain.__annotations__ if name == "__dict__" else [name])
            # Posing as the plain view keeps == true to one.
            return plain if name == "__class__" else object.__getattribute__(view, name)

        self.read = set[str]()
        self.view_type: Any = type(plain.__name__, (plain,), {"__getattribute__": watch})
