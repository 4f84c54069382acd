"""Teaching keys, chords, cadences and phrases.

DCML's analyses are few enough to learn by heart, so networks that are trained on them err each in its own way. Several
such teachers together then read the wide corpus, and a smaller pupil learns from both the experts and that reading.
"""

import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch

import stilo
from stilo.analysis import Analysis
from stilo.analysis.chords import NAMES
from stilo.analysis.readings import NETWORK, WIDTHS, Readings
from stilo.networks import Network, spectra
from stilo.piece import Meter, Piece
from tools.hearing import dcml, works
from tools.hearing.descent import UNKNOWN, Parameters, choice, convolutions, descend, excerpts, outputs, whether

TEACHER = replace(NETWORK, first=1, late=(3, 1))
TEACHERS, TEACHER_WIDTH, TEACHER_STEPS = 3, 32, 2400
WIDTH, NARROW, STEPS = 24, 16, 13_000
BATCH, SONORITIES, RATE, VARIANTS = 16, 256, 8e-3, 3
ANALYSED = 3
"""The excerpts in a pupil's batch that have the experts' labels."""
LONGEST = 700
"""Attacks that the teachers read of a piece."""
SAY = Readings(key=1.5, chord=1, bass=0.5, cadence=3, new_chord=1, new_key=2, phrase_end=1.5)
"""How much each counts in the loss."""
_KINDS = {
    "M": "major", "m": "minor", "o": "diminished", "+": "augmented", "Mm7": "dominant seventh", "mm7": "minor seventh",
    "MM7": "major seventh", "%7": "half-diminished seventh", "o7": "diminished seventh", "Ger": "German",
    "It": "Italian", "Fr": "French", "mM7": "minor", "+7": "augmented", "+M7": "augmented",
}  # fmt: skip


class Example(NamedTuple):
    cues: np.ndarray
    targets: np.ndarray
    """A column for each member of `Readings`, and one for how much the row counts."""


def _chord_numbers(chords: pd.DataFrame) -> np.ndarray:
    kind = np.array([NAMES.index(_KINDS[name]) for name in chords.chord_type])
    spans = [np.ptp([int(tone) for tone in tones.split(",")]) for tones in chords.chord_tones]
    third_is_major = np.array(
        [max(map(int, tones.split(","))) > int(tones.split(",")[0]) for tones in chords.chord_tones]
    )
    cadential = (chords.root != chords.other_root) & (np.array(spans) == 4)
    kind = np.where(
        cadential, np.where(third_is_major, *map(NAMES.index, ("cadential major", "cadential minor"))), kind
    )
    return kind * 12 + chords.other_root.to_numpy()


def example(analysis: Analysis, labels: pd.DataFrame) -> Example:
    sonorities, quarters = analysis.sonorities, analysis.slices.onset / analysis.score.resolution
    onset, chords = quarters[sonorities.start], dcml.chords(labels, quarters[-1])
    inside = onset + 0.4 * np.minimum(np.diff(onset, append=np.inf), 0.5)
    row = np.searchsorted(chords.onset, inside) - 1
    key, chord, bass = chords.key.to_numpy()[row], _chord_numbers(chords)[row], chords.bass.to_numpy()[row]

    def marked(rows: pd.DataFrame, values: np.ndarray | int) -> np.ndarray:
        """Some analyses mark no cadences, or no phrases, at all."""
        marks = np.full(len(onset), 0 if len(rows) else UNKNOWN)
        marks[np.maximum(np.searchsorted(onset, rows.onset + 1e-3) - 1, 0)] = values
        return marks

    cadences = labels[labels.cadence != ""]
    tonic = chords.key.to_numpy()[np.searchsorted(chords.onset, cadences.onset, side="right") - 1] % 12
    targets = np.column_stack(
        (
            key,
            chord,
            bass,
            marked(cadences, 1 + 12 * dcml.cadence_types(cadences) + tonic),
            np.diff(chord * 12 + bass, prepend=-1) != 0,
            np.diff(key, prepend=key[0]) != 0,
            marked(labels[labels.phraseend.str.contains("}")], 1),
            sonorities.weight,
        )
    )
    targets[row < 0, :-1] = UNKNOWN
    return Example(sonorities.cues().astype(np.float16, order="C"), targets.astype(np.float16))


