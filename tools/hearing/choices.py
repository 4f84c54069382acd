"""Weighing evidence between candidates: for the key of a piece, and for the meter of sequenced MIDI."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from stilo.analysis import Analysis, key
from stilo.piece import Meter, Piece
from stilo.pitch import SEMITONES
from stilo.transcription import barring
from stilo.transcription.attacks import Attacks
from stilo.transcription.pulse import Pulse
from tools.hearing import pulse, works

DESIGNATION = re.compile(rb"(?m)^\*([A-Ga-g])([#-]?):\s")
"""Kern's key, with a small letter for minor. One that goes on with a mode is none."""
Example = tuple[np.ndarray, int]


def conditional_logit(examples: list[Example]) -> dict[str, np.ndarray]:
    """Which scikit-learn lacks: every candidate has its own evidence, and all share weights."""
    evidence, truth = map(np.stack, zip(*examples, strict=True))
    wanted = np.eye(evidence.shape[1])[truth]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = log_softmax(evidence @ weights, axis=1)
        slope = np.einsum("pc,pce->e", np.exp(shares) - wanted, evidence)
        return 0.05 * weights @ weights - (shares * wanted).sum(), 0.1 * weights + slope

    return {"evidence": minimize(loss, np.zeros(evidence.shape[2]), jac=True, method="L-BFGS-B").x.round(2)}


def designated_key(path: Path) -> int | None:
    if not (named := DESIGNATION.search(path.read_bytes())):
        return None
    tonic = SEMITONES[named[1].decode().upper()] + {b"#": 1, b"-": -1, b"": 0}[named[2]]
    return tonic % 12 + 12 * named[1].islower()


def _key_example(listed: works.Listed, piece: Piece) -> Example | None:
    analysis, truth = Analysis(piece), designated_key(listed.path)
    return (key.evidence(analysis.slices, analysis.local_keys), truth) if truth in analysis.local_keys else None


def keyed(unpacked: Path) -> list[works.Listed]:
    scores = works.wide(unpacked, "score")
    return [
        s for s in scores if s.period in works.TONAL and s.path.suffix == ".krn" and designated_key(s.path) is not None
    ]


def fit_key(unpacked: Path) -> dict[str, np.ndarray]:
    found = works.gathered(_key_example, [score for score in keyed(unpacked) if not score.held_out])
    return conditional_logit([example for _, example in found if example])


def in_one_meter(piece: Piece) -> bool:
    """With bars that keep it."""
    return len({meter[1:] for meter in piece.meters}) == 1 and pulse.trustworthy(Analysis(piece))


def with_default_meter(piece: Piece) -> Piece:
    """A score as a sequencer would have it that was told no meter."""
    bars = np.arange(0, piece.length, 4 * piece.resolution)
    meters = (Meter(0, 4, Fraction(4)),)
    return replace(piece, notated=False, fifths=None, meters=meters, bar_onsets=bars, bar_numbers=np.arange(len(bars)))


def _meter_example(_: works.Listed, piece: Piece) -> Example | None:
    if not in_one_meter(piece) or (meter := piece.meters[0]._replace(onset=0)) not in barring.CANDIDATES:
        return None
    attacks = Attacks.of(piece)
    quarters = piece.onset[attacks.last_note] / piece.resolution
    return barring.evidence(Pulse.of(attacks), quarters, attacks.seconds), barring.CANDIDATES.index(meter)


def fit_barring(unpacked: Path) -> dict[str, np.ndarray]:
    scores = [score for score in works.wide(unpacked, "score") if not score.held_out]
    return conditional_logit([example for _, example in works.gathered(_meter_example, scores[::3]) if example])
