"""Where a chart's bars, intervals and axis lie on a page, and which colour each bar has."""

import math
from typing import NamedTuple

from oichokabu.output.document import Chart

# An axis never ends nearer to 0 than this, so that a trifle does not fill the chart.
_LEAST_REACH = {"gain": 0.01, "edge": 0.01, "difference": 0.01, "chance": 0.1, "points": 1}


class Bar(NamedTuple):
    """Each span is a left end and a width, in percent of the chart's width."""

    span: tuple[float, float]
    interval: tuple[float, float] | None
    colour: str


class Layout(NamedTuple):
    bars: list[Bar]
    zero: float
    line: float | None
    axis: tuple[str, str]  # the values at its two ends


def layout(chart: Chart) -> Layout:
    bounds = [each for pair in chart.intervals for each in pair]
    shown = [each for each in (0, *chart.values, *bounds, chart.line) if math.isfinite(each)]
    least, signed = _LEAST_REACH[chart.unit], chart.unit not in ("chance", "points")
    low = -_round_up(max(-min(shown), least)) if signed else 0
    high = _round_up(max(*shown, least))
    high = min(high, 1) if chart.unit == "chance" else high

    def place(value: float) -> float:
        return round(100 * (min(max(value, low), high) - low) / (high - low), 1)

    def span(*ends: float) -> tuple[float, float] | None:
        if not all(map(math.isfinite, ends)):
            return None
        left, right = sorted(map(place, ends))
        return left, round(right - left, 1)

    bars = [
        Bar(
            span(0, value) or (place(0), 0),
            span(*chart.intervals[at]) if chart.intervals else None,
            _colour(chart, at),
        )
        for at, value in enumerate(chart.values)
    ]
    line = place(chart.line) if math.isfinite(chart.line) else None
    return Layout(bars, place(0), line, (_tick(low, chart.unit), _tick(high, chart.unit)))


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    steps = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
    return next(step * power for step in steps if step * power >= value * (1 - 1e-9))


def _colour(chart: Chart, row: int) -> str:
    """A bar whose interval holds 0 may be noise, so it favours nobody."""
    if chart.unit not in ("gain", "edge"):
        return "pale" if chart.marked and not chart.marked[row] else "plain"
    if chart.intervals and chart.intervals[row][0] < 0 < chart.intervals[row][1]:
        return "pale"
    return "gain" if (chart.values[row] > 0) == (chart.unit == "gain") else "loss"


def _tick(value: float, unit: str) -> str:
    if unit == "points":
        return f"{value:,.12g}"
    return f"{100 * value:g}%" if unit == "chance" else f"{100 * value:+g}%"
