import csv

import pytest
from scores import chord, heard, humdrum, midi, musescore, musicxml, note, voice

import stilo

ONE_PIECE = {
    "a.krn": humdrum("2C,4e|.,4f"),
    "a.musicxml": musicxml([note("E") + note("F")], [note("C", 2, octave=3)]),
    "a.mscx": musescore([voice(chord(64), chord(65))], [voice(chord(48, value="half"))]),
    "a.mid": midi([(0, 1, 64), (1, 1, 65)], [(0, 2, 48)]),
}


@pytest.mark.parametrize("name", ONE_PIECE)
def test_one_piece_reads_the_same_in_every_format_whatever_its_name(name, tmp_path):
    (tmp_path / "wrong.KRN").write_bytes(ONE_PIECE[name])
    piece = stilo.read(tmp_path / "wrong.KRN")
    assert heard(piece) == "0:2:48 0:1:64 1:1:65"
    assert piece.part.tolist() == [1, 0, 0]
    with pytest.raises(ValueError, match="read-only"):
        piece.midi[0] = 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"<!DOCTYPE html><p>", "web page"), (b"\x89PNG", "no MIDI header"), (None, "No such file")],
)
def test_an_error_names_the_file(data, cause, tmp_path):
    if data is not None:
        (tmp_path / "bad.mid").write_bytes(data)
    with pytest.raises(stilo.ReadError, match=f"bad.mid: .*{cause}"):
        stilo.read(tmp_path / "bad.mid")


@pytest.mark.filterwarnings("ignore")
def test_scores_of_other_libraries(examples):
    import music21
    import partitura

    path = examples / "chopin-prelude.musicxml"
    assert heard(music21.converter.parse(path)) == heard(path)
    assert heard(partitura.load_musicxml(path)) == heard(path)


@pytest.mark.parametrize("name", ["cases", "misread"])
def test_the_shared_cases(shared, name):
    folder = shared / "formats" / name
    for case in csv.DictReader((folder / "cases.csv").read_text().splitlines()):
        try:
            found = heard(folder / case["file"])
        except stilo.ReadError:
            found = "refuse"
        assert sorted(found.split()) == sorted(case["notes"].split()), case["file"]


OURS = {
    # `4cc]` closes a tie that nothing opened, after two other pitches. Readers that give 82 notes drop that note.
    "kern/converter21-dynamicsStopStart.krn": (83, 4888),
    # These play kits of GM2 and XG on channel 1, whose strokes the other readers take for pitches.
    "midi/test-all-gm2-sounds.mid": (1024, 67328),
    "midi/test-all-xg-sounds.mid": (4364, 286933),
    "midi/test-gm2-doggy-78-00-38-4c.mid": (0, 0),
    "midi/test-xg-doggy-7e-00-00-54.mid": (0, 0),
}


def test_the_shared_suites(shared):
    folder = shared / "formats" / "suites"
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        piece = stilo.read(folder / row["path"])
        if row["notes"]:
            expected = OURS.get(row["path"], (int(row["notes"]), int(row["pitch_sum"])))
            assert (len(piece), piece.midi.sum()) == expected, row["path"]
