import pytest

import stilo


def chant(body):
    return stilo.notes(f"name: Chant;\n%%\n{body}".encode())


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("(c4) A(d)men(jk) (::)", "D3 C4 D4"),
        ("(f3) A(h) (z0::c3) men(h)", "F3 C4"),
        ("(c4) A(ixi)men(i) a(i)(ixi,i)", "Bb3 Bb3 B3 Bb3 B3"),
        ("(cb4) A(i) men(iyi)", "Bb3 B3"),
        ("(c4) A(gvFE'd~) men(gsss/hvv) (j+)", "G3 F3 E3 D3 G3 G3 G3 A3 A3"),
        ("(c4) <v>(a)</v>A(g[alt:abc]h|vihi) % (d)", "G3 A3"),
        ("(c4) A(f@[gh]f) b([[g]]h/[2]g)", "F3 G3 A3 F3 G3 A3 G3"),
        ("(c4) A(f<nlba>g</nlba>z+[nocustos])", "F3 G3"),
        ("(c4) A(ixi)% on\nb(i%(no)\n) c(i)", "Bb3 Bb3 B3"),
        ("(c4) A(fr8 ir6 f#?f)", "F#3 Bb3 F#3"),
    ],
)
def test_pitches(body, names):
    assert " ".join(chant(body).name) == names


def test_a_mora_dot_doubles_a_note():
    assert chant("(c4) A(d.e)men(fe..)").duration.tolist() == [2, 1, 2, 2]
    assert chant("(c4) A(gf_[oh:h].)").duration.tolist() == [1, 2]


def test_notes_in_braces_sound_with_the_next():
    assert chant("(c4) A(f{h}g)").onset.tolist() == [0, 1, 1]


@pytest.mark.parametrize("header", ["nabc-lines: 2;\n%%\n", "%%%%\nmode: 1;\nnabc-lines: 2;\n%%\n"])
def test_a_chant_without_a_name_and_with_two_lines_of_neumes(header):
    assert stilo.notes(f"{header}(c4) A(f|ta|cl|g|vi|pe)".encode()).name.tolist() == ["F3", "G3"]


@pytest.mark.parametrize(
    ("body", "message"), [("A(d)", "line 3: a note comes before any clef"), ("(c4)\nA(d", "line 4: a parenthesis")]
)
def test_faults(body, message):
    with pytest.raises(stilo.ReadError, match=message):
        chant(body)
