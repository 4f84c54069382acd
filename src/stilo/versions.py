"""Digests of Stilo's own code and weights, by which anything stored says what made it."""

import hashlib
from functools import cache
from pathlib import Path

_ANALYSIS = (
    "piece.py", "pitch.py", "instruments.py", "text.py", "limits.py", "sequences.py", "slices.py", "networks.py",
    "weights/*", "formats/**/*", "transcription/**/*", "analysis/**/*", "performance/**/*", "descriptors/**/*",
    "sources/entry.py", "batch/jobs.py",
)  # fmt: skip


@cache
def code_version(*patterns: str) -> str:
    """A digest of these files of the package."""
    found = (file for pattern in patterns for file in Path(__file__).parent.glob(pattern))
    files = sorted(file for file in found if file.suffix in (".py", ".json", ".npz", ".stilo", ".html"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def analysis_version() -> str:
    """Changes with anything on the way from a file's bytes to its features, so nobody has to remember to raise it."""
    return code_version(*_ANALYSIS)
