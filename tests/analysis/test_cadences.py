import pytest
from openings import fuer_elise, in_meter, mozart_theme, voice
from scores import midi

import stilo
from stilo.analysis import Analysis


def test_a_period_has_a_half_cadence_and_a_full_close():
    cadences = stilo.cadences(mozart_theme())
    assert cadences[["bar", "type", "key", "phrase_bars"]].to_numpy().tolist() == [
        [4, "HC", "A major", 4],
        [8, "PAC", "A major", 4],
    ]
    assert cadences.onset.iloc[-1] == 22.5


def test_a_sonatina_closes_its_first_part_in_the_dominant(examples):
    cadences = stilo.cadences(examples / "clementi-sonatina.krn")
    assert cadences[cadences.type == "PAC"][["bar", "key"]].to_numpy().tolist()[-1] == [15, "G major"]


def test_a_bar_closes_at_most_one_phrase():
    closes = voice("C3+E4+C5 G2+D4+B4 C3+E4+C5:2 r:4 " * 32, unit=0.25)
    assert Analysis(stilo.read(in_meter(4, 4, closes))).phrase_bars.min() >= 1


SUSPENDED = "A4:2 D5:2 C#5 D5:4"


@pytest.mark.parametrize(
    ("voices", "kind", "final"),
    [
        ((SUSPENDED, "F4:3 E4:2 D4:4"), "clausula vera", 2),
        (("A4:2 D5:2 C#5:1/2 B4:1/2 D5:4", "F4:3 E4:2 D4:4"), "clausula vera", 2),
        ((SUSPENDED, "F4:3 E4:2 D4:4", "D3:3 A3:2 D3:4"), "authentic", 2),
        ((SUSPENDED, "F4:3 E4:2 D4:4", "D3:3 A3:2 Bb3:4"), "evaded", 2),
        (("C5:2 E5:2 D5 E5:4", "A4:2 G4 F4:2 E4:4"), "phrygian", 4),
        (("A4:9", "C#4:3 D4:2 C#4:4", "A2:3 D3:2 A2:4"), "plagal", 9),
    ],
)
def test_the_cadences_that_voices_make(voices, kind, final):
    analysis = Analysis(stilo.read(midi(*map(voice, voices))))
    found = analysis.clausulae
    assert (found.type.tolist(), found.final.tolist()) == ([kind], [final])
    assert analysis.slices.onset[found.slice].tolist() == [5 * analysis.score.resolution]


def test_a_sixth_that_opens_in_passing_is_no_cadence():
    assert not len(Analysis(stilo.read(midi(voice("A4 B4 C5 D5 E5:2"), voice("F4 D4 C4 B3 C4:2")))).clausulae.slice)


def test_renaissance_polyphony_has_a_mode_and_its_own_cadences(shared):
    mass = next((shared / "corpus" / "mass").glob("josquin*kyrie*"))
    key, cadences = stilo.inspect(mass)["key"], stilo.cadences(mass)
    assert key.endswith("ian")
    assert set(stilo.harmony(mass).key) == {key}
    assert set(cadences.type) <= {"authentic", "clausula vera", "phrygian", "evaded", "plagal"}
    assert cadences.key.iloc[-1] == key.split()[0]


def test_the_moonlight_sonata_closes_in_the_keys_of_its_first_page(shared):
    cadences = stilo.cadences(shared / "corpus" / "sonata" / "beethoven-op27-2-1.krn")
    assert cadences[["bar", "key"]].to_numpy().tolist()[:4] == [
        [5, "C# minor"],
        [9, "E major"],
        [15, "B minor"],
        [23, "F# minor"],
    ]


def test_rests_before_an_upbeat_do_not_lengthen_the_first_phrase():
    assert stilo.cadences(fuer_elise())[["type", "phrase_bars"]].to_numpy().tolist() == [["PAC", 8]]
