"""The pieces nearest to one: by style, and much nearer if they share passages with it."""

import numpy as np

from stilo.descriptors import FEATURES
from stilo.piece import Array
from stilo.retrieval.index import SKETCH, Index
from stilo.rows import Row

COLUMNS = ("path", "distance", "shared_passages", "in_common")

_PULL = 8
"""Sharing a tenth of the passages about halves the distance."""
_BITS = 20


def _shared(index: Index, place: Array, fingerprint: Array) -> tuple[Array, Array, Array]:
    """Each piece's number, its distance in style, and the share of the fingerprint that it has."""
    maybe = np.zeros(1 << _BITS, dtype=bool)
    maybe[fingerprint & (1 << _BITS) - 1] = True
    parts: list[tuple[Array, ...]] = []
    count = 0
    for numbers, places, sizes, sketches in index.keys():  # noqa: SIM118
        ends = np.cumsum(sizes)
        hits = np.flatnonzero(maybe.take(sketches & (1 << _BITS) - 1))
        hits = hits[np.isin(sketches[hits], fingerprint)]
        # A full sketch speaks only for the hashes up to its last.
        reach = np.full(len(sizes), len(fingerprint))
        reach[sizes == SKETCH] = np.searchsorted(fingerprint, sketches[ends[sizes == SKETCH] - 1], side="right")
        owners = count + np.searchsorted(ends, hits, side="right")
        parts.append((numbers, np.linalg.norm(places - place, axis=1), reach, owners, sketches[hits]))
        count += len(numbers)
    if not parts:
        return np.zeros(0, dtype=int), np.zeros(0), np.zeros(0)
    numbers, apart, reach, owners, hashes = (np.concatenate(column) for column in zip(*parts, strict=True))
    # A scale or a stock cadence is in too many pieces to tell of any.
    _, which, spread = np.unique(hashes, return_inverse=True, return_counts=True)
    telling = np.minimum(max(8, count / 500) / spread[which], 1)
    return numbers, apart, np.bincount(owners, telling, count) / np.maximum(reach, min(len(fingerprint), 8) or 1)


def _in_common(names: tuple[str, ...], one: Array, other: Array) -> str:
    """Three features, each of another category, in which both pieces stand out the same way."""
    unusual = np.where(one * other > 0, np.minimum(np.abs(one), np.abs(other)) - 0.3 * np.abs(one - other), 0)
    traits: dict[str, str] = {}
    for index in np.argsort(-unusual)[:60].tolist():
        if unusual[index] > 0.7 and (feature := FEATURES[names[index]]).unit != "yes/no":
            words = feature.description[0].lower() + feature.description[1:].removesuffix(".")
            traits.setdefault(feature.category, f"{words} ({'high' if one[index] > 0 else 'low'} in both)")
    return "; ".join(list(traits.values())[:3])


def nearest(index: Index, features: Array, fingerprint: Array, top: int, itself: str = "") -> list[Row]:
    """Two unrelated pieces lie about 1 apart. The piece named `itself` is passed over."""
    standard = index.scaler(features[None])[0]
    numbers, apart, shared = _shared(index, standard @ index.axes, fingerprint.astype(np.uint32))
    distances = apart / np.sqrt(len(standard)) * np.exp(-_PULL * shared)
    rows = []
    for row in np.argsort(distances, kind="stable")[: top + 1].tolist():
        name, theirs = index.piece(int(numbers[row]))
        if name != itself:
            values = (
                name,
                round(float(distances[row]), 6),
                round(float(shared[row]), 3),
                _in_common(index.names, standard, theirs),
            )
            rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows[:top]
