import random
from dataclasses import replace
from importlib import resources

import numpy as np
import pandas as pd
import pytest
from scores import line, measured, midi

import stilo
from stilo.analysis.turns import turns
from stilo.model.answers import DOUBTFUL_BELOW, Answer
from stilo.model.predictor import blocks


def test_it_is_small_and_knows_who_it_should():
    genres, periods, composers, scorings = stilo.load().labels
    assert (
        sum(
            len(resources.files("stilo").joinpath(n).read_bytes())
            for n in ("builtin.stilo", "repertoire.npz", "background.npz")
        )
        < 40e6
    )
    assert (len(genres), len(periods), len(scorings)) == (41, 6, 9)
    assert {"Handel", "Mendelssohn", "Debussy", "other"} <= set(composers)
    assert "not-classical" not in genres


def test_the_examples_by_style(examples):
    chant, prelude = (
        stilo.classify(examples / n, recognise=False) for n in ("victimae-paschali.krn", "bach-prelude.mid")
    )
    assert [answer.label for answer in chant.answers.values()] == ["chant", "medieval", "other", "one voice"]
    assert [answer.label for answer in prelude.answers.values()] == ["prelude", "baroque", "Bach", "keyboard"]
    assert chant.composer_p > 0.9
    assert (chant.unfamiliar, prelude.recognised, prelude.row()["known"]) == (False, "", "")
    assert sum(prelude["genre"].probabilities.values()) == pytest.approx(1)


def test_a_well_known_piece_is_named_in_any_key_and_its_scoring_is_still_judged(examples):
    piece = stilo.read(examples / "chopin-prelude.musicxml")
    result = stilo.classify(replace(piece, midi=piece.midi - 2, fifths=None))
    assert result.recognised == "Chopin: Prelude in A major, op. 28 no. 7"
    assert result.row()["known"] == "genre period composer"
    assert sum(result["composer"].probabilities.values()) == pytest.approx(1)


def test_every_output_says_what_was_recognised_unless_that_is_turned_off(run, examples, tmp_path):
    piece, name, page = examples / "chopin-prelude.musicxml", "op. 28 no. 7", tmp_path / "page.html"
    for options in ((), ("--no-recognition",)):
        run("report", piece, "-o", page, *options)
        outputs = [run("classify", piece, "--format", form, *options)[1] for form in ("table", "csv", "json")]
        outputs += [run("sort", piece, "-o", tmp_path / "out", "--dry-run", "--format", "csv", *options)[1]]
        assert [name in output for output in outputs] == [not options] * 4
        assert ("<strong>Recognised:" in page.read_text()) == (not options)
    assert f"Recognised: Chopin: Prelude in A major, {name}." in run("explain", piece)[1]


def test_a_test_of_the_model_goes_by_style_as_classify_does(examples):
    files = sorted(examples.iterdir())
    tested = stilo.evaluate(pd.DataFrame({"path": map(str, files), "composer": "Bach"}), "composer", model="builtin")
    assert tested.confidence == pytest.approx(stilo.classify(files, recognise=False).composer_p, abs=1e-3)


@pytest.mark.parametrize(
    ("odds", "likely"),
    [
        ({"mass": 0.85, "motet": 0.1, "chanson": 0.05}, ("mass", 0.85)),
        ({"mass": 0.5, "motet": 0.4, "chanson": 0.1}, ("mass or motet", 0.9)),
        ({"mass": 0.4, "motet": 0.3, "chanson": 0.2, "chant": 0.1}, ("mass, motet or chanson", 0.9)),
        ({"mass": 0.3, "motet": 0.2, "chanson": 0.2, "chant": 0.15, "lied": 0.15}, ("mass", 0.3)),
        ({"mass": 0.6, "motet": 0.4}, ("mass", 0.6)),
    ],
)
def test_where_the_answer_is_unsure_it_says_what_is_sure(odds, likely):
    assert Answer("mass", odds["mass"], odds).likely == pytest.approx(likely)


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


def test_pop_jazz_and_game_music_are_mostly_unfamiliar_and_never_sorted_as_classical(shared):
    """The model has learned from none of their collections, and from no jazz solo."""
    results = stilo.classify(shared / "unfamiliar")
    assert results.unfamiliar.mean() >= 3 / 4
    assert results.unfamiliar[results.path.str.contains("50-cent|pitbull|will-smith")].all()
    assert (results.unfamiliar | (results.genre_p < DOUBTFUL_BELOW)).all()


def test_the_weights_of_an_explanation_add_up_to_the_models_margin(examples):
    model, path = stilo.load(), examples / "chopin-prelude.musicxml"
    why = stilo.explain(path, target="period")
    values = measured(path)
    scores = model.predictor.scores(np.array([[values[name] for name in model.features], model.exemplars.usual]))
    scores[0] += model.vocabulary.scores([turns(stilo.Analysis(stilo.read(path)))])[0]
    periods = dict(zip(model.labels[1], (scores[0] - scores[1])[blocks(list(map(len, model.labels)))[1]], strict=True))
    margin = (periods[why.label] - periods[why.runner_up]) * model.calibration.sharpness[1]
    assert sum(why.categories.values()) == pytest.approx(margin, abs=0.05)
    assert why.reasons
    assert sum(why.turns.values()) >= why.categories["turns of phrase"] > 0
    assert all(reason.value == pytest.approx(values[reason.feature.name], nan_ok=True) for reason in why.reasons)
    assert len(why.similar) == 5
