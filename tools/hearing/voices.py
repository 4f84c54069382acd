"""Teaching which note goes on from which, from the voices that scores write out."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stilo.analysis.links import LONGEST_REST, Links
from stilo.analysis.reduction import without_unisons
from stilo.analysis.voices import Voices
from stilo.piece import Piece
from stilo.slices import Slices
from tools.hearing import dcml, works
from tools.hearing.descent import trained_perceptron

LONGEST = 600
"""Notes that are taken of a score."""


class Voiced(NamedTuple):
    """The opening of a score whose `part` column tells the written voices apart."""

    slices: Slices

    @classmethod
    def of(cls, piece: Piece) -> "Voiced":
        return cls(Slices.of(without_unisons(piece.select(piece.onset <= piece.onset[:LONGEST][-1]))))

    def judged(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For pairs of notes: whether the second goes on from the first, and whether the score says.

        Chords of one size in one voice are joined note by note. Of others, it does not say.
        """
        piece = self.slices.piece
        _, chord, size = np.unique(
            piece.part * len(self.slices) + self.slices.start, return_inverse=True, return_counts=True
        )
        rank = np.argsort(np.argsort(chord, kind="stable")) - (np.cumsum(size) - size)[chord]
        one_voice, one, other = piece.part[first] == piece.part[second], chord[first], chord[second]
        unsaid = one_voice & ((size[one] != size[other]) | (size[one] != size[np.minimum(one + 1, other)]))
        return one_voice & (other == one + 1) & (rank[first] == rank[second]), ~unsaid

    def example(self) -> tuple[np.ndarray, np.ndarray]:
        links = Links.possible(self.slices, LONGEST_REST)
        right, said = self.judged(links.first, links.second)
        return links.cues(self.slices)[said].astype(np.float16), right[said]

    def tally(self, voices: Voices) -> tuple[int, int, int]:
        """Links that are right, that are found, and that the score has, across rests of up to `LONGEST_REST`."""
        first = np.flatnonzero(voices.onward >= 0)
        right, said = self.judged(first, voices.onward[first])
        start, stop = self.slices.start, self.slices.stop
        near = np.nonzero((start >= stop[:, None]) & (start <= stop[:, None] + LONGEST_REST))
        return (right & said).sum(), said.sum(), np.logical_and(*self.judged(*near)).sum()


def of_parts(_: works.Listed, piece: Piece) -> list[Voiced]:
    """Nothing unless there are several parts, and each is a single line."""
    by_part = np.argsort(piece.part, kind="stable")
    overlap = (np.diff(piece.part[by_part]) == 0) & (piece.end[by_part][:-1] > piece.onset[by_part][1:])
    return [Voiced.of(piece)] if len(np.unique(piece.part)) > 1 and overlap.mean() < 0.05 else []


def of_table(score: dcml.Annotated, piece: Piece) -> list[Voiced]:
    """With the staves and voices of DCML's table of notes."""
    notes = score.notes()
    listed = np.rint(notes.onset * piece.resolution).astype(int) * 128 + notes.midi
    voice = (4 * notes.staff.astype(int) + notes.voice.astype(int)).groupby(listed).first()
    found = voice.reindex(piece.onset * 128 + piece.midi, fill_value=0).to_numpy()
    return [Voiced.of(replace(piece, part=found))] if found[:LONGEST].all() else []


def written(unpacked: Path, held_out: bool) -> dict[str, list[Voiced]]:
    sets = {
        "separate parts": (of_parts, works.wide(unpacked, "score")[::4]),
        "DCML's staves and voices": (of_table, dcml.annotated(unpacked)),
    }
    learned = {score.work for _, scores in sets.values() for score in scores if not score.held_out}
    found = {}
    for name, (read, scores) in sets.items():
        chosen = [score for score in scores if (score.work not in learned if held_out else not score.held_out)]
        found[name] = [one for _, voiced in works.gathered(read, chosen) for one in voiced]
    return found


def fit(unpacked: Path) -> dict[str, np.ndarray]:
    examples = [each.example() for scores in written(unpacked, held_out=False).values() for each in scores]
    return trained_perceptron(*map(np.concatenate, zip(*examples, strict=True)), width=32, steps=8000)
