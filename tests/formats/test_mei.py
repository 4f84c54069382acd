import pytest
from scores import heard

import stilo


def mei(*layers, staff="", marks="", inside=""):
    """A measure for each layer's content."""
    measures = "".join(
        f'<measure><staff n="1"><layer>{layer}</layer></staff>{marks * (n == 0)}</measure>'
        for n, layer in enumerate(layers)
    )
    staves = f'<staffGrp><staffDef n="1" {staff}>{inside}</staffDef></staffGrp>'
    definition = f'<scoreDef meter.count="2" meter.unit="4">{staves}</scoreDef>'
    body = f"<music><body><mdiv><score>{definition}<section>{measures}</section></score></mdiv></body></music>"
    return f'<mei xmlns="http://www.music-encoding.org/ns/mei">{body}</mei>'.encode()


def note(letter, more="", value=4):
    return f'<note pname="{letter}" oct="4" dur="{value}" {more}/>'


A, B = note("c", 'xml:id="a"'), note("c", 'xml:id="b"')
C, D, F = note("c"), note("d"), note("f")
TRIPLET = 'num="3" numbase="2"'


def meters(function, *counts):
    signs = "".join(f'<meterSig count="{count}" unit="4"/>' for count in counts)
    return f'<meterSigGrp func="{function}">{signs}</meterSigGrp>'


def twice(data, tag):
    """With the element, and then a copy of it that has no key signature."""
    start, end = data.index(b"<" + tag), data.rindex(b"</" + tag + b">") + len(tag) + 3
    return data[:end] + data[start:end].replace(b"keysig", b"label") + data[end:]


@pytest.mark.parametrize(
    ("data", "notes"),
    [
        (
            mei('<chord dur="4" dots="1"><note pname="c" oct="4"/><note pname="e"/></chord>' + note("d", value=8)),
            "0:3/2:60 0:3/2:64 3/2:1/2:62",
        ),
        (
            mei(note("f") + note("f", 'accid="n"') + note("f"), note("f"), staff='keysig="1s"'),
            "0:1:66 1:1:65 2:1:65 3:1:66",
        ),
        (mei(note("f", 'accid="s" tie="i"'), note("f", 'tie="t"') + note("f")), "0:2:66 2:1:65"),
        (mei(A, B, marks='<tie startid="#a" endid="#b"/>'), "0:2:60"),
        (mei(f'<tuplet num="3" numbase="2">{note("c")}{note("d", value=2)}</tuplet>'), "0:2/3:60 2/3:4/3:62"),
        (
            mei(A + B + note("d"), marks='<tupletSpan startid="#a" endid="#b" num="2" numbase="3"/>'),
            "0:3/2:60 3/2:3/2:60 3:1:62",
        ),
        (mei(note("d", 'grace="acc"') + note("e", 'cue="true"') + note("c")), "1:1:60"),
        (mei("<mRest/>", '<multiRest num="2"/>', note("c")), "6:1:60"),
        (mei(note("c") + "<beatRpt/>", "<mRpt/>"), "0:1:60 1:1:60 2:1:60 3:1:60"),
        (mei(f"<fTrem>{note('c', value=2)}{note('e', value=2)}</fTrem>"), "0:1:60 1:1:64"),
        (mei(f"<app><rdg>{note('d')}</rdg><lem>{note('c')}</lem></app><del>{note('e')}</del>"), "0:1:60"),
        (mei(A + '<note copyof="#a" pname="d"/>'), "0:1:60 1:1:62"),
        (mei(note("c"), staff='trans.semi="-2" trans.diat="-1"'), "0:1:58"),
        (mei(A + B, marks='<octave staff="1" dis="8" dis.place="above" startid="#a" endid="#a"/>'), "0:1:72 1:1:60"),
        (mei(A + B + A + B, marks='<tie startid="#a" endid="#b"/>'), "0:2:60 2:1:60 3:1:60"),
        (twice(mei(A + B, marks='<tie startid="#a" endid="#b"/>'), b"measure"), "0:2:60 2:2:60"),
        (mei(note("c", 'xml:id="1 st"')), "0:1:60"),
        (mei(D + C, C + C, marks='<tie staff="1" tstamp="2" tstamp2="1m+1"/>'), "0:1:62 1:2:60 3:1:60"),
        (
            mei(C + C + D, marks=f'<tupletSpan tstamp="1" tstamp2="0m+1.667" {TRIPLET}/>'),
            "0:2/3:60 2/3:2/3:60 4/3:1:62",
        ),
        (mei(A + C + C + D, marks=f'<tupletSpan startid="#a" {TRIPLET}/>'), "0:2/3:60 2/3:2/3:60 4/3:2/3:60 2:1:62"),
        (
            mei(C + note("d", value=8) + F, marks=f'<tupletSpan tstamp="1" dur="4" {TRIPLET}/>'),
            "0:2/3:60 2/3:1/3:62 1:1:65",
        ),
        (
            mei("".join(note("c", f'tuplet="{m}1"') for m in "immmt"), D),
            "0:4/5:60 4/5:4/5:60 8/5:4/5:60 12/5:4/5:60 16/5:4/5:60 4:1:62",
        ),
        (mei(C + "<dot/>" + D), "0:3/2:60 3/2:1:62"),
        (mei(F + note("b"), staff='key.sig.mixed="b4f f5s"'), "0:1:66 1:1:70"),
        (mei("<mRest/>", C, inside='<supplied><meterSig count="2*3" unit="8"/></supplied>'), "3:1:60"),
        (mei(C + note("c", 'grace="acc" tie="i"') + note("c", 'tie="t"')), "0:1:60 1:1:60"),
        (mei(C + D + F, marks='<octave tstamp="1" dur="2" dis="8" dis.place="below"/>'), "0:1:48 1:1:50 2:1:65"),
        (mei(C, marks='<octave tstamp="1" dur="4" dis="8" layer="2"/>'), "0:1:60"),
        (mei(f'<app><lem>{D}</lem><rdg>{A}</rdg></app><note copyof="#a"/>'), "0:1:62 1:1:60"),
        (mei("<note/>", staff='lines="1"'), ""),
        (mei(note("c", TRIPLET) + D), "0:2/3:60 2/3:1:62"),
        (mei(f'<beam cue="true">{D}</beam>{C}'), "1:1:60"),
        (mei(C).replace(b"</layer>", f'</layer><layer cue="true">{D}</layer>'.encode()), "0:1:60"),
        (mei(f"<ossia><oLayer>{D}</oLayer></ossia>{C}<annot>{D}</annot>"), "0:1:60"),
        (mei(note("c", value=2), '<note pname="d"/>', staff='dur.default="8" oct.default="3"'), "0:2:60 2:1/2:50"),
        (mei(f"<space/>{note('c', value=8)}"), "3/2:1/2:60"),
        (mei(f'{note("c", value=8)}<beatRpt beatdef="0.5"/>'), "0:1/2:60 1/2:1/2:60"),
        (mei(C + "<rest/>", D + "<rest/>", "<mRpt2/>", "<mSpace/>", F), "0:1:60 2:1:62 4:1:60 6:1:62 8:1:65"),
        (mei(C + "<rest/>", D + "<rest/>", "<mRpt2/>", F), "0:1:60 2:1:62 4:1:60 6:1:62 8:1:65"),
        (mei("<mRest/>", C, inside=meters("interchanging", 3, 6)), "3:1:60"),
        (mei("<mRest/>", C, inside=meters("mixed", 3, 2)), "5:1:60"),
        (mei("<mRest/>", "<mRest/>", "<mRest/>", C, inside=meters("alternating", 3, 1)), "7:1:60"),
        (mei(F).replace(b"<layer>", b'<staffDef n="1" keysig="1s"/><layer>'), "0:1:66"),
        (twice(mei(F, staff='keysig="1s"'), b"mdiv"), "0:1:66 1:1:65"),
        (twice(mei(C), b"body"), "0:1:60 1:1:60"),
        (mei(note("f", 'accid="s"') + "<barLine/>" + F), "0:1:66 1:1:65"),
        (mei(C + '<clef shape="G" line="2"/>' + D, staff='clef.shape="perc"'), "1:1:62"),
        (mei('<note loc="2" dur="4"/><note pnum="61"/>', staff='clef.shape="F" clef.line="4"'), "0:1:47 1:1:61"),
        (
            mei('<tabGrp dur="2"><note tab.course="2" tab.fret="3"/></tabGrp>', staff='notationtype="tab.lute.french"'),
            "0:2:65",
        ),
        (
            mei(note("c", 'tie="i"'), note("c", 'tie="t"'))
            .replace(b"<measure>", b"<ending><measure>")
            .replace(b"</measure>", b"</measure></ending>"),
            "0:1:60 1:1:60",
        ),
    ],
)
def test_notes(data, notes):
    assert heard(data) == notes


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (note("c", value="brevis"), "no note value of common notation"),
        ('<beam xml:id="a"><beam copyof="#a"/></beam>', "a copy of itself"),
        ('<note copyof="#nowhere"/>', "not in the file"),
        ('<cluster dur="4"/>', "<cluster> takes time, and is not known"),
        ('<note dur="4" tab.course="9" tab.fret="0"/>', "no tuning for course 9"),
    ],
)
def test_faults(layer, message):
    with pytest.raises(stilo.ReadError, match=message):
        stilo.read(mei(layer))


