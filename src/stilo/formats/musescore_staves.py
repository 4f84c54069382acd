"""The music of one MuseScore staff. Pitches are stored as they sound, but for octave lines."""

import re
from bisect import bisect
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, lru_cache

from lxml.etree import strip_elements

from stilo import limits
from stilo.errors import ReadError
from stilo.formats.draft import VELOCITIES, Exact, ExactDraft, whole_if_possible
from stilo.formats.lyrics import hyphenated
from stilo.formats.sounding import DRUM, TABLATURE, TIE_IN, TIE_OUT, ficta
from stilo.formats.xml_files import Element, children
from stilo.pitch import transposed

_VALUES = {
    "long": "4/1", "breve": "2/1", "whole": "1/1", "half": "1/2", "quarter": "1/4", "eighth": "1/8", "32nd": "1/32",
    **{f"{value}th": f"1/{value}" for value in (16, 64, 128, 256, 512, 1024)},
}  # fmt: skip
_GRACES = frozenset(
    ("acciaccatura", "appoggiatura", "grace4", "grace16", "grace32", "grace8after", "grace16after", "grace32after")
)
_OCTAVES = {"8va": 12, "8vb": -12, "15ma": 24, "15mb": -24, "22ma": 36, "22mb": -36}
_APPEARANCE = (
    "eid", "StemDirection", "Articulation", "BeamMode", "Beam", "Stem", "offset", "Harmony", "BarLine",
    "Clef", "StaffText", "Expression", "LayoutBreak", "FiguredBass", "visible",
)  # fmt: skip
"""The commonest of the many elements that change no note. libxml2 takes them out faster than Python passes them."""


def plain_text(element: Element | None) -> str:
    """Without its styles, and without the names of musical symbols."""
    if element is None:
        return ""
    inner = ("" if child.tag == "sym" else plain_text(child) for child in children(element))
    tails = ((child.tail or "") for child in children(element))
    return (element.text or "") + "".join(map("".join, zip(inner, tails, strict=True)))


@lru_cache(maxsize=4096)
def _whole(text: str | None) -> int:
    if not re.fullmatch(r"\s*-?\d{1,9}\s*", text or ""):
        raise ReadError(f"expected a whole number but found {(text or '')[:30]!r}")
    return int(text or "")


def _ratio(element: Element, above: str, below: str) -> Fraction:
    terms = _whole(element.findtext(above, "1")), _whole(element.findtext(below, "1"))
    if min(terms) < 1:
        raise ReadError(f"<{element.tag}> has the impossible ratio {terms[0]}:{terms[1]}")
    return Fraction(*terms)


@lru_cache(maxsize=4096)
def _ticks(wholes: str | None, dots: str | None = None, scale: tuple[int, int] = (1, 1)) -> Exact:
    """Of a note value, or a fraction of a whole note."""
    if not (match := re.fullmatch(r"(-?\d{1,9})(?:/([1-9]\d{0,8}))?", _VALUES.get(wholes or "", wholes or ""))):
        raise ReadError(f"{(wholes or '')[:30]!r} is no length")
    dotted = 2 - Fraction(1, 2 ** min(abs(_whole(dots or "0")), 8))
    return ExactDraft.ticks(4 * Fraction(int(match[1]), int(match[2] or 1)) * dotted * Fraction(*scale))


@lru_cache(maxsize=4096)
def _pitch(key: str | None, tonal_class: str | None) -> tuple[int, int]:
    """The MIDI number and the place on the line of fifths, on which MuseScore counts C as 14."""
    midi, simplest = transposed((0, 0), _whole(key))
    fifths = simplest if tonal_class is None else _whole(tonal_class) - 14
    return midi, fifths if (fifths - simplest) % 12 == 0 and abs(fifths) < 27 else simplest


