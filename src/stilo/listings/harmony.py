"""The chords and cadences of a piece as rows. Onsets are in the file's quarter notes, and bars are those heard."""

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.chords import KINDS, NAMES
from stilo.analysis.harmony import QUALITIES
from stilo.analysis.key import MINOR, Key
from stilo.analysis.numerals import Chord, figure, numeral
from stilo.listings import bar_numbers, key_name
from stilo.piece import Array
from stilo.pitch import class_name
from stilo.rows import Row
from stilo.sequences import run_starts

CHORD_COLUMNS = ("onset", "end", "bar", "key", "root_pc", "numeral", "root", "quality", "bass_pc", "figure")
CADENCE_COLUMNS = ("onset", "bar", "type", "key", "phrase_bars")


def chord_keys(analysis: Analysis) -> list[Key]:
    """What each chord's numeral counts from: its local key, or the final of modal music."""
    if analysis.modal:
        return [Key(analysis.spelling_of(analysis.mode.final), analysis.mode.minor)] * len(analysis.chords)
    return list(map(Key, analysis.chord_tonics.tolist(), MINOR[analysis.chords.key].tolist()))


def _quarters(analysis: Analysis, ticks: Array) -> list[float]:
    return (ticks / analysis.piece.resolution).round(4).tolist()


def _bars(analysis: Analysis, slices: Array) -> list[int | None]:
    return bar_numbers(analysis.score, analysis.slices.onset[slices])


def chord_rows(analysis: Analysis) -> list[Row]:
    """A single line has none."""
    if analysis.single_line:
        return []
    chords, keys, mode = analysis.chords, chord_keys(analysis), key_name(analysis)
    onsets = analysis.original_onsets[chords.start]
    edges = _quarters(analysis, np.append(onsets, analysis.piece.end.max()))
    roots, kinds = (analysis.chord_tonics + analysis.chord_roots).tolist(), chords.kind.tolist()
    changes = run_starts(chords.root)
    following = np.append(changes, -1)[np.searchsorted(changes, np.arange(len(chords)), side="right")].tolist()
    rows = []
    for index, (bar, key) in enumerate(zip(_bars(analysis, chords.start), keys, strict=True)):
        kind, root, bass, later = (
            KINDS[NAMES[kinds[index]]],
            int(chords.root[index]),
            int(chords.bass[index]),
            following[index],
        )
        chord = Chord(roots[index] - key.fifths, kinds[index], kind.tones.index((bass - root) % 12), key.minor)
        goal = Chord(roots[later] - key.fifths, kinds[later], 0, key.minor) if later >= 0 else None
        written = figure(chord, goal, applied=not analysis.modal)
        if written.startswith("Cad"):  # Its sixth and fourth are no chord tones: they delay those of the dominant.
            chord, root = chord._replace(root=chord.root + 1, kind=NAMES.index("major")), bass
        values = (
            *edges[index : index + 2],
            bar,
            mode if analysis.modal else str(key),
            root,
            numeral(chord),
            class_name(key.fifths + chord.root),
            QUALITIES[KINDS[NAMES[chord.kind]].quality].name,
            bass,
            written,
        )
        rows.append(dict(zip(CHORD_COLUMNS, values, strict=True)))
    return rows


def cadence_rows(analysis: Analysis) -> list[Row]:
    cadences, phrases, places = analysis.cadences, analysis.phrases, analysis.places
    if analysis.modal:
        keys = [class_name(analysis.spelling_of(final)) for final in cadences.final.tolist()]
    else:
        local = chord_keys(analysis)
        keys = [str(local[chord]) for chord in analysis.chords.of_slice[cadences.slice].tolist()]
    lengths = (
        {}
        if places is None or analysis.modal
        else dict(zip(phrases.tolist(), analysis.phrase_bars.tolist(), strict=True))
    )
    onsets = analysis.original_onsets[cadences.slice]
    columns = (
        _quarters(analysis, onsets),
        _bars(analysis, cadences.slice),
        cadences.type.tolist(),
        keys,
        list(map(lengths.get, cadences.slice.tolist())),
    )
    return [dict(zip(CADENCE_COLUMNS, values, strict=True)) for values in zip(*columns, strict=True)]