def _altered(piece: Piece, random: np.random.Generator) -> Piece:
    """As it may be heard from MIDI: with other lengths, beats or bars, without a few notes, or in another spacing."""
    gate = np.clip(random.uniform(0.6, 1.2) + random.normal(0, 0.15, len(piece)), 0.3, 1.3)
    split = np.quantile(piece.midi, random.uniform(0.2, 0.8))
    piece = replace(
        piece,
        duration=np.ceil(piece.duration * gate).astype(int) if random.random() < 0.4 else piece.duration,
        midi=np.minimum(piece.midi + 12 * (piece.midi > split) * (random.random() < 0.3), 127),
        bar_onsets=piece.bar_onsets + random.integers(4) * piece.resolution // 2 * (random.random() < 0.15),
    )
    quicker = tuple(
        Meter(m.onset, 2 * m.beats + m.beats * m.compound, m.denominator * (2 - m.compound)) for m in piece.meters
    )
    slower = tuple(Meter(m.onset, 2, m.denominator / 2) if m.numerator == 4 else m for m in piece.meters)
    piece = replace(piece, meters=(piece.meters, quicker, slower, ())[random.choice(4, p=(0.3, 0.3, 0.3, 0.1))])
    return piece.select((random.random(len(piece)) > random.uniform(0, 0.08)) | (piece.onset == piece.onset[0]))


def _examples(
    make: Callable[[Analysis, pd.DataFrame], Any], score: dcml.Annotated, piece: Piece
) -> tuple[np.ndarray, list[Any]]:
    """Its passages, and the examples of it as written and altered."""
    random, labels = np.random.default_rng(zlib.crc32(piece.midi.tobytes())), score.labels()
    forms = [piece, *(_altered(piece, random) for _ in range(VARIANTS))] * (
        not score.held_out and score.lines_up_with(piece)
    )
    return works.passages_of(piece), [make(Analysis(each), labels) for each in forms]


def learned(
    make: Callable[[Analysis, pd.DataFrame], Any], unpacked: Path, other_school: list[Path]
) -> tuple[list[Any], list[np.ndarray]]:
    """Examples of DCML's analyses, and the passages of all that is tested on: theirs, and the `other_school`'s."""
    found = works.gathered(partial(_examples, make), dcml.annotated(unpacked))
    tested = [passages for score, (passages, _) in found if score.held_out]
    tested += [works.passages_of(stilo.read(path)) for path in other_school]
    return [each for _, examples in works.apart(found, tested) for each in examples], tested


