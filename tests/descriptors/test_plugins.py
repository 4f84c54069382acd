"""A user's own features: in a notebook, from a file, and from an installed package."""

import csv
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from scores import humdrum, line

import stilo
from stilo.descriptors.declaration import DECLARED

LEAPS = Path(__file__).parents[2] / "docs" / "leaps.py"
SKIPS = """
import stilo
from limits_of_mine import step

@stilo.feature("Share of the top line's moves that are more than a step.", unit="share")
def skips(analysis):
    return (abs(analysis.melody.intervals) > step()).mean()
"""
WORKERS = stilo.Batch(jobs=2, cache=False)


@pytest.fixture
def skips(tmp_path, monkeypatch):
    """A plug-in with a helper beside it, which no worker can import."""
    (tmp_path / "limits_of_mine.py").write_text("import functools\n@functools.cache\ndef step(): return 2\n")
    (tmp_path / "features.py").write_text(SKIPS)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield tmp_path / "features.py"
    sys.modules.pop("limits_of_mine", None)


def python(*arguments, folder, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_manuals_example():
    stilo.load_plugin(LEAPS)
    table = stilo.features([line("4c 4a 4g 4f 4e"), line("4c")], "mine")
    assert list(table) == ["path", "wide_leaps", "error"]
    np.testing.assert_equal(table.wide_leaps.tolist(), [0.25, np.nan])
    assert stilo.feature_list("plugins").unit.tolist() == ["share"]
    assert [len(stilo.feature_list(name)) for name in ("frederico", "portable", "all")] == [64, 1345, 1410]


def test_a_notebooks_feature_reaches_the_workers_and_follows_its_globals(tunes, tmp_path):
    cells = f"""
import os, stilo
WIDE = 3
@stilo.feature(("leaps", "share", "Leaps."), ("process", "", "Where."))
def both(analysis):
    return (abs(analysis.melody.intervals) >= WIDE).mean(), os.getpid()
for WIDE in (3, 1):
    table = stilo.features([{str(tunes)!r}] * 2, "mine", batch=stilo.Batch(jobs=2))
    print(table.leaps.iloc[-1], os.getpid() in set(table.process))
"""
    assert python("-c", cells, folder=tmp_path).stdout.split() == ["0.0", "False", "1.0", "False"]


def test_an_installed_package_needs_no_option_and_a_broken_one_costs_only_itself(tunes, tmp_path):
    site = tmp_path / "site-packages"
    (record := site / "leaps-1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: leaps\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[stilo.features]\nleaps = leaps\nbroken = not_there\n")
    (site / "leaps.py").write_bytes(LEAPS.read_bytes())
    command = "-m", "stilo", "features", tunes, tunes, "--set", "mine", "--format", "csv", "--jobs", 2, "--no-cache"
    done = python(*command, folder=tmp_path, PYTHONPATH=str(site))
    assert [row["wide_leaps"] != "" for row in csv.DictReader(done.stdout.splitlines())] == [True] * 32
    assert done.stderr.count("without the features of not_there") == 1


def test_a_file_and_its_helper_reach_the_workers(skips, tunes):
    stilo.load_plugin(skips)
    (skips.parent / "limits_of_mine.py").unlink()
    table = stilo.features([tunes / "smooth"] * 4, "skips", batch=WORKERS)
    assert table.skips.tolist() == [0] * 32


@pytest.mark.parametrize("imported_late", [False, True])
def test_the_cache_serves_a_feature_until_it_or_its_helper_changes(skips, tunes, imported_late):
    counted = SKIPS.replace("    return", "    print('measured', file=__import__('sys').stderr)\n    return")
    if imported_late:
        counted = counted.replace("from limits_of_mine import step\n", "").replace(
            "    return", "    from limits_of_mine import step\n    return"
        )
    skips.write_text(counted)

    def measured():
        command = "features", tunes / "smooth" / "smooth0.krn", "--plugin", skips, "--set", "mine", "--format", "json"
        done = python("-B", "-m", "stilo", *command, folder=tunes)
        return json.loads(done.stdout)[0]["skips"], "measured" in done.stderr

    assert [measured(), measured()] == [(0, True), (0, False)]
    (skips.parent / "limits_of_mine.py").write_text("def step(): return 0\n")
    assert measured() == (1, True)
    skips.write_text(counted.replace("> step", "< step"))
    assert measured() == (0, True)


def test_the_laboratory_takes_it_beside_the_default_set(run, skips, tunes):
    def rows(command):
        status, out, err = run(command, tunes, "--target", "style", "--plugin", skips, "--format", "json")
        assert status == 0, err
        return json.loads(out)

    ranked = {row["feature"]: row for row in rows("rank")}
    assert (len(ranked), ranked["skips"]["info_gain"]) == (65, 1)
    assert ranked["skips"]["description"].startswith("Share of the top line's moves")
    assert [row["features"] for row in rows("featurometre") if row["subset"] == "mine"] == [1]


@pytest.mark.parametrize("learner", ["ensemble", "c45"])
def test_a_model_learns_and_explains_it_and_names_it_when_it_is_absent(run, skips, tunes, tmp_path, learner):
    model, piece = tmp_path / "m.stilo", tunes / "jumpy" / "jumpy0.krn"
    assert (
        run("train", tunes, "--target", "style", "--set", "mine", "--learner", learner, "--plugin", skips, "-o", model)[
            0
        ]
        == 0
    )
    status, out, err = run("explain", piece, "--model", model, "--plugin", skips, "--format", "json")
    assert (status, err, json.loads(out)["label"]) == (0, "", "jumpy")
    assert json.loads(out)["reasons"][0]["sentence"].startswith("Share of the top line's moves that are more than a")
    assert stilo.report(tunes, tmp_path / "r.html", model=model, batch=WORKERS)["style"].tolist()[7:9] == [
        "jumpy",
        "smooth",
    ]

    skips.write_text(SKIPS.replace("> step", "< step"))
    assert "skips has changed" in run("classify", piece, "--model", model, "--plugin", skips)[2]
    del DECLARED["skips"]
    for command in (["classify", piece], ["evaluate", tunes / "manifest.csv", "--target", "style"]):
        status, _, err = run(*command, "--model", model)
        assert status == 2 and "skips" in err and "--plugin" in err
    assert "skips" not in DECLARED
    assert stilo.describe(model)["plugins"] == ["skips"]


def test_a_feature_of_windows(examples):
    @stilo.feature("The mean key of the lowest notes.", windows=True)
    def floor(windows):
        lowest = windows.performance.lowest
        return windows.mean_and_sd(lowest, windows.performance.piece.midi[lowest])[0]

    table = stilo.windows(examples / "bach-prelude.mid", stilo.Windowing("mine,low_keys_mean"))
    assert table.floor.tolist() == table.low_keys_mean.tolist() and len(table) > 5
    assert "floor" not in stilo.features([line("4c 4d")])


@pytest.mark.parametrize(
    ("compute", "cause"),
    [
        (lambda a: 1 / (len(a.melody) - 2), r"the feature odd failed: test_plugins.py, line \d+: ZeroDivisionError"),
        (lambda a: a.melody.midi, "the feature odd gave 2 values, where 1"),
        (lambda a: "high" if len(a.melody) == 2 else 0, "the feature odd failed: .*'high'"),
    ],
)
def test_a_fault_in_a_feature_costs_one_piece_and_is_named(compute, cause):
    stilo.feature(("odd", "", "Odd."))(compute)
    errors = stilo.features([humdrum("4c|4d"), humdrum("4c")], "odd").error
    assert errors.isna().tolist() == [False, True]
    assert errors[:1].str.contains(cause).all()


@pytest.mark.parametrize("value", [None, np.inf, np.nan])
def test_what_is_no_number_is_missing(value):
    stilo.feature(("odd", "", "Odd."))(lambda _: value)
    table = stilo.features([line("4c")], "odd")
    assert table.odd.isna().all() and table.error.isna().all()


@pytest.mark.parametrize("name", ["upbeat", "Upbeat", "syncop_max", "path", "portable", "a,b"])
def test_a_name_that_is_taken_is_refused(name):
    with pytest.raises(stilo.UsageError, match=r"is taken|with words"):
        stilo.feature((name, "", "Mine."))(lambda _: 0)


def test_mistakes_in_a_plugin_are_pointed_out(run, tmp_path, tunes):
    for code, cause in (
        ("import stilo\n\n@stilo.feature\ndef bare(a): ...", "line 3: give a feature one sentence"),
        ("def broken(:", "SyntaxError"),
        ("import not_there", "line 1: ModuleNotFoundError"),
    ):
        (tmp_path / "p.py").write_text(code)
        status, _, err = run("features", tunes, "--plugin", tmp_path / "p.py")
        assert status == 2 and cause in err
    assert "no such plug-in" in run("features", tunes, "--plugin", tmp_path / "absent.py")[2]


def test_what_cannot_travel_is_named(tunes):
    lock = threading.Lock()
    stilo.feature(("odd", "", "Odd."))(lambda _: lock.locked())
    with pytest.raises(stilo.UsageError, match="the feature odd uses what cannot be cached"):
        stilo.features(tunes, "odd")
