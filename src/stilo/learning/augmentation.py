"""Other ways in which the same piece could have reached us. Training on them keeps a model off the encoder's habits."""

import zlib
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from stilo.analysis import Analysis
from stilo.instruments import in_family
from stilo.piece import Meter, Part, Piece
from stilo.sequences import moving_mean
from stilo.versions import code_version

Random = np.random.Generator

_STAND_INS = ("flt", "oboe", "clar", "fagot", "organ", "strings", "vox", "tromb")


def _rescored(piece: Piece, random: Random) -> Piece:
    """Files often name no instrument, or one that stands in for a voice or for another keyboard."""
    draw = random.random()
    keyboard = str(random.choice(("cemba", "organ", "piano")))

    def instruments(part: Part) -> tuple[str, ...]:
        if draw < 0.2:
            return ()
        if draw < 0.35 and in_family(part.instruments, "voice"):
            return (str(random.choice(_STAND_INS)),)
        if draw < 0.5 and {"cemba", "organ"}.intersection(part.instruments):
            return (keyboard,)
        return part.instruments

    shift = int(np.clip(random.integers(-3, 4), -piece.midi.min(), 127 - piece.midi.max()))
    parts = tuple(Part(instruments=instruments(part)) for part in piece.parts)
    return replace(piece, parts=parts, midi=piece.midi + shift, fifths=None, bend=None)


def excerpt(analysis: Analysis, random: Random) -> Piece:
    """From a third to three quarters of the piece, often from its start."""
    score, onsets = _rescored(analysis.score, random), analysis.slices.onset
    size = min(max(int(len(onsets) * random.uniform(0.3, 0.75)), 60), len(onsets))
    first = 0 if random.random() < 0.3 else int(random.integers(len(onsets) - size + 1))
    return score.excerpt(int(onsets[first]), int(np.append(onsets, score.length)[first + size]))


def sequenced(analysis: Analysis, random: Random) -> Piece:
    """As a sequencer leaves it: notes cut short, other note values, and perhaps a default time signature."""
    score = _rescored(analysis.score, random)
    scale = Fraction(2) ** int(random.choice((-1, 0, 0, 0, 1)))
    ticks = float(480 * scale / score.resolution)
    gate = random.uniform(0.6, 1) - np.abs(random.normal(0, random.uniform(0, 0.15), len(score)))
    meters = tuple(Meter(round(m.onset * ticks), m.numerator, m.denominator / scale) for m in score.meters)
    careless = not meters or random.random() < 0.5
    return replace(
        score,
        notated=False,
        resolution=480,
        length=round(score.length * ticks),
        onset=np.rint(score.onset * ticks).astype(np.int64),
        duration=np.rint(score.duration * ticks * np.maximum(gate, 0.3)).astype(np.int64),
        bar_onsets=np.rint(score.bar_onsets * ticks).astype(np.int64),
        meters=(Meter(0, 4, Fraction(4)),) if careless else meters,
    )


def performed(analysis: Analysis, random: Random) -> Piece:
    """As someone might play it: rubato, uneven chords, free articulation and a few slips."""
    score, slices = _rescored(analysis.score, random), analysis.slices
    count, freedom = len(slices), random.uniform(0.3, 1.3)
    sway = sum(moving_mean(random.normal(0, 1, count), reach) * np.sqrt(2 * reach + 1) for reach in (1, 4, 20))
    stretch = np.exp(freedom * (0.07 * sway + random.normal(0, 0.05, count)))
    stretch[analysis.phrase_ends] *= 1 + 0.25 * freedom
    # Long runs of even notes go fast, and music with few attacks to the beat goes slowly.
    pace = 0.42 * (slices.pace / analysis.beat) ** 0.6 * np.exp(random.normal(0, 0.25))
    seconds = np.cumsum([0.1, *(slices.length / slices.pace * np.clip(pace, 0.09, 0.9) * stretch)])
    ticks = np.append(slices.onset, slices.onset[-1] + slices.length[-1])
    onset, end = (np.interp(times, ticks, seconds) for times in (score.onset, score.end))
    touch = np.exp(random.normal(random.uniform(-0.4, 0), 0.25, len(score)))
    duration = np.maximum((end - onset) * np.minimum(touch, 1 + 0.1 / (end - onset + 0.1)), 0.04)
    onset = np.maximum(onset + random.normal(0, 0.011 * freedom, len(score)), 0)
    played = Piece(
        resolution=500,
        length=int(1000 * (onset + duration).max()) + 1,
        onset=(1000 * onset).astype(np.int64),
        duration=(1000 * duration).astype(np.int64),
        midi=np.clip(score.midi + random.choice((-1, 0, 1), len(score), p=(0.002, 0.996, 0.002)), 0, 127),
        part=score.part,
        parts=score.parts,
        notated=False,
    )
    return played.select((random.random(len(played)) > 0.02) | (np.arange(len(played)) == 0))


@dataclass(frozen=True)
class Variants:
    """Four of each piece. Seeded by its notes, a piece gets the same ones wherever it stands in a batch."""

    seed: int
    code: str = field(default_factory=lambda: code_version("learning/augmentation.py"))
    kinds = (sequenced, performed, excerpt, performed)

    def __len__(self) -> int:
        return len(self.kinds)

    def __call__(self, analysis: Analysis) -> list[Piece]:
        random = np.random.default_rng([self.seed, zlib.crc32(analysis.piece.midi.tobytes())])
        return [make(analysis, random) for make in self.kinds]
