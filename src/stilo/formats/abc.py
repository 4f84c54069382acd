"""ABC notation, version 2.1. The tunes of a file follow one another; `corpus.entries` gives each a row of its own."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import abc_books, abc_fields, abc_lyrics, instrument_names
from stilo.formats.abc_fields import ACCIDENTAL, FIELD, QUOTED
from stilo.formats.draft import VELOCITIES, Exact, ExactDraft, whole_if_possible
from stilo.formats.sounding import PERCUSSION_CLEF, TIE_IN, TIE_OUT
from stilo.piece import Piece
from stilo.pitch import key_signature, spelled, transposed
from stilo.text import decode_lines

_LENGTH = r"\d{0,4}/{0,6}\d{0,4}"
_NOTE = re.compile(rf"({ACCIDENTAL})?([A-Ga-g])([,']*)({_LENGTH})(\s*\.?-)?")
_DECORATION = r"![^!\s|]{1,40}!|!(?=[\w .]*[h-t]|D\.[CS]\.)[\w .]{1,40}!|\+[^+\s|]{1,40}\+"
"""A lone ! once broke the line, so spaces are allowed only among words."""
_SYMBOL = re.compile(
    rf"(?P<note>{_NOTE.pattern})"
    r"|\[(?P<field>[A-Za-z]:[^\]]*)\]"
    r"|(?P<bar>\.?(?:\[?:*\|[|:\]]*|[:\]][|:\]]*)(?: ?\d[\d,-]*)?)"
    # A chord was once written between plus signs, as a dynamic such as +ff+ was later.
    rf"|(?P<chord>(?:\[(?:{QUOTED}|[^\]\[\"|])*\]|\+(?!f+\+)(?:{_NOTE.pattern}){{2,}}\+){_LENGTH})"
    rf"|(?P<decoration>{_DECORATION})|\[(?P<ending>\d[\d,-]*|{QUOTED})"
    r"|\((?P<tuplet>[1-9]\d?(?::\d{0,2}){0,2})|(?P<overlay>\(&|&\)|&)"
    rf"|(?P<rest>[zxZX]{_LENGTH})|(?P<broken>>{{1,3}}|<{{1,3}})|(?P<tie>-)|\{{(?P<graces>[^}}]*)\}}"
    rf"|{QUOTED}|y\d*|[\s).~H-Wh-w\\`$*#;?@]+|[(!]|(?P<unknown>.)"  # Chord names, slurs, ornaments and layout.
)
_ASIDES = re.compile(f"{QUOTED}|{_DECORATION}")
_COMMENT = re.compile(rf"({QUOTED}|\\.)|%.*")
_RECORDS = {"T": "title", "C": "composer", "R": "genre"}


@dataclass(slots=True, eq=False)
class _Sound:
    """A note, or with no pitch a rest."""

    onset: Exact
    length: Exact
    written: tuple[str, int] | None = None
    pitch: tuple[int, int] = (0, 0)
    flags: int = 0


@dataclass
class _Voice:
    now: Exact
    bar: Exact
    name: str = ""
    program: int = 0
    clef: str = ""
    channel: int = 1
    unit: Exact = 0
    meter: tuple[int, Fraction] | None = None
    signature: dict[str, int] = field(default_factory=lambda: key_signature(0))
    shifts: dict[str, int] = field(default_factory=dict)
    accidentals: dict[Any, int] = field(default_factory=dict)
    sounds: list[_Sound] = field(default_factory=list)
    last: list[_Sound] = field(default_factory=list)
    """The latest note, chord or rest."""
    tied: list[_Sound] = field(default_factory=list)
    tied_into_endings: list[_Sound] = field(default_factory=list)
    reached: Exact = 0
    """How far the other lines have got, where `&` lays one over another."""
    overlay: Exact | None = None
    """Where `(&` began an overlay of several bars."""
    scales: list[Fraction] = field(default_factory=list)
    """What tuplets and broken rhythms make of the coming notes' lengths."""
    wordless: list[tuple[Exact, Exact]] = field(default_factory=list)
    """The onset and the bar of each note since the last line of words."""
    verses: list[tuple[list[tuple[Exact, Exact]], int, str]] = field(default_factory=list)
    """Each line of words, after its notes and the number of its verse."""

    @property
    def default_length(self) -> Exact:
        return self.unit or ExactDraft.QUARTER // (4 if self.meter and self.meter[0] / self.meter[1] < 0.75 else 2)

    def scale(self, factor: Fraction, count: int) -> None:
        self.scales += [Fraction(1)] * (count - len(self.scales))
        self.scales[:count] = [scale * factor for scale in self.scales[:count]]

    def set(self, settings: str) -> None:
        self.shifts |= abc_fields.shifts(settings)
        self.clef = abc_fields.clef(settings) or self.clef

    def instruct(self, text: str) -> None:
        if shift := re.match(r"(MIDI[\s=]+)?transpose\s+([-+]?\d{1,2})", text):
            self.shifts["playback" if shift[1] else "directive"] = int(shift[2])
        elif channel := re.match(r"MIDI[\s=]+channel\s+(\d{1,2})", text):
            self.channel = int(channel[1])
        elif program := re.match(r"MIDI[\s=]+program\s+(?:\d+\s+)?(\d{1,3})", text):
            self.program = int(program[1])
        elif re.match("octave|clef", text):
            self.set(re.sub(r"[\s=]+", "=", text, count=1))


