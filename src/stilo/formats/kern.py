"""Humdrum **kern. Its pitches are sounding pitches: `*ITr` only says how a part is printed."""

import html
import re
from collections import Counter
from fractions import Fraction
from itertools import groupby, pairwise

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import catalogue, humdrum, instrument_names, kern_tokens
from stilo.formats.draft import VELOCITIES, Draft, common_resolution
from stilo.formats.humdrum import Record, Spine, Track
from stilo.formats.kern_tokens import Ratio
from stilo.formats.sounding import PERCUSSION_CLEF, TIE_IN, ficta
from stilo.instruments import in_family
from stilo.piece import Part, Piece
from stilo.text import decode_lines

_TEMPO = re.compile(r"\*MM(\d{1,4}(?:\.\d+)?)")
_BAR_NUMBER = re.compile(r"=+(\d{1,9})")
_DYNAMIC = re.compile(r"(?<![a-z])(p{1,4}|f{1,4}|m[pf])(?![a-wz])")
_LYRICS = ("text", "silbe", "mod-text")
_NOTE = re.compile(r"(?m)\d\.*[a-gA-G]|^[a-gA-G]\S*$")
_FICTA_SIGN = re.compile(r"(?im)^!!!RDF\*\*kern\s*:\s*(\S)\s*=.*(?:editorial accidental|ficta)")
_MENSURATION = re.compile(r"\*met\(([CO\d][^)]{0,8})\)")
"""In lower case, the signs are those of common time and alla breve."""
_TAG = re.compile(r"</?\w+>")

_Sound = tuple[int, int, int, int, bool]
"""The duration, MIDI number, spelling and tie, and whether the accidental is an editor's."""
_Ticks = tuple[int, list[_Sound]]
"""An event in ticks: its step, and its sounds."""


class _Misaligned(ReadError):
    """The note values contradict the way that the lines pair them up."""


def read(data: bytes) -> Piece:
    text = decode_lines(data)
    limits.check_notes(_NOTE, text)
    records = list(humdrum.records(text))
    tracks = list(dict.fromkeys(s.track for r in records if r.tokens[0][0] == "*" for s in r.spines))
    limits.check(len(tracks), limits.PARTS, "spines")
    if not any(track.kind == "kern" for track in tracks):
        raise ReadError("no **kern spine")
    if any(track.kind == "recip" for track in tracks):
        _lend_rhythm(records)
    parts, part_of = _parts(tracks)
    editorial = set(_FICTA_SIGN.findall(text))
    try:
        draft = _Reader(records, part_of, {}, editorial).run()
    except _Misaligned:
        # Voices in different meters, such as 24/16 against 4/4, may be written to meet only at the barlines.
        if not (stretch := _bar_stretch(list(part_of))):
            raise
        draft = _Reader(records, part_of, stretch, editorial).run()
    draft.header = catalogue.header("kern", {}, humdrum.references(text))
    return draft.finish(parts)


def _lend_rhythm(records: list[Record]) -> None:
    """A note without a value takes that of the **recip spine on its line."""
    for _, tokens, spines in records:
        value = next((token for token, s in zip(tokens, spines, strict=True) if s.track.kind == "recip"), ".")
        for index, (token, spine) in enumerate(zip(tokens, spines, strict=True)):
            if value[0].isdigit() and spine.track.kind == "kern" and token != "." and not re.search(r"\d", token):
                tokens[index] = value + token


def _bar_stretch(tracks: list[Track]) -> dict[Track, Fraction]:
    """The factor that gives each track's bar the length of the shortest, where it is not 1."""
    bars = {}
    for track in tracks:
        if meter := next(filter(None, map(kern_tokens.meter, track.interpretations)), None):
            bars[track] = meter[0] / meter[1]
    shortest = min(bars.values(), default=0)
    return {track: shortest / bar for track, bar in bars.items() if bar != shortest}


def _parts(tracks: list[Track]) -> tuple[list[Part], dict[Track, int]]:
    """Parts from the top of the score down. The staves of one keyboard are one part."""
    claims: list[instrument_names.Claim] = []
    staves: list[set[object]] = []
    part_of: dict[Track, int] = {}
    previous: object = None
    sung = False
    for track in reversed(tracks):
        if track.kind != "kern":
            sung |= track.kind in _LYRICS
            continue
        marks = track.interpretations
        name = next((mark[3:] for mark in marks if mark.startswith(('*I"', "*I:"))), "").replace("\\n", " ")
        codes = instrument_names.from_humdrum(marks)
        keyboard = codes if in_family(codes, "keyboard") else None
        identity = next((mark for mark in marks if mark.startswith("*part")), keyboard)
        if identity is None or identity != previous:
            claims.append(instrument_names.Claim(name, codes, sung))
            staves.append(set())
        else:
            known = claims[-1]
            claims[-1] = instrument_names.Claim(known.name or name, known.codes or codes, known.sung or sung)
        staves[-1].add(next((mark for mark in marks if mark.startswith("*staff")), track))
        part_of[track], previous, sung = len(claims) - 1, identity, False
    claims = [claim._replace(staves=len(own)) for claim, own in zip(claims, staves, strict=True)]
    return instrument_names.resolve(claims), part_of


