"""Make this folder again: `uv run python results/make.py`. It takes eight minutes.

Each preset's page is its report, as Markdown, and its cards are beside it. `draw-position` has a
command of its own.
"""

import re
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from PIL import Image

import oichokabu as ok
from oichokabu.commands.proverbs.catalogue import CATALOGUE, named
from oichokabu.commands.proverbs.playbook import DISCOVERED_FILE
from oichokabu.commands.proverbs.study import ProverbStudy
from oichokabu.commands.proverbs.text import findings
from oichokabu.commands.report import DEFAULT_ROUNDS
from oichokabu.commands.report.attachments import RULES_FILE
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.study import compose
from oichokabu.commands.sweep.figures import edge_pairs
from oichokabu.game.rulebook import DEFAULT_PRESET, PRESETS, preset, to_toml
from oichokabu.output import document as doc
from oichokabu.output.folders import Drawing, rendered, write_folder
from oichokabu.output.numbers import exact_percent
from oichokabu.output.plain_words import rules_description
from oichokabu.output.text import LANGUAGES, Text
from oichokabu.table.options import Options

HERE, TEXT, SEED = Path(__file__).parent, Text("en"), 1


def markdown(blocks: Iterable[doc.Block]) -> str:
    return "\n\n".join(filter(None, map(block_text, blocks))) + "\n"


def block_text(block: doc.Block) -> str:
    match block:
        case doc.Heading(text, _, level):
            return f"{'#' * level} {escaped(text)}"
        case doc.Paragraph(text, label, strong, fleeing):
            text = f"{text} {fleeing}"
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
        case doc.Folded(title, blocks):
            folded = f"<details><summary>{title}</summary>\n\n{markdown(blocks)}\n</details>"
            return folded if blocks else ""
    link = f" ([CSV]({block.file}))" if block.file else ""
    sides = ["---" if at < block.words else "--:" for at in range(len(block.heads))]
    rows = (f"| {' | '.join(map(escaped, row))} |" for row in (block.heads, sides, *block.rows))
    return "\n".join([f"{escaped(block.title)}{link}\n", *rows])


def escaped(text: str) -> str:
    return re.sub(r"([*|<])", r"\\\1", text.strip())


def unillustrated(blocks: Iterable[doc.Block]) -> list[doc.Block]:
    return [
        each._replace(blocks=unillustrated(each.blocks)) if isinstance(each, doc.Folded) else each
        for each in blocks
        if not isinstance(each, doc.Picture)
    ]


def make_preset(name: str) -> Findings:
    found = Findings(preset(name), Options(seed=SEED, progress=True), DEFAULT_ROUNDS)
    opening, body, files = compose(found)
    folder = HERE / name
    rules = f"[{RULES_FILE}]({RULES_FILE}) has the whole rule set."
    heading = [doc.Heading(name, "", 1), *doc.lines(rules_description(found.rules, TEXT), rules)]
    # Pages do without their picture, whose numbers are in their tables, to keep this folder small.
    page = markdown([*heading, *opening, *unillustrated(body)])
    shutil.rmtree(folder, ignore_errors=True)
    write_folder(folder, {k: each for k, each in files.contents().items() if f"]({k})" in page})
    (folder / RULES_FILE).write_text(to_toml(found.rules), "utf-8")
    for lang in LANGUAGES:
        ok.card(rules=name, lang=lang, out=folder).path.rename(folder / f"card.{lang}.html")
    (folder / "README.md").write_text(page, "utf-8")
    return found


def in_both_languages(study: ProverbStudy, kind: str, name: str) -> dict[str, Drawing]:
    return {
        name + f".{lang}" * (lang != "en"): study._retold(lang)._drawings()[kind]
        for lang in LANGUAGES
    }


