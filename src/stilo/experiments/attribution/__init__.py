"""Whether questioned works are by one of some candidates, or by none of them."""

from collections.abc import Mapping

import numpy as np

from stilo.corpus.dataset import Dataset
from stilo.corpus.works import name_parts
from stilo.errors import UsageError, first_few
from stilo.experiments.attribution import reasons
from stilo.experiments.attribution.strength import ACCEPTED, error_rates, in_words, scale_of
from stilo.experiments.attribution.verifier import Files, Verifier
from stilo.experiments.confounds import circumstances, confounds, departures
from stilo.learning.background import Background
from stilo.model.predictor import OTHER
from stilo.piece import Array
from stilo.rows import Row

FEWEST_WORKS = 5
"""A label with fewer is no candidate, but its works still serve as impostors."""
COLUMNS = (
    "work", "verdict", "evidence", "candidate", "strength", "false_rejection", "own_works", "false_acceptance",
    "other_works", "others_from", "strengths", "movements", "features_for", "features_against", "bars_for",
    "bars_against", "cautions",
)  # fmt: skip


def required(background: Background | None) -> Background:
    if background is None:
        raise UsageError("attribution needs at least 20 features of the sets portable and frederico")
    return background


def impostors_for(background: Background, table: Array, composers: Array) -> Background:
    """Without these pieces, their composers, and the anonymous pieces, any of which may be a candidate's."""
    listed, named = background.labels["composer"], set().union(*map(name_parts, set(composers)))
    namesakes = [composer for composer in set(listed) if not composer or name_parts(composer) & named]
    if not (apart := background.apart_from(table, np.isin(listed, namesakes))):
        raise UsageError("the data has most of Stilo's own corpus, which leaves no impostors; name fewer composers")
    return apart


def files_of(table: Array, works: Array, composers: Array, background: Background) -> Files:
    inputs = background.style.inputs(table)
    return Files(background.style.directions(inputs), inputs, works, composers)


def verifier_of(known: Files, candidate: str, background: Background) -> Verifier:
    labels = background.labels
    return Verifier.fit(
        known, candidate, Files(background.directions, background.inputs, labels["work"], labels["composer"])
    )


def attribute(
    known: Dataset,
    target: str,
    works: Array,
    questioned: Dataset,
    passages: Mapping[str, Array],
    background: Background,
) -> tuple[list[Row], list[str]]:
    """A row for each `work` of the questioned files, and remarks. `works` numbers those of the known files."""
    labels = known.column(target)
    counts = {label: len(set(works[labels == label])) for label in np.unique(labels).tolist() if label != OTHER}
    if not (candidates := [label for label, count in counts.items() if count >= FEWEST_WORKS]):
        raise UsageError(f"a candidate needs at least {FEWEST_WORKS} works, and no {target} has so many")
    files = files_of(known.table, works, labels, background)
    verifiers = {candidate: verifier_of(files, candidate, background) for candidate in candidates}
    rates = {candidate: error_rates(verifier) for candidate, verifier in verifiers.items()}
    directions = background.style.of(questioned.table)
    scores = {candidate: verifier.scores(directions) for candidate, verifier in verifiers.items()}
    usual, found, paths = circumstances(known), circumstances(questioned), questioned.column("path")
    between = {c: confounds(np.where(np.isin(labels, candidates), labels, ""), usual, (target,), c) for c in candidates}

    def judged(rows: Array) -> Row:
        strengths = {c: float(scale_of(verifiers[c]).strength(scores[c][rows].mean())) for c in candidates}
        candidate = max(candidates, key=strengths.__getitem__)
        verdict = candidate if strengths[candidate] >= ACCEPTED else OTHER
        return {"verdict": verdict, "candidate": candidate, "strength": strengths[candidate], "strengths": strengths}

    def row(work: str) -> Row:
        rows = np.flatnonzero(questioned.column("work") == work)
        verdict = judged(rows)
        verifier = verifiers[candidate := verdict["candidate"]]
        sides = (
            *reasons.features(questioned.table[rows], candidate, verifier, background),
            *reasons.bars({path: passages[path] for path in paths[rows].tolist()}, verifier, background),
        )
        cautions = departures(
            {name: values[rows] for name, values in found.items()},
            {name: values[labels == candidate] for name, values in usual.items()},
            candidate,
        )
        if rivals := [c for c in candidates if c != candidate and verdict["strengths"][c] >= ACCEPTED]:
            cautions.append(f"It would also pass as by {' or '.join(rivals)}.")
        return (
            {"work": work, "evidence": in_words(verdict["strength"]), **verdict, **rates[candidate]._asdict()}
            | {
                "movements": [{"path": str(paths[n]), **judged(np.array([n]))} for n in rows],
                "cautions": cautions + between[candidate],
            }
            | dict(zip(("features_for", "features_against", "bars_for", "bars_against"), sides, strict=True))
        )

    few = [label for label in counts if label not in candidates]
    remarks = [f"No candidates, with fewer than {FEWEST_WORKS} works, but impostors: {first_few(few, 8)}."] * bool(few)
    return list(map(row, dict.fromkeys(questioned.column("work").tolist()))), remarks
