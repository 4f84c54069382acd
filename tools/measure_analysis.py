"""The figures of docs/analysis.md: `python -m tools.measure_analysis DATA`."""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import stilo
from stilo.analysis import Analysis
from stilo.descriptors.extraction import Extractor
from stilo.model.storage import load
from tools.sets import present


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def harmony(folder: Path) -> list[tuple[bool, float, float]]:
    """For each piece: whether its key is right, the time with the right root, and all annotated time."""
    truth = defaultdict(list)
    for row in rows(folder / "roots.csv"):
        truth[row["path"]].append((float(row["onset"]), float(row["end"]), int(row["root_pc"])))
    results = []
    for row in rows(folder / "manifest.csv"):
        piece = stilo.read(folder / row["path"])
        onset, end, root = np.array(truth[row["path"]]).T[:, :, None]
        ours = stilo.harmony(piece)
        overlap = np.maximum(np.minimum(end, ours.end.to_numpy()) - np.maximum(onset, ours.onset.to_numpy()), 0)
        right = (overlap * (root == ours.root_pc.to_numpy())).sum()
        results.append((stilo.inspect(piece)["key"] == row["key"], right, (end - onset).sum()))
    return results


def misspelled(analysis: Analysis) -> tuple[int, int, int]:
    """Notes; those spelled otherwise; and the same if the whole piece may stand in its enharmonic key."""
    shift = analysis.estimated_fifths - analysis.fifths
    return len(shift), (shift != 0).sum(), min((shift != turn).sum() for turn in (-12, 0, 12))


def corpus(folder: Path) -> None:
    listed, refused = rows(folder / "manifest.csv"), 0
    spelling = defaultdict(list)
    for row in listed:
        try:
            piece = stilo.read(folder / row["path"])
        except stilo.ReadError as error:
            refused += 1
            print(" ", error)
            continue
        if row["path"].endswith(".krn") and row["period"] in ("baroque", "classical", "romantic"):
            counts = misspelled(Analysis(piece))
            for key in (row["period"], "all three"):
                spelling[key].append(counts)
    print(f"Refused: {refused} of {len(listed)} files ({refused / len(listed):.2%})")
    for period, counts in spelling.items():
        notes, strict, enharmonic = np.sum(counts, axis=0)
        print(
            f"Spelling, {period}: {notes} notes, {1 - strict / notes:.2%}, {1 - enharmonic / notes:.2%} in either key"
        )


def agreement(data: Path) -> None:
    """Squared distance between two forms of a piece in standardised features, over that between different pieces."""
    model = load()

    def place(paths: list[Path]) -> np.ndarray:
        return model.exemplars.scaler(np.array([Extractor(model.features)(Analysis(stilo.read(p)))[0] for p in paths]))

    for folder, first, others in (
        ("crossformat", "score", ("score_midi", "performance")),
        ("editions", "same_as", ("path",)),
    ):
        listed = rows(data / folder / "manifest.csv")
        originals = place([data / folder / row[first] for row in listed])
        unrelated = 2 * originals.var(axis=0, ddof=1).sum()
        for other in others:
            apart = ((place([data / folder / row[other] for row in listed]) - originals) ** 2).sum(axis=1)
            apart /= unrelated
            print(f"Agreement, {folder}, {other}: mean {apart.mean():.3f}, median {np.median(apart):.3f}")


def keys_and_roots(folder: Path) -> None:
    results = np.array(harmony(folder))
    # Every third piece was looked at while the analysis was written.
    for name, chosen in (("not seen in development", results[np.arange(len(results)) % 3 > 0]), ("all", results)):
        keys, right, time = chosen.sum(axis=0)
        print(f"Harmony, {len(chosen)} pieces, {name}: key {keys / len(chosen):.1%}, root {right / time:.1%}")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    corpus(data / "corpus")
    if present(data / "truth" / "harmony"):
        keys_and_roots(data / "truth" / "harmony")
    if present(data / "crossformat", data / "editions"):
        agreement(data)
