"""What each MIDI channel is set to as the music goes on: drums or melody, its bend, and its pedal.

Every port has sixteen channels of its own, so a channel's number here is 16 times its port plus its number there.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

import numpy as np

from stilo.formats.midi_events import BANK, DATA_ENTRY, PROGRAM, RESET_CONTROLLERS, SUSTAIN, SYSEX, WHEEL, MidiTrack
from stilo.piece import Array

_DRUM_CHANNEL = 9
_SYSTEMS = {
    "GM": re.compile(rb"(?s)\x7e.\x09\x01"),
    "GM2": re.compile(rb"(?s)\x7e.\x09\x03"),
    "GS": re.compile(rb"(?s)\x41.\x42\x12(\x40\x00|\x00\x00)\x7f"),
    "XG": re.compile(rb"(?s)\x43[\x10-\x1f]\x4c\x00\x00[\x7e\x7f]"),
}
"""The messages that reset a synthesiser."""
_GS_PART = re.compile(rb"(?s)\x41.\x42\x12([\x40\x50])([\x10-\x1f])(.)(.)")
_XG_PART = re.compile(rb"(?s)\x43[\x10-\x1f]\x4c\x08([\x00-\x3f])(.)(.)")
_GS_CHANNEL, _GS_RHYTHM, _XG_BANK, _XG_PROGRAM, _XG_MODE = 0x02, 0x15, 0x01, 0x03, 0x07
_GM2_KITS, _GM2_MELODIES, _XG_KITS = 120, 121, (126, 127)
"""Banks."""
_BEND_RANGE, _FINE_TUNING, _COARSE_TUNING = 0, 1, 2
"""Registered parameters."""


@dataclass
class _Channel:
    """Each dictionary has a setting by the tick from which it holds."""

    drums: dict[int, bool]
    bends: dict[int, float] = field(default_factory=lambda: {0: 0.0})
    pedal: list[tuple[int, bool]] = field(default_factory=list)
    programs: dict[int, int] = field(default_factory=dict)
    bank: int | None = None
    rhythm_part: bool = False
    """Whether a message has made it one. Bank 0, which sequencers send unasked, does not undo that."""
    wheel: float = 0
    parameters: dict[int, int] = field(default_factory=dict)
    selected: dict[int, int] = field(default_factory=dict)

    def bend(self, tick: int) -> None:
        tuning = self.parameters.get(_COARSE_TUNING, 64) - 64 + (self.parameters.get(_FINE_TUNING, 64) - 64) / 64
        self.bends[tick] = self.wheel * self.parameters.get(_BEND_RANGE, 2) + tuning

    def control(self, tick: int, kind: int, value: int) -> None:
        if kind == SUSTAIN:
            # A piano reports every depth of its pedal, and few of those cross the middle.
            if not self.pedal or self.pedal[-1][1] != (value >= 64):
                self.pedal.append((tick, value >= 64))
        elif kind == WHEEL:
            self.wheel = (value - 8192) / 8192
            self.bend(tick)
        elif kind == BANK:
            self.bank = value
        elif kind == RESET_CONTROLLERS:  # It leaves the bank, the program and the registered parameters as they are.
            self.wheel, self.selected = 0, {}
            self.pedal.append((tick, False))
            self.bend(tick)
        elif kind != DATA_ENTRY:
            self.selected = self.selected | {kind: value} if kind >= 100 else {}
        elif self.selected.get(101) == 0 and 100 in self.selected:
            self.parameters[self.selected[100]] = value
            self.bend(tick)

    def set_mode(self, tick: int, *, drums: bool) -> None:
        self.drums[tick] = self.rhythm_part = drums

    def choose(self, tick: int, program: int, systems: set[str]) -> None:
        """A bank takes effect with the next program. GS has other uses for these numbers."""
        self.programs[tick] = program
        if "XG" in systems and self.bank is not None and (self.bank or not self.rhythm_part):
            self.drums[tick] = self.bank in (*_XG_KITS, _GM2_KITS)
        elif (systems != {"GS"}) and self.bank in (_GM2_KITS, _GM2_MELODIES):
            self.drums[tick] = self.bank == _GM2_KITS


class Channels:
    def __init__(self, tracks: list[MidiTrack]) -> None:
        self._channels: dict[int, _Channel] = {}
        self._systems: defaultdict[int, set[str]] = defaultdict(set)
        """By port. A file that is made for several synthesisers resets them all."""
        self._gs_channels: dict[int, int] = {}
        """Where a part listens, if not on the channel of its own number."""
        events: list[tuple[int, int, int, Any, int]] = [
            (tick, 0, kind, data, track.port) for track in tracks for tick, kind, data in track.meta if kind == SYSEX
        ]
        # At one tick, whichever track has them, resets come first, and then the other exclusive messages.
        events.sort(key=lambda event: not self._system(event[3]))
        events += [(*event, track.port) for track in tracks for event in track.controls]
        for tick, channel, kind, value, port in sorted(events, key=itemgetter(0)):
            if kind == SYSEX:
                self._exclusive(tick, value, port)
            elif kind == PROGRAM:
                self.on(port, channel).choose(tick, value, self._systems[port] or set().union(*self._systems.values()))
            else:
                self.on(port, channel).control(tick, kind, value)

    def __getitem__(self, number: int) -> _Channel:
        if number not in self._channels:
            self._channels[number] = _Channel({0: number % 16 == _DRUM_CHANNEL})
        return self._channels[number]

    def on(self, port: int, channel: int) -> _Channel:
        return self[16 * port + channel]

    @staticmethod
    def _system(message: bytes) -> str | None:
        return next((name for name, reset in _SYSTEMS.items() if reset.match(message)), None)

    def _exclusive(self, tick: int, message: bytes, port: int) -> None:
        if system := self._system(message):
            self._systems[port].add(system)
            for number, channel in self._channels.items():
                if number // 16 == port:
                    channel.drums[tick], channel.bank, channel.parameters = number % 16 == _DRUM_CHANNEL, None, {}
                    channel.rhythm_part = False
                    channel.control(tick, RESET_CONTROLLERS, 0)
        elif part := _GS_PART.match(message):
            # Roland's blocks count the rhythm part first. The second address is that of the other port.
            first, block, (address, value) = 16 * (port ^ (part[1] == b"\x50")), part[2][0] - 0x10, part[3] + part[4]
            number = first + (_DRUM_CHANNEL if block == 0 else block - (block <= _DRUM_CHANNEL))
            if address == _GS_RHYTHM:
                self[self._gs_channels.get(number, number)].set_mode(tick, drums=value > 0)
            elif address == _GS_CHANNEL and value < 16:
                self._gs_channels[number] = first + value
                if next(reversed(self[number].drums.values())):
                    self[first + value].set_mode(tick, drums=True)
        elif part := _XG_PART.match(message):
            number, address, value = part[1] + part[2] + part[3]
            channel = self[number] if number >= 16 else self.on(port, number)
            if address == _XG_MODE:
                channel.set_mode(tick, drums=value > 0)
            elif address == _XG_BANK:
                channel.bank = value
            elif address == _XG_PROGRAM:
                channel.choose(tick, value, {"XG"})

    def pedal(self, length: int) -> Array:
        """The ticks between which any channel has its pedal down."""
        down: set[int] = set()
        ticks: list[int] = []
        moves = [(tick, number, pressed) for number, c in self._channels.items() for tick, pressed in c.pedal]
        for tick, number, pressed in sorted(moves, key=itemgetter(0)):
            (down.add if pressed else down.discard)(number)
            if bool(down) != len(ticks) % 2:
                ticks.append(min(tick, length))
        return np.array(ticks + [length] * (len(ticks) % 2), dtype=np.int64)


def at(ticks: Array, settings: dict[int, bool] | dict[int, float]) -> Array:
    """The setting that holds at each tick."""
    return np.array(list(settings.values()))[np.searchsorted(list(settings), ticks, side="right") - 1]
