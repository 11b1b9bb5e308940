import re

import nbformat
import pytest
from nbclient import NotebookClient

import oichokabu as ok
from helpers import ROOT

NOTEBOOKS = pytest.mark.parametrize(
    "path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem
)


def assert_plots_show(cells):
    plotting = [cell for cell in cells if cell.cell_type == "code" and ".plot(" in cell.source]
    assert plotting
    for cell in plotting:
        assert sum("image/png" in output.get("data", {}) for output in cell.outputs) == 1


@NOTEBOOKS
def test_it_keeps_to_the_public_api_and_has_its_outputs(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    code = "\n".join(cell.source for cell in cells)
    assert set(re.findall(r"\bok\.(\w+)", code)) <= set(ok.__all__)
    assert not re.search(r"oichokabu\.|\._", code)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert_plots_show(cells)
    assert "\\u001b" not in path.read_text("utf-8")


@pytest.mark.slow
@NOTEBOOKS
def test_it_runs(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = NotebookClient(nbformat.read(path, 4), timeout=600).execute(cwd=tmp_path)
    assert_plots_show(notebook.cells)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
