"""The sung words and the catalogue records, in every format that has them."""

import mido
import pytest
from scores import chord, humdrum, midi, musescore, musicxml, note, voice

import stilo


def lyric(text, syllabic, tag="lyric"):
    return f"<{tag}><syllabic>{syllabic}</syllabic><text>{text}</text></{tag}>"


def mei(layer, head=""):
    staff = f'<staff n="1"><layer>{layer}</layer></staff>'
    return f"<mei><meiHead>{head}</meiHead><music><body><mdiv><score><section><measure>{staff}</measure></section></score></mdiv></body></music></mei>".encode()  # noqa: E501


def sung_in_midi(texts, kind="lyrics"):
    return [(at, mido.MetaMessage(kind, text=text)) for at, text in enumerate(texts)]


SYLLABLES = [("A", "begin"), ("gnus", "end"), ("De", "begin"), ("i", "end")]
LINE = [(at, 1, 60) for at in range(4)]
AGNUS_DEI = {
    "kern": humdrum("**kern,**text|4c,A-|4c,-gnus|4c,De-|4c,-i"),
    "musicxml": musicxml(["".join(note("C", extra=lyric(*syllable)) for syllable in SYLLABLES)]),
    "musescore": musescore([voice(*(chord(60, extra=lyric(*syllable, "Lyrics")) for syllable in SYLLABLES))]),
    "mei": mei(
        "".join(
            f'<note pname="c"><verse><syl wordpos="{"i" if at == "begin" else "t"}">{text}</syl></verse></note>'
            for text, at in SYLLABLES
        )
    ),
    "abc": b"X:1\nL:1/4\nK:C\nCCCC|\nw:A-gnus De-i\n",
    "gabc": b"name: A;\n%%\n(c4) A(g)gnus(g) *(,) <i>De</i>(g)i[of God](g) <i>ij.</i>(::)",
    "midi": midi([*LINE, *sung_in_midi(["A", "gnus ", "De", "i\r"])]),
    "karaoke": midi(
        [(0, mido.MetaMessage("text", text="@KMIDI"))], sung_in_midi(["\\A", "gnus", " De", "i"], "text"), LINE
    ),
}


@pytest.mark.parametrize("name", AGNUS_DEI)
def test_the_words_are_the_same_in_every_format(name):
    piece = stilo.read(AGNUS_DEI[name])
    assert piece.words() == stilo.inspect(piece)["words"] == "Agnus Dei"
    assert [syllable.onset for syllable in piece.lyrics] == piece.onset.tolist()
    assert piece.parts[0].instruments == ("vox",)


def test_an_excerpt_has_its_own_words():
    assert stilo.read(AGNUS_DEI["kern"]).excerpt(2, 4).lyrics == ((0, 0, 1, "De", True), (1, 0, 1, "i", False))


def test_verses_and_parts_are_kept_apart():
    piece = stilo.read(humdrum("**kern,**text,**kern,**text,**text|4C,low,4e,1. One,2. Two|4D,.,4f,day,nights"))
    assert (piece.words(), piece.words(1)) == ("One day\nTwo nights", "low")


def test_abc_words_skip_rests_melismas_and_to_the_next_bar():
    piece = stilo.read(b'X:1\nL:1/4\nK:C\nC z {g}D E F|G A|B\nw:sch\\"o--ner * of~a |\n+:day\nw:two\n')
    assert [(s.onset, s.verse, s.text) for s in piece.lyrics] == [
        (0, 1, "sch\xf6"), (3, 1, "ner"), (5, 1, "of a"), (7, 1, "day"), (0, 2, "two"),
    ]  # fmt: skip


def test_karaoke_is_known_by_its_layout_and_other_text_events_are_not_sung():
    def read(*texts):
        return stilo.read(midi([*((at, 1, 60) for at in range(6)), *sung_in_midi(texts, "text")])).words()

    assert read("\\Sleep", " my", " child", "/Peace", " at", "tend") == "Sleep my child Peace attend"
    assert read("/T 4 2", "/R A4", "/T 8 1", "/M 4 0", "on", "off") == ""


def test_credits_and_dynamics_are_no_words():
    rag = [(at / 2, 0.5, 60 + at % 5) for at in range(200)]
    assert stilo.read(midi([*rag, *sung_in_midi(["Rag ", "by ", "Scott ", "Joplin "])])).lyrics == ()
    sonata = note("C", extra=lyric("cresc", "single")) + note("C") * 30
    assert stilo.read(musicxml([sonata], names=["Piano"])).lyrics == ()


OPUS_41 = {
    "kern": b"!!!AGN: Mazurka\n!!!OPS: Op. 41\n!!!attribution-level@Jos: 2\n" + humdrum("4c"),
    "musicxml": musicxml([note("C")]).replace(
        b"<part-list>",
        b"<work><work-number>Op. 41</work-number></work><identification><miscellaneous>"
        b'<miscellaneous-field name="Genre">Mazurka</miscellaneous-field>'
        b'<miscellaneous-field name="attribution">2</miscellaneous-field></miscellaneous></identification><part-list>',
    ),
    "musescore": musescore(
        [voice(chord(60))],
        extra="".join(
            f'<metaTag name="{name}">{value}</metaTag>'
            for name, value in (("workNumber", "Op. 41"), ("genre", "Mazurka"), ("attribution", 2))
        ),
    ),
    "mei": mei(
        "<rest/>",
        '<workList><work><identifier type="opus">Op. 41</identifier><identifier label="attribution">2</identifier>'
        "<classification><termList><term>Mazurka</term></termList></classification></work></workList>",
    ),
}


@pytest.mark.parametrize("name", OPUS_41)
def test_catalogue_records(name):
    record = stilo.inspect(OPUS_41[name])
    assert (record["genre"], record["opus"], record["attribution"]) == ("Mazurka", "Op. 41", "2")


def test_an_attributed_composer_and_the_genres_of_tunes_and_chants():
    header = stilo.read(b"!!!COA1: Josquin\n" + humdrum("4c")).header
    assert (header["composer"], header["attribution"]) == ("Josquin", "attributed: Josquin")
    assert stilo.read(b"X:1\nR:reel\nK:C\nC|").header["genre"] == "reel"
    assert stilo.read(b"office-part: Introitus;\n%%\n(c4) A(g)").header["genre"] == "Introitus"
