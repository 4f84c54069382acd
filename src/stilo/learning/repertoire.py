"""Choosing the passages by which each piece of a corpus is recognised."""

from collections.abc import Sequence

import numpy as np

from stilo.analysis.passages import KEY_BITS, Passages
from stilo.model.recognition import BUCKET_BITS, PLACE_BITS, Repertoire
from stilo.piece import Array
from stilo.sequences import run_starts

_COMMONPLACE = 4
"""A passage in more works than this is a scale, a cadence or a figure that belongs to no one."""
_GROWTH, _PLENTY = 0.6, 4.5
"""A piece keeps `_PLENTY * attacks ** _GROWTH` passages: 50 of a chorale, and 400 of a sonata's movement."""
_MOST = 3_000_000
"""Passages in all, roughly, at four bytes each. The pieces of a larger corpus keep fewer."""


def fit_repertoire(
    passages: Sequence[Array], works: Sequence[object] | Array, names: Sequence[str] | Array, labels: dict[str, Array]
) -> Repertoire:
    """Store rare passages from all through each piece. A piece with no passages keeps its row, and is never found."""
    work = np.unique(np.asarray(works), return_inverse=True)[1]
    keys, lengths = [np.zeros(0, np.int64)], np.zeros(len(passages), np.float32)
    for row, heard in enumerate(map(Passages.unpacked, passages)):
        keys.append(heard.key[np.sort(np.unique(heard.key, return_index=True)[1])])
        lengths[row] = heard.new_music()
    key, piece = np.concatenate(keys), np.repeat(np.arange(len(passages)), [len(own) for own in keys[1:]])
    rare = ~_commonplace(key, work[piece])
    key, starts = _sampled(key[rare], piece[rare], lengths)
    bucket = key & (1 << BUCKET_BITS) - 1
    entries = np.sort(bucket << 32 | key >> BUCKET_BITS << PLACE_BITS | np.arange(len(key))).astype(np.uint32)
    sizes = np.bincount(bucket, minlength=1 << BUCKET_BITS)
    return Repertoire(
        names=np.asarray(names, dtype=str),
        labels={target: np.asarray(column, dtype=str) for target, column in labels.items()},
        works=work.astype(np.int32),
        lengths=lengths,
        starts=starts.astype(np.int32),
        buckets=sizes.astype(np.min_scalar_type(sizes.max())),
        entries=entries,
    )


def _commonplace(key: Array, work: Array) -> Array:
    pairs = np.sort(key << 32 | work)
    spread = pairs[run_starts(pairs)] >> 32
    common = np.zeros(1 << KEY_BITS, dtype=bool)
    common[spread[_COMMONPLACE:][spread[_COMMONPLACE:] == spread[:-_COMMONPLACE]]] = True
    return common[key]


def _sampled(key: Array, piece: Array, lengths: Array) -> tuple[Array, Array]:
    """The lowest key in each stretch of each piece, which any version keeps if it has it, and each piece's start."""
    counts, wanted = np.bincount(piece, minlength=len(lengths)), _PLENTY * lengths.astype(float) ** _GROWTH
    quota = np.minimum(counts, np.ceil(wanted * _MOST / max(wanted.sum(), _MOST))).astype(np.int64)
    starts = np.concatenate(([0], np.cumsum(quota)))
    rank = np.arange(len(key)) - (np.cumsum(counts) - counts)[piece]
    stretch = starts[piece] + rank * quota[piece] // counts[piece]
    return np.minimum.reduceat(key, run_starts(stretch)), starts
