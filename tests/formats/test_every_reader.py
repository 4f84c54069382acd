"""What holds for every reader. A new format or ending needs a case in `MELODY`."""

import csv
import io
import struct
import zipfile
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import mido
import pytest
from lxml import etree
from scores import chord, heard, humdrum, measured, midi, musescore, musicxml, voice

import stilo
from stilo import formats
from stilo.extensions import EXTENSIONS

# A note is its letter, alteration, octave and length in quarters. Both pieces are in 4/4.
SOLO = [
    [("F", 0, 3, 1), ("G", 0, 3, 1), ("A", 0, 3, 2)],
    [("B", -1, 3, 1), ("A", 0, 3, 1), ("G", 0, 3, 2)],
    [("A", 0, 3, 1), ("C", 0, 4, 1), ("D", 0, 4, 1), ("C", 0, 4, 1)],
    [("G", 0, 3, 2), ("F", 0, 3, 2)],
]
UPPER = [[("D", 0, 4, 1), ("F", 1, 4, 1), ("G", 0, 4, 2)], [("B", -1, 4, 1), ("A", 0, 4, 1), ("G", 0, 4, 2)]]
LOWER = [[("D", 0, 3, 2), ("E", -1, 3, 2)], [("D", 0, 3, 2), ("G", 0, 2, 2)]]


def key(letter, alter, octave):
    return 12 * (octave + 1) + "C D EF G A B".index(letter) + alter


def timed(part):
    now = 0
    for *pitch, length in (note for bar in part for note in bar):
        yield now, length, pitch
        now += length


def as_kern(*parts):
    def token(length, letter, alter, octave):
        letters = letter.lower() * (octave - 3) + letter * (4 - octave)
        return f"{4 // length}{letters}{'#' * alter}{'-' * -alter}"

    spines = [{at: token(length, *pitch) for at, length, pitch in timed(part)} for part in reversed(parts)]
    lines = [["*M4/4"] * len(parts)]
    for at in sorted(set().union(*spines)):
        lines += [[f"={at // 4 + 1}"] * len(parts)] * (at % 4 == 0) + [[spine.get(at, ".") for spine in spines]]
    return humdrum("|".join(map(",".join, lines)))


def as_musicxml(*parts):
    def note(letter, alter, octave, length):
        pitch = f"<pitch><step>{letter}</step><alter>{alter}</alter><octave>{octave}</octave></pitch>"
        return f"<note>{pitch}<duration>{length}</duration></note>"

    time = "<attributes><time><beats>4</beats><beat-type>4</beat-type></time></attributes>"
    return musicxml(
        *([time * (n == 0) + "".join(note(*each) for each in bar) for n, bar in enumerate(part)] for part in parts)
    )


def timewise(partwise):
    parts, root = etree.fromstring(partwise).findall("part"), etree.Element("score-timewise")
    for measures in zip(*parts, strict=True):
        bar = etree.SubElement(root, "measure", measures[0].attrib)
        for part, measure in zip(parts, measures, strict=True):
            etree.SubElement(bar, "part", part.attrib).extend(list(measure))
    return etree.tostring(root)


def as_musescore(*parts):
    def note(letter, alter, octave, length):
        spelling = f"<tpc>{13 + 'FCGDAEB'.index(letter) + 7 * alter}</tpc>"
        return chord(key(letter, alter, octave), value=("quarter", "half")[length - 1], inside=spelling)

    time = "<TimeSig><sigN>4</sigN><sigD>4</sigD></TimeSig>"
    return musescore(
        *([voice(time * (n == 0), *(note(*each) for each in bar)) for n, bar in enumerate(part)] for part in parts)
    )


def as_mei_music(*parts):
    def staff(number, bar):
        notes = (f'<note pname="{p.lower()}" accid="{"nsf"[a]}" oct="{o}" dur="{4 // n}"/>' for p, a, o, n in bar)
        return f'<staff n="{number}"><layer>{"".join(notes)}</layer></staff>'

    staves = "".join(f'<staffDef n="{number + 1}"/>' for number in range(len(parts)))
    measures = "".join(
        f"<measure>{''.join(staff(*each) for each in enumerate(bars, 1))}</measure>"
        for bars in zip(*parts, strict=True)
    )
    score = f'<scoreDef meter.count="4" meter.unit="4"><staffGrp>{staves}</staffGrp></scoreDef>'
    return f"<music><body><mdiv><score>{score}<section>{measures}</section></score></mdiv></body></music>".encode()


def as_midi(*parts):
    tracks = ([(at, length, key(*pitch)) for at, length, pitch in timed(part)] for part in parts)
    return midi([(0, mido.MetaMessage("time_signature", numerator=4, denominator=4))], *tracks)


def as_abc(*parts):
    voices = (
        "|".join(" ".join(f"{'=^_'[a]}{letter}{',' * (4 - o)}{length}" for letter, a, o, length in bar) for bar in part)
        for part in parts
    )
    return ("X:1\nM:4/4\nL:1/4\nK:C\n" + "".join(f"V:{n}\n{text}|\n" for n, text in enumerate(voices, 1))).encode()