def make_atlas() -> None:
    """Only its exact findings are kept, so few rounds are dealt."""
    study, folder = ok.proverbs(atlas=True, rounds=1e4, seed=SEED, progress=True), HERE / "atlas"
    names = "playbook", "worth", "discovered", "needs", "best_tables"
    drawings = in_both_languages(study, "atlas", "atlas")
    shutil.rmtree(folder, ignore_errors=True)
    write_folder(folder, rendered({name: getattr(study, name) for name in names}, drawings))
    (folder / DISCOVERED_FILE).write_text(study._playbook.file(TEXT), "utf-8")
    packing = {"method": "gzip", "mtime": 0}
    study.atlas.round(9).to_csv(folder / "atlas.csv.gz", index=False, compression=packing)
    blocks = [
        doc.Heading("The proverbs as a strategy", "", 1),
        doc.Paragraph(
            "These are the findings of `oichokabu proverbs --atlas`, under `kabufuda`. The player "
            "meets the equilibrium dealer, and the dealer meets the equilibrium player. "
            "[The manual](../../docs/playbook.md) says how they are worked out."
        ),
        *findings(study, TEXT, {name: f"{name}.csv" for name in names}),
        doc.Picture("atlas.png", TEXT("atlas_title")),
        doc.Paragraph(
            "[atlas.csv.gz](atlas.csv.gz) has every verdict, and pandas reads it as it is. "
            "[needs.csv](needs.csv) and [best_tables.csv](best_tables.csv) sum it up. "
            f"[{DISCOVERED_FILE}]({DISCOVERED_FILE}) has the new sayings, ready to play. "
            "[図の日本語版](atlas.ja.png)もあります。"
        ),
    ]
    (folder / "README.md").write_text(markdown(blocks), "utf-8")


def make_overview(presets: Sequence[Findings]) -> None:
    edges = pd.DataFrame(
        {
            "rules": each.rules.name,
            "house_edge_blind": -each.edge.ev_blind,
            "house_edge_best_column": -each.edge.ev_best_column,
        }
        for each in presets
    )
    compared = edges[edges["rules"] != "two-card-dealer"]
    said = "The two house edges of each preset", ["Both sides play the equilibrium."]
    draw = partial(edge_pairs, compared, compared["rules"].tolist(), *said, TEXT)
    [study] = (each.proverbs for each in presets if each.rules.name == DEFAULT_PRESET)
    drawings = {"edges": draw} | in_both_languages(study, "summary", "proverbs")
    write_folder(HERE, rendered({"edges": edges}, drawings))
    rows = [
        [f"[{name}]({name}/README.md)", *map(exact_percent, pair)]
        for name, *pair in edges.to_numpy()
    ]
    verdicts = [each.proverbs.proverbs["verdict"] for each in presets]
    by_proverb = [
        [named(proverb.id, proverb.text, "en"), *(TEXT(f"verdict_{each[at]}") for each in verdicts)]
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
        doc.Paragraph(
            "Each card is a cheat sheet, an adviser and a drill in one file. Download it, and open "
            "it in a browser. 早見表は、ダウンロードしてブラウザーで開いてください。"
        ),
        doc.Items([f"{n}: [card]({n}/card.en.html), [早見表]({n}/card.ja.html)" for n in PRESETS]),
        doc.Picture("edges.png", "The two house edges of each preset"),
        doc.Paragraph(
            "`two-card-dealer` is left out of the figure: its dealer's lack of a third card "
            "may be an oversight in the account that it follows."
        ),
        doc.Table(
            "The proverbs' verdicts, after a perfect shuffle",
            ["Proverb", *PRESETS],
            by_proverb,
            1 + len(PRESETS),
        ),
        doc.Picture("proverbs.png", "Each proverb's effect under kabufuda, and its other verdicts"),
        doc.Paragraph("[図の日本語版](proverbs.ja.png)もあります。"),
        doc.Paragraph(
            "[The proverbs as a strategy](atlas/README.md) says what they are worth together, what "
            "they missed, and at which of 1,080 tables each is true."
        ),
        doc.Paragraph(
            "After a weak shuffle, the last round can matter: `oichokabu proverbs kuppin-no-ato` "
            "deals enough rounds to show it."
        ),
        doc.Paragraph(
            "[Does it matter where the dealer takes his card?](draw-position/README.md) "
            "has the answer from nine billion rounds."
        ),
    ]
    (HERE / "README.md").write_text(markdown(blocks), "utf-8")


if __name__ == "__main__":
    make_atlas()
    make_overview([make_preset(name) for name in PRESETS])
    for path in HERE.rglob("*.png"):  # a palette makes them a third of the size
        Image.open(path).convert("RGB").quantize(48, Image.Quantize.FASTOCTREE).save(
            path, optimize=True
        )
