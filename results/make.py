"""Make everything in this folder again: `uv run python results/make.py`. It takes six minutes.

Each preset's page is its report, as Markdown.
"""

import re
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from PIL import Image

from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.commands.report import DEFAULT_ROUNDS
from oichokabu.commands.report.attachments import RULES_FILE
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.study import compose, description
from oichokabu.commands.sweep.figures import edge_pairs
from oichokabu.game.rulebook import PRESETS, preset, to_toml
from oichokabu.output import document as doc
from oichokabu.output.folders import rendered, write_folder
from oichokabu.output.numbers import exact_percent
from oichokabu.output.text import Text
from oichokabu.running.options import Options

HERE, TEXT, SEED = Path(__file__).parent, Text("en"), 1
# The others do without a figure for each proverb, to keep this folder small.
FULLY_ILLUSTRATED = "kabufuda"


def markdown(blocks: Iterable[doc.Block]) -> str:
    return "\n\n".join(filter(None, map(block_text, blocks))) + "\n"


def block_text(block: doc.Block) -> str:
    match block:
        case doc.Heading(text, _, level):
            return f"{'#' * level} {escaped(text)}"
        case doc.Paragraph(text, label, strong):
            if label:
                return f"**{label}** {escaped(text)}"
            return f"**{escaped(text)}**" if strong else escaped(text)
        case doc.Items(items):
            return "\n".join(f"- {escaped(item)}" for item in items)
        case doc.Code(text):
            return f"```\n{text}\n```"
        case doc.Picture(file, words):
            return f"![{words}]({file})"
        case doc.Headlines(figures):
            return "\n".join(
                f"- {title}: **{figure}**. {meaning}" for title, figure, meaning in figures
            )
    link = f" ([CSV]({block.file}))" if block.file else ""
    sides = ["---" if at < block.words else "--:" for at in range(len(block.heads))]
    rows = (f"| {' | '.join(map(escaped, row))} |" for row in (block.heads, sides, *block.rows))
    return "\n".join([f"{escaped(block.title)}{link}\n", *rows])


def escaped(text: str) -> str:
    return re.sub(r"([*|<])", r"\\\1", text.strip())


def make_preset(name: str) -> Findings:
    found = Findings(preset(name), Options(seed=SEED, progress=True), DEFAULT_ROUNDS)
    opening, body, files = compose(found)
    for proverb in () if name == FULLY_ILLUSTRATED else CATALOGUE:
        files.figures.pop(proverb.id, None)
    body = [
        each
        for each in body
        if not isinstance(each, doc.Picture) or Path(each.file).stem in files.figures
    ]
    folder = HERE / name
    shutil.rmtree(folder, ignore_errors=True)
    write_folder(folder, rendered(files.tables, files.figures))
    (folder / RULES_FILE).write_text(to_toml(found.rules), "utf-8")
    heading = [doc.Heading(name, "", 1), doc.Paragraph(description(found))]
    (folder / "README.md").write_text(markdown([*heading, *opening, *body]), "utf-8")
    return found


def make_overview(findings: Sequence[Findings]) -> None:
    edges = pd.DataFrame(
        {
            "rules": each.rules.name,
            "house_edge_blind": -each.edge.ev_blind,
            "house_edge_best_column": -each.edge.ev_best_column,
        }
        for each in findings
    )
    compared = edges[edges["rules"] != "two-card-dealer"]
    said = "The two house edges of each preset", ["Both sides play the equilibrium."]
    draw = partial(edge_pairs, compared, compared["rules"].tolist(), *said, TEXT)
    write_folder(HERE, rendered({"edges": edges}, {"edges": draw}))
    rows = [
        [f"[{name}]({name}/README.md)", *map(exact_percent, pair)]
        for name, *pair in edges.to_numpy()
    ]
    verdicts = [each.proverbs.proverbs["verdict"] for each in findings]
    by_proverb = [
        [f"{proverb.text} (`{proverb.id}`)", *(TEXT(f"verdict_{each[at]}") for each in verdicts)]
        for at, proverb in enumerate(CATALOGUE)
    ]
    blocks = [
        doc.Heading("Results", "", 1),
        doc.Paragraph(
            "The findings for each preset, with equilibrium play on both sides. Each name leads to "
            "its whole report. `uv run python results/make.py` makes all of this again."
        ),
        doc.Table(
            "Exact house edges for one bet. One below 0 favours the player",
            ["Rules", TEXT("key_blind"), TEXT("key_best")],
            rows,
            1,
            file="edges.csv",
        ),
        doc.Picture("edges.png", "The two house edges of each preset"),
        doc.Paragraph(
            "`two-card-dealer` is left out of the figure: its dealer's lack of a third card "
            "may be an oversight in the account that it follows."
        ),
        doc.Table("The proverbs' verdicts", ["Proverb", *PRESETS], by_proverb, 1 + len(PRESETS)),
    ]
    (HERE / "README.md").write_text(markdown(blocks), "utf-8")


if __name__ == "__main__":
    make_overview([make_preset(name) for name in PRESETS])
    for path in HERE.rglob("*.png"):  # a palette makes them a third of the size
        Image.open(path).convert("RGB").quantize(48, Image.Quantize.FASTOCTREE).save(
            path, optimize=True
        )
