import re

import numpy as np
import pytest
from music21 import converter, roman
from openings import fuer_elise, in_meter, moonlight, mozart_theme
from scores import line, midi, triples, waltz

import stilo
from stilo.analysis import Analysis


@pytest.mark.parametrize(
    ("chords", "key", "numerals"),
    [
        ("2C+2e+2g 2F+2a+2cc 2G+2b+2dd+2ff 2C+2e+2g", "C major", "I IV V7 I"),
        ("2F#+2a+2cc# 2B+2dd+2ff# 2C#+2e#+2g# 2F#+2a+2cc#", "F# minor", "i iv V i"),
        ("2E-+2g+2b- 2A-+2cc+2ff 2B-+2dd+2ff 2E-+2g+2b-", "Eb major", "I ii V I"),
        ("2C+2e-+2g 2BB+2d+2f+2a- 2C+2e-+2g 2G+2b+2dd 2C+2e-+2g 2c+2e-+2g", "C minor", "i viio7 i V i"),
    ],
)
def test_cadences(chords, key, numerals):
    piece = line(f"*M2/4 {chords}")
    assert stilo.inspect(piece)["key"] == key
    assert " ".join(stilo.harmony(piece).numeral) == numerals


def test_the_written_key_has_no_say():
    assert stilo.inspect(line("*k[f#c#] *D: 2C+2e+2g 2F+2a+2cc 2G+2b+2dd 2C+2e+2g"))["key"] == "C major"


def test_an_arpeggio_is_one_chord(examples):
    chords = stilo.harmony(examples / "bach-prelude.mid")[:5]
    assert chords.onset.tolist() == [0, 4, 8, 12, 16]
    assert chords.numeral.tolist() == ["I", "ii7", "V7", "I", "vi"]
    assert chords.figure.tolist() == ["I", "ii42", "V65", "I", "vi6"]
    assert chords.bass_pc.tolist() == [0, 0, 11, 0, 0]


def test_the_moonlight_sonata():
    chords = stilo.harmony(moonlight())
    assert set(chords.key) == {"C# minor"} == {stilo.inspect(moonlight())["key"]}
    assert chords.figure.tolist()[:5] == ["i", "i42", "VI", "N6", "V7"]
    assert chords.onset.tolist()[:5] == [0, 4, 8, 10, 12]
    assert chords.figure.iloc[-1] == "i"
    assert "B#3" in stilo.notes(moonlight()).name.tolist()


def test_the_neighbour_note_of_fuer_elise_is_in_no_chord():
    chords, analysis = stilo.harmony(fuer_elise()), Analysis(stilo.read(fuer_elise()))
    assert set(chords.key) == {"A minor"}
    assert set(chords.numeral) == {"i", "V"}
    assert [chords.figure[chords.onset <= 1.5 * bar].iloc[-1] for bar in (2, 3, 4)] == ["i", "V", "i"]
    assert not analysis.chords.contain(analysis.chords.of_slice[analysis.slices.start], analysis.score.midi)[1]
    assert stilo.notes(fuer_elise()).name[1] == "D#5"


@pytest.mark.parametrize(
    ("chords", "figures"),
    [
        ("2C+2e+2g+2cc 2F+2d+2a+2cc 2F#+2d+2a+2cc 2G+2d+2g+2b 2C+2e+2g+2cc", "I ii65 V65/V V I"),
        (
            "2C+2e-+2g 2BB+2d+2g 2C+2e-+2g 2AA-+2c+2e-+2f# 2GG+2c+2e-+2g 2GG+2B+2d+2g 2C+2c+2e-+2g",
            "i V6 i Ger65 Cad64 V i",
        ),
    ],
)
def test_chromatic_chords(chords, figures):
    assert " ".join(stilo.harmony(line(f"*M2/4 {chords}".replace(" 2", " = 2"))).figure) == figures


def test_a_cadential_six_four_has_the_root_of_the_dominant_that_it_delays():
    chords = stilo.harmony(mozart_theme()).set_index("figure").loc["Cad64", ["numeral", "root", "root_pc", "bass_pc"]]
    assert chords.to_numpy().tolist() == [["V", "E", 4, 4]] * 2


def test_a_chant_has_a_mode_and_neither_chords_nor_cadences(examples):
    chant = examples / "victimae-paschali.krn"
    assert stilo.inspect(chant)["key"] == "D dorian"
    assert stilo.harmony(chant).empty
    assert stilo.cadences(chant).empty
    assert "figure" in stilo.harmony(line("4c+4cc 4e+4ee 4g+4gg")).columns
    assert stilo.harmony(line("4c+4cc 4e+4ee 4g+4gg")).empty


