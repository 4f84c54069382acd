"""An index of a collection: one SQLite file, with a row per piece, changed only in transactions."""

import io
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stilo.errors import ReadError, too_new
from stilo.model.scaling import Scaler
from stilo.model.storage import load
from stilo.piece import Array
from stilo.versions import analysis_version

FORMAT_VERSION = 1
SKETCH = 256
"""How many of a piece's passages are kept: those with the lowest hashes, so that any two pieces keep the same ones."""
LEVELS = 32
"""Steps to a standard deviation, in a feature stored as one byte."""

_APPLICATION = int.from_bytes(b"Stlo")
_SCHEMA = (
    "CREATE TABLE space (features TEXT NOT NULL, arrays BLOB NOT NULL)",
    "CREATE TABLE pieces (id INTEGER PRIMARY KEY, name BLOB UNIQUE NOT NULL, file BLOB NOT NULL, digest BLOB NOT NULL)",
    # Every query reads all of this table, and only a few rows of the others.
    "CREATE TABLE keys (id INTEGER PRIMARY KEY REFERENCES pieces ON DELETE CASCADE, place BLOB, sketch BLOB)",
    "CREATE TABLE features (id INTEGER PRIMARY KEY REFERENCES pieces ON DELETE CASCADE, levels BLOB)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_ANALYSES = "CREATE TABLE IF NOT EXISTS analyses (id INTEGER PRIMARY KEY REFERENCES pieces ON DELETE CASCADE, version)"
"""Which analysis measured each piece. One that is not listed is from Stilo 0.1, which opens such an index too."""


def _stored(path: str) -> bytes:
    return path.encode(errors="surrogateescape")


def _path(stored: bytes) -> str:
    return stored.decode(errors="surrogateescape")


@dataclass(frozen=True)
class Index:
    """It has its own copy of the space in which styles are compared, so a new built-in model leaves it valid."""

    connection: sqlite3.Connection
    names: tuple[str, ...]
    scaler: Scaler
    axes: Array

    def contents(self, where: str = "", *values: str) -> dict[str, tuple[str, bytes]]:
        """By each piece's name: the file that it is in, and the digest of its content."""
        rows = self.connection.execute(f"SELECT name, file, digest FROM pieces {where}", values)
        return {_path(name): (_path(file), digest) for name, file, digest in rows}

    def outdated(self) -> dict[str, tuple[str, bytes]]:
        """Likewise, the pieces that another analysis measured."""
        self.connection.execute(_ANALYSES)
        return self.contents("WHERE id NOT IN (SELECT id FROM analyses WHERE version = ?)", analysis_version())

    def remove(self, name: str) -> None:
        self.connection.execute("DELETE FROM pieces WHERE name = ?", [_stored(name)])

    def put(self, name: str, file: str, digest: bytes, features: Array, fingerprint: Array) -> None:
        standard = self.scaler(features[None])[0]
        self.remove(name)
        execute = self.connection.execute
        row = execute("INSERT INTO pieces VALUES (NULL, ?, ?, ?)", (_stored(name), _stored(file), digest)).lastrowid
        place, sketch = (standard @ self.axes).astype("<f2"), fingerprint[:SKETCH].astype("<u4")
        execute(_ANALYSES)
        execute("INSERT INTO analyses VALUES (?, ?)", (row, analysis_version()))
        execute("INSERT INTO keys VALUES (?, ?, ?)", (row, place.tobytes(), sketch.tobytes()))
        execute("INSERT INTO features VALUES (?, ?)", (row, np.rint(standard * LEVELS).astype(np.int8).tobytes()))

    def keys(self) -> Iterator[tuple[Array, Array, Array, Array]]:
        """In batches: the pieces' numbers, their places, the sizes of their sketches, and the sketches end to end."""
        cursor = self.connection.execute("SELECT id, place, sketch FROM keys")
        while rows := cursor.fetchmany(2048):
            numbers, places, sketches = zip(*rows, strict=True)
            sizes = np.array(list(map(len, sketches))) // 4
            place = np.frombuffer(b"".join(places), "<f2").reshape(len(rows), -1).astype(np.float32)
            yield np.array(numbers), place, sizes, np.frombuffer(b"".join(sketches), "<u4")

    def piece(self, number: int) -> tuple[str, Array]:
        """A piece's name and standardised features."""
        query = "SELECT name, levels FROM pieces JOIN features USING (id) WHERE id = ?"
        name, levels = self.connection.execute(query, [number]).fetchone()
        return _path(name), np.frombuffer(levels, np.int8) / LEVELS


@contextmanager
def opened(path: Path, *, create: bool = False) -> Iterator[Index]:
    """What is not committed when the block ends is undone. A file that is not an index is never written to."""
    if not (create or path.is_file()):
        raise ReadError(f"{path}: there is no such index; make it with stilo index")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            # Reading first undoes whatever a run that was killed had half written.
            if create and not connection.execute("PRAGMA page_count").fetchone()[0] and not path.stat().st_size:
                _lay_out(connection)
            application, version = (
                connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
            )
            if application != _APPLICATION:
                raise ReadError(f"{path}: not a Stilo index")
            if version > FORMAT_VERSION:
                raise ReadError(f"{path}: {too_new(version, FORMAT_VERSION)}")
            names, stored = connection.execute("SELECT features, arrays FROM space").fetchone()
            arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))
            axes = arrays.pop("axes").astype(np.float32)
            yield Index(connection, tuple(json.loads(names)), Scaler(**arrays), axes)
    except sqlite3.Error as error:
        raise ReadError(f"{path}: not usable as a Stilo index: {error}") from None


def _lay_out(connection: sqlite3.Connection) -> None:
    model = load()
    np.savez(buffer := io.BytesIO(), axes=model.exemplars.axes.astype(np.float16), **vars(model.exemplars.scaler))
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return  # Another run got here first.
        for statement in _SCHEMA:
            connection.execute(statement)
        connection.execute("INSERT INTO space VALUES (?, ?)", (json.dumps(model.features), buffer.getvalue()))
