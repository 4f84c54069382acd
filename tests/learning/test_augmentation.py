from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scores import measured, midi, waltz

import stilo
from stilo.analysis import Analysis
from stilo.learning.augmentation import Variants, excerpt, sequenced
from stilo.learning.playing import from_audio, performed

SONG = b"X:1\nQ:1/4=80\nL:1/4\nK:C\nV:1 name=Soprano\nCDEF GABc|cBAG FEDC|\nw:Ky-ri-e e-le-i-son Chri-ste e-le-i-son"


def seeded(make, analysis, count=12):
    return [make(analysis, np.random.default_rng(seed)) for seed in range(count)]


def test_a_performance_is_off_the_grid_on_one_track_and_still_a_waltz():
    for played in seeded(performed, Analysis(stilo.read(midi(waltz(32)))), 4):
        assert Analysis(played).transcription.performed
        assert [part.instruments for part in played.parts] == [()]
        assert measured(played, "oom_pah_pah")["oom_pah_pah"] > 0.5


def test_audio_hides_the_pedal_in_long_notes_but_no_key_sounds_twice_at_once():
    piece = stilo.read(midi([(n / 2, 0.2, (60, 64, 67)[n % 3]) for n in range(30)]))
    heard = seeded(from_audio, replace(piece, pedal=np.array([0, piece.length])))
    held = [np.median(each.duration) for each in heard if not len(each.pedal)]
    assert 0 < len(held) < len(heard)
    assert held == pytest.approx([750] * len(held), abs=5)


def test_a_sequence_has_other_sounds_and_note_values_at_about_the_same_speed():
    song = stilo.read(SONG)
    versions = seeded(sequenced, Analysis(song))
    assert len({version.parts[0].instruments for version in versions}) > 2
    assert len({version.length for version in versions}) > 1
    assert song.lyrics
    assert not any(version.lyrics for version in versions)
    long = Analysis(replace(stilo.read(midi(waltz())), tempos=((0, 80.0),)))
    assert all(50 < measured(v, "tempo")["attack_rate"] < 125 for v in seeded(sequenced, long))


def test_an_excerpt_states_nothing_but_its_notes():
    bare = excerpt(Analysis(stilo.read(SONG)), np.random.default_rng(0))
    assert (len(bare), bare.parts[0].instruments, bare.lyrics, bare.tempos) == (16, (), (), ())


@given(
    st.lists(
        st.tuples(st.fractions(0, 30, max_denominator=97), st.fractions(0, 8, max_denominator=4), st.integers(0, 127)),
        min_size=1,
        max_size=40,
    )
)
def test_any_notes_have_variants_that_can_be_analysed_and_are_the_same_each_time(notes):
    piece = stilo.read(midi(notes))
    for one, again in zip(*(Variants(3)(Analysis(piece)) for _ in range(2)), strict=True):
        assert len(Analysis(one).plain.chords)
        assert np.array_equal(one.onset, again.onset)
