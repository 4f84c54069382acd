"""Charts of results."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from stilo.errors import needs_extra
from stilo.files import picture_format, replacing

with needs_extra("lab"):
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

# Okabe and Ito's colours, which colour-blind readers can tell apart.
GREY, BLUE, ORANGE, GREEN = "#9aa3ab", "#0072b2", "#e69f00", "#009e73"

Bars = Sequence[tuple[float, float, float] | float | None]
"""For each row: a value with its lower and upper bound, a bare value, or nothing."""


def canvas(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def literal(text: str) -> str:
    """Matplotlib would read text between dollar signs as a formula."""
    return text.replace("$", r"\$")


def encode(figure: Figure, extension: str) -> bytes:
    with matplotlib.rc_context({"svg.hashsalt": "stilo", "svg.fonttype": "path", "pdf.fonttype": 42}):
        metadata = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(extension)
        figure.savefig(buffer := io.BytesIO(), format=extension, dpi=max(figure.dpi, 130), metadata=metadata)
    return buffer.getvalue()


def address(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(encode(figure, "svg")).decode()


def save(figure: Figure, path: Path) -> None:
    extension = picture_format(path)
    with replacing(path) as stream:
        stream.write(encode(figure, extension))


def bars(
    rows: Sequence[str],
    series: Mapping[str, Bars],
    measure: str,
    *,
    percent: bool = True,
    colours: Sequence[str] = (GREY, BLUE, ORANGE, GREEN),
) -> Figure:
    """Horizontal bars, a group per row, with error bars where there are bounds."""
    figure, axes = canvas(8, 1.1 + len(rows) * (0.07 + 0.12 * len(series)))
    height = 0.8 / len(series)
    colours = colours if len(series) > 1 else (BLUE,)
    for index, ((name, entries), colour) in enumerate(zip(series.items(), colours, strict=False)):
        value, low, high = np.array([e if isinstance(e, tuple) else (e, None, None) for e in entries], dtype=float).T
        place = np.arange(len(rows)) - 0.4 + height * (index + 0.5)
        axes.barh(place, value, height, color=colour, label=name)
        axes.hlines(place, low, high, color="#1d2329", linewidth=0.9)
    axes.set_yticks(range(len(rows)), list(map(literal, rows)), fontsize=9)
    axes.set(xlabel=measure, ylim=(len(rows) - 0.5, -0.5), axisbelow=True)
    axes.axvline(0, color="#55616c", linewidth=0.8)
    axes.grid(axis="x", color="#e3e7ea")
    if percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    if len(series) > 1:
        figure.legend(loc="outside upper center", ncols=2 if len(series) > 3 else 3, frameon=False)
    return figure


def confusions(labels: Sequence[str], matrices: Mapping[str, Any]) -> Figure:
    """Matrices side by side, shaded by each true class's share, with the counts written in."""
    side = 1.2 + 0.27 * max(len(labels), 7)
    figure = Figure((side * len(matrices) + 1.2 - 0.6 * len(matrices), side + 0.5), layout="constrained")
    names = list(map(literal, labels))
    for axes, (title, matrix) in zip(
        figure.subplots(1, len(matrices), sharey=True, squeeze=False)[0], matrices.items(), strict=True
    ):
        counts = np.array(matrix, dtype=float)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for row, column in np.argwhere(counts > 0).tolist():
            count = f"{counts[row, column]:.0f}" if counts[row, column] >= 0.95 else f"{counts[row, column]:.1f}"
            axes.text(
                column,
                row,
                count,
                ha="center",
                va="center",
                size=8,
                color="white" if shares[row, column] > 0.55 else "black",
            )
        axes.set_xticks(range(len(names)), names, rotation=90, fontsize=9)
        axes.set_yticks(range(len(names)), names, fontsize=9)
        axes.set(title=literal(title), xlabel="answer")
    figure.axes[0].set_ylabel("true label")
    return figure


def correlation_map(names: Sequence[str], matrix: Any) -> Figure:
    """Every feature against every other, in their own order. A constant one is grey."""
    side = min(3 + 0.13 * len(names), 13)
    figure, axes = canvas(side + 1, side)
    image = axes.imshow(
        np.array(matrix, dtype=float), cmap=matplotlib.colormaps["PuOr_r"].with_extremes(bad="#d9dcdf"), vmin=-1, vmax=1
    )
    shown = range(0, len(names), len(names) // 80 + 1)
    axes.set_xticks(shown, [literal(names[index]) for index in shown], rotation=90, fontsize=7)
    axes.set_yticks(shown, [literal(names[index]) for index in shown], fontsize=7)
    figure.colorbar(image, label="correlation", shrink=0.6)
    return figure
