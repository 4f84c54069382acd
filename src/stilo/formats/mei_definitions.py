"""What MEI's definitions set for a staff: key, clef, transposition, tuning and defaults; and meter and tempo."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import prod
from typing import Any

from stilo.errors import ReadError
from stilo.formats.xml_files import Element
from stilo.pitch import SEMITONES, key_signature, spelled

ALTERATIONS = {
    "s": 1, "f": -1, "ss": 2, "x": 2, "ff": -2, "xs": 3, "sx": 3, "ts": 3, "tf": -3, "nf": -1, "ns": 1,
    "su": 1, "sd": 1, "fu": -1, "fd": -1, "xu": 2, "xd": 2, "ffu": -2, "ffd": -2, "3qs": 2, "3qf": -2,
}  # fmt: skip
_LONG_VALUES = {"breve": 8, "long": 16, "maxima": 32}
_TUNINGS = {
    "guitar.standard": "e4 b3 g3 d3 a2 e2", "guitar.drop.D": "e4 b3 g3 d3 a2 d2", "guitar.open.D": "d4 a3 fs3 d3 a2 d2",
    "guitar.open.G": "d4 b3 g3 d3 g2 d2", "guitar.open.A": "e4 cs4 a3 e3 a2 e2",
    "lute.renaissance.6": "g4 d4 a3 f3 c3 g2", "lute.baroque.d.major": "fs4 d4 a3 fs3 d3 a2",
    "lute.baroque.d.minor": "f4 d4 a3 f3 d3 a2",
}  # fmt: skip
_DECIMAL = re.compile(r"\d{1,9}(\.\d{1,20})?")

TimeSignature = tuple[int, Fraction]


def integer(element: Element, name: str, default: int) -> int:
    text = element.get(name)
    if text is not None and not re.fullmatch(r"[-+]?\d{1,6}", text.strip()):
        raise ReadError(f"line {element.sourceline}: {name}={text[:20]!r} is not a whole number")
    return default if text is None else int(text)


def decimal(text: str | None) -> Fraction | None:
    """A third is written as 0.333."""
    return Fraction(text.strip()).limit_denominator(48) if text and _DECIMAL.fullmatch(text.strip()) else None


def quarters(element: Element, value: str, dots: int) -> Fraction:
    if value not in _LONG_VALUES and not re.fullmatch(r"[1-9]\d{0,3}", value):
        raise ReadError(f"line {element.sourceline}: dur={value[:20]!r} is no note value of common notation")
    return Fraction(_LONG_VALUES.get(value) or Fraction(4, int(value))) * (2 - Fraction(1, 2 ** min(max(dots, 0), 8)))


def stated_length(mark: Element) -> Fraction:
    """The sum of the note values in `dur`."""
    values = mark.get("dur", "").split()
    return sum((quarters(mark, value.rstrip("."), value.count(".")) for value in values), Fraction(0))


def proportion(element: Element, suffix: str = "") -> Fraction:
    """What a tuplet makes of its notes' lengths."""
    count = integer(element, f"num{suffix}", 3)
    into = integer(element, f"numbase{suffix}", 3 if count in (2, 4) else 1 << max(count.bit_length() - 1, 0))
    if count < 1 or into < 1:
        raise ReadError(f"line {element.sourceline}: a tuplet of {count} in the time of {into}")
    return Fraction(into, count)


def _child(element: Element, tag: str) -> Element | None:
    """Its own, or itself; not one of a definition within it."""
    own = (
        e for e in element.iter(tag) if e is element or next(e.iterancestors("staffDef", "scoreDef"), None) is element
    )
    return next(own, None)


@dataclass(frozen=True)
class Setting:
    """What holds for a staff until it is changed."""

    signature: dict[str, int] = field(default_factory=lambda: key_signature(0))
    clef: tuple[str, int, int] = ("G", 2, 0)
    """Its shape, its line, and by how many octaves it is displaced."""
    transposition: tuple[int, int | None] = (0, None)
    """Semitones, and steps if they are given."""
    courses: dict[int, int] = field(default_factory=dict)
    """The pitch of each open course of a tablature."""
    value: str | None = None
    """With `octave`, for the first event of a measure that states none."""
    octave: int | None = None
    ratio: Fraction = Fraction(1)

    def changed(self, element: Element) -> "Setting":
        """By a definition, a keySig or a clef."""
        found: dict[str, Any] = {}
        if key := key_of(element):
            found["signature"] = key[1]
        clef = _child(element, "clef")
        holder, prefix = (element, "clef.") if clef is None else (clef, "")
        if shape := holder.get(f"{prefix}shape"):
            octaves = (
                integer(holder, f"{prefix}dis", 0) // 7 * (1 if holder.get(f"{prefix}dis.place") == "above" else -1)
            )
            found["clef"] = shape, integer(holder, f"{prefix}line", {"F": 4, "C": 3}.get(shape, 2)), octaves
        elif element.tag == "staffDef" and element.get("lines") == "1":
            found["clef"] = "perc", 1, 0
        if element.get("trans.semi"):
            steps = integer(element, "trans.diat", 0) if element.get("trans.diat") else None
            found["transposition"] = integer(element, "trans.semi", 0), steps
        if element.tag == "staffDef" and (courses := _courses(element)):
            found["courses"] = courses
        if element.get("dur.default"):
            found["value"] = element.get("dur.default")
        if element.get("oct.default"):
            found["octave"] = integer(element, "oct.default", 4)
        if element.get("num.default") and element.get("numbase.default"):
            found["ratio"] = proportion(element, ".default")
        return replace(self, **found) if found else self


