"""Text for people: aligned tables, messages and the progress bar."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from stilo.rows import plain

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+]?[\d.,/]+%?")


def printable(text: str) -> str:
    """A title or file name must not move the cursor or recolour the terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), plain(text))


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    return ", ".join(map(cell, value)) if isinstance(value, list | tuple) else printable(str(value))


def percent(share: float | None, digits: int = 1) -> str:
    return "" if share is None or share != share else f"{share:.{digits}%}"


def table(rows: Iterable[Sequence[Any]], header: Sequence[str] | None = None) -> Iterator[str]:
    """Lines with aligned columns. Nothing is cut short; columns with nothing in them are left out."""
    from rich.cells import cell_len

    body = [[cell(value) for value in row] for row in rows]
    columns = [index for index, cells in enumerate(zip(*body, strict=True)) if any(cells)]
    numeric = {i for i in columns if header and all(_NUMBER.fullmatch(row[i]) for row in body if row[i])}
    lines = [list(map(printable, header)), *body] if header and body else body
    widths = {index: max(cell_len(line[index]) for line in lines) for index in columns}
    for line in lines:
        gaps = {index: " " * (widths[index] - cell_len(line[index])) for index in columns}
        yield "  ".join(gaps[i] + line[i] if i in numeric else line[i] + gaps[i] for i in columns).rstrip()


def paragraph(text: str, bullet: str = "") -> list[str]:
    width = min(shutil.get_terminal_size((110, 24)).columns, 110)
    return textwrap.wrap(printable(text), width, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def progress(items: Iterable[Any], total: int, doing: str) -> Iterable[Any]:
    """A bar on standard error, if that is a terminal and there is something to wait for."""
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total, description=doing)
