"""A chart gives one result, however it is saved."""

import csv
import io
import re
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.styles import PatternFill

import oichokabu as ok
from helpers import examples
from oichokabu.inputs.sheets import workbook
from oichokabu.strategy.charts.stakes import read_stake_chart
from oichokabu.strategy.charts.table import read_chart
from oichokabu.strategy.space import Space

SPACE = Space(ok.rules("plain", set="dealer.first_card=open"), "player")
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F) if chr(code) != '"'}
ONE_AND_FIVE = [
    ["draw", "total", "field_card"],
    ["draw", "0~5"],
    ["stand", "6~9"],
    ["draw", 6, "1、5"],
]


def either(*choices):
    return st.sampled_from(choices)


@st.composite
def draw_lists(draw):
    """A cell is a number, a word, a range, or a list of cards."""
    cards = st.none() | st.integers(1, 10) | st.builds(range, st.integers(1, 4), st.integers(7, 11))
    cards |= st.lists(st.integers(1, 10), min_size=2, max_size=3, unique=True)
    choices = either("draw", "stand", 0.25, 0.5)
    rows = draw(st.lists(st.tuples(st.integers(4, 6), cards, choices), max_size=5))
    return [("total", "dealer_first", "draw"), (None, None, 0.5), *rows]


@st.composite
def draw_grids(draw):
    row = st.lists(either("draw", "stand", 0.75), min_size=10, max_size=10)
    return [("total", *range(1, 11)), *((total, *draw(row)) for total in (4, 5, 6))]


@st.composite
def stake_lists(draw):
    left = st.none() | st.integers(1, 5) | st.builds(range, st.integers(1, 2), st.integers(4, 6))
    rows = draw(st.lists(st.tuples(left, either(None, -2.5, 40), either(0, 30, 1250)), max_size=5))
    return [("rounds_left", "lead_from", "stake"), (None, None, 10), *rows]