def _verses(spines: list[Spine], part_of: dict[Track, int]) -> list[tuple[int, int, int]]:
    """The column, part and verse of each spine of words. A modernised text counts only if there is no other."""
    kinds = _LYRICS[:2] if any(spine.track.kind in _LYRICS[:2] for spine in spines) else _LYRICS
    found, part, count = [], None, Counter[int]()
    for index, spine in enumerate(spines):
        part = part_of.get(spine.track, part)
        if spine.track.kind in kinds and part is not None:
            count[part] += 1
            found.append((index, part, count[part]))
    return found


def _later_endings(sections: list[tuple[int, str]], orders: list[list[str]]) -> list[int]:
    """Where a section is never played after the one written before it. Without an order of play, A2 after A1."""
    played = {pair for order in orders for pair in pairwise(order)}
    listed = {label for order in orders for label in order}
    return [
        onset
        for (_, before), (onset, label) in pairwise(sections)
        if (
            (before, label) not in played
            if {before, label} <= listed
            else before[:-1] == label[:-1] != "" and (before[-1], label[-1]) in (("1", "2"), ("2", "3"))
        )
    ]


class _Reader:
    """Walks the records in order, keeping for each spine the tick at which its last event ends."""

    def __init__(
        self, records: list[Record], part_of: dict[Track, int], stretch: dict[Track, Fraction], editorial: set[str]
    ) -> None:
        self.records, self.part_of = records, part_of
        events = _events(records)
        lengths = {e.quarters for e in events.values()} | {s.quarters for e in events.values() for s in e.sounds}
        scales = {Fraction(1), *stretch.values()}
        self.draft = Draft(common_resolution(Fraction(*length) * scale for length in lengths for scale in scales))
        tables = {scale: _in_ticks(events, lengths, scale * self.draft.resolution, editorial) for scale in scales}
        self.events = {track: tables[stretch.get(track, Fraction(1))] for track in part_of}
        self.ends: dict[Spine, int] = {}
        self.resting: set[Spine] = set()
        self.floating: dict[Spine, list[_Ticks]] = {}
        """The first events of a spine that was added, for as long as no other spine has told their time."""
        self.drums: set[Track] = set()
        self.signatures: dict[Track, int] = {}
        """The voices of early music often differ in theirs."""
        self.sections: dict[int, str] = {}
        self.orders: list[list[str]] = []
        self.now = 0

    def run(self) -> Draft:
        spines: list[Spine] = []
        columns: list[tuple[int, Spine]] = []
        dynamics: list[int] = []
        verses: list[tuple[int, int, int]] = []
        known: set[Track] = set()
        for record in self.records:
            if record.spines is not spines:
                spines = record.spines
                columns = [(i, s) for i, s in enumerate(spines) if s.track.kind == "kern" and not s.alternative]
                verses = _verses(spines, self.part_of)
                dynamics = [index for index, spine in enumerate(spines) if spine.track.kind.startswith("dynam")]
                added = [s for _, s in columns if self.now and s.track not in known]
                known |= {spine.track for spine in spines}
                self.floating |= {spine: [] for spine in added}
                self.ends = {spine: self._end_of(spine) for _, spine in columns}
            first = record.tokens[columns[0][0] if columns else 0][0]
            if first == "*":
                self._interpret([(record.tokens[index], spine) for index, spine in columns])
            elif first == "=":
                self._barline(record.tokens[columns[0][0] if columns else 0])
            else:
                for index in dynamics:
                    if record.tokens[index] != "." and (mark := _DYNAMIC.search(record.tokens[index])):
                        self.draft.dynamics[self.now] = VELOCITIES[mark[1]]
                for index, part, verse in verses:
                    if (token := record.tokens[index]) != ".":
                        text = html.unescape(_TAG.sub("", token)) if "<" in token or "&" in token else token
                        self.draft.syllables.append((self.now, part, verse, text))
                self._sound(record, columns)
        self._anchor()
        self.draft.later_endings = _later_endings(list(self.sections.items()), self.orders)
        self.draft.length = self.now
        if any(0 < onset < self.draft.length for onset in self.draft.bars):
            self.draft.bars.setdefault(0, None)
        elif not self.draft.meters:
            self.draft.bars.clear()
        return self.draft

    def _end_of(self, spine: Spine) -> int:
        if spine in self.ends:
            return self.ends[spine]
        # A joined spine is free once any of its sub-spines is.
        return min((self.ends[parent] for parent in spine.parents if parent in self.ends), default=self.now)

    def _sound(self, record: Record, columns: list[tuple[int, Spine]]) -> None:
        now, ends, tokens = self.now, self.ends, record.tokens
        if self.floating and self._floats(record, columns):
            return
        moved = False
        for index, spine in columns:
            token = tokens[index]
            if token == ".":
                continue
            step, sounds = self.events[spine.track][token]
            if not step:
                self._strike(now, sounds, spine.track)
                continue
            # A rest may be cut short, as a whole-bar rest written as a whole note is. No note is the worse for it.
            if ends[spine] > now and spine not in self.resting:
                early = Fraction(ends[spine] - now, self.draft.resolution)
                raise _Misaligned(
                    f"line {record.line}, spine {index + 1}: {token!r} begins {early} of a quarter note before the "
                    "previous note ends, so the note values of the spines disagree"
                )
            ends[spine], moved = now + step, True
            (self.resting.discard if sounds else self.resting.add)(spine)
            self._strike(now, sounds, spine.track)
        if moved:
            self.now = min([end for end in ends.values() if end > now])

    def _strike(self, onset: int, sounds: list[_Sound], track: Track) -> None:
        for duration, midi, fifths, tie, editorial in sounds:
            if midi != kern_tokens.UNPITCHED:
                flags = tie | PERCUSSION_CLEF if track in self.drums else tie
                if editorial:
                    flags |= ficta(fifths, self.signatures.get(track, 0))
                self.draft.notes.append((onset, duration, midi, fifths, self.part_of[track], flags))
            elif not tie & TIE_IN:
                self.draft.drum_onsets.append(onset)

    def _floats(self, record: Record, columns: list[tuple[int, Spine]]) -> bool:
        """Hold back a line on which only added spines move. Once another does, count their events back from it."""
        moving = {spine: self.events[spine.track][record.tokens[index]] for index, spine in columns}
        moving = {spine: event for spine, event in moving.items() if event[0]}
        if moving.keys() <= self.floating.keys() and any(spine not in self.floating for _, spine in columns):
            for spine, event in moving.items():
                self.floating[spine].append(event)
            return True
        self._anchor()
        return False

    def _anchor(self) -> None:
        for spine, events in self.floating.items():
            onset = max(self.now - sum(step for step, _ in events), 0)
            for step, sounds in events:
                self._strike(onset, sounds, spine.track)
                onset += step
        self.floating.clear()

    def _barline(self, token: str) -> None:
        number = _BAR_NUMBER.match(token)
        if number or self.now not in self.draft.bars:
            self.draft.bars[self.now] = int(number[1]) if number else None

    def _interpret(self, marks: list[tuple[str, Spine]]) -> None:
        meters: Counter[tuple[int, Fraction]] = Counter()
        for token, spine in marks:
            if token.startswith("*clef"):
                (self.drums.add if token.startswith("*clefX") else self.drums.discard)(spine.track)
            elif token.startswith("*>") and "[" in token:
                self.orders.append([label.strip() for label in token.partition("[")[2].rstrip("]").split(",")])
            elif token.startswith("*>") and "S/" not in token and token[2:]:
                self.sections[self.now] = token[2:]
            elif token.startswith("*k["):
                self.signatures[spine.track] = token.count("#") - token.count("-")
                self.draft.key_signatures.setdefault(self.now, self.signatures[spine.track])
            elif sign := _MENSURATION.fullmatch(token):
                self.draft.mensurations[self.now, self.part_of[spine.track]] = sign[1]
            elif (tempo := _TEMPO.match(token)) and float(tempo[1]):
                self.draft.tempos[self.now] = float(tempo[1])
            elif meter := kern_tokens.meter(token):
                meters[meter] += 1
        if meters:
            self.draft.meters[self.now] = max(meters, key=lambda meter: (meters[meter], -meter[0]))


def _events(records: list[Record]) -> dict[str, kern_tokens.Event]:
    """Every distinct data token, parsed once."""
    events: dict[str, kern_tokens.Event] = {}
    for _, stretch in groupby(records, key=lambda record: id(record.spines)):
        lines, rows, spines = zip(*stretch, strict=True)
        for spine, column in zip(spines[0], zip(*rows, strict=True), strict=True):
            for token in dict.fromkeys(column) if spine.track.kind == "kern" else ():
                try:
                    events[token] = kern_tokens.event("." if token[0] in "*=!" else token)
                except ReadError as error:
                    raise ReadError(f"line {lines[column.index(token)]}: {token[:30]!r}: {error}") from None
    return events


def _in_ticks(
    events: dict[str, kern_tokens.Event], lengths: set[Ratio], per_quarter: Fraction, editorial: set[str]
) -> dict[str, _Ticks]:
    ticks = {length: int(Fraction(*length) * per_quarter) for length in lengths}
    return {
        token: (
            ticks[step],
            [(ticks[s.quarters], s.midi, s.fifths, s.tie, not editorial.isdisjoint(s.text)) for s in sounds],
        )
        for token, (step, sounds) in events.items()
    }
