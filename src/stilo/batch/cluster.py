"""Tasks on a Dask cluster."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from stilo.batch.workers import Pool
from stilo.errors import StiloError, needs_extra
from stilo.versions import code_version

_CONNECT_SECONDS, _LOOK_SECONDS = 15, 2
_OF_A_LOST_SCHEDULER = OSError, RuntimeError
"""The second comes from asyncio, if a time limit expires just as Dask changes it."""


def _version() -> str:
    return code_version("**/*")


class _Sealed:
    """A task that runs as it is unpickled. Dask gets only bytes, since a worker that cannot unpack a task hangs."""

    def __init__(self, work: Callable[[Any], Any], item: Any) -> None:
        self.work, self.item = work, item

    def __reduce__(self) -> tuple[Any, ...]:
        return _signed, (self.work, self.item)


def _signed(work: Callable[[Any], Any], item: Any) -> tuple[str, Any]:
    return _version(), work(item)


class Cluster(Pool):
    """Dask gives the tasks of a worker that dies to another, and gives up on a task that kills several.

    A worker with other code would compute other values, and they would be cached as this code's. Workers may join at
    any time, so each result says which code made it.
    """

    def __init__(self, address: str) -> None:
        with needs_extra("cluster"):
            import distributed
        self.address, self.deaths = address, (distributed.KilledWorker,)
        self._idle = False

    @cached_property
    def _client(self) -> Any:
        from distributed import Client

        try:
            client = Client(self.address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise StiloError(f"no Dask scheduler answers at {self.address}: {error}") from None
        try:
            self._check_versions(client)
            self._count_workers(client)
        except BaseException:
            client.close()
            raise
        return client

    def _mismatch(self) -> StiloError:
        return StiloError(f"every worker at {self.address} must have the same version of Stilo as this computer")

    def _check_versions(self, client: Any) -> None:
        answers = client.run(_version, on_error="return").values()
        if any(answer != _version() and not isinstance(answer, OSError) for answer in answers):
            raise self._mismatch()

    def _count_workers(self, client: Any) -> None:
        threads = sum(client.nthreads().values())
        if not threads and not self._idle:
            logging.getLogger("stilo").warning("The Dask scheduler at %s has no worker. Waiting for one.", self.address)
        self.size, self._idle = max(threads, 1), not threads

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        client = self._client
        try:
            yield client
        except Exception as error:
            if isinstance(error, (*self.deaths, StiloError)):
                raise
            if isinstance(error, CancelledError) or client.status != "running" or self._is_lost():
                raise StiloError(
                    f"the Dask scheduler at {self.address} was lost; run again to go on from what is in the cache"
                ) from None
            self._check_versions(client)  # Other code may not even unpack the task.
            raise

    def _is_lost(self) -> bool:
        with suppress(*_OF_A_LOST_SCHEDULER):
            self._client.nthreads()
            return False
        return True

    def submit(self, work: Callable[[Any], Any], item: Any) -> Any:
        import cloudpickle

        with self._connected() as client, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(pickle.loads, cloudpickle.dumps(_Sealed(work, item)), pure=False)

    def result(self, future: Any) -> Any:
        with self._connected() as client:
            while not future.done():
                try:
                    future.exception(timeout=_LOOK_SECONDS)
                except TimeoutError:
                    self._count_workers(client)
            if self._idle:
                self._count_workers(client)
            version, result = future.result()
        if version != _version():
            raise self._mismatch()
        return result

    def close(self, *, finished: bool) -> None:
        if "_client" in vars(self):
            from distributed.utils import silence_logging_cmgr

            # A client that is still trying to reconnect would log pages of tracebacks.
            with suppress(*_OF_A_LOST_SCHEDULER), silence_logging_cmgr(logging.CRITICAL):
                self._client.close()
