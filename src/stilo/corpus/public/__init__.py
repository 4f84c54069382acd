"""The list of the public music: each file's address, checksum and labels. `tools.list_corpus` writes it."""

import csv
import hashlib
import io
import lzma
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import NamedTuple
from urllib.parse import quote

from stilo.errors import UsageError, no_such

SETS = {
    "corpus": "corpus/manifest.csv",
    "thesis": "corpus/thesis.csv",
    "styles7": "styles7/manifest.csv",
    "wide": "wide/manifest.csv",
    "josquin": "wide/josquin.csv",
}
"""The manifest of each. `thesis` is the part of `corpus` that has Frederico's 14 genres, in scores, and `josquin` the
part of `wide` that has him and his contemporaries."""
_JOSQUIN = re.compile(r"josquin-research-project/.*|ELVIS-Project/simssadb/.*/RenComp7/(Josquin|Pierre_de_la_Rue).*")
USUAL_SETS = ("corpus", "thesis", "styles7")
"""`wide` is a gigabyte, so it has to be asked for."""


class Source(NamedTuple):
    """A repository on GitHub, with its terms as it states them."""

    source: str
    commit: str
    makers: str
    terms: str


@dataclass(frozen=True)
class PublicFile:
    path: str
    """Where it goes, from the top of the data folder."""
    source: Source
    origin: str
    """Its path in the repository."""
    size: int
    checksum: str
    """Its SHA-256, or in `wide` its hash in git, which the manifest has anyway."""
    row: dict[str, str]
    """Its row in the manifest."""

    @property
    def address(self) -> str:
        """Its path on GitHub's server of raw files."""
        return quote(f"{self.source.source}/{self.source.commit}/{self.origin}")

    def matches(self, data: bytes) -> bool:
        return len(data) == self.size and self.checksum in (hashlib.sha256(data).hexdigest(), git_hash(data))


def git_hash(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def _rows(name: str) -> list[dict[str, str]]:
    plain, packed = (resources.files(__name__).joinpath(name + ending) for ending in (".csv", ".csv.xz"))
    data = plain.read_bytes() if plain.is_file() else lzma.decompress(packed.read_bytes())
    return list(csv.DictReader(io.StringIO(data.decode(), newline="")))


@cache
def sources() -> dict[str, Source]:
    return {row["source"]: Source(**row) for row in _rows("sources")}


def files(name: str) -> list[PublicFile]:
    """The files of a set, in the order of its manifest."""
    if name not in SETS:
        raise UsageError(no_such("set of music", name, SETS))
    folder, found = SETS[name].partition("/")[0], []
    for row in _rows(folder):
        size, checksum, in_thesis = int(row.pop("size")), row.pop("sha256", "") or row["blob"], row.pop("thesis", "")
        source = sources()[row["source"]]
        if {"thesis": in_thesis, "josquin": _JOSQUIN.match(f"{row['source']}/{row['origin']}")}.get(name, True):
            path = f"{folder}/{row['path']}"
            found.append(PublicFile(path, source, row["origin"], size, checksum, row | {"commit": source.commit}))
    return found


def places(names: Iterable[str]) -> dict[str, list[str]]:
    """By the address of each file of these sets, every path at which one of them has it."""
    found: dict[str, list[str]] = {}
    for name in names:
        for file in files(name):
            found.setdefault(file.address, []).append(file.path)
    return found
