"""The meaning of single **kern tokens."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from stilo.errors import ReadError
from stilo.formats.sounding import TIE_ACROSS_GAP, TIE_IN, TIE_OUT
from stilo.pitch import spelled

_RHYTHM = re.compile(r"(\d+)(?:%(\d+))?")
_PITCH = re.compile(r"([a-gA-G])\1*")
_METER = re.compile(r"\*M(\d{1,4}(?:\+\d{1,4})*)/(\d{1,4}(?:%\d{1,4})?)")

UNPITCHED = -1

Ratio = tuple[int, int]
"""A fraction as a pair, which is many times quicker to look up."""


class Sound(NamedTuple):
    quarters: Ratio
    midi: int
    fifths: int
    tie: int
    text: str = ""
    """As it is written, with any signs that the file defines."""


class Event(NamedTuple):
    """A note, chord or rest. `quarters` is how far it moves its spine on: 0 for a grace note."""

    quarters: Ratio
    sounds: tuple[Sound, ...]


@lru_cache(maxsize=4096)
def _length(reciprocal: str, numerator: str | None, dots: int) -> Fraction:
    if len(reciprocal) > 12 or len(numerator or "") > 12 or dots > 12:
        raise ReadError("the note value has too many digits or dots")
    # 0 is a breve, 00 a long, 000 a maxima.
    wholes = Fraction(1, int(reciprocal)) if int(reciprocal) else Fraction(2 ** len(reciprocal))
    return 4 * wholes * int(numerator or 1) * (2 - Fraction(1, 2**dots))


def _tie(text: str) -> int:
    flags = TIE_IN * ("]" in text or "_" in text) | TIE_OUT * ("[" in text or "_" in text)
    return flags | TIE_ACROSS_GAP * ("[[" in text or "__" in text)


@lru_cache(maxsize=65536)
def event(token: str) -> Event:
    """A chord lasts as its first note does, and lends that value to notes that have none.

    A note with no value at all, as in chant, counts as a quarter.
    """
    step: Fraction | None = None
    sounds = []
    for text in token.split():
        rhythm, pitch = _RHYTHM.search(text), _PITCH.search(text)
        grace = "q" in text or "Q" in text or step == 0
        if grace and step is None:
            step = Fraction(0)
        if (grace and not _tie(text) & TIE_OUT) or not (rhythm or pitch or "r" in text):
            continue
        if grace:
            quarters = Fraction(0)
        elif rhythm:
            quarters = _length(rhythm[1], rhythm[2], text.count("."))
        else:
            quarters = _length("4", None, text.count(".")) if step is None else step
        step = quarters if step is None else step
        if "r" in text or not (quarters or grace):
            continue
        ratio = quarters.as_integer_ratio()
        if "R" in text and "TR" not in text and "tR" not in text:  # After a trill, R is its closing turn.
            sounds.append(Sound(ratio, UNPITCHED, 0, _tie(text)))
        elif pitch:
            octave = 3 + len(pitch[0]) if pitch[1].islower() else 4 - len(pitch[0])
            alteration = text.count("#") - text.count("-")
            sounds.append(Sound(ratio, *spelled(pitch[1].upper(), alteration, octave), _tie(text), text))
    return Event((step or 0).as_integer_ratio(), tuple(sounds))


def meter(token: str) -> tuple[int, Fraction] | None:
    """The numerator and denominator of `*M3/4`, `*M3+2/8` or `*M3/3%2`."""
    if not (match := _METER.match(token)):
        return None
    numerator = sum(map(int, match[1].split("+")))
    reciprocal, _, multiple = match[2].partition("%")
    unit = _length(reciprocal, multiple or None, 0)
    return (numerator, 4 / unit) if numerator and unit else None