@pytest.mark.parametrize("seed", range(12))
def test_the_key_of_a_piece_is_one_of_its_local_keys(seed):
    random = np.random.default_rng(seed)
    piece = midi([(at, 1, key) for at in range(20) for key in random.integers(45, 80) + np.array([0, 4, 7])])
    assert stilo.inspect(piece)["key"] in stilo.harmony(piece).key.tolist()


TONIC, DOMINANT = "C+{0}e+{0}g", "GG+{0}d+{0}b"


def bars(text):
    """`2I` is a half note's tonic chord."""
    return line(re.sub(r"([\d.]+)([IV])", lambda m: m[1] + (TONIC if m[2] == "I" else DOMINANT).format(m[1]), text))


@pytest.mark.parametrize(
    "source",
    [
        "chopin-prelude.musicxml",
        "clementi-sonatina.krn",
        "bach-prelude.mid",
        pytest.param(fuer_elise(), id="three-eight"),
        pytest.param(mozart_theme(), id="six-eight"),
        pytest.param(bars("*M2/4 =1 2I =2 *M3/4 2.I =3 2.V =4 2.I"), id="a chord held into a new meter"),
        pytest.param(bars("*M3/4 =1 2.I =2 2V 2I 2.V =3 2.I"), id="a long bar"),
        pytest.param(bars("*M4/4 =1 1I =2 2.V =3 2I 2V =4 1I"), id="a short bar"),
        pytest.param(bars("*M3/4 4V =1 2.I =2 2V =:! 4V =3 2.I"), id="a bar cut by a repeat sign"),
        pytest.param(bars("*M2/4 2I 2V 2I 2V 2I"), id="no barlines"),
    ],
)
def test_music21_reads_the_romantext(examples, tmp_path, source):
    source = examples / source if isinstance(source, str) else source
    chords = stilo.harmony(source, romantext=tmp_path / "analysis.rntxt")
    score = converter.parse(tmp_path / "analysis.rntxt", forceSource=True)
    read = {float(each.offset): each for each in score.flatten().getElementsByClass(roman.RomanNumeral)}
    assert len(chords) > 2
    for onset, root, bass, figure in chords[["onset", "root_pc", "bass_pc", "figure"]].to_numpy():
        root = (root + 5 * figure.startswith("Cad")) % 12  # music21 roots it on the tonic.
        assert (read[onset].root().pitchClass, read[onset].bass().pitchClass) == (root, bass)


def test_chords_are_in_the_bars_that_are_heard():
    claims_common_time = in_meter(4, 4, waltz())
    chords = stilo.harmony(claims_common_time)
    assert chords.bar.tolist() == (chords.onset // 3 + 1).tolist()


def test_romantext_never_replaces_an_analysis(examples, tmp_path):
    path = tmp_path / "analysis.txt"
    for _ in range(2):
        stilo.harmony(examples / "bach-prelude.mid", romantext=path)
    path.write_text(corrected := path.read_text().replace("ii42", "ii2"))
    with pytest.raises(stilo.UsageError, match="analysis of your own"):
        stilo.harmony(examples / "bach-prelude.mid", romantext=path)
    assert path.read_text() == corrected


@pytest.mark.parametrize(("notes", "cause"), [("*M2/4 4c 4d", "single line"), ("4c+4e+4g 4d+4g+4b", "time signature")])
def test_romantext_needs_chords_and_bars(tmp_path, notes, cause):
    with pytest.raises(stilo.UsageError, match=cause):
        stilo.harmony(line(notes), romantext=tmp_path / "analysis.txt")
    assert not list(tmp_path.iterdir())


def test_midi_is_spelled_as_the_score_is(examples):
    score = stilo.read(examples / "chopin-prelude.musicxml")
    names = stilo.notes(midi(triples(score))).name
    assert names.tolist() == stilo.notes(score).name.tolist()
    assert "B#4" in names.tolist()


@pytest.mark.parametrize(
    ("notes", "final", "mode"),
    [("d f g a b a cc dd a g f e d", "D", "dorian"), ("e f g e d c B c d e f e", "E", "hypophrygian")],
)
def test_church_modes(notes, final, mode):
    summary = stilo.inspect(line(notes))
    assert (summary["final"], summary["mode"]) == (final, mode)


def test_against_the_experts(shared):
    from tools.hearing.when_in_rome import analysed

    keys, right, time = np.mean([score.tally(stilo.read(score.path)) for score in analysed(shared)], axis=0)
    assert keys >= 0.92
    assert right / time >= 0.85
