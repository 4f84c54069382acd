"""Where a command's results go, and in which format."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import typer

import stilo
from stilo.cli import terminal
from stilo.cli.options import FormatName
from stilo.errors import UsageError, no_such
from stilo.files import nothing_read, picture_format, protect, replacing
from stilo.rows import Row, plain

if TYPE_CHECKING:
    from stilo.corpus.dataset import LeftOut

Layout = Callable[[Iterable[Row]], Iterable[str]]


def report_failures(left_out: "LeftOut") -> None:
    """Name each file that could not be used, and end with status 1 if there was any."""
    for _, error in left_out.failures:
        terminal.say(f"Left out: {error}")
    if left_out.failures:
        raise typer.Exit(1)


def report_left_out(left_out: "LeftOut") -> None:
    """The same, after the remarks on whatever else was not used."""
    for remark in left_out.remarks():
        terminal.say(remark)
    report_failures(left_out)


class Output:
    """Made before the work starts, so that a wrong destination costs no time."""

    plot: Path | None = None

    def __init__(self, output_format: FormatName | None = None, path: Path | None = None) -> None:
        from stilo.tables import FORMATS

        self.path, self.format = path, output_format.value if output_format else "table"
        if path and not output_format and (ending := path.suffix.lower()[1:]) != "txt":
            if ending not in FORMATS:
                raise UsageError(f"{path}: {no_such('table format', ending, (*FORMATS, 'txt'))}")
            self.format = ending

    def spare(self, inputs: Sequence[str | None], plot: Path | None = None) -> None:
        """Refuse to write over these, or over anything else of the user's. `plot` is where to draw the result."""
        if self.path:
            protect(self.path, inputs, [".txt"] if self.format == "table" else [f".{self.format}", ".txt"])
            self._protect()
        if plot:
            picture_format(plot)
            protect(plot, inputs)
            self.plot = plot

    def _protect(self, columns: Sequence[str] | None = None) -> None:
        if self.path and self.path.is_file():
            from stilo.cli.overwriting import protect_table

            protect_table(self.path, columns)

    def draw(self, result: Any) -> None:
        if self.plot:
            stilo.plot(result, self.plot)

    @property
    def coloured(self) -> bool:
        return not self.path and sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    @contextmanager
    def _stream(self) -> Iterator[IO[bytes]]:
        if self.path:
            with replacing(self.path) as stream:
                yield stream
        else:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()

    def text(self, lines: Iterable[str]) -> None:
        encoding = "utf-8" if self.path or self.format != "table" else sys.stdout.encoding
        with self._stream() as stream:
            for line in lines:
                stream.write(f"{line}\n".encode(encoding, errors="replace"))
                stream.flush()

    def rows(
        self, rows: Iterable[Row], columns: Sequence[str], for_people: Layout | None = None, *, read: int = 0
    ) -> None:
        """Ends the command with status 1 if any row has an error. `read` counts any pieces that gave no row."""
        from stilo.tables import write_rows

        self._protect(columns)
        errors, replaces = 0, bool(self.path and self.path.is_file() and self.path.stat().st_size)

        def watched() -> Iterator[Row]:
            nonlocal errors
            count, first = 0, ""
            for count, row in enumerate(rows, 1):  # noqa: B007
                errors, first = errors + bool(row.get("error")), first or row.get("error") or ""
                yield row
            if replaces and errors and errors == count + read:
                raise nothing_read(self.path, first)

        if self.format != "table":
            with self._stream() as stream:
                write_rows(watched(), columns, stream, self.format)
        elif for_people:
            self.text(for_people(watched()))
        else:
            self.text(terminal.table(([row.get(column) for column in columns] for row in watched()), columns))
        if errors:
            terminal.say(f"Files that failed: {errors}." + f" {self.path} says why." * bool(self.path))
            raise typer.Exit(1)

    def frame(self, table: Any, shares: Sequence[str] = (), for_people: Layout | None = None) -> None:
        """A DataFrame from the library. For people, the columns in `shares` are percentages."""

        def as_table(rows: Iterable[Row]) -> Iterable[str]:
            cells = ([terminal.percent(v, 2) if k in shares else v for k, v in row.items()] for row in rows)
            return list(terminal.table(cells, list(table.columns))) or ["None found."]

        self.draw(table)
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        self.rows(rows, list(table.columns), for_people or as_table, read=table.attrs.get("read", 0))
        if left_out := table.attrs.get("left_out"):
            report_left_out(left_out)

    def record(self, record: Row, for_people: Callable[[Row], Iterable[str]]) -> None:
        """One object. In the formats that have rows, it is one row, with any lists in it as JSON."""
        record = plain(record)
        self._protect(list(record))
        if self.format == "table":
            self.text(for_people(record))
        elif self.format == "json":
            self.text([json.dumps(record, ensure_ascii=False, indent=2)])
        else:
            self.rows([record], list(record))