def _with_none(cadence: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.pad(cadence, (1, 0))


def _read(teachers: list[dict[str, np.ndarray]], _: works.Listed, piece: Piece) -> tuple[np.ndarray, Example]:
    """Its passages, and how the teachers read a stretch of it: their mean log-odds."""
    passages, onsets = works.passages_of(piece), np.unique(piece.onset)
    first = zlib.crc32(piece.midi.tobytes()) % max(len(onsets) - LONGEST + 1, 1)
    stretch = piece.select((piece.onset >= onsets[first]) & (piece.onset <= onsets[: first + LONGEST][-1]))
    cues = Analysis(replace(stretch, notated=True)).sonorities.cues()
    read = np.mean([TEACHER(cues, spectra(weights)) for weights in teachers], axis=0)
    return passages, Example(
        cues.astype(np.float16, order="C"), read.transpose(1, 2, 0).reshape(cues.shape[1], -1).astype(np.float16)
    )


def _against_experts(heard: Readings, targets: torch.Tensor) -> torch.Tensor:
    *columns, weight = targets.unbind(-1)
    losses = (
        *(choice(odds, truth, weight) for odds, truth in zip(heard[:3], columns, strict=False)),
        choice(_with_none(heard.cadence), columns[3]),
        *map(whether, heard[4:], columns[4:]),
    )
    return sum(say * loss for say, loss in zip(SAY, losses, strict=True))


def _against_teachers(heard: Readings, targets: torch.Tensor) -> torch.Tensor:
    known, taught = targets[..., 0] != UNKNOWN, Readings.split(targets.unflatten(-1, (-1, 12)))
    heard, taught = (each._replace(cadence=_with_none(each.cadence)) for each in (heard, taught))
    losses = (
        *(
            -(odds.log_softmax(-1) * wanted.softmax(-1)).sum(-1)
            for odds, wanted in zip(heard[:4], taught, strict=False)
        ),
        *(
            torch.nn.functional.softplus(odds) - odds * wanted.sigmoid()
            for odds, wanted in zip(heard[4:], taught[4:], strict=True)
        ),
    )
    return sum(say * (loss * known).mean() for say, loss in zip(SAY, losses, strict=True))


def _drawn(examples: list[Example], count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Longer pieces are drawn more often."""
    odds = np.array([max(len(each.targets), 150) for each in examples])
    return excerpts([examples[n] for n in random.choice(len(odds), count, p=odds / odds.sum())], SONORITIES, random)


def _heard(network: Network, weights: Parameters, cues: np.ndarray, dropout: float = 0) -> Readings:
    return Readings.split(outputs(network, weights, cues, dropout).permute(1, 2, 3, 0))


def _teacher(analysed: list[Example], seed: int) -> dict[str, np.ndarray]:
    weights = convolutions(TEACHER, 12, analysed[0].cues.shape[2], TEACHER_WIDTH, sum(WIDTHS), seed)
    random = np.random.default_rng(seed)

    def loss(_: float) -> torch.Tensor:
        cues, targets = _drawn(analysed, BATCH, random)
        return _against_experts(_heard(TEACHER, weights, cues, dropout=0.1), torch.from_numpy(targets))

    return {name: each.astype(np.float32) for name, each in descend(weights, loss, TEACHER_STEPS, RATE, 0.3).items()}


def _pupil(analysed: list[Example], read: list[Example]) -> dict[str, np.ndarray]:
    weights = convolutions(NETWORK, 12, analysed[0].cues.shape[2], WIDTH, sum(WIDTHS), narrow=NARROW)
    random = np.random.default_rng(0)

    def loss(_: float) -> torch.Tensor:
        (some, labels), (others, taught) = _drawn(analysed, ANALYSED, random), _drawn(read, BATCH - ANALYSED, random)
        heard = _heard(NETWORK, weights, np.concatenate((some, others), axis=1))
        experts = _against_experts(Readings(*(odds[:ANALYSED] for odds in heard)), torch.from_numpy(labels))
        teachers = _against_teachers(Readings(*(odds[ANALYSED:] for odds in heard)), torch.from_numpy(taught))
        return teachers.lerp(experts, ANALYSED / BATCH)

    return descend(weights, loss, STEPS, RATE, 0.03)


def _usage(analysed: list[Example]) -> np.ndarray:
    """For major and minor keys, the log-probability of each kind of chord on each degree."""
    key, chord, _, _, new_chord, *_ = np.concatenate([each.targets for each in analysed]).astype(int).T
    counts = np.ones((2, len(NAMES), 12))
    np.add.at(counts, tuple(np.array((key // 12, chord // 12, (chord - key) % 12))[:, new_chord == 1]), 1)
    return np.log(counts / counts.sum(axis=(1, 2), keepdims=True)).astype(np.float16)


def fit(unpacked: Path, other_school: list[Path]) -> dict[str, np.ndarray]:
    analysed, tested = learned(example, unpacked, other_school)
    teachers = [_teacher(analysed, seed) for seed in range(TEACHERS)]
    scores = works.wide(unpacked, "score")
    listed = [each for n, each in enumerate(scores) if n % (4 if each.period in works.MODAL else 1) == 0]
    read = [each for _, each in works.apart(works.gathered(partial(_read, teachers), listed), tested)]
    return _pupil(analysed, read) | {"usage": _usage(analysed)}
