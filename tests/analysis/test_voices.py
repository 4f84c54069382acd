import numpy as np
from openings import voice
from scores import measured, midi

import stilo
from stilo.analysis import Analysis


def test_a_figure_over_a_held_bass_and_tenor_is_three_voices(examples):
    prelude = examples / "bach-prelude.mid"
    above, below = Analysis(stilo.read(prelude)).voices.others
    assert above[8:24].tolist() == [2, 1, 0, 0, 0, 0, 0, 0] * 2
    assert (above + below)[8:24].tolist() == [2] * 16
    assert 0.1 < measured(prelude)["second_voice_activity"] < 0.14


def test_a_voice_keeps_its_place_through_a_rest_but_is_not_joined_across_it():
    analysis = Analysis(stilo.read(midi(voice("C5 D5 r E5 F5 E5"), voice("C3 B2 A2 G2 A2 C3"))))
    voices, keys = analysis.voices, analysis.score.midi
    (resting,) = np.flatnonzero(keys == 74)
    assert (voices.after[resting], keys[voices.onward[resting]]) == (-1, 76)
    assert voices.others[0][keys < 60].tolist() == [1] * 6
