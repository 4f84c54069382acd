"""The 64 features of Frederico (2006), under the study's names and in its seven categories."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.meter import Bars, count_measures
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import ratio, shares
from stilo.descriptors.vocabulary import DEGREES
from stilo.instruments import INSTRUMENTS, in_family
from stilo.piece import Array, Piece
from stilo.sequences import run_starts
from stilo.slices import partition_sums

_FROM_TONIC = np.array([0, 2, 3, 1, 1, 3, 2])
_FINEST_GRID = 7
_MOST_SLOTS = 2**19
"""A 128th note, and more slots than a symphony has of those. One tiny tuplet or vast rest must not blow up the grid."""


def moebius_distances(degrees: Array, measures: float) -> list[float]:
    """Triads that share a tone are 1 apart on the strip. Those a step apart share none, and are 2 apart."""
    degrees = degrees[run_starts(degrees)]
    changes = len(degrees) - 1
    travelled = changes + np.isin(np.diff(degrees) % 7, (1, 6)).sum()
    return [
        v for total in (travelled, _FROM_TONIC[degrees].sum()) for v in (total, total / measures, ratio(total, changes))
    ]


@feature(
    ("acc-moeb-dist", "steps",
     "How far the chords travel on the Möbius strip: 1 for a change that keeps a tone, else 2."),
    ("moeb-dist-me", "steps per bar", "How far the chords travel on the Möbius strip in a bar; an upbeat is no bar."),
    ("moeb-dist-chng", "steps per change", "How far a change of chord travels on the Möbius strip, from 1 to 2."),
    ("acc-moeb-ton-dist", "steps", "The distances of all the chords from the tonic, along the edge of the strip."),
    ("ton-moeb-dist-me", "steps per bar", "The chords' distances from the tonic, per bar."),
    ("ton-moeb-dist-chng", "steps per change", "The chords' distances from the tonic, per change of chord."),
    category="moebius",
    as_written=True,
)  # fmt: skip
def moebius(a: Analysis) -> Any:
    return moebius_distances(a.degrees, count_measures(a.score, a.bars))


@feature(
    ("rlofcog", "fifths", "How far to the sharp side of the tonic the notes centre on the line of fifths."),
    ("rlofcog-adeviation", "fifths", "How widely the notes that sound together scatter around that centre."),
    category="fifths",
    as_written=True,
)
def fifths(a: Analysis) -> Any:
    centre = a.fifths.mean()
    return centre - a.key.fifths, np.sqrt(np.maximum(partition_sums(a.score, (a.fifths - centre) ** 2), 0)).mean()


@feature(
    *each("rpcf{}", "Share of the notes that are the {} of the main key.", enumerate(words for _, words in DEGREES)),
    *each(
        "S{}",
        "The piece uses {} pitch classes.",
        [("toofew", "fewer than five"), ("pentatonic", "five"), ("hexatonic", "six"), ("heptatonic", "seven"),
         ("chromatic", "more than seven")],
        unit="yes/no",
    ),
    category="scale", as_written=True,
)  # fmt: skip
def scale(a: Analysis) -> Any:
    relative = shares((a.score.midi - a.key_number) % 12, 12)
    return relative, np.arange(4, 9) == np.clip(np.count_nonzero(relative), 4, 8)


def grid_exponent(shortest: float, longest: float) -> int:
    """The study's q for note values as Humdrum writes them (16 for a sixteenth): the grid has 2^q to a whole note."""
    return int(np.floor(np.log2(longest) + 3 * (np.log2(shortest) - np.log2(longest)) / 4 + 1e-9))


