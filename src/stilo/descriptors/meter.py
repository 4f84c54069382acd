"""Rhythm against the bar: what happens on which beat."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.meter import Places
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.progressions import ROOT_MOVES, root_moves
from stilo.descriptors.statistics import mean, shares
from stilo.descriptors.vocabulary import CONTOURS, contour_class
from stilo.piece import Array
from stilo.sequences import run_starts


def _places(a: Analysis) -> Places:
    assert a.places is not None
    return a.places


def _events(a: Analysis) -> dict[str, Array]:
    """The slices in which each kind of thing happens."""
    tune = a.melody
    long = tune.spacing > 1.3 * np.roll(tune.spacing, 1)
    return {
        "attacks": np.arange(len(a.slices)),
        "melody": tune.slice,
        "long": tune.slice[long],
        "bass": np.flatnonzero(a.deep),
        "chords": a.chords.start,
        "ends": a.phrase_ends,
    }


_EVENTS = [
    ("attacks", "all attacks"), ("melody", "the top line's notes"), ("long", "the top line's longer notes"),
    ("bass", "the deep bass notes"), ("chords", "the chord changes"), ("ends", "the phrase endings"),
]  # fmt: skip
_STRENGTHS = [
    ("downbeat", "on the downbeat"), ("beat", "on another beat"), ("half", "halfway through a beat"),
    ("third", "on a third of a beat"), ("quarter", "on a quarter of a beat"), ("finer", "on a finer part of a beat"),
]  # fmt: skip


def _strength(places: Places) -> Array:
    twelfths = places.beat % 1 * 12
    exact = np.abs(twelfths - np.rint(twelfths)) < 0.01
    kind = np.where(exact, np.array([1, 5, 5, 4, 3, 5, 2, 5, 3, 4, 5, 5, 1])[np.rint(twelfths).astype(int)], 5)
    return np.where(places.level == 1, 0, kind)


@feature(
    *each(
        "time_in_{}",
        "Share of the piece that is in {}.",
        [("duple", "simple duple or quadruple time"), ("triple", "simple triple time"),
         ("compound", "compound time"), ("irregular", "irregular time, such as 5/4")],
    ),
    ("attacks_per_bar", "attacks", "How many attacks a bar has, on average."),
    ("attacks_per_beat", "attacks", "How many attacks a beat has, on average."),
    ("chords_per_bar", "chords", "How often the chord changes in a bar."),
    ("upbeat", "share", "How much of a bar the opening upbeat takes; 0 if the piece starts on the downbeat."),
    ("tied_over", "share", "Share of the notes that are held over a barline from a weak place."),
    ("syncopated_melody", "share", "Share of the top line's notes that start off the beat and last past the next."),
    ("silent_downbeats", "share", "Share of the bars in which the top line strikes no note on the downbeat."),
    *(
        entry
        for event, words in _EVENTS
        for entry in each(f"{event}_at_{{}}", f"Share of {words} that fall {{}}.", _STRENGTHS)
    ),
    category="meter", needs_meter=True,
)  # fmt: skip
def meter(a: Analysis) -> Any:
    places, slices, tune = _places(a), a.slices, a.melody
    assert a.bars is not None
    regular = np.array([signature.regular for signature in a.bars.meters])[a.bars.meter[places.bar]]
    kind = np.select([~regular, places.compound, places.beats == 3], [3, 2, 1], 0)
    full = a.bars.full[places.bar]
    bars = (slices.length / full).sum()
    strength, phase = _strength(places), places.phase[slices.start]
    past = places.beat[tune.slice] % 1
    return (
        shares(kind, 4),
        len(slices) / bars,
        len(slices) / (slices.length / full * places.beats).sum(),
        len(a.chords) / bars,
        -places.phase[0] % 1,
        mean((phase > 0) & (phase + a.score.duration / full[slices.start] > 1.01)),
        mean((past > 0) & (past + tune.spacing / a.beat > 1.1)),
        max(1 - (strength[tune.slice] == 0).sum() / bars, 0),
        *(shares(strength[at], 6) for at in _events(a).values()),
    )


_ORDINALS = ("first", "second", "third", "fourth")
_CELLS = [
    ("held", "no new note"), ("one", "one note"), ("two", "two even notes"), ("dotted", "a dotted pair"),
    ("triplet", "a triplet"), ("dactyl", "a long and two short notes, as in a polonaise"),
    ("run", "four or more notes"), ("offbeat", "notes only after the beat"), ("other", "another rhythm"),
]  # fmt: skip
_CELL_OF_PATTERN = np.where(np.bitwise_count(np.arange(4096)) >= 4, 6, 8)
_CELL_OF_PATTERN[::2] = 7
for _cell, _twelfths in (
    (0, ()),
    (1, (0,)),
    (2, (0, 6)),
    (3, (0, 9)),
    (3, (0, 8)),
    (3, (0, 10)),
    (4, (0, 4, 8)),
    (5, (0, 6, 9)),
):
    _CELL_OF_PATTERN[sum(1 << twelfth for twelfth in _twelfths)] = _cell


def _cells(places: Places, at: Array, parts: int) -> Array:
    """A row per bar, with the rhythm that these slices make in each of its equal parts."""
    bar = places.sounding_bar
    twelfth = np.minimum(np.rint(places.phase[at] * parts * 12).astype(int), parts * 12 - 1)
    patterns = np.zeros((bar[-1] + 1) * parts, dtype=int)
    np.bitwise_or.at(patterns, bar[at] * parts + twelfth // 12, 1 << twelfth % 12)
    return _CELL_OF_PATTERN[patterns].reshape(-1, parts)


_CELL_LINES = [("melody", "the top line"), ("left", "the accompaniment")]


def _bar_entries(name: str, parts: int, part: str) -> Any:
    places = [(n + 1, f"the {_ORDINALS[n]} {part}") for n in range(parts)]
    for event, words in _EVENTS[1:]:
        yield from each(f"{name}_{event}_in_{{}}", f"In {name} time, the share of {words} that fall in {{}}.", places)
    yield from each(
        f"{name}_weight_of_{{}}", f"In {name} time, the share of the notes struck on a beat that open {{}}.", places
    )
    for line, words in _CELL_LINES:
        for number, place in places:
            sentence = f"In {name} time, how often {words} fills {place} with {{}}."
            yield from each(f"{name}_{line}_{number}_{{}}", sentence, _CELLS)


def _bar_profile(a: Analysis, places: Places, parts: int, chosen: Array) -> Any:
    """`chosen` marks the slices that are in this kind of time. A piece that is mostly in another has no profile."""
    if chosen.mean() < 0.3:
        return [np.full(parts * (6 + 2 * len(_CELLS)), np.nan)]
    slices = a.slices
    position = np.round(places.phase * parts, 4)
    part, on = position.astype(int) % parts, chosen & (position % 1 == 0)
    events = list(_events(a).values())[1:]
    values = [shares(part[at[chosen[at]]], parts) for at in events]
    values.append(shares(part[on], parts, slices.struck[on].astype(float)))
    under = np.flatnonzero(a.score.midi[slices.first_note] < slices.top)
    for at in (a.melody.slice, under):
        cells = _cells(places, at, parts)[chosen[run_starts(places.downbeats)]]
        values += [shares(column, len(_CELLS)) for column in cells.T]
    return values


@feature(*_bar_entries("triple", 3, "beat"), category="meter", needs_meter=True)
def triple_bar(a: Analysis) -> Any:
    """Each beat of compound time counts as a bar of three: by ear, 6/8 and a quick 3/4 are the same."""
    places = _places(a)
    bar = places.bar * places.beats.max() + np.where(places.compound, places.beat.astype(int), 0)
    in_threes = places._replace(bar=bar, phase=np.where(places.compound, places.beat % 1, places.phase))
    return _bar_profile(a, in_threes, 3, (places.beats == 3) | places.compound)


@feature(*_bar_entries("duple", 4, "quarter of the bar"), category="meter", needs_meter=True)
def duple_bar(a: Analysis) -> Any:
    return _bar_profile(a, _places(a), 4, (_places(a).beats % 2 == 0) & ~_places(a).compound)


@feature(
    *each("outline_melody_{}", "From one strong beat to the next, how often the top line makes {}.", CONTOURS),
    *each("outline_bass_{}", "From one strong beat to the next, how often the bass makes {}.", CONTOURS),
    *each("outline_root_{}", "Of the changes of chord between strong beats, the share in which the root {}.",
          ROOT_MOVES),
    ("outline_same_chord", "share", "Share of the strong beats that keep the chord of the one before."),
    ("outline_tonic_dominant", "share",
     "Share of the strong beats that carry the tonic or the dominant of the main key."),
    ("outline_dissonance", "share", "Share of the strong beats on which the top note is foreign to the chord."),
    category="outline",
    needs_meter=True,
)  # fmt: skip
def outline(a: Analysis) -> Any:
    places, slices = _places(a), a.slices
    strong = np.flatnonzero(places.level <= np.where(places.beats >= 4, 2, 1))
    chord = a.chords.of_slice[strong]
    roots = a.chords.root[chord]
    return (
        *(shares(contour_class(np.diff(line[strong])), 7) for line in (slices.top, slices.bass)),
        root_moves(roots),
        mean(np.diff(roots) == 0),
        mean(np.isin((roots - a.key_number) % 12, (0, 7))),
        mean(~a.chords.contain(chord, slices.top[strong])),
    )
