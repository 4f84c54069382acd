"""Everything that a page shows of one piece."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.batch.jobs import window_job
from stilo.descriptors import SETS
from stilo.listings import PLAYED_COLUMNS, played_rows, summary
from stilo.listings.harmony import chord_rows
from stilo.model import Model
from stilo.model.answers import Classification
from stilo.model.explanation import explain
from stilo.model.timeline import timeline
from stilo.pages import geometry
from stilo.pages.templating import fill
from stilo.performance.windows import Windowing
from stilo.piece import Piece
from stilo.rows import Row
from stilo.sources.entry import Entry, reading

ALL_NOTES = 30_000
_LISTED = 300
"""Rows of notes or windows in the inspector."""
_MAP_AXES = 16


@dataclass(frozen=True)
class PiecePage:
    row: dict[str, Any]
    """As `classify` gives it."""
    title: str = ""
    doubt: str = ""
    place: list[float] = field(default_factory=list)
    """Where it lies among styles, for the map."""
    html: str = ""


def failed(entry: Entry, error: str) -> PiecePage:
    return PiecePage(
        Classification(entry.path, {}, error=error).row(), html=fill("failure.html", name=entry.file_name, error=error)
    )


def piece_page(model: Model, most_notes: int, entry: Entry) -> PiecePage:
    """A large collection shows only the opening of each piece, and no inspector."""
    with reading(entry) as piece:
        return _piece_page(entry, piece, model, most_notes)


def _piece_page(entry: Entry, piece: Piece, model: Model, most_notes: int) -> PiecePage:
    heard = model.job.heard(model.job(piece))
    (by_style,) = model.by_style([heard], [entry.path])
    result, title = model.with_knowledge(by_style, heard), str(piece.header.get("title") or "")
    shown: dict[str, Any] = dict.fromkeys(("why", "reasons", "drawings", "inspector"))
    if len(piece):
        shown["drawings"] = drawings(piece, most_notes, timeline(piece, model, model.targets[0]))
        shown["inspector"] = _inspector(piece) if most_notes == ALL_NOTES else None
        if not model.windowing:
            shown["why"] = explain(model, heard, by_style)
            shown["reasons"] = list(map(geometry.reason, shown["why"].reasons))
    html = fill("piece.html", name=entry.file_name, title=title, result=result, summary=summary(piece), **shown)
    place = model.exemplars.scaler(heard.table).mean(axis=0) @ model.exemplars.axes[:, :_MAP_AXES]
    return PiecePage(result.row(), title, result.doubt, [round(value, 2) for value in place.tolist()], html)


def drawings(piece: Piece, most_notes: int, styles: list[Row]) -> dict[str, Any]:
    analysis = Analysis(piece)
    chords = chord_rows(analysis)
    starts = piece.seconds(np.array([row["onset"] for row in chords]) * piece.resolution).tolist()
    lanes = {
        name: [(at, row[column]) for at, row in zip(starts, chords, strict=True)]
        for name, column in (("chord", "figure"), ("key", "key"))
        if chords
    }
    lanes |= {"style": [(row["start"], row["label"]) for row in styles]} if styles else {}
    return {
        "roll": geometry.roll(piece, lanes, most_notes),
        "moebius": geometry.moebius(analysis) if chords else None,
        "fifths": geometry.fifths(analysis),
    }


def _inspector(piece: Piece) -> dict[str, Any]:
    job = window_job(Windowing(), tuple(SETS["buzzanca"]))
    notes, windows = played_rows(piece), np.delete(job(piece), 2, axis=1)
    return {
        "notes": (PLAYED_COLUMNS, [list(row.values()) for row in notes[:_LISTED]], len(notes)),
        "windows": (("start", "end", *job.extractor.names), windows[:_LISTED].round(2).tolist(), len(windows)),
    }
