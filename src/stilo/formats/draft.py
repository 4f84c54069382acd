"""What a reader collects on its way through a file, and how that becomes a `Piece`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import gcd, lcm
from typing import Any, Generic, TypeVar

import numpy as np

from stilo import limits
from stilo.formats import lyrics, sounding
from stilo.instruments import in_family
from stilo.piece import CATALOGUE_RECORDS, Meter, Part, Piece

T = TypeVar("T")
Exact = int | Fraction
Time = TypeVar("Time", int, Exact)

VELOCITIES = {"pppp": 10, "ppp": 16, "pp": 33, "p": 49, "mp": 64, "mf": 80, "f": 96, "ff": 112, "fff": 126, "ffff": 127}
_MARKS = ("bars", "meters", "tempos", "dynamics", "key_signatures")


def common_resolution(lengths: Iterable[Exact]) -> int:
    """The fewest ticks to a quarter note that make every one of these lengths whole."""
    resolution = 1
    for length in lengths:
        resolution = lcm(resolution, length.denominator)
        limits.check(resolution, limits.RESOLUTION, "subdivisions of a quarter note")
    return resolution


def changes(values: dict[int, T]) -> list[tuple[int, T]]:
    """The entries in order of time, without those that restate the one before."""
    ordered = sorted(values.items())
    return [entry for index, entry in enumerate(ordered) if index == 0 or entry[1] != ordered[index - 1][1]]


@dataclass(kw_only=True)
class _Collected(Generic[Time]):
    notes: list[tuple[Time, Time, int, int, int, int]] = field(default_factory=list)
    """Onset, duration, MIDI number, place on the line of fifths, part, and the flags of `sounding`."""
    drum_onsets: list[Time] = field(default_factory=list)
    syllables: list[tuple[Time, int, int, str]] = field(default_factory=list)
    """Onset, part, verse and text. A hyphen at either end says that the word goes on there."""
    later_endings: list[Time] = field(default_factory=list)
    """Where a second or later ending starts."""
    bars: dict[Time, int | None] = field(default_factory=dict)
    """Onset and written number."""
    meters: dict[Time, tuple[int, Fraction]] = field(default_factory=dict)
    tempos: dict[Time, float] = field(default_factory=dict)
    dynamics: dict[Time, int] = field(default_factory=dict)
    key_signatures: dict[Time, int] = field(default_factory=dict)
    header: dict[str, Any] = field(default_factory=dict)


@dataclass
class Draft(_Collected[int]):
    """With times in ticks, `resolution` to the quarter note."""

    resolution: int
    length: int = 0
    mensurations: dict[tuple[int, int], str] = field(default_factory=dict)
    """By onset and part."""

    def finish(self, parts: Sequence[Part], **replacements: Any) -> Piece:
        limits.check(len(self.notes), limits.NOTES, "notes")
        self.length = max([self.length, *(note[0] + note[1] for note in self.notes)])
        limits.check(self.length // self.resolution, limits.QUARTERS, "quarter notes")
        bar_onsets = sorted(onset for onset in self.bars if onset < self.length)
        limits.check(len(bar_onsets), limits.BARS, "bars")
        table, kept = sounding.without_alternatives(np.array(self.notes, dtype=np.int64).reshape(-1, 6), parts)
        table = sounding.merge_ties(table, bar_onsets, set(self.later_endings))
        strokes = sounding.strokes(table, list(kept.values()))
        counts = Counter(syllable[1] for syllable in self.syllables)
        singers = {
            old: new
            for new, (old, part) in enumerate(kept.items())
            if counts[old]
            and (
                in_family(part.instruments, "voice")
                or counts[old] >= lyrics.SUNG_SHARE * len(np.unique(table[table[:, 4] == new, 0]))
            )
        }
        records = {
            key: " ".join(value.split()) if isinstance(value, str) else value for key, value in self.header.items()
        }
        ficta = np.sign(table[~strokes, 5] & sounding.RAISED) - np.sign(table[~strokes, 5] & sounding.LOWERED)
        place = {old: new for new, old in enumerate(kept)}
        members: dict[str, Any] = {
            "resolution": self.resolution,
            "length": self.length,
            **dict(zip(("onset", "duration", "midi", "fifths", "part"), table[~strokes].T, strict=False)),
            "parts": tuple(kept.values()),
            "ficta": ficta if ficta.any() else None,
            "mensurations": tuple(
                (at, place[part], sign) for (at, part), sign in sorted(self.mensurations.items()) if part in place
            ),
            "bar_onsets": np.array(bar_onsets, dtype=np.int64),
            "bar_numbers": np.array(self._bar_numbers(bar_onsets), dtype=np.int64),
            "meters": tuple(Meter(onset, *signature) for onset, signature in changes(self.meters)),
            "tempos": tuple(changes(self.tempos)),
            "dynamics": tuple(changes(self.dynamics)),
            "key_signatures": tuple(changes(self.key_signatures)),
            "drum_onsets": np.sort(np.append(np.array(self.drum_onsets, dtype=np.int64), table[strokes, 0])),
            "lyrics": lyrics.underlay(
                (at, singers[part], *rest) for at, part, *rest in self.syllables if part in singers
            ),
            "header": dict.fromkeys(("format", *CATALOGUE_RECORDS), "") | records,
        }
        return Piece(**members | replacements)

    def _bar_numbers(self, onsets: list[int]) -> list[int]:
        """Written numbers where there are any: an unnumbered barline, such as a repeat sign, starts no new number."""
        written = [self.bars[onset] for onset in onsets]
        first = next((number for number in written if number is not None), None)
        if first is None:
            return list(range(1, len(onsets) + 1))
        numbers, current = [], first - 1
        for number in written:
            current = current if number is None else number
            numbers.append(current)
        return numbers


@dataclass
class ExactDraft(_Collected[Exact]):
    """For a reader that cannot tell its resolution beforehand: times may be fractions of a tick."""

    QUARTER = 2**10 * 3**2 * 5 * 7
    """Ticks to a quarter note. Usual note values are whole at this size, and whole numbers add up much faster."""

    length: Exact = 0

    @classmethod
    def ticks(cls, quarters: Exact) -> Exact:
        return whole_if_possible(quarters * cls.QUARTER)

    def check_time(self, time: Exact) -> None:
        """For a reader to call as it goes, so that a file past a limit is not read to its end."""
        limits.check(time // self.QUARTER, limits.QUARTERS, "quarter notes")
        limits.check(time.denominator, limits.RESOLUTION, "subdivisions of a quarter note")
        limits.check(len(self.notes), limits.NOTES, "notes")

    def finish(self, parts: Sequence[Part]) -> Piece:
        """At the coarsest resolution that keeps every time whole."""
        marks = {name: getattr(self, name) for name in _MARKS}
        times = {self.length, *self.drum_onsets, *self.later_endings}.union(
            *marks.values(), *([row[column] for row in self.notes] for column in (0, 1)), [s[0] for s in self.syllables]
        )
        finer = common_resolution(times)
        step = gcd(self.QUARTER * finer, *(int(time * finer) for time in times))
        limits.check(self.QUARTER * finer // step, limits.RESOLUTION, "subdivisions of a quarter note")
        ticks = {time: int(time * finer) // step for time in times}
        moved: dict[str, Any] = {
            name: {ticks[time]: value for time, value in found.items()} for name, found in marks.items()
        }
        return replace(
            Draft(self.QUARTER * finer // step, ticks[self.length], header=self.header, **moved),
            notes=[(ticks[at], ticks[length], a, b, c, d) for at, length, a, b, c, d in self.notes],
            drum_onsets=[ticks[time] for time in self.drum_onsets],
            syllables=[(ticks[at], part, verse, text) for at, part, verse, text in self.syllables],
            later_endings=[ticks[time] for time in self.later_endings],
        ).finish(parts)


def whole_if_possible(time: Exact) -> Exact:
    return time.numerator if time.denominator == 1 else time
