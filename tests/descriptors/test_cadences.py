from openings import in_meter, mozart_theme, voice
from scores import measured, midi


def test_a_period():
    values = measured(mozart_theme())
    assert [values[name] for name in ("first_cadence_open", "cadences_in_home_key", "four_bar_phrases")] == [1, 1, 1]
    assert values["perfect_cadences"] == values["half_cadences"] > 0
    assert values["bars_in_phrase"] == 4


def test_a_renaissance_cadence():
    values = measured(midi(voice("A4:2 D5:2 C#5 D5:4"), voice("F4:3 E4:2 D4:4")))
    assert [values[name] for name in ("clausulae", "clausulae_vera", "clausulae_on_final")] == [20, 1, 1]


def test_inversions_are_those_of_the_harmony_and_not_of_each_note():
    figure = "E3 C4 G3 C4 | F3 C4 A3 C4 | G2 D4 B3 F4 | C3 E4 G3 C4"
    values = measured(in_meter(2, 4, voice(figure, unit=0.5) + voice("G4:2 A4:2 B4:2 C5:2")))
    assert [values[f"chords_{position}"] for position in ("root_position", "first_inversion")] == [0.75, 0.25]
