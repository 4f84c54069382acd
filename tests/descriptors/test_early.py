import math

import pytest
from openings import voice
from scores import humdrum, measured, midi

import stilo


def early(source):
    return measured(source, "early")


def test_mensurations_count_by_time_and_voice():
    bars = "=1,=1|0.C,0.c|=2,=2|0.D,1d|.,1e|.,1f|=3,=3|*M2/1,*M2/1|*met(C|),*met(C|)|0C,0e|=4,=4|0C,0c"
    text = humdrum("*M3/1,*M3/1|*met(O),*met(O)|" + bars.replace("C|)", "C!)")).replace(b"C!)", b"C|)")
    values = early(text)
    assert [values[f"under_{sign}"] for sign in ("perfect_tempus", "circle", "cut_semicircle", "diminution")] == [
        0.6, 0.6, 0.4, 0.4,
    ]  # fmt: skip
    assert [values[f"mensuration_{name}"] for name in ("signs", "changes", "conflict")] == [2, 1, 0]
    assert (values["opens_in_perfect_tempus"], values["pace_under_circle"]) == (1, 1.5)


def test_voices_may_be_in_different_mensurations():
    values = early(humdrum("*met(O),*met(C3)|1C,1c|1D,1f"))
    assert (values["mensuration_conflict"], values["under_sesquialtera"]) == (1, 0.5)


def test_common_time_is_no_mensuration():
    assert math.isnan(early(humdrum("*M4/4|*met(c)|1c|1d"))["under_semicircle"])


def test_an_excerpt_keeps_the_sign_in_force():
    piece = stilo.read(humdrum("*met(O)|1c|1d|*met(C)|1e|1f"))
    assert [sign for *_, sign in piece.excerpt(9 * piece.resolution, piece.length).mensurations] == ["C"]


def test_the_voices_of_a_cadence():
    plain = early(midi(voice("A4:2 D5:2 C#5 D5:4"), voice("F4:3 E4:2 D4:4")))
    assert [plain[f"clausulae_{name}"] for name in ("cantizans_on_top", "under_third", "to_d", "with_third")] == [
        1, 0, 1, 0,
    ]  # fmt: skip
    landini = early(midi(voice("A4:2 D5:2 C#5:0.5 B4:0.5 D5:4"), voice("F4:3 E4:2 D4:4")))
    assert landini["clausulae_under_third"] == 1


def test_vertical_intervals_count_every_pair_of_voices_by_time():
    values = early(humdrum("2.C,2.G,2.e|4C,4c,4f"))
    shares = [values[f"vertical_{name}"] for name in ("thirds", "fifths", "sixths", "octaves", "fourths")]
    assert shares == pytest.approx([3 / 12, 3 / 12, 3 / 12, 1 / 12, 2 / 12])
