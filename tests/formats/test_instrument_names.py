import mido
import pytest
from scores import kern, midi, musicxml, note

import stilo
from stilo.formats import part_names


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("Violino 2do.", ("violn",)),
        ("Violon", ("violn",)),
        ("Violone", ("cbass",)),
        ("Bratsche", ("viola",)),
        ("Flöte I", ("flt",)),
        ("Hautbois", ("oboe",)),
        ("Cor anglais", ("cangl",)),
        ("Corno Primo in D", ("cor",)),
        ("Bass Trombone", ("tromb",)),
        ("Bassoon", ("fagot",)),
        ("BASSVS", ("bass",)),
        ("Klavier linke Hand", ("piano",)),
        ("Violin Concerto", ()),
        ("Piano Sonata no. 2", ()),
        ("Mignon", ()),
    ],
)
def test_a_name_counts_only_as_the_instrument_that_it_names(name, codes):
    assert part_names.instruments(name) == codes


def test_alto_and_calto_are_one_voice():
    assert {part.instruments for part in kern("*Ialto,*Icalto|4c,4e").parts} == {("calto",)}


def test_basso_among_strings_is_no_singer():
    piece = stilo.read(musicxml([note("E")], [note("C")], names=["Violino", "Basso"]))
    assert [part.instruments for part in piece.parts] == [("violn",), ("cbass",)]


@pytest.mark.parametrize(
    ("program", "codes"), [(0, ()), (1, ("piano",)), (6, ("cemba",)), (40, ("violn",)), (73, ("flt",))]
)
def test_general_midi_programs(program, codes):
    track = [(0, mido.Message("program_change", program=program)), (0, 1, 60)]
    assert stilo.read(midi(track)).parts[0].instruments == codes


def test_the_title_of_a_midi_file_names_no_instrument():
    track = [(0, mido.MetaMessage("track_name", name="Organ")), (0, 1, 60)]
    assert stilo.read(midi(track, file_type=0)).parts[0].instruments == ()
