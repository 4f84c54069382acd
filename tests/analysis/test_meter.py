import numpy as np
import pytest
from scores import line

import stilo
from stilo.analysis.meter import Bars, count_measures


@pytest.mark.parametrize(
    ("meter", "levels"),
    [
        ("2/4", "1323"),
        ("3/4", "132323"),
        ("4/4", "14342434"),
        ("6/8", "133233"),
        ("9/8", "133233233"),
        ("12/8", "144344244344"),
    ],
)
def test_levels_on_a_grid_of_eighths(meter, levels):
    piece = line(f"*M{meter} " + "8c " * len(levels))
    assert "".join(map(str, Bars.of(piece).places(piece.onset).level)) == levels


@pytest.mark.parametrize(
    ("notes", "counted"),
    [
        ("4c =1 2.d =2 2e =:! 4f =3 2.g", [0, 1, 2, 2, 3]),
        ("=1 2r 4c =2 2.d", [0, 1]),
        ("=1 8r 8c 2d =2 2.r =3 2.e", [1, 1, 3]),
        ("=1 2.c 2.d =2 2.e", [1, 2, 3]),
    ],
)
def test_bars_are_counted_as_a_listener_does(notes, counted):
    piece = line(f"*M3/4 {notes}")
    assert Bars.of(piece).places(piece.onset).counted.tolist() == counted


def test_an_upbeat_counts_back_from_the_barline_even_after_a_repeat_sign():
    piece = line("*M3/4 4c =1 2.d =2 2e =:| 4f =3 2.g".replace(":|", ":!"))
    notes = stilo.notes(piece)
    assert notes.beat.tolist() == [3, 1, 1, 3, 1]
    assert notes.bar.tolist() == [0, 1, 2, 2, 3]
    assert count_measures(piece, Bars.of(piece)) == 3


def test_music_without_bars_has_no_measures():
    assert np.isnan(count_measures(line("4c 4d"), None))


def test_two_short_bars_are_not_both_upbeats():
    piece = line("*M2/4 4c = 4d")
    assert count_measures(piece, Bars.of(piece)) == 1