def read(data: bytes) -> Piece:
    draft, tunes = ExactDraft(), abc_books.tunes(text := decode_lines(data))
    if len(text) > limits.NOTES:
        limits.check_notes(re.compile("[A-Ga-g]"), abc_books.notes_only("".join(tunes)))
    claims: dict[int, instrument_names.Claim] = {}
    for number, text in enumerate(tunes, 1):
        tune = _Tune(draft)
        for row, line in enumerate(text.split("\n"), 1):
            try:
                tune.read_line(line)
            except ReadError as error:
                raise ReadError(f"{f'tune {number}, ' * (len(tunes) > 1)}line {row} of the tune: {error}") from None
        if not tune.in_body:
            raise ReadError(f"tune {number} has no K: line, after which its music must come")
        claims = dict(enumerate(tune.finish())) | claims
    draft.header = {"format": "abc", **draft.header, "tunes": len(tunes)}
    return draft.finish(instrument_names.resolve([claims[part] for part in sorted(claims)]))


@lru_cache(maxsize=4096)
def _multiple(written: str) -> Exact:
    """A leading 0 only takes the stem away."""
    times, slashes, divisor = re.fullmatch(r"0?(\d*)(/*)(\d*)", written).groups()  # type: ignore[union-attr]
    below = int(divisor or 2) * 2 ** (len(slashes) - 1) if slashes else 1
    if not below or len(times) > 4 or not int(times or 1):
        raise ReadError(f"{written!r} is not a note length")
    return whole_if_possible(Fraction(int(times or 1), below))


@lru_cache(maxsize=4096)
def _length(unit: Exact, written: str) -> Exact:
    return whole_if_possible(unit * _multiple(written))


@lru_cache(maxsize=4096)
def _note(text: str) -> tuple[int | None, tuple[str, int], str, bool]:
    """Its accidental, its letter and octave, its length as written, and whether a tie follows."""
    accidental, letter, marks, length, tie = _NOTE.match(text).groups()  # type: ignore[union-attr]
    octave = abc_fields.octave(letter, marks)
    return abc_fields.alteration(accidental) if accidental else None, (letter.upper(), octave), length, bool(tie)


@lru_cache(maxsize=4096)
def _pitch(written: tuple[str, int], alter: int, semitones: int) -> tuple[int, int]:
    return transposed(spelled(written[0], alter, written[1]), semitones)


