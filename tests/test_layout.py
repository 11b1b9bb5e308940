"""What every command's folder must hold, and what the import rules cannot see."""

import inspect
import pkgutil
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module

import grimp
import pytest

import oichokabu as ok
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
