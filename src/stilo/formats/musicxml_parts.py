"""One MusicXML part, measure by measure, with times counted from each measure's start."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from stilo.errors import ReadError
from stilo.formats.draft import VELOCITIES
from stilo.formats.lyrics import hyphenated
from stilo.formats.sounding import PERCUSSION_CLEF, TABLATURE, TIE_IN, TIE_OUT, ficta
from stilo.formats.xml_files import Element, children
from stilo.pitch import SEMITONES, spelled, transposed

_DECIMAL = re.compile(r"\s*[-+]?(\d{1,15}(\.\d{0,20})?|\.\d{1,20})\s*")
_TIES = {"start": TIE_OUT, "stop": TIE_IN, "continue": TIE_IN | TIE_OUT}
_ACCIDENTALS = {"sharp": "1", "flat": "-1", "double-sharp": "2", "sharp-sharp": "2", "flat-flat": "-2"}
_CLEF_FLAGS = {"percussion": PERCUSSION_CLEF, "TAB": TABLATURE}
_SILENT_STAVES = ("ossia", "cue", "alternate")
_BEAT_UNITS = {"long": 16, "breve": 8, "whole": 4, "half": 2, "quarter": 1, "eighth": 0.5, "16th": 0.25}


@lru_cache(maxsize=4096)
def number(text: str | None) -> Fraction:
    if text is None or not _DECIMAL.fullmatch(text):
        raise ReadError(f"expected a number but found {(text or '')[:30]!r}")
    return Fraction(text.strip())


@dataclass
class Measure:
    label: str
    meter: tuple[int, Fraction] | None
    length: int = 0
    notes: list[tuple[int, int, int, int, int]] = field(default_factory=list)
    """Onset, duration, MIDI number, place on the line of fifths, flags."""
    drum_onsets: list[int] = field(default_factory=list)
    syllables: list[tuple[int, int, str]] = field(default_factory=list)
    """Onset, verse and text."""
    later_ending: bool = False
    tempos: dict[int, float] = field(default_factory=dict)
    dynamics: dict[int, int] = field(default_factory=dict)
    key_signature: int | None = None


class PartReader:
    def __init__(self, resolution: int, *, cues_sound: bool) -> None:
        self.resolution, self.cues_sound = resolution, cues_sound
        self.measures: list[Measure] = []
        self.verses: dict[str, int] = {}
        self._staves = 1
        self._clefs: dict[str, int] = {}
        """By staff number, the flags that its clef gives to a note."""
        self._signs: dict[str, set[str]] = {}
        self._silent: set[str] = set()
        self._repeated = 0
        """How many bars back lies the music that a repeat sign stands for."""
        self._slashes = False
        self._divisions = Fraction(1)
        self._ticks: dict[str | None, int] = {}
        self._transpositions: dict[str | None, tuple[int, int | None]] = {}
        """Semitones and steps by staff number; None stands for every staff."""
        self._sharps = 0
        self._now = self._chord_onset = 0

    @property
    def staves(self) -> int:
        return max(self._staves - len(self._silent), 0)

    @property
    def stray_clef(self) -> bool:
        """Percussion should be <unpitched>. A <pitch> under its clef is believed if the staff has other clefs."""
        return any("percussion" in signs and len(signs) > 1 for signs in self._signs.values())

    def read_measure(self, element: Element, label: str) -> None:
        measure = Measure(label, self.measures[-1].meter if self.measures else None)
        self.measures.append(measure)
        self._now = self._chord_onset = 0
        for child in element:
            try:
                self._read_child(child, measure)
            except ReadError as error:
                raise ReadError(f"line {child.sourceline}, bar {label}: {error}") from None
            if self._now > measure.length:
                measure.length = self._now
        # The notes of a repeated bar should be in the file, but some writers leave it empty.
        if 0 < self._repeated < len(self.measures) and not (measure.notes or measure.drum_onsets):
            model = self.measures[-1 - self._repeated]
            measure.notes, measure.drum_onsets, measure.length = model.notes, model.drum_onsets, model.length

    def _read_child(self, child: Element, measure: Measure) -> None:
        tag = child.tag
        if tag == "note":
            self._note(child, measure)
        elif tag == "backup":
            # Some writers back up by a full bar in a bar that is not full.
            self._now = max(self._now - self._length(child.findtext("duration")), 0)
        elif tag == "forward":
            self._now += self._length(child.findtext("duration"))
        elif tag == "attributes":
            self._attributes(child, measure)
        elif tag == "barline":
            for ending in child.iterfind("ending[@type='start']"):
                measure.later_ending = bool(re.match(r"\s*[2-9]", ending.get("number", "")))
        elif tag in ("direction", "sound"):
            if tempo := _tempo(child):
                measure.tempos[self._now] = tempo
            for mark in child.iter(*VELOCITIES):
                measure.dynamics[self._now] = VELOCITIES[mark.tag]

    def _length(self, text: str | None) -> int:
        if text not in self._ticks:
            if number(text) < 0:
                raise ReadError(f"the duration {text} is negative")
            self._ticks[text] = int(number(text) * self.resolution / self._divisions)
        return self._ticks[text]

    def _note(self, element: Element, measure: Measure) -> None:
        found = {child.tag: child for child in children(element)}
        # A small note that is not printed spells out an ornament for playback, beside the note that bears it.
        cue = "cue" in found and (not self.cues_sound or element.get("print-object") == "no")
        if "lyric" in found and not cue:
            self._sing(element, self._chord_onset if "chord" in found else self._now, measure)
        if "grace" in found:
            if "pitch" not in found or not _tie(element) & TIE_OUT:
                return
            onset, duration = self._now, 0
        elif "duration" not in found:
            raise ReadError("a note has no duration")
        else:
            duration = self._length(found["duration"].text)
            if "chord" not in found:
                self._chord_onset = self._now
                self._now += duration
            onset = self._chord_onset
        if cue or "rest" in found or ("notehead" in found and self._marks_the_beat(element)):
            return
        tie, staff = _tie(element) if "tie" in found or "notations" in found else 0, "1"
        if self._transpositions or self._clefs or self._silent:
            staff = (found["staff"].text or "").strip() if "staff" in found else "1"
            if staff in self._silent:
                return
            tie |= self._clefs.get(staff, 0)
        if "pitch" in found:
            midi, fifths = _pitch(found["pitch"], found.get("accidental"))
            if "accidental" in found and "yes" in map(found["accidental"].get, ("editorial", "bracket")):
                tie |= ficta(fifths, self._sharps)
            if self._transpositions:
                interval = self._transpositions.get(staff) or self._transpositions.get(None, (0, None))
                midi, fifths = transposed((midi, fifths), *interval)
            measure.notes.append((onset, duration, midi, fifths, tie))
        elif not duration:
            return
        elif "unpitched" not in found:
            raise ReadError("a note has neither a pitch nor a rest")
        elif not tie & TIE_IN:
            measure.drum_onsets.append(onset)

    def _marks_the_beat(self, note: Element) -> bool:
        """A slash has a pitch only to place it on the staff. With a stem, it may also be a real note's head."""
        slash = note.findtext("notehead", "").strip() == "slash"
        return slash and (self._slashes or note.findtext("stem", "").strip() == "none")

    def _sing(self, note: Element, onset: int, measure: Measure) -> None:
        for lyric in note.iterfind("lyric"):
            name = lyric.get("number") or lyric.get("name", "1")
            if name not in self.verses:  # Sibelius writes part1verse2.
                counted = re.search(r"[1-9]\d?$", name)
                self.verses[name] = int(counted[0]) if counted else len(self.verses) + 1
            verse = self.verses[name]
            text, syllabic = "", None
            for child in children(lyric):
                if child.tag == "syllabic":
                    syllabic = child.text
                elif child.tag in ("text", "elision"):
                    text += (child.text or "") if child.tag == "text" else " "
            measure.syllables.append((onset, verse, hyphenated(text, syllabic)))

    def _attributes(self, element: Element, measure: Measure) -> None:
        for child in element:
            if child.tag == "divisions":
                self._divisions, self._ticks = number(child.text), {}
                if self._divisions <= 0:
                    raise ReadError("divisions must be above 0")
            elif child.tag == "staves":
                self._staves = max(self._staves, int(number(child.text)))
            elif child.tag == "clef":
                staff, sign = child.get("number", "1"), child.findtext("sign", "").strip()
                self._signs.setdefault(staff, set()).add(sign)
                self._clefs = {
                    on: flag for on, flag in (self._clefs | {staff: _CLEF_FLAGS.get(sign, 0)}).items() if flag
                }
            elif child.tag == "staff-details" and (kind := child.findtext("staff-type")):
                (self._silent.add if kind.strip() in _SILENT_STAVES else self._silent.discard)(child.get("number", "1"))
            elif child.tag == "measure-style" and (sign_for := child.find("measure-repeat")) is not None:
                self._repeated = int(number(sign_for.text or "1")) if sign_for.get("type") == "start" else 0
            elif child.tag == "measure-style" and (slashes := child.find("slash")) is not None:
                self._slashes = slashes.get("type") == "start"
            elif child.tag == "key" and child.findtext("fifths"):
                measure.key_signature = self._sharps = int(number(child.findtext("fifths")))
            elif child.tag == "time":
                measure.meter = _meter(child)
            elif child.tag == "transpose":
                if child.get("number") is None:
                    self._transpositions.clear()
                self._transpositions[child.get("number")] = _transposition(child)


