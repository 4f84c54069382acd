# ruff: noqa: RUF001
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scores import kern, midi

import stilo
from stilo.analysis import Analysis
from stilo.descriptors import words
from stilo.descriptors.declaration import DECLARED
from stilo.descriptors.extraction import compute
from stilo.piece import Syllable

DECLARATION = next(declaration for declaration in DECLARED.values() if declaration.compute is words.words)


def measured(piece):
    return dict(zip(DECLARATION.features, compute(DECLARATION, Analysis(piece)).tolist(), strict=True))


def set_to(texts, *, notes=None, start=0, step=1, off=0):
    """One line of quarter notes, with a text under every `step` of them from `start` on."""
    piece = stilo.read(midi([(at, 1, 60 + at % 5) for at in range(notes or len(texts) * step)]))
    ticks = ((start + step * index + off) * piece.resolution for index in range(len(texts)))
    return replace(piece, lyrics=tuple(Syllable(int(t), 0, 1, s, False) for t, s in zip(ticks, texts, strict=True)))


def sung(text):
    return measured(set_to(text.split()))


def missing(values):
    return np.isnan(list(values.values())).all()


VERSES = [
    ("latin", "Sicut cervus desiderat ad fontes aquarum, ita desiderat anima mea ad te, Deus"),
    ("latin", "AVE VERVM CORPVS natum de Maria Uirgine, uere paſſum, jmmolatum in cruce pro homine"),
    ("italian", "Lascia ch'io pianga mia cruda sorte, e che sospiri la libertà"),
    ("french", "Au clair de la lune, mon ami Pierrot, prête-moi ta plume pour écrire un mot"),
    ("french", "Mille regretz de vous habandonner et d'eslonger vostre fache amoureuse"),
    ("german", "Sah ein Knab ein Röslein stehn, Röslein auf der Heiden, war so jung und morgenschön"),
    ("english", "Flow my teares, fall from your springs, exilde for euer let mee mourne"),
    ("iberian", "De los álamos vengo, madre, de ver cómo los menea el aire"),
    ("west_slavic", "Wlazł kotek na płotek i mruga, ładna to piosenka niedługa"),
    ("dutch", "Wilhelmus van Nassouwe ben ik van Duitsen bloed, den vaderland getrouwe blijf ik tot in den dood"),
    ("russian", "Я помню чудное мгновенье, передо мной явилась ты"),
    ("russian", "Я помню чудное мгновенье, передо мной явилась ты".encode("cp1251").decode("cp1252")),
    ("other", "Du gamla, du fria, du fjällhöga nord, du tysta, du glädjerika sköna, jag hälsar dig"),
    ("other", "さくら さくら やよいの そらは みわたす かぎり"),
]


@pytest.mark.parametrize(("language", "text"), VERSES)
def test_the_language(language, text):
    values = sung(text)
    assert values[f"sung_in_{language}"] > 0.8
    assert sum(value for name, value in values.items() if name.startswith("sung_in")) == pytest.approx(1)


def test_lost_hyphens_and_lost_spaces_change_neither_language_nor_text():
    text = "Et in-car-na-tus est de Spi-ri-tu Sanc-to ex Ma-ri-a vir-gi-ne"
    forms = re.split("[ -]", text), text.replace("-", "").split(), re.sub("[ -]", "", text).split()
    for values in (measured(set_to(form)) for form in forms):
        assert (values["sung_in_latin"], values["text_credo"]) == (1, 1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kyrie", "Kyrie, Kyrie eleyson, eleyson. Christe eleyson"),
        ("gloria", "Qui tollis peccata mundi, miserere nobis, suscipe deprecationem nostram"),
        ("credo", "Patrem omnipotentem, factorem celi et terre"),
        ("sanctus", "Pleni sunt coeli et terra gloria tua. Osanna in excelsis"),
        ("agnus", "Agnus Dei, qui tollis peccata mundi, miserere nobis"),
        ("requiem", "Requiem æternam dona eis Domine"),
        ("magnificat", "Deposuit potentes de sede et exaltavit humiles"),
        ("doxology", "Sicut erat in principio et nunc et semper"),
    ],
)
def test_the_fixed_texts(name, text):
    values = sung(text)
    assert values[f"text_{name}"] > 0.9
    assert (values["text_ordinary"] > 0.9) == (name not in ("requiem", "magnificat", "doxology"))


