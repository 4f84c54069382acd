"""One piece as plain rows, for a table or a page: its notes, its chords, and what its file says."""

from fractions import Fraction

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.harmony import NUMERALS, QUALITIES
from stilo.analysis.key import MINOR, Key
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


CHORD_COLUMNS = ("onset", "end", "bar", "key", "root_pc", "numeral", "root", "quality")


def numeral(fifths: int, minor_key: bool, quality: int) -> str:
    """The numeral of a root that lies `fifths` above the tonic. In minor, the leading note needs no sharp."""
    chord = QUALITIES[quality]
    alter = 0 if minor_key and fifths == 5 else (fifths + (4 if minor_key else 1)) // 7
    figure = NUMERALS[4 * fifths % 7]
    return "#" * alter + "b" * -alter + (figure if chord.tones[1] == 4 else figure.lower()) + chord.suffix


def chord_rows(analysis: Analysis) -> list[Row]:
    """Onsets are in the file's quarter notes, like those of `note_rows`."""
    piece, chords = analysis.piece, analysis.chords
    onsets = analysis.original_onsets[chords.start]
    edges = (np.append(onsets, piece.end.max()) / piece.resolution).round(4).tolist()
    tonics, roots = analysis.chord_tonics.tolist(), analysis.chord_roots.tolist()
    rows = []
    for index, bar in enumerate(bar_numbers(piece, onsets)):
        minor, quality = bool(MINOR[chords.key[index]]), int(chords.quality[index])
        values = (
            *edges[index : index + 2],
            bar,
            str(Key(tonics[index], minor)),
            int(chords.root[index]),
            numeral(roots[index], minor, quality),
            class_name(tonics[index] + roots[index]),
            QUALITIES[quality].name,
        )
        rows.append(dict(zip(CHORD_COLUMNS, values, strict=True)))
    return rows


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
        mode = analysis.mode
        record["key"] = str(analysis.key)
        record["final"] = class_name(analysis.spelling_of(mode.final))
        # Only a single line is authentic or plagal: in polyphony, neighbouring voices are one of each.
        record["mode"] = "hypo" * bool(mode.plagal and analysis.slices.size.max() == 1) + mode.name
        record["estimated_meter"] = str(analysis.bars.prevailing()) if analysis.bars else None
    return record
