"""A row for each chord."""

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.harmony import NUMERALS, QUALITIES
from stilo.analysis.key import MINOR, Key
from stilo.listings.notes import bar_numbers
from stilo.pitch import class_name
from stilo.rows import Row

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
