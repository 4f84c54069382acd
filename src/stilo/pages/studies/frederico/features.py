"""The sections on which features matter: the rankings and FEATUROMETRE."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from stilo import descriptors
from stilo.experiments.frederico import LOWEST, MEASURED, PROTOCOLS
from stilo.experiments.ranking import FILTERS
from stilo.pages import plots
from stilo.pages.studies.frederico.names import FEATURES, LEARNERS, SIDES
from stilo.pages.studies.sections import Section, Table, percent
from stilo.rows import Row

_FILTERS = dict(
    zip((*FILTERS, "score"), ("Information gain", "Gain ratio", "Chi-squared", "ReliefF", "1R", "Mean"), strict=True)
)


def _orders(results: Row) -> dict[str, tuple[list[str], list[str]]]:
    """For each filter, the features in the printed order and in ours."""
    return {
        name: (
            results["printed"]["ranking"][name].split(),
            [r["feature"] for r in sorted(results["ranking"], key=lambda r: -r[name])],
        )
        for name in _FILTERS
    }


def ranking(results: Row) -> Iterator[Section]:
    ratios = sorted(results["ranking"], key=lambda row: -row["gain_ratio"])
    chart = plots.bars(
        [row["feature"] for row in ratios], {"ours": [row["gain_ratio"] for row in ratios]}, "gain ratio", percent=False
    )
    yield Section(
        "Figure 28: gain ratios", "Ours alone: only the caption of the thesis's figure survives.", figures=[chart]
    )

    orders = _orders(results)
    named = ("avg-polyph", "max-polyph", "Ivox", "stddev-polyph", "duration", "rpcf2", "rlofcog")
    rows = [
        [name, *(f"{theirs.index(name) + 1} / {ours.index(name) + 1}" for theirs, ours in orders.values())]
        for name in named
    ]
    text = "The printed rank, from appendix A, and then ours."
    yield Section("Figure 29: the rank of seven features", text, [Table(["Feature", *_FILTERS.values()], rows)])

    families = {frozenset(names.split()): value for names, value in results["printed"]["correlated"].items()}
    pairs = [
        [
            r["feature"],
            r["other"],
            next((v for family, v in families.items() if {r["feature"], r["other"]} <= family), ""),
            f"{r['correlation']:.2f}",
        ]
        for r in results["correlated"]
    ]
    tables = [
        Table(["Feature", "With", "Printed", "Ours"], pairs, "Our pairs", labels=2),
        Table(["Features", "Correlation"], list(results["printed"]["correlated"].items()), "The printed groups"),
    ]
    yield Section(
        "Table 4: features correlated at 0.95 or more",
        "The map is ours.",
        tables,
        [plots.correlation_map(FEATURES, results["correlations"])],
    )


def appendix(results: Row) -> Iterator[Section]:
    tables = []
    for name, (theirs, ours) in _orders(results).items():
        agreement = np.corrcoef(range(len(theirs)), [ours.index(feature) for feature in theirs])[0, 1]
        tables.append((_FILTERS[name], f"{agreement:.2f}"))
    columns = [order + [""] * (64 - len(order)) for pair in _orders(results).values() for order in pair]
    header = ["Rank", *(f"{words}, {side}" for words in _FILTERS.values() for side in ("printed", "ours"))]
    ranks = Table(header, list(zip(range(1, 65), *columns, strict=True)), labels=13)
    text = "The printed gain ratio and mean each list some features twice and lack others; the repeats are left out."
    yield Section(
        "Appendix A: the ranking of all features",
        text,
        [Table(["Filter", "Rank correlation with the printed order"], tables), ranks],
    )


def _with_margin(row: Row) -> str:
    return f"{row['usefulness']:.2%} ± {100 * (row['high'] - row['usefulness']):.1f}"


def _usefulness(results: Row, title: str, text: str, subsets: list[str]) -> Section:
    tables, figures = [], []
    for index, name in enumerate(MEASURED):
        ours = [{row["subset"]: row for row in results[protocol]["featurometre"][name]} for protocol in PROTOCOLS]
        printed, saved = (
            {k: v[index] for k, v in results["printed"][kind].items()} for kind in ("usefulness", "time_saved")
        )
        names = [subset.removeprefix("category ") for subset in subsets]
        header = ["Left out", *SIDES] + ["Time saved, printed", "Time saved, ours"] * (subsets[0] in saved)
        rows = [
            [
                words,
                percent(printed.get(subset)),
                *(_with_margin(side[subset]) for side in ours),
                *((percent(saved[subset]), percent(ours[0][subset]["time_saved"])) if subset in saved else ()),
            ]
            for words, subset in zip(names, subsets, strict=True)
        ]
        complete = [results["printed"]["genre"][name], *(side[subsets[0]]["complete_accuracy"] for side in ours)]
        tables.append(Table(header, [*rows, ["(accuracy with all features)", *map(percent, complete)]], LEARNERS[name]))
        if subsets[0].startswith("category"):
            bounds = [
                [tuple(side[subset][key] for key in ("usefulness", "low", "high")) for subset in subsets]
                for side in ours
            ]
            series: dict[str, Any] = dict(zip(SIDES, [list(map(printed.get, subsets)), *bounds], strict=True))
            figures.append(plots.bars(names, series, f"accuracy lost: {LEARNERS[name]}"))
    return Section(title, text, tables, figures)


def featurometre(results: Row) -> Iterator[Section]:
    rows = results["ungrouped"]["featurometre"][MEASURED[0]]
    categories = [row["subset"] for row in rows if row["subset"].startswith("category")]
    yield _usefulness(
        results,
        "Table 13: usefulness of each category",
        "The accuracy lost without it, with a 95% interval.",
        categories,
    )
    text = "Features are ranked within each fold. The time is that of training and testing."
    yield _usefulness(
        results, "Table 14: without the lowest-ranked features", text, [f"lowest {count}" for count in LOWEST]
    )
    single = sorted(
        (row for row in rows if row["subset"] in descriptors.FEATURES), key=lambda row: -abs(row["usefulness"])
    )
    shown = [name for name in results["printed"]["usefulness"] if name in descriptors.FEATURES] + [
        row["subset"] for row in single[:5]
    ]
    text = "The thesis's four, and then those that change our accuracy most. results.json has all 64."
    yield _usefulness(results, "Table 15: usefulness of single features", text, list(dict.fromkeys(shown)))
