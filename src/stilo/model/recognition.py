"""Knowing a piece again: the rare passages of a repertoire, and the evidence that a file holds one of its pieces."""

import json
import os
import zlib
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources
from typing import NamedTuple

import numpy as np

from stilo.analysis.passages import HARMONY, KINDS, OUTER_VOICES, Passages
from stilo.files import replacing
from stilo.piece import Array
from stilo.sequences import counted_off

BUCKET_BITS, PLACE_BITS = 18, 22
"""A key's lowest bits choose its bucket. An entry holds the rest of the key, and then the passage's place."""

_CANDIDATES = 40
_PHRASE, _FEWEST_PHRASES = 8, 4
"""Attacks in a phrase. Passages overlap, so that several within one are a single piece of evidence."""
_LEAST_TEXTURE = 0.1
"""The share of the passages found that must be of all the voices. A tune or a ground bass alone may be borrowed."""
_LEAST_COVER = 0.4
"""The share of the file that the piece must account for. Less is a quotation, or a theme before its variations."""
_LEAST_STRENGTH = 0.15
"""Of weight times cover. Loose arrangements fall below it, and a few parodies and reharmonisations lie above."""
_RIVAL = 0.2
"""A match with less than this share of the best one's strength is a relative of the piece, and has no say."""


class Recognised(NamedTuple):
    name: str
    labels: dict[str, str]
    """Only those that are known."""


class Match(NamedTuple):
    """A stored piece whose passages a file has, in their order."""

    piece: int
    strength: float
    whole: bool
    """Whether the two are about the same stretch of music, and neither is an excerpt or a movement of the other."""
    movement: bool
    """Whether the file goes on to other pieces of the same work."""


class _Trace(NamedTuple):
    piece: int
    attacks: Array
    """Where the file has the piece's passages, repeats included."""
    reach: float
    """The longest gap between them that may be put down to wrong notes and to passages that were not stored."""
    weight: float
    """The share of its passages that the file keeps. It counts for more if they are found in many phrases."""
    extent: float
    """The share of the stored piece that they span."""


