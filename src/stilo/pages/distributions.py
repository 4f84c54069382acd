"""The distributions of features by label, for a journal's page: in black and grey, with a dot for each work."""

import textwrap
from collections.abc import Sequence

import numpy as np

from stilo.descriptors import catalogue
from stilo.errors import UsageError
from stilo.experiments.contrast import Sample
from stilo.pages.plots import Axes, Figure, literal
from stilo.rows import Row

_WIDTH, _DOTS_AN_INCH, _ACROSS = 6.9, 300, 3
"""In inches, two columns of print."""
_LETTERS, _GAP = 126, 3
"""Across the whole width, and between two titles."""
_MOST_STRATA = 6


def distributions(rows: Sequence[Row], sample: Sample) -> Figure:
    """A panel for each row of `contrast`. Where a column was held fixed, its commonest values stand apart."""
    if not rows:
        raise UsageError("there is no feature to draw")
    works = sample.works
    shared = [s for s in np.unique(works.stratum).tolist() if len(set(works.label[works.stratum == s])) > 1]
    strata = sorted(shared, key=lambda stratum: -(works.stratum == stratum).sum())[:_MOST_STRATA]
    groups = {
        label + f", {stratum}" * (len(set(works.stratum)) > 1): (works.stratum == stratum) & (works.label == label)
        for stratum in strata
        for label in np.unique(works.label[works.stratum == stratum]).tolist()
    }
    names = [f"{textwrap.shorten(name, 32, placeholder='...')} ({members.sum()})" for name, members in groups.items()]
    across = min(len(rows), _ACROSS)
    down, letters = -(-len(rows) // across), (_LETTERS - max(map(len, names))) // across - _GAP
    figure = Figure((_WIDTH, down * (1.1 + 0.2 * len(groups))), _DOTS_AN_INCH, layout="constrained")
    panels = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, row in zip(panels, rows, strict=False):
        values = works.table[:, sample.names.index(row["feature"])]
        _panel(axes, row, [values[members & ~np.isnan(values)] for members in groups.values()], letters)
    panels[0].set_yticks(range(len(groups)), list(map(literal, names)))
    panels[0].set_ylim(len(groups) - 0.5, -0.5)
    for axes in panels[len(rows) :]:
        axes.remove()
    return figure


def _panel(axes: Axes, row: Row, groups: list[np.ndarray], letters: int) -> None:
    """A box from the lower to the upper quartile, with a line at the median."""
    jitter = np.random.default_rng(0)
    for place, values in enumerate(groups):
        if len(values):
            low, median, high = np.quantile(values, (0.25, 0.5, 0.75))
            axes.barh(place, high - low, 0.72, low, color="0.88", edgecolor="0.45", linewidth=0.5)
            axes.plot(values, place + jitter.uniform(-0.26, 0.26, len(values)), ".", color="0.3", markersize=2.2)
            axes.vlines(median, place - 0.36, place + 0.36, color="black", linewidth=1.4, zorder=3)
    feature = catalogue().get(row["feature"])
    unit = feature.unit if feature else ""
    title = textwrap.fill(
        feature.description.removesuffix(".") if feature else row["feature"], letters, max_lines=4, placeholder="..."
    )
    axes.set_title(literal(title), size=7, loc="left")
    figures = (
        f"\N{GREEK SMALL LETTER DELTA} = {row['effect']:.2f} [{row['low']:.2f}, {row['high']:.2f}], q = {row['q']:.2g}"
    )
    axes.set_xlabel(literal(f"{unit}\n" * (unit not in ("", "share")) + figures), size=6.5)
    axes.use_sticky_edges = False
    axes.tick_params(labelsize=7, length=2)
    axes.locator_params("x", nbins=4)
    axes.spines[["top", "right"]].set_visible(False)
    if unit == "share":
        axes.xaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%")
