"""Teaching modal from tonal music, with the period as the truth."""

from pathlib import Path

import numpy as np

from stilo.analysis import Analysis, modality
from stilo.piece import Piece
from tools.hearing import works
from tools.hearing.descent import trained_perceptron

_OPENING = 60
"""Attacks. The opening of a tonal piece is tonal, however plain."""


def _signs(listed: works.Listed, piece: Piece) -> list[np.ndarray]:
    whole = Analysis(piece)
    opening = Analysis(whole.score.select(whole.slices.start < _OPENING))
    heard = [whole] if listed.period in works.MODAL else [whole, opening]
    return [modality.signs(each.slices, each.voices, each.chords) for each in heard]


def fit(unpacked: Path) -> dict[str, np.ndarray]:
    listed = [*works.wide(unpacked, "score"), *works.wide(unpacked, "sequenced")[::2]]
    found = works.gathered(_signs, [each for each in listed[::2] if each.period and not each.held_out])
    cues, modal = zip(*((row, each.period in works.MODAL) for each, rows in found for row in rows), strict=True)
    return trained_perceptron(np.array(cues), np.array(modal), width=16, steps=600)
