"""Tasks on other processes, with their results in order."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from typing import Any

from stilo.errors import StiloError

_AHEAD = 32
"""Tasks under way for each worker: enough that one long piece idles no other core, and few enough to bound memory."""
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Ready:
    """In place of a task: a result that is already known."""

    result: Any


class Pool:
    """Runs tasks in this process. Its subclasses run them in others, but start none until there is a task."""

    size = 0
    deaths: tuple[type[Exception], ...] = ()

    def submit(self, work: Callable[[Any], Any], item: Any) -> Any:
        (future := Future[Any]()).set_result(work(item))
        return future

    def result(self, future: Any) -> Any:
        return future.result()

    def close(self, *, finished: bool) -> None:
        pass


def _serve(parent: int) -> None:
    """Ctrl-C is for the main process, which then ends its workers. If it is killed outright, they end themselves."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # Windows never tells a process that its parent has gone.
        threading.Thread(target=watch, daemon=True).start()


class Cores(Pool):
    deaths = (BrokenExecutor,)

    def __init__(self, jobs: int | None) -> None:
        import loky

        # It renews a worker that has grown by 300 MB, as any does that trains. No task is lost by that.
        warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
        self.size, self._executor = jobs or loky.cpu_count(), None

    def submit(self, work: Callable[[Any], Any], item: Any) -> Any:
        import loky

        # This replaces the pool if a worker has died.
        start = {"initializer": _serve, "initargs": (os.getpid(),)}
        self._executor = executor = loky.get_reusable_executor(self.size, timeout=120, env=_ONE_THREAD, **start)
        try:
            return executor.submit(work, item)
        except BrokenExecutor as error:
            (future := Future[Any]()).set_exception(error)
            return future

    def close(self, *, finished: bool) -> None:
        if self._executor is not None and not finished:
            self._executor.shutdown(kill_workers=True)


def in_order(
    pool: Pool, work: Callable[[Any], Any], items: Iterable[Any], crashed: Callable[[Any], Any] | None
) -> Iterator[Any]:
    """`crashed` gives the result of an item that kills its worker. Without it, that ends the run."""
    pending: deque[tuple[Any, Any]] = deque()

    def result(item: Any, future: Any) -> Any:
        if isinstance(item, Ready):
            return item.result
        try:
            return pool.result(future)
        except pool.deaths:
            # Every task under way fails with the one that killed the worker. Tried alone, only that one fails again.
            if isinstance(pool, Cores):
                for _, other in pending:
                    if other is not None:
                        other.exception()
        try:
            return pool.result(pool.submit(work, item))
        except pool.deaths:
            if crashed is None:
                raise StiloError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
            return crashed(item)

    finished = False
    try:
        for item in items:
            pending.append((item, None if isinstance(item, Ready) else pool.submit(work, item)))
            while pending and (len(pending) > _AHEAD * pool.size or pending[0][1] is None or pending[0][1].done()):
                yield result(*pending.popleft())
        finished = not pending
        while pending:
            last = result(*pending.popleft())
            finished = not pending
            yield last
    finally:
        pool.close(finished=finished)
