"""GABC, the notation of Gregorio. Chant has no note values: a note is a quarter, and one with a mora dot a half."""

import re
from dataclasses import dataclass

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import catalogue
from stilo.formats.draft import Draft
from stilo.formats.sounding import ficta
from stilo.piece import Part, Piece
from stilo.pitch import spelled
from stilo.text import decode_lines

_POSITIONS = "abcdefghijklmnp"
"""From below the staff upwards. The lines are d, f, h and j."""
_HEADER_FIELD = re.compile(r"(?m)^([\w-]+):[ \t]*(.*?);*[ \t]*$")
_BODY = re.compile(
    r"(?P<comment>%[^\n]*\n*)|\((?P<notes>(?:%[^\n]*|[^()])*+)\)|(?P<unpaired>[()])"
    r"|<sp>(?P<special>[^<]*)</sp>|\$(?P<escaped>.)|(?P<text>[^%()<$\[]+)"
    r"|(?s:<(v|alt)>.{0,2000}?</\7>)|\[[^\]()]*\]|<[^<>()]*>|."  # TeX, words above the staff, translations and styles.
)
_SPECIAL = {"'ae": "ae", "'\xe6": "ae", "ae": "ae", "'oe": "oe", "'\u0153": "oe", "oe": "oe"}
_LAYOUT = re.compile(r"%[^\n]*\n*|</?nlba>|@\[|\[\[|\[[^\]]*\]")
_SIGN = re.compile(
    r"(?P<clef>[cf])(?P<flat>b?)(?P<line>[1-5])(?:@[cf]b?[1-5])?"
    r"|[a-np]\+|[zZ][-+0]?"  # Custodes and line breaks.
    r"|(?P<altered>[a-npA-NP])(?P<accidental>[xyXY]|##?)"
    r"|(?P<note>[a-npA-NP])(?P<strokes>v{2,3}|V{2,3}|s{2,3})?"
    r"|(?P<mora>\.)|r(?P<ficta>[678])|(?P<division>[:;,`^])|(?P<brace>[{}])"
    r"|(?P<unknown>[&\[])"  # Any other sign is a shape, an episema or a space, and can stand for no note.
)


def read(data: bytes) -> Piece:
    text = decode_lines(data)
    header, body = _parted(text)
    fields = {name.lower(): value for name, value in reversed(_HEADER_FIELD.findall(header))}
    staffless = fields.get("nabc-lines", "").strip()
    chant = _Chant(max(int(staffless), 1) if staffless.isdecimal() and len(staffless) < 3 else 1)
    for token in _BODY.finditer(body):
        try:
            chant.read(token)
        except ReadError as error:
            raise ReadError(f"line {text.count(chr(10), 0, len(header) + token.start()) + 1}: {error}") from None
    return chant.finish(catalogue.header("gabc", {}, fields))


def _parted(text: str) -> tuple[str, str]:
    """The header ends at the last line of %% before the first clef. A snippet may have none."""
    clef = re.search(r"(?m)^[^%:\n]*\([^()]*[cf]b?[1-5]", text)
    rules = list(re.finditer(r"(?m)^%%+[ \t]*$", text[: clef.start() if clef else None]))
    if not rules and (_HEADER_FIELD.match(text.lstrip()) or not clef):
        raise ReadError("there is no line of %% between the header and the chant")
    end = rules[-1].end() if rules else 0
    return text[:end], text[end:]


@dataclass
class _Note:
    pitch: tuple[int, int]
    letter: str
    octave: int
    syllable: str = ""
    length: int = 1
    flags: int = 0
    under: int = 0
    """For the last note in braces, how many notes they hold."""


