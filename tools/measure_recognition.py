"""The figures of recognition: `python -m tools.measure_recognition DATA WIDE_MANIFEST [ALARMS.csv]`.

The thresholds were chosen on half of the corpus's works, and only the other half is asked about here. The optional file
gets the false alarms, to be read: many are true copies that the corpus lists as different works.
"""

import sys
import tempfile
import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from stilo.analysis import Analysis
from stilo.analysis.passages import passages
from stilo.cli.arguments import batch
from stilo.descriptors.extraction import Extractor
from stilo.model.recognition import Repertoire
from stilo.piece import Array, Part, Piece
from stilo.sources.entry import Entry
from tools.catalogue import read
from tools.sets import present
from tools.wide import classical, measured, repertoire

FOLDS = 5
ONE_MOVEMENT = (
    "chanson", "character-piece", "chorale", "etude", "invention", "lied", "madrigal", "march", "mazurka", "minuet",
    "motet", "nocturne", "overture", "polonaise", "rag", "scherzo", "tone-poem", "waltz",
)  # fmt: skip
SET = 10
"""A work with this many files is likely to be a whole set, such as a song cycle."""
EXCERPT_SECONDS = 30


def mistranscribed(piece: Piece, random: np.random.Generator) -> Piece:
    """Worse than any variant in training: 7% of notes lost, 5% added at octaves and twelfths, and late releases."""
    onset, end = piece.seconds(piece.onset), piece.seconds(piece.end)
    heard, ghosts = (np.flatnonzero(random.random(len(piece)) < share) for share in (0.93, 0.05))
    notes = np.concatenate((heard, ghosts))
    midi = np.concatenate((piece.midi[heard], piece.midi[ghosts] + random.choice((-12, 12, 12, 19), len(ghosts))))
    start = (1000 * np.maximum(onset[notes] + random.normal(0, 0.008, len(notes)), 0)).astype(np.int64)
    duration = (1000 * ((end - onset)[notes] + random.exponential(0.25, len(notes)))).astype(np.int64) + 1
    length = int((start + duration).max())
    return Piece(500, length, start, duration, midi.clip(0, 127), np.zeros_like(notes), (Part(),), notated=False)


def excerpt(piece: Piece, random: np.random.Generator) -> Piece:
    first, last = piece.seconds(piece.onset[[0, -1]])
    start = random.uniform(first, max(last - EXCERPT_SECONDS, first))
    return piece.excerpt(*piece.ticks(np.array([start, start + EXCERPT_SECONDS])).tolist())


@dataclass(frozen=True)
class PassagesOf:
    """A job for a batch: the passages of a piece, which may first be cut or given a transcriber's faults."""

    audio: bool = False
    cut: bool = False
    code: int = zlib.crc32(Path(__file__).read_bytes())
    extractor: Extractor = field(default_factory=lambda: Extractor(()))
    effort = 0.5

    def __call__(self, piece: Piece) -> Array:
        random = np.random.default_rng(zlib.crc32(piece.midi.tobytes()))
        piece = excerpt(piece, random) if self.cut else piece
        return passages(Analysis(mistranscribed(piece, random) if self.audio else piece))


def read_passages(paths: Iterable[Path], job: PassagesOf) -> list[Array]:
    """A file that cannot be read has none."""
    results = batch(None, no_cache=False).compute([Entry(str(path)) for path in paths], job)
    return [values.ravel().astype(np.uint32) for values, _ in results]


def digest(works: pd.Series) -> pd.Series:
    return works.map(lambda work: zlib.crc32(work.encode()))


def share(words: str, flags: pd.Series) -> None:
    print(f"  {words}: {flags.sum()} of {len(flags)}, {flags.mean():.1%}")


