"""MEI's control events, which stand apart from their notes: ties, tuplets, octave lines, tempos and dynamics."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from stilo.errors import ReadError
from stilo.formats import mei_definitions
from stilo.formats.draft import VELOCITIES, Exact, ExactDraft, whole_if_possible
from stilo.formats.mei_layers import NEAR, Span, Staff, Written, near, on
from stilo.formats.mei_markup import reference
from stilo.formats.sounding import TIE_IN, TIE_OUT
from stilo.formats.xml_files import ID, Element, text_of


class Measure(NamedTuple):
    element: Element
    onset: Exact
    beat: Exact
    full: Exact
    """The length that its meter gives it."""
    length: Exact = 0

    def time(self, stamp: str | None) -> Exact:
        """In an upbeat, some encoders count the beats as if the bar were full."""
        into = max((mei_definitions.decimal(stamp) or 1) - 1, 0) * self.beat
        missing = self.full - self.length if 0 < self.length < self.full and into >= self.length + NEAR else 0
        return whole_if_possible(self.onset + max(into - missing, 0))


def _named_ends(mark: Element) -> tuple[str, str]:
    listed = [name.lstrip("#") for name in mark.get("plist", "").split()] or [""]
    return reference(mark, "startid") or listed[0], reference(mark, "endid") or listed[-1]


def _stamped_end(mark: Element) -> tuple[int, str]:
    """How many bars later a mark ends, and its time stamp there."""
    bars, _, stamp = mark.get("tstamp2", "").rpartition("+")
    return int(re.sub(r"\D", "", bars)[:6] or 0), stamp


def _end_of_length(mark: Element, start: Exact) -> Exact | None:
    """Where a mark that states its length ends: just before the next event."""
    return start + ExactDraft.ticks(mei_definitions.stated_length(mark)) - 2 * NEAR if mark.get("dur") else None


class Marks:
    """Those of one movement."""

    def __init__(self, music: Element) -> None:
        self.measures: list[Measure] = []
        self.times: dict[str, Exact] = {}
        """The onset of each event that has an identifier."""
        self._music = music
        self._tuplets: dict[str, list[Element]] = {}
        """By their first event's identifier. They may stand in any measure."""
        for span in music.iter("tupletSpan"):
            self._tuplets.setdefault(_named_ends(span)[0], []).append(span)

    @cached_property
    def _named(self) -> dict[str | None, Element]:
        return {element.get(ID): element for element in self._music.iter("note", "chord", "rest", "space")}

    def _place(self, name: str) -> tuple[str, str] | None:
        """The staff and the layer of an event."""
        if (event := self._named.get(name)) is None:
            return None
        numbers = {holder.tag: holder.get("n", "1") for holder in event.iterancestors("staff", "layer")}
        return numbers.get("staff", "1"), numbers.get("layer", "1")

    def tuplets(self, measure: Measure) -> Iterator[Span]:
        """Those that start in a measure."""
        if not self._tuplets:
            return
        named = [self._tuplets.get(name, []) for event in measure.element.iter() if (name := event.get(ID))]
        stamped = [[span] for span in measure.element.iter("tupletSpan") if not _named_ends(span)[0]]
        for rivals in (*named, *stamped):
            # Some writers leave unfinished attempts beside the whole span.
            for span in [span for span in rivals if _named_ends(span)[1] or span.get("tstamp2")] or rivals[:1]:
                (first, last), (later, stamp) = _named_ends(span), _stamped_end(span)
                if not (first or span.get("tstamp")):
                    raise ReadError(f"line {span.sourceline}: a tupletSpan does not say where it starts")
                start = first or measure.time(span.get("tstamp"))
                end = last or (measure.time(stamp) + later * measure.full if stamp else None)
                if end is None and not isinstance(start, str):
                    end = _end_of_length(span, start)
                if first and last and self._place(first) != self._place(last):
                    yield Span(span, first, last, self._place(last))
                    end = None
                yield Span(span, start, end)

    def apply(self, staves: dict[str, Staff], draft: ExactDraft) -> None:
        """Once all the measures have been read."""
        ties = _Ties(staves)
        for index, measure in enumerate(self.measures):
            for mark in measure.element.iter("tempo", "dynam", "octave", "tie"):
                first, last = self._reach(mark, index)
                if mark.tag == "tie":
                    ties.tie(mark, first, last)
                elif mark.tag == "octave":
                    # With coll, the written notes sound, and are only doubled.
                    octaves = mei_definitions.integer(mark, "dis", 8) // 7 * (not mark.get("coll"))
                    octaves *= -1 if mark.get("dis.place") == "below" else 1
                    line = mark, first - NEAR, (last or _end_of_length(mark, first) or first) + NEAR, octaves
                    numbers = mark.get("staff", "").split() or (self._place(_named_ends(mark)[0]) or "1")[:1]
                    for number in staves.keys() & set(numbers):
                        staves[number].octave_lines.append(line)
                elif tempo := mei_definitions.tempo(mark):
                    draft.tempos[first] = tempo
                elif velocity := VELOCITIES.get(text_of(mark)):
                    draft.dynamics[first] = velocity

    def _reach(self, mark: Element, index: int) -> tuple[Exact, Exact | None]:
        """The times at which a mark starts and, if it says so, ends."""
        (first, last), (later, stamp) = _named_ends(mark), _stamped_end(mark)
        stamped = self.measures[min(index + later, len(self.measures) - 1)].time(stamp) if stamp else None
        return self.times.get(first, self.measures[index].time(mark.get("tstamp"))), self.times.get(last, stamped)


class _Ties:
    def __init__(self, staves: dict[str, Staff]) -> None:
        self._named: dict[str, list[Written]] = {}
        self._timed: dict[int, list[tuple[str, Written]]] = {}
        for number, staff in staves.items():
            for note in staff.notes:
                self._timed.setdefault(note.onset // NEAR, []).append((number, note))
                for holder in (note.element, *note.element.iterancestors("chord")):
                    if name := holder.get(ID):
                        self._named.setdefault(name, []).append(note)

    def tie(self, mark: Element, first: Exact, last: Exact | None) -> None:
        """A time stamp names no pitch, so it ties whichever notes go on at its other end."""
        start, end = _named_ends(mark)
        opening = self._named.get(start, [])
        if not start and mark.get("tstamp"):
            around = (found for step in (-1, 0, 1) for found in self._timed.get(first // NEAR + step, ()))
            opening = [
                note
                for staff, note in around
                if near(note.onset, first) and on(mark, "staff", staff) and on(mark, "layer", note.layer)
                if last is None or near(note.onset + note.length, last)
            ]
        for flag, notes in ((TIE_OUT, opening), (TIE_IN, self._named.get(end, []))):
            for note in notes:
                note.tie |= flag
