import io
import zipfile

import pytest
from scores import chord, heard, musescore, voice

import stilo
from tools import check_musescore


def meter(count, unit, more=""):
    return f"<TimeSig><sigN>{count}</sigN><sigD>{unit}</sigD>{more}</TimeSig>"


def tuplet(count, into, number="", more=""):
    return f"<Tuplet{number}>{more}<normalNotes>{into}</normalNotes><actualNotes>{count}</actualNotes></Tuplet>"


def spanner(kind, inside="", bars=0, wholes="0/1"):
    reach = f"<next><location><measures>{bars}</measures><fractions>{wholes}</fractions></location></next>"
    return f'<Spanner type="{kind}"><{kind}>{inside}</{kind}>{reach}</Spanner>'


C, D, E, TWO = chord(60), chord(62), chord(64), meter(2, 4)
END, SMALL = "<endTuplet/>", "<small>1</small>"
TO_DRUMS = "<InstrumentChange><Instrument><useDrumset>1</useDrumset></Instrument></InstrumentChange>"
OTTAVA = spanner("Ottava", "<subtype>8va</subtype>", 1)
SIX_AGAINST_TWO = meter(6, 8, "<stretchN>3</stretchN><stretchD>2</stretchD>")
TIED_ON, TIED_BACK = spanner("Tie"), '<Spanner type="Tie"><prev><location/></prev></Spanner>'
SECOND_ENDING = spanner("Volta", "<endings>2</endings>", 1)
TWO_BARS = "<measureRepeatCount>1</measureRepeatCount>" + voice("<MeasureRepeat><subtype>2</subtype></MeasureRepeat>")


@pytest.mark.parametrize(
    ("measures", "notes"),
    [
        ([voice(chord(60, 64, extra="<dots>1</dots>"), chord(62, value="eighth"))], "0:3/2:60 0:3/2:64 3/2:1/2:62"),
        ([voice(C) + voice("<location><fractions>1/8</fractions></location>", E)], "0:1:60 1/2:1:64"),
        ([f'<Measure len="1/4">{voice(meter(3, 4), C)}</Measure>', voice(D), voice(E)], "0:1:60 1:1:62 4:1:64"),
        ([voice(TWO, C, C, meter(3, 4)), voice(meter(3, 4), D)], "0:1:60 1:1:60 2:1:62"),
        ([voice(tuplet(3, 2), C, tuplet(11, 8), D, END, E, END, C)], "0:2/3:60 2/3:16/33:62 38/33:2/3:64 20/11:1:60"),
        ([voice(chord(62, extra="<acciaccatura/>"), C)], "0:1:60"),
        ([voice(*(chord(k, value="half", extra="<duration>1/4</duration>") for k in (60, 64)))], "0:1:60 1:1:64"),
        ([voice(meter(1, 4), chord(60, inside=TIED_ON)), voice(chord(60, inside=TIED_BACK))], "0:2:60"),
        ([voice(meter(1, 4), C), voice(SECOND_ENDING, chord(60, inside=TIED_BACK))], "0:1:60 1:1:60"),
        ([voice(TWO, C, OTTAVA, C), voice(C, C)], "0:1:60 1:1:72 2:1:72 3:1:60"),
        ([voice(SIX_AGAINST_TWO, C, D), voice(E)], "0:2/3:60 2/3:2/3:62 2:2/3:64"),
        ([voice(meter(1, 4), OTTAVA, chord(60, inside=TIED_ON)), voice(chord(60, inside=TIED_BACK))], "0:2:72"),
        ([voice(C, TO_DRUMS, D)], "0:1:60"),
        ([voice(TWO, C, D), voice("<RepeatMeasure/>")], "0:1:60 1:1:62 2:1:60 3:1:62"),
        ([voice(meter(1, 4), C), voice(D), TWO_BARS, voice(), voice(E)], "0:1:60 1:1:62 2:1:60 3:1:62 4:1:64"),
        ([voice(TWO), '<Measure len="4/4"><multiMeasureRest>2</multiMeasureRest></Measure>', "", voice(C)], "4:1:60"),
        ([voice(chord(60, extra=SMALL, inside="<play>0</play>"), chord(62, extra=SMALL))], "1:1:62"),
    ],
)  # fmt: skip
def test_notes(measures, notes):
    assert heard(musescore(measures)) == notes


IN_TRIPLET = "<Tuplet>7</Tuplet>"