def other_versions(rows: pd.DataFrame, folder: Path) -> None:
    """A file is asked about with its whole collection left out, if another collection has its work."""
    rows = classical(rows)
    fold = rows.collection.map({name: n % FOLDS for n, name in enumerate(rows.collection.value_counts().index)})
    elsewhere = fold.groupby(rows.work).transform("nunique") > 1
    asked = rows[elsewhere & (digest(rows.work) % 2 == 1)].copy()
    single = asked.genre.isin(ONE_MOVEMENT) & (asked.work.map(rows.work.value_counts()) < SET)
    played = single & (asked.kind == "performed")
    versions = {"whole": asked.passages}
    for words, chosen, job in (
        (f"{EXCERPT_SECONDS} seconds", single, PassagesOf(cut=True)),
        ("imitated transcription from audio", played, PassagesOf(audio=True)),
        (f"{EXCERPT_SECONDS} seconds of that", played, PassagesOf(audio=True, cut=True)),
    ):
        paths = asked.path[chosen]
        versions[words] = pd.Series(read_passages((folder / path for path in paths), job), paths.index)
    found: dict[str, dict[int, bool]] = {words: {} for words in versions}
    labels = {}
    for number in range(FOLDS):
        stored = rows[fold != number]
        known, works = repertoire(stored), stored.work.to_numpy()
        for words, version in versions.items():
            for row, heard in version[fold[version.index] == number].items():
                found[words][row] = any(works[match.piece] == rows.work[row] for match in known.matches(heard))
                if words == "whole" and (answer := known.recognise(heard)):
                    labels[row] = answer.labels
    print("Recognised as their own work, with their collection left out; works of one movement:")
    whole = pd.Series(found.pop("whole")).loc[asked.index]
    share("all", whole[single])
    kinds = asked.kind.where(asked.collection != "classicalguitarmidi", "sequenced for guitar, mostly arranged")
    for kind, flags in whole[single].groupby(kinds):
        share(str(kind), flags)
    for words, flags in found.items():
        share(words, pd.Series(flags))
    print("The same for all works, though the other collections may lack that movement:")
    share("all", whole)
    for target, given in pd.DataFrame.from_dict(labels, orient="index").items():
        own = asked[target][given.index]
        share(f"{target} as in the file's own label, where both are known", (given == own)[given.notna() & (own != "")])


def false_alarms(rows: pd.DataFrame) -> pd.DataFrame:
    """A file is asked about with its whole work left out."""
    number, alarms = digest(rows.work), []
    asked = rows[number % 2 == 1]
    for fold in range(FOLDS):
        left_out = (number % 2 == 1) & (number // 2 % FOLDS == fold)
        stored = classical(rows[~left_out])
        known = repertoire(stored)
        for row in rows[left_out].itertuples():
            if matches := known.matches(row.passages):
                other = stored.iloc[matches[0].piece]
                alarms.append((row.path, row.name, other.path, other["name"], round(matches[0].strength, 2)))
    table = pd.DataFrame(alarms, columns=["path", "name", "taken_for", "its_name", "strength"])
    alarmed = asked.path.isin(table.path)
    print("Recognised with their work left out, true copies under another work included:")
    share("all", alarmed)
    for kind, flags in alarmed.groupby(asked.kind.where(asked.genre != "not-classical", "not classical")):
        share(str(kind), flags)
    return table


def other_sets(rows: pd.DataFrame, data: Path, beats: Path) -> None:
    """Only scores and sequences are stored, and none of the files that are asked about."""
    sets = [(data / "crossformat", column) for column in ("score", "score_midi", "performance")]
    sets += [(folder, "path") for folder in (data / "editions", data / "performers", data / "styles7", beats)]
    sets = [(folder, column, read(folder / "manifest.csv")) for folder, column in sets if present(folder)]
    print("Recognised among other scores and sequences, which may lack the piece:")
    asked = {origin for *_, table in sets for origin in table.filter(like="origin").to_numpy().ravel()}
    known = repertoire(rows[(rows.kind != "performed") & ~rows.origin.isin(asked)])
    for folder, column, table in sets:
        paths = [folder / name for name in table[column] if not name.endswith(".txt")]
        answers = pd.Series([known.recognise(heard) is not None for heard in read_passages(paths, PassagesOf())])
        share(folder.name if column == "path" else f"{folder.name}, {column}", answers)


def speed(rows: pd.DataFrame) -> None:
    start = time.perf_counter()
    built = repertoire(rows)
    print(f"Fitting {len(built):,} pieces: {time.perf_counter() - start:.1f} s")
    with tempfile.TemporaryDirectory() as scratch:
        built.save(path := Path(scratch) / "repertoire.npz")
        start = time.perf_counter()
        known = Repertoire.load(path)
        print(f"Opening {path.stat().st_size / 1e6:.1f} MB: {1000 * (time.perf_counter() - start):.0f} ms")
    seconds = []
    for heard in rows.passages[::20]:
        start = time.perf_counter()
        known.recognise(heard)
        seconds.append(time.perf_counter() - start)
    median, slow = 1000 * np.percentile(seconds, (50, 99))
    print(f"Recognising: median {median:.1f} ms, 99% within {slow:.1f} ms")


def main(data: Path, manifest: Path, alarms_path: Path | None = None) -> None:
    rows, _ = measured(manifest)
    other_versions(rows, manifest.parent)
    alarms = false_alarms(rows)
    if alarms_path:
        alarms.to_csv(alarms_path, index=False)
    other_sets(rows, data, manifest.parents[1] / "truth" / "beats")
    speed(rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
