"""The figures of a bankroll."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from oichokabu.commands.risk.chance_text import chance
from oichokabu.commands.risk.study import Risk
from oichokabu.commands.risk.text import amount, plan
from oichokabu.output.setting import caption_lines
from oichokabu.output.style import BLUE, INK, ORANGE, SKY, bare, dress_figure, legend_above
from oichokabu.output.text import Text


def fan(risk: Risk, text: Text, figure: Figure) -> None:
    table = risk.fan
    figure.set_size_inches(8, 7)
    money, ended = figure.subplots(2, sharex=True, height_ratios=[5, 2])
    for low, high, colour in ((5, 95, "#d6e9f6"), (25, 75, SKY)):
        label = text("fan_band", share=high - low)
        money.fill_between(
            table["round"],
            table[f"p{low}"],
            table[f"p{high}"],
            color=colour,
            linewidth=0,
            label=label,
        )
    money.plot(table["round"], table["p50"], color=INK, label=text("fan_median"))
    ended.plot(table["round"], 100 * table["ruined"], color=ORANGE, label=text("head_ruined"))
    if risk.goal:
        ended.plot(
            table["round"], 100 * table["reached"], "--", color=BLUE, label=text("head_reached")
        )
    for name, colour in (("ruin", ORANGE), ("reached", BLUE)):
        ended.plot(
            [risk.rounds] * 2,
            [100 * getattr(risk, f"{name}_low"), 100 * getattr(risk, f"{name}_high")],
            "_-",
            color=colour,
            clip_on=False,
        )
    money.set_ylabel(text("bankroll_axis"))
    if table["p95"].max() > 50 * risk.bankroll:
        money.set_yscale("symlog", linthresh=10 ** len(str(risk.bankroll // 10)))
        money.set_ylim(bottom=0)
    money.yaxis.set_major_formatter(StrMethodFormatter("{x:,.15g}"))
    ended.set(xlabel=text("round_axis"), ylabel=text("unit_chance"), xlim=(0, risk.rounds))
    ended.set_ylim(0, max(ended.get_ylim()[1], 1))
    ended.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    ended.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    for ax in (money, ended):
        bare(ax, zero=False)
        legend_above(ax, 3)
    ruin = text("risk_ruin", rounds=risk.rounds, chance=chance(risk._chance("ruin"), text))
    dress_figure(figure, text("fan_title"), [ruin, *_caption(risk, text), text("fan_key")])


def drawdowns(risk: Risk, text: Text, figure: Figure) -> None:
    falls = risk.drawdowns.set_index("percentile")["drawdown"]
    ax = figure.add_subplot()
    ax.plot(falls, 100 - falls.index, color=BLUE)
    for percentile in (50, 95):
        point = falls[percentile], 100 - percentile
        ax.plot(*point, "o", color=INK)
        label = text("drawdown_mark", share=point[1], points=amount(point[0]))
        ax.annotate(label, point, (8, 6), textcoords="offset points", fontsize=9)
    ax.set(xlabel=text("drawdown_axis"), ylabel=text("exceeded_axis"), ylim=(0, 100))
    ax.set_xlim(0, 1.35 * max(falls[99], 1))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.15g}"))
    bare(ax)
    dress_figure(figure, text("drawdown_title"), _caption(risk, text))


def _caption(risk: Risk, text: Text) -> list[str]:
    said = "; ".join(caption_lines(risk._seating, text))
    return [said, text.joined([risk.table, plan(risk, text)])]
