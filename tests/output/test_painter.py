"""Figures that a helper process paints."""

from concurrent.futures import wait

import pytest

from oichokabu.output import painter as module
from oichokabu.output.painter import Painter
from oichokabu.output.style import png_bytes


def titled(title):
    def draw(figure):
        ax = figure.add_subplot(title=title)
        ax.yaxis.set_major_formatter(lambda tick, _: f"{tick:+g}")

    return draw


def finished(painter):
    wait(future for _, future in painter._figures.values())
    return painter.finished(lambda _: None)


def test_the_helper_paints_the_same_bytes(monkeypatch):
    drawings = {"one": titled("思案六方"), "two": titled("$5")}
    wanted = {f"{name}.png": png_bytes(draw) for name, draw in drawings.items()}
    monkeypatch.delattr(module, "painted")  # so that it cannot be done here
    with Painter() as painter:
        for name, draw in drawings.items():
            painter.add(name, draw)
        assert finished(painter) == wanted
    assert painter._helper.poll() is not None


def test_nothing_is_lost_if_the_helper_dies():
    with Painter() as painter:
        painter._helper.kill()
        painter.add("one", titled("one"))
        assert finished(painter) == {"one.png": png_bytes(titled("one"))}


def test_a_missing_letter_is_still_warned_of():
    with Painter() as painter:
        painter.add("one", titled("\U00013000"))
        with pytest.warns(UserWarning, match="missing from font"):
            finished(painter)
