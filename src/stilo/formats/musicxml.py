"""MusicXML, partwise or timewise."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import zip_longest

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import catalogue, instrument_names
from stilo.formats.draft import Draft, common_resolution
from stilo.formats.musicxml_parts import Measure, PartReader, number
from stilo.formats.sounding import PERCUSSION_CLEF
from stilo.formats.xml_files import Element
from stilo.piece import Piece

_SMALL_NOTES_AS_CUES = re.compile(r"MuseScore ([0-2]\.|3\.[0-4])")
"""These releases mark every small note as a cue, the played ones of a cadenza too."""


def read_tree(root: Element) -> Piece:
    draft = Draft(_resolution(root), header=_header(root))
    cues_sound = bool(_SMALL_NOTES_AS_CUES.match(_text(root, "identification/encoding/software")))
    readers: dict[tuple[str, int], PartReader] = {}
    for identity, label, element in _measures(root):
        if identity not in readers:
            readers[identity] = PartReader(draft.resolution, cues_sound=cues_sound)
            limits.check(len(readers), limits.PARTS, "parts")
        readers[identity].read_measure(element, label)
    _line_up([reader.measures for reader in readers.values()], draft)
    if stray := {part for part, reader in enumerate(readers.values()) if reader.stray_clef}:
        draft.notes = [(*note[:5], note[5] & ~PERCUSSION_CLEF) if note[4] in stray else note for note in draft.notes]
    listed = {entry.get("id"): entry for entry in root.iterfind("part-list/score-part")}
    return draft.finish(instrument_names.resolve([_claim(listed.get(key), part) for (key, _), part in readers.items()]))


def _text(element: Element, path: str) -> str:
    return " ".join(element.findtext(path, "").split())


def _resolution(root: Element) -> int:
    """Ticks to a quarter note that make every duration whole, whichever part's divisions it is in."""

    def numbers(tag: str) -> list[Fraction]:
        values = []
        for text, line in {element.text: element.sourceline for element in root.iter(tag)}.items():
            try:
                values.append(number(text))
            except ReadError as error:
                raise ReadError(f"line {line}: <{tag}>: {error}") from None
        return values

    unit = Fraction(1, common_resolution(numbers("duration")))
    units = [unit, *(unit / divisions for divisions in numbers("divisions") if divisions)]
    # Room to squeeze a part's bar into the shorter one of a part in another meter.
    counts = {int(text) for beats in root.iter("beats") if re.fullmatch(r"[1-9]\d?", text := beats.text or "")}
    return common_resolution(tick / count for tick in units for count in (counts if len(counts) > 1 else [1]))


def _measures(root: Element) -> Iterator[tuple[tuple[str, int], str, Element]]:
    """Each part's measures in order, as the part's identity, the bar's label and the element that holds the music."""
    if root.tag == "score-partwise":
        for index, part in enumerate(root.iterfind("part")):
            for measure in part.iterfind("measure"):
                yield (part.get("id", ""), index), measure.get("number", ""), measure
    else:
        for measure in root.iterfind("measure"):
            for part in measure.iterfind("part"):
                yield (part.get("id", ""), 0), measure.get("number", ""), part


def _nominal(measure: Measure, resolution: int) -> int:
    return int(4 * resolution * measure.meter[0] / measure.meter[1]) if measure.meter else 0


def _line_up(parts: list[list[Measure]], draft: Draft) -> None:
    """Start each bar together in all parts, after the fullest part has finished the bar before."""
    if len({len(measures) for measures in parts}) > 1 and len({measures[0].meter for measures in parts}) > 1:
        # Parts in different meters whose barlines do not coincide each keep their own time.
        for index, measures in reversed(list(enumerate(parts))):
            draft.bars.clear()
            _place([[(index, measure)] for measure in measures], draft)
    else:
        columns = [[(index, m) for index, m in enumerate(bar) if m is not None] for bar in zip_longest(*parts)]
        _place(columns, draft)


