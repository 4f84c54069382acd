"""The figures of docs/speed.md: `python -m tools.benchmark DATA [PART...]`. Run it on an idle machine."""

import gc
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import stilo
from stilo.batch.jobs import Features
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import select
from stilo.piece import Piece
from tools.sets import present

FILES = 6
"""Of each format, from the corpus's pieces of 700 to 1,500 notes."""
STILO = [sys.executable, "-m", "stilo"]


def in_turns(works: list[Callable[[], Any]], rounds: int = 3) -> np.ndarray:
    """The least CPU seconds of each. They take turns, so that a slow spell of the machine falls on all alike."""

    def seconds(work: Callable[[], Any]) -> float:
        gc.collect()
        start = time.thread_time()
        work()
        return time.thread_time() - start

    return np.min([list(map(seconds, works)) for _ in range(rounds)], axis=0)


def on_each(work: Callable[[Path], Any], files: list[Path]) -> None:
    for path in files:
        work(path)


def megabytes(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def run(*command: Any, cache: Path | None = None) -> tuple[float, float]:
    """Wall seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    place = os.environ | ({"STILO_CACHE": str(cache)} if cache else {})
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=place)
    usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1e3


def usual_files(corpus: Path, ending: str) -> list[Path]:
    paths = sorted(corpus.glob(f"*/*{ending}"))
    found = []
    for index in np.random.default_rng(0).permutation(len(paths)):
        if (
            len(found) < FILES
            and paths[index].parent.name != "variations"
            and 700 <= len(stilo.read(paths[index])) <= 1500
        ):
            found.append(paths[index])
    return found


def peers(corpus: Path) -> None:
    import music21
    import partitura
    import pretty_midi
    import symusic

    def music21_features(path: Path) -> None:
        """What `allFeaturesAsList` does, but in this process, where it can be timed."""
        found = music21.features.DataSet(classLabel="")
        found.runParallel = False
        found.addFeatureExtractors(
            [*music21.features.jSymbolic.featureExtractors, *music21.features.native.featureExtractors]
        )
        found.addData(music21.converter.parse(path, forceSource=True))
        found.process()

    model, study = stilo.load(), Features(Extractor(select("frederico")))
    ours = {
        "stilo read": stilo.read,
        "stilo read + 64": lambda path: study(stilo.read(path)),
        "stilo read + classify": lambda path: model.classify([model.job(stilo.read(path))], [""]),
    }
    theirs = {
        "music21 read": lambda path: music21.converter.parse(path, forceSource=True),
        "partitura read": lambda path: partitura.load_score(str(path)),
        "music21 read + features": music21_features,
    }
    only_midi = {
        "partitura read as a performance": lambda path: partitura.load_performance_midi(str(path)),
        "symusic read": lambda path: symusic.Score(str(path)),
        "pretty_midi read": lambda path: pretty_midi.PrettyMIDI(str(path)),
    }
    for ending in (".krn", ".mxl", ".mid"):
        stages, files = ours | theirs | (only_midi if ending == ".mid" else {}), usual_files(corpus, ending)
        totals = in_turns([partial(on_each, work, files) for work in stages.values()])
        spent = dict(zip(stages, totals / len(files), strict=True))
        print(f"{ending}, {len(files)} files")
        for name, work in stages.items():
            memory = "" if "features" in name else f", peak {megabytes(partial(work, files[0])):.1f} MB"
            print(f"  {name}: {1000 * spent[name]:.1f} ms{memory}")
        print(
            f"  reading: {min(spent['music21 read'], spent['partitura read']) / spent['stilo read']:.0f} times faster"
        )
        for name in list(ours)[1:]:
            print(f"  {name}: {spent['music21 read + features'] / spent[name]:.0f} times faster")


def musescore(corpus: Path) -> None:
    """The same songs in MuseScore's format and as its MusicXML, both compressed."""
    if not present(folder := Path(os.environ.get("UNPACKED", "")) / "formats" / "musescore"):
        return
    sets = [sorted(folder.glob(f"*{ending}")) for ending in (".mscz", ".mxl")]
    for files, total in zip(sets, in_turns([partial(on_each, stilo.read, files) for files in sets]), strict=True):
        print(f"{files[0].suffix}, {len(files)} songs, read: {1000 * total / len(files):.1f} ms")


def longer(piece: Piece, times: int) -> Piece:
    """The piece again and again, each time a little altered, so that none of it can be taken for a repeat."""
    copies = np.repeat(np.arange(times), len(piece))
    midi = np.tile(piece.midi, times) + np.random.default_rng(0).integers(-1, 2, len(copies)) * (copies > 0)
    tiled = {name: np.tile(getattr(piece, name), times) for name in ("duration", "part", "fifths", "bar_numbers")}
    bars = (piece.bar_onsets + piece.length * np.arange(times)[:, None]).ravel()
    onset = np.tile(piece.onset, times) + piece.length * copies
    return replace(piece, **tiled, midi=midi, onset=onset, bar_onsets=bars, length=piece.length * times, ficta=None)


def size(corpus: Path) -> None:
    path = usual_files(corpus, ".krn")[0]
    piece, text = stilo.read(path), path.read_bytes()
    stages = {}
    for times in (1, 10, 100):
        stages[f"{times} x {len(piece)} notes, read"] = partial(stilo.read, b"\n".join([text] * times))
        stages[f"{times} x {len(piece)} notes, all features"] = partial(
            Features(Extractor(select("all"))), longer(piece, times)
        )
    for (name, work), taken in zip(stages.items(), in_turns(list(stages.values()), 5), strict=True):
        print(f"{name}: {1000 * taken:.1f} ms, peak {megabytes(work):.2f} MB")


def start(corpus: Path) -> None:
    commands = {
        "import pandas": [sys.executable, "-c", "import pandas"],
        "stilo --help": [*STILO, "--help"],
        "stilo classify": [*STILO, "classify", usual_files(corpus, ".krn")[0], "--no-cache"],
    }
    times = np.min([[run(*command)[0] for command in commands.values()] for _ in range(7)], axis=0)
    for name, taken in zip(commands, times, strict=True):
        print(f"{name}: {taken:.2f} s, {taken / times[0]:.2f} times pandas")


def batches(corpus: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        command = [*STILO, "classify", corpus, "--format", "csv"]
        first, second = (run(*command, "--jobs", 2, cache=Path(cache))[0] for _ in range(2))
        two, one = (run(*command, "--no-cache", "--jobs", jobs)[0] for jobs in (2, 1))
    print(f"corpus: first {first:.1f} s, from the cache {second:.1f} s ({first / second:.1f} times)")
    print(f"no cache: one core {one:.1f} s, two {two:.1f} s ({one / two:.2f} times)")


def memory(corpus: Path) -> None:
    """Short pieces, to keep the run short: what could grow with a batch is what is kept of each file, not its notes."""
    pieces = sorted(corpus.glob("chant/*.krn"), key=lambda path: path.stat().st_size)[:20]
    for count in (5_000, 50_000):
        with tempfile.TemporaryDirectory() as scratch:
            for number in range(count):
                Path(scratch, f"{number}.krn").symlink_to(pieces[number % len(pieces)].resolve())
            taken, peak = run(*STILO, "classify", scratch, "--no-cache", "--format", "csv")
        print(f"{count} files: {taken:.0f} s, peak {peak:.0f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    # Memory comes first: the peak that Linux reports for a command is at least that of the process that started it.
    for part in (memory, peers, musescore, size, start, batches):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]) / "corpus")
