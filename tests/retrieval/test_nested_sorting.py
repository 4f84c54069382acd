"""`sort` into folders within folders."""

from dataclasses import replace
from pathlib import Path

import pytest
from scores import tune

import stilo
from stilo.model.answers import Answer, Classification
from stilo.model.storage import for_music

ODDS = {"sure": (0.9, 0.9), "composer": (0.9, 0.3), "period": (0.3, 0.9), "strange": (0.9, 0.9), "broken": (0, 0)}
"""By the name of a file, the probabilities of its period and its composer."""


@pytest.fixture
def music(tmp_path, monkeypatch):
    """A file for each of `ODDS`, which any model takes for Bach."""

    def judged(entries, model, batch):
        for entry in entries:
            period, composer = ODDS[name := Path(entry.path).stem]
            answers = {"period": Answer("baroque", period, {}), "composer": Answer("Bach", composer, {})}
            yield Classification(entry.path, answers, "odd" * (name == "strange"), "junk" * (name == "broken"))

    monkeypatch.setattr("stilo.api.collections.classifications", judged)
    (folder := tmp_path / "music").mkdir()
    for seed, name in enumerate(ODDS):
        (folder / f"{name}.krn").write_bytes(tune((-1, 1), seed))
    return folder


def files(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("by", ["period/composer", "Period / COMPOSER", ["period", "composer"]])
def test_a_file_goes_as_deep_as_its_labels_are_sure(music, tmp_path, by):
    planned = stilo.sort(music, out := tmp_path / "out", by=by, dry_run=True)
    assert not out.exists()
    copies = stilo.sort(music, out, by=by)
    assert files(out) == {
        "baroque/Bach/sure.krn",
        "baroque/_doubtful/composer.krn",
        "_doubtful/period.krn",
        "_doubtful/strange.krn",
        "_unreadable/broken.krn",
    }
    assert copies.to.tolist() == planned.to.tolist()
    assert " ".join(copies.columns) == "path to action period period_p composer composer_p recognised known error"
    assert set(stilo.sort(music, out, by=by).action) == {"already there"}


def test_a_file_with_an_inner_labels_name_is_no_obstacle(music, tmp_path):
    (tmp_path / "out" / "baroque").mkdir(parents=True)
    (tmp_path / "out" / "baroque" / "Bach").write_text("mine")
    stilo.sort(music / "sure.krn", tmp_path / "out", by="period/composer")
    assert files(tmp_path / "out") == {"baroque/Bach", "baroque/Bach (2)/sure.krn"}


def test_an_inner_folder_may_be_a_link_but_a_link_to_the_originals_holds_no_copy(music, tmp_path):
    (outer := tmp_path / "out" / "baroque").mkdir(parents=True)
    (tmp_path / "disk").mkdir()
    (outer / "Bach").symlink_to(tmp_path / "disk")
    (outer / "originals").symlink_to(music)
    actions = [stilo.sort(music / "sure.krn", outer.parent, by="period/composer").action[0] for _ in range(2)]
    assert (actions, files(tmp_path / "disk")) == (["copied", "already there"], {"sure.krn"})


def test_a_target_may_have_a_slash_in_its_name(examples, tmp_path):
    model = for_music(None)
    model = replace(model, targets=("form/genre", *model.targets[1:]))
    piece = examples / "victimae-paschali.krn"
    assert stilo.sort(piece, tmp_path, by="form/genre", model=model)["form/genre"][0] == "chant"


def test_the_command(run, examples, tmp_path):
    status, out, _ = run("sort", examples / "victimae-paschali.krn", "--by", "period/genre", "-o", tmp_path)
    assert (status, files(tmp_path)) == (0, {"medieval/chant/victimae-paschali.krn"})
    assert "Copied: 1." in out


@pytest.mark.parametrize(
    ("by", "message"),
    [
        ("period/composr", "did you mean 'composer'"),
        ("period/", "a target is missing"),
        ("period//genre", "a target is missing"),
        ("period/Period", "names period twice"),
    ],
)
def test_a_wrong_key_is_named_before_anything_is_written(run, examples, tmp_path, by, message):
    status, _, err = run("sort", examples, "--by", by, "-o", tmp_path / "out")
    assert (status, (tmp_path / "out").exists()) == (2, False)
    assert message in " ".join(err.split())
