import io
import zipfile

import pytest
from scores import heard, musicxml, note

import stilo


def attributes(inside):
    return f"<attributes>{inside}</attributes>"


def time(beats, unit):
    return f"<time><beats>{beats}</beats><beat-type>{unit}</beat-type></time>"


def clef(sign, staff=1):
    return attributes(f'<clef number="{staff}"><sign>{sign}</sign></clef>')


def staff_type(kind):
    return attributes(f'<staves>2</staves><staff-details number="2"><staff-type>{kind}</staff-type></staff-details>')


def repeat(kind):
    return attributes(f'<measure-style><measure-repeat type="{kind}">1</measure-repeat></measure-style>')


def slashes(kind):
    return attributes(f'<measure-style><slash type="{kind}" use-stems="yes"/></measure-style>')


SLASH = "<notehead>slash</notehead>"
BACK, LOWER = "<backup><duration>1</duration></backup>", "<staff>2</staff>"
SECOND_ENDING = '<barline location="left"><ending number="2" type="start"/></barline>'
CLARINET = attributes("<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>")


@pytest.mark.parametrize(
    ("measures", "notes"),
    [
        ([note("C") + note("E", extra="<chord/>") + note("D")], "0:1:60 0:1:64 1:1:62"),
        ([note("E", 2) + "<backup><duration>2</duration></backup>" + note("C"), note("D")], "0:1:60 0:2:64 2:1:62"),
        ([note("C", 1, '<tie type="start"/>'), note("C", 2, '<tie type="stop"/>')], "0:3:60"),
        ([note("C", extra="<cue/>") + note("D", extra="<grace/>") + note("E")], "1:1:64"),
        (
            [
                attributes("<divisions>3</divisions>") + note("C"),
                attributes("<divisions>2</divisions>") + note("D", 1.5),
            ],
            "0:1/3:60 1/3:3/4:62",
        ),
        ([CLARINET + note("C")], "0:1:58"),
        ([note("F", extra="<accidental>sharp</accidental>")], "0:1:66"),
        ([attributes(time(3, 4)), note("C")], "3:1:60"),
        ([note("C"), SECOND_ENDING + note("C", 1, '<tie type="stop"/>')], "0:1:60 1:1:60"),
        ([clef("percussion") + note("C")], ""),
        (
            [note("C") + note("C", 1, '<grace/><tie type="start"/>') + note("C", 1, '<tie type="stop"/>')],
            "0:1:60 1:1:60",
        ),
        ([clef("G") + note("C"), clef("percussion") + note("D")], "0:1:60 1:1:62"),
        ([staff_type("ossia") + note("C") + BACK + note("E", extra=LOWER)], "0:1:60"),
        ([staff_type("cue") + note("E", extra=LOWER), staff_type("regular") + note("D", extra=LOWER)], "1:1:62"),
        ([clef("TAB", 2) + note("C") + BACK + note("C", extra=LOWER, octave=3)], "0:1:60"),
        ([clef("TAB", 2) + note("C") + BACK + note("E", extra=LOWER)], "0:1:60 0:1:64"),
        ([note("C"), repeat("start"), repeat("stop") + note("D")], "0:1:60 1:1:60 2:1:62"),
        ([note("B", extra=f"<stem>none</stem>{SLASH}") + note("D", extra=SLASH)], "1:1:62"),
        ([slashes("start") + note("B", extra=SLASH), slashes("stop") + note("D", extra=SLASH)], "1:1:62"),
    ],
)
def test_notes(measures, notes):
    assert heard(musicxml(measures)) == notes


def test_a_transposing_instrument_is_spelled_as_it_sounds():
    assert stilo.notes(musicxml([CLARINET + note("C") + note("F")])).name.tolist() == ["Bb3", "Eb4"]


@pytest.mark.parametrize("rounded", [68, 69])
def test_rounded_tuplets_do_not_shift_later_bars(rounded):
    septuplet = attributes("<divisions>480</divisions>" + time(1, 4)) + note("C", rounded) * 7
    notes = stilo.notes(musicxml([septuplet, note("D", 480)]))
    assert notes.onset.iloc[-1] == 1
    assert (notes.onset + notes.duration).iloc[-2] <= 1


def test_parts_in_different_meters_meet_at_the_barline():
    upper = [attributes("<divisions>2</divisions>" + time(6, 8)) + note("E", 3) + note("F", 3)]
    lower = [attributes(time(2, 4)) + note("C") + note("D")]
    assert heard(musicxml(upper, lower)) == "0:1:60 0:1:64 1:1:62 1:1:65"