@st.composite
def saved(draw, rows):
    """The name and content of a file, as some person and some program would make it."""
    separator = draw(either(",", ";", "\t", "，", "xlsx"))
    between, dash = draw(either(" ", "、", "・", ", ")), draw(either("~", "-", " to ", "〜"))
    case, wide = draw(either(str, str.upper, str.title)), draw(st.booleans())
    padded, noted = draw(st.booleans()), draw(st.booleans())

    def typed(cell):
        if isinstance(cell, range | list):
            cell = (
                f"{cell[0]}{dash}{cell[-1]}"
                if isinstance(cell, range)
                else between.join(map(str, cell))
            )
        elif cell is None or (separator == "xlsx" and not isinstance(cell, str)):
            return cell
        elif not isinstance(cell, str):
            cell = str(cell).replace(".", ",") if separator == ";" else f"{cell:,}"
        return f"{' ' * padded}{case(cell).translate(WIDE if wide else {})}{' ' * padded}"

    lines = [[*map(typed, row)] for row in rows]
    if noted:
        lines = [[*lines[0], "メモ"], *([*row, "1、5; or 7,\n8"] for row in lines[1:])]
    lines = draw(either([], [["My chart", 2026]], [["表"], []], [["# draw, total"]])) + lines
    if draw(st.booleans()):
        lines = [[None, *row] for each in lines for row in (each, [])]
    if separator == "xlsx":
        return "chart.xlsx", as_workbook(lines)
    text, ending = io.StringIO(), draw(either("\n", "\r\n"))
    quoting = draw(either(csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(lines)
    return "chart.csv", text.getvalue().encode(draw(either("utf-8", "utf-8-sig")))


def as_workbook(rows, edit=lambda sheet: None):
    book, content = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(content)
    return content.getvalue()


def plainly(rows):
    def typed(cell):
        return (
            ""
            if cell is None
            else " ".join(map(str, cell))
            if isinstance(cell, range | list)
            else str(cell)
        )

    return "clean.csv", "\n".join(",".join(map(typed, row)) for row in rows).encode()


def result(rows, name, content):
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        if rows[0][-1] == "stake":
            chart = read_stake_chart(path, "utf-8")
            return [each.tolist() for each in (chart.amounts[chart.choices], chart.levels)]
        return np.nan_to_num(read_chart(path, SPACE, "utf-8"), nan=-1).tolist()


@pytest.mark.filterwarnings("ignore:.*later rows win")
@examples(750, st.data(), draw_lists() | draw_grids() | stake_lists())
def test_a_chart_gives_one_result_however_it_is_saved(data, rows):
    assert result(rows, *data.draw(saved(rows))) == result(rows, *plainly(rows))


@pytest.mark.filterwarnings("ignore:.*does not apply")
@pytest.mark.parametrize("name", ["chart.csv", "chart.xlsx"])
def test_only_the_headers_own_separator_separates(write, name):
    rows = [[*ONE_AND_FIVE[0], "player_second"], *ONE_AND_FIVE[1:]]
    content = as_workbook(rows) if name.endswith("xlsx") else plainly(rows)[1]
    assert ok.edge(rules="plain", player=write(name, content)).ev == pytest.approx(
        -0.021118, abs=5e-7
    )


def test_a_japanese_comma_is_never_a_decimal_comma():
    def chart(cards):
        rows = [("dealer_first", "draw"), (None, "stand"), (cards, "draw")]
        return result(rows, *plainly(rows))

    assert chart("1、0") == chart("1 10") != chart("1")


def with_formula(stored, *, by_script):
    """A workbook whose cell A3 is =3+4."""
    source = zipfile.ZipFile(
        io.BytesIO(as_workbook([["dealer_first", "draw"], [None, 0], ["=3+4", 1]]))
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            part = re.sub(rb'<c r="A3">.*?</c>', stored, source.read(name))
            copy.writestr(name, part if by_script else part.replace(b'fullCalcOnLoad="1"', b""))
    return content.getvalue()


@pytest.mark.parametrize("stored", [b"", b"<v></v>", b"<v>0</v>"])
def test_a_formula_with_no_stored_value_is_refused_by_cell(write, stored):
    content = with_formula(b'<c r="A3"><f>3+4</f>%s</c>' % stored, by_script=True)
    with pytest.raises(ok.InputError, match=r"a\.xlsx: cell A3: its formula has no stored value"):
        ok.edge(rules="yakuza", player=write("a.xlsx", content))


@pytest.mark.parametrize(
    ("stored", "value"),
    [(b"><f>3+4</f><v>7</v>", 7), (b"><f>0</f><v>0</v>", 0), (b' t="str"><f>""</f><v></v>', None)],
)
def test_a_formula_counts_as_its_stored_value(stored, value):
    rows = [("dealer_first", "draw"), (None, 0), (value, 1)]
    content = with_formula(b'<c r="A3"%s</c>' % stored, by_script=False)
    assert result(rows, "a.xlsx", content) == result(rows, *plainly(rows))


def test_a_workbooks_size_is_its_filled_cells(monkeypatch):
    def colour(sheet):
        sheet["XFD1048576"].fill = PatternFill("solid", fgColor="FF0000")

    rows = [("total", "draw"), (None, 0), (4, 1)]
    assert result(rows, "a.xlsx", as_workbook(rows, colour)) == result(rows, *plainly(rows))
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_CELLS", 4)
    monkeypatch.delattr("openpyxl.load_workbook")  # it is refused before it is loaded
    with pytest.raises(ok.InputError, match="past the limit of 4 filled cells"):
        result(rows, "a.xlsx", as_workbook(rows))


def test_a_stake_chart_takes_what_a_draw_chart_takes():
    rows = [
        ("rounds_left", "lead_from", "stake"),
        (range(1, 4), None, 1200),
        ("3+", None, 7),
        (None, 2.5, 9),
    ]
    typed = 'Stakes,2026\nRounds left,lead from,Stake\n1-3,,"1,200"\n3以上,,7\n,"2,5",9\n'
    assert result(rows, "a.csv", typed.encode()) == result(rows, *plainly(rows))
