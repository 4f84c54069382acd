"""Work on many pieces, on all cores. One bad file costs one row."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from stilo.batch import cache, workers
from stilo.batch.cluster import Cluster
from stilo.batch.jobs import Job
from stilo.errors import ReadError, UsageError
from stilo.piece import Array
from stilo.sources.entry import Entry, reading

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes on the items of an iterable, given also their number and what is being done."""
Work = Callable[[Entry], Any]
Failed = Callable[[Entry, str], Any]

_WORTH_A_WORKER = 24
"""Extractions. Fewer are done before a second process has started."""


def silent(items: Iterable[Any], total: int, doing: str) -> Iterable[Any]:
    return items


class Extracted(NamedTuple):
    values: Array
    """Empty after an error."""
    error: str = ""


@dataclass(frozen=True)
class Batch:
    """A batch says how work on many pieces is run; it makes no difference to the results.

    Args:
        jobs: How many processes to use. By default one for each core. Small work stays in this process.
        cache: Whether to keep features on disk and use them again, by a file's content and the code that measured it.
        progress: A function of an iterable, its number of items and what is being done, which passes the items on and
            may show how far they are. By default nothing is shown.
        cluster: The address of a Dask scheduler, to do the work there. Its workers need Stilo, but no shared disk.

    Raises:
        UsageError: `jobs` is less than 1.

    Example:
        >>> def announce(items, total, doing):
        ...     print(doing, total)
        ...     return items
        >>> table = stilo.features("examples", "frederico", batch=stilo.Batch(jobs=1, cache=False, progress=announce))
        Reading 4
    """

    jobs: int | None = None
    cache: bool = True
    progress: Progress = field(default=silent, repr=False)
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(f"jobs must be at least 1, not {self.jobs}")

    def _pool(self, small: bool) -> workers.Pool:
        if self.cluster:
            return Cluster(self.cluster)
        return workers.Pool() if small or self.jobs == 1 else workers.Cores(self.jobs)

    def map(
        self, work: Callable[[Any], Any], items: Sequence[Any], doing: str, *, small: bool = False
    ) -> Iterable[Any]:
        """The results in order, as they are done. `small` work is not worth starting a process for."""
        return self.progress(
            workers.in_order(self._pool(small or len(items) < 2), work, items, None), len(items), doing
        )

    def each(
        self, work: Work, entries: Sequence[Entry], failed: Failed, effort: float, doing: str, known: Work = lambda e: e
    ) -> Iterable[Any]:
        """Like `map`, for pieces. Files are read here, and an error or a crash costs only the piece that caused it.

        `effort` is in extractions of all features. `known` may give a `workers.Ready` in place of an entry.
        """

        def crashed(entry: Entry) -> Any:
            return failed(entry, f"{entry.path}: the process that read it died, perhaps for lack of memory")

        pool, items = self._pool(len(entries) * effort < _WORTH_A_WORKER), map(known, map(Entry.loaded, entries))
        return self.progress(
            workers.in_order(pool, partial(attempt, work, failed), items, crashed), len(entries), doing
        )

    def suited_to(self, job: Job) -> "Batch":
        """A plug-in that cannot be packed is still measured right: here, and afresh."""
        if obstacles := [d.compute.obstacle for d in job.extractor.plugins if d.compute.obstacle]:
            logging.getLogger("stilo").warning("Measuring on one core, since %s.", "; ".join(obstacles))
        return Batch(1, False, self.progress) if obstacles else self

    def compute(self, entries: Sequence[Entry], job: Job, doing: str = "Reading") -> Iterator[Extracted]:
        """Only this process touches the cache, so a batch that is all cached starts no other."""
        batch, store, request = self.suited_to(job), cache.Store(), cache.request(repr(job))
        keys: deque[str] = deque()

        def cached(entry: Entry) -> Entry | workers.Ready:
            key = cache.key(entry.data, f"{request} {entry.span}") if batch.cache and entry.data else ""
            stored = store.get(key) if key else None
            keys.append(key if stored is None else "")
            return entry if stored is None else workers.Ready(Extracted(stored))

        for result in batch.each(partial(_extract, job), entries, _nothing, job.effort, doing, cached):
            if (key := keys.popleft()) and not result.error:
                store.put(key, result.values)
            yield result


def attempt(work: Work, failed: Failed, entry: Entry) -> Any:
    try:
        return work(entry)
    except ReadError as error:
        return failed(entry, str(error))
    except Exception as error:  # A fault of Stilo's must not cost the rest of the batch.
        return failed(entry, f"{entry.path}: a fault in Stilo: {type(error).__name__}: {error}")


def _nothing(entry: Entry, error: str) -> Extracted:
    return Extracted(np.zeros((0, 0)), error)


def _extract(job: Job, entry: Entry) -> Extracted:
    with reading(entry) as piece:
        return Extracted(job(piece))
