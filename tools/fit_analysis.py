"""Fit the numbers in `stilo/weights` again: `python -m tools.fit_analysis MANIFEST EVERY [--write]`.

The truth is what the scores of every so many works state: their bars, meters, keys and spelling. A quarter of the
works is held out, and both the shipped and the new numbers are tested there. Only `--write` replaces the shipped ones.
"""

import json
import re
import sys
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import stilo
from stilo import weights
from stilo.analysis import key, spelling
from stilo.cli.arguments import batch
from stilo.pitch import SEMITONES
from stilo.sources import collect
from stilo.sources.entry import Entry
from stilo.transcription import accents, barring

DESIGNATION = re.compile(rb"(?m)^\*([A-Ga-g])([#-]?):\s")
"""Kern's key, with a small letter for minor. One that goes on with a mode is none."""
SPELLED_PIECES, SPELLED_ATTACKS = 400, 600


def examples_of(entry: Entry) -> dict[str, Any]:
    """For each step that this score has truth for, the evidence and that truth."""
    if not (piece := entry.read()).notated:
        return {}
    analysis, found = stilo.Analysis(piece), {}
    slices = analysis.slices
    if analysis.places is not None:
        found["accents"] = accents.cues(slices), analysis.places.level == 1
        stated, candidates = {meter[1:] for meter in piece.meters}, [meter[1:] for meter in barring.CANDIDATES]
        if len(stated) == 1 and stated <= set(candidates):
            found["barring"] = (
                barring.evidence(slices, accents.accent_strengths(slices)),
                candidates.index(stated.pop()),
            )
    if named := DESIGNATION.search(entry.data):
        tonic = SEMITONES[named[1].decode().upper()] + {b"#": 1, b"-": -1, b"": 0}[named[2]]
        found["key"] = key.evidence(slices, analysis.local_keys), tonic % 12 + 12 * named[1].islower()
        opening = stilo.Analysis(replace(piece.select(slices.start < SPELLED_ATTACKS), lyrics=()))
        found["spelling"] = (opening.slices, opening.voices, opening.local_keys, analysis.key_number), opening.fifths
    return found


def stacked(examples: list[Any], join: Callable[..., np.ndarray]) -> tuple[np.ndarray, ...]:
    return tuple(join(column) for column in zip(*examples, strict=True))


def fit_accents(examples: list[Any], _: Any) -> list[float]:
    regression = LogisticRegression(max_iter=500).fit(*stacked(examples, np.concatenate))
    return np.append(regression.coef_, regression.intercept_).round(2).tolist()


def accents_area(examples: list[Any], fitted: list[float]) -> float:
    """Under the ROC curve."""
    cues, downbeat = stacked(examples, np.concatenate)
    return roc_auc_score(downbeat, cues @ fitted[:-1])


def fit_choice(examples: list[Any], start: list[float]) -> list[float]:
    """A conditional logit, which scikit-learn lacks: every candidate has its own evidence, and all share weights."""
    evidence, truth = stacked(examples, np.stack)

    def loss(fitted: np.ndarray) -> float:
        return 0.01 * fitted @ fitted - log_softmax(evidence @ fitted, axis=1)[np.arange(len(truth)), truth].sum()

    return minimize(loss, np.zeros(len(start)), method="L-BFGS-B").x.round(1).tolist()


def choices_right(examples: list[Any], fitted: list[float]) -> float:
    evidence, truth = stacked(examples, np.stack)
    return np.mean((evidence @ fitted).argmax(axis=1) == truth)


def notes_right(examples: list[Any], fitted: dict[str, float]) -> float:
    return np.concatenate([spelling.spell(*heard, fitted) == written for heard, written in examples]).mean()


def fit_spelling(examples: list[Any], start: dict[str, float]) -> dict[str, float]:
    """One number at a time, since a count of right notes has no slope."""
    examples, best = examples[:: len(examples) // SPELLED_PIECES + 1], start
    for step in (1.3, 1.1):
        for name in start:
            options = [best | {name: round(best[name] * factor, 2)} for factor in (1, step, 1 / step)]
            best = max(options, key=lambda fitted: notes_right(examples, fitted))
    return best


STEPS = {
    "accents": (fit_accents, accents_area),
    "barring": (fit_choice, choices_right),
    "key": (fit_choice, choices_right),
    "spelling": (fit_spelling, notes_right),
}


def main(manifest: str, every: int, write: bool) -> None:
    def work(entry: Entry) -> int:
        return zlib.crc32(entry.labels["work"].encode())

    entries = [entry for entry in collect(manifest) if work(entry) // 4 % every == 0]
    found = list(batch().each(examples_of, entries, lambda *_: {}, effort=1, doing="Reading"))
    for step, (fit, test) in STEPS.items():
        train, held_out = (
            [
                each[step]
                for entry, each in zip(entries, found, strict=True)
                if step in each and (work(entry) % 4 == 0) == side
            ]
            for side in (False, True)
        )
        if not (train and held_out):
            print(f"{step}: too few scores state it")
            continue
        fitted = fit(train, shipped := weights.fitted(step))
        scores = f"shipped {test(held_out, shipped):.4f}, new {test(held_out, fitted):.4f}"
        print(f"{step}, on {len(held_out)} pieces: {scores}")
        print(f"  {json.dumps(fitted)}")
        if write:
            Path(weights.__file__).with_name(f"{step}.json").write_text(json.dumps(fitted) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), "--write" in sys.argv)
