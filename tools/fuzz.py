"""Mutate files and read them under caps on time and memory: `python -m tools.fuzz COUNT FOLDER...`."""

import io
import random
import re
import resource
import signal
import sys
import traceback
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import stilo
from stilo import formats
from stilo.batch.jobs import Features, window_job
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import select
from stilo.extensions import EXTENSIONS
from stilo.listings import summary

SECONDS, MEMORY = 20, 3 * 2**30
_NUMBERS = (b"0", b"-1", b"7", b"1000", b"99999", b"9" * 30, b"0.001", b"", b"1e9")


def mutate(data: bytes, generator: random.Random) -> bytes:
    if data.startswith(b"PK") and generator.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            data = archive.read(max(archive.infolist(), key=lambda member: member.file_size))
    for _ in range(generator.choice((1, 1, 2, 5))):
        at = generator.randrange(len(data) + 1)
        to = at + generator.choice((1, 1, 2, 8, 60))
        other = generator.randrange(len(data) + 1)
        lines, numbers = data.split(b"\n"), list(re.finditer(rb"\d+", data))
        kind = generator.randrange(7)
        if kind == 0:
            data = data[:at] + generator.randbytes(1) + data[at + 1 :]
        elif kind == 1:
            data = data[:at] + data[to:]
        elif kind == 2:
            data = data[:at] + data[other : other + to - at] * generator.choice((1, 1, 30)) + data[at:]
        elif kind == 3 and numbers:
            number = generator.choice(numbers)
            data = data[: number.start()] + generator.choice(_NUMBERS) + data[number.end() :]
        elif kind == 4:
            lines.insert(generator.randrange(len(lines)), generator.choice(lines))
            data = b"\n".join(lines)
        elif kind == 5:
            del lines[generator.randrange(len(lines))]
            data = b"\n".join(lines)
        else:
            data = (
                data[:at]
                + bytes([generator.choice((0, 127, 128, 255))]) * min(to - at, 3)
                + data[at + min(to - at, 3) :]
            )
    return data


def use(data: bytes, name: str) -> None:
    """Everything that a command would do with a piece. It may raise `ReadError`, and nothing else."""
    piece = formats.parse(data, name)
    summary(piece)
    Features(Extractor(select("all")))(piece)
    window_job(stilo.Windowing())(piece)


def _too_long(*_: object) -> None:
    raise TimeoutError


def attempt(task: tuple[int, Path]) -> str:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGALRM, _too_long)
    signal.alarm(SECONDS)
    try:
        with warnings.catch_warnings(action="error"):
            use(mutate(task[1].read_bytes(), random.Random(task[0])), task[1].name)
        return "read"
    except stilo.ReadError:
        return "refused"
    except Exception as error:
        place = next(
            frame for frame in reversed(traceback.extract_tb(error.__traceback__)) if "stilo" in frame.filename
        )
        print(
            f"seed {task[0]}, {task[1].name}: {error!r:.100} at {Path(place.filename).name}:{place.lineno}", flush=True
        )
        return "FAULT"
    finally:
        signal.alarm(0)


if __name__ == "__main__":
    by_reader: dict[str, list[Path]] = {}
    for path in sorted(path for folder in sys.argv[2:] for path in Path(folder).rglob("*")):
        if path.suffix.lower() in EXTENSIONS and path.stat().st_size < (70_000 if path.suffix == ".mscz" else 20_000):
            ending = path.suffix.lower()[:4]  # The formats in XML have a reader each.
            by_reader.setdefault(ending if ending in (".mei", ".msc") else EXTENSIONS[path.suffix.lower()], []).append(
                path
            )
    kinds = list(by_reader.values())
    tasks = [(seed, random.Random(seed).choice(kinds[seed % len(kinds)])) for seed in range(int(sys.argv[1]))]
    outcomes = Counter(stilo.Batch().map(attempt, tasks, "Mutating"))
    print(dict(outcomes))
    sys.exit(bool(outcomes["FAULT"]))
