import random
from importlib import resources

import numpy as np
import pytest
from scores import line, measured, midi

import stilo
from stilo.model.predictor import blocks


def test_it_is_small_and_knows_who_it_should():
    genres, periods, composers = stilo.load().labels
    assert len(resources.files("stilo").joinpath("builtin.stilo").read_bytes()) < 15e6
    assert (len(genres), len(periods)) == (26, 6)
    assert {"Handel", "Mendelssohn", "Debussy", "other"} <= set(composers)


def test_the_examples(examples):
    chant, prelude = (stilo.classify(examples / name) for name in ("victimae-paschali.krn", "bach-prelude.mid"))
    assert (chant.genre, chant.period, chant.composer, chant.unfamiliar) == ("chant", "medieval", "other", False)
    assert (prelude.genre, prelude.period, prelude.composer) == ("prelude", "baroque", "Bach")
    assert sum(prelude["genre"].probabilities.values()) == pytest.approx(1)


_RANDOM = random.Random(0)


@pytest.mark.parametrize(
    "source",
    [
        line("4c 4e 4g"),
        midi([(n / 2, 0.5, 60 + (0, 2, 4, 5, 7, 9, 11, 12, 11, 9, 7, 5, 4, 2)[n % 14]) for n in range(112)]),
        midi([(n / 4, 0.25, 30 + n) for n in range(60)]),
        midi([(_RANDOM.uniform(0, 100), _RANDOM.uniform(0.1, 2), _RANDOM.randint(30, 100)) for _ in range(400)]),
        midi([(n / 2, 0.1, (36, 42, 38, 42)[n % 4], {"channel": 9}) for n in range(64)]),
    ],
    ids=["a few notes", "a scale", "a chromatic scale", "random notes", "a drum loop"],
)
def test_what_is_not_a_piece_is_unfamiliar(source):
    assert stilo.classify(source).unfamiliar


def test_pop_jazz_and_game_music_are_unfamiliar(shared):
    assert stilo.classify(shared / "unfamiliar").unfamiliar.mean() >= 0.85


def test_the_weights_of_an_explanation_add_up_to_the_models_margin(examples):
    model, path = stilo.load(), examples / "chopin-prelude.musicxml"
    why = stilo.explain(path, target="period")
    values = measured(path)
    scores = model.predictor.scores(np.array([[values[name] for name in model.features], model.exemplars.usual]))
    periods = dict(zip(model.labels[1], (scores[0] - scores[1])[blocks(list(map(len, model.labels)))[1]], strict=True))
    margin = (periods[why.label] - periods[why.runner_up]) * model.calibration.sharpness[1]
    assert sum(why.categories.values()) == pytest.approx(margin, abs=0.05)
    assert why.reasons
    assert all(reason.value == pytest.approx(values[reason.feature.name], nan_ok=True) for reason in why.reasons)
    assert len(why.similar) == 5
