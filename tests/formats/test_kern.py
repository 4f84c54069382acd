import pytest
from scores import heard, humdrum, kern

import stilo


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("4c|8.d|16e-|2ff#", "0:1:60 1:3/4:62 7/4:1/4:63 2:2:78"),
        ("0C|3%2D|12E", "0:8:48 8:8/3:50 32/3:1/3:52"),
        ("[4c 4e|4c_ 4f|4c] 4g", "0:3:60 0:1:64 1:1:65 2:1:67"),
        ("4c|8dq|4e", "0:1:60 1:1:64"),
        ("16qqd 16f|4e", "0:1:64"),
        ("4ccr|4c", "1:1:60"),
        ("c|d|e.", "0:1:60 1:1:62 2:3/2:64"),
        ("4c e g", "0:1:60 0:1:64 0:1:67"),
        ("4B#|4c-", "0:1:60 1:1:59"),
        ("*^|2C,4e|.,4f|*v,*v|4g", "0:2:48 0:1:64 1:1:65 2:1:67"),
        ("2C,[4e|*x,*x|4e],.", "0:2:48 0:2:64"),
        ("**kern,**text|4c,bad|4d,face", "0:1:60 1:1:62"),
        ("2C,4e|,4f", "0:2:48 0:1:64 1:1:65"),
        ("*ITrd1c2|4B-", "0:1:58"),
        ("*clefX|4c|*clefG2|4d", "1:1:62"),
        ("4c|4d]", "0:1:60 1:1:62"),
        ("4c|4c]", "0:2:60"),
        ("*M2/4|=1|[8c|[8e|4c] 4e]", "0:2:60 1/2:3/2:64"),
        ("*M1/4|=1|[4c|=2|4d|=3|4c]", "0:1:60 1:1:62 2:1:60"),
        ("*M2/4,*M2/4|1r,2c|=,=|2C,2d", "0:2:60 2:2:48 2:2:62"),
        ("2C|*+|*,**kern|.,8e|4D,4f", "0:2:48 3/2:1/2:64 2:1:50 2:1:65"),
        ("*Itimpa|*clefX|4C", "0:1:48"),
        ("*Itrngl|4c", ""),
        ("2c|[8cq|2c]|[8dq|4e", "0:2:60 2:2:60 4:1:64"),
        ("**recip,**kern|8,c|2,d", "0:1/2:60 1/2:2:62"),
        ("*strophe|*^|*S/ossia,*S/sic|8g,4c|8a,.|*S/fin,*S/fin|*v,*v|*S-|4d", "0:1:60 1:1:62"),
        ("*^|*S/1,*S/2|*,*^|4c,2e,2g|*v,*v,*v|4d", "0:1:60 1:1:62"),
        ('*,*I"Ossia|4c,4e', "0:1:60"),
        ("*>[A;A1;A;A2]|*>A|[4g|*>A1|4g]|4g|*>A2|4g]", "0:2:67 2:1:67 3:1:67"),
        ("*>A1|4g|*>A2|4g]", "0:1:67 1:1:67"),
        ("*>[A;A;B]|*>A|[4g|*>B|4g]", "0:2:67"),
    ],
)
def test_notes(text, notes):
    assert heard(humdrum(text).replace(b";", b",")) == notes


def test_24_16_lines_up_with_4_4_bar_by_bar():
    piece = kern("*M4/4,*M24/16|=1,=1|2C,4.e|.,4.f|2D,2.g|=2,=2|1E,1.c")
    assert heard(piece) == "0:2:48 0:1:64 1:1:65 2:2:50 2:2:67 4:4:52 4:4:60"
    assert str(piece.meters[0]) == "4/4"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4c,4e|4d|4e,4g", "line 3: 1 fields where 2 spines"),
        ("2c,4e|4d,4f", "line 3, spine 1: '4d' begins 1 of a quarter note before"),
        ("**text|la", r"no \*\*kern spine"),
        ("4cccccccccc", "line 2.*outside the range"),
    ],
)
def test_faults_name_the_place_and_the_cause(text, message):
    with pytest.raises(stilo.ReadError, match=message):
        kern(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_as_windows_and_old_macs_save_it(encoding, newline):
    piece = stilo.read("!!!OTL: Prélude\n**kern\n4c\n4d\n*-\n".replace("\n", newline).encode(encoding))
    assert (heard(piece), piece.header["title"]) == ("0:1:60 1:1:62", "Prélude")


def test_two_piano_staves_are_one_part_under_the_voice():
    piece = kern("**kern,**kern,**kern,**text|*Ipiano,*Ipiano,*,*|4C,4e,4g,la")
    assert [(part.instruments, part.staves) for part in piece.parts] == [(("vox",), 1), (("piano",), 2)]
    assert piece.part.tolist() == [1, 1, 0]


def test_a_title_may_spell_accents_as_entities():
    assert stilo.read(b"!!!OTL: h&ouml;chsten Gut\n" + humdrum("4c")).header["title"] == "h\xf6chsten Gut"
