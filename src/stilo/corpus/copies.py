"""Files that hold the same piece, whatever the format, key or edition."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from stilo.batch import Batch
from stilo.batch.jobs import Identity
from stilo.descriptors.extraction import Extractor
from stilo.errors import needs_extra
from stilo.piece import Array
from stilo.sources.entry import WHOLE, Entry

SAME = 0.22
"""The share of the longer piece's passages that the other must have. Different pieces seldom pass 0.1."""
_CONTAINED, _FEWEST_CONTAINED = 0.5, 12
"""An excerpt or a movement has this share of its passages in the whole, and at least so many."""
_FEWEST = 4
_COMMONPLACE = 300
"""A passage in more files than this is not used to find candidates, which keeps the work from growing as the square."""


def components(count: int, links: Iterable[tuple[int, int]]) -> Array:
    """A number for each of `count` things, the same for any that are linked."""
    with needs_extra("lab"):
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components
    ends = np.array(list(links), dtype=int).reshape(-1, 2).T
    return connected_components(coo_array((np.ones(ends.shape[1]), tuple(ends)), (count, count)), directed=False)[1]


def same_piece(fingerprints: Sequence[Array], content: Callable[[int], Hashable], *, excerpts: bool = False) -> Array:
    """A number for each fingerprint's piece. `content` of a row is equal for exact copies, and may read a file."""
    with needs_extra("lab"):
        from scipy.sparse import csr_array

    fingerprints = [fingerprint.ravel().astype("u4") for fingerprint in fingerprints]
    count, sizes = len(fingerprints), np.array([len(fingerprint) for fingerprint in fingerprints])
    if not sizes.sum():
        return np.arange(count)
    _, passage, spread = np.unique(np.concatenate(fingerprints), return_inverse=True, return_counts=True)
    useful = (spread[passage] > 1) & (spread[passage] <= _COMMONPLACE)
    owner = np.repeat(np.arange(count), sizes)
    has = csr_array((np.ones(useful.sum(), np.int32), (owner[useful], passage[useful])), (count, len(spread)))
    # Equal fingerprints are joined however commonplace. A tiny one, as of a repeated note, proves nothing.
    keys = (s.tobytes() if len(s) >= _FEWEST else content(row) for row, s in enumerate(fingerprints))
    first: dict[Hashable, int] = {}
    links = [(row, first.setdefault(key, row) if sizes[row] else row) for row, key in enumerate(keys)]
    for start in range(0, count, 1000):
        shared = (has[start : start + 1000] @ has.T).tocoo()
        pair = sizes[start + shared.row], sizes[shared.col]
        same = shared.data >= np.maximum(SAME * np.maximum(*pair), _FEWEST)
        if excerpts:
            same |= shared.data >= np.maximum(_CONTAINED * np.minimum(*pair), _FEWEST_CONTAINED)
        links += zip((start + shared.row[same]).tolist(), shared.col[same].tolist(), strict=True)
    return components(count, links)


def of_one_work(entries: Sequence[Entry], batch: Batch) -> Array:
    """A number for each entry, the same for copies of a piece and for parts of it. An excerpt counts as its file."""
    names = {path: os.path.realpath(path) for path in dict.fromkeys(entry.path for entry in entries)}
    files = {names[entry.path]: entry for entry in entries}
    wholes = [replace(entry, span=WHOLE) for entry in files.values()]
    fingerprints = [values for values, _ in batch.compute(wholes, Identity(Extractor(())), "Comparing")]
    pieces = dict(
        zip(files, same_piece(fingerprints, lambda row: wholes[row].digest() or row, excerpts=True), strict=True)
    )
    return np.array([pieces[names[entry.path]] for entry in entries])
