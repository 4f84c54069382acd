"""Teaching the pulse: from ASAP's performances, and from scores that are played with known beats."""

import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from stilo.analysis import Analysis
from stilo.learning import playing
from stilo.piece import DEFAULT_TEMPO, Piece
from stilo.transcription.attacks import Attacks
from stilo.transcription.pulse import BINS, NETWORK, NUMERATORS, PARTS, SPANS, WIDTHS, Pulse
from tools.hearing import works
from tools.hearing.asap import Beats, Recording, recordings
from tools.hearing.descent import UNKNOWN, choice, convolutions, descend, excerpts, outputs, whether

WIDTH, STEPS, BATCH, ATTACKS, RATE, DECAY, DROPOUT = 64, 14_000, 24, 384, 3e-3, 0.1, 0.12
REAL = 0.1, 0.35
"""The share of the excerpts that are drawn from ASAP, at first and at last. More, and they are learned by heart."""
LONGEST = 1200
"""Attacks that are played of a score."""
TOLERANCE = 0.07
"""Seconds between a beat and its attack."""
STRICT = 0.15
"""The share of scores that are played in strict time, as a sequencer does."""
PERIODS = {"medieval": 0.1, "renaissance": 0.15, "romantic": 1.3}
"""How much more often than others their scores are drawn. Early music's bars are its editors'."""


class Example(NamedTuple):
    cues: np.ndarray
    targets: np.ndarray


def example(piece: Piece, beats: Beats) -> Example:
    attacks = Attacks.of(piece)
    time = attacks.seconds
    targets = np.full((len(time), len(WIDTHS)), UNKNOWN, np.float32)
    nearest = np.rint(np.interp(beats.seconds, time, np.arange(len(time)))).astype(int)
    struck = np.abs(time[nearest] - beats.seconds) < TOLERANCE
    seconds = np.where(struck, time[nearest], beats.seconds)
    inside = (time >= seconds[0]) & (time <= seconds[-1])
    for column, chosen in enumerate((np.ones_like(struck), beats.downbeat)):
        targets[:, column] = np.isin(np.arange(len(time)), nearest[struck & chosen])
        if len(spans := np.diff(seconds[chosen])):
            span = spans[np.clip(np.searchsorted(seconds[chosen], time, side="right") - 1, 0, len(spans) - 1)]
            targets[:, 2 + column] = np.clip(BINS * (np.log2(np.maximum(span, 0.01)) - SPANS[0]), 0, len(SPANS) - 1.01)
    position = np.interp(time, seconds, np.arange(len(seconds)))
    numerators = np.array([NUMERATORS.index(n) if n in NUMERATORS else UNKNOWN for n in beats.numerator.tolist()])
    targets[:, 4], targets[:, 5] = numerators[position.astype(int)], np.rint(position * PARTS) % PARTS
    targets[~inside] = UNKNOWN
    return Example(attacks.cues()[None].astype(np.float16), targets.astype(np.float16))


def _altered(piece: Piece, beats: Beats, random: np.random.Generator) -> Example:
    """At another tempo, and perhaps as heard in a recording, or on an instrument without pedal or touch."""
    if random.random() < 0.2:
        piece = playing.from_audio(piece, random)
    slower = np.exp(random.normal(0, 0.12))
    tempos = tuple((at, tempo / slower) for at, tempo in ({0: DEFAULT_TEMPO} | dict(piece.tempos)).items())
    piece = replace(
        piece,
        tempos=tempos,
        pedal=piece.pedal[:0] if random.random() < 0.15 else piece.pedal,
        velocity=None if random.random() < 0.1 else piece.velocity,
    )
    return example(piece, beats._replace(seconds=beats.seconds * slower))


def _random_for(piece: Piece) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(piece.midi.tobytes()))


def _recorded(recording: Recording, piece: Piece) -> tuple[np.ndarray, list[Example]]:
    """The passages of a score, and the examples of it or of a performance."""
    beats, random = recording.beats(), _random_for(piece)
    examples = [example(piece, beats), *(_altered(piece, beats, random) for _ in range(2 * recording.performed))]
    return works.passages_of(piece), examples


def played(analysis: Analysis, random: np.random.Generator, strict: bool) -> tuple[Piece, Beats]:
    """A score with a meter, and its beats by the clock."""
    freedom = 0 if strict else random.uniform(0.3, 1.6)
    seconds = playing.rubato(analysis, freedom, random) * np.exp(random.normal(-0.1, 0.1))
    ticks = analysis.bars.beats(analysis.score.length)
    ticks = ticks[(ticks >= analysis.slices.onset[0]) & (ticks <= analysis.slices.onset[-1])]
    places = analysis.bars.places(ticks)
    beats = Beats(
        playing.seconds_at(analysis, seconds, ticks), places.level == 1, places.beats * (1 + 2 * places.compound)
    )
    if not strict:
        return playing.played(analysis, seconds, freedom, random), beats
    score = analysis.score
    onset, end = (playing.seconds_at(analysis, seconds, each) for each in (score.onset, score.end))
    return playing.on_the_clock(
        onset, onset + (end - onset) * random.uniform(0.7, 1), score.midi, None, onset[:0]
    ), beats


