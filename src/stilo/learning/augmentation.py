"""Other ways in which the same piece could have reached us. Training on them keeps a model off the encoder's habits."""

import zlib
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from stilo.analysis import Analysis
from stilo.instruments import in_family
from stilo.learning.playing import Random, from_audio, performed
from stilo.piece import Meter, Part, Piece
from stilo.sequences import moving_mean
from stilo.versions import code_version

_STAND_INS = {
    "voice": ("vox", "vox", "vox", "flt", "oboe", "clar", "fagot", "fltda", "organ", "strings", "tromb", "piano"),
    "strings": ("strings", "strings", "violn"),
    "keyboard": ("cemba", "organ", "piano", "piano", "piano"),
}
_TEMPO_EVERY = 16
"""Attacks."""


def _transposed(piece: Piece, random: Random) -> Piece:
    shift = int(np.clip(random.integers(-3, 4), -piece.midi.min(), 127 - piece.midi.max())) * (random.random() < 0.4)
    return replace(piece, midi=piece.midi + shift, fifths=None, bend=None)


def _rescored(piece: Piece, random: Random) -> Piece:
    """A sound stands in for a voice, for solo strings or for an older keyboard; or a piano for everything."""
    if random.random() < 0.12:
        return replace(piece, parts=(Part(instruments=("piano",)),) * len(piece.parts))
    sounds = {family: str(random.choice(codes)) for family, codes in _STAND_INS.items() if random.random() < 0.7}
    mixed = random.random() < 0.3

    def instruments(codes: tuple[str, ...]) -> tuple[str, ...]:
        family = next((family for family in sounds if in_family(codes, family)), None)
        if family is None or codes == ("piano",):
            return codes
        return (str(random.choice(_STAND_INS[family])) if mixed and family == "voice" else sounds[family],)

    return replace(piece, parts=tuple(Part(instruments=instruments(part.instruments)) for part in piece.parts))


def _retracked(piece: Piece, random: Random) -> Piece:
    """With a track for each hand, or with one for all the parts that have the same sound."""
    if len(piece.parts) <= 2 and random.random() < 0.6:
        last = len(piece.parts) - 1
        lower = (piece.part == last) & (piece.midi < moving_mean(piece.midi, 16))
        return replace(piece, part=piece.part + lower, parts=(*piece.parts, piece.parts[last]))
    if random.random() < 0.25:
        parts = tuple(dict.fromkeys(piece.parts))
        return replace(piece, part=np.array([parts.index(part) for part in piece.parts])[piece.part], parts=parts)
    return piece


def _tempos(analysis: Analysis, ticks: float, random: Random) -> tuple[tuple[int, float], ...]:
    """Near the piece's own, where each of its ticks becomes so many of 480 to the quarter."""
    if analysis.seconds is None:
        return ()
    onsets, seconds = analysis.slices.onset[::_TEMPO_EVERY] * ticks, analysis.seconds[::_TEMPO_EVERY]
    tempos = np.diff(onsets) / 8 / np.maximum(np.diff(seconds), 0.1) * np.exp(random.normal(0, 0.15))
    return tuple(zip([0, *np.rint(onsets[1:]).astype(int).tolist()], tempos.tolist(), strict=False))


def sequenced(analysis: Analysis, random: Random) -> Piece:
    """As a sequencer leaves it: other sounds, tracks and note values, notes cut short, and perhaps a default meter."""
    score = _retracked(_rescored(analysis.score, random), random)
    scale = Fraction(2) ** int(random.choice((-1, 0, 0, 0, 1)))
    ticks = float(480 * scale / score.resolution)
    gate = random.uniform(0.6, 1.05) - np.abs(random.normal(0, random.uniform(0, 0.15), len(score)))
    meters = tuple(Meter(round(m.onset * ticks), m.numerator, m.denominator / scale) for m in score.meters)
    careless = not meters or random.random() < 0.35
    return replace(
        score,
        notated=False,
        resolution=480,
        length=round(score.length * ticks),
        onset=np.rint(score.onset * ticks).astype(np.int64),
        duration=np.rint(score.duration * ticks * np.clip(gate, 0.3, 1)).astype(np.int64),
        bar_onsets=np.rint(score.bar_onsets * ticks).astype(np.int64),
        meters=(Meter(0, 4, Fraction(4)),) if careless else meters,
        tempos=_tempos(analysis, ticks, random),
        lyrics=(),
    )


def recorded(analysis: Analysis, random: Random) -> Piece:
    """Played onto one track, and perhaps transcribed from the sound. Real playing is always transcribed."""
    if analysis.transcription.performed:
        return from_audio(analysis.piece, random)
    played = performed(analysis, random)
    return from_audio(played, random) if random.random() < 0.4 else played


def excerpt(analysis: Analysis, random: Random) -> Piece:
    """From a third to most of the piece, often from its start, in a score that states nothing but its notes."""
    score, onsets = analysis.score, analysis.slices.onset
    size = min(max(int(len(onsets) * random.uniform(0.35, 0.85)), 60), len(onsets))
    first = 0 if random.random() < 0.3 else int(random.integers(len(onsets) - size + 1))
    bare = replace(score, parts=(Part(),) * len(score.parts), tempos=(), lyrics=(), drum_onsets=score.onset[:0])
    return bare.excerpt(int(onsets[first]), int(np.append(onsets, score.length + 1)[first + size]))


@dataclass(frozen=True)
class Variants:
    """Three of each piece, none with words. Seeded by its notes, a piece gets the same wherever it stands."""

    seed: int
    code: str = field(default_factory=lambda: code_version("learning/augmentation.py", "learning/playing.py"))
    kinds = (sequenced, recorded, excerpt)

    def __len__(self) -> int:
        return len(self.kinds)

    def __call__(self, analysis: Analysis) -> list[Piece]:
        random = np.random.default_rng([self.seed, zlib.crc32(analysis.piece.midi.tobytes())])
        return [_transposed(make(analysis, random), random) for make in self.kinds]
