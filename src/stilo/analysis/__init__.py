"""What a musician hears in a piece. Each result is computed once, when first asked for."""

from functools import cached_property

import numpy as np

from stilo.analysis import key, lines
from stilo.analysis.cadences import NO_CADENCES, Cadences, find_cadences, phrase_closes
from stilo.analysis.chords import KINDS
from stilo.analysis.clausulae import find_clausulae
from stilo.analysis.harmony import Chords, find_chords
from stilo.analysis.key import Key
from stilo.analysis.meter import Bars, Places
from stilo.analysis.modality import is_modal
from stilo.analysis.modes import Mode, find_mode
from stilo.analysis.readings import Readings
from stilo.analysis.reduction import without_grace_notes, without_trills, without_unisons
from stilo.analysis.repeats import without_repeats
from stilo.analysis.sonorities import Sonorities
from stilo.analysis.spelling import nearest_spelling, spell
from stilo.analysis.voices import Voices
from stilo.errors import ReadError
from stilo.piece import DEFAULT_TEMPO, Array, Piece
from stilo.sequences import run_starts
from stilo.slices import Slices
from stilo.transcription import Transcription, transcribe

_MIDDLES = np.array([np.mean(kind.fifths) for kind in KINDS.values()])
"""How far above its root the notes of each kind of chord lie, on the line of fifths."""


