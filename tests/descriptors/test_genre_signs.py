"""What a musician goes by: a figure kept up, a soloist, a middle section, the tempo."""

import random

import mido
import numpy as np
import pytest
from scores import line, measured, midi, waltz


def wandering(count, seed, start=0, centre=72, lengths=(0.5, 1, 1.5)):
    generator, notes, at = random.Random(seed), [], start
    for _ in range(count):
        notes.append((at, length := generator.choice(lengths), centre + generator.randint(-7, 7)))
        at += length
    return notes


def test_a_study_keeps_up_one_figure():
    roots = random.Random(0).choices(range(48, 56), k=24)
    study = [(2 * bar + n / 4, 0.25, root + step) for bar, root in enumerate(roots) for n, step in
             enumerate((0, 7, 12, 16, 24, 16, 12, 7))]  # fmt: skip
    kept, free = measured(midi(study)), measured(midi(wandering(192, 0)))
    assert min(kept["surface_one_pattern"], kept["surface_figure_throughout"]) > 0.95
    assert kept["sweeps"] > 0.5
    assert free["surface_one_pattern"] < 0.3
    assert free["surface_patterned"] == free["sweeps"] == 0


@pytest.mark.parametrize(("below", "name"), [(4, "thirds"), (9, "sixths"), (12, "octaves")])
def test_double_notes(below, name):
    values = measured(midi([(n / 4, 0.25, 72 + n - gap) for n in range(20) for gap in (0, below)]))
    found = {kind: values[f"running_in_{kind}"] for kind in ("thirds", "sixths", "octaves", "chords")}
    assert found == dict.fromkeys(found, 0) | {name: 19 / 20}


def test_a_soloist_waits_for_the_tutti_and_then_plays_alone():
    band = [[(at + n, 1, key + n % 5) for at in (0, 60) for n in range(24)] for key in (43, 55, 60, 64)]
    values = measured(midi(wandering(144, 1, start=24, centre=84, lengths=(0.25,)), *band))
    assert (values["parts"], values["single_line_parts"], values["singable_parts"]) == (5, 5, 4)
    assert values["busiest_part_waits"] == values["busiest_part_leaves"] == pytest.approx(24 / 192)
    assert values["busiest_part_alone"] == 144 / 192
    assert values["busiest_part_against_rest"] == pytest.approx(1)
    assert values["solo_and_tutti"] > 0.9


def test_one_track_says_nothing_of_the_parts():
    assert np.isnan(list(measured(midi(waltz()), "parts").values())).all()


def test_the_opening_comes_back_after_another_middle():
    def outer(start):
        return wandering(80, 2, start=start, lengths=(1,))

    values = measured(midi([*outer(0), *wandering(40, 3, start=80, centre=55, lengths=(0.25,)), *outer(90)]))
    assert values["music_in_fifth_4_from_fifth_1"] > 0.9
    assert values["music_in_fifth_3_from_fifth_1"] == values["moved_in_fifth_4"] == 0
    assert values["texture_away_in_fifth_3"] > 3 * values["texture_away_in_fifth_5"]
    assert values["longest_return"] == pytest.approx(71 / 200)


def test_the_clock_counts_only_where_a_tempo_is_stated():
    notes = wandering(61, 4, lengths=(0.5,))
    stated = measured(midi([(0, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(60))), *notes]), "tempo")
    assert (stated["attack_rate"], stated["playing_time"], stated["rapid_attacks"]) == (120, 30, 0)
    assert np.isnan(list(measured(midi(notes), "tempo").values())).all()


def test_the_keys_and_strings_under_the_hands():
    values = measured(line("4EE 4AA 4D 4G 4f# 4CC#"))
    assert (values["open_strings"], values["black_keys"], values["within_guitar"]) == (4 / 6, 2 / 6, 5 / 6)


def aria(first):
    """A line in mixed note values within a ninth, with a breath after every twelve notes."""
    notes, at = [], first
    for n, step in enumerate((0, 2, 4, 4, 7, 5, 4, 2, 2, 9, 7, 12) * 4):
        notes.append((at, length := (1, 0.5, 1.5, 2)[n % 4], 62 + step))
        at += length + 2 * (n % 12 == 11)
    return notes


def test_a_singer_is_told_from_a_violin_by_the_notes_alone():
    violin = [(n / 2, 0.5, 67 + (0, 4, 7, 12, 16, 19, 24, 12)[n % 8]) for n in range(176)]
    bass = [(n, 1, 36 + (0, 7, 12, 7)[n % 4]) for n in range(88)]
    sung, played = measured(midi(violin, aria(10), bass)), measured(midi(violin, bass))
    assert (sung["singer_likeness"], sung["sung_lines"], sung["accompanied_lines"]) == (1, 1, 1)
    assert (sung["voice_part_range"], sung["voice_part_introduction"], sung["voice_part_postlude"]) == (12, 20, 27)
    assert played["singer_likeness"] < 0.05
    assert played["sung_lines"] == 0


def test_a_kyrie_has_three_sections_and_a_duet_in_the_middle():
    def section(start, keys):
        generator = random.Random(start)
        moving = [(start + n, 1, key + generator.randrange(5)) for n in range(39) for key in keys]
        return moving + [(start + 39, 8, key) for key in keys]

    values = measured(midi(section(0, (48, 55, 60, 67)) + section(47, (57, 64)) + section(94, (48, 56, 63, 72))))
    assert (values["sections"], values["in_3_sections"], values["usual_section"]) == (3, 1, 40)
    assert values["reduced_sections"] == values["last_section_share"] == pytest.approx(1 / 3)
    assert (values["sections_end_bare"], values["sections_end_on_final"]) == pytest.approx((2 / 3, 1 / 2))


@pytest.mark.parametrize("bars", [3, 4])
def test_phrases_of_four_bars(bars):
    generator = random.Random(0)
    notes = [
        (4 * bar + beat, length, generator.randint(60, 80))
        for bar in range(8 * bars + bars % 2 * 3)
        for beat, length in ([(0, 4)] if bar % bars == bars - 1 else [(n, 1) for n in range(4)])
    ]
    values = measured(midi([(0, mido.MetaMessage("time_signature")), *notes]))
    assert values["bars_in_8s"] == (values["melody_every_4_bars"] > 1) == (bars == 4)
    assert (values["long_notes_in_fourth_bar"] > 1.5) == (bars == 4)


def test_one_passage_of_recitation_is_not_lost_in_the_average():
    leaping = [(n, 1, 60 + 9 * (n % 2) + n * n // 7 % 3) for n in range(100)]
    values = measured(midi([(n, 1, 64) for n in range(30)] + [(30 + at, *rest) for at, *rest in leaping]))
    assert (values["passage_repeats_least"], values["passage_repeats_most"]) == (0, 1)
    assert values["passage_repeats_at_first"] == 1