def test_a_motet_is_not_a_mass():
    assert sung(VERSES[0][1])["text_ordinary"] < 0.1


def test_sacred_words_and_words_of_love():
    hymn, song = sung("Nun danket alle Gott, lobt den Herren"), sung("Amor mi fa morire, bella donna, per un bacio")
    assert hymn["words_sacred"] > 20 > 1 > hymn["words_love"]
    assert song["words_love"] > 20 > 1 > song["words_sacred"]


def test_an_incipit_tells_the_text_but_not_the_setting():
    values = measured(set_to(["Ky", "ri", "e"], notes=80))
    assert (values["text_kyrie"], values["sung_in_latin"]) == (1, 1)
    assert np.isnan([values["notes_per_syllable"], values["singing_parts"]]).all()


@pytest.mark.parametrize(
    "text",
    [
        "C Am F G7 C Em Dm G/B C F#m Bb C",
        "I IV V I vi ii V/V V I PAC",
        "6 6/4 5 7 #6 4 3 6",
        "p i m a m i p i m a",
        "do re mi fa sol la si do",
        "cre scen do poco a poco dim. rit.",
        "Sonata in three movements",
        "Allegro con brio",
        "Maple Leaf Rag, sequenced by Ann Other",
        "Copy right Ann Other",
        "Tenor",
    ],
)
def test_what_is_not_sung_gives_nothing(text):
    assert missing(sung(text))


def test_words_between_the_notes_or_in_one_place_give_nothing():
    remark = ["the", "left", "hand", "takes", "the", "tune"]
    assert missing(measured(set_to(remark, off=0.5)))
    assert missing(measured(set_to(remark, notes=80, start=40)))
    assert missing(measured(kern("4c|4d")))


def test_a_credit_after_the_words_is_left_out():
    values = sung("Ky ri e e le i son " * 8 + "this file was sequenced with love by Mary")
    assert (values["text_kyrie"], values["words_love"]) == (1, 0)


def test_melismas_and_repeated_words():
    plain, florid = sung(VERSES[5][1]), measured(set_to(["Al", "le", "lu", "ia"] * 6, step=4))
    assert (plain["notes_per_syllable"], plain["melismas"]) == (1, 0)
    assert (florid["notes_per_syllable"], florid["melismas"]) == (4, 1)
    assert plain["words_repeated"] < 0.1 < 0.7 < florid["words_repeated_at_once"]


def test_voices_verses_and_a_prelude():
    one, two = "Praise God from whom all bless ings flow", "Praise him all crea tures here be low"
    lines = [f"4C,4c,{a},4e,{a},{b}" for a, b in zip(one.split(), two.split(), strict=True)]
    head = "**kern,**kern,**text,**kern,**text,**text|" + "4C,4r,.,4r,.,.|" * 2
    values = measured(kern(head + "|".join(lines)))
    assert [values[name] for name in ("singing_parts", "verses", "syllables_together")] == [2, 2, 1]
    assert values["nobody_sings"] == pytest.approx(0.2)


def test_the_words_of_a_part_that_is_gone_are_not_sung():
    piece = set_to(VERSES[0][1].split())
    assert missing(measured(replace(piece, lyrics=tuple(s._replace(part=3) for s in piece.lyrics))))


@given(st.lists(st.text(min_size=1, max_size=8) | st.sampled_from(VERSES[0][1].split()), min_size=1, max_size=40))
def test_any_text_gives_finite_or_missing_values(texts):
    assert not np.isinf(list(measured(set_to(texts)).values())).any()
