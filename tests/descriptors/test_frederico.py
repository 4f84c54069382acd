from collections import Counter
from math import isnan, log, sqrt

import numpy as np
import pytest
from pytest import approx
from scores import kern, line, measured

import stilo
from stilo.analysis.numerals import NUMERALS
from stilo.descriptors.frederico import grid_exponent, moebius_distances


def study(piece):
    return measured(piece, "frederico")


def test_there_are_64_in_seven_categories():
    counts = Counter(stilo.feature_list("frederico").category)
    assert counts == {
        "moebius": 6,
        "fifths": 2,
        "scale": 17,
        "rhythm": 6,
        "polyphony": 3,
        "duration": 1,
        "instrumentation": 29,
    }


@pytest.mark.parametrize(
    ("chords", "expected"),
    [
        ("I IV V I V VI", [7, 3.5, 7 / 5, 6, 3, 6 / 5]),  # The study's example, summed correctly.
        ("I IV V I III V VI", [8, 4, 8 / 6, 9, 4.5, 9 / 6]),  # The chords whose terms it prints.
        ("I I VII VII I", [4, 2, 2, 2, 1, 1]),
    ],
)
def test_moebius_distances_over_two_bars(chords, expected):
    assert moebius_distances(np.array([NUMERALS.index(chord) for chord in chords.split()]), 2) == approx(expected)


def test_the_moebius_example_from_its_notes_counts_no_upbeat():
    bars = "4GG+4B+4d+4g =1 4G+4B+4d+4g 4C+4c+4e+4g 4F#+4A+4d+4dd =2 4G+4B+4d+4b 4D+4A+4f#+4a 4E+4B+4e+4g"
    values = study(line(f"*M3/4 {bars}"))
    assert (values["acc-moeb-dist"], values["moeb-dist-me"]) == (7, 3.5)


def test_music_without_bars_has_no_values_per_measure():
    values = study(line("2C+2e+2g 2G+2b+2dd 2C+2e+2g"))
    assert isnan(values["moeb-dist-me"]) and isnan(values["ton-moeb-dist-me"])
    assert values["syncop-exception"] == 1


def test_line_of_fifths():
    values = study(line("2D+2f#+2a 2r"))  # Places 2, 6 and 3.
    assert values["rlofcog"] == approx(11 / 3 - 2)
    assert values["rlofcog-adeviation"] == approx(sqrt(sum((place - 11 / 3) ** 2 for place in (2, 6, 3))))


def test_in_a_the_note_g_is_rpcf10_and_b_is_rpcf2():
    values = study(line("2A+2c+2e 8g 2E+2g#+2b 2A+2c+2e"))
    assert (values["rpcf0"], values["rpcf10"], values["rpcf2"]) == (0.2, 0.1, 0.1)
    assert (values["Stoofew"], values["Spentatonic"], values["Shexatonic"]) == (0, 0, 1)


def test_the_grid_between_a_sixteenth_and_a_half_is_eighths():
    assert grid_exponent(16, 2) == 3


def test_the_syncopation_example():
    values = study(line("*M2/4 =1 8c 4d 8e =2 16f 16g 8a 4b =3 2cc"))
    assert values["syncop-max"] == approx(0.405, abs=1e-3)
    assert values["syncop-mean"] == approx((log(3) - log(2)) / 12)


def test_another_voice_fills_the_syncopation():
    assert study(kern("*M2/4,*M2/4|4C,8c|.,4d|8D,.|8E,16e|.,16f"))["syncop-max"] == 0


@pytest.mark.parametrize(
    ("meter", "flags"),
    [("6/8", [1, 0, 0]), ("12/8", [1, 0, 0]), ("9/8", [0, 1, 0]), ("3/8", [0, 1, 0]), ("5/4", [0, 0, 1])],
)
def test_meter_flags(meter, flags):
    values = study(line(f"*M{meter} 8c 4d 8e"))
    assert [values[f"meter-{kind}"] for kind in ("duple", "triple", "irregular")] == flags
    assert values["syncop-exception"] == flags[2]


def test_polyphony_and_duration():
    values = study(kern("2C,4e 4g|.,4r|4r,4r|4C,4e"))  # 3, 1, silence, 2.
    assert [values[name] for name in ("max-polyph", "avg-polyph", "stddev-polyph", "duration")] == approx(
        [3, 2, sqrt(2) / 3, 4]
    )


def test_instruments():
    values = study(kern("*Ipiano,*Ipiano,*Ivioln|4C,4e,4g"))
    assert {name for name, value in values.items() if name.startswith("I") and value} == {
        "Ipiano",
        "Ivioln",
        "Ilh",
        "Irh",
    }