@pytest.mark.parametrize(
    ("mark", "seconds"),
    [
        ('tstamp="2" midi.bpm="30"', [0, 0.5, 2.5]),
        ('startid="#b" midi.mspb="2000000"', [0, 0.5, 2.5]),
        ('tstamp="1" mm="60" mm.unit="4" mm.dots="0"', [0, 1, 2]),
        ('tstamp="1" mm="40" mm.unit="4" mm.dots="1"', [0, 1, 2]),
    ],
)
def test_a_tempo_holds_from_where_it_stands(mark, seconds):
    assert stilo.notes(mei(A + B, C, marks=f"<tempo {mark}/>")).seconds.tolist() == seconds


def test_a_rest_of_several_bars_counts_as_so_many():
    assert stilo.notes(mei('<multiRest num="3"/>', C)).bar.tolist() == [4]


def two_staves(upper, lower, marks="", meter=""):
    """The second bar has a C."""
    second = f'<staff n="2"><layer>{lower}</layer></staff>{marks}'
    return mei(upper, C, marks=second).replace(b"</staffGrp>", f'<staffDef n="2" {meter}/></staffGrp>'.encode())


def test_a_tuplet_may_cross_to_another_staff():
    space = '<space dur="4"/>'
    data = two_staves(A + C + space, space * 2 + B, f'<tupletSpan startid="#a" endid="#b" {TRIPLET}/>')
    assert heard(data) == "0:2/3:60 2/3:2/3:60 4/3:2/3:60 2:1:60"


def test_an_octave_line_is_on_the_staff_of_its_first_note():
    data = two_staves(D + D, A + B, '<octave startid="#a" endid="#b" dis="8" dis.place="below"/>')
    assert heard(data) == "0:1:48 0:1:62 1:1:48 1:1:62 2:1:60"


def test_staves_in_different_meters_meet_at_the_barline():
    data = two_staves(D + D, note("f", 'dots="1"') * 2, meter='meter.count="6" meter.unit="8"')
    assert heard(data) == "0:1:62 0:1:65 1:1:62 1:1:65 2:1:60"
