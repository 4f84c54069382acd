"""The one value that every format ends in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stilo.display import Displayable

Array = NDArray[Any]

DEFAULT_TEMPO = 120.0
"""Quarter notes a minute where a file states none, as the MIDI standard has it."""

_COLUMNS = ("onset", "duration", "midi", "part", "fifths", "velocity", "bend")
CATALOGUE_RECORDS = ("title", "composer", "genre", "opus", "number", "movement", "catalogue", "attribution")
"""What every header has, as text that is empty where the file says nothing."""


@dataclass(frozen=True)
class Part:
    """A player's part. `name` is free text for display; analysis sees only `instruments` and `staves`."""

    name: str = ""
    instruments: tuple[str, ...] = ()
    staves: int = 1
    track: int | None = None
    channel: int | None = None
    program: int | None = None


class Meter(NamedTuple):
    """A time signature and the tick from which it holds."""

    onset: int
    numerator: int
    denominator: Fraction

    @property
    def quarters(self) -> Fraction:
        """The length of a full bar."""
        return 4 * self.numerator / self.denominator

    @property
    def compound(self) -> bool:
        return self.numerator > 3 and self.numerator % 3 == 0

    @property
    def beats(self) -> int:
        """Beats in a bar: 6/8 has two."""
        return self.numerator // 3 if self.compound else self.numerator

    @property
    def regular(self) -> bool:
        """Whether the bar divides into twos and threes alone; 5/4 and 7/8 do not."""
        return self.numerator > 0 and 6 ** self.numerator.bit_length() % self.numerator == 0

    def __str__(self) -> str:
        return f"{self.numerator}/{str(self.denominator).replace('/', '%')}"


class Syllable(NamedTuple):
    """What is sung to one note."""

    onset: int
    part: int
    verse: int
    """Counted from 1."""
    text: str
    joined: bool
    """Whether the word goes on in the next syllable."""


def _no_ticks() -> Array:
    return np.zeros(0, dtype=np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Piece(Displayable):
    """Sounding notes as read-only columns, ordered by onset and then pitch.

    All times are whole ticks, `resolution` to the quarter note, so they are exact.
    """

    resolution: int
    length: int
    onset: Array
    duration: Array
    midi: Array
    part: Array
    """Each note's index into `parts`."""
    parts: tuple[Part, ...]
    fifths: Array | None = None
    """Each note's spelling as a place on the line of fifths, where the format spells."""
    velocity: Array | None = None
    bend: Array | None = None
    """Semitones by which each note is bent as it begins, where any is."""
    notated: bool = True
    """True for a score, whose bars and note values can be taken at their word; false for MIDI."""
    bar_onsets: Array = field(default_factory=_no_ticks)
    bar_numbers: Array = field(default_factory=_no_ticks)
    meters: tuple[Meter, ...] = ()
    tempos: tuple[tuple[int, float], ...] = ()
    """Onset and quarter notes a minute."""
    dynamics: tuple[tuple[int, int], ...] = ()
    """A score's dynamic marks, each as its onset and a MIDI velocity."""
    key_signatures: tuple[tuple[int, int], ...] = ()
    """Onset and number of sharps (negative for flats). For display only."""
    pedal: Array = field(default_factory=_no_ticks)
    """Ticks at which the sustaining pedal goes down and up, in turn."""
    drum_onsets: Array = field(default_factory=_no_ticks)
    """Strokes on unpitched percussion."""
    lyrics: tuple[Syllable, ...] = ()
    """The sung syllables, ordered by part, verse and onset."""
    header: Mapping[str, Any] = field(default_factory=dict)
    """What the file says of itself: its format and the `CATALOGUE_RECORDS`. For display only."""

    def __post_init__(self) -> None:
        order = np.lexsort((self.part, self.duration, self.midi, self.onset))
        for name, column in self._columns(order).items():
            object.__setattr__(self, name, column)
        for member in fields(self):
            if isinstance(value := getattr(self, member.name), np.ndarray):
                value.setflags(write=False)

    def _columns(self, rows: Array) -> dict[str, Any]:
        return {name: column[rows] for name in _COLUMNS if (column := getattr(self, name)) is not None}

    def __len__(self) -> int:
        return len(self.onset)

    def __repr__(self) -> str:
        return f"<Piece: {len(self)} notes, {len(self.parts)} parts, {self.length / self.resolution:g} quarter notes>"

    @property
    def end(self) -> Array:
        return self.onset + self.duration

    def words(self, part: int | None = None) -> str:
        """The text that a part sings, a line for each verse. By default it is the part with the most syllables."""
        if part is None and self.lyrics:
            part = Counter(syllable.part for syllable in self.lyrics).most_common(1)[0][0]
        verses = groupby((s for s in self.lyrics if s.part == part), key=lambda syllable: syllable.verse)
        return "\n".join("".join(s.text + " " * (not s.joined) for s in verse).rstrip() for _, verse in verses)

    def select(self, rows: Array) -> Piece:
        """The same piece with only these notes."""
        return replace(self, **self._columns(rows))

    def _tempo_map(self) -> tuple[Array, Array, Array]:
        """For each stretch in one tempo: its first tick, its first second, and its seconds per tick."""
        changes = {0: DEFAULT_TEMPO} | dict(self.tempos)
        ticks = np.array(list(changes), dtype=float)
        pace = 60 / np.array(list(changes.values())) / self.resolution
        return ticks, np.concatenate(([0], np.cumsum(np.diff(ticks) * pace[:-1]))), pace

    def seconds(self, ticks: Array) -> Array:
        starts, seconds, pace = self._tempo_map()
        stretch = np.searchsorted(starts, ticks, side="right") - 1
        return seconds[stretch] + (ticks - starts[stretch]) * pace[stretch]

    def ticks(self, seconds: Array) -> Array:
        starts, times, pace = self._tempo_map()
        stretch = np.searchsorted(times, seconds, side="right") - 1
        return np.rint(starts[stretch] + (seconds - times[stretch]) / pace[stretch]).astype(np.int64)

    def excerpt(self, start: int, stop: int) -> Piece:
        """The notes that begin between two ticks, cut off at the second, with time counted from the first."""
        stop = min(stop, self.length)
        columns = self._columns((self.onset >= start) & (self.onset < stop))
        columns["duration"] = np.minimum(columns["duration"], stop - columns["onset"])
        columns["onset"] = columns["onset"] - start
        first_bar = max(int(np.searchsorted(self.bar_onsets, start, side="right")) - 1, 0)
        bars = slice(first_bar, int(np.searchsorted(self.bar_onsets, stop)))

        def in_force(changes: tuple[Any, ...]) -> list[tuple[Any, ...]]:
            return list(
                {max(at - start, 0): (max(at - start, 0), *rest) for at, *rest in changes if at < stop}.values()
            )

        return replace(
            self,
            **columns,
            length=max(stop - start, 0),
            bar_onsets=np.maximum(self.bar_onsets[bars] - start, 0),
            bar_numbers=self.bar_numbers[bars],
            meters=tuple(Meter(*meter) for meter in in_force(self.meters)),
            tempos=tuple(in_force(self.tempos)),
            dynamics=tuple(in_force(self.dynamics)),
            key_signatures=tuple(in_force(self.key_signatures)),
            pedal=np.clip(self.pedal, start, max(start, stop)) - start,
            drum_onsets=self.drum_onsets[(self.drum_onsets >= start) & (self.drum_onsets < stop)] - start,
            lyrics=tuple(s._replace(onset=s.onset - start) for s in self.lyrics if start <= s.onset < stop),
        )