@pytest.mark.parametrize(
    ("measures", "notes"),
    [
        ([TWO + C, D + "<tick>960</tick>" + E], "0:1:60 2:1:62 2:1:64"),
        ([tuplet(3, 2, ' id="7"') + chord(60, extra=IN_TRIPLET) + D], "0:2/3:60 2/3:1:62"),
        ([chord(60, inside='<Tie id="3"/>') + chord(60, inside='<endSpanner id="3"/>')], "0:2:60"),
        ([chord(60, inside='<Glissando id="3"/>') + chord(60, inside='<endSpanner id="3"/>')], "0:1:60 1:1:60"),
        ([f'<Ottava id="4"><subtype>8vb</subtype></Ottava>{C}<endSpanner id="4"/>{C}'], "0:1:48 1:1:60"),
        ([chord(60, value="half", extra='<duration z="1" n="4"/>') + D], "0:1:60 1:1:62"),
    ],
)
def test_version_2(measures, notes):
    assert heard(musescore(measures, version="2.06")) == notes


@pytest.mark.parametrize(
    ("second", "notes", "strokes"),
    [
        ('<Staff id="2"/>', 2, 0),
        ('<Staff id="2"><linkedTo>1</linkedTo></Staff>', 1, 0),
        ("<Staff><linkedTo>A_B</linkedTo></Staff>", 1, 0),
        ('<Staff id="2"><StaffType group="tablature"/></Staff>', 1, 0),
        ('<Staff id="2"><StaffType group="percussion"/></Staff>', 1, 1),
    ],
)
def test_a_second_staff(second, notes, strokes):
    parts = f'<Part><Staff id="1"><eid>A_B</eid></Staff>{second}</Part>'
    piece = stilo.read(musescore([voice(C)], [voice(C)], parts=parts))
    assert (len(piece), len(piece.drum_onsets)) == (notes, strokes)


def test_spelling_bars_tempo_and_instrument():
    instrument = "<Instrument><longName>I</longName><instrumentId>wind.reed.oboe</instrumentId></Instrument>"
    upbeat = f'<Measure len="1/4"><irregular>1</irregular>{voice("<Tempo><tempo>1.5</tempo></Tempo>", C)}</Measure>'
    data = musescore([upbeat, voice(chord(61, inside="<tpc>9</tpc>"))], parts=f"<Part><Staff/>{instrument}</Part>")
    assert stilo.notes(data)[["name", "bar"]].to_numpy().tolist() == [["C4", 0], ["Db4", 1]]
    assert (stilo.read(data).tempos, stilo.read(data).parts[0].instruments) == (((0, 90),), ("oboe",))


def test_an_archive_gives_its_score_and_not_its_style_or_parts(tmp_path, run):
    names = ("score_style.mss", "Excerpts/Oboe/Oboe.mscx", "Song.mscx")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        listed = "".join(f'<rootfile full-path="{name}"/>' for name in names)
        archive.writestr("META-INF/container.xml", f"<container><rootfiles>{listed}</rootfiles></container>")
        for name, event in zip(names, (E, D, C), strict=True):
            archive.writestr(name, musescore([voice(event)], version="4.20"))
    assert heard(buffer.getvalue()) == "0:1:60"
    (tmp_path / "song.MSCZ").write_bytes(buffer.getvalue())
    assert stilo.features(tmp_path, "frederico").duration.tolist() == [4]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (musescore([voice(C)], version="1.14"), "versions 2 to 4 are read, and this is 1.14"),
        (musescore([voice(chord(60, value="fifth"))]), "bar 1: 'fifth' is no length"),
        (musescore([voice("<Cluster><durationType>half</durationType></Cluster>")]), "<Cluster> takes time"),
        (musescore([voice(tuplet(0, 2))]), "impossible ratio"),
        (musescore([voice(C)], parts="<Part/>"), "0 staves, but there is music for 1"),
    ],
)
def test_faults(data, message):
    with pytest.raises(stilo.ReadError, match=message):
        stilo.read(data)


def test_agreement_is_measured_with_ties_joined(tmp_path):
    (score := tmp_path / "a.mscx").write_bytes(musescore([voice(chord(60, value="half"), D)]))
    rows = ["quarterbeats\tduration\tmidi\ttied", "0\t1/4\t60\t1", "1\t1/4\t60\t-1", "2\t1/4\t63\t"]
    (table := tmp_path / "a.tsv").write_text("\n".join(rows))
    assert check_musescore.agreement((score, table, False)) == 0.5
