"""The events of one MEI layer in time, with their pitches still as written."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import prod

from stilo import limits
from stilo.errors import ReadError
from stilo.formats.draft import Exact, ExactDraft, whole_if_possible
from stilo.formats.mei_definitions import Setting, TimeSignature, decimal, integer, proportion, quarters, stated_length
from stilo.formats.sounding import TIE_IN, TIE_OUT
from stilo.formats.xml_files import ID, Element

_EVENTS = ("note", "chord", "rest", "space", "tabGrp")
_TIES = {"i": TIE_OUT, "m": TIE_IN | TIE_OUT, "t": TIE_IN}
NEAR = ExactDraft.QUARTER // 24
"""How far from its event a time stamp may lie, for having few decimals."""


@dataclass(slots=True)
class Written:
    element: Element
    onset: Exact
    length: Exact
    """0 for a grace or cue note, which gives no row but whose accidental holds."""
    octave: int
    tie: int
    bar: Exact
    layer: str


@dataclass
class Staff:
    part: int
    setting: Setting
    history: list[tuple[Exact, Setting]] = field(default_factory=list)
    """Each setting, after the time from which it holds."""
    notes: list[Written] = field(default_factory=list)
    octave_lines: list[tuple[Element, Exact, Exact, int]] = field(default_factory=list)
    """Each mark, the times between which it holds, and its octaves."""
    meter: TimeSignature | None = None
    """Its own, where it has one."""

    def set(self, setting: Setting, onset: Exact) -> None:
        self.setting = setting
        self.history.append((onset, setting))


@dataclass(eq=False)
class Span:
    """A tuplet that stands apart from its notes. One that does not say where it ends has as many as its number."""

    element: Element
    start: str | Exact
    """The identifier of its first event, or its time."""
    end: str | Exact | None
    continues: tuple[str, str] | None = None
    """The staff and the layer to which it crosses, if this is its share there."""

    def starts(self, names: list[str], now: Exact, numbers: tuple[str, str], times: dict[str, Exact]) -> bool:
        if self.continues:
            return numbers == self.continues and times.get(str(self.start)) == now
        if isinstance(self.start, str):
            return self.start in names
        return near(self.start, now) and on(self.element, "staff", numbers[0]) and on(self.element, "layer", numbers[1])

    def is_past(self, now: Exact) -> bool:
        return not (self.end is None or isinstance(self.end, str)) and now > self.end + NEAR

    def ends(self, names: list[str], now: Exact, count: int) -> bool:
        if self.end is None:
            return count >= integer(self.element, "num", 3)
        return self.end in names if isinstance(self.end, str) else now >= self.end - NEAR


def near(time: Exact, other: Exact) -> bool:
    return -NEAR <= time - other <= NEAR


def on(mark: Element, name: str, number: str) -> bool:
    """Whether a mark is for this staff or layer. One that names none is for all."""
    return number in (mark.get(name) or number).split()


def _marked_proportion(first: Element) -> Fraction:
    """Of a tuplet that only `tuplet="i1"` and the like mark: a triplet, unless it has 5 or 7 of its shortest notes."""
    events = [event for event in next(first.iterancestors("layer")).iter(*_EVENTS) if event.get("tuplet")]
    lengths = []
    for event in events[events.index(first) :]:
        lengths.append(quarters(event, event.get("dur", "4"), integer(event, "dots", 0)))
        if event.get("tuplet", "").startswith("t"):
            break
    return Fraction(4, count) if (count := sum(lengths) / min(lengths)) in (5, 7) else Fraction(2, 3)


class Layer:
    """One layer of one staff, through all its measures."""

    def __init__(self, staff: Staff, numbers: tuple[str, str], times: dict[str, Exact]) -> None:
        """`times` gets the onset of each named event."""
        self.staff, self.numbers, self.times = staff, numbers, times
        self.spans: list[Span] = []
        self.repeated_bars = 0
        """How many bars the latest measure's repeat sign stands for."""
        self.barlines: list[Exact] = []
        """Those within the latest measure."""
        self._open: dict[Span, int] = {}
        """With the number of events that each has had."""
        self._value, self._octave, self._alone = "4", 4, True
        self._marked = Fraction(2, 3)
        self._gap: int | None = None
        """How many notes the staff had at the measure's first space without a value."""
        self._first_note = self._last_note = 0
        self._start: Exact = 0
        self._now: Exact = 0
        self._bar: Exact = 0
        self._bar_length: Exact = 0
        self._beat: Exact = 0

    def read(
        self,
        element: Element,
        start: Exact,
        meter: TimeSignature,
        own: Element | None,
        spans: list[Span],
        *,
        alone: bool,
    ) -> Exact:
        """Returns where the layer ends. A whole-bar rest takes no time here: it is as long as the bar turns out.

        `own` is the layer's definition, if it has one. The `spans` start in this measure, and the layer may be `alone`
        on its staff there.
        """
        self._now = self._bar = self._start = start
        self._first_note = len(self.staff.notes)
        self._beat, self._alone, self.spans = ExactDraft.ticks(4 / meter[1]), alone, spans
        self._bar_length, self.repeated_bars, self.barlines = self._beat * meter[0], 0, []
        defaults = self.staff.setting if own is None else self.staff.setting.changed(own)
        self._value = defaults.value or self._value
        self._octave = self._octave if defaults.octave is None else defaults.octave
        self._gap = None
        self._walk(element, defaults.ratio, tuplet=None, cue=element.get("cue") == "true")
        if self._gap is not None and self._gap < len(self.staff.notes):
            self._fill_gap(self.staff.notes[self._gap :], max(start + self._bar_length - self._now, 0))
        self._last_note = len(self.staff.notes)
        return self._now

    def squeeze(self, factor: Fraction) -> None:
        """Fit the latest measure to a shorter one."""
        for note in self.staff.notes[self._first_note : self._last_note]:
            note.onset = whole_if_possible(self._start + (note.onset - self._start) * factor)
            note.length = whole_if_possible(note.length * factor)

    def _fill_gap(self, later: list[Written], room: Exact) -> None:
        """A space without a value takes whatever room the measure has left."""
        for note in later:
            note.onset += room
            for holder in (note.element, *note.element.iterancestors("chord")):
                self.times |= {name: note.onset} if (name := holder.get(ID)) else {}
        self._now += room

    def _walk(self, parent: Element, scale: Fraction, *, tuplet: Fraction | None, cue: bool) -> None:
        for child in parent:
            tag, silent = child.tag, child.get("cue", "true" * cue) == "true"
            if tag == "space" and not (child.get("dur") or self.staff.setting.value):
                self._gap = len(self.staff.notes) if self._gap is None else self._gap
            elif tag in _EVENTS:
                self._event(child, scale, tuplet, silent)
            elif tag == "tuplet":
                self._walk(child, scale * proportion(child), tuplet=proportion(child), cue=silent)
            elif tag in ("fTrem", "graceGrp"):  # Each note of a tremolo's pair is written with the length of both.
                self._walk(child, scale / 2 * (tag == "fTrem"), tuplet=tuplet, cue=silent)
            elif tag == "multiRest":
                limits.check(count := max(integer(child, "num", 1), 1), limits.BARS, "bars")
                self.barlines += [self._now + bar * self._bar_length for bar in range(1, count)]
                self._now += count * self._bar_length
            elif tag in ("mRpt", "mRpt2", "multiRpt"):
                self.repeated_bars = {"mRpt": 1, "mRpt2": 2}.get(tag) or max(integer(child, "num", 2), 1)
                self._repeat(self.repeated_bars * self._bar_length, all_layers=self._alone)
                self._now += self._bar_length
            elif tag in ("halfmRpt", "beatRpt"):
                self._repeat(length := self._repeated(child), all_layers=False)
                self._now += length
            elif tag == "barLine":
                self._bar = self._now
                self.barlines.append(self._now)
            elif tag in ("keySig", "clef"):
                self.staff.set(self.staff.setting.changed(child), self._now)
            elif child.get("dur") and tag not in ("mRest", "mSpace") and not any(True for _ in child.iter(*_EVENTS)):
                raise ReadError(f"line {child.sourceline}: <{tag}> takes time, and is not known")
            else:
                self._walk(child, scale, tuplet=tuplet, cue=silent)

    def _repeated(self, sign: Element) -> Exact:
        if sign.tag == "beatRpt":
            return whole_if_possible(self._beat * (decimal(sign.get("beatdef") or sign.get("beatDef")) or 1))
        return ExactDraft.ticks(stated_length(sign)) or whole_if_possible(Fraction(self._bar_length) / 2)

    def _repeat(self, length: Exact, *, all_layers: bool) -> None:
        notes, start = self.staff.notes, self._now - length
        first = len(notes)
        while first and notes[first - 1].bar >= start - self._bar_length:
            first -= 1
        notes += [
            replace(note, onset=note.onset + length, bar=max(note.bar + length * (note.bar < self._bar), self._bar))
            for note in notes[first:]
            if start <= note.onset < self._now and (all_layers or note.layer == self.numbers[1])
        ]
        limits.check(len(notes), limits.NOTES, "notes")

    def _length(self, element: Element, dots: int = 0) -> Fraction:
        """An event without a value has that of the one before."""
        performed = element.get("dur.ges", "")
        self._value = element.get("dur") or (performed if performed.isdecimal() else self._value)
        following = element.getnext()
        drawn = len(element.findall("dot")) or int(following is not None and following.tag == "dot")
        length = quarters(element, self._value, integer(element, "dots", drawn or dots))
        return length * proportion(element) if element.get("num") and element.get("numbase") else length

    def _tuplets(self, event: Element, names: list[str], tuplet: Fraction | None) -> list[Fraction]:
        """The proportions of the event's spans, or else of its bare marks. Either may only restate its `tuplet`."""
        for span in self.spans:
            if span.starts(names, self._now, self.numbers, self.times):
                self._open.setdefault(span, 0)
        self._open = {span: count + 1 for span, count in self._open.items() if not span.is_past(self._now)}
        factors = [proportion(span.element) for span in self._open]
        self._open = {span: count for span, count in self._open.items() if not span.ends(names, self._now, count)}
        if tuplet is not None:
            return [factor for factor in factors if factor != tuplet]
        if not factors and event.get("tuplet", "").startswith("i"):
            self._marked = _marked_proportion(event)
        return factors or [self._marked] * bool(event.get("tuplet"))

    def _event(self, event: Element, scale: Fraction, tuplet: Fraction | None, cue: bool) -> None:
        notes = list(event.iter("note"))
        names = [name for element in dict.fromkeys((event, *notes)) if (name := element.get(ID))]
        self.times |= dict.fromkeys(names, self._now)
        grace = not scale or any(element.get("grace") for element in (event, *notes[:1]))
        if self._open or self.spans or event.get("tuplet"):
            scale *= prod(self._tuplets(event, names, tuplet))
        scale *= not grace
        timed, dots = event if event.get("dur") or not notes else notes[0], integer(event, "dots", 0)
        step, value = ExactDraft.ticks(scale * self._length(timed, dots)), self._value
        for note in notes:
            # A note in a chord may have a value of its own.
            own = note is not timed and (note.get("dur") or note.get("dots"))
            length = (
                ExactDraft.ticks(scale * self._length(note, dots * (note.get("dur", value) == value))) if own else step
            )
            length *= note.get("cue", "true" * cue) != "true"
            self._value, self._octave = value, integer(note, "oct", self._octave)
            marks = f"{note.get('tie', '')}{event.get('tie', '')}"
            tie = sum({flag for mark in marks for flag in (TIE_IN, TIE_OUT) if _TIES.get(mark, 0) & flag})
            self.staff.notes.append(Written(note, self._now, length, self._octave, tie, self._bar, self.numbers[1]))
        self._now = whole_if_possible(self._now + step)
        limits.check(self._now.denominator, limits.RESOLUTION, "subdivisions of a quarter note")
