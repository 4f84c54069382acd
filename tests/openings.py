"""Famous openings, as (onset, duration, key) in quarter notes."""

import re
from fractions import Fraction

import mido
from scores import midi

from stilo.pitch import spelled


def voice(text, start=0, unit=1):
    """Tokens such as `C#2+C#3:4`, which lasts four units, and `r` for a rest."""
    notes, onset = [], Fraction(start)
    for token in text.replace("|", "").split():
        names, _, units = token.partition(":")
        length = Fraction(units or 1) * unit
        for letter, signs, octave in re.findall(r"([A-G])([#b]*)(\d)", names):
            notes.append((onset, length, spelled(letter, signs.count("#") - signs.count("b"), int(octave))[0]))
        onset += length
    return notes


def in_meter(numerator, denominator, notes):
    return midi([(0, mido.MetaMessage("time_signature", numerator=numerator, denominator=denominator)), *notes])


def moonlight():
    triplets = (
        "G#3 C#4 E4 " * 8
        + "A3 C#4 E4 " * 2
        + "A3 D4 F#4 " * 2
        + "G#3 B#3 F#4 G#3 C#4 E4 G#3 C#4 D#4 F#3 B#3 D#4 | E3 G#3 C#4 "
        + "G#3 C#4 E4 " * 3
    )
    bass = "C#2+C#3:4 | B1+B2:4 | A1+A2:2 F#1+F#2:2 | G#1+G#2:2 G#1+G#2:2 | C#2+G#2+C#3:4"
    return in_meter(2, 2, voice(triplets, unit=Fraction(1, 3)) + voice(bass))


def fuer_elise():
    """With two silent eighths before its upbeat."""
    call = "E5 D#5 | E5 D#5 E5 B4 D5 C5 | A4:2 r C4 E4 A4 | B4:2 r "
    tune = f"{call} E4 G#4 B4 | C5:2 r E4 {call} E4 C5 B4 | A4:4"
    bass = "r:8 | A2 E3 A3 r:3 | E2 E3 G#3 r:3 | A2 E3 A3 r " * 2
    return in_meter(3, 8, [note for line in (tune, bass) for note in voice(line, 1, Fraction(1, 4))])


def mozart_theme():
    """Of the sonata K. 331. A period: four bars to the dominant, and four to the tonic."""
    tune = "C#5:3/2 D5:1/2 C#5 E5:2 E5 | B4:3/2 C#5:1/2 B4 D5:2 D5 | A4:2 A4 B4:2 "
    bass = "A3:3/2 B3:1/2 A3 C#4:2 C#4 | G#3:3/2 A3:1/2 G#3 B3:2 B3 | F#3:2 F#3 G#3:2 "
    lines = (
        f"{tune} B4 | C#5:2 E5:1/2 D5:1/2 A4+C#5:2 G#4+B4 | {tune} D5 | A4+C#5:2 G#4+B4 A4:2",
        "E4:2 E4 " * 6 + "E4:2 F#4 E4:3 " + "E4:2 E4 " * 5 + "E4:2 F#4 | E4:2 D4 C#4:2",
        f"{bass} G#3 | A3:2 D3 E3:3 | {bass} D3 | E3:2 E3 A2:2",
    )
    return in_meter(6, 8, [note for line in lines for note in voice(line, unit=Fraction(1, 2))])
