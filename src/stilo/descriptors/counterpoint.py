"""Voices against each other: motion, dissonance and imitation."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import mean, shares
from stilo.piece import Array
from stilo.sequences import earlier_match, ngram_hashes, run_starts

_MOTIONS = [
    ("contrary", "in opposite directions"), ("similar", "the same way by different intervals"),
    ("parallel_thirds", "in parallel thirds or tenths"), ("parallel_sixths", "in parallel sixths"),
    ("parallel_octaves", "in parallel octaves"), ("parallel_fifths", "in parallel fifths"),
    ("parallel_fourths", "in parallel fourths"), ("oblique", "with one of them repeating its note"),
    ("static", "with both repeating their notes"),
]  # fmt: skip
_CONSONANCE = np.array([4, 1, 1, 2, 2, 6, 1, 5, 3, 3, 1, 1])
"""For each interval, the motion that keeping it amounts to."""


def _motions(lower: Array, upper: Array, interval: Array) -> Array:
    kind = _CONSONANCE[interval % 12]
    parallel = (kind == _CONSONANCE[(interval - upper + lower) % 12]) & (np.abs(upper - lower) <= 1)
    tests = [(lower == 0) & (upper == 0), (lower == 0) | (upper == 0), lower * upper < 0, parallel]
    return shares(np.select(tests, [8, 7, 0, kind], 1), len(_MOTIONS))


@feature(
    *each("outer_{}", "When the outer voices move together, how often they move {}.", _MOTIONS),
    *each("neighbours_{}", "When neighbouring voices move together, how often they move {}.", _MOTIONS),
    category="counterpoint",
)
def motion(a: Analysis) -> Any:
    slices, midi = a.slices, a.score.midi
    both = (midi[slices.first_note] == slices.bass) & (midi[slices.last_note] == slices.top) & (slices.size > 1)
    at = np.flatnonzero(both[1:] & (slices.size[:-1] > 1))
    outer = _motions(np.diff(slices.bass)[at], np.diff(slices.top)[at], (slices.top - slices.bass)[at + 1])
    joined, move = a.voices.before >= 0, midi - midi[a.voices.before]
    low = np.flatnonzero((np.diff(slices.start) == 0) & joined[1:] & joined[:-1])
    return outer, _motions(move[low], move[low + 1], np.diff(midi)[low])


_TREATMENTS = [
    ("passing", "passing notes"), ("neighbour", "neighbour notes"), ("appoggiatura", "leapt to and resolved by step"),
    ("escape", "reached by step and left by leap"), ("anticipation", "anticipations"),
    ("restruck", "prepared, struck again and resolved by step"), ("free", "neither prepared nor resolved"),
]  # fmt: skip
_SUSPENSIONS = [("4_3", "4-3"), ("7_6", "7-6"), ("9_8", "9-8"), ("2_3", "bass (2-3)")]
_DISSONANT = np.isin(np.arange(12), (1, 2, 5, 6, 10, 11))


@feature(
    ("non_chord_notes", "share", "Share of the notes that do not belong to their chord."),
    *each("dissonance_{}", "Share of the notes outside their chord that are {}.", _TREATMENTS),
    ("accented_dissonance", "share", "Share of the chords that begin with a foreign note in the top line."),
    ("chromatic_approach", "share", "Share of the notes outside their chord that rise a semitone."),
    ("struck_dissonance", "share", "Share of the upper notes struck with the bass that clash with it."),
    *each("suspension_{}", "How often a held note makes a {} suspension, per attack.", _SUSPENSIONS),
    ("cambiata", "share", "Share of the notes that begin a cambiata: a step down, a third down, a step up."),
    category="dissonance",
)
def dissonance(a: Analysis) -> Any:
    slices, voices, chords, midi = a.slices, a.voices, a.chords, a.score.midi
    foreign = ~chords.contain(chords.of_slice[slices.start], midi)
    into, out = voices.arrival[foreign], voices.departure[foreign]
    step_in, step_out = ((np.abs(move) <= 2) & (move != 0) for move in (into, out))
    tests = [
        step_in & step_out & (into * out > 0),
        step_in & step_out,
        step_out & (into != 0),
        step_in & (np.abs(out) > 2),
        out == 0,
        step_out,
    ]
    held = np.flatnonzero((slices.stop - slices.start > 1) & np.isin(voices.departure, (-1, -2)))
    last = slices.stop[held] - 1
    over = (midi[held] - slices.bass[last]) % 12
    in_bass = midi[held] == slices.bass[last]
    rubs = (slices.chroma[last, (midi[held] + 1) % 12] + slices.chroma[last, (midi[held] + 2) % 12]) > 0
    kinds = over == 5, over >= 10, (over == 1) | (over == 2), in_bass & rubs
    above = midi - slices.bass[slices.start]
    with_bass = (midi[slices.first_note] == slices.bass)[slices.start] & (above > 0)
    then = voices.departure[voices.after]
    return (
        foreign.mean(),
        shares(np.select(tests, range(6), 6), 7),
        mean(foreign[slices.last_note[chords.start]]),
        mean(out == 1),
        mean(_DISSONANT[above[with_bass] % 12]),
        [kind.sum() / len(slices) for kind in kinds],
        mean(np.isin(voices.arrival, (-1, -2)) & np.isin(voices.departure, (-3, -4)) & np.isin(then, (1, 2))),
    )


def _in_steps(semitones: Array) -> Array:
    """Intervals in scale steps, so that an answer in another key or mode still matches."""
    return np.rint(semitones * 7 / 12 + 0.01 * np.sign(semitones)).astype(np.int64)


def _motifs(a: Analysis, size: int) -> tuple[Array, Array]:
    """The first note and the fingerprint of every run of `size` intervals in one voice, in order of time."""
    order = a.voices.order
    prints = ngram_hashes(_in_steps(np.diff(a.score.midi[order])), size)
    first = order[: len(prints)]
    whole = a.voices.head[first] == a.voices.head[order[size:]]
    by_time = np.argsort(first[whole])
    return first[whole][by_time], prints[whole][by_time]


_ECHOES = [
    ("doubled", "sounds in another voice at the same time"), ("repeated", "repeats at the same pitch"),
    ("sequence", "comes back a little higher or lower, as in a sequence"),
    ("at_fifth", "is answered at the fourth or fifth"), ("at_octave", "is answered at the octave"),
    ("far", "is answered at another wide interval"),
]  # fmt: skip


@feature(
    *each("motif_{}", "Share of the five-note motifs whose shape soon {}.", _ECHOES),
    *each("theme_{}", "Share of the nine-note themes whose shape soon {}.", _ECHOES),
    ("entries_imitate", "share", "Share of the voices entering that begin as another lately did, at another pitch."),
    category="imitation",
)
def imitation(a: Analysis) -> Any:
    start, midi = a.slices.start, a.score.midi
    values = []
    for size, memory in ((8, 120), (4, 40)):
        note, prints = _motifs(a, size)
        earlier = earlier_match(prints)
        delay, distance = start[note] - start[note[earlier]], np.abs(midi[note] - midi[note[earlier]])
        tests = [delay == 0, distance == 0, distance <= 4, np.isin(distance % 12, (5, 7)), distance % 12 == 0]
        kind = np.where((earlier < 0) | (delay > memory), 6, np.select(tests, range(5), 5))
        values.append(shares(kind, 7)[:6])
    return *values[::-1], mean(np.isin(kind, (3, 4, 5))[a.voices.before[note] < 0])


@feature(
    ("opening_solo", "notes", "How many notes the first voice has alone, counting up to 40."),
    ("staggered_entries", "voices", "How many voices enter one after another at the opening."),
    ("subject_answered", "yes/no", "The second voice enters with the opening's shape."),
    ("answer_at_fifth", "yes/no", "The opening's shape first returns a fourth or fifth away."),
    ("subject_entries", "per 100 attacks", "How often the opening's shape comes back in any voice."),
    ("subject_pitches", "pitches", "On how many different pitches the opening's shape comes back."),
    ("subject_spread", "share", "Share of the piece's eighths in which the opening's shape is heard."),
    category="imitation",
)
def subject(a: Analysis) -> Any:
    slices, midi = a.slices, a.score.midi
    thickest = np.maximum.accumulate(slices.size[:200])
    solo = int((thickest == 1).sum())
    entries = run_starts(thickest)
    staggered = int(((np.diff(thickest[entries]) == 1) & (np.diff(entries) >= 2)).sum()) * bool(solo)
    # A tonal answer alters the subject's first intervals, so the shape is sought from its second and third notes too.
    note, prints = _motifs(a, 5)
    opening = a.voices.head[note] == a.voices.head[slices.last_note[0]]
    returns = note[:0]
    for head in np.flatnonzero(opening)[:4].tolist():
        found = note[(prints == prints[head]) & (slices.start[note] > slices.start[note[head]])]
        if len(found) >= len(returns):
            returns, distance = found, (midi[found] - midi[note[head]])
    elsewhere = returns[distance != 0] if len(returns) else returns
    answer = distance[distance != 0][0] if len(elsewhere) else 0
    return (
        min(solo, 40),
        staggered,
        solo > 1 and bool((np.abs(slices.start[elsewhere] - solo) <= 10).any()),
        answer % 12 in (5, 7),
        100 * len(returns) / len(slices),
        len(np.unique(midi[returns])),
        len(np.unique(8 * slices.start[returns] // len(slices))) / 8,
    )