def _tie(note: Element) -> int:
    flags = 0
    for mark in note.iter("tie", "tied"):
        flags |= _TIES.get(mark.get("type", ""), 0)
    return flags


def _pitch(element: Element, accidental: Element | None) -> tuple[int, int]:
    texts = {child.tag: child.text for child in children(element)}
    alter = texts.get("alter")
    # Some writers print a sharp and forget to alter the pitch. An editor's suggestion is meant not to.
    if alter is None and accidental is not None and accidental.get("editorial") != "yes":
        alter = _ACCIDENTALS.get(accidental.text or "")
    return _spelled(texts.get("step"), alter or "0", texts.get("octave"))


@lru_cache(maxsize=1024)
def _spelled(step: str | None, alter: str, octave: str | None) -> tuple[int, int]:
    letter = (step or "").strip().upper()
    if letter not in SEMITONES:
        raise ReadError(f"{letter[:10]!r} is not a note letter")
    return spelled(letter, round(number(alter)), int(number(octave)))


def _transposition(element: Element) -> tuple[int, int | None]:
    """In semitones and steps."""
    octaves, steps = int(number(element.findtext("octave-change") or "0")), element.findtext("diatonic")
    semitones = round(number(element.findtext("chromatic", "0"))) + 12 * octaves
    return semitones, int(number(steps)) + 7 * octaves if steps else None


def _meter(element: Element) -> tuple[int, Fraction] | None:
    """Composite signatures, such as 3+2/8 or 2/4 + 3/8, are summed over their smallest unit."""
    counts = [sum(map(int, re.findall(r"\d{1,4}", beats.text or ""))) for beats in element.findall("beats")]
    units = [sum(map(int, re.findall(r"\d{1,4}", unit.text or ""))) for unit in element.findall("beat-type")]
    if not counts or len(counts) != len(units) or not all(counts + units):
        return None
    return sum(count * max(units) // unit for count, unit in zip(counts, units, strict=True)), Fraction(max(units))


def _tempo(element: Element) -> float | None:
    """A playback tempo, or else a metronome mark. Either may be free text, which is no fault."""
    for sound in element.iter("sound"):
        if _DECIMAL.fullmatch(text := sound.get("tempo", "")) and float(text) > 0:
            return float(text)
    for mark in element.iter("metronome"):
        count = re.search(r"\d{1,4}(\.\d+)?", mark.findtext("per-minute", ""))
        if count and (unit := _BEAT_UNITS.get(mark.findtext("beat-unit", ""))):
            return float(count[0]) * unit * (2 - 0.5 ** len(mark.findall("beat-unit-dot")))
    return None