def test_the_container_names_the_score():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.xml", musicxml([note("D")]))
        archive.writestr("b/c.xml", musicxml([note("C")]))
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="b/c.xml"/></container>')
    assert heard(buffer.getvalue()) == "0:1:60"


def test_an_entity_cannot_read_the_disk(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden words")
    prologue = f'<!DOCTYPE score-partwise [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode()
    with pytest.raises(stilo.ReadError, match="Entity 'x' not defined"):
        stilo.read(prologue + musicxml([note("C")], names=["&x;"]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_saved_in_another_encoding_than_it_declares(encoding):
    text = '<?xml version="1.0" encoding="UTF-8"?>\r\n' + musicxml([note("C")], names=["Flûte"]).decode()
    assert stilo.read(text.encode(encoding)).parts[0].name == "Flûte"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (musicxml([note("C"), note("H")]), "bar 2: 'H' is not a note letter"),
        (musicxml([note("C", "x")]), "line 1.*expected a number"),
        (musicxml([note("C")])[:-9], "line 1: not well-formed"),
        (b"<memo/>", "root element is <memo>"),
        (b"PK\x03\x04junk", "cannot be unpacked"),
    ],
)
def test_faults_name_the_place_and_the_cause(data, message):
    with pytest.raises(stilo.ReadError, match=message):
        stilo.read(data)


@pytest.mark.parametrize(("second", "names"), [(clef("TAB"), ["Guitar"]), (clef("G"), ["Guitar", "Guitar"])])
def test_a_part_that_doubles_another_goes_only_if_it_is_tablature(second, names):
    piece = stilo.read(musicxml([note("C") + note("D")], [second + note("C") + note("D")], names=["Guitar"] * 2))
    assert ([part.name for part in piece.parts], len(piece)) == (names, 2 * len(names))


def test_an_ossia_part_goes_and_the_others_move_up():
    piece = stilo.read(musicxml([note("C")], [note("E")], names=["Ossia facile", "Piano"]))
    assert (heard(piece), piece.part.tolist(), len(piece.parts)) == ("0:1:64", [0], 1)


@pytest.mark.parametrize(("software", "count"), [("MuseScore 2.3.2", 1), ("MuseScore 4.1.1", 0), ("Finale", 0)])
def test_old_releases_of_musescore_call_every_small_note_a_cue(software, count):
    made = f"<identification><encoding><software>{software}</software></encoding></identification><part-list>"
    data = musicxml([note("C", extra="<cue/>")]).replace(b"<part-list>", made.encode())
    assert len(stilo.read(data)) == count
    assert len(stilo.read(data.replace(b"<note>", b'<note print-object="no">'))) == 0


def test_the_entities_of_the_dtd():
    data = b'<!DOCTYPE score-partwise SYSTEM "partwise.dtd">' + musicxml([note("C")], names=["Fl&ucirc;te &amp; Cor"])
    assert stilo.read(data).parts[0].name == "Fl\xfbte & Cor"


def test_an_accented_name_in_an_archive_that_does_not_flag_it(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("other.xml", musicxml([note("D")]))
        archive.writestr("Bourr__e.xml", musicxml([note("C")]))
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="Bourr\xe9e.xml"/></container>')
    (path := tmp_path / "a.zip").write_bytes(data := buffer.getvalue().replace(b"Bourr__e", "Bourr\xe9e".encode()))
    assert heard(data) == "0:1:60"
    assert stilo.notes(f"{path}/Bourr\xe9e.xml").midi.tolist() == [60]


@pytest.mark.parametrize(
    ("sounds", "count"), [("metal.steel-drums", 1), ("drum.snare-drum", 0), ("drum.snare-drum drum.timpani", 1)]
)
def test_percussion_that_has_pitch_keeps_it(sounds, count):
    listed = "".join(
        f"<score-instrument><instrument-sound>{s}</instrument-sound></score-instrument>" for s in sounds.split()
    )
    data = musicxml([note("C")], names=["I"]).replace(b"</score-part>", f"{listed}</score-part>".encode())
    assert len(stilo.read(data)) == count


def test_the_tablature_of_another_instrument_may_double_a_staff():
    assert len(stilo.read(musicxml([note("C")], [clef("TAB") + note("C", octave=2)], names=["Guitar", "E-Bass"]))) == 2