def zipped(name, score):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/container.xml", f'<container><rootfile full-path="{name}"/></container>')
        archive.writestr(name, score)
    return buffer.getvalue()


def riff(data):
    return b"RIFF" + struct.pack("<I", len(data) + 12) + b"RMIDdata" + struct.pack("<I", len(data)) + data


def files(*parts):
    """By name, the piece in every format that can hold several parts."""
    kern, xml, mscx, music, mid = (
        write(*parts) for write in (as_kern, as_musicxml, as_musescore, as_mei_music, as_midi)
    )
    return {
        **dict.fromkeys(("a.krn", "a.kern", "a.hum"), kern),
        "a.musicxml": xml,
        "timewise.xml": timewise(xml),
        "a.mxl": zipped("a.xml", xml),
        "a.mscx": mscx,
        "a.mscz": zipped("a.mscx", mscx),
        "a.mei": b'<mei xmlns="http://www.music-encoding.org/ns/mei">%b</mei>' % music,
        "corpus.mei": b"<meiCorpus><mei>%b</mei></meiCorpus>" % music,
        "music.mei": music,
        **dict.fromkeys(("a.mid", "a.midi", "a.kar"), mid),
        "a.rmi": riff(mid),
        "a.abc": as_abc(*parts),
    }


DUET = files(UPPER, LOWER)
MELODY = files(SOLO) | {"a.gabc": b"name: A;\n%%\n(c4) (fgh.) (;) (ixihg.) (;) (hjkj) (;) (g.f.) (::)"}


def test_every_ending_reader_and_root_element_has_a_case():
    modules = {found.name: import_module(f"stilo.formats.{found.name}") for found in iter_modules(formats.__path__)}
    readers = {name for name, module in modules.items() if hasattr(module, "read") or hasattr(module, "read_tree")}
    named = {*EXTENSIONS.values(), *formats._XML_READERS.values()} - {"xml"}
    roots = {etree.QName(etree.fromstring(data)).localname for data in MELODY.values() if data.startswith(b"<")}
    assert {Path(name).suffix for name in MELODY} == set(EXTENSIONS)
    assert {stilo.read(data).header["format"] for data in MELODY.values()} == named == readers
    assert roots == set(formats._XML_READERS)
    assert MELODY.keys() - DUET.keys() == {"a.gabc"}


@pytest.mark.parametrize("name", DUET)
def test_a_duet_reads_the_same_in_every_format(name):
    piece = stilo.read(DUET[name])
    assert heard(piece) == "0:2:50 0:1:62 1:1:66 2:2:51 2:2:67 4:2:50 4:1:70 5:1:69 6:2:43 6:2:67"
    assert " ".join(stilo.notes(piece).name) == "D3 D4 F#4 Eb3 G4 D3 Bb4 A4 G2 G4"
    assert piece.part.tolist() == [1, 0, 0, 1, 0, 1, 0, 0, 1, 0]
    assert [str(meter) for meter in piece.meters] == ["4/4"]
    with pytest.raises(ValueError, match="read-only"):
        piece.midi[0] = 0


@pytest.mark.parametrize("name", MELODY)
def test_a_melody_reads_the_same_in_every_format_whatever_its_name(name, tmp_path):
    (wrong := tmp_path / ("wrong.MID" if MELODY[name] == MELODY["a.krn"] else "wrong.KRN")).write_bytes(MELODY[name])
    piece = stilo.read(wrong)
    assert heard(piece) == "0:1:53 1:1:55 2:2:57 4:1:58 5:1:57 6:2:55 8:1:57 9:1:60 10:1:62 11:1:60 12:2:55 14:2:53"
    assert " ".join(stilo.notes(piece).name) == "F3 G3 A3 Bb3 A3 G3 A3 C4 D4 C4 G3 F3"
    assert piece.part.tolist() == [0] * 12
    # The spelling that the reader gives, since the one above could be the analysis's guess.
    written = None if piece.header["format"] == "midi" else [-1, 1, 3, -2, 3, 1, 3, 0, 2, 0, 1, -1]
    assert (None if piece.fifths is None else piece.fifths.tolist()) == written


def test_a_folder_yields_a_piece_for_every_ending(tmp_path):
    for name, data in MELODY.items():
        (tmp_path / name).write_bytes(data)
    table = stilo.features(tmp_path, "length_in_notes")
    assert {Path(row.path).name: row.length_in_notes for row in table.itertuples()} == dict.fromkeys(MELODY, 12)


@cache
def portable(data):
    values = measured(data, "portable")
    assert sum(value == value for value in values.values()) > 800, "missing values would agree whatever was read"
    return pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize("name", DUET)
def test_portable_features_are_the_same_in_every_format(name):
    for piece in (DUET, MELODY):
        assert measured(piece[name], "portable") == portable(piece["a.krn"])


def test_a_chant_has_the_portable_features_of_a_sung_score_without_a_meter():
    assert measured(MELODY["a.gabc"], "portable") == portable(MELODY["a.krn"].replace(b"*M4/4", b"*Ivox"))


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
