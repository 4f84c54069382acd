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

_COLUMNS = ("onset", "duration", "midi", "part", "fifths", "velocity", "bend", "ficta")
CATALOGUE_RECORDS = ("title", "composer", "genre", "opus", "number", "movement", "catalogue", "attribution", "part_of")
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
    """A piece holds its sounding notes as read-only NumPy columns, ordered by onset and then pitch.

    `read` makes one, and `len` counts its notes. All times are whole ticks, so they are exact.

    Attributes:
        resolution: Ticks in a quarter note.
        length: Ticks in the whole piece.
        onset: The tick at which each note begins.
        duration: Each note's length in ticks.
        end: The tick at which each note ends.
        midi: Each note's pitch as a MIDI number; middle C is 60.
        part: Each note's index into `parts`.
        parts: The players' parts, each with its `name`, `instruments` and `staves`.
        fifths: Each note's spelling as a place on the line of fifths (F -1, C 0, G 1), or None if the format has none.
        velocity: Each note's MIDI velocity, or None if the format has none.
        bend: Semitones by which each note is bent as it begins, or None if none is.
        ficta: Semitones by which an editor's accidental alters each note, or None if none does.
        notated: True for a score, whose bars and note values can be taken at their word; false for MIDI.
        bar_onsets: The tick at which each bar begins.
        bar_numbers: Each bar's number.
        meters: The time signatures, each with its `onset`, `numerator` and `denominator`.
        mensurations: The mensuration signs of early music, each as its onset, its part and a sign such as `C|`.
        tempos: Each tempo as its onset and quarter notes a minute.
        dynamics: A score's dynamic marks, each as its onset and a MIDI velocity.
        key_signatures: Each as its onset and number of sharps (negative for flats). For display only.
        pedal: Ticks at which the sustaining pedal goes down and up, in turn.
        drum_onsets: Ticks of the strokes on unpitched percussion.
        lyrics: The sung syllables, ordered by part, verse and onset.
        header: What the file says of itself: its `format`, `title`, `composer` and so on. For display only.

    Example:
        >>> piece = stilo.read("examples/bach-prelude.mid")
        >>> piece.midi[:3].tolist(), (piece.onset[:3] / piece.resolution).tolist()
        ([60, 64, 67], [0.0, 0.25, 0.5])
    """

    resolution: int
    length: int
    onset: Array
    duration: Array
    midi: Array
    part: Array
    parts: tuple[Part, ...]
    fifths: Array | None = None
    velocity: Array | None = None
    bend: Array | None = None
    ficta: Array | None = field(default=None, kw_only=True)
    notated: bool = True
    bar_onsets: Array = field(default_factory=_no_ticks)
    bar_numbers: Array = field(default_factory=_no_ticks)
    meters: tuple[Meter, ...] = ()
    mensurations: tuple[tuple[int, int, str], ...] = field(default=(), kw_only=True)
    tempos: tuple[tuple[int, float], ...] = ()
    dynamics: tuple[tuple[int, int], ...] = ()
    key_signatures: tuple[tuple[int, int], ...] = ()
    pedal: Array = field(default_factory=_no_ticks)
    drum_onsets: Array = field(default_factory=_no_ticks)
    lyrics: tuple[Syllable, ...] = ()
    header: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        later, higher = self.onset[1:] - self.onset[:-1], self.midi[1:] > self.midi[:-1]
        in_order = (later + higher > 0).all() and (later >= 0).all()
        order = np.arange(len(self)) if in_order else np.lexsort((self.part, self.duration, self.midi, self.onset))
        for name, column in self._columns(order).items():
            object.__setattr__(self, name, column)
        for member in fields(self):
            if isinstance(value := getattr(self, member.name), np.ndarray):
                value.setflags(write=False)

    def _columns(self, rows: Array) -> dict[str, Any]:
        return {name: column[rows] for name in _COLUMNS if (column := getattr(self, name)) is not None}

    def __deepcopy__(self, _: Any) -> Piece:
        return self

    def __len__(self) -> int:
        return len(self.onset)

    def __repr__(self) -> str:
        parts = "1 part" if len(self.parts) == 1 else f"{len(self.parts)} parts"
        return f"<Piece: {len(self)} notes, {parts}, {self.length / self.resolution:g} quarter notes>"

    @property
    def end(self) -> Array:
        return self.onset + self.duration

    def words(self, part: int | None = None) -> str:
        r"""Give the text that a part sings.

        Args:
            part: An index into `parts`. By default the part with the most syllables.

        Returns:
            A line for each verse. It is empty if nothing is sung.

        Example:
            >>> stilo.read(b"X:1\nK:C\nCDE FGAB|\nw:Ky-ri-e e-le-i-son\n").words()
            'Kyrie eleison'
        """
        if part is None and self.lyrics:
            part = Counter(syllable.part for syllable in self.lyrics).most_common(1)[0][0]
        verses = groupby((s for s in self.lyrics if s.part == part), key=lambda syllable: syllable.verse)
        return "\n".join("".join(s.text + " " * (not s.joined) for s in verse).rstrip() for _, verse in verses)

    def select(self, rows: Array) -> Piece:
        """Keep only some of the notes.

        Args:
            rows: A truth value for each note, or the indices of those to keep.

        Returns:
            A new piece with the same length, bars, parts and marks.

        Example:
            >>> piece = stilo.read("examples/chopin-prelude.musicxml")
            >>> int(piece.select(piece.midi >= 60).midi.min())
            61
        """
        return replace(self, **self._columns(rows))

    def without_ficta(self) -> Piece:
        r"""Take back the accidentals that an editor has added.

        Returns:
            The piece with the pitches of its source.

        Example:
            >>> piece = stilo.read(b"**kern\n1g\n1f#i\n1g\n*-\n!!!RDF**kern: i = editorial accidental\n")
            >>> piece.midi.tolist(), piece.without_ficta().midi.tolist()
            ([67, 66, 67], [67, 65, 67])
        """
        if self.ficta is None or self.fifths is None:
            return self
        return replace(self, midi=self.midi - self.ficta, fifths=self.fifths - 7 * self.ficta, ficta=None)

    def _tempo_map(self) -> tuple[Array, Array, Array]:
        """For each stretch in one tempo: its first tick, its first second, and its seconds per tick."""
        changes = {0: DEFAULT_TEMPO} | dict(self.tempos)
        ticks = np.array(list(changes), dtype=float)
        pace = 60 / np.array(list(changes.values())) / self.resolution
        return ticks, np.concatenate(([0], np.cumsum(np.diff(ticks) * pace[:-1]))), pace

    def seconds(self, ticks: Array) -> Array:
        """Turn ticks into seconds, through every change of tempo.

        Until the file states a tempo, there are 120 quarter notes a minute.

        Args:
            ticks: An array of times from the start of the piece, none of them negative.

        Returns:
            The same times in seconds.

        Example:
            >>> piece = stilo.read("examples/victimae-paschali.krn")
            >>> piece.seconds(piece.onset[:3]).tolist()
            [0.0, 0.5, 1.0]
        """
        starts, seconds, pace = self._tempo_map()
        stretch = np.searchsorted(starts, ticks, side="right") - 1
        return seconds[stretch] + (ticks - starts[stretch]) * pace[stretch]

    def ticks(self, seconds: Array) -> Array:
        """Turn seconds into ticks, through every change of tempo.

        Args:
            seconds: An array of times from the start of the piece, none of them negative.

        Returns:
            The nearest whole tick to each.

        Example:
            >>> import numpy as np
            >>> stilo.read("examples/bach-prelude.mid").ticks(np.array([0, 10])).tolist()
            [0, 5760]
        """
        starts, times, pace = self._tempo_map()
        stretch = np.searchsorted(times, seconds, side="right") - 1
        return np.rint(starts[stretch] + (seconds - times[stretch]) / pace[stretch]).astype(np.int64)

    def excerpt(self, start: int, stop: int) -> Piece:
        """Cut out the notes that begin between two ticks.

        Args:
            start: The first tick. A note that began earlier is left out, even if it still sounds.
            stop: The tick at which the excerpt ends, and any note that still sounds is cut off.

        Returns:
            A new piece whose time counts from `start`, with the meter, tempo and other marks that are in force.

        Example:
            >>> piece = stilo.read("examples/bach-prelude.mid")
            >>> piece.excerpt(0, 4 * piece.resolution)
            <Piece: 16 notes, 1 part, 4 quarter notes>
        """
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

        signs = {(max(at - start, 0), part): sign for at, part, sign in self.mensurations if at < stop}
        return replace(
            self,
            **columns,
            length=max(stop - start, 0),
            bar_onsets=np.maximum(self.bar_onsets[bars] - start, 0),
            bar_numbers=self.bar_numbers[bars],
            meters=tuple(Meter(*meter) for meter in in_force(self.meters)),
            mensurations=tuple((*place, sign) for place, sign in sorted(signs.items())),
            tempos=tuple(in_force(self.tempos)),
            dynamics=tuple(in_force(self.dynamics)),
            key_signatures=tuple(in_force(self.key_signatures)),
            pedal=np.clip(self.pedal, start, max(start, stop)) - start,
            drum_onsets=self.drum_onsets[(self.drum_onsets >= start) & (self.drum_onsets < stop)] - start,
            lyrics=tuple(s._replace(onset=s.onset - start) for s in self.lyrics if start <= s.onset < stop),
        )
