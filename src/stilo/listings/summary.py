"""What a file states, and what its notes imply."""

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.meter import Bars
from stilo.instruments import INSTRUMENTS
from stilo.piece import Piece
from stilo.pitch import class_name
from stilo.rows import Row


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
