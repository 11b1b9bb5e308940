"""The shuffle study in words and tables."""

from collections.abc import Iterator

from oichokabu.commands.shuffles.study import POSITIONS, ShuffleStudy
from oichokabu.output.document import Block, Table, lines, opening
from oichokabu.output.numbers import exact_percent, plus_minus
from oichokabu.output.setting import caveats, edge_key, seat_lines, setting_lines
from oichokabu.output.text import Text
from oichokabu.stats.estimate import NORMAL_QUANTILE


def tell(study: ShuffleStudy, text: Text) -> Iterator[Block]:
    seating, half_width = study._seating, NORMAL_QUANTILE * study.uniform_se
    edge = (
        plus_minus(-study.uniform_ev, half_width)
        if half_width
        else exact_percent(-study.uniform_ev)
    )
    dealt = text("shuffles_dealt", rounds=study.rounds, seed=study.seed)
    answers = study.enough_answer, study.position_answer
    yield from opening(answers, [*setting_lines(seating, text), dealt])
    yield from lines(text("uniformly", edge=text(edge_key(seating), edge=edge)))
    yield from lines(*seat_lines(study._by_seat, text))
    positions = study.rows["draw_from"].unique().tolist()
    heads = [text("head_routine"), *(position_name(each, text) for each in positions)]
    for gather, rows in study.rows.groupby("gather"):
        for name in ("shift", "link"):
            shown = [
                plus_minus(value, high - value)
                for value, high in rows[[name, f"{name}_high"]].to_numpy()
            ]
            grid = rows.assign(shown=shown).pivot(
                index="shuffle", columns="draw_from", values="shown"
            )
            grid = grid.loc[rows["shuffle"].unique(), positions].reset_index()
            yield Table(
                text(f"table_{name}", gather=text(f"gather_{gather}")),
                heads,
                grid.to_numpy().tolist(),
                words=1,
            )
    yield from lines(
        "",
        text("shuffles_chance"),
        text("shuffles_untracked"),
        *dict.fromkeys([*caveats(seating, text), text("shuffles_assumed")]),
    )


def position_name(position: str, text: Text) -> str:
    return text(f"custom_{position}") if position in POSITIONS else text("at_depth", depth=position)