class _Chant:
    def __init__(self, staffless_lines: int) -> None:
        self.staffless_lines = staffless_lines
        self.notes: list[_Note] = []
        self.divisions: set[int] = set()
        """How many notes come before each."""
        self.middle_c: int | None = None
        self.flat_clef = False
        self.accidentals: dict[int, int] = {}
        self.text = ""
        """What has come since the last parenthesis."""
        self.in_word = False

    def read(self, token: re.Match[str]) -> None:
        if token["unpaired"]:
            raise ReadError("a parenthesis has no partner")
        if token["notes"] is None:
            self.text += token["text"] or token["escaped"] or _SPECIAL.get(token["special"] or "", "")
            return
        if any(map(str.isspace, self.text)):
            self.accidentals.clear()  # An accidental lasts to the end of its word.
        first = len(self.notes)
        self._sing("".join(_LAYOUT.sub("", token["notes"]).split("|")[:: self.staffless_lines + 1]))
        self.in_word = self.in_word and not self.text[:1].isspace()
        # Words without notes are rubrics, and the signs for a repeat or a choir are no words.
        if len(self.notes) > first and (words := re.sub(r"[{}*\u2020]|^\s*\.", "", self.text).strip()):
            self.notes[first].syllable, self.in_word = "-" * self.in_word + words, True
        self.text = ""

    def _sing(self, signs: str) -> None:
        braced: int | None = None
        for sign in _SIGN.finditer(signs):
            if not sign.lastgroup:
                continue
            if sign["note"]:
                # A doubled or tripled virga or stropha is sung as often.
                for _ in sign["strokes"] or ".":
                    self._note(_POSITIONS.index(sign["note"].lower()))
            elif sign["clef"]:
                self.middle_c = 1 + 2 * int(sign["line"]) + 4 * (sign["clef"] == "f")
                self.flat_clef = bool(sign["flat"])
                self.accidentals.clear()
            elif sign["accidental"]:
                position = _POSITIONS.index(sign["altered"].lower())
                self.accidentals[position] = "xy#".index(sign["accidental"][0].lower()) - 1
            elif sign["mora"]:  # Of two dots, one belongs to the note before.
                for note in [note for note in self.notes[-2:] if note.length == 1][-1:]:
                    note.length = 2
            elif sign["ficta"] and self.notes:
                self.notes[-1].pitch = spelled(self.notes[-1].letter, int(sign["ficta"]) - 7, self.notes[-1].octave)
                self.notes[-1].flags = ficta(self.notes[-1].pitch[1], -self.flat_clef)
            elif sign["division"]:
                self.accidentals.clear()
                self.divisions.add(len(self.notes))
            elif sign["brace"] == "{":
                braced = len(self.notes)
            elif sign["brace"] and braced is not None:
                if len(self.notes) > braced and re.search("[a-npA-NP]", signs[sign.end() :]):
                    self.notes[-1].under = len(self.notes) - braced
            elif sign["unknown"]:
                raise ReadError("a bracket is not closed" if sign[0] == "[" else "voices parted by & are not read")

    def _note(self, position: int) -> None:
        if self.middle_c is None:
            raise ReadError("a note comes before any clef")
        octave, step = divmod(position - self.middle_c, 7)
        letter, alter = "CDEFGAB"[step], self.accidentals.get(position, -(self.flat_clef and step == 6))
        self.notes.append(_Note(spelled(letter, alter, 4 + octave), letter, 4 + octave))
        limits.check(len(self.notes), limits.QUARTERS, "quarter notes")

    def finish(self, header: dict[str, str]) -> Piece:
        """Notes in braces stand over those that follow, and sound with them."""
        draft, now = Draft(1, header=header), 0
        for count, note in enumerate(self.notes, 1):
            draft.notes.append((now, note.length, *note.pitch, 0, note.flags))
            draft.syllables += [(now, 0, 1, note.syllable)] * bool(note.syllable)
            now = draft.notes[-note.under][0] if note.under else now + note.length
            if count in self.divisions:
                draft.bars[now] = None
        if self.divisions:
            draft.bars[0] = None
        return draft.finish([Part(instruments=("vox",))])
