import json

import pytest

from stilo.analysis import harmony, voices
from stilo.transcription import barring, beats
from tests.descriptors.pins import PINS, pieces, values


def moved(name):
    column, now = list(pieces()).index(name), values(pieces()[name])
    pinned = {feature: row[column] for feature, row in json.loads(PINS.read_text()).items()}
    assert list(now) == list(pinned), "a feature is new or gone: run make pins"
    return [feature for feature in now if now[feature] != pytest.approx(pinned[feature], abs=1e-5)]


@pytest.mark.parametrize("name", pieces())
def test_no_value_moves_unseen(name):
    assert moved(name) == [], "if the analysis is meant to change, run make pins and commit what it writes"


@pytest.mark.parametrize(
    ("module", "constant", "factor", "name"),
    [
        (beats, "_BEAT_BONUS", -20, "performed quickly"),
        (barring, "_BARS", 2, "sequenced without a meter"),
        (harmony, "_BY_FOOTING", -20, "score in kern"),
        (voices, "_LENIENCY", -5, "score"),
    ],
)
def test_the_pins_notice_each_step(monkeypatch, module, constant, factor, name):
    monkeypatch.setattr(module, constant, factor * getattr(module, constant))
    assert len(moved(name)) > 20
