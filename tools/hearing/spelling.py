"""Teaching note names from scores: within a key, and between the enharmonic names of a key."""

from pathlib import Path

import numpy as np

from stilo.analysis import Analysis, spelling
from stilo.analysis.key import TONIC
from stilo.piece import Piece
from stilo.sequences import moving_mean, run_starts
from stilo.weights import fitted
from tools.hearing import works
from tools.hearing.descent import trained_perceptron

ENHARMONICS = {
    "major_sharpness": 0.1, "minor_sharpness": 0.1, "usual_accidentals": 4.5, "minor_flatness": 2.0,
    "length_power": 0.7, "from_home": 0.5, "leap": 5.0,
}  # fmt: skip
"""Where the search begins."""
_AROUND = 30
"""Notes on either side that say under which name a key is written."""


def _doubts(_: works.Listed, piece: Piece) -> tuple[np.ndarray, np.ndarray] | None:
    if piece.fifths is None:
        return None
    heard = Analysis(piece)
    plain = spelling.plain_degrees(heard.slices, heard.chords)
    tonics = piece.fifths - plain
    turns = (tonics - 7 * TONIC[heard.local_keys[heard.slices.start]] % 12) // 12
    passages = np.split(turns, heard.slices.first_note[run_starts(heard.local_keys)][1:])
    usual = np.concatenate([np.rint(moving_mean(passage, _AROUND)) for passage in passages])
    note, cues = spelling.doubts(heard.slices, heard.voices, heard.chords, tonics - 12 * (turns - usual).astype(int))
    return cues.astype(np.float16), (turns - usual)[note] == np.where(plain[note] > 1, -1, 1)


def training_scores(unpacked: Path) -> list[works.Listed]:
    return [score for score in works.wide(unpacked, "score") if not score.held_out]


def fit_degrees(unpacked: Path) -> dict[str, np.ndarray]:
    found = [example for _, example in works.gathered(_doubts, training_scores(unpacked)) if example]
    return trained_perceptron(*map(np.concatenate, zip(*found, strict=True)), width=64, steps=12_000, rate=0.01)


def _areas(_: works.Listed, piece: Piece) -> tuple[spelling.KeyAreas, np.ndarray] | None:
    """The key areas, and how many notes each of their names would spell right."""
    if piece.fifths is None:
        return None
    heard = Analysis(piece)
    areas = spelling.KeyAreas.of(heard.slices, heard.local_keys, heard.key_number)
    tonics = piece.fifths - heard.estimated_fifths + np.repeat(areas.tonics(fitted("enharmonics")), areas.notes)
    right = np.repeat(areas.names, areas.notes, axis=0) == tonics[:, None]
    return areas, np.add.reduceat(1 * right, np.cumsum(areas.notes) - areas.notes)


def searched(examples: list[tuple[spelling.KeyAreas, np.ndarray]]) -> dict[str, np.ndarray]:
    """One number at a time, since a count of right notes has no slope. Plain keys have nothing to teach."""
    examples = [(areas, right) for areas, right in examples if np.abs(areas.names[:, 1] - 3 * areas.minor).max() > 4]

    def notes_right(weights: dict[str, float]) -> int:
        return sum(right[areas.names == areas.tonics(weights)[:, None]].sum() for areas, right in examples)

    best = ENHARMONICS
    for step in (0.6, 0.3, 0.3, 0.1):
        for name in best:
            moves = np.array([0, step, -step]) * max(abs(best[name]) / 2, 0.7)
            best = max((best | {name: round(best[name] + move, 2)} for move in moves), key=notes_right)
    return {name: np.array(value) for name, value in best.items()}


def fit_enharmonics(unpacked: Path) -> dict[str, np.ndarray]:
    scores = [score for score in training_scores(unpacked) if score.period not in works.MODAL]
    return searched([example for _, example in works.gathered(_areas, scores) if example])
