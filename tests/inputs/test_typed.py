import pytest

from oichokabu import InputError
from oichokabu.inputs.typed import count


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
