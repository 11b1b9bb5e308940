"""How a report ends: what was done, and how to do it again."""

import shlex
from collections.abc import Iterator
from importlib.metadata import version

import tomli_w

from oichokabu.commands.report.attachments import RULES_FILE, SAYINGS_FILE, SEATS_FILE, Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.game.rulebook import to_toml
from oichokabu.inputs.files import read_entries, user_path
from oichokabu.output.document import Block, Code, Folded, Items, Paragraph
from oichokabu.solvers.choices import chart_rows
from oichokabu.strategy.draw import EQUILIBRIUM, is_named
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import FLAT
from oichokabu.versions import STREAM_VERSION


def method(found: Findings, files: Attachments) -> Iterator[Block]:
    text = found.text
    yield Items([text(f"method_{each}") for each in ("edge", "exact", "simulated", "limits")])
    made = {"version": version("oichokabu"), "stream": STREAM_VERSION, "seed": found.options.seed}
    yield Paragraph(text("method_made", **made))
    again = [Code(command(found, files)), Code(to_toml(found.rules).strip())]
    yield Folded(text("fold_again"), [Paragraph(text("method_again")), *again])


def command(found: Findings, files: Attachments) -> str:
    """It needs only the report's own folder, so a draw chart or function is saved there as a chart.

    A bet function has no such form, and its file must be put there.
    """
    words = ["oichokabu", "report", "--rules", RULES_FILE]
    for side, policy in (
        ("player", found.seating.players[0].draw),
        ("dealer", found.seating.dealer),
    ):
        if not policy.solved and not is_named(getattr(found.options, side)):
            words += [
                f"--{side}",
                files.table(f"given_{side}", chart_rows(policy.space, policy.chances)),
            ]
        elif policy.label != EQUILIBRIUM:
            words += [f"--{side}", policy.label]
    if found.options.players is not None:
        words += ["--players", str(found.options.read_players())]
    elif found.table_run:
        files.texts[SEATS_FILE] = _seat_file(found.table_run._seating, files)
        words += ["--seats", SEATS_FILE]
    if found.file is not None:
        sayings = read_entries(user_path(found.file), "saying")
        files.texts[SAYINGS_FILE] = tomli_w.dumps({"saying": sayings})
        words += ["--file", SAYINGS_FILE]
    words += [
        "--rounds",
        str(found.rounds),
        "--seed",
        str(found.options.seed),
        "--lang",
        found.text.lang,
    ]
    return shlex.join([*words, "--out", "again"])


def _seat_file(seating: Seating, files: Attachments) -> str:
    seats = []
    for number, each in enumerate(seating.players, 1):
        draw = each.draw.label
        if not is_named(draw):
            draw = files.table(
                f"given_seat_{number}", chart_rows(each.draw.space, each.draw.chances)
            )
        seats.append(
            {
                "name": each.name,
                "bet": each.bet.label,
                "stake": each.stake // each.staking.multiple,
                "player": draw,
            }
            | ({} if each.staking == FLAT else {"staking": each.staking.label})
        )
    return tomli_w.dumps({"seat": seats})
