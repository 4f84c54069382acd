"""How each feature differs between labels, by rank tests on works."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stilo.experiments.results import wilson_interval
from stilo.piece import Array
from stilo.rows import Row

FEWEST_WORKS = 3
"""With a value, for a label to be tested on a feature."""
_SUMMARY = {"median": 0.5, "q1": 0.25, "q3": 0.75}


class Works(NamedTuple):
    """Each member has a row for each work. One with files under several labels or strata has a row for each."""

    table: Array
    """The mean of its files' known values."""
    label: Array
    stratum: Array

    @classmethod
    def of(cls, table: Array, works: Array, labels: Array, strata: Array) -> "Works":
        from pandas import DataFrame

        means = DataFrame(table).groupby([labels, strata, works]).mean()
        label, stratum = (np.array(means.index.get_level_values(level), str) for level in (0, 1))
        # Files with equal values must give a work with that very value, or ties would be broken by rounding.
        return cls(np.where(np.abs(means) < 1e3, means.round(12), means), label, stratum)


@dataclass(frozen=True, eq=False)
class Sample:
    """The values behind a table of contrasts, which goes with it for a plot. Pandas would copy it at every step."""

    names: tuple[str, ...]
    works: Works

    def __deepcopy__(self, _: object) -> "Sample":
        return self


def columns(labels: Sequence[str]) -> list[str]:
    summaries = (f"{label}_{name}" for name in (*_SUMMARY, "works") for label in labels)
    return ["feature", "higher", "effect", "low", "high", "p", "q", *summaries, "description"]


def _rank_test(strata: list[list[Array]]) -> tuple[Array, float]:
    """Van Elteren's test, for any number of labels; in one stratum it is Kruskal and Wallis's.

    `strata` has the values of each label in each. This gives how high each label ranks, and the p-value.
    """
    from scipy.stats import chi2, mannwhitneyu, rankdata

    count = len(strata[0])
    sums, covariance, works = np.zeros(count), np.zeros((count, count)), np.zeros(count)
    for groups in strata:
        sizes = np.array(list(map(len, groups)))
        ranks = rankdata(np.concatenate(groups)) / (sizes.sum() + 1) - 0.5
        sums += np.bincount(np.repeat(np.arange(count), sizes), ranks, count)
        covariance += ranks.var(ddof=1) * (np.diag(sizes) - np.outer(sizes, sizes) / sizes.sum())
        works += sizes
    heights, freedom = sums / np.maximum(works, 1), np.linalg.matrix_rank(covariance, 1e-9, hermitian=True)
    if not freedom:
        return heights, 1.0
    if len(strata) == 1 and freedom == 1:
        return heights, float(mannwhitneyu(*filter(len, strata[0])).pvalue)
    return heights, float(chi2.sf(sums @ np.linalg.pinv(covariance, 1e-9, hermitian=True) @ sums, freedom))


def _chance_of_exceptions(strata: list[list[Array]]) -> float:
    """Where most works have one value: the chance that each label has just so many of the others.

    No p-value can be less. The normal approximation ignores that, and makes much of two or three odd works.
    """
    from scipy.special import gammaln

    def ways(total: Array, chosen: Array) -> Array:
        return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)

    values, counts = np.unique(np.concatenate([group for groups in strata for group in groups]), return_counts=True)
    if 2 * counts.max() <= counts.sum():
        return 0
    sizes = np.array([list(map(len, groups)) for groups in strata])
    odd = np.array([[(group != values[counts.argmax()]).sum() for group in groups] for groups in strata])
    return float(np.exp(ways(sizes, odd).sum() - ways(sizes.sum(axis=1), odd.sum(axis=1)).sum()))


def _cliffs_delta(pairs: list[tuple[Array, Array]]) -> tuple[float, float, float]:
    """Of the first values of each stratum over the second, with its 95% interval from DeLong's variance."""
    shares, variances, weights, fewest = [], [], [], 0
    for ours, theirs in pairs:
        beaten, beating = (
            (np.searchsorted(np.sort(b), a, "left") + np.searchsorted(np.sort(b), a, "right")) / 2 / len(b)
            for a, b in ((ours, theirs), (theirs, ours))
        )
        weights.append(len(ours) * len(theirs) / (len(ours) + len(theirs) + 1))
        shares.append(beaten.mean())
        variances.append(sum((side.var(ddof=1) if len(side) > 1 else 1 / 8) / len(side) for side in (beaten, beating)))
        fewest += min(len(ours), len(theirs))
    share, variance = np.average(shares, weights=weights), np.square(weights) @ variances / sum(weights) ** 2
    spread = share * (1 - share)
    low, high = wilson_interval(float(share), spread / variance if min(spread, variance) > 1e-12 else fewest)
    return float(2 * share - 1), 2 * low - 1, 2 * high - 1


def _contrasted(values: Array, members: list[list[Array]], labels: Sequence[str]) -> Row | None:
    """`members` has the rows of each label in each stratum. None if there are not two labels to compare."""
    strata = [[own[~np.isnan(own)] for own in map(values.take, rows)] for rows in members]
    enough = np.sum([list(map(len, groups)) for groups in strata], axis=0) >= FEWEST_WORKS
    strata = [[group[: len(group) * kept] for group, kept in zip(groups, enough, strict=True)] for groups in strata]
    if not (strata := [groups for groups in strata if sum(len(group) > 0 for group in groups) > 1]):
        return None
    whole = list(map(np.concatenate, zip(*strata, strict=True)))
    heights, p = _rank_test(strata)
    top = int(np.where(list(map(len, whole)), heights, -np.inf).argmax())
    pairs = [(groups[top], np.concatenate(groups[:top] + groups[top + 1 :])) for groups in strata if len(groups[top])]
    row: Row = dict(zip(("effect", "low", "high"), _cliffs_delta(pairs), strict=True))
    row |= {"higher": labels[top] if heights[top] > 1e-12 else None, "p": max(p, _chance_of_exceptions(strata))}
    for label, own in zip(labels, whole, strict=True):
        quantiles = np.quantile(own, list(_SUMMARY.values())) if len(own) else [np.nan] * len(_SUMMARY)
        row |= {f"{label}_{name}": value for name, value in zip(_SUMMARY, quantiles, strict=True)}
        row[f"{label}_works"] = len(own)
    return row


def contrast(works: Works, names: Sequence[str]) -> list[Row]:
    """A row for each feature that two labels have, clearest first."""
    from scipy.stats import false_discovery_control

    labels = np.unique(works.label).tolist()
    members = [
        [np.flatnonzero((works.stratum == stratum) & (works.label == label)) for label in labels]
        for stratum in np.unique(works.stratum)
    ]
    found = zip(names, (_contrasted(values, members, labels) for values in works.table.T), strict=True)
    rows = [{"feature": name} | row for name, row in found if row]
    for row, q in zip(rows, false_discovery_control([row["p"] for row in rows]), strict=True):
        row["q"] = float(q)
    return sorted(rows, key=lambda row: (row["p"], -row["effect"]))
