"""Teaching which arrivals are cadences. The network of the chords does no better on the analyses that it learned than
on others, so its readings of them can be learned from in turn."""

from pathlib import Path

import numpy as np
import pandas as pd

from stilo.analysis import Analysis
from stilo.analysis.arrivals import arrival_cues
from tools.hearing import dcml, harmony
from tools.hearing.descent import trained_perceptron


def _example(heard: Analysis, labels: pd.DataFrame) -> tuple[np.ndarray, np.ndarray] | None:
    """Some analyses mark no cadences at all."""
    if (cadences := labels[labels.cadence != ""]).empty:
        return None
    onsets, types = heard.slices.onset[heard.chords.start] / heard.score.resolution, np.zeros(len(heard.chords), int)
    types[np.maximum(np.searchsorted(onsets, cadences.onset + 1e-3) - 1, 0)] = 1 + dcml.cadence_types(cadences)
    return arrival_cues(heard.sonorities, heard.readings, heard.chords), types


def fit(unpacked: Path, other_school: list[Path]) -> dict[str, np.ndarray]:
    cues, types = map(
        np.concatenate, zip(*filter(None, harmony.learned(_example, unpacked, other_school)[0]), strict=True)
    )
    return trained_perceptron(cues, types, width=32, steps=2500, rate=0.01, shrinking=1e-4)