class Analysis:
    """An analysis holds what a musician hears in a piece, and is what the function of a `feature` gets.

    A feature may rely on the attributes below; anything else may change between releases. Each is computed when it is
    first asked for, and is shared among features, so do not alter it. All describe `score`. Unless it is declared
    `as_written`, a feature gets the `plain` analysis.

    What is given per note, slice or chord is a NumPy array in order of time. Pitches are MIDI numbers, and pitch
    classes count from 0 for C. Key numbers are 0 to 11 for C major to B major, and 12 to 23 for the minor keys.

    Args:
        piece: A `Piece`, as from `read`.

    Attributes:
        score: The `Piece` itself, or for MIDI its transcription. It has `resolution` ticks in a quarter note.
        score.onset: Per note, the tick at which it begins.
        score.duration: Per note, its length in ticks.
        score.midi: Per note, its pitch.
        score.part: Per note, the index of its part.
        score.fifths: Per note, its written place on the line of fifths. None if the format does not spell.
        score.velocity: Per note, its MIDI velocity. None if the format has none.
        score.bend: Per note, the semitones by which it is bent. None if no note is.
        melody: The top line: the notes that, when struck, are the highest sounding.
        melody.midi: Per note of the melody, its pitch.
        melody.intervals: Semitones from each of its notes to the next, positive upwards; one fewer than its notes.
        melody.spacing: Per note of the melody, ticks to the next; for the last, its length.
        melody.slice: Per note of the melody, the index of the slice in which it is struck.
        bass: The bottom line: the notes that, when struck, are the lowest sounding.
        bass.midi: Per note of the bass, its pitch.
        bass.intervals: Semitones from each of its notes to the next, positive upwards; one fewer than its notes.
        bass.spacing: Per note of the bass, ticks to the next; for the last, its length.
        bass.slice: Per note of the bass, the index of the slice in which it is struck.
        slices: The music cut vertically, from each moment at which notes are struck to the next.
        slices.onset: Per slice, the tick at which it begins.
        slices.length: Per slice, ticks to the next; for the last, to the end of the sound.
        slices.struck: Per slice, how many notes begin in it.
        slices.size: Per slice, how many different pitches sound, struck or held.
        slices.bass: Per slice, the lowest pitch that sounds.
        slices.top: Per slice, the highest pitch that sounds.
        slices.chroma: Shape (slices, 12): how many pitches of each pitch class sound.
        voices: Each note's neighbours in its voice, found from the notes alone.
        voices.before: Per note, the index of the note before it; -1 where its voice enters.
        voices.after: Per note, the index of the note after it; -1 where its voice falls silent.
        voices.arrival: Per note, the semitones by which it is reached, positive upwards; NaN where its voice enters.
        voices.departure: Per note, the semitones by which it is left; NaN where its voice falls silent.
        voices.others: Two arrays. Per note, how many voices lie above it, and how many below, resting ones too.
        single_line: Whether there is only one line. Its `chords` are then those that it implies.
        key: The key of the piece, even of a modal one, with `tonic` (a pitch class) and `minor`. As text, `A major`.
        mode: The church mode, with `final` (a pitch class), `name` (such as `dorian`) and `plagal` (true or false).
        local_keys: Per slice, the number of its key.
        fifths: Per note, its place on the line of fifths (F -1, C 0, G 1): as written, or else estimated.
        chords: The chords, one after another.
        chords.start: Per chord, the index of the slice in which it begins.
        chords.root: Per chord, the pitch class of its root. A cadential six-four is a chord of the tonic here.
        chords.bass: Per chord, the pitch class that it stands over. Another inversion is another chord.
        chords.quality: Per chord, an index into `stilo.analysis.harmony.QUALITIES`: 0 major, 1 minor, and so on.
        chords.key: Per chord, the number of its local key.
        chords.of_slice: Per slice, the index of its chord.
        degrees: Per chord, its degree in the local key, from 0 for I to 6 for VII.
        bars: The bars, with the `onset` of each in ticks. None without a meter.
        places: Where each slice falls in the meter. None without a meter.
        places.bar: Per slice, the index of its bar.
        places.beat: Per slice, beats since the downbeat, from 0. A bar of 6/8 has two.
        places.phase: Per slice, the share of a full bar that has passed since the downbeat.
        places.level: Per slice, 1 on the downbeat, and higher as the place gets weaker, up to 10.
        beat: Ticks in a beat of the prevailing meter. Without a meter, twice the usual time between attacks.
        phrase_ends: The indices of the slices in which the melody comes to rest.
        tonal_cadences: The cadences of tonal music.
        tonal_cadences.slice: Per cadence, the index of the slice in which it arrives.
        tonal_cadences.type: Per cadence, its name as in `cadences`, such as `PAC`.
        tonal_cadences.final: Per cadence, the pitch class of its tonic.
        clausulae: The cadences of modal polyphony, with the same three members.
        phrases: The indices of the slices in which phrases reach their goal, with or without a cadence.
        plain: The analysis of the score without unisons, trills, grace notes or immediate repeats.

    Raises:
        ReadError: The piece has no pitched notes.

    Example:
        >>> analysis = stilo.Analysis(stilo.read("examples/chopin-prelude.musicxml"))
        >>> str(analysis.key), analysis.melody.intervals[:3].tolist()
        ('A major', [9, 1, -3])
    """

    def __init__(self, piece: Piece) -> None:
        if not len(piece):
            raise ReadError("there are no pitched notes to analyse")
        self.piece = piece

    @cached_property
    def transcription(self) -> Transcription:
        return transcribe(self.piece)

    @property
    def score(self) -> Piece:
        return self.transcription.score

    @cached_property
    def plain(self) -> "Analysis":
        """The analysis of what all formats share: the score without unisons, ornaments or repeats."""
        slices = without_grace_notes(without_trills(Slices.of(without_unisons(self.score)), self.beat), self.beat)
        slices = without_repeats(slices, performed=self.transcription.performed)
        plain = Analysis(slices.piece)
        plain.slices = slices
        return plain

    @cached_property
    def slices(self) -> Slices:
        return Slices.of(self.score)

    @cached_property
    def original_onsets(self) -> Array:
        """Where each slice begins in the piece as it was read, in that piece's ticks."""
        return np.minimum.reduceat(self.piece.onset[self.transcription.source], self.slices.first_note)

    @cached_property
    def seconds(self) -> Array | None:
        """When each slice begins by the clock. None without a tempo, or with only the one that files get unasked."""
        stated = any(abs(tempo - DEFAULT_TEMPO) > 0.01 for _, tempo in self.piece.tempos)
        return self.piece.seconds(self.original_onsets) if stated or self.transcription.performed else None

    @cached_property
    def voices(self) -> Voices:
        return Voices.of(self.slices)

    @cached_property
    def melody(self) -> lines.Line:
        return lines.melody(self.slices)

    @cached_property
    def bass(self) -> lines.Line:
        return lines.bass(self.slices)

    @cached_property
    def deep(self) -> Array:
        return lines.deep_notes(self.slices)

    @cached_property
    def phrase_ends(self) -> Array:
        return lines.phrase_ends(self.melody)

    @cached_property
    def bars(self) -> Bars | None:
        return Bars.of(self.score)

    @cached_property
    def places(self) -> Places | None:
        """Where each slice falls in the meter, if there is one."""
        return self.bars.places(self.slices.onset) if self.bars else None

    @cached_property
    def beat(self) -> float:
        """Ticks in a beat. Without a meter, two attacks stand in for one."""
        if self.bars is None:
            return 2 * self.slices.pace
        meter = self.bars.prevailing()
        return float(meter.quarters * self.score.resolution / meter.beats)

    @cached_property
    def single_line(self) -> bool:
        """Whether there is one line, perhaps in octaves, with at most a stray overlap."""
        classes = np.bitwise_count(self.slices.pitch_class_set)
        return bool(np.mean(classes > 1) < 0.02 and self.slices.size[classes > 1].max(initial=0) < 3)

    @cached_property
    def sonorities(self) -> Sonorities:
        return Sonorities.of(self.slices, self.places, self.beat)

    @cached_property
    def readings(self) -> Readings:
        return Readings.of(self.sonorities)

    @cached_property
    def chords(self) -> Chords:
        return find_chords(self.sonorities, self.readings)

    @property
    def local_keys(self) -> Array:
        return self.chords.local_keys

    @cached_property
    def key_number(self) -> int:
        return key.main_key(self.slices, self.local_keys)

    @cached_property
    def estimated_fifths(self) -> Array:
        """Each note's spelling as the key numbers alone suggest it."""
        return spell(self.slices, self.voices, self.chords, self.key_number)

    @cached_property
    def fifths(self) -> Array:
        """Each note's spelling: as written, or else estimated."""
        return self.estimated_fifths if self.score.fifths is None else self.score.fifths

    def spelling_of(self, pitch_class: int) -> int:
        """How the piece most often spells a pitch class."""
        used, counts = np.unique(self.fifths[self.score.midi % 12 == pitch_class], return_counts=True)
        return int(used[counts.argmax()] if len(used) else nearest_spelling(np.array(pitch_class), self.fifths.mean()))

    @cached_property
    def chord_tonics(self) -> Array:
        """The tonic of each chord's local key, spelled like the notes of the passage in that key."""
        keys = self.chords.key
        first = self.slices.first_note[self.chords.start[changes := run_starts(keys)]]
        middle = np.add.reduceat(self.fifths, first) / np.diff(first, append=len(self.fifths))
        tonics = nearest_spelling(key.TONIC[keys[changes]], middle - 2 * ~key.MINOR[keys[changes]])
        return np.repeat(tonics, np.diff(changes, append=len(keys)))

    @cached_property
    def key(self) -> Key:
        return Key(int(self.chord_tonics[np.argmax(self.chords.key == self.key_number)]), self.key_number >= 12)

    @cached_property
    def mode(self) -> Mode:
        return find_mode(self.slices)

    @cached_property
    def modal(self) -> bool:
        return is_modal(self.slices, self.voices, self.chords)

    @cached_property
    def chord_roots(self) -> Array:
        """Each chord's root in fifths above its local tonic, spelled as the chord's own notes spell it."""
        chords, tonic = self.chords, self.chord_tonics
        centre = tonic + np.where(key.MINOR[chords.key], 1.2, 2.2) - _MIDDLES[chords.kind]
        chord = chords.of_slice[self.slices.start]
        roots = np.flatnonzero(self.score.midi % 12 == chords.root[chord])
        written = np.clip(self.fifths[roots] - centre[chord[roots]], -1.5, 1.5)
        centre[chord[roots]] += written
        return nearest_spelling(chords.root, centre) - tonic

    @cached_property
    def degrees(self) -> Array:
        """Each chord's degree in its local key, from 0 for I. A chromatic root takes the degree of its letter."""
        return 4 * self.chord_roots % 7

    @cached_property
    def tonal_cadences(self) -> Cadences:
        return find_cadences(self.sonorities, self.readings, self.chords)

    @cached_property
    def clausulae(self) -> Cadences:
        return find_clausulae(self.slices, self.voices)

    @property
    def cadences(self) -> Cadences:
        if self.single_line:
            return NO_CADENCES
        return self.clausulae if self.modal else self.tonal_cadences

    @cached_property
    def phrases(self) -> Array:
        return phrase_closes(self.sonorities, self.readings, self.tonal_cadences)

    @cached_property
    def phrase_bars(self) -> Array:
        """Each phrase's length, from the bar in which the one before closes. None are counted without a meter."""
        return self.phrases[:0] if self.places is None else np.diff(self.places.counted[self.phrases], prepend=0)