def syncopation(score: Piece, bars: Bars) -> Array:
    """A value for each slot of the grid: above 0 where a strong slot stays empty after an onset on a weaker one."""
    whole = 4 * score.resolution
    unit = whole / 2.0 ** min(grid_exponent(whole / score.duration.min(), whole / score.duration.max()), _FINEST_GRID)
    unit *= 2 ** max(np.ceil(np.log2(score.length / unit / _MOST_SLOTS)), 0)
    first = np.ceil((bars.onset - bars.downbeat) / unit - 1e-9).astype(int)
    stop = np.ceil((np.append(bars.onset[1:], score.length) - bars.downbeat) / unit - 1e-9).astype(int)
    counts = np.maximum(stop - first, 0)
    index = np.arange(counts.sum())
    slots = np.repeat(bars.downbeat, counts) + unit * (index - np.repeat(np.cumsum(counts) - counts - first, counts))
    level = bars.places(slots).level
    latest = np.maximum.accumulate(np.where(np.isin(slots, score.onset), index, -1))
    stronger = np.flatnonzero((latest >= 0) & (level < level[latest]))
    stronger = stronger[run_starts(latest[stronger])]
    values = np.zeros(max(len(slots), 1))
    values[stronger] = np.log(level[latest[stronger]] / level[stronger])
    return values


@feature(
    ("syncop-mean", "log ratio", "How syncopated the piece is on average, with all voices merged."),
    ("syncop-max", "log ratio", "The strongest syncopation in the piece."),
    ("syncop-exception", "yes/no", "The meter is irregular or missing, so both syncopation values are 0."),
    ("meter-duple", "yes/no", "Some bars have two or four beats, as in 2/4, 4/4 or 6/8."),
    ("meter-triple", "yes/no", "Some bars have three beats, as in 3/4 or 9/8."),
    ("meter-irregular", "yes/no", "Some bars are irregular, as in 5/4 or 7/8."),
    category="rhythm",
    as_written=True,
)
def rhythm(a: Analysis) -> Any:
    beats = [meter.beats for meter in a.score.meters if meter.regular and meter.beats > 1]
    irregular = any(not meter.regular for meter in a.score.meters)
    values = np.zeros(1) if irregular or a.bars is None else syncopation(a.score, a.bars)
    meters = any(count % 2 == 0 for count in beats), any(count % 2 for count in beats), irregular
    return values.mean(), values.max(), irregular or a.bars is None, *meters


@feature(
    ("max-polyph", "notes", "The most notes that sound at once."),
    ("avg-polyph", "notes", "How many notes sound at once, on average over the stretches in which they stay the same."),
    ("stddev-polyph", "notes", "How much that number varies, by the study's formula, which shrinks as a piece grows."),
    category="polyphony",
    as_written=True,
)
def polyphony(a: Analysis) -> Any:
    counts = partition_sums(a.score, np.ones(len(a.score)))
    return counts.max(), counts.mean(), np.sqrt(((counts - counts.mean()) ** 2).sum()) / len(counts)


@feature(
    ("duration", "quarter notes", "The length as written, without taking repeats."),
    category="duration",
    as_written=True,
)
def duration(a: Analysis) -> Any:
    return [a.score.length / a.score.resolution]


_CODES = (
    "bass", "calto", "cbass", "cello", "cemba", "clar", "clars", "cor", "fagot", "flt", "fltda", "fltdb", "fltds",
    "fltdt", "gcass", "oboe", "organ", "piano", "piatt", "soprn", "tenor", "timpa", "trngl", "tromp", "viola",
    "violn", "vox",
)  # fmt: skip
# Humdrum's fltda and fltdb are recorders, which the study's table calls flutes. Either counts.
_ALSO = {"fltda": "flt_a", "fltdb": "flt_b"}


@feature(
    *each("I{}", "The file names this instrument or voice: {}.",
          [(code, " or ".join(INSTRUMENTS[c].name for c in (code, _ALSO.get(code)) if c)) for code in _CODES],
          "yes/no"),
    ("Ilh", "yes/no", "A keyboard instrument has a left-hand staff."),
    ("Irh", "yes/no", "A keyboard instrument has a right-hand staff."),
    category="instrumentation",
    as_written=True,
)  # fmt: skip
def instrumentation(a: Analysis) -> Any:
    named = {code for part in a.score.parts for code in part.instruments}
    two_hands = sum(part.staves for part in a.score.parts if in_family(part.instruments, "keyboard")) > 1
    return *(code in named or _ALSO.get(code) in named for code in _CODES), two_hands, two_hands
