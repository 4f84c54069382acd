"""A trained model, and its answers. It is plain arrays, so that classifying needs NumPy alone."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from stilo.batch.jobs import Features, Heard, Hearing, WindowFeatures, window_job
from stilo.corpus.dataset import LeftOut
from stilo.descriptors.extraction import Extractor
from stilo.errors import UsageError, no_such
from stilo.model.answers import RECOGNITION_COLUMNS, Answer, Classification
from stilo.model.calibration import Calibration
from stilo.model.exemplars import Exemplars
from stilo.model.familiarity import Familiarity, near_enough, usual_enough
from stilo.model.predictor import OTHER, Predictor, blocks
from stilo.model.recognition import builtin_repertoire
from stilo.model.resemblance import Resemblance
from stilo.model.vocabulary import Vocabulary
from stilo.performance.windows import Windowing
from stilo.piece import Array
from stilo.tables.sheets import tidy

_CHUNK = 512
"""Rows at a time, which bounds the memory that distances to the training pieces take."""
_NONE_BELOW = 0.28
"""A piece that is less likely than this to have any of the labels is unfamiliar. One in twelve of their own is."""


class Evidence(NamedTuple):
    """Each member has a row per piece or window."""

    scores: Array
    novelty: Array
    belonging: Array
    """By target, the probability of having one of its labels."""


@dataclass(frozen=True, repr=False)
class Model:
    """A model is what `train` has learned, ready for `classify`, `explain` and the like.

    `Model.save` keeps it, and `load` opens it again.

    Attributes:
        features: The names of the features that it takes, in order.
        targets: The names of what it answers, such as `genre`.
        labels: For each target, an array of its labels in order. `labels_by_target` has them as a dictionary.
        predictor: The fitted learner, which scores each label.
        calibration: What turns those scores into probabilities.
        exemplars: The training pieces' features, labels and titles, for explanations.
        familiarity: What tells whether a piece is unlike the training pieces.
        about: How it was trained: the learner, the number of pieces, and so on.
        windowing: How pieces are cut if it learned from windows, and else None.
        vocabulary: The turns of phrase that speak for each label. Only the built-in model has one.
        resemblance: How like each label's pieces a piece is, beside the wide repertoire. Only a user's model has that.
        open_ended: Whether it allows that a piece may have none of its labels.
        ficta: Whether it hears the accidentals that an editor has added.
        left_out: What of the data it could not learn from. That has paths in it, so it is not saved.
        recognition: For the built-in model, whether it names the pieces that it knows. None for a model from a file.

    Example:
        >>> model = stilo.train("tunes", "style", learner="naive-bayes")
        >>> model
        <Model of style (2 labels) from 64 features>
        >>> model.labels_by_target
        {'style': ['jumpy', 'smooth']}
    """

    features: tuple[str, ...]
    targets: tuple[str, ...]
    labels: tuple[Array, ...]
    predictor: Predictor
    calibration: Calibration
    exemplars: Exemplars
    familiarity: Familiarity
    about: dict[str, Any] = field(default_factory=dict)
    windowing: Windowing | None = None
    vocabulary: Vocabulary | None = None
    resemblance: Resemblance | None = None
    open_ended: bool = False
    ficta: bool = True
    left_out: LeftOut = field(default=LeftOut(), metadata={"stored": False})
    recognition: bool | None = field(default=None, metadata={"stored": False})

    def __repr__(self) -> str:
        targets = ", ".join(f"{t} ({len(labels)} labels)" for t, labels in zip(self.targets, self.labels, strict=True))
        return f"<Model of {targets} from {len(self.features)} features>"

    @property
    def columns(self) -> list[str]:
        answers = (name for target in self.targets for name in (target, f"{target}_p"))
        return ["path", *answers, *RECOGNITION_COLUMNS * (self.recognition is not None), "unfamiliar", "error"]

    @property
    def labels_by_target(self) -> dict[str, list[str]]:
        return {target: labels.tolist() for target, labels in zip(self.targets, self.labels, strict=True)}

    @property
    def label_counts(self) -> dict[str, dict[str, int]]:
        """For each target, how many training pieces or windows had each label."""
        return {
            target: {label: int((codes == code).sum()) for code, label in enumerate(labels)}
            for (target, labels), codes in zip(self.labels_by_target.items(), self.exemplars.codes.T, strict=True)
        }

    def possible_labels(self, target: str) -> set[str]:
        """Its own labels, and those of the pieces that it may recognise."""
        known = builtin_repertoire().labels.get(target, ()) if self.recognition else ()
        return {*self.labels_by_target[target], *map(str, known)} - {""}

    def target(self, name: str | None = None) -> str:
        """The model's own spelling of a target; by default, its first."""
        for target in self.targets:
            if name is None or tidy(name) == tidy(target):
                return target
        raise UsageError(no_such("target", str(name), self.targets))

    @property
    def analysis(self) -> str | None:
        """The version of the analysis that measured its training pieces, unless it learned from a table."""
        return self.about.get("analysis", "0.1")

    @cached_property
    def job(self) -> Features | WindowFeatures:
        """What it has to have measured of a piece."""
        if self.windowing:
            return window_job(self.windowing, self.features)
        return (Hearing if self.vocabulary else Features)(Extractor(self.features), ficta=self.ficta)

    def classify(self, measured: Sequence[Array], paths: Sequence[str]) -> list[Classification]:
        """From the results of its `job`: by style, and then by what is known of any piece that it recognises."""
        heard = list(map(self.job.heard, measured))
        return list(map(self.with_knowledge, self.by_style(heard, paths), heard))

    def by_style(self, heard: Sequence[Heard], paths: Sequence[str]) -> list[Classification]:
        return self.judge([piece.table for piece in heard], paths, [piece.turns for piece in heard])

    def with_knowledge(self, result: Classification, piece: Heard) -> Classification:
        if self.recognition is None:
            return result
        return result.known_as(builtin_repertoire().recognise(piece.passages) if self.recognition else None)

    def _evidence(self, table: Array) -> Evidence:
        scores, novelty = self.predictor.scores(table), self.exemplars.novelty(table)
        if not self.resemblance:
            return Evidence(scores, novelty, np.tile(near_enough(novelty)[:, None], len(self.targets)))
        belonging = np.minimum(self.resemblance.belonging(table), usual_enough(novelty)[:, None])
        return Evidence(scores + self.resemblance.scores(table), novelty, belonging)

    def _weighed(self, table: Array) -> tuple[Evidence, list[str]]:
        """Also why each row is unfamiliar, if it is."""
        chunks = [table[start : start + _CHUNK] for start in range(0, len(table), _CHUNK)]
        found, doubts = list(map(self._evidence, chunks)), []
        for rows, evidence in zip(chunks, found, strict=True):
            doubts += self.familiarity.doubts(rows, self.exemplars, evidence.novelty)
        return Evidence(*map(np.concatenate, zip(*found, strict=True))), doubts

    def _calibrated(self, evidence: Evidence, turns: Sequence[Array] | None) -> list[Array]:
        spoken = self.vocabulary.scores(turns) if self.vocabulary and turns is not None else 0
        targets = self.calibration.probabilities(evidence.scores + spoken, evidence.novelty)
        if not self.open_ended:
            return targets
        parts = zip(targets, evidence.belonging.T[..., None], self.labels, strict=True)
        return [rows * belonging + (1 - belonging) * (labels == OTHER) for rows, belonging, labels in parts]

    def probabilities(self, table: Array, turns: Sequence[Array] | None = None) -> list[Array]:
        """For each target, the probability of each label in each row of features. The rest is for none of them."""
        return self._calibrated(self._weighed(table)[0], turns)

    def contributions(self, row: Array, usual: Array, direction: Array) -> Array:
        """What each feature adds to the scores along the `direction`, on the way from the `usual` values."""
        own = self.predictor.contributions(row, usual, direction)
        return own + self.resemblance.contributions(row, usual, direction) if self.resemblance else own

    def judge(
        self, tables: Sequence[Array] | Array, paths: Sequence[str], turns: Sequence[Array] | None = None
    ) -> list[Classification]:
        """Classify each piece by style, from its row of features or from the average evidence of its windows' rows.

        Windows are no independent witnesses, so their evidence is not added up. Without the pieces' `turns` of
        phrase, it goes by the features alone.
        """
        if not paths:
            return []
        tables = list(map(np.atleast_2d, tables))
        rows, doubts = self._weighed(np.concatenate(tables))
        pieces = blocks(list(map(len, tables)))
        evidence = Evidence(*(np.array([values[piece].mean(axis=0) for piece in pieces]) for values in rows))
        probabilities, results = self._calibrated(evidence, turns), []
        # A model with a label `other` says so by that.
        unlike = (evidence.belonging.max(axis=1) < _NONE_BELOW) & (self.open_ended and self.calibration.other.max() < 0)
        for row, chosen in enumerate(self.calibration.choose(probabilities)):
            parts = zip(self.targets, self.labels, probabilities, chosen, strict=True)
            answers = {target: self._answer(labels, odds[row], choice) for target, labels, odds, choice in parts}
            doubt = mode(doubts[pieces[row]]) or "it is like none of the model's labels" * bool(unlike[row])
            results.append(Classification(paths[row], answers, doubt))
        return results

    def _answer(self, labels: Array, probabilities: Array, choice: int) -> Answer:
        odds = dict(zip(labels.tolist(), probabilities.tolist(), strict=True))
        if self.open_ended:
            odds.setdefault(OTHER, max(1 - sum(odds.values()), 0))
        ranked = dict(sorted(odds.items(), key=lambda item: -item[1]))
        return Answer(str(labels[choice]), float(probabilities[choice]), ranked)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to a file, for `load` or for any function that takes a model.

        The file holds the features of the training pieces, and their titles or file names. It holds no code, so
        features of your own must be declared again wherever it is used.

        Args:
            path: The file, by custom ending in `.stilo`. One that is there is replaced, whole or not at all.

        Raises:
            StiloError: The file cannot be written.

        Example:
            >>> stilo.train("tunes", "style", learner="naive-bayes").save("tunes.stilo")
            >>> stilo.classify("tunes/smooth/smooth0.krn", "tunes.stilo").style
            'smooth'
        """
        from stilo.model.storage import save

        save(self, path)