class _Tune:
    def __init__(self, draft: ExactDraft) -> None:
        self.draft, self.in_body = draft, False
        self.voice = self.defaults = _Voice(draft.length, draft.length)
        self.declared: dict[str, str] = {}
        self.instructions: dict[str, list[str]] = {}
        """In the header, those that follow each voice's declaration."""
        self.voices: dict[str, _Voice] = {}
        self.propagation = "pitch"
        self.previous_field = ""
        self.words: list[str] = []
        """Those printed after the tune."""

    def finish(self) -> list[instrument_names.Claim]:
        draft, claims = self.draft, []
        for part, voice in enumerate(self.voices.values()):
            draft.notes += [(s.onset, s.length, *s.pitch, part, s.flags) for s in voice.sounds]
            draft.length = max(draft.length, voice.now, voice.reached)
            for notes, verse, line in voice.verses:
                draft.syllables += [(onset, part, verse, text) for onset, text in abc_lyrics.aligned(line, notes)]
            playback = instrument_names.from_program(voice.program)
            claims.append(instrument_names.Claim(voice.name, (), bool(voice.verses), playback=playback))
        if claims and not any(claim.sung for claim in claims):
            draft.syllables += [(self.defaults.now, 0, 1, word) for word in " ".join(self.words).split()]
        return claims

    def read_line(self, line: str) -> None:
        if line.startswith("%%"):
            self._instruction(line[2:])
        if "%" in line:
            line = _COMMENT.sub(lambda match: match[1] or "", line)
        if match := FIELD.match(line := line.strip()):
            self._field(match[1], match[2].strip())
        elif not self.in_body:
            if "|" in line and self.previous_field not in ("H", "N"):
                raise ReadError("music comes before the K: line")
        else:
            for symbol in _SYMBOL.finditer(line):
                if kind := symbol.lastgroup:
                    if kind == "unknown":
                        raise ReadError(f"{line[symbol.start() : symbol.start() + 12]!r} is not ABC")
                    self._symbol(kind, symbol[kind])

    def _instruction(self, text: str) -> None:
        if rule := re.match(r"propagate-accidentals\s+(\w+)", text):
            self.propagation = rule[1]
        elif self.instructions and not self.in_body:
            self.instructions[next(reversed(self.instructions))].append(text)
        else:
            self.voice.instruct(text)

    def _field(self, name: str, value: str) -> None:
        voice, draft = self.voice, self.draft
        continued = name == "+" or (name == "w" and bool(voice.verses) and voice.verses[-1][2].endswith("\\"))
        name = self.previous_field = self.previous_field if name == "+" else name
        if name in _RECORDS:
            draft.header.setdefault(_RECORDS[name], abc_fields.unescaped(value))
        elif name == "L":
            voice.unit = ExactDraft.ticks(abc_fields.unit(value))
        elif name == "M":
            voice.meter = abc_fields.meter(value)
            if voice.meter:
                draft.meters[voice.now] = voice.meter
        elif name == "Q" and (tempo := abc_fields.tempo(value, Fraction(voice.default_length) / draft.QUARTER)):
            draft.tempos[voice.now] = tempo
        elif name == "K":
            if key := abc_fields.key(value, voice.signature):
                draft.key_signatures[voice.now], voice.signature = key
                voice.accidentals.clear()
            voice.set(value)
            voice.unit, self.in_body = voice.default_length, True
        elif name == "V" and value:
            identity, settings = [*value.split(maxsplit=1), ""][:2]
            if self.in_body:
                self._enter(identity, settings)
            else:
                self.declared[identity] = f"{self.declared.get(identity, '')} {settings}"
                self.instructions[identity] = self.instructions.pop(identity, [])
        elif name == "I":
            self._instruction(value)
        elif name == "w":
            self._verse(value, continued=continued)
        elif name == "W":
            self.words.append(abc_fields.unescaped(value))
        elif name == "m":
            raise ReadError("macros (m:) are not supported")

    def _verse(self, line: str, *, continued: bool) -> None:
        """Words go with the notes that have none yet. If all have, they are the next verse."""
        voice = self.voice
        if voice.wordless or not voice.verses:
            voice.verses.append((voice.wordless, 1, line))
            voice.wordless = []
        elif continued:
            notes, verse, before = voice.verses.pop()
            voice.verses.append((notes, verse, f"{before.removesuffix(chr(92))} {line}"))
        else:
            voice.verses.append((voice.verses[-1][0], voice.verses[-1][1] + 1, line))

    def _enter(self, identity: str, settings: str = "") -> None:
        if identity not in self.voices:
            limits.check(len(self.voices) + 1, limits.PARTS, "voices")
            own = {name: value.copy() for name, value in vars(self.defaults).items() if isinstance(value, list | dict)}
            self.voices[identity] = replace(self.defaults, **own)  # type: ignore[arg-type]
            settings = f"{self.declared.get(identity, '')} {settings}"
        self.voice = self.voices[identity]
        for instruction in self.instructions.pop(identity, ()):
            self.voice.instruct(instruction)
        self.voice.set(settings)
        if name := re.search(rf"\b(?:name|nm)=({QUOTED}|\S+)", settings):
            self.voice.name = abc_fields.unescaped(name[1].removeprefix('"').removesuffix('"').replace("\\n", " "))

    def _symbol(self, kind: str, text: str) -> None:
        if kind == "field":
            self._field(text[0], text[2:].strip())
            return
        if self.voice is self.defaults:
            self._enter(next(iter(self.declared), "1"))
        voice = self.voice
        if kind == "note":
            self._play([text], "")
        elif kind == "bar":
            self._barline()
            if ending := text.lstrip(".[]|: "):
                self._ending(ending)
        elif kind == "chord":
            inside, _, length = text[1:].rpartition("]" if text[0] == "[" else "+")
            self._play([note[0] for note in _NOTE.finditer(_ASIDES.sub("", inside))], length)
        elif kind == "rest" and text[0] in "ZX":
            self._rest_bars(_multiple(text[1:]))
        elif kind == "rest":
            self._play([], text[1:])
        elif kind == "ending":
            self._ending(text)
        elif kind == "overlay":
            self._overlay(text)
        elif kind == "tuplet":
            count, into, notes = (int(number or 0) for number in [*text.split(":"), "", ""][:3])
            compound = voice.meter and voice.meter[0] in (6, 9, 12)
            into = into or {1: 1, 2: 3, 3: 2, 4: 3, 6: 2, 8: 3}.get(count, 3 if compound else 2)
            voice.scale(Fraction(into, count), notes or count)
        elif kind == "broken":
            self._break(Fraction(1, 2 ** len(text)), text[0] == ">")
        elif kind == "tie":
            for sound in voice.last:
                sound.flags |= TIE_OUT
            voice.tied += voice.last
        elif kind == "graces":  # They give no rows, but their accidentals hold.
            for note in _NOTE.finditer(_ASIDES.sub("", text)):
                self._alteration(*_note(note[0])[:2])
        elif text[1:-1] in VELOCITIES:
            self.draft.dynamics[voice.now] = VELOCITIES[text[1:-1]]

    def _barline(self) -> None:
        voice = self.voice
        if voice.overlay is None:
            voice.now = max(voice.reached, voice.now)
        voice.bar = voice.now
        voice.accidentals.clear()
        voice.tied = [sound for sound in voice.tied if sound.onset + sound.length >= voice.now or sound in voice.last]
        if voice is next(iter(self.voices.values())):
            self.draft.bars[self.defaults.now] = self.draft.bars[voice.now] = None

    def _ending(self, number: str) -> None:
        """A tie into the first ending takes its accidental into the others too."""
        voice = self.voice
        if number[0] == "1":
            voice.tied_into_endings = list(voice.tied)
        else:
            self.draft.later_endings.append(voice.now)
            voice.tied = [replace(sound, onset=voice.now, length=0) for sound in voice.tied_into_endings]

    def _overlay(self, sign: str) -> None:
        voice = self.voice
        voice.reached = max(voice.reached, voice.now)
        if sign == "&":
            voice.now, voice.last = voice.bar if voice.overlay is None else voice.overlay, []
            voice.accidentals.clear()
        else:
            voice.now, voice.overlay = (voice.now, voice.now) if sign == "(&" else (voice.reached, None)

    def _rest_bars(self, count: Exact) -> None:
        voice = self.voice
        length = ExactDraft.ticks(4 * voice.meter[0] / voice.meter[1] if voice.meter else 4)
        for bar in range(int(count)):
            if bar:
                self._barline()
            voice.now, voice.last = voice.now + length, []
            self.draft.check_time(voice.now)

    def _break(self, short: Fraction, long_first: bool) -> None:
        voice = self.voice
        if not voice.last:
            raise ReadError("a broken rhythm has no note before it")
        first, second = (2 - short, short) if long_first else (short, 2 - short)
        for sound in voice.last:
            sound.length = whole_if_possible(sound.length * first)
        voice.now = voice.last[0].onset + voice.last[0].length
        voice.scale(second, 1)

    def _play(self, notes: list[str], multiple: str) -> None:
        """A chord lasts as long as its first note. With no notes, this is a rest."""
        voice = self.voice
        unit = _length(voice.unit, multiple) if multiple else voice.unit
        if voice.scales:
            unit = whole_if_possible(unit * voice.scales.pop(0))
        sounds = [self._sound(note, unit) for note in notes]
        if sounds:
            voice.sounds += sounds
            voice.wordless.append((voice.now, voice.bar))
        voice.last = sounds or [_Sound(voice.now, unit)]
        voice.now = whole_if_possible(voice.now + voice.last[0].length)
        self.draft.check_time(voice.now)

    def _alteration(self, accidental: int | None, written: tuple[str, int]) -> int:
        voice, scope = self.voice, written[0] if self.propagation == "pitch" else written
        if accidental is None:
            return voice.accidentals.get(scope, voice.signature[written[0]])
        if self.propagation != "not":
            voice.accidentals[scope] = accidental
        return accidental

    def _sound(self, note: str, unit: Exact) -> _Sound:
        voice, (accidental, written, length, tie) = self.voice, _note(note)
        pitch = _pitch(written, self._alteration(accidental, written), sum(voice.shifts.values()))
        drums = voice.clef == "perc" or voice.channel == 10
        sound = _Sound(voice.now, _length(unit, length), written, pitch, TIE_OUT * tie | PERCUSSION_CLEF * drums)
        for held in voice.tied[-64:]:
            leads_here = held.onset + held.length == voice.now or held in voice.last
            # An accidental goes with its tie over the barline.
            if leads_here and (held.pitch[0] == pitch[0] or (held.written == written and accidental is None)):
                sound.pitch, sound.flags = held.pitch, sound.flags | TIE_IN
                voice.tied.remove(held)
                break
        voice.tied += [sound] * tie
        return sound
