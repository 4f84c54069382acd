"""The label `scoring` of a training piece, from the instruments that its file names."""

from typing import NamedTuple

import numpy as np

from stilo.instruments import INSTRUMENTS
from stilo.piece import Piece

VOCAL = {"cantata", "chanson", "chant", "contrafactum", "lied", "madrigal", "mass", "motet"}
SUNG_OR_PLAYED = {"", "chorale", "folk-song", "opera"}
ORCHESTRAL = {"ballet", "concerto", "overture", "symphony", "tone-poem"}
CHAMBER = {"chamber", "duo-sonata", "quartet", "trio-sonata"}
SLIGHT = 0.1
"""The share of the notes that may be on instruments without a name."""


class Forces(NamedTuple):
    """How many parts there are of each kind."""

    voice: float
    strings: float
    section: float
    woodwind: float
    brass: float
    keyboard: float
    plucked: float
    percussion: float
    band: float
    unnamed: float
    """This one is a share of the notes."""
    chords: float
    """The share of the notes that are struck with the one before."""


def forces(piece: Piece) -> Forces:
    """A part with words is a voice, whatever sound plays it."""
    notes = np.bincount(piece.part, minlength=len(piece.parts))
    syllables = np.bincount([syllable.part for syllable in piece.lyrics], minlength=len(piece.parts))
    counts = dict.fromkeys(Forces._fields, 0.0)
    for part, struck, sung in zip(piece.parts, notes, syllables, strict=True):
        if sung > struck / 4:
            counts["voice"] += 1
        elif not part.instruments:
            counts["unnamed"] += struck / len(piece)
        elif struck:
            counts["section" if part.instruments == ("strings",) else INSTRUMENTS[part.instruments[0]].family] += 1
    return Forces(**counts | {"chords": np.count_nonzero(np.diff(piece.onset) == 0) / len(piece)})


def scoring(named: Forces, genre: str, kind: str) -> str:
    """Empty where the file does not say, or where its genre shows that the sounds only stand in for others."""
    players = named.strings + named.section + named.woodwind + named.brass
    if genre == "not-classical" or named.band:
        return ""
    if named.unnamed > SLIGHT:
        # Live playing reaches a MIDI file from a keyboard.
        return "keyboard" if kind == "performed" and not (players or named.voice or named.plucked) else ""
    if named.voice:
        return _sung(named, players) if genre in VOCAL | SUNG_OR_PLAYED else ""
    if not players and named.plucked and not named.keyboard:
        return "guitar or lute"
    if genre in VOCAL:
        return ""
    if not players:
        return "keyboard" if not named.plucked and (genre not in ORCHESTRAL | CHAMBER or named.keyboard <= 2) else ""
    return _played(named, players, genre)


def _sung(named: Forces, players: float) -> str:
    """One instrument beside a keyboard doubles its bass."""
    if players >= 2:
        return "voices and orchestra"
    if named.voice >= 3:
        return "choir"
    if named.keyboard or named.plucked:
        return "voice and keyboard"
    return "" if players else "one voice" if named.chords < 0.05 else "choir"


def _played(named: Forces, players: float, genre: str) -> str:
    parts, winds = players + named.keyboard + named.plucked, named.woodwind + named.brass
    if genre in CHAMBER:
        return "chamber"
    if genre in ORCHESTRAL:
        return "orchestra" if parts >= 4 else "chamber" if parts > 1 and not named.section else ""
    if parts == 1:
        return "solo instrument" if not named.section and named.chords < 0.3 else ""
    if players >= 8 and winds and (named.strings or named.section):
        return "orchestra"
    return "chamber" if parts <= 6 and named.strings and not named.section and genre != "chorale" else ""
