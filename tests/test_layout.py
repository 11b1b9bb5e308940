"""What every command's folder must hold, and what the import rules cannot see."""

import inspect
import os
import pkgutil
import re
import shutil
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import grimp
import pytest

import oichokabu as ok
from helpers import ROOT, program
from oichokabu import commands
from oichokabu.output.text import LANGUAGES, wording_files

COMMANDS = [each.name for each in pkgutil.iter_modules(commands.__path__)]


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those for type checking."""
    graph = grimp.build_graph("oichokabu", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_a_public_function_with_a_flag_for_each_argument(name):
    command = import_module(f"oichokabu.commands.{name}").COMMAND
    assert name in ok.__all__
    without_flags = set(inspect.signature(command.function).parameters) - set(command.flags)
    assert without_flags <= {"progress", "sayings"}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_key_is_worded_twice(lang):
    keys = Counter(
        key for file in wording_files(lang) for key in tomllib.loads(file.read_text("utf-8"))
    )
    assert max(keys.values()) == 1


@pytest.mark.slow
def test_the_manuals_new_command_works(tmp_path):
    ignored = shutil.ignore_patterns("*.pyc")  # the compile cache comes along
    package = shutil.copytree(Path(ok.__file__).parent, tmp_path / "oichokabu", ignore=ignored)
    (folder := package / "commands" / "wins").mkdir()
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    for name, code in re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        (folder / name).write_text(code, "utf-8")
    where = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    with program("wins", "--rounds", "1e6", "--out", "out", "--lang", "ja", **where) as process:
        assert re.fullmatch(r"子は張りの4\d%に勝ちました。\n", process.communicate()[0])
    assert (tmp_path / "out" / "summary.csv").exists()
