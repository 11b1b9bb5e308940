"""Write the manual's pages that are made from the code: `uv run python docs/make`."""

from importlib import import_module
from pathlib import Path

for name in ("commands", "rule-keys", "fields", "what-works"):
    page = import_module(name.replace("-", "_")).page()
    (Path(__file__).parents[1] / f"{name}.md").write_text(page, "utf-8")
