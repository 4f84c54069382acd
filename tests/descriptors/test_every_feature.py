from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scores import line, measured, midi, triples, waltz

import stilo
from stilo import descriptors
from stilo.analysis import Analysis
from stilo.descriptors.declaration import DECLARED
from stilo.descriptors.extraction import compute
from stilo.piece import Meter

DECLARATIONS = list(dict.fromkeys(DECLARED[name] for name in descriptors.FEATURES))


def differing(one, other, names=None):
    return [name for name in names or one if not np.isclose(one[name], other[name], atol=1e-6, equal_nan=True)]


@pytest.fixture(
    params=["chopin-prelude.musicxml", "clementi-sonatina.krn", "bach-prelude.mid", "victimae-paschali.krn"]
)
def piece(request, examples):
    return stilo.read(examples / request.param)


def test_each_is_declared_once_with_a_sentence():
    features = [feature for declaration in DECLARATIONS for feature in declaration.features.values()]
    assert len({feature.name.lower() for feature in features}) == len(features)
    assert len({feature.description for feature in features}) == len(features)
    assert all(f.category and f.unit and f.description[0].isupper() and f.description.endswith(".") for f in features)


@given(
    st.lists(
        st.tuples(st.fractions(0, 30, max_denominator=12), st.fractions(0, 8, max_denominator=4), st.integers(0, 127)),
        min_size=1,
        max_size=60,
    ),
    st.booleans(),
)
def test_any_notes_give_finite_or_missing_values(notes, notated):
    piece = stilo.read(midi(notes))
    if notated:
        piece = replace(piece, notated=True, duration=np.maximum(piece.duration, 1), length=piece.length + 1)
    analysis = Analysis(piece)
    for declaration in DECLARATIONS:
        values = compute(declaration, analysis)
        assert len(values) == len(declaration.features)
        assert not np.isinf(values).any()


def test_transposing_changes_only_the_register(piece):
    moved = replace(piece, midi=piece.midi + 2, fifths=None if piece.fifths is None else piece.fifths + 2)
    steady = [f for declaration in DECLARATIONS if not declaration.absolute_pitch for f in declaration.features]
    assert differing(measured(piece), measured(moved), steady) == []


def test_titles_and_part_names_change_nothing_and_tempo_only_its_own_features(piece):
    parts = tuple(replace(part, name="Waltz") for part in piece.parts)
    other = replace(piece, tempos=((0, 33.0),), header={"title": "Waltz"}, parts=parts)
    assert differing(measured(piece, "all,-tempo"), measured(other, "all,-tempo")) == []


def test_doubling_the_note_values_changes_no_portable_feature(examples):
    piece = stilo.read(examples / "chopin-prelude.musicxml")
    doubled = replace(piece, resolution=piece.resolution // 2, meters=(Meter(0, 3, Fraction(2)),))
    assert differing(measured(piece, "portable"), measured(doubled, "portable")) == []


def test_a_score_and_its_midi_file_agree_however_the_tracks_are_laid_out(examples):
    score = stilo.read(examples / "chopin-prelude.musicxml")
    notes = [(onset, length * 0.9, key) for onset, length, key in triples(score)]
    for data in (midi(notes, file_type=0), midi(notes[::2], notes[1::2], ticks=120)):
        assert differing(measured(score, "portable"), measured(data, "portable")) == []


def test_a_waltz_sounds_like_one():
    values = measured(midi(waltz()))
    assert values["oom_pah_pah"] > 0.8
    assert values["triple_bass_in_1"] > 0.85
    assert values["triple_melody_1_one"] == 1
    assert np.isnan(values["duple_bass_in_1"])


def test_a_subject_answered_at_the_fifth():
    subject = [60, 62, 64, 65, 67, 64, 69, 62, 67, 65, 64]
    counter = [60, 59, 57, 55, 54, 55, 57, 59, 60, 57, 55]
    values = measured(
        midi(
            [(n, 1, key) for n, key in enumerate(subject + counter)],
            [(11 + n, 1, key + 7) for n, key in enumerate(subject)],
        )
    )
    assert [values[name] for name in ("opening_solo", "subject_answered", "answer_at_fifth")] == [11, 1, 1]


def test_melodic_intervals():
    values = measured(line("4c 4d 4e 4c 4cc"))
    assert [values[f"melody_{move}"] for move in ("up_maj2", "down_maj3", "up_octave")] == [0.5, 0.25, 0.25]


def test_a_suspension_and_a_perfect_cadence():
    notes = [(0, 2, 48), (0, 2, 64), (0, 2, 67), (0, 3, 72), (2, 2, 43), (2, 2, 62), (2, 2, 67), (3, 1, 71)]
    values = measured(midi([*notes, (4, 4, 48), (4, 4, 64), (4, 4, 67), (4, 4, 72)]))
    assert values["suspension_4_3"] == 1 / 4
    assert values["closes_with_perfect"] == 1


def test_alberti_bass_and_scales():
    assert measured(line("*M4/4 " + "8C 8G 8E 8G " * 3))["figure_alberti"] > 0.6
    assert measured(line("*M4/4 8c 8d 8e 8f 8g 8a 8b 8cc"))["figure_scale_up"] == 7 / 8
