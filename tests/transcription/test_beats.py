import numpy as np
import pytest
from openings import in_meter, moonlight, voice
from scores import line, midi, triples, waltz

import stilo
from tests.descriptors.pins import played


def test_a_score_has_its_own_beats_struck_or_not():
    beats = stilo.beats(line("*M6/8 *MM90 4.c =1 2.d =2 *M2/4 4r 4e"))
    assert beats.to_numpy().tolist() == [
        [0, 0, 2, "6/8"],
        [1, 1, 1, "6/8"],
        [2, 1, 2, "6/8"],
        [3, 2, 1, "2/4"],
        [3.6667, 2, 2, "2/4"],
    ]


def test_a_long_bar_has_more_beats():
    assert stilo.beats(line("*M2/4 =1 2c =2 2d 4e =3 2f")).beat.tolist() == [1, 2, 1, 2, 3, 1, 2]


def test_music_without_a_meter_has_no_beats():
    assert stilo.beats(line("4c 4d 4e")).empty


def test_sequenced_midi_keeps_a_meter_that_it_bears_out():
    beats = stilo.beats(moonlight())
    assert (beats.seconds.tolist(), set(beats.meter)) == (list(range(10)), {"2/2"})


def test_a_waltz_that_claims_common_time_is_counted_in_three():
    assert stilo.beats(in_meter(4, 4, waltz())).beat.tolist() == [1, 2, 3] * 16


def test_a_jig_that_claims_common_time_is_in_six_eight():
    bars = ("D4 F#4 A4 D5 C#5 D5", "E5 C#5 A4 G4 F#4 E4", "D4 F#4 A4 B4 C#5 D5", "C#5 B4 C#5 D5:3")
    bass = "D3+A3:3 F#3:3 | A2+E3:3 C#3:3 | D3+F#3:3 G2:3 | A2+G3:3 D3+F#3:3 "
    jig = voice(" ".join(bars * 4), unit=0.5) + voice(bass * 4, unit=0.5)
    assert set(stilo.beats(in_meter(4, 4, jig)).meter) == {"6/8"}


@pytest.mark.parametrize(("name", "pace"), [("bach-prelude.mid", 0.8), ("clementi-sonatina.krn", 0.33)])
def test_the_beats_of_live_playing_are_those_of_the_score(examples, name, pace):
    beat, live = stilo.notes(examples / name).beat, played(name, pace)
    beats, seconds = stilo.beats(live), stilo.notes(live).seconds.to_numpy()
    for written, heard in ((beat % 1 == 0, beats), (beat == 1, beats[beats.beat == 1])):
        assert np.mean(np.abs(seconds[written, None] - heard.seconds.to_numpy()).min(axis=1) < 0.07) > 0.85
    assert len(beats) == pytest.approx(len(stilo.beats(examples / name)), rel=0.05)


@pytest.mark.parametrize("seed", range(20))
def test_any_playing_has_beats_in_order(seed):
    random = np.random.default_rng(seed)
    onsets = np.cumsum(random.exponential(10 ** random.uniform(-1.5, 1.5), random.integers(1, 80)))
    beats = stilo.beats(midi([(at, random.exponential(1) + 0.01, random.integers(30, 90)) for at in onsets]))
    assert (np.diff(beats.seconds) >= 0).all()
    assert (np.diff(beats.bar) >= 0).all()
    assert ((np.diff(beats.beat) == 1) | (np.diff(beats.bar) == 1)).all()


def test_a_long_silence_is_a_pause_and_not_thousands_of_beats(examples):
    notes = triples(stilo.read(played("chopin-prelude.musicxml", 0.85)))
    assert len(stilo.beats(midi([*notes, *((onset + 20_000, length, key) for onset, length, key in notes)]))) < 250
