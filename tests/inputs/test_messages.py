"""Every error and warning has its Japanese, and the command line gives it."""

import ast
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

import oichokabu as ok
from oichokabu.inputs.messages import speaking, translations


def english():
    """Each message in the source, with the names of the values that it is given."""
    for path in sorted(Path(ok.__file__).parent.rglob("*.py")):
        tree = ast.parse(path.read_text("utf-8"))
        constants = {
            each.targets[0].id: each.value
            for each in tree.body
            if isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name)
        }
        for call in ast.walk(tree):
            name = isinstance(call, ast.Call) and getattr(call.func, "id", "")
            if (
                name not in ("InputError", "warn", "say", "Refused", "Warned", "Partly")
                or not call.args
            ):
                continue
            words = constants.get(getattr(call.args[0], "id", None), call.args[0])
            if isinstance(words, ast.Constant):
                yield words.value, {each.arg for each in call.keywords}
            elif isinstance(words, ast.JoinedStr):
                fixed = "".join(v.value for v in words.values if isinstance(v, ast.Constant))
                assert not re.search("[a-z]", fixed), f"{path.name}: {fixed} cannot be translated"


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_each_message_has_its_japanese_with_the_same_values():
    japanese, found = translations("ja"), dict(english())
    assert set(japanese) == set(found)
    for words, given in found.items():
        assert re.search("[、-ヿ一-龥]", japanese[words]), words
        if given:
            assert fields(japanese[words]) == fields(words), words
            assert None in given or given == fields(words), words


def test_a_users_braces_are_no_fields_and_python_stays_english():
    with speaking("ja"), pytest.raises(ok.InputError, match=r"\{x\}.*使えません"):
        ok.rules(set={"table.columns": "{x}"})
    with pytest.raises(ok.InputError, match="will not do"):
        ok.edge(set={"table.columns": "{x}"}, lang="ja")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("--set tiez=dealer --lang ja", "ties の誤りではありませんか"),
        ("--lang=ja --colour red", "--colour: "),
        ("plain extra --lang ja", "extra: "),
        ("--lang ja --lang ja", "2回"),
    ],
)
def test_the_command_line_complains_in_japanese(typed, said):
    command = [sys.executable, "-m", "oichokabu", "rules", *typed.split()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("エラー: ")
    assert said in done.stderr
    assert not re.search(r"[A-Za-z]+ [a-z]+ [a-z]+", done.stderr)