class Score:
    """What the staves share. The first one lays out the bars for all."""

    def __init__(self, draft: ExactDraft, element: Element) -> None:
        self.draft, self.element = draft, element
        self.division = max(_whole(element.findtext("Division", "480")), 1)
        self.bar_onsets: list[Exact] = [0]
        """With the end of the last bar."""
        self.bar_length: Exact = 4 * draft.QUARTER
        self.bar_number = 0

    @cached_property
    def ties(self) -> set[str | None]:
        """In version 2, only its number tells the end of a tie from that of a glissando."""
        return {tie.get("id") for tie in self.element.iter("Tie")}

    def add_bar(self, measure: Element) -> None:
        start, counted = self.bar_onsets[-1], measure.findtext("irregular", "0") == "0"
        length = _ticks(measure.get("len")) if measure.get("len") else self.bar_length
        if length <= 0:
            raise ReadError("the bar has no length")
        self.bar_number += counted + _whole(measure.findtext("noOffset", "0"))
        self.draft.bars[start] = self.bar_number
        self.draft.length = whole_if_possible(start + length)
        self.bar_onsets.append(self.draft.length)


class StaffReader:
    def __init__(self, score: Score, part: int, group: str) -> None:
        self.score, self.draft, self.part = score, score.draft, part
        self.flags = {"percussion": DRUM, "tablature": TABLATURE}.get(group, 0)
        self.bar = self.sharps = 0
        self.now: Exact = 0
        self.stretch = Fraction(1)
        """The staff's own meter against the score's, as 3/2 for 12/8 against 4/4."""
        self.tuplets: list[Fraction] = []
        self.scale = (1, 1)
        self.numbered_tuplets: dict[str | None, Fraction] = {}
        self.octave_lines: dict[object, tuple[Exact, int, Exact, int]] = {}
        """Where each starts, the bar and the place in it at which it ends, and its semitones."""
        self.repeats: dict[int, int] = {}
        """For a bar with a repeat sign, how many bars back its music lies."""

    def read(self, staff: Element) -> None:
        first_note, onsets = len(self.draft.notes), self.score.bar_onsets
        strip_elements(staff, *_APPEARANCE)
        for measure in staff.iterfind("Measure"):
            # A rest of several bars is stored beside the bars that it stands for.
            if next(measure.iterchildren("multiMeasureRest"), None) is not None:
                continue
            self.now = onsets[self.bar]
            self._walk(children(measure))
            try:
                if self.bar + 1 == len(onsets):
                    self.score.add_bar(measure)
                self.draft.check_time(self.now)
            except ReadError as error:
                raise ReadError(f"line {measure.sourceline}: {error}") from None
            self.bar += 1
        if self.repeats:
            self._write_out_repeats(first_note)
        if self.octave_lines:
            self._shift_octaves(first_note)

    def _walk(self, elements: Iterable[Element]) -> None:
        for element in elements:
            tag = element.tag
            if tag == "voice":
                self.now = self.score.bar_onsets[self.bar]
                if self.tuplets:
                    self.tuplets.clear()
                    self._rescale()
                self._walk(children(element))
            else:
                try:
                    if tag == "Chord" or tag == "Rest":
                        self._chord(element)
                    else:
                        self._mark(element, tag)
                except ReadError as error:
                    raise ReadError(f"line {element.sourceline}, bar {self.bar + 1}: {error}") from None

    def _rescale(self) -> None:
        self.scale = ((self.tuplets[-1] if self.tuplets else 1) / self.stretch).as_integer_ratio()

    def _chord(self, element: Element) -> None:
        value = dots = exact = None
        notes, scale, small, grace = [], self.scale, False, False
        for child in children(element):
            tag = child.tag
            if tag == "Note":
                notes.append(child)
            elif tag == "durationType":
                value = child.text
            elif tag == "dots":
                dots = child.text
            elif tag == "duration":  # Of a whole-bar rest, and of each half of a tremolo between two chords.
                exact = child.text or f"{child.get('z')}/{child.get('n')}"
            elif tag == "Lyrics":
                text = hyphenated(plain_text(child.find("text")), child.findtext("syllabic"))
                self.draft.syllables.append((self.now, self.part, _whole(child.findtext("no", "0")) + 1, text))
            elif tag == "small":
                small = child.text != "0"
            elif tag == "Tuplet":
                scale = (self.numbered_tuplets.get(child.text, 1) / self.stretch).as_integer_ratio()
            elif tag in _GRACES:
                grace = True
        if grace:
            return
        if exact is None and value == "measure":
            length = self.score.bar_length
        else:
            length = _ticks(value, dots, scale) if exact is None else _ticks(exact, None, scale)
        if length <= 0:
            raise ReadError("a note or rest has no length")
        for note in notes:
            self._note(note, length, small)
        self.now += length

    def _note(self, element: Element, length: Exact, small: bool) -> None:
        key = tonal_class = None
        flags, played, editorial = self.flags, True, False
        for child in children(element):
            tag = child.tag
            if tag == "pitch":
                key = child.text
            elif tag == "tpc":
                tonal_class = child.text
            elif tag == "Spanner":
                if child.get("type") == "Tie":
                    back = child.find("prev")
                    flags |= TIE_OUT if back is None else TIE_IN * (back.find("location/grace") is None)
            elif tag == "Tie":
                flags |= TIE_OUT
            elif tag == "endSpanner":
                flags |= TIE_IN * (child.get("id") in self.score.ties)
            elif tag == "Accidental":
                editorial = child.findtext("bracket") == "2"  # Square brackets. Round ones only remind.
            elif tag == "play":
                played = child.text != "0"
            elif tag == "small" or tag == "fixed":  # A fixed note is a slash that only marks the beat.
                small = small or child.text != "0"
        # A note of full size that is not played is real: hidden notes play its ornament in its place.
        if small and not played:
            return
        midi, fifths = _pitch(key, tonal_class)
        flags |= ficta(fifths, self.sharps) if editorial else 0
        self.draft.notes.append((self.now, length, midi, fifths, self.part, flags))

    def _mark(self, element: Element, tag: str) -> None:
        draft, start = self.draft, self.score.bar_onsets[self.bar]
        if tag == "location":
            self.now = max(self.now + _ticks(element.findtext("fractions", "0")), 0)
        elif tag == "Spanner":
            if (
                element.get("type") in ("Ottava", "Volta")
                and (line := element.find(element.get("type", ""))) is not None
            ):
                self._line(line, element.find("next/location"))
        elif tag == "Dynamic":
            if velocity := VELOCITIES.get(element.findtext("subtype", "")):
                draft.dynamics[self.now] = velocity
        elif tag == "Tuplet":
            self._open_tuplet(element)
        elif tag == "endTuplet":
            del self.tuplets[-1:]
            self._rescale()
        elif tag == "tick":
            self.now = draft.ticks(Fraction(_whole(element.text), self.score.division))
            if self.now < 0:
                raise ReadError("the file is corrupt: it places music before the start")
        elif tag == "move":
            self.now = start + max(_ticks(element.text), 0)
        elif tag in ("Ottava", "Volta"):
            self._line(element, None)
        elif tag == "endSpanner" and (opened := self.octave_lines.get(element.get("id", ""))):
            self.octave_lines[element.get("id")] = (opened[0], self.bar, self.now - start, opened[3])
        elif tag == "Tempo":
            if re.fullmatch(r"\d{1,3}(\.\d+)?", per_second := element.findtext("tempo", "")) and float(per_second):
                draft.tempos[self.now] = round(60 * float(per_second), 2)
        elif tag == "KeySig":
            if self.now == start and (sharps := element.findtext("concertKey") or element.findtext("accidental")):
                self.sharps = _whole(sharps)
                draft.key_signatures.setdefault(start, self.sharps)
        elif tag == "TimeSig":
            if self.now == start and element.find("isCourtesy") is None:  # At the end of a bar it only warns.
                self._meter(element)
        elif tag == "InstrumentChange":
            self.flags = self.flags & ~DRUM | DRUM * (element.findtext("Instrument/useDrumset") == "1")
        elif tag in ("MeasureRepeat", "RepeatMeasure"):
            self._repeat(element)
        elif element.find("durationType") is not None or element.find("Chord") is not None:
            raise ReadError(f"<{tag}> takes time, and is not known")

    def _open_tuplet(self, element: Element) -> None:
        """Version 2 numbers its tuplets, and each chord names its own. Later ones bracket their chords."""
        ratio = _ratio(element, "normalNotes", "actualNotes")
        if number := element.get("id"):
            self.numbered_tuplets[number] = ratio * self.numbered_tuplets.get(element.findtext("Tuplet"), 1)
        else:
            limits.check(len(self.tuplets), limits.NESTING, "tuplets within tuplets")
            self.tuplets.append(ratio * (self.tuplets[-1] if self.tuplets else 1))
            self._rescale()

    def _meter(self, element: Element) -> None:
        self.stretch = _ratio(element, "stretchN", "stretchD")
        self._rescale()
        length = ExactDraft.ticks(4 * _ratio(element, "sigN", "sigD") / self.stretch)
        if self.bar + 1 == len(self.score.bar_onsets):
            self.score.bar_length = length
        if self.stretch == 1 or self.now not in self.draft.meters:
            count, unit = (_whole(element.findtext(name, "1")) for name in ("sigN", "sigD"))
            self.draft.meters[self.now] = count, unit * self.stretch

    def _line(self, line: Element, reach: Element | None) -> None:
        if line.tag == "Volta":
            self.draft.later_endings += [self.now] * bool(re.match(r"[2-9]", line.findtext("endings", "")))
        elif (semitones := _OCTAVES.get(line.findtext("subtype", "8va"))) and line.findtext("play") != "0":
            bar, place = self.bar, self.now - self.score.bar_onsets[self.bar]
            if reach is not None:
                bar += _whole(reach.findtext("measures", "0"))
                place += _ticks(reach.findtext("fractions", "0"))
            self.octave_lines[line.get("id") or line] = (self.now, bar, place, semitones)

    def _repeat(self, sign: Element) -> None:
        """One sign may stand for two or four bars. Its own bar says which of them it is."""
        measure = next(sign.iterancestors("Measure"))
        count = min(max(_whole(sign.findtext("subtype", "1")), 1), 4)
        first = self.bar + 1 - max(_whole(measure.findtext("measureRepeatCount", "1")), 1)
        self.repeats |= {bar: count for bar in range(first, first + count) if bar >= count}

    def _write_out_repeats(self, first_note: int) -> None:
        notes, onsets = self.draft.notes, self.score.bar_onsets
        by_bar: dict[int, list[tuple[Exact, Exact, int, int, int, int]]] = {}
        for note in notes[first_note:]:
            by_bar.setdefault(bisect(onsets, note[0]) - 1, []).append(note)
        for bar, back in sorted(item for item in self.repeats.items() if item[0] < self.bar):
            by_bar[bar] = [
                (note[0] + onsets[bar] - onsets[bar - back], *note[1:]) for note in by_bar.get(bar - back, ())
            ]
            notes += by_bar[bar]
            self.draft.check_time(0)

    def _shift_octaves(self, first_note: int) -> None:
        notes, onsets = self.draft.notes, self.score.bar_onsets
        lines = sorted(
            (start, onsets[min(max(bar, 0), len(onsets) - 1)] + place, semitones)
            for start, bar, place, semitones in self.octave_lines.values()
        )
        starts = [line[0] for line in lines]
        held: dict[tuple[Exact, int], int] = {}  # A tied note stays in the octave in which it was struck.
        for row in sorted(range(first_note, len(notes)), key=lambda row: notes[row][0]):
            onset, length, midi, fifths, part, flags = notes[row]
            shift = lines[line - 1][2] if (line := bisect(starts, onset)) and onset < lines[line - 1][1] else 0
            shift = held.get((onset, midi), shift) if flags & TIE_IN else shift
            if flags & TIE_OUT:
                held[onset + length, midi] = shift
            if shift:
                notes[row] = (onset, length, *transposed((midi, fifths), shift), part, flags)
