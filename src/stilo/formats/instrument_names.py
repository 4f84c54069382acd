"""Who plays each part: from Humdrum's codes, MusicXML's sounds, General MIDI programs and names to one vocabulary."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from stilo.formats import part_names
from stilo.instruments import INSTRUMENTS, in_family
from stilo.piece import Part

_HUMDRUM = {
    "alto": "calto", "cant": "soprn", "canto": "soprn", "ctenor": "calto", "violp": "violn",
    "violt": "viol", "violb": "viol", "viols": "viol", "viole": "cbass", "forte": "piano", "clavi": "cemba",
    "porga": "organ", "reedo": "organ", "archl": "liuto", "tiorb": "liuto", "clrno": "tromp", "cornt": "tromp",
    "troma": "tromb", "tromt": "tromb", "fltdn": "fltds", "clarp": "clar", "clarb": "clar", "fag_c": "fagot",
    "oboeD": "oboe", "saxS": "sax", "saxA": "sax", "saxT": "sax", "saxB": "sax", "coro": "vox", "corno": "cor",
    "clara": "clar", "physh": "organ", "bdrum": "gcass", "drumP": "perc", "drumS": "perc", "tambn": "perc",
    "gong": "perc", "caste": "perc", "celes": "mallet", "glock": "mallet", "xylo": "mallet", "guitar": "guitr",
}  # fmt: skip

# The longest prefix of a sound's identifier decides.
_SOUNDS = {
    "voice": "vox", "voice.soprano": "soprn", "voice.mezzo-soprano": "mezzo", "voice.alto": "calto",
    "voice.tenor": "tenor", "voice.baritone": "barit", "voice.bass": "bass", "keyboard.piano": "piano",
    "keyboard.fortepiano": "piano", "keyboard.piano.electric": "epiano", "keyboard.harpsichord": "cemba",
    "keyboard.clavichord": "cemba", "keyboard.virginal": "cemba", "keyboard.organ": "organ",
    "keyboard.harmonium": "organ", "keyboard.accordion": "accor", "strings.violin": "violn",
    "strings.viola": "viola", "strings.cello": "cello", "strings.contrabass": "cbass", "strings.viol": "viol",
    "strings.viol.violone": "cbass", "strings.group": "strings", "wind.flutes.flute": "flt",
    "wind.flutes.flute.piccolo": "picco", "wind.flutes.flute.alto": "flt_a", "wind.flutes.flute.bass": "flt_b",
    "wind.flutes.recorder": "fltds", "wind.flutes.recorder.alto": "fltda", "wind.flutes.recorder.tenor": "fltdt",
    "wind.flutes.recorder.bass": "fltdb", "wind.reed.oboe": "oboe", "wind.reed.english-horn": "cangl",
    "wind.reed.clarinet": "clar", "wind.reed.clarinet.a": "clars", "wind.reed.clarinet.bflat": "clars",
    "wind.reed.bassoon": "fagot", "wind.reed.contrabassoon": "fagot", "wind.reed.saxophone": "sax",
    "brass.french-horn": "cor", "brass.natural-horn": "cor", "brass.trumpet": "tromp", "brass.cornet": "tromp",
    "brass.trombone": "tromb", "brass.tuba": "tuba", "pluck.guitar": "guitr", "pluck.guitar.electric": "eguitr",
    "pluck.bass": "bguitr", "pluck.lute": "liuto", "pluck.theorbo": "liuto", "pluck.harp": "arpa",
    "pluck.mandolin": "mando", "drum.timpani": "timpa", "drum.bass-drum": "gcass", "drum.group.set": "drums",
    "metal.cymbal": "piatt", "metal.triangle": "trngl", "pitched-percussion": "mallet", "synth": "synth",
    "drum": "perc", "wood": "perc", "rattle": "perc", "metal.tamtam": "perc", "metal.hi-hat": "perc",
    "metal.crotales": "mallet", "metal.steel-drums": "mallet",
    "keyboard.celesta": "mallet", "brass.euphonium": "tuba", "brass.baritone-horn": "tuba", "brass.sackbutt": "tromb",
    "brass.cornett": "tromp", "brass.flugelhorn": "tromp", "wind.reed.oboe-damore": "oboe",
    "wind.reed.oboe-da-caccia": "cangl", "wind.reed.basset-horn": "clar", "strings.viola-damore": "viola",
    "pluck.archlute": "liuto", "pluck.vihuela": "liuto",
}  # fmt: skip

# Each entry holds from its program, counted from 0, up to the next. Program 0 is every sequencer's default.
_PROGRAMS = {
    0: "", 1: "piano", 4: "epiano", 6: "cemba", 8: "mallet", 16: "epiano", 19: "organ", 21: "accor", 24: "guitr",
    26: "eguitr", 32: "bguitr", 40: "violn", 41: "viola", 42: "cello", 43: "cbass", 44: "strings", 46: "arpa",
    47: "timpa", 48: "strings", 52: "vox", 55: "synth", 56: "tromp", 57: "tromb", 58: "tuba", 59: "tromp",
    60: "cor", 61: "tromp", 62: "synth", 64: "sax", 68: "oboe", 69: "cangl", 70: "fagot", 71: "clar", 72: "picco",
    73: "flt", 74: "fltds", 75: "flt", 80: "synth", 104: "",
}  # fmt: skip

_DRUM_KEYS = {35: "gcass", 36: "gcass", 49: "piatt", 57: "piatt", 80: "trngl", 81: "trngl"}

_CHOIR = {"s": ("soprn",), "a": ("calto",), "c": ("calto",), "t": ("tenor",), "b": ("bass",)}


class Claim(NamedTuple):
    """What a file says of one part."""

    name: str
    codes: tuple[str, ...] = ()
    sung: bool = False
    staves: int = 1
    playback: tuple[str, ...] = ()
    """The sound that plays it back, which may only stand in for the instrument."""


def from_humdrum(interpretations: list[str]) -> tuple[str, ...]:
    written = (code.removeprefix("I") for mark in interpretations if mark[:2] == "*I" for code in mark[1:].split("&"))
    codes = (_HUMDRUM.get(code, code) for code in written)
    known = tuple(dict.fromkeys(code for code in codes if code in INSTRUMENTS))
    return known or (("vox",) if "*ICvox" in interpretations else ())


def from_sound(sound: str) -> tuple[str, ...]:
    while sound and sound not in _SOUNDS:
        sound = sound.rpartition(".")[0]
    return (_SOUNDS[sound],) if sound else ()


def from_notation_program(part: Claim, sounds: Sequence[str], sound_name: str, program: int | None) -> Claim:
    """What a program such as MuseScore or Finale records: its sounds, the first one's name, a MIDI program from 0."""
    each, named = [from_sound(sound) for sound in sounds] or [()], part_names.instruments(part.name)
    # A percussionist goes from one instrument to another. Other players' further sounds are ways of playing.
    codes = tuple(dict.fromkeys(chain(*each))) if in_family(each[0], "percussion") else each[0]
    if codes == ("piano",) and (named or (part.sung and part.staves == 1)) and "piano" not in named:
        codes = ()  # Such programs play every part on the piano until told otherwise.
    return part._replace(codes=codes, playback=part_names.instruments(sound_name) or from_program(program or 0))


