import tomllib

import pytest

import oichokabu as ok
from oichokabu import InputError
from oichokabu.inputs.files import parse_toml
from oichokabu.inputs.typed import count, numbers, whole_number


@pytest.mark.parametrize(
    "typed",
    [
        10**8,
        1e8,
        "1e8",
        "1E8",
        "100_000_000",
        "100,000,000",
        "100M",
        "100m",
        "0.1B",
        "１００Ｍ",
        "1億",
        " 1e+08 ",
    ],
)
def test_counts_as_people_write_them(typed):
    assert count(typed, 10**13) == 10**8


@pytest.mark.parametrize(
    "typed", [0, -5, True, "", "M", "1.5", "1,5M", "1.000", "nan", "inf", "1e9999", "ten"]
)
def test_other_counts_are_refused(typed):
    with pytest.raises(InputError):
        count(typed, 10**13)


@pytest.mark.parametrize(
    "typed", ["1,200", "1 200", "1'200", "1_200", "1.2k", "１，２００", "1,200.00", "1200,0"]
)
def test_whole_numbers_are_read_as_counts_are(typed):
    assert whole_number(typed, 0, 10**6) == count(typed, 10**6) == 1200


@pytest.mark.parametrize(
    "command",
    [
        lambda: ok.edge(staking="flat:1.000"),
        lambda: ok.edge(staking="spread:1-1.000"),
        lambda: ok.edge(staking="cards:1=1.000"),
        lambda: ok.edge(set="table.limit=1.000"),
        lambda: ok.edge(rules="limit.toml"),
        lambda: ok.deal(seats="seats.toml"),
        lambda: ok.deal(seed="1.000"),
        lambda: ok.risk(bankroll="1.000"),
        lambda: ok.sweep(vary="table.limit=[1.000, 2.000]"),
    ],
)
def test_a_thousand_that_could_be_one_is_refused_everywhere(command, write):
    write("limit.toml", "table.limit = 1.000")
    write("seats.toml", "[[seat]]\nstake = 1.000")
    with pytest.raises(InputError, match=r"'1\.000' can be read two ways\. Write 1000 or 1"):
        command()


def test_it_is_one_where_it_cannot_be_a_thousand_or_need_not_be_whole():
    rules = ok.rules(set=["table.columns=1.000", "player.pays=1.000", "table.limit=1,000"])
    assert (rules.table.columns, rules.player.pays, rules.table.limit) == (1, 1, 1000)


@pytest.mark.parametrize("typed", ["1,200 -1,200", "1,200, -1,200", "1,000,-1,000"])
def test_a_comma_that_may_mark_thousands_in_a_list_is_refused(typed):
    with pytest.raises(InputError, match=r"scores: '1,.00' can be one number or two"):
        ok.match(scores=typed, deals="A", rounds_left=1)
    with pytest.raises(InputError, match="can be one number or two"):
        ok.sweep(vary=f"table.limit=[{typed}]")
    assert numbers("scores", "100,200,-300", 1000, -1000) == (100, 200, -300)


@pytest.mark.parametrize(
    "text",
    [
        'a = ["""x"""", "ルール"]',
        'a = ["""x""""", "ルール", "１"]',
        "a = ['''x'''', 'ルール']",
        'a = ["""x\\"""１""", "ルール"]',
        'a = "x\\"１" # "\nb = "ルール"',
    ],
)
def test_quoted_text_is_parsed_as_tomllib_parses_it(text):
    assert parse_toml(text) == tomllib.loads(text)
