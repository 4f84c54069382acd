"""What a musician hears in a piece. Each result is computed once, when first asked for."""

from functools import cached_property

import numpy as np

from stilo.analysis import key, lines
from stilo.analysis.harmony import Chords, find_chords
from stilo.analysis.key import Key
from stilo.analysis.meter import Bars, Places
from stilo.analysis.modes import Mode, find_mode
from stilo.analysis.reduction import without_grace_notes, without_trills, without_unisons
from stilo.analysis.repeats import without_repeats
from stilo.analysis.spelling import nearest_spelling, spell
from stilo.analysis.voices import Voices
from stilo.errors import ReadError
from stilo.piece import Array, Piece
from stilo.sequences import moving_mean
from stilo.slices import Slices
from stilo.transcription import Transcription, transcribe


class Analysis:
    """Everything here describes `score`: the piece itself if it is notated, and its transcription if it is MIDI."""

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
        single = Analysis(without_unisons(self.score))
        unadorned = without_grace_notes(without_trills(single.score, single.voices, self.beat), self.beat)
        return Analysis(without_repeats(without_unisons(unadorned), performed=self.transcription.performed))

    @cached_property
    def slices(self) -> Slices:
        return Slices.of(self.score)

    @cached_property
    def original_onsets(self) -> Array:
        """Where each slice begins in the piece as it was read, in that piece's ticks."""
        return np.minimum.reduceat(self.piece.onset[self.transcription.source], self.slices.first_note)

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
    def local_keys(self) -> Array:
        return key.local_keys(self.slices, self.beat)

    @cached_property
    def key_number(self) -> int:
        return key.main_key(self.slices, self.local_keys)

    @cached_property
    def estimated_fifths(self) -> Array:
        """Each note's spelling as the key numbers alone suggest it."""
        return spell(self.slices, self.voices, self.local_keys, self.key_number)

    @cached_property
    def fifths(self) -> Array:
        """Each note's spelling: as written, or else estimated."""
        return self.estimated_fifths if self.score.fifths is None else self.score.fifths

    def spelling_of(self, pitch_class: int) -> int:
        """How the piece most often spells a pitch class."""
        used, counts = np.unique(self.fifths[self.score.midi % 12 == pitch_class], return_counts=True)
        return int(used[counts.argmax()] if len(used) else nearest_spelling(np.array(pitch_class), self.fifths.mean()))

    @cached_property
    def key(self) -> Key:
        return Key(self.spelling_of(self.key_number % 12), self.key_number >= 12)

    @cached_property
    def mode(self) -> Mode:
        return find_mode(self.slices)

    @cached_property
    def chords(self) -> Chords:
        return find_chords(self.slices, self.voices, self.places, self.local_keys, self.beat)

    @cached_property
    def chord_tonics(self) -> Array:
        """The tonic of each chord's local key, spelled like the notes around it."""
        around = moving_mean(self.fifths, 24)[self.slices.first_note[self.chords.start]]
        return nearest_spelling(key.TONIC[self.chords.key], around - np.where(key.MINOR[self.chords.key], 0, 2))

    @cached_property
    def chord_roots(self) -> Array:
        """Each chord's root in fifths above its local tonic, spelled as the chord's own notes spell it."""
        chords, tonic = self.chords, self.chord_tonics
        centre = tonic + np.where(key.MINOR[chords.key], 0.6, 1.6)
        chord = chords.of_slice[self.slices.start]
        roots = np.flatnonzero(self.score.midi % 12 == chords.root[chord])
        written = np.clip(self.fifths[roots] - centre[chord[roots]], -1.5, 1.5)
        centre[chord[roots]] += written
        return nearest_spelling(chords.root, centre) - tonic

    @cached_property
    def degrees(self) -> Array:
        """Each chord's degree in its local key, from 0 for I. A chromatic root takes the degree of its letter."""
        return 4 * self.chord_roots % 7