def trustworthy(analysis: Analysis) -> bool:
    """Whether the bars keep the meter, and the long notes fall on the downbeats, as under a default 4/4 they do not."""
    bars, score = analysis.bars, analysis.score
    if bars is None or len(bars.onset) < 8 or np.mean(np.diff(bars.onset) == bars.full[:-1]) < 0.8:
        return False
    if analysis.piece.header["format"] != "midi":
        return True
    eighth = np.rint(8 * analysis.places.phase[analysis.slices.start]).astype(int) % 8
    second, most = np.sort(begun := np.bincount(eighth, np.minimum(score.duration, bars.full.max()), 8))[-2:]
    return (
        np.isin(bars.onset, score.onset).mean() > 0.8
        and begun[0] == most > 1.15 * second
        and bars.prevailing().beats > 1
    )


def _imagined(piece: Piece) -> list[Example]:
    """Of a score, or of MIDI that was sequenced like one."""
    analysis = Analysis(replace(piece, notated=True))
    if not trustworthy(analysis):
        return []
    random, bars, onsets = _random_for(piece), analysis.bars, analysis.slices.onset
    if len(onsets) > LONGEST:
        first = bars.onset[random.integers(np.searchsorted(bars.onset, onsets[-LONGEST], side="right"))]
        analysis = Analysis(
            analysis.score.excerpt(int(first), int(onsets[np.searchsorted(onsets, first) + LONGEST - 1]))
        )
    piece, beats = played(analysis, random, strict := random.random() < STRICT)
    if len(beats.seconds) < 16 or not 0.17 < np.median(np.diff(beats.seconds)) < 3:
        return []
    return [example(piece, beats) if strict else _altered(piece, beats, random)]


def _written(_: works.Listed, piece: Piece) -> tuple[np.ndarray, list[Example]]:
    return works.passages_of(piece), _imagined(piece)


def _spread(scores: torch.Tensor, place: torch.Tensor) -> torch.Tensor:
    """Cross entropy for a truth that lies between two columns."""
    known, below = place >= 0, place.clip(min=0).floor()
    pair = scores.log_softmax(-1).gather(-1, torch.stack((below, below + 1), -1).long())
    return -(pair[..., 0].lerp(pair[..., 1], place - below) * known).mean()


def train(examples: list[Example], odds: np.ndarray, real: np.ndarray) -> dict[str, np.ndarray]:
    """`odds` says how often each example is drawn among the `real` ones, or among the others."""
    random = np.random.default_rng(0)
    weights = convolutions(NETWORK, 1, examples[0].cues.shape[2], WIDTH, sum(WIDTHS))

    def loss(progress: float) -> torch.Tensor:
        share = np.interp(progress, (0.6, 0.8), REAL)
        chance = odds * np.where(real, share / odds[real].sum(), (1 - share) / odds[~real].sum())
        cues, targets = excerpts([examples[n] for n in random.choice(len(odds), BATCH, p=chance)], ATTACKS, random)
        heard, truth = (
            Pulse.split(outputs(NETWORK, weights, cues, DROPOUT)[0]),
            Pulse(*torch.from_numpy(targets).unbind(-1)),
        )
        return (
            whether(heard.on_beat, truth.on_beat)
            + 1.5 * whether(heard.on_downbeat, truth.on_downbeat)
            + 0.15 * (_spread(heard.beat, truth.beat) + _spread(heard.bar, truth.bar))
            + 0.15 * (choice(heard.numerator, truth.numerator) + choice(heard.part, truth.part))
        )

    return descend(weights, loss, STEPS, RATE, DECAY)


def fit(unpacked: Path) -> dict[str, np.ndarray]:
    found = works.gathered(_recorded, recordings(unpacked))
    tested = [passages for each, (passages, _) in found if each.held_out and not each.performed]
    versions = Counter(each.piece for each, _ in found)
    drawn = [
        (one, len(one.targets) ** 0.5 / versions[each.piece] ** 0.7 / len(examples), True)
        for each, (_, examples) in found
        for one in examples * (not each.held_out)
    ]
    scores = [each for each in works.wide(unpacked, "score", "sequenced") if not each.held_out]
    drawn += [
        (one, len(one.targets) ** 0.7 * PERIODS.get(each.period, 1), False)
        for each, examples in works.apart(works.gathered(_written, scores), tested)
        for one in examples
    ]
    examples, odds, real = zip(*drawn, strict=True)
    return train(list(examples), np.array(odds), np.array(real))
