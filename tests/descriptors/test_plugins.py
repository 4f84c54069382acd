"""A user's own features: in a notebook, from a file, and from an installed package."""

import csv
import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scores import humdrum, line
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline

import stilo
from stilo.descriptors.declaration import DECLARED
from stilo.learning.learners import C45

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
    assert [len(stilo.feature_list(name)) for name in ("frederico", "portable", "all")] == [64, 1620, 1828]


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


def plugin(folder, head, value, files):
    """A file whose feature `k` has this value, and says when it is measured."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    body = value.replace("; ", "\n    ")
    code = f'import stilo\n{head}\n@stilo.feature("K.")\ndef k(a):\n    print("measured", flush=True)\n    {body}\n'
    (folder / "p.py").write_text(code)
    return folder / "p.py"


USUAL = """
import dataclasses, functools
with open(__file__) as file:
    NAMES = {"unison", "third", "fifth", "octave"}
@dataclasses.dataclass
class Limit:
    size: int = 1
    @functools.cached_property
    def value(self):
        return self.size * len(NAMES) // 4
"""


def test_the_cache_serves_a_feature_in_any_process_until_it_or_its_helper_changes(tmp_path, tunes):
    def measured(value, helper):
        path = plugin(tmp_path, "import h", value, {"h.py": helper})
        command = "features", tunes / "smooth" / "smooth0.krn", "--plugin", path, "--set", "k"
        printed = python("-B", "-m", "stilo", *command, folder=tunes).stdout.split()
        return printed[-1], "measured" in printed

    assert [measured("return h.Limit().value", USUAL) for _ in range(2)] == [("1", True), ("1", False)]
    assert measured("return h.Limit().value", USUAL.replace("= 1", "= 2")) == ("2", True)
    assert measured("return 3 * h.Limit().value", USUAL) == ("3", True)


@pytest.mark.parametrize(
    ("head", "value", "files", "travels"),
    [
        ("import one.sub", "return one.sub.K", {"one/sub.py": "K = {}"}, True),
        ("from two.sub import g", "return g()",
         {"two/__init__.py": "__version__ = '1'", "two/sub.py": "g = lambda: {}"}, True),
        ("import three", "return three.Limit().value",
         {"three.py": USUAL.replace("{", "{{").replace("}", "}}").replace("= 1", "= {}")}, True),
        ("import four", "import four; return four.K", {"four.py": "K = {}"}, False),
        ("from five import g", "return g()",
         {"five/__init__.py": "from . import c\ndef g():\n from .c import K\n return K", "five/c.py": "K = {}"}, False),
        ("import threading, six_\nLOCK = threading.Lock()", "return six_.K + LOCK.locked()",
         {"six_.py": "K = {}"}, False),
    ],
)  # fmt: skip
def test_however_the_code_is_laid_out_no_value_is_stale(
    tmp_path, tunes, monkeypatch, caplog, head, value, files, travels
):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for number in (1, 22):
        stilo.load_plugin(plugin(tmp_path, head, value, {name: text.format(number) for name, text in files.items()}))
        assert stilo.features([tunes, tunes], "k", batch=stilo.Batch(jobs=2)).k.tolist() == [number] * 32
    assert ("Measuring on one core" not in caplog.text) == travels


def test_two_plugins_may_each_have_a_helper_of_one_name(tmp_path):
    for number in (1, 2):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "helpers_.py").write_text(f"K = {number}")
        (folder / "p.py").write_text(
            f"import stilo, helpers_\nstilo.feature(('k{number}', '', 'K.'))(lambda a: helpers_.K)"
        )
        stilo.load_plugin(folder / "p.py")
    assert stilo.features([line("4c")], "k1,k2").iloc[0, 1:3].tolist() == [1, 2]


def test_a_file_within_a_package_may_import_from_it(tmp_path):
    (tmp_path / "seven").mkdir()
    stilo.load_plugin(plugin(tmp_path / "seven", "from . import K", "return K", {"__init__.py": "K = 7"}))
    assert stilo.features([line("4c")], "k").k.tolist() == [7]


def test_declaring_again_replaces_the_whole_group():
    stilo.feature(("p", "", "P."), ("q", "", "Q."))(lambda _: (1, 2))
    stilo.feature(("p", "", "P."), ("r", "", "R."))(functools.partial(lambda _, k: (k, 30), k=10))
    assert stilo.features([line("4c")], "mine").iloc[0, 1:-1].to_dict() == {"p": 10, "r": 30}


def test_what_a_helper_remembers_does_not_reach_the_cache(tunes):
    settings = {"width": 1}
    width = functools.cache(lambda: settings["width"])
    stilo.feature(("w", "", "W."))(lambda _: width())
    for settings["width"] in (1, 2):
        assert stilo.features(tunes / "smooth", "w").w.tolist() == [settings["width"]] * 8


def test_one_feature_cannot_spoil_another():
    stilo.feature(("size", "", "Size."))(lambda a: np.abs(a.melody.intervals, out=a.melody.intervals).mean())
    stilo.feature(("falls", "", "Falls."))(lambda a: (a.melody.intervals < 0).mean())
    assert stilo.features([line("4e 4d 4c")], "melody_turns,size,falls").falls.tolist() == [1]


def test_scikit_learns_own_workers_get_the_feature_too(tunes):
    stilo.load_plugin(LEAPS)
    paths, pipeline = sorted(tunes.glob("*/*.krn")), make_pipeline(stilo.FeatureExtractor("fifths,plugins"), C45())
    fitted = cross_validate(pipeline, paths, [p.parent.name for p in paths], cv=2, n_jobs=2, return_estimator=True)
    assert [each[-1].n_features_in_ for each in fitted["estimator"]] == [3, 3]


def test_a_table_of_a_few_features_is_no_manifest(tunes):
    stilo.load_plugin(LEAPS)
    table = stilo.features(tunes, "mine,upbeat", target="style")
    assert set(stilo.rank(table, "style").feature) == {"wide_leaps", "upbeat"}
    del DECLARED["wide_leaps"]
    assert stilo.rank(table.drop(columns="upbeat"), "style", feature_set="columns").feature.tolist() == ["wide_leaps"]
