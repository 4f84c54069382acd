import io
import struct

import mido
import numpy as np
import pytest
from scores import heard, midi

import stilo


def raw(events, division=1):
    body = bytes.fromhex(events)
    return b"MThd" + struct.pack(">IHHH", 6, 0, 1, division) + b"MTrk" + struct.pack(">I", len(body)) + body


@pytest.mark.parametrize(
    ("data", "notes"),
    [
        (raw("00903c40 013c00 003e40 023e00 00ff2f00"), "0:1:60 1:2:62"),
        (raw("00903c40 00ff060141 013c00"), "0:1:60"),
        (raw("00903c40 03ff2f00"), "0:3:60"),
        (raw("00903c40 01903c40 01803c00 01803c00"), "0:2:60 1:2:60"),
        (raw("00992440 00903c40 01803c00"), "0:1:60"),
        (raw("00903c40 02b07b00 02ff2f00"), "0:2:60"),
        (b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + raw("00903c40 013c00"), "0:1:60"),
        (raw("00903c40 8374803c00", division=0xE728), "0:1:60"),
        (midi([(0, 2, 60)], [(0, 1, 62)], file_type=2), "0:2:60 2:1:62"),
    ],
)
def test_notes(data, notes):
    assert heard(data) == notes


def test_seconds_follow_the_tempo_map():
    piece = stilo.read(midi([(2, mido.MetaMessage("set_tempo", tempo=1_000_000))], [(n, 1, 60) for n in range(4)]))
    assert piece.seconds(piece.onset).tolist() == pytest.approx([0, 0.5, 1, 2])
    assert piece.ticks(np.array([2.0])).tolist() == [1440]


def test_a_cut_off_file_is_refused():
    with pytest.raises(stilo.ReadError, match="track 1, which starts at byte 22"):
        stilo.read(midi([(0, 1, 60), (1, 1, 62)])[:-6])


def test_one_huge_delta_time_is_refused():
    with pytest.raises(stilo.ReadError, match="limit of 200,000 quarter notes"):
        stilo.read(raw("00903c40 ffffff7f803c00"))


def test_the_example_reads_as_mido_reads_it(examples):
    data = (examples / "bach-prelude.mid").read_bytes()
    struck = [m.note for m in mido.MidiFile(file=io.BytesIO(data)) if m.type == "note_on" and m.velocity]
    assert stilo.read(data).midi.tolist() == struck


def system(message):
    return 0, mido.Message("sysex", data=bytes.fromhex(message))


def control(at, number, value, channel=0):
    return at, mido.Message("control_change", channel=channel, control=number, value=value)


def bank(number, channel, at=0):
    return control(at, 0, number, channel), (at, mido.Message("program_change", channel=channel))


GS, XG, GM2 = system("4110421240007f0041"), system("43104c00007e00"), system("7e7f0903")


@pytest.mark.parametrize(
    ("setup", "channel", "pitched"),
    [
        ([GS, system("41104212401a15020f")], 10, []),
        ([system("411042124011150119"), GS], 0, []),
        ([GS, system("41104212401015001b")], 9, [0, 2]),
        ([GS, *bank(127, 0)], 0, [0, 2]),
        ([*bank(127, 0)], 0, [0, 2]),
        ([XG, *bank(127, 0)], 0, []),
        ([XG, control(0, 0, 127)], 0, [0, 2]),
        ([XG, *bank(126, 0), *bank(0, 0, at=1)], 0, [2]),
        ([XG, *bank(0, 9)], 9, [0, 2]),
        ([XG, system("43104c08090702"), *bank(0, 9)], 9, []),
        ([XG, system("43104c08030701"), (1, XG[1])], 3, [2]),
        ([XG, GS, *bank(127, 8)], 8, []),
        ([GS, XG, system("41104212401a15020f"), *bank(0, 10)], 10, []),
        ([XG, system("43104c0808017f"), system("43104c08080300")], 8, []),
        ([GS, system("411042124010020f1f")], 15, []),
        ([GM2, *bank(120, 10)], 10, []),
        ([GM2, *bank(121, 9)], 9, [0, 2]),
        ([*bank(0, 9)], 9, []),
    ],
)
def test_which_channels_are_drums(setup, channel, pitched):
    piece = stilo.read(midi([(at, 1, 40, {"channel": channel}) for at in (0, 2)], setup))
    assert (piece.onset / 480).tolist() == pitched
    assert len(piece.drum_onsets) == 2 - len(pitched)


def test_a_reset_of_the_controllers_centres_the_wheel_and_lifts_the_pedal():
    bent = [control(0, 64, 127), (0, mido.Message("pitchwheel", pitch=4096))]
    piece = stilo.read(midi([*bent, (0, 1, 60), control(1, 121, 0), (2, 1, 60)]))
    assert (piece.bend.tolist(), piece.pedal.tolist()) == ([1, 0], [0, 480])


def test_coarse_tuning_bends_a_channel():
    assert stilo.read(midi([control(0, 101, 0), control(0, 100, 2), control(0, 6, 66), (0, 1, 60)])).bend == [2]


@pytest.mark.parametrize("kind", ["midi_port", "device_name"])
def test_each_port_has_channels_of_its_own(kind):
    first, second = (
        (0, mido.MetaMessage(kind, **({"port": n} if kind == "midi_port" else {"name": f"Out {n}"}))) for n in (0, 1)
    )
    cello = [second, (0, mido.Message("program_change", program=42)), (0, mido.Message("pitchwheel", pitch=-8192))]
    piece = stilo.read(midi([first, (0, 1, 67)], [*cello, (0, 1, 43)]))
    assert (piece.bend.tolist(), [part.program for part in piece.parts]) == ([-2, 0], [None, 42])
