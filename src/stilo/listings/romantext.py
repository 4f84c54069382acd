"""The harmony as RomanText (Tymoczko, Gotham, Cuthbert and Ariza 2019), in the bars that are heard."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.meter import Bars
from stilo.errors import UsageError
from stilo.listings import key_name
from stilo.listings.harmony import chord_keys
from stilo.piece import Meter, Piece
from stilo.pitch import class_name
from stilo.rows import Row

_NOTE_VALUES = (1, 2, 4, 8, 16, 32, 64)


def _header(analysis: Analysis) -> Iterator[str]:
    yield "Analyst: Stilo"
    for tag, record in (("Composer", "composer"), ("Title", "title")):
        if text := " ".join(str(analysis.piece.header.get(record) or "").split()):
            yield f"{tag}: {text}"
    if analysis.modal:
        yield f"Note: The mode is {key_name(analysis)}. The key below only says what the numerals count from."


def _signature(meter: Meter, quarters: Fraction) -> tuple[str, Fraction]:
    """For a bar of this length, and the quarter notes in its beat. Without `slow`, 3/8 is read as a single beat."""
    if quarters != meter.quarters or meter.denominator not in _NOTE_VALUES:
        unit = next((value for value in _NOTE_VALUES[2:] if quarters * value % 4 == 0), _NOTE_VALUES[-1])
        return f"slow {max(round(quarters * unit / 4), 1)}/{unit}", Fraction(4, unit)
    return "slow " * (meter.numerator == 3 and meter.denominator > 4) + str(meter), meter.quarters / meter.beats


def _bars(bars: Bars, score: Piece) -> Iterator[tuple[int, float, str, Fraction]]:
    """Each bar's number, the tick of its downbeat, its signature and its beat. A long bar counts as several."""
    beats = bars.beats(score.length)
    downbeats = np.union1d(beats[bars.places(beats).level == 1], bars.downbeat[:1])
    index = bars.places(downbeats.clip(min=0)).bar
    lengths = np.append(np.diff(downbeats), bars.full[index[-1]]) / score.resolution
    for number, (tick, bar, length) in enumerate(zip(downbeats, index, lengths, strict=True), not bars.upbeat[0]):
        yield number, tick, *_signature(bars.meters[bars.meter[bar]], Fraction(length).limit_denominator(1000))


def romantext_of(analysis: Analysis, rows: list[Row]) -> str:
    """Of its `chord_rows`. Bars are counted through from an upbeat's 0, since a score may number two of them alike."""
    score = analysis.score
    if not rows:
        raise UsageError("a single line has no chords to write as RomanText")
    if analysis.bars is None:
        raise UsageError("RomanText needs bars and a time signature, and this piece has none")
    bars, keys = list(_bars(analysis.bars, score)), chord_keys(analysis)
    onsets = analysis.slices.onset[analysis.chords.start]
    edges = np.searchsorted(onsets, [tick for _, tick, *_ in bars] + [np.inf]).tolist()
    lines, stated, key = [*_header(analysis)], "", None
    for (number, downbeat, signature, beat), (first, stop) in zip(bars, pairwise(edges), strict=True):
        chords = [((onsets[chord] - downbeat) / score.resolution / beat, chord) for chord in range(first, stop)]
        if signature != stated:
            lines += ["", f"Time Signature: {(stated := signature)}"]
            # A signature holds from the next bar that is written out.
            chords = chords or [(max(-downbeat, 0) / score.resolution / beat, max(first - 1, 0))]
        tokens = []
        for place, chord in chords:
            tokens += [f"b{round(place + 1, 3):g}"] * bool(place)
            if keys[chord] != key:
                name = class_name((key := keys[chord]).fifths)
                tokens.append(f"{name.lower() if key.minor else name}:")
            tokens.append(rows[chord]["figure"])
        lines += [" ".join((f"m{number:d}", *tokens))] * bool(tokens)
    return "\n".join(lines) + "\n"
