"""Standard MIDI Files, as they stand: `analysis.transcription` decides what to believe of their timing."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import instrument_names, midi_events, midi_lyrics, part_names
from stilo.formats.draft import Draft, changes
from stilo.formats.midi_channels import Channels, at
from stilo.formats.midi_events import PROGRAM, MidiTrack
from stilo.piece import DEFAULT_TEMPO, Array, Part, Piece
from stilo.text import decode

_NAME, _INSTRUMENT, _TEMPO, _METER, _KEY = 0x03, 0x04, 0x51, 0x58, 0x59
_SMPTE_RESOLUTION = 48_000


def read(data: bytes) -> Piece:
    file_type, division, tracks = midi_events.parse(data)
    if file_type == 2:
        _play_in_turn(tracks)
    draft = Draft(division & 0x7FFF)
    if division & 0x8000:
        draft.resolution = _smpte_to_ticks(division, tracks)
    if not draft.resolution:
        raise ReadError("header: a quarter note has 0 ticks")
    _read_meta(tracks, draft)
    channels = Channels(tracks)
    players = list(_players(tracks, channels))
    limits.check(len(players), limits.PARTS, "parts")
    pitched = [player.notes[: 0 if player.drums else None] for player in players]
    draft.drum_onsets = [onset for player in players if player.drums for onset in player.notes[:, 0].tolist()]
    onset, end, key, velocity = np.concatenate([np.zeros((0, 4), dtype=np.int64), *pitched]).T
    draft.length = max([int(end.max(initial=0)), *draft.drum_onsets])
    limits.check(draft.length // draft.resolution, limits.QUARTERS, "quarter notes")
    _lay_bars(draft)
    attacks = [(player.track, notes[:, 0]) for player, notes in zip(players, pitched, strict=True)]
    draft.syllables = midi_lyrics.sung(tracks, attacks, draft.resolution)
    title = _name(tracks[0]) if tracks else ""
    draft.header = {"format": "midi", "title": title, "type": file_type, "tracks": len(tracks)}
    bends = (
        at(notes[:, 0], channels.on(tracks[player.track].port, player.channel).bends)
        for player, notes in zip(players, pitched, strict=True)
    )
    bend = np.concatenate([[], *bends])
    return draft.finish(
        _parts(players, tracks, channels, {syllable[1] for syllable in draft.syllables}, titled=file_type < 2),
        onset=onset,
        duration=end - onset,
        midi=key,
        velocity=velocity,
        part=np.repeat(np.arange(len(players)), list(map(len, pitched))).astype(np.int64),
        bend=bend if bend.any() else None,
        fifths=None,
        notated=False,
        pedal=channels.pedal(draft.length),
    )


def _retime(track: MidiTrack, old: Array, new: Array) -> None:
    moved = dict(zip(old.tolist(), new.tolist(), strict=True))
    track.notes = [[moved[onset], moved[end], *rest] for onset, end, *rest in track.notes]
    track.controls = [(moved[tick], channel, kind, value) for tick, channel, kind, value in track.controls]
    track.meta = [(moved[tick], kind, data) for tick, kind, data in track.meta]


def _all_ticks(track: MidiTrack) -> Array:
    events = [*track.notes, *track.controls, *track.meta]
    return np.unique(np.array([event[0] for event in events] + [note[1] for note in track.notes], dtype=np.int64))


def _play_in_turn(tracks: list[MidiTrack]) -> None:
    """The tracks of a type 2 file are separate sequences, one after the other."""
    start = 0
    for track in tracks:
        ticks = _all_ticks(track)
        _retime(track, ticks, ticks + start)
        start += track.end


def _tempos(tracks: list[MidiTrack]) -> dict[int, Fraction]:
    """Quarter notes a minute, by tick."""
    stated = ((tick, int.from_bytes(data[:3])) for track in tracks for tick, kind, data in track.meta if kind == _TEMPO)
    return {tick: Fraction(60_000_000, microseconds) for tick, microseconds in stated if microseconds}


def _smpte_to_ticks(division: int, tracks: list[MidiTrack]) -> int:
    """Turn clock time into quarter notes by the stated tempos, and return the new resolution."""
    frames = 256 - (division >> 8)
    per_minute = 60 * (Fraction(30_000, 1001) if frames == 29 else Fraction(frames)) * (division & 0xFF)
    if not per_minute:
        raise ReadError("header: a frame has 0 ticks")
    tempos = changes({0: Fraction(DEFAULT_TEMPO)} | _tempos(tracks))
    resolution = (tempos[0][1] / per_minute).denominator if len(tempos) == 1 else _SMPTE_RESOLUTION
    starts = np.array([tick for tick, _ in tempos])
    rates = np.array([float(tempo / per_minute * resolution) for _, tempo in tempos])
    offsets = np.concatenate(([0], np.cumsum(np.diff(starts) * rates[:-1])))
    for track in tracks:
        ticks = _all_ticks(track)
        stretch = np.searchsorted(starts, ticks, side="right") - 1
        moved = offsets[stretch] + (ticks - starts[stretch]) * rates[stretch]
        limits.check(moved.max(initial=0) / resolution, limits.QUARTERS, "quarter notes")
        _retime(track, ticks, np.rint(moved).astype(np.int64))
    return resolution


def _read_meta(tracks: list[MidiTrack], draft: Draft) -> None:
    draft.tempos = {tick: float(tempo) for tick, tempo in _tempos(tracks).items()}
    for track in tracks:
        for tick, kind, data in track.meta:
            if kind == _METER and len(data) >= 2 and data[0] and data[1] <= 7:
                draft.meters[tick] = (data[0], Fraction(2 ** data[1]))
            elif kind == _KEY and data and abs(sharps := int.from_bytes(data[:1], signed=True)) <= 7:
                draft.key_signatures[tick] = sharps


def _name(track: MidiTrack, wanted: int = _NAME) -> str:
    return next((decode(data.rstrip(b"\0")).strip() for _, kind, data in track.meta if kind == wanted), "")


class _Player(NamedTuple):
    """The pitched notes, or the drum strokes, of one channel of a track."""

    track: int
    channel: int
    drums: bool
    notes: Array
    """Onset, end, key and velocity."""


def _players(tracks: list[MidiTrack], channels: Channels) -> Iterator[_Player]:
    for number, track in enumerate(tracks):
        notes = np.array(track.notes, dtype=np.int64).reshape(-1, 5)
        for channel in np.unique(notes[:, 4]).tolist():
            block = notes[notes[:, 4] == channel, :4]
            drums = at(block[:, 0], channels.on(track.port, channel).drums)
            yield from (_Player(number, channel, kind, block[drums == kind]) for kind in np.unique(drums).tolist())


def _program(player: _Player, track: MidiTrack, channels: Channels) -> int | None:
    """The one in force halfway through the part. Where tracks share a channel, a track's own comes first."""
    middle = player.notes[len(player.notes) // 2, 0]
    own = [(tick, value) for tick, on, kind, value in track.controls if kind == PROGRAM and on == player.channel]
    shared = channels.on(track.port, player.channel).programs.items()
    return next((program for tick, program in reversed([*shared, *own]) if tick <= middle), None)


def _claim(player: _Player, name: str, sound: str, program: int | None, sung: bool) -> instrument_names.Claim:
    if player.drums:
        return instrument_names.Claim(name, instrument_names.from_drum_keys(set(player.notes[:, 2].tolist())))
    # A name tells what the music is for, and a program only which sound stands in for it. Tracks start out as pianos.
    playback = instrument_names.from_program(program or 0)
    codes = playback * (part_names.instruments(name) == ("piano",))
    return instrument_names.Claim(name, codes, sung, 1, playback or part_names.instruments(sound))


def _parts(
    players: list[_Player], tracks: list[MidiTrack], channels: Channels, sung: set[int], *, titled: bool
) -> list[Part]:
    """The name of a `titled` file's first track is that of the whole sequence."""
    programs = [_program(player, tracks[player.track], channels) for player in players]
    names = ["" if titled and not number else _name(track) for number, track in enumerate(tracks)]
    claims = [
        _claim(player, names[player.track], _name(tracks[player.track], _INSTRUMENT), program, index in sung)
        for index, (player, program) in enumerate(zip(players, programs, strict=True))
    ]
    return [
        replace(part, track=player.track + 1, channel=player.channel + 1, program=program)
        for part, player, program in zip(instrument_names.resolve(claims), players, programs, strict=True)
    ]


def _lay_bars(draft: Draft) -> None:
    """Bars as the time signatures imply them; the standard assumes 4/4 until the first."""
    signatures = sorted(({0: (4, Fraction(4))} | draft.meters).items())
    for (start, (numerator, denominator)), (stop, _) in pairwise([*signatures, (draft.length, signatures[0][1])]):
        bar = max(round(4 * numerator * draft.resolution / denominator), 1)
        onsets = range(start, min(stop, draft.length), bar)
        limits.check(len(draft.bars) + len(onsets), limits.BARS, "bars")
        draft.bars.update(dict.fromkeys(onsets))
