"""One file from GitHub's server of raw files, asked for as GitHub's documentation says a client should.

GitHub limits anonymous requests to that server, by no stated figure. Its rules for the API are followed:
one request at a time; on status 403 or 429, wait as the headers say, or else a minute and then ever longer; then give
up.
"""

import logging
import time
from importlib.metadata import version
from typing import Any

from stilo.corpus.public import PublicFile
from stilo.errors import ReadError, StiloError, needs_extra

with needs_extra("lab"):
    import requests
    from urllib3.exceptions import HTTPError, ProtocolError
    from urllib3.util import Retry

GITHUB = "https://raw.githubusercontent.com"

SILENCE = 30
"""Seconds without a byte after which a reply is given up."""
_REFUSALS, _LONGEST_WAIT = (403, 429), 3660
"""The answers to too many requests, and the most seconds that a header may ask for: GitHub's hour."""


class Unreachable(ReadError):
    """The fault lies with the network or the server, not with the file."""


class _GitHubRetry(Retry):
    def get_retry_after(self, response: Any) -> float | None:
        if response.status not in _REFUSALS:
            return None
        seconds, reset = super().get_retry_after(response), response.headers.get("x-ratelimit-reset", "")
        if seconds is None and response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            seconds = max(int(reset) - time.time(), 0) + 1
        if (seconds := seconds or 30 * 2 ** len(self.history)) > _LONGEST_WAIT:
            raise _refusal(response.status, response.reason)
        logging.getLogger("stilo").warning("Waiting %d seconds: the server answered %d.", seconds, response.status)
        return seconds


_RETRY = _GitHubRetry(
    5, connect=3, read=3, status_forcelist=(*_REFUSALS, *range(500, 600)), backoff_factor=0.5, raise_on_status=False
)


def _refusal(status: int, reason: str) -> StiloError:
    if status in _REFUSALS:
        return StiloError(f"the server answered {status} {reason}, and allows no more requests for now")
    return (ReadError if status < 500 else Unreachable)(f"the server answered {status} {reason}")


def connect() -> requests.Session:
    session = requests.Session()
    session.headers["User-Agent"] = f"stilo/{version('stilo')}"
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=_RETRY))
    return session


def download(session: requests.Session, server: str, file: PublicFile) -> bytes:
    """The file's verified bytes. Raises `ReadError` for this file, or `StiloError` if no other should be asked for."""
    url, retry = f"{server.rstrip('/')}/{file.address}", _RETRY
    try:
        while True:
            with session.get(url, stream=True, timeout=SILENCE) as reply:
                if reply.status_code != 200:
                    raise _refusal(reply.status_code, reply.reason)
                try:
                    return _verified(reply, file)
                except requests.RequestException:  # The body is read only up to its size, so urllib3 must be told.
                    retry = retry.increment("GET", url, error=ProtocolError())
            retry.sleep()
    except (requests.RequestException, HTTPError) as error:
        raise Unreachable(_cause(error)) from None


def _verified(reply: requests.Response, file: PublicFile) -> bytes:
    data = b""
    for chunk in reply.iter_content(2**16):
        if len(data := data + chunk) > file.size:
            break
    if not file.matches(data):
        raise ReadError("the server sent something else: its checksum is not the listed one")
    return data


def _cause(error: BaseException) -> str:
    """The system's own words, which requests wraps in several layers."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return f"the connection failed: {getattr(error, 'strerror', None) or error}"