def key_of(element: Element) -> tuple[int, dict[str, int]] | None:
    """The number of sharps and each letter's alteration, if the element states a key signature."""
    holder = element if (signature := _child(element, "keySig")) is None else signature
    match = re.fullmatch(
        r"(\d{1,2})([sf]?)", holder.get("sig") or element.get("keysig") or element.get("key.sig") or ""
    )
    listed = {a.get("pname", "").upper(): ALTERATIONS.get(a.get("accid", ""), 0) for a in holder.iterfind("keyAccid")}
    mixed = element.get("key.sig.mixed") or holder.get("sig.mixed", "")
    listed |= {letter.upper(): ALTERATIONS.get(sign, 0) for letter, sign in re.findall(r"([a-g])\d([a-z]+)", mixed)}
    sharps = int(match[1]) * (-1 if match[2] == "f" else 1) if match else 0
    return (sharps, key_signature(sharps) | listed) if match or listed else None


def _courses(definition: Element) -> dict[int, int]:
    """A tablature that states no tuning has its instrument's usual one."""
    kind, tuning = definition.get("notationtype", ""), definition.find("tuning")
    usual = "" if not kind.startswith("tab") else "lute.renaissance.6" if "lute" in kind else "guitar.standard"
    named = _TUNINGS.get(usual if tuning is None else tuning.get("tuning.standard", usual), "")
    strings = dict(enumerate(re.findall(r"([a-g])([sf]?)(\d)", definition.get("tab.strings") or named), 1))
    for order, course in enumerate(definition.iter("course"), 1):
        strings[integer(course, "n", order)] = (
            course.get("pname", ""),
            course.get("accid", ""),
            integer(course, "oct", 3),
        )
    return {
        number: spelled(letter.upper(), ALTERATIONS.get(accidental, 0), int(octave))[0]
        for number, (letter, accidental, octave) in strings.items()
        if letter.upper() in SEMITONES
    }


def meters(element: Element) -> list[TimeSignature]:
    """What a definition or a layer sets: none, one, or those that alternate from bar to bar."""
    group, sign = (
        next(element.iter(tag), None) if element.tag == "layer" else _child(element, tag)
        for tag in ("meterSigGrp", "meterSig")
    )
    signs = [element if sign is None else sign] if group is None else list(group.iter("meterSig"))
    found = [meter for sign in signs if (meter := _meter(sign, element))]
    if len(found) > 1 and group is not None and group.get("func") == "mixed":
        unit = max(unit for _, unit in found)
        return [(int(sum(count * unit / own for count, own in found)), unit)]
    return found if group is not None and group.get("func") == "alternating" else found[:1]


def _meter(sign: Element, holder: Element) -> TimeSignature | None:
    count, unit, symbol = (sign.get(name) or holder.get(f"meter.{name}") or "" for name in ("count", "unit", "sym"))
    terms = (re.findall(r"(?<![.\d])\d{1,3}", term)[:3] for term in count.split("+"))
    beats = sum(prod(map(int, factors)) for factors in terms if factors)
    if beats and re.fullmatch(r"[1-9]\d{0,2}", unit):
        return beats, Fraction(unit)
    return {"common": (4, Fraction(4)), "cut": (2, Fraction(2))}.get(symbol)


def tempo(element: Element) -> float | None:
    """In quarter notes a minute."""
    if played := decimal(element.get("midi.bpm")):
        return float(played)
    if microseconds := decimal(element.get("midi.mspb")):
        return float(60_000_000 / microseconds)
    if marked := decimal(element.get("mm")):
        unit = element.get("mm.unit", "4").partition(".")[0]
        return float(marked * quarters(element, unit, integer(element, "mm.dots", 0)))
    return None
