"""What a change to a file may change, and what damage may not do."""

import contextlib
import io
import zipfile
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scores import chord, heard, humdrum, midi, musescore, musicxml, note, triples, voice

import stilo
from stilo import limits
from tools.fuzz import mutate, use

MELODY = st.lists(st.tuples(st.sampled_from("CDEFGAB"), st.integers(1, 6)), min_size=1, max_size=12)
NOTES = st.lists(
    st.tuples(st.integers(0, 40), st.integers(1, 8), st.integers(20, 100)),
    min_size=1,
    max_size=20,
    unique_by=lambda n: n[2],
)


@given(NOTES, st.sampled_from([1, 24, 960]), st.integers(-12, 12))
def test_transposing_and_rescaling_the_ticks(notes, ticks, shift):
    moved = stilo.read(midi([(onset, length, key + shift) for onset, length, key in notes], ticks=ticks))
    assert sorted((onset, length, key - shift) for onset, length, key in triples(moved)) == sorted(notes)


@given(st.lists(MELODY, min_size=2, max_size=4), st.randoms())
def test_reordering_parts(parts, random):
    written = [["".join(note(*each) for each in part)] for part in parts]
    assert heard(musicxml(*written)) == heard(musicxml(*random.sample(written, len(written))))


@given(MELODY)
def test_splitting_notes_with_ties(melody):
    def marks(length):
        return [(index > 0, index < length - 1) for index in range(length)]

    xml = "".join(
        note(step, 1, '<tie type="stop"/>' * a + '<tie type="start"/>' * b) for step, n in melody for a, b in marks(n)
    )
    kern = "|".join(f"4{step.lower()}{('', '[', ']', '_')[2 * a + b]}" for step, n in melody for a, b in marks(n))
    abc = "X:1\nL:1/4\nK:C\n" + " ".join("-".join(step * n) for step, n in melody)
    whole = heard(musicxml(["".join(note(*each) for each in melody)]))
    assert heard(musicxml([xml])) == heard(humdrum(kern)) == heard(abc.encode()) == whole


SEEDS = {
    "a.krn": humdrum("*M3/4,*M3/4|=1,=1|*^,*|4C,2G,[4e 4g|4D,.,4e]|*v,*v,*|4E,8f|.,8g|=2,=2|2.C,2.c"),
    "a.musicxml": musicxml(
        ["<attributes><divisions>2</divisions></attributes>" + note("C") + note("D", 3), note("E", 4)]
    ),
    "a.mscx": musescore([voice(chord(60, 64), chord(62, extra="<dots>1</dots>")), voice(chord(65, value="half"))]),
    "a.mid": midi([(n, 1, 60 + n) for n in range(8)]),
    "a.abc": b"X:1\nM:6/8\nL:1/8\nK:Gm\nV:1\n(3ABc [CE]2 d>e|f-f z4|]\n",
    "a.gabc": b"name: A;\n%%\n(c4) A(ixi.)men(gvFE) (::)",
    "a.mei": b'<mei><body><mdiv><score><measure><staff><layer>\n<tuplet num="3">\n<note pname="c" oct="4" dur="8"/>\n'
    b"</tuplet>\n</layer></staff></measure></score></mdiv></body></mei>",
}


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=60)
@given(random=st.randoms(use_true_random=False))
def test_a_mutated_file_gives_a_result_or_our_own_error(name, random):
    assert len(stilo.read(SEEDS[name]))
    with contextlib.suppress(stilo.ReadError):
        use(mutate(SEEDS[name], random), name)


def test_one_tiny_tuplet_in_a_vast_rest_does_not_blow_up_a_grid():
    piece = stilo.read(humdrum("*M4/4|9973c|1%40000r|9973d"))
    assert triples(piece)[1][0] == 160_000 + Fraction(4, 9973)
    assert stilo.features(piece).error.isna().all()


def _bomb():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", b" " * 20_000)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("limit", "data", "message"),
    [
        ("BYTES", _bomb(), "5 unpacked bytes"),
        ("COMPACT_BYTES", SEEDS["a.krn"], "5 bytes"),
        ("NOTES", SEEDS["a.mid"], "5 notes"),
        ("QUARTERS", SEEDS["a.krn"], "5 quarter notes"),
        ("PARTS", humdrum("4c,4c,4c,4c,4c,4c"), "5 spines"),
        ("NOTES", b"<a>" * 300, "depth"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_past_a_limit_there_is_a_refusal(monkeypatch, limit, data, message):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(stilo.ReadError, match=message):
        stilo.read(data)
