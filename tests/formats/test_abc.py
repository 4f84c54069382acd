import pytest
from scores import heard

import stilo
from stilo.formats import abc_books
from stilo.sources import collect


def abc(music, key="C", header="L:1/4\n"):
    return f"X:1\nT:Tune\n{header}K:{key}\n{music}\n".encode()


@pytest.mark.parametrize(
    ("music", "notes"),
    [
        ("C,2 c'/ D// E3/2", "0:2:48 2:1/2:84 5/2:1/4:62 11/4:3/2:64"),
        ("^F F f|F", "0:1:66 1:1:66 2:1:78 3:1:65"),
        ("^F-|F F", "0:2:66 2:1:65"),
        ('C -"G7"C', "0:2:60"),
        ("C>D E<F", "0:3/2:60 3/2:1/2:62 2:1/2:64 5/2:3/2:65"),
        ("(3CzE F (3:2:2G2A", "0:2/3:60 4/3:2/3:64 2:1:65 3:4/3:67 13/3:2/3:69"),
        ("[CE]2 [C-G][CA]", "0:2:60 0:2:64 2:2:60 2:1:67 3:1:69"),
        ("{g}~C !trill!.D % E", "0:1:60 1:1:62"),
        ("|:C|1D:|[2E|]", "0:1:60 1:1:62 2:1:64"),
        ("C2 & EF|G", "0:2:60 0:1:64 1:1:65 2:1:67"),
        ("F[K:G]F\nL:1/8\nF", "0:1:65 1:1:66 2:1/2:66"),
        ("M:3/4\nZ2|C", "6:1:60"),
        ("V:1\nE\nV:2 clef=treble-8\nC2\n[V:1]F", "0:2:48 0:1:64 1:1:65"),
        ("V:1 transpose=-2\nC", "0:1:58"),
        ("C|\n\nD|\n\nA note on the tune.", "0:1:60 1:1:62"),
        ("C|\n\nOr play | D | here.", "0:1:60"),
        ("C|]\n\n| D |", "0:1:60"),
        ("C\n%%begintext\nA bad face\n%%endtext\nD", "0:1:60 1:1:62"),
        ('"^z\\"ogernd 5%"C !~(!D !^!E +fermata+F !D.C. al fine!G', "0:1:60 1:1:62 2:1:64 3:1:65 4:1:67"),
        ("+CE+ +ff+D", "0:1:60 0:1:64 1:1:62"),
        ("(12:8:2CD E", "0:2/3:60 2/3:2/3:62 4/3:1:64"),
        ("(3C(3D/E/F/", "0:2/3:60 2/3:2/9:62 8/9:2/9:64 10/9:1/3:65"),
        ("{^F}GF|F", "0:1:67 1:1:66 2:1:65"),
        ("^c- & A|c & G", "0:1:69 0:2:73 1:1:67"),
        ("(& C|D & E|F &)|G", "0:1:60 0:1:64 1:1:62 1:1:65 2:1:67"),
        ("|:C|1 G-:|2 G|", "0:1:60 1:1:67 2:1:67"),
        ("|:C|[1 G-:|[2 G|", "0:1:60 1:1:67 2:1:67"),
        ("^F-|1 F:|2 F|", "0:2:66 2:1:66"),
        ('C| 1 D:|["last" E]|F:G]', "0:1:60 1:1:62 2:1:64 3:1:65 4:1:67"),
        ("!da capo!C ! D!", "0:1:60 1:1:62"),
        ("z|C\nw:|a\nW:|: Glad day :|", "1:1:60"),
        ("V:1 name=tenor clef=treble-8\nC[I:octave=1]C", "0:1:48 1:1:60"),
        ("C-:|C", "0:2:60"),
        ("^3/4C _/4D C0", "0:1:61 1:1:62 2:1:61"),
        ("V:1\nC\nV:2 clef=perc\nc\nV:3\n%%MIDI channel 10\nd", "0:1:60"),
        ("V:1 shift=cB\nC\n[I:MIDI transpose 12]C", "0:1:59 1:1:71"),
        ('V:1\nC\nV:2 name="Ossia"\nE', "0:1:60"),
    ],
)
def test_notes(music, notes):
    assert heard(abc(music)) == notes


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("Gm", "Eb4 F4 Bb4"),
        ("A Mixolydian", "E4 F#4 B4"),
        ("Ddor", "E4 F4 B4"),
        ("D exp _b", "E4 F4 Bb4"),
        ("D exp _b^f", "E4 F#4 Bb4"),
        ("Dmix=f", "E4 F4 B4"),
        ("F clef=bass middle=e", "E4 F4 Bb4"),
        ("Dphr ^f", "Eb4 F#4 Bb4"),
    ],
)
def test_keys(key, names):
    assert " ".join(stilo.notes(abc("EFB", key)).name) == names


@pytest.mark.parametrize(("meter", "notes"), [("2/4", "0:1/4:60"), ("6/8", "0:1/2:60"), ("C|", "0:1/2:60")])
def test_the_default_length_follows_the_meter(meter, notes):
    assert heard(abc("C", header=f"M:{meter}\n")) == notes


def test_what_is_not_abc_is_refused():
    with pytest.raises(stilo.ReadError, match="line 5 of the tune: '5 D' is not ABC"):
        stilo.read(abc("C 5 D"))


def test_a_file_of_tunes_gives_a_row_per_tune_and_a_bad_tune_costs_one(tmp_path):
    (path := tmp_path / "set.abc").write_bytes(
        b"L:1/2\n\n" + b"\n".join(abc(music, header="") for music in ("CD", "C 5", "CDE"))
    )
    table = stilo.features(path, "frederico")
    assert table.path.tolist() == [f"{path}#{number}" for number in (1, 2, 3)]
    assert table.duration.fillna(0).tolist() == [4, 0, 6]
    assert stilo.notes(table.path[2]).midi.tolist() == [60, 62, 64]


def test_a_rest_of_several_bars_counts_as_so_many():
    assert stilo.inspect(abc("M:4/4\nC4|Z3|E4|"))["bars"] == 5


def test_too_many_notes_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr("stilo.formats.abc._Tune", None)
    with pytest.raises(stilo.ReadError, match="limit of 1,000,000 notes"):
        stilo.read(abc("CDEFGABc|\n" * 125_001))


def test_a_book_is_split_once_for_a_manifest_of_its_tunes(tmp_path, monkeypatch):
    (tmp_path / "book.abc").write_bytes(b"\n".join(abc("C" * count) for count in range(1, 31)))
    (tmp_path / "list.csv").write_text("path\n" + "".join(f"book.abc#{number}\n" for number in range(30, 0, -1)))
    splits, split = [], abc_books.tunes
    monkeypatch.setattr(abc_books, "tunes", lambda text: splits.append(text) or split(text))
    entries = collect(tmp_path / "list.csv")
    assert len(splits) == 1
    assert [len(entry.read()) for entry in entries] == list(range(30, 0, -1))


def test_an_instruction_in_the_header_is_for_the_voice_above_it():
    assert heard(abc("V:1\nC\nV:2 clef=bass\nD", header="L:1/4\nV:1\nV:2\n%%MIDI channel 10\n")) == "0:1:60"