def from_program(program: int) -> tuple[str, ...]:
    code = _PROGRAMS[max(first for first in _PROGRAMS if first <= max(program, 0))]
    return (code,) if code else ()


def from_drum_keys(keys: set[int]) -> tuple[str, ...]:
    """On a drum channel, a hi-hat makes it a drum kit, and otherwise it is an orchestra's percussion."""
    return ("drums",) if keys & {42, 44, 46} else tuple(sorted({_DRUM_KEYS[key] for key in keys & set(_DRUM_KEYS)}))


def resolve(claims: Sequence[Claim]) -> list[Part]:
    """A part's instruments are its codes; else its name's; else a voice, if it has words; else its playback sound."""
    initials = [re.sub(r"[\W\d]|(?<=.)\bi+\b", "", claim.name.lower()) for claim in claims]
    choir = _CHOIR if {"s", "t", "b"} <= set(initials) or {"s", "a", "t"} <= set(initials) else {}
    found = []
    for claim, initial in zip(claims, initials, strict=True):
        codes, named = claim.codes, part_names.instruments(claim.name) or choir.get(initial, ())
        if codes == ("vox",) and in_family(named, "voice"):
            codes = tuple(dict.fromkeys(codes + named))
        found.append(codes or named or (("vox",) if claim.sung else claim.playback))
    return [Part(claim.name, _in_context(claims, found, index), claim.staves) for index, claim in enumerate(claims)]


def _in_context(claims: Sequence[Claim], found: list[tuple[str, ...]], index: int) -> tuple[str, ...]:
    """Among players, "Basso" is the bass line, the French "Alto" a viola and a band's "Tenor" a saxophone."""
    claim, codes = claims[index], found[index]
    if claim.sung or codes not in (*_CHOIR.values(), ("barit",)):
        return codes
    everyone = tuple(code for others in found for code in others)
    if codes in (("barit",), ("bass",)) and "tromp" in everyone and not any(other.sung for other in claims):
        band = not {"violn", "soprn", "calto", "tenor", "vox", "organ", "drums"}.intersection(everyone)
        if band and not (claim.codes or in_family(claim.playback, "band")):
            return ("tuba",)
    if claim.playback == ("sax",) and {"drums", "bguitr"}.intersection(everyone):
        return claim.playback
    singers = [others for others in found if in_family(others, "voice") and others not in (("bass",), ("calto",))]
    if codes == ("calto",):
        return ("viola",) if in_family(everyone, "strings") and not singers else codes
    if codes != ("bass",) or not any(in_family(everyone, kind) for kind in ("strings", "woodwind", "band")):
        return ("bguitr",) if (codes, claim.playback) == (("bass",), ("bguitr",)) and not singers else codes
    # A choir's bass stands next to its tenor, or to a second bass.
    beside = [other for other in (index - 1, index + 1) if 0 <= other < len(found)]
    if singers and (
        claim.codes
        or any({"tenor", "barit"} & {*found[n]} or (found[n] == codes and not claims[n].sung) for n in beside)
    ):
        return codes
    return claim.playback if claim.playback == ("bguitr",) else ("cbass",)
