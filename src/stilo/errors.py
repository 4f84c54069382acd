"""The errors that Stilo raises on purpose. Each message is written for the user."""

import difflib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice


class StiloError(Exception):
    """Something has gone wrong that the user can put right.

    It is the base of `ReadError` and `UsageError`, and its message is fit to be shown as it is.

    Example:
        >>> try:
        ...     stilo.read("absent.krn")
        ... except stilo.StiloError as error:
        ...     print(error)
        absent.krn: No such file or directory
    """


class ReadError(StiloError):
    """A file cannot be used.

    The message gives the place and the cause. A function of many pieces puts it into that row's `error` instead.

    Example:
        >>> stilo.read("absent.krn")
        Traceback (most recent call last):
        stilo.errors.ReadError: absent.krn: No such file or directory
    """


class UsageError(StiloError):
    """The request itself is wrong, as with an unknown column, feature set or learner.

    Example:
        >>> stilo.feature_list("portible")
        Traceback (most recent call last):
        stilo.errors.UsageError: there is no set, category or feature 'portible'; did you mean 'portable'?
    """


class MissingExtra(StiloError, ImportError):
    """An optional library is not installed. The message has the command that installs it."""


def first_few(names: Iterable[str], count: int) -> str:
    """A list for a message, with dots in place of whatever is beyond `count`."""
    listed = list(islice(names, count + 1))
    return ", ".join(listed[:count]) + ", ..." * (len(listed) > count)


def no_such(what: str, given: str, known: Iterable[str]) -> str:
    """The message for a name that is not known, with the nearest that is."""
    choices = [str(name) for name in known]
    if near := difflib.get_close_matches(given, choices, n=1):
        return f"there is no {what} {given!r}; did you mean {near[0]!r}?"
    return f"there is no {what} {given!r}; choose from: {first_few(choices, 12)}"


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the import of an optional library: if it is missing, say how to get it."""
    try:
        yield
    except ModuleNotFoundError:
        # The command names this very Python. There Stilo is installed, so pip fetches only what the extra adds.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise MissingExtra(
            f'this needs Stilo\'s {extra} extra. To install it, run: {python} -m pip install "stilo[{extra}]"'
        ) from None


def too_new(version: int, newest: int) -> str:
    return f"its format is version {version}, and this Stilo reads up to {newest}: upgrade Stilo"
