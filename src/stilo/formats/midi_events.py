"""The chunks and events of a Standard MIDI File."""

import struct
from collections import defaultdict, deque
from dataclasses import dataclass, field

from stilo import limits
from stilo.errors import ReadError

WHEEL, PROGRAM, BANK, DATA_ENTRY, SUSTAIN, RESET_CONTROLLERS, SYSEX = -1, -2, 0, 6, 64, 121, 0xF0
_CONTROLLERS = frozenset((BANK, DATA_ENTRY, SUSTAIN, 98, 99, 100, 101, RESET_CONTROLLERS))
_ALL_SOUND_OFF, _ALL_NOTES_OFF = 120, 123
_DEVICE_NAME, _PORT, _END_OF_TRACK = 0x09, 0x21, 0x2F
_SYSTEM_DATA_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}


@dataclass
class MidiTrack:
    notes: list[list[int]] = field(default_factory=list)
    """Onset, end, key, velocity, channel."""
    controls: list[tuple[int, int, int, int]] = field(default_factory=list)
    """Tick, channel, controller (or `WHEEL` or `PROGRAM`), value."""
    meta: list[tuple[int, int, bytes]] = field(default_factory=list)
    """Tick, type (or `SYSEX`), data."""
    port: int = 0
    end: int = 0


def parse(data: bytes) -> tuple[int, int, list[MidiTrack]]:
    """The file's type, its division and its tracks."""
    at = data.find(b"MThd", 0, 4096)  # RMID and MacBinary files wrap the same bytes in a header of their own.
    if at < 0 or len(data) < at + 14:
        raise ReadError("byte 0: no MIDI header")
    size, file_type, count, division = struct.unpack_from(">IHHH", data, at + 4)
    at += 8 + size
    tracks: list[MidiTrack] = []
    while len(tracks) < count or data[at : at + 4] == b"MTrk":
        if at + 8 > len(data):
            raise ReadError(f"byte {len(data)}: the file ends after {len(tracks)} of its {count} tracks")
        name, size = struct.unpack_from(">4sI", data, at)
        at += 8
        if name == b"MTrk":
            limits.check(len(tracks) + 1, limits.PARTS, "tracks")
            try:
                room = limits.NOTES - sum(len(track.notes) for track in tracks)
                tracks.append(_track(data[at : at + size], room, complete=at + size <= len(data)))
            except ReadError as error:
                raise ReadError(f"track {len(tracks) + 1}, which starts at byte {at}: {error}") from None
        at += size
    _assign_ports(tracks)
    return file_type, division, tracks


def _assign_ports(tracks: list[MidiTrack]) -> None:
    """By number, or else by the device's name. A track that only sets up the others speaks to the lowest port."""
    devices: dict[bytes, int] = {}
    for track in tracks:
        stated = {kind: data for _, kind, data in reversed(track.meta) if kind in (_PORT, _DEVICE_NAME) and data}
        if stated:
            track.port = stated[_PORT][0] if _PORT in stated else devices.setdefault(stated[_DEVICE_NAME], len(devices))
        elif not track.notes:
            track.port = -1
    lowest = min((track.port for track in tracks if track.notes), default=0)
    for track in tracks:
        track.port = lowest if track.port < 0 else track.port


def _quantity(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for position in range(at, at + 5):
        value = value << 7 | data[position] & 0x7F
        if data[position] < 0x80:
            return value, position + 1
    raise ReadError(f"a number at its byte {at} never ends")


def _track(data: bytes, room: int, *, complete: bool) -> MidiTrack:
    track = MidiTrack()
    held: defaultdict[int, deque[list[int]]] = defaultdict(deque)
    at = now = status = 0
    size, ended = len(data), False
    try:
        while at < size:
            if data[at] < 0x80:
                now += data[at]
                at += 1
            else:
                delta, at = _quantity(data, at)
                now += delta
            first = data[at]
            if first >= 0xF0:
                at, last = _system_event(data, at, now, track)
                if last and not (size - at > 8 and data[-3:] == b"\xff\x2f\x00"):
                    ended = True
                    break
                continue
            if first >= 0x80:
                status, at = first, at + 1
            elif not status:
                raise ReadError(f"data at its byte {at} belongs to no event")
            kind, channel, key = status & 0xF0, status & 0x0F, data[at]
            if kind == 0xC0 or kind == 0xD0:
                if kind == 0xC0:
                    track.controls.append((now, channel, PROGRAM, key & 0x7F))
                at += 1
                continue
            value = data[at + 1]
            at += 2
            if kind <= 0x90 and key > 0x7F:
                raise ReadError(f"the note at its byte {at - 2} has the impossible key {key}")
            if kind == 0x90 and value:
                note = [now, -1, key, min(value, 127), channel]
                track.notes.append(note)
                held[channel << 7 | key].append(note)
                if (room := room - 1) < 0:
                    limits.check(limits.NOTES + 1, limits.NOTES, "notes")
            elif kind <= 0x90:
                if waiting := held[channel << 7 | key]:
                    waiting.popleft()[1] = now
            elif kind == 0xE0:
                track.controls.append((now, channel, WHEEL, (value & 0x7F) << 7 | key & 0x7F))
            elif kind == 0xB0 and key in _CONTROLLERS:
                track.controls.append((now, channel, key, value))
            elif kind == 0xB0 and key in (_ALL_SOUND_OFF, _ALL_NOTES_OFF):
                for waiting in [notes for slot, notes in held.items() if slot >> 7 == channel]:
                    while waiting and waiting[0][0] < now:
                        waiting.popleft()[1] = now
    except IndexError:
        raise ReadError("it stops in the middle of an event") from None
    if not (complete or ended):
        raise ReadError("the file stops before the track's stated end")
    for waiting in held.values():
        for note in waiting:
            note[1] = now
    track.end = now
    limits.check(now, limits.QUARTERS * 2**15, "ticks")
    return track


def _system_event(data: bytes, at: int, now: int, track: MidiTrack) -> tuple[int, bool]:
    """Step over a meta or system event. Returns where the next starts, and whether this one ends the track."""
    first = data[at]
    if first not in (0xFF, 0xF0, 0xF7):
        return at + 1 + _SYSTEM_DATA_BYTES.get(first, 0), False
    if first == 0xFF and data[at + 1] == _END_OF_TRACK:
        return at + 3, True
    size, start = _quantity(data, at + (2 if first == 0xFF else 1))
    if start + size > len(data):
        raise IndexError
    if first == SYSEX or (first == 0xFF and data[at + 1] < 0x80):
        track.meta.append((now, data[at + 1] if first == 0xFF else SYSEX, data[start : start + size]))
    return start + size, False
