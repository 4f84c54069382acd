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
        ("Violoncello e Basso", ("cello", "cbass")),
        ("Violoncello/Basso", ("cello", "cbass")),
        ("Basso continuo", ("cbass",)),
        ("Piano (voice 2)", ("piano",)),
        ("Voice and Piano", ("vox", "piano")),
        ("Contra Bassoon", ("fagot",)),
        ("Tromboni Alto/Tenore", ("tromb",)),
        ("Cembalo Bass", ("cemba",)),
        ("Clarinette basse", ("clar",)),
        ("Saxophone alto", ("sax",)),
        ("Tenor Horn", ("cor",)),
        ("Bassposaune", ("tromb",)),
        ("Basssaxophon", ("sax",)),
        ("Englischhorn", ("cangl",)),
        ("Corni in B alto", ("cor",)),
        ("Trombone alto e tenore", ("tromb",)),
        ("Dessus de violon", ("violn",)),
        ("Flauto soprano", ("flt",)),
        ("Contra-alto Clarinet", ("clar",)),
        ("Violoncell u. Kontrabass", ("cello", "cbass")),
        ("Violines segundos", ("violn",)),
        ("Eb Bass", ("tuba",)),
        ("Contrabass Clarinet", ("clar",)),
        ("Violino piccolo", ("violn",)),
        ("Flauto piccolo", ("picco",)),
        ("Piccolo Flute", ("picco",)),
        ("Piccolo Trumpet", ("tromp",)),
        ("Clarinetto in Sib", ("clar",)),
        ("Corno in Mib", ("cor",)),
        ("Oboe d'amore", ("oboe",)),
        ("Trompa en Fa", ("cor",)),
        ("Violonchelo", ("cello",)),
        ("Contrabajo", ("cbass",)),
        ("Clarynetto Prymo", ("clar",)),
        ("G\u0142os", ("vox",)),
        ("Violino e Piano", ("violn", "piano")),
        ("E. Piano", ("epiano",)),
        ("Tenore e Basso", ("tenor", "bass")),
        ("Violin Concerto", ()),
        ("Piano Sonata no. 2", ()),
        ("Mignon", ()),
    ],
)
def test_a_name_counts_only_as_the_instrument_that_it_names(name, codes):
    assert part_names.instruments(name) == codes


def test_alto_and_calto_are_one_voice():
    assert {part.instruments for part in kern("*Ialto,*Icalto|4c,4e").parts} == {("calto",)}


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        ("Violino,Basso", "violn cbass"),
        ("Flauto,Oboe,Basso", "flt oboe cbass"),
        ("Violino,Soprano,Basso", "violn soprn cbass"),
        ("Violino,Alto,Tenore,Basso,Organo,Basso", "violn calto tenor bass organ cbass"),
        ("Cornet,Baritone,Bass", "tromp tuba tuba"),
        ("Basso,Piano", "bass piano"),
        ("S.,A.,T.,B.", "soprn calto tenor bass"),
    ],
)
def test_the_other_parts_tell_whether_a_bass_sings(names, codes):
    piece = stilo.read(musicxml(*[[note("C")]] * len(codes.split()), names=names.split(",")))
    assert " ".join(part.instruments[0] for part in piece.parts) == codes


def test_the_bass_of_a_band_is_no_singer():
    track = [(0, mido.MetaMessage("track_name", name="Bass")), (0, mido.Message("program_change", program=33))]
    assert stilo.read(midi([], [*track, (0, 1, 40)])).parts[0].instruments == ("bguitr",)


@pytest.mark.parametrize(
    ("program", "codes"), [(0, ()), (1, ("piano",)), (6, ("cemba",)), (40, ("violn",)), (73, ("flt",))]
)
def test_general_midi_programs(program, codes):
    track = [(0, mido.Message("program_change", program=program)), (0, 1, 60)]
    assert stilo.read(midi(track)).parts[0].instruments == codes


def test_the_title_of_a_midi_file_names_no_instrument():
    track = [(0, mido.MetaMessage("track_name", name="Organ")), (0, 1, 60)]
    assert stilo.read(midi(track, file_type=0)).parts[0].instruments == ()