@dataclass(frozen=True, eq=False, repr=False)
class Repertoire:
    """A sample of each piece's passages. Their places are numbered through the pieces, and in time within each."""

    names: Array
    labels: dict[str, Array]
    """For each target, each piece's label, which is empty where unknown."""
    works: Array
    """A number for each piece, shared by the versions and movements of a work."""
    lengths: Array
    """The attacks in each piece, not counting what it repeats."""
    starts: Array
    """The place of each piece's first passage, and then the number of them all."""
    buckets: Array
    """How many entries each bucket has."""
    entries: Array

    def __len__(self) -> int:
        return len(self.names)

    def recognise(self, passages: Array) -> Recognised | None:
        """The piece that has these passages, if any does, with the labels on which most of its files agree."""
        matches = self.matches(passages)
        if not matches:
            return None
        best = matches[0]
        matches = [
            match
            for match in matches
            if match.strength >= _RIVAL * best.strength or self.works[match.piece] == self.works[best.piece]
        ]
        voters = [match for match in matches if match.whole] or matches
        pieces = [match.piece for match in voters]
        labels = {target: label for target, column in self.labels.items() if (label := _majority(column[pieces]))}
        # A file with the wrong composer has the wrong name too.
        if "composer" in labels:
            voters = [match for match in voters if self.labels["composer"][match.piece] == labels["composer"]]
        names = [str(self.names[match.piece]) for match in voters]
        return Recognised(_work_name(names) if voters[0].movement else _best_name(names), labels)

    def matches(self, passages: Array) -> list[Match]:
        """The stored pieces of which these are a version or a part, the surest first."""
        heard = Passages.unpacked(passages)
        traces = self._traces(heard)
        found = []
        for trace in traces:
            kin = [other.attacks for other in traces if self.works[other.piece] == self.works[trace.piece]]
            own, cover = (_cover(a, trace.reach, heard.length) for a in (trace.attacks, np.sort(np.concatenate(kin))))
            if cover >= _LEAST_COVER and trace.weight * cover >= _LEAST_STRENGTH:
                movement = own < 0.75 * cover
                found.append(Match(trace.piece, trace.weight * cover, trace.extent > 0.75 and not movement, movement))
        return sorted(found, key=lambda match: -match.strength)

    def _traces(self, heard: Passages) -> list[_Trace]:
        passage, place = self._look_up(heard.key)
        piece = np.searchsorted(self.starts, place, side="right") - 1
        candidates, counts = np.unique(piece[np.unique(place, return_index=True)[1]], return_counts=True)
        likeliest = np.argsort(-counts, kind="stable")[: min((counts >= _FEWEST_PHRASES).sum(), _CANDIDATES)]
        new_music = heard.new_music()
        traces = (
            self._trace(candidate, heard, new_music, passage[piece == candidate], place[piece == candidate])
            for candidate in candidates[likeliest].tolist()
        )
        return [trace for trace in traces if trace]

    def _trace(self, piece: int, heard: Passages, new_music: float, shared: Array, places: Array) -> _Trace | None:
        """Follow a piece through the file. `shared` are the file's passages that it has, at `places`."""
        attacks, chain = heard.attack[shared], _longest_rise(places)
        texture = np.isin(heard.key[shared] % len(KINDS), (OUTER_VOICES, HARMONY))
        phrases = len(np.unique(attacks[chain] // _PHRASE))
        if phrases < _FEWEST_PHRASES or texture[chain].mean() < _LEAST_TEXTURE:
            return None
        # A repeat or another verse brings back all the voices, and a variation only the tune or the bass.
        followed = texture & np.isin(places, places[chain])
        followed[chain] = True
        stored, length = int(self.starts[piece + 1] - self.starts[piece]), float(self.lengths[piece])
        kept = len(chain) / (stored * min(new_music / length, 1))
        return _Trace(
            piece,
            attacks[followed],
            reach=max(heard.length / 16, 10 * length / stored),
            weight=kept * phrases**0.5,
            extent=_cover(places[chain], stored / 4, stored),
        )

    def _look_up(self, keys: Array) -> tuple[Array, Array]:
        """Every pair of a key's index and a place that has the key."""
        bucket = keys & (1 << BUCKET_BITS) - 1
        sizes = self.buckets[bucket].astype(np.int64)
        index, number = counted_off(sizes)
        entries = self.entries[(self._bucket_ends[bucket] - sizes)[index] + number]
        same = entries >> PLACE_BITS == keys[index] >> BUCKET_BITS
        return index[same], (entries[same] & (1 << PLACE_BITS) - 1).astype(np.int64)

    @cached_property
    def _bucket_ends(self) -> Array:
        return np.cumsum(self.buckets, dtype=np.int64)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Only the text is compressed: hashes do not shrink, and would be slow to open."""
        text = {"names": self.names.tolist(), "labels": {target: c.tolist() for target, c in self.labels.items()}}
        packed = np.frombuffer(zlib.compress(json.dumps(text).encode(), 9), np.uint8)
        with replacing(path) as file:
            np.savez(file, text=packed, **{name: getattr(self, name) for name in _NUMBERS})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Repertoire":
        with np.load(path, allow_pickle=False) as file:
            text = json.loads(zlib.decompress(file["text"].tobytes()))
            labels = {target: np.array(column, dtype=str) for target, column in text["labels"].items()}
            return cls(np.array(text["names"], dtype=str), labels, *(file[name] for name in _NUMBERS))


_NUMBERS = ("works", "lengths", "starts", "buckets", "entries")


@cache
def builtin_repertoire() -> Repertoire:
    """The pieces of the corpus that the built-in model learned from."""
    with resources.as_file(resources.files("stilo").joinpath("repertoire.npz")) as path:
        return Repertoire.load(path)


def _longest_rise(values: Array) -> Array:
    """The indices of a longest choice of values in which each is above the one before."""
    tops: list[int] = []
    ends: list[int] = []
    before = []
    for index, value in enumerate(values.tolist()):
        size = bisect_left(tops, value)
        before.append(ends[size - 1] if size else -1)
        tops[size : size + 1], ends[size : size + 1] = [value], [index]
    chain = [ends[-1]]
    while before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return np.array(chain[::-1])


def _cover(points: Array, reach: float, length: float) -> float:
    """The share of a length that ordered points account for, if each does so for a stretch of up to `reach`."""
    return float(np.minimum(np.diff(points, append=points[0] + length), reach).sum() / length)


def _majority(labels: Array) -> str:
    known = Counter(label for label in labels.tolist() if label)
    return next((label for label, count in known.items() if 2 * count > known.total()), "")


def _best_name(names: list[str]) -> str:
    """The name that the others bear out best, word for word. That favours a full one, and not a misnumbered one."""
    words = [set(name.lower().replace(",", "").split()) for name in names]
    counts = Counter(word for name in words for word in name)
    support = [sum(counts[word] - len(names) / 3 for word in name) for name in words]
    return names[int(np.argmax(support))]


def _work_name(names: list[str]) -> str:
    """What the names of the movements share: "Sonata, op. 13" of "Sonata, op. 13, Grave" and "..., Rondo"."""
    parts = _best_name(names).split(", ")
    for size in range(len(parts), 0, -1):
        if 3 * sum(name.split(", ")[:size] == parts[:size] for name in names) > 2 * len(names):
            return ", ".join(parts[:size])
    return ", ".join(parts)
