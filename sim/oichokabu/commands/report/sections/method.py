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
from oichokabu.strategy.draw import EQUILIBRIUM, habit_of
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import FLAT
from oichokabu.versions import STREAM_VERSION


def method(found: Findings, files: Attachments) -> Iterator[Block]:
    text = found.text
    yield Items(
        [text(f"method_{each}") for each in ("edge", "exact", "simulated", "charts", "limits")]
    )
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
        if policy.solved != EQUILIBRIUM:
            words += [f"--{side}", _as_typed(policy, f"given_{side}", files)]
    if found.table_run and found.options.seats is None:
        first, options = found.table_run._seating.players[0], found.options
        words += ["--players", str(options.read_players())] * (options.players is not None)
        words += ["--bet", first.bet.label] * (options.bet is not None)
        words += ["--staking", first.staking.label] * (options.staking is not None)
    elif found.table_run:
        files.texts[SEATS_FILE] = _seat_file(found.table_run._seating, files)
        words += ["--seats", SEATS_FILE]
    if found.file is not None:
        sayings = read_entries(user_path(found.file), "saying")
        files.texts[SAYINGS_FILE] = tomli_w.dumps({"saying": sayings})
        words += ["--file", SAYINGS_FILE]
    if found.aim and found.aim.asked:
        words += ["--bankroll", str(found.aim.bankroll), "--goal", str(found.aim.goal)]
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
        draw = _as_typed(each.draw, f"given_seat_{number}", files)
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


def _as_typed(policy: DrawPolicy, name: str, files: Attachments) -> str:
    """By its name, if it has one that the program knows, and otherwise as a chart."""
    if policy.solved or habit_of(policy) is not None:
        return policy.label
    return files.table(name, chart_rows(policy.space, policy.chances))
