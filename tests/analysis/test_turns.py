from collections import Counter

import pytest
from scores import line, midi, waltz

import stilo
from stilo.analysis import Analysis
from stilo.analysis.turns import HASH_BITS, KINDS, Turns, turns


def by_kind(source):
    used, found = Turns.unpacked(turns(Analysis(stilo.read(source)))), {kind: {} for kind in KINDS}
    for key, uses in zip(used.key.tolist(), used.uses.tolist(), strict=True):
        found[KINDS[key >> HASH_BITS]][key] = uses
    return found


def changed(one, other):
    before, after = by_kind(one), by_kind(other)
    return {kind for kind in KINDS if before[kind] != after[kind]}


def test_only_the_favourite_notes_change_with_the_key():
    higher = [(onset, length, key + 3) for onset, length, key in waltz()]
    assert all(by_kind(midi(waltz())).values())
    assert changed(midi(waltz()), midi(higher)) == {"favourite notes and registers"}


def test_none_changes_with_the_note_values():
    assert not changed(line("4c 8d 8e 4g 4f 8e 8d 2c"), line("2c 4d 4e 2g 2f 4e 4d 1c"))


def test_only_the_rhythms_change_when_a_tune_is_dotted():
    assert changed(line("4c 4d 4e 4g 4f 4e 4d 4c"), line("4.c 8d 4.e 8g 4.f 8e 4.d 8c")) == {"rhythms of those figures"}


def test_a_figure_is_counted_each_time_it_comes_at_any_pitch():
    figures = by_kind(line("8c 8d 8e 8c 8f 8g 8a 8f 8B"))["figures in the top notes"]
    assert Counter(figures.values()) == {2: 1, 1: 4}


def test_a_chord_in_open_position_is_another_spacing_of_the_same_chord():
    differences = changed(line("2c+e+g"), line("2C+e+g"))
    assert differences == {"the spacing of chords"}


@pytest.mark.parametrize("notes", ["4c", "4c 4e", "1C+c+ccc", "4AAAA+ccccc 4AAAA+bbbb"])
def test_a_few_notes_have_chords_but_no_figures(notes):
    found = by_kind(line(notes))
    assert found["the spacing of chords"]
    assert not found["figures in the voices"]
