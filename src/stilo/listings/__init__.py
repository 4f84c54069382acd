"""One piece as plain rows, for a table or a page: its notes, and what its file says."""

from fractions import Fraction

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.meter import Bars
from stilo.instruments import INSTRUMENTS
from stilo.performance import Performance
from stilo.piece import Array, Piece
from stilo.pitch import class_name, note_name
from stilo.rows import Row

NOTE_COLUMNS = ("onset", "duration", "midi", "name", "part", "bar", "beat", "seconds", "velocity")
PLAYED_COLUMNS = (
    "track", "note_on_ms", "note_off_ms", "key", "duration_ms", "duration_ticks", "duty_factor", "pitch", "volume",
)  # fmt: skip


def bar_numbers(piece: Piece, ticks: Array) -> list[int | None]:
    if not len(piece.bar_onsets):
        return [None] * len(ticks)
    return piece.bar_numbers[np.maximum(np.searchsorted(piece.bar_onsets, ticks, side="right") - 1, 0)].tolist()


def note_rows(piece: Piece) -> list[Row]:
    """Times, bars and beats are the file's own. Names are estimated where the format has none."""
    if not len(piece):
        return []
    fifths = piece.fifths
    if fifths is None:
        analysis = Analysis(piece)
        fifths = analysis.fifths[np.argsort(analysis.transcription.source)]
    bars, nothing = Bars.of(piece), [None] * len(piece)
    columns = (
        [Fraction(ticks, piece.resolution) for ticks in piece.onset.tolist()],
        [Fraction(ticks, piece.resolution) for ticks in piece.duration.tolist()],
        piece.midi.tolist(),
        list(map(note_name, piece.midi.tolist(), fifths.tolist())),
        (piece.part + 1).tolist(),
        bar_numbers(piece, piece.onset),
        (bars.places(piece.onset).beat + 1).round(4).tolist() if bars else nothing,
        piece.seconds(piece.onset).round(4).tolist(),
        nothing if piece.velocity is None else piece.velocity.tolist(),
    )
    return [dict(zip(NOTE_COLUMNS, values, strict=True)) for values in zip(*columns, strict=True)]


def played_rows(piece: Piece, *, melody: bool = False) -> list[Row]:
    """The notes as the parser of Buzzanca et al. gives them."""
    if not len(piece):
        return []
    performance = Performance(piece.select(Performance(piece).melody) if melody else piece)
    piece, on, off = performance.piece, (1000 * performance.onset).round(3), (1000 * performance.end).round(3)
    columns = (
        performance.track,
        on,
        off,
        piece.midi,
        (off - on).round(3),
        piece.duration,
        performance.duty.round(4),
        performance.pitch,
        performance.velocity,
    )
    return [
        dict(zip(PLAYED_COLUMNS, values, strict=True)) for values in zip(*(c.tolist() for c in columns), strict=True)
    ]


def _mode_name(analysis: Analysis) -> str:
    """Only a single line is authentic or plagal: in polyphony, neighbouring voices are one of each."""
    return "hypo" * (analysis.mode.plagal and analysis.single_line) + analysis.mode.name


def key_name(analysis: Analysis) -> str:
    """Such as `C# minor`, or for modal music `D dorian`."""
    if analysis.modal:
        return f"{class_name(analysis.spelling_of(analysis.mode.final))} {_mode_name(analysis)}"
    return str(analysis.key)


def _signature(sharps: int) -> str:
    return (
        f"{abs(sharps)} {'sharp' if sharps > 0 else 'flat'}{'s' * (abs(sharps) > 1)}"
        if sharps
        else "no sharps or flats"
    )


def summary(piece: Piece) -> Row:
    """What the file states, and what its notes imply."""
    counts = np.bincount(piece.part, minlength=len(piece.parts)).tolist()
    bars, beats = Bars.of(piece), np.array([meter.beats for meter in piece.meters])
    record: Row = {
        **piece.header,
        "words": piece.words(),
        "notes": len(piece),
        "bars": len(np.unique(piece.bar_numbers)),
        "beats": round(float(np.diff(bars.onset, append=piece.length) / bars.full @ beats[bars.meter]), 4)
        if bars
        else None,
        "quarters": round(piece.length / piece.resolution, 4),
        "seconds": round(float(piece.seconds(np.array(piece.length))), 3),
        "ticks_per_quarter": piece.resolution,
        "tempo": round(piece.tempos[0][1], 2) if piece.tempos else None,
        "tempo_changes": max(len(piece.tempos) - 1, 0),
        "meter": str(piece.meters[0]) if piece.meters else None,
        "meters": list(dict.fromkeys(map(str, piece.meters))),
        "written_key": _signature(piece.key_signatures[0][1]) if piece.key_signatures else None,
        **dict.fromkeys(("key", "final", "mode", "estimated_meter")),
        "parts": [
            {
                "part": number,
                "name": part.name,
                "instruments": [INSTRUMENTS[code].name for code in part.instruments],
                "notes": count,
                **(
                    {"staves": part.staves}
                    if piece.notated
                    else {"track": part.track, "channel": part.channel, "program": part.program}
                ),
            }
            for number, (part, count) in enumerate(zip(piece.parts, counts, strict=True), 1)
        ],
    }
    if len(piece):
        analysis = Analysis(piece)
        record["key"] = key_name(analysis)
        record["final"] = class_name(analysis.spelling_of(analysis.mode.final))
        record["mode"] = _mode_name(analysis)
        record["estimated_meter"] = str(analysis.bars.prevailing()) if analysis.bars else None
    return record
