import pytest

import stilo
from tools.forces import Forces, forces, scoring

NOBODY = Forces(*[0] * len(Forces._fields))


@pytest.mark.parametrize(
    ("named", "genre", "label"),
    [
        ({"keyboard": 2}, "sonata", "keyboard"),
        ({"plucked": 1}, "lied", "guitar or lute"),
        ({"voice": 1}, "chant", "one voice"),
        ({"voice": 1, "keyboard": 1}, "lied", "voice and keyboard"),
        ({"voice": 4, "keyboard": 1}, "mass", "choir"),
        ({"voice": 1, "strings": 4}, "opera", "voices and orchestra"),
        ({"section": 4}, "quartet", "chamber"),
        ({"strings": 5, "woodwind": 4}, "", "orchestra"),
        ({"strings": 1}, "suite", "solo instrument"),
        ({"woodwind": 4}, "mass", ""),
        ({"voice": 4}, "dance", ""),
        ({"keyboard": 9}, "symphony", ""),
        ({"unnamed": 0.5, "strings": 1}, "duo-sonata", ""),
    ],
)
def test_the_scoring_follows_the_instruments_unless_they_only_stand_in(named, genre, label):
    assert scoring(NOBODY._replace(**named), genre, "sequenced") == label


def test_a_part_with_words_is_a_voice_whatever_plays_it():
    named = forces(stilo.read(b"X:1\nK:C\nV:1 name=Oboe\nCDE FGAB|\nw:Ky-ri-e e-le-i-son\n"))
    assert named == NOBODY._replace(voice=1)
