"""What the written notes of one MEI staff sound like, and what is sung to them."""

from bisect import bisect
from collections.abc import Iterator
from operator import attrgetter, itemgetter

from stilo.errors import ReadError
from stilo.formats.draft import Exact, ExactDraft
from stilo.formats.mei_definitions import ALTERATIONS, Setting, integer
from stilo.formats.mei_layers import Staff, Written, on
from stilo.formats.sounding import LOWERED, PERCUSSION_CLEF, RAISED, TABLATURE, TIE_IN, TIE_OUT
from stilo.formats.xml_files import Element, text_of
from stilo.pitch import SEMITONES, spelled, transposed

_CLEF_STEPS = {"G": 32, "GG": 25, "F": 24, "C": 28}
"""The note that each clef marks, in steps from C0."""


def sound(staff: Staff, draft: ExactDraft) -> None:
    """A pitch is as its gestural accidental says, or else its written one, its tie, its bar or the key."""
    history = sorted(staff.history, key=itemgetter(0))
    starts = [onset for onset, _ in history]
    in_bar: dict[tuple[Exact, str, int], int] = {}
    tied: dict[tuple[Exact, str, int], int] = {}
    once_tied: dict[tuple[str, int], int] = {}
    for note in sorted(staff.notes, key=attrgetter("onset")):
        element, setting = note.element, history[max(bisect(starts, note.onset) - 1, 0)][1]
        if element.get("cue") != "true":
            draft.syllables += [(note.onset, staff.part, verse, text) for verse, text in _syllables(element)]
        flags = note.tie | PERCUSSION_CLEF * (setting.clef[0] == "perc")
        flags |= TABLATURE * (setting.clef[0] == "TAB" or element.get("tab.fret") is not None)
        try:
            if not (written := _written(note, setting)):
                if pitch := _numbered(element, setting):
                    draft.notes += [(note.onset, note.length, *pitch, staff.part, flags)] * bool(note.length)
                elif note.length and not note.tie & TIE_IN:
                    draft.drum_onsets.append(note.onset)
                continue
            letter, octave = written
            holders = element, *element.iter("accid")
            shown, meant = (next(filter(None, (h.get(name) for h in holders)), "") for name in ("accid", "accid.ges"))
            held = tied.get((note.onset, *written))
            alter = in_bar.get((note.bar, *written), setting.signature[letter]) if held is None else held
            if held is None and note.tie & TIE_IN:  # As into a second ending.
                alter = once_tied.get(written, alter)
            if shown or meant:
                alter = ALTERATIONS.get(meant or shown, 0)
            if shown:
                in_bar[note.bar, letter, octave] = alter
            if len(element) and alter != setting.signature[letter] and _has_ficta(element):
                flags |= RAISED if alter > setting.signature[letter] else LOWERED
            if not (note.length or note.tie & TIE_OUT):
                continue
            if note.tie & TIE_OUT:
                tied[note.onset + note.length, letter, octave] = once_tied[written] = alter
            lines = (line for line in staff.octave_lines if line[1] <= note.onset <= line[2])
            octave += sum(octaves for mark, _, _, octaves in lines if on(mark, "layer", note.layer))
            letter = played if (played := element.get("pname.ges", "").upper()) in SEMITONES else letter
            pitch = transposed(spelled(letter, alter, integer(element, "oct.ges", octave)), *setting.transposition)
        except ReadError as error:
            raise ReadError(f"line {element.sourceline}: {str(error).rpartition(': ')[2]}") from None
        draft.notes.append((note.onset, note.length, *pitch, staff.part, flags | TIE_IN * (held is not None)))


def _has_ficta(note: Element) -> bool:
    return any(note.find(path) is not None for path in (".//accid[@func='edit']", "supplied/accid"))


def _written(note: Written, setting: Setting) -> tuple[str, int] | None:
    """The letter and octave, which may be given as a place on a staff with a clef for pitches."""
    element, (shape, line, octaves) = note.element, setting.clef
    if letter := (element.get("pname") or element.get("pname.ges", "")).upper():
        if letter not in SEMITONES:
            raise ReadError("a note has no pitch name from a to g")
        return letter, note.octave
    if element.get("loc") is None or shape not in _CLEF_STEPS:
        return None
    octave, step = divmod(_CLEF_STEPS[shape] + integer(element, "loc", 0) - 2 * (line - 1), 7)
    return "CDEFGAB"[step], octave + octaves


def _numbered(note: Element, setting: Setting) -> tuple[int, int] | None:
    """The pitch of a fret or of a MIDI number. A stroke on percussion has none."""
    if setting.clef[0] == "perc" or note.get("loc") is not None:
        return None
    if note.get("tab.fret") is not None:
        course = integer(note, "tab.course", integer(note, "tab.string", 0))
        if course not in setting.courses:
            raise ReadError(f"the tablature gives no tuning for course {course}")
        return transposed(
            (0, 0), setting.courses[course] + (note.get("tab.fret") != "o" and integer(note, "tab.fret", 0))
        )
    if note.get("pnum") is None:
        raise ReadError("a note has no pitch name from a to g")
    return transposed((0, 0), integer(note, "pnum", 0))


def _syllables(note: Element) -> Iterator[tuple[int, str]]:
    """Each verse's number and text. A chord's words go with its first note."""
    parent = note.getparent()
    chord = [parent] if parent is not None and parent.tag == "chord" and parent.find("note") is note else []
    for holder in (note, *chord):
        if text := holder.get("syl"):
            yield 1, text
        verses = holder.findall("verse") + holder.findall("refrain") if len(holder) else []
        for order, verse in enumerate(verses or [holder] * (len(holder) and holder.find("syl") is not None), 1):
            if parts := list(verse.iter("syl")):
                goes_on = parts[-1].get("wordpos") in ("i", "m") or parts[-1].get("con") == "d"
                number = verse.get("n", "") if verses else ""
                yield int(number[:4]) if number.isdecimal() else order, " ".join(map(text_of, parts)) + "-" * goes_on
