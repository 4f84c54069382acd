"""The values of the fields of an ABC tune."""

import html
import re
import unicodedata
from fractions import Fraction

from stilo.errors import ReadError
from stilo.pitch import LETTERS, SEMITONES, fifths_of, key_signature

ACCIDENTAL = r"\^\^|__|[\^_](?:\d{0,3}/\d{0,3}|\d)?|="
QUOTED = r'"(?:\\.|[^"\\\n])*"'
FIELD = re.compile(r"([A-Za-z+]):(?!(?<=[A-Ga-gxzXZ]:)[|:])(.*)")
"""But not a line of music that opens with a note and a repeat sign."""

_MODES = {"lyd": 1, "maj": 0, "ion": 0, "mix": -1, "dor": -2, "min": -3, "aeo": -3, "phr": -4, "loc": -5}
_KEY = re.compile(rf"([A-G])([#b]?)\s*(?i:({'|'.join(_MODES)})[a-z]*|(m)(?![a-z]))?")
_SETTING = re.compile(rf"(?<!\S)(?!exp)([a-z]{{4,}}|m|t|s?nm)=({QUOTED}|\S*)")
_NAMING = re.compile(rf"\b(sub|s)?(name|nm)=({QUOTED}|\S+)|{QUOTED}")
_CLEF = re.compile(r"\b(treble|alto|tenor|baritone|bass|perc|(?<=clef=)[GCF])\d?([-+](?:8|15))?")
_ESCAPE = re.compile(
    r"""\\(?:u(?P<code>[0-9a-fA-F]{4})|(?P<accent>[`'^~"cuvH])(?P<letter>[A-Za-z])|(?P<other>ss|ae|oe|aa|/o|.))"""
)
_ACCENTS = dict(zip("`'^~\"cuvH", "\u0300\u0301\u0302\u0303\u0308\u0327\u0306\u030c\u030b", strict=True))
_LIGATURES = {"ss": "\xdf", "ae": "\xe6", "oe": "\u0153", "aa": "\xe5", "/o": "\xf8"}
_METER = re.compile(r"\(?(\d{1,3}(?:\+\d{1,3})*)\)?/([1-9]\d{0,2})")
_LENGTH = re.compile(r"([1-9]\d{0,3})(?:/([1-9]\d{0,3}))?")


def alteration(accidental: str) -> int:
    """In semitones. A microtone, such as ^3/4, is rounded."""
    if not (size := accidental.lstrip("^_=")):
        return accidental.count("^") - accidental.count("_")
    above, slash, below = size.partition("/")
    return round(Fraction(int(above or 1), int(below or 2) or 1 if slash else 1)) * alteration(accidental[0])


def octave(letter: str, marks: str) -> int:
    """A capital letter without marks is in the octave of middle C."""
    return 4 + letter.islower() + marks.count("'") - marks.count(",")


def unescaped(text: str) -> str:
    """With the letters that a backslash or an entity stands for, such as \\"u or &uuml;."""

    def letter(escape: re.Match[str]) -> str:
        if escape["code"]:
            return chr(int(escape["code"], 16)).encode(errors="replace").decode()
        if escape["accent"]:
            return escape["letter"] + _ACCENTS[escape["accent"]]
        return _LIGATURES.get(escape["other"], escape["other"])

    return unicodedata.normalize("NFC", html.unescape(_ESCAPE.sub(letter, text)))


def meter(text: str) -> tuple[int, Fraction] | None:
    match = _METER.match({"C": "4/4", "C|": "2/2"}.get(text, text.replace(" ", "")))
    beats = sum(map(int, match[1].split("+"))) if match else 0
    return (beats, Fraction(match[2])) if match and beats else None


def unit(text: str) -> Fraction:
    """In quarter notes."""
    if not (match := _LENGTH.fullmatch(text.replace(" ", ""))):
        raise ReadError(f"L:{text[:20]} is not a note length")
    return 4 * Fraction(int(match[1]), int(match[2] or 1))


def tempo(text: str, default_unit: Fraction) -> float:
    """Quarter notes a minute, or 0 for a tempo in words alone."""
    beat, _, count = re.sub(r'"[^"]*"', "", text).rpartition("=")
    length = sum(4 * Fraction(int(above), int(below)) for above, below in _LENGTH.findall(beat) if below)
    number = re.match(r"\s*(\d{1,4})", count)
    return float((length or default_unit) * int(number[1])) if number else 0


def key(text: str, before: dict[str, int]) -> tuple[int, dict[str, int]] | None:
    """The number of sharps and each letter's alteration, or None if the field sets only a clef or the like."""
    if text.startswith(("HP", "Hp")):
        return 2, key_signature(2)
    text = _SETTING.sub("", text).strip()
    match = _KEY.match(text)
    extra = re.findall(rf"({ACCIDENTAL})([A-Ga-g])", text[match.end() :] if match else text)
    if not (match or extra or text.startswith("none")):
        return None
    sharps = 0
    if match and "exp" not in text:
        mode = -3 if match[4] else _MODES[(match[3] or "maj").lower()]
        sharps = fifths_of(match[1], {"#": 1, "b": -1, "": 0}[match[2]]) + mode
    elif not match and extra:  # Accidentals alone change the key that is in force.
        sharps = sum(before.values())
    altered = key_signature(sharps) | {letter.upper(): alteration(sign) for sign, letter in extra}
    return sharps, {letter: altered[letter] for letter in LETTERS}


def clef(text: str) -> str | None:
    return match[1] if (match := _CLEF.search(_NAMING.sub("", text))) else None


def shifts(text: str) -> dict[str, int]:
    """The semitones by which each setting of a key or voice moves the sounding pitch."""
    text = _NAMING.sub("", text)
    found = {
        "octave" if name == "octave" else "transpose": int(value) * (12 if name == "octave" else 1)
        for name, value in re.findall(r"\b(octave|transpose|t)=([-+]?\d{1,2})", text)
    }
    for name, *notes in re.findall(r"\b(shift|sound)=([_^=]*[A-Ga-g][,']*)([_^=]*[A-Ga-g][,']*)", text):
        found[name] = _height(notes[1]) - _height(notes[0])
    if match := _CLEF.search(text):
        found["clef"] = {"+8": 12, "-8": -12, "+15": 24, "-15": -24}.get(match[2], 0)
    return found


def _height(note: str) -> int:
    letter = note.strip("_^=,'")
    return 12 * octave(letter, note) + SEMITONES[letter.upper()] + note.count("^") - note.count("_")
