"""Draws quality against cost.

    plot.py RATES QUALITY FILE

RATES is JSON: each system's words a CPU-second. QUALITY has the F1 of those that were scored, on "all" and "KBP's" properties.
"""

import json
import sys
from typing import Any

from matplotlib import pyplot

OURS, PEER, UNSCORED = "#1a66b3", "#c25a00", "#555555"
# Text stays text, so the file is small; the salt keeps its ids the same from run to run.
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "peers",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def draw_scored(axes: Any, costs: dict[str, float], quality: dict[str, dict[str, float]]) -> None:
    for name, scores in quality.items():
        colour = OURS if name.startswith("factmill") else PEER
        axes.plot([costs[name]] * len(scores), list(scores.values()), color=colour, linewidth=0.5)
        for scope, fill in [("all", "white"), ("KBP's", colour)]:
            axes.plot(costs[name], scores[scope], "o", color=colour, markerfacecolor=fill, markersize=8, label=f"On {scope} properties")
        axes.annotate(name, (costs[name], max(scores.values())), (0, 9), textcoords="offset points", ha="center", color=colour, weight="bold")
    axes.legend(handles=[line for line in axes.lines if line.get_marker() == "o"][:2], loc="lower left", frameon=False)
    axes.set(ylim=(0, 0.9), ylabel="F1, mean of Re-DocRED\nand Wikinews")


def draw_unscored(axes: Any, costs: dict[str, float]) -> None:
    for line, name in enumerate(sorted(costs, key=costs.__getitem__)):
        axes.plot(costs[name], line, "D", color=UNSCORED, markersize=4)
        axes.annotate(name, (costs[name], line), (-7, 0), textcoords="offset points", ha="right", va="center", color=UNSCORED)
    axes.set(ylim=(len(costs) - 0.3, -0.7), yticks=[], ylabel="Timed\nonly")


def draw(rates: dict[str, float], quality: dict[str, dict[str, float]], file: str) -> None:
    pyplot.rcParams.update(STYLE)
    costs = {name: 1e6 / rate for name, rate in rates.items()}
    figure, (top, bottom) = pyplot.subplots(2, sharex=True, height_ratios=(3, 1), figsize=(7, 3.8), layout="constrained")
    draw_scored(top, costs, quality)
    draw_unscored(bottom, {name: cost for name, cost in costs.items() if name not in quality})
    bottom.set(xscale="log", xlim=(min(costs.values()) / 4, max(costs.values()) * 1.5), xlabel="CPU seconds for a million words")
    bottom.xaxis.set_major_formatter("{x:,.0f}")
    bottom.minorticks_off()
    figure.savefig(file, metadata={"Date": None})


if __name__ == "__main__":
    draw(json.loads(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3])