def _place(columns: list[list[tuple[int, Measure]]], draft: Draft) -> None:
    start = 0
    for column in columns:
        for _, measure in column:
            _undo_rounding(measure, draft.resolution)
        length = max(measure.length for _, measure in column)
        leader = column[0][1]
        if len({measure.meter for _, measure in column}) > 1:
            full = [measure for _, measure in column if 0 < measure.length == _nominal(measure, draft.resolution)]
            if len(full) == len(column):
                leader = min(full, key=lambda measure: measure.length)
                length = leader.length
                for measure in full:
                    _squeeze(measure, length)
        for index, measure in column:
            draft.notes += [
                (start + at, ticks, midi, fifths, index, tie) for at, ticks, midi, fifths, tie in measure.notes
            ]
            draft.drum_onsets += [start + at for at in measure.drum_onsets]
            draft.syllables += [(start + at, index, verse, text) for at, verse, text in measure.syllables]
            draft.later_endings += [start] * measure.later_ending
            draft.dynamics |= {start + at: velocity for at, velocity in measure.dynamics.items()}
            draft.tempos |= {start + at: tempo for at, tempo in measure.tempos.items() if tempo}
        written = re.match(r"\d{1,9}", leader.label)
        draft.bars[start] = int(written[0]) if written else None
        if leader.meter:
            draft.meters[start] = leader.meter
        if leader.key_signature is not None:
            draft.key_signatures[start] = leader.key_signature
        start += length or _nominal(leader, draft.resolution)
    draft.length = max(draft.length, start)


def _undo_rounding(measure: Measure, resolution: int) -> None:
    """Tuplets in whole divisions can miss the barline by a little, which would shift every later bar."""
    full = _nominal(measure, resolution)
    if 0 < abs(measure.length - full) * 40 < resolution:
        measure.length = full
        measure.notes = [
            (at, min(ticks, full - at) if at < full else ticks, midi, fifths, tie)
            for at, ticks, midi, fifths, tie in measure.notes
        ]


def _squeeze(measure: Measure, length: int) -> None:
    """Fit a bar of 24/16 to the 4/4 of another part."""

    def fit(ticks: int) -> int:
        return ticks * length // measure.length

    measure.notes = [(fit(at), fit(ticks), midi, fifths, tie) for at, ticks, midi, fifths, tie in measure.notes]
    measure.drum_onsets = list(map(fit, measure.drum_onsets))
    measure.syllables = [(fit(at), verse, text) for at, verse, text in measure.syllables]


def _claim(entry: Element | None, reader: PartReader) -> instrument_names.Claim:
    name = "" if entry is None else _text(entry, "part-name")
    claim = instrument_names.Claim(name, (), bool(reader.verses), reader.staves)
    if entry is None:
        return claim
    program = _text(entry, "midi-instrument/midi-program")
    return instrument_names.from_notation_program(
        claim,
        [_text(instrument, "instrument-sound") for instrument in entry.iterfind("score-instrument")],
        _text(entry, "score-instrument/instrument-name"),
        int(program) - 1 if program.isdecimal() and len(program) < 4 else None,
    )


def _header(root: Element) -> dict[str, str]:
    """MusicXML has no element for a genre or an attribution, so writers use fields of their own naming."""
    fields = {
        field.get("name", "").rpartition(":")[2].lower(): field.text or ""
        for field in root.iterfind("identification/miscellaneous/miscellaneous-field")
    }
    work, movement = _text(root, "work/work-title"), _text(root, "movement-title")
    own = {
        "title": ": ".join(filter(None, (work, movement))),
        "part_of": movement and work,
        "composer": _text(root, "identification/creator[@type='composer']"),
        "opus": _text(root, "work/work-number"),
        "movement": _text(root, "movement-number"),
    }
    return catalogue.header("musicxml", own, fields)
