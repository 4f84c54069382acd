"""Why a model chose one label over the runner-up."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stilo.analysis.turns import KINDS
from stilo.batch.jobs import Heard
from stilo.descriptors.declaration import Feature
from stilo.display import Displayable
from stilo.errors import UsageError, no_such
from stilo.model import Model
from stilo.model.answers import Classification
from stilo.model.predictor import blocks
from stilo.tables.sheets import tidy


class Typical(NamedTuple):
    """Eight in ten of a label's training pieces lie from `low` to `high`."""

    low: float
    median: float
    high: float


class Reason(NamedTuple):
    feature: Feature
    value: float
    weight: float
    """What it adds to the log-odds of the label against the runner-up. Below 0, it speaks for the runner-up."""
    for_label: Typical
    for_runner_up: Typical


class Neighbour(NamedTuple):
    title: str
    label: str
    distance: float


@dataclass(frozen=True, repr=False)
class Explanation(Displayable):
    classification: Classification
    target: str
    label: str
    runner_up: str
    reasons: list[Reason]
    """The features that spoke most for the label, strongest first, with no category taking over the list."""
    objections: list[Reason]
    """Those that spoke most for the runner-up."""
    categories: dict[str, float]
    """The weights of all features, added up by category."""
    similar: list[Neighbour]
    turns: dict[str, float]
    """The kinds of turns of phrase that spoke for the label, strongest first, if the model goes by them."""
    recognised: str = ""
    """The name of the piece, if the model knows it. That plays no part in the label or the reasons."""

    def sentence(self, reason: Reason) -> str:
        """The reason as one would say it."""
        unit, ours, theirs = reason.feature.unit, reason.for_label, reason.for_runner_up
        return (
            f"{reason.feature.description.removesuffix('.')}: {amount(reason.value, unit)}, "
            f"where {self.label} usually has {span(ours, unit)} and {self.runner_up} {span(theirs, unit)}."
        )

    def record(self) -> dict[str, Any]:
        def described(reason: Reason) -> dict[str, Any]:
            return {
                "feature": reason.feature.name,
                "category": reason.feature.category,
                "unit": reason.feature.unit,
                "value": reason.value,
                "weight": reason.weight,
                "typical": {self.label: reason.for_label._asdict(), self.runner_up: reason.for_runner_up._asdict()},
                "sentence": self.sentence(reason),
            }

        probabilities = self.classification[self.target].probabilities
        return {
            "path": self.classification.path,
            "target": self.target,
            "label": self.label,
            "p": probabilities[self.label],
            "runner_up": self.runner_up,
            "runner_up_p": probabilities[self.runner_up],
            "recognised": self.recognised,
            "unfamiliar": self.classification.unfamiliar,
            "doubt": self.classification.doubt,
            "reasons": list(map(described, self.reasons)),
            "objections": list(map(described, self.objections)),
            "categories": self.categories,
            "turns": self.turns,
            "similar": [piece._asdict() for piece in self.similar],
        }

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"{self.label} rather than {self.runner_up}{', by style' * bool(self.recognised)}:",
                *(f"- {self.sentence(r)}" for r in self.reasons),
            ]
        )


def amount(value: float, unit: str, *, bare: bool = False) -> str:
    if np.isnan(value):
        return "none to measure"
    if unit == "yes/no":
        return "yes" if value else "no"
    if unit == "share":
        return f"{100 * value:.{1 if 0 < abs(value) < 0.1 else 0}f}%"
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 2):.3g}"
    return number if bare or unit in ("", "correlation", "0 to 1", "0 to 200", "MIDI number") else f"{number} {unit}"


def span(typical: Typical, unit: str) -> str:
    low, high = (amount(value, unit, bare=True) for value in (typical.low, typical.high))
    if low == high:
        return low
    return f"mostly {amount(typical.median, unit)}" if unit == "yes/no" else f"{low} to {high}"


def explain(
    model: Model,
    heard: Heard,
    classification: Classification,
    *,
    target: str | None = None,
    against: str | None = None,
    top: int = 6,
) -> Explanation:
    """The `classification` is by style. `against` names a label to compare with instead of the runner-up."""
    target = model.target(target)
    number = model.targets.index(target)
    labels, (row,) = model.labels[number].tolist(), heard.table
    label, rival = classification[target].label, against or classification[target].runner_up
    rival = next((known for known in labels if tidy(known) == tidy(rival)), rival)
    if rival not in labels or rival == label:
        raise UsageError(f"the answer is {label!r} itself" if rival == label else no_such(target, rival, labels))

    exemplars, first = model.exemplars, blocks([len(known) for known in model.labels])[number].start
    ours, theirs = first + labels.index(label), first + labels.index(rival)
    direction = np.zeros(len(exemplars.typical), dtype=np.float32)
    direction[[ours, theirs]] = 1, -1
    # With few features the piece may be the usual one itself, and then only the rival's usual values show why.
    for usual in (exemplars.usual, exemplars.typical[theirs, 1]):
        weights = model.contributions(row, usual, direction) * model.calibration.sharpness[number]
        if (weights > 1e-6).any():
            break

    features = model.job.extractor.features
    categories: dict[str, float] = {}
    for feature, weight in zip(features, weights.tolist(), strict=True):
        categories[feature.category] = categories.get(feature.category, 0) + weight
    kinds: dict[str, float] = {}
    if model.vocabulary and model.vocabulary.judged[ours]:
        by_kind = model.vocabulary.by_kind(heard.turns) @ direction * model.calibration.sharpness[number]
        kinds = {KINDS[kind]: float(by_kind[kind]) for kind in np.argsort(-by_kind) if by_kind[kind] > 0}
        categories["turns of phrase"] = float(by_kind.sum())

    def strongest(sign: int, count: int) -> list[Reason]:
        order: list[int] = []
        for index in np.argsort(-sign * weights).tolist():
            alike = sum(features[other].category == features[index].category for other in order)
            if len(order) < count and sign * weights[index] > 0 and alike < max(count // 4, 1):
                order.append(index)
        ranges = [[Typical(*exemplars.typical[side, :, index].tolist()) for side in (ours, theirs)] for index in order]
        return [
            Reason(features[i], float(row[i]), float(weights[i]), *pair) for i, pair in zip(order, ranges, strict=True)
        ]

    distances = exemplars.distances(row[None])[0]
    similar: dict[str, Neighbour] = {}
    for piece in np.argsort(distances)[:40]:
        title, code = str(exemplars.titles[piece]), exemplars.codes[piece, number]
        similar.setdefault(title, Neighbour(title, labels[code] if code >= 0 else "", float(distances[piece])))
    by_weight = dict(sorted(categories.items(), key=lambda item: -item[1]))
    return Explanation(
        classification,
        target,
        label,
        rival,
        strongest(1, top),
        strongest(-1, top // 3),
        by_weight,
        list(similar.values())[:5],
        kinds,
    )
