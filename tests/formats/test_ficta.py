"""An editor's accidentals sound, and can be taken back."""

import pytest
from scores import humdrum, musescore, musicxml, voice

import stilo
from tests.formats.test_mei import mei

KERN_KEY = b"!!!RDF**kern: i = editorial accidental\n"


def xml_note(step, alter, accidental=""):
    pitch = f"<pitch><step>{step}</step><alter>{alter}</alter><octave>4</octave></pitch>"
    return f"<note>{pitch}<duration>1</duration>{accidental}</note>"


def xml(mark):
    sharp, natural = (f"<accidental {mark}>{name}</accidental>" for name in ("sharp", "natural"))
    notes = xml_note("F", 1, sharp) + xml_note("B", 0, natural) + xml_note("C", 1, "<accidental>sharp</accidental>")
    return musicxml([f"<attributes><key><fifths>-1</fifths></key></attributes>{notes}"])


def in_mei(form):
    notes = zip("fbc", (form.format("s"), form.format("n"), '<accid accid="s"/>'), strict=True)
    return mei("".join(f'<note pname="{p}" oct="4" dur="4">{sign}</note>' for p, sign in notes), staff='keysig="1f"')


def in_musescore(bracket):
    chords = (
        f"<Chord><durationType>quarter</durationType><Note><Accidental><bracket>{mark}</bracket></Accidental>"
        f"<pitch>{key}</pitch><tpc>{tpc}</tpc></Note></Chord>"
        for key, tpc, mark in ((66, 20, bracket), (71, 19, bracket), (61, 21, 0))
    )
    return musescore([voice("<KeySig><accidental>-1</accidental></KeySig>", *chords)])


EDITED = {
    "kern": humdrum("*k[b-]|4f#i|4bni|4c#") + KERN_KEY,
    "musicxml": xml('editorial="yes"'),
    "musicxml in brackets": xml('bracket="yes"'),
    "mei": in_mei('<accid accid="{}" func="edit"/>'),
    "mei supplied": in_mei('<supplied><accid accid="{}"/></supplied>'),
    "musescore": in_musescore(2),
}
REMINDED = {
    "kern without the record": humdrum("*k[b-]|4f#i|4bni|4c#"),
    "musicxml": xml('cautionary="yes" parentheses="yes"'),
    "mei": in_mei('<accid accid="{}" func="caution"/>'),
    "musescore": in_musescore(1),
}


@pytest.mark.parametrize("name", EDITED)
def test_without_ficta_a_note_follows_the_key_signature(name):
    piece = stilo.read(EDITED[name])
    assert (piece.midi.tolist(), piece.ficta.tolist()) == ([66, 71, 61], [1, 1, 0])
    source = piece.without_ficta()
    assert (source.midi.tolist(), source.fifths.tolist(), source.ficta) == ([65, 70, 61], [-1, -2, 7], None)


@pytest.mark.parametrize("name", REMINDED)
def test_a_reminder_is_no_ficta(name):
    assert stilo.read(REMINDED[name]).without_ficta().midi.tolist() == [66, 71, 61]


def test_each_voice_has_its_own_signature():
    piece = stilo.read(humdrum("*k[b-],*k[]|4B-i,4b-i") + KERN_KEY)
    assert piece.without_ficta().midi.tolist() == [58, 71]


def test_a_tied_note_is_taken_back_whole():
    piece = stilo.read(humdrum("[2f#i|2f#]|2g") + KERN_KEY).without_ficta()
    assert (piece.midi.tolist(), (piece.duration // piece.resolution).tolist()) == ([65, 67], [4, 2])


def test_features_and_a_model_can_leave_it_out(tunes, tmp_path):
    plain = (tunes / "smooth" / "smooth0.krn").read_bytes()
    (edited := tmp_path / "edited.krn").write_bytes(plain.replace(b"f\n", b"f#i\n") + KERN_KEY)
    source, heard, unheard = (
        stilo.features(piece, "melody", ficta=ficta).drop(columns="path")
        for piece, ficta in ((plain, True), (edited, True), (edited, False))
    )
    assert (source.equals(heard), source.equals(unheard)) == (False, True)
    stilo.train(tunes, "style", learner="forest", ficta=False).save(model := tmp_path / "model.stilo")
    assert stilo.classify(edited, model)["style"] == stilo.classify(plain, model)["style"]
