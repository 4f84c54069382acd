import mido
import numpy as np
import pytest
from scores import heard, line, measured, midi, waltz

import stilo
from stilo.analysis import Analysis

COMMON_TIME = (0, mido.MetaMessage("time_signature", numerator=4, denominator=4))


def analysed(*tracks):
    return Analysis(stilo.read(midi(*tracks)))


def test_a_waltz_that_claims_common_time_is_in_three():
    assert str(analysed([COMMON_TIME, *waltz()]).bars.prevailing()) == "3/4"


def test_an_upbeat_that_the_file_does_not_mark_is_found():
    analysis = analysed([(0, mido.MetaMessage("time_signature", numerator=3)), (0, 1, 67), *waltz(32, start=1)])
    assert analysis.places.beat[:5].tolist() == [2, 0, 1, 2, 0]


def test_detached_and_overlapping_notes_get_their_written_values():
    notes = [(0, 0.6, 60), (1, 1.05, 62), (2, 0.4, 64), (2.5, 0.45, 65), (3, 1, 67)]
    assert heard(analysed(notes).score) == "0:1:60 1:1:62 2:1/2:64 5/2:1/2:65 3:1:67"


def test_a_waltz_played_with_rubato_and_spread_chords_is_written_down_as_the_waltz():
    random = np.random.default_rng(0)
    beats = np.cumsum(0.93 * (1 + 0.12 * np.sin(np.arange(98) / 5) + random.normal(0, 0.03, 98)))
    played = [
        (beats[at] + random.uniform(0, 0.06), 0.8 * (beats[at + length] - beats[at]), key)
        for at, length, key in waltz(32)
    ]
    analysis = analysed([COMMON_TIME, *played])
    assert analysis.transcription.performed
    assert analysis.slices.struck.tolist() == [2, 3, 4] * 32
    assert len(set(analysis.slices.length[:-1])) == 1
    assert measured(analysis.piece)["triple_bass_in_1"] > 0.9


def test_a_written_out_repeat_is_heard_once():
    assert heard(analysed([*waltz(), *waltz(start=48)]).plain.score) == heard(analysed(waltz()).score)


def test_a_written_out_trill_is_one_note():
    assert heard(Analysis(line("*M4/4 4c 4d " + "32e 32f " * 4 + "4g")).plain.score) == "0:1:60 1:1:62 2:1:64 3:1:67"


def test_voices_are_found_whatever_the_tracks():
    analysis = analysed([(0, 2, 48), (2, 1, 50), (0, 1, 64), (1, 1, 65), (2, 1, 67)])
    assert analysis.score.midi[analysis.voices.order].tolist() == [48, 50, 64, 65, 67]


def test_silence_cannot_be_analysed():
    with pytest.raises(stilo.ReadError, match="no pitched notes"):
        stilo.harmony(line("4r"))
