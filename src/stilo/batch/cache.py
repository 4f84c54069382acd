"""Feature values on disk, keyed by a file's content and by the analysis that measured them."""

import hashlib
import io
import logging
import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
import platformdirs

from stilo.errors import StiloError
from stilo.piece import Array
from stilo.versions import analysis_version

_SIZE_LIMIT = 2**31
_PATIENCE = 2
"""Seconds to wait for a lock."""
_FAULTS = (OSError, sqlite3.Error, diskcache.Timeout)


def folder() -> Path:
    return Path(os.environ.get("STILO_CACHE") or platformdirs.user_cache_dir("stilo"))


@cache
def _store(place: Path) -> diskcache.Cache:
    """DiskCache itself would wait a minute for a lock as it opens, so the lock is tried first."""
    if (database := place / diskcache.core.DBNAME).exists():
        with closing(sqlite3.connect(database, timeout=_PATIENCE)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
    return diskcache.Cache(place, timeout=_PATIENCE, size_limit=_SIZE_LIMIT, disk_min_file_size=2**40)


def request(description: str) -> str:
    """A digest of what is asked for, and of the analysis that would measure it."""
    return hashlib.sha256(f"{analysis_version()} {np.__version__} {description}".encode()).hexdigest()


def key(content: bytes, asked: str) -> str:
    return hashlib.sha256(hashlib.sha256(content).digest() + asked.encode()).hexdigest()


class Store:
    """The cache for one batch. It only saves time, so the batch goes on without it once it proves locked or damaged."""

    def __init__(self) -> None:
        self._place, self._usable = folder(), True

    def _use(self, action: Callable[[diskcache.Cache], Any]) -> Any:
        try:
            return action(_store(self._place)) if self._usable else None
        except _FAULTS as error:
            self._usable = False
            cause = "it is locked" if isinstance(error, diskcache.Timeout) else error
            logging.getLogger("stilo").warning("Going on without the cache in %s: %s.", self._place, cause)
            return None

    def get(self, name: str) -> Array | None:
        stored = self._use(lambda store: store.get(name)) or b""
        if len(stored) > 4 and stored[:4] == _checksum(stored[4:]):
            return np.load(io.BytesIO(stored[4:]), allow_pickle=False)
        return None

    def put(self, name: str, values: Array) -> None:
        np.save(buffer := io.BytesIO(), values, allow_pickle=False)
        self._use(lambda store: store.set(name, _checksum(buffer.getvalue()) + buffer.getvalue()))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def status(*, clear: bool = False) -> dict[str, object]:
    """Where the cache is and how much it holds, after emptying it if asked to."""
    place = folder()
    try:
        if clear:
            _store.cache_clear()
            for file in place.glob(f"{diskcache.core.DBNAME}*"):  # Which also mends a damaged cache.
                file.unlink()
        store = _store(place)
        return {"folder": str(place), "entries": len(store), "bytes": store.volume(), "limit": _SIZE_LIMIT}
    except _FAULTS as error:
        raise StiloError(f"{place}: the cache cannot be used ({error}); stilo cache --clear may mend it") from None
