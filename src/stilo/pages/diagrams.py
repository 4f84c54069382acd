"""Drawings of trees and networks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stilo.errors import needs_extra
from stilo.model.trees import Trees
from stilo.pages.plots import BLUE, GREY, canvas, literal

with needs_extra("lab"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _box(axes: Axes, x: float, y: float, text: str, colour: str, align: str = "center") -> Any:
    frame = {"boxstyle": "round,pad=0.3", "facecolor": colour, "edgecolor": GREY}
    return axes.text(x, y, literal(text), ha=align, va="center", size=9, bbox=frame, zorder=3)


def _arrow(axes: Axes, start: Any, end: Any, colour: str, bend: float, gap: float = 14) -> None:
    style = {
        "arrowstyle": "-|>",
        "color": colour,
        "shrinkA": gap,
        "shrinkB": gap,
        "connectionstyle": f"arc3,rad={bend}",
    }
    axes.annotate("", end, start, arrowprops=style)


def tree(trees: Trees, names: Sequence[str], labels: Sequence[str]) -> Figure:
    """The first tree, growing to the right, with a row per leaf."""
    places: dict[int, tuple[int, float]] = {}
    leaves: list[int] = []

    def place(node: int, depth: int) -> float:
        if trees.feature[node] < 0:
            leaves.append(node)
        row = (
            len(leaves)
            if trees.feature[node] < 0
            else np.mean([place(c, depth + 1) for c in trees.children[node].tolist()])
        )
        places[node] = depth, float(row)
        return float(row)

    place(0, 0)
    deepest = max(depth for depth, _ in places.values())
    step = 0.9 + 0.075 * max((len(names[trees.feature[node]]) for node in places if node not in leaves), default=0)
    figure, axes = canvas(min(step * (deepest + 1) + 1.5, 120), min(0.4 * len(leaves) + 0.5, 120))
    for node, (depth, row) in places.items():
        if node in leaves:
            _box(axes, depth - 0.3, row, trees.outcome(node, labels), "#fdf0d5", "left")
            continue
        _box(axes, depth, row, names[trees.feature[node]], "#dcecf6")
        for sign, child in zip("≤>", trees.children[node].tolist(), strict=True):
            axes.plot(
                [depth, depth, depth + (0.7 if child in leaves else 1)],
                [row, places[child][1], places[child][1]],
                color=GREY,
            )
            test = f"{sign} {trees.threshold[node]:.4g}"
            axes.text(depth + 0.4, places[child][1], test, ha="center", va="bottom" if sign == "≤" else "top", size=8)
    axes.set(xlim=(-0.5, deepest + 1), ylim=(len(leaves) + 0.7, 0.3))
    axes.set_axis_off()
    return figure


def network(parents: Sequence[Sequence[int]], bins: Sequence[int], names: Sequence[str], target: str) -> Figure:
    """The class on the left, and beside it a column of the features that have a say, with the arcs between them."""
    used = [feature for feature, count in enumerate(bins) if count > 1]
    row = {feature: index for index, feature in enumerate(used)}
    figure, axes = canvas(8, min(0.3 * len(used) + 0.8, 120))
    _box(axes, 0, (len(used) - 1) / 2, target, "#fdf0d5")
    for feature in used:
        axes.plot([0, 2], [(len(used) - 1) / 2, row[feature]], color="#cfd6dc", linewidth=0.8)
        _box(axes, 2, row[feature], names[feature], "#dcecf6", "left")
        axes.plot([2, 4.2], [row[feature]] * 2, color="#e3e7ea", linewidth=0.8)
        for parent in parents[feature]:
            distance = row[feature] - row[parent]
            _arrow(
                axes,
                (4.2, row[parent]),
                (4.2, row[feature]),
                BLUE,
                -np.sign(distance) * min(0.9, 10 / abs(distance)),
                1,
            )
    axes.set(xlim=(-0.6, 6), ylim=(len(used) - 0.3, -0.7))
    axes.set_axis_off()
    return figure
