import csv
import json
import subprocess
import sys

import pytest
from scores import humdrum


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_classify_does_the_rest_of_a_batch_after_a_bad_file(run, examples, tmp_path):
    (bad := tmp_path / "bad.krn").write_text("**kern\t**kern\n4c\n")
    status, out, _ = run("classify", bad, examples, "--format", "csv")
    first, *rest = rows(out)
    assert status == 1
    assert ",".join(first) == (
        "path,genre,genre_p,period,period_p,composer,composer_p,scoring,scoring_p,genre_likely,recognised,known,"
        "unfamiliar,error"
    )
    assert first["error"] == f"{bad}: line 2: 1 fields where 2 spines are open"
    assert len(rest) == 4
    assert all(
        0 < float(row["genre_p"]) <= 1 and row["unfamiliar"] in ("true", "false") and not row["error"] for row in rest
    )


def test_people_are_told_unfamiliar_and_programs_get_the_best_guess(run, tmp_path):
    (path := tmp_path / "\x1b[31mfew.krn").write_bytes(humdrum("4c|4d"))
    table = run("classify", path)[1]
    assert "unfamiliar" in table and "too few notes" in table and "%" not in table and "\x1b" not in table
    (row,) = json.loads(run("classify", path, "--format", "json")[1])
    assert row["unfamiliar"] is True and row["genre"]


def test_notes(run, tmp_path):
    (path := tmp_path / "a.krn").write_bytes(humdrum("*M2/4|*MM60|=1|12c|6B#|4e-"))
    assert run("notes", path, "--format", "csv")[1].splitlines() == [
        "onset,duration,midi,name,part,bar,beat,seconds,velocity",
        "0,1/3,60,C4,1,1,1,0,",
        "1/3,2/3,60,B#3,1,1,1.3333,0.3333,",
        "1,1,63,Eb4,1,1,2,1,",
    ]


def test_inspect_harmony_and_explain(run, examples):
    path = examples / "chopin-prelude.musicxml"
    summary = json.loads(run("inspect", path, "--format", "json")[1])
    assert [summary[key] for key in ("key", "written_key", "meter", "tempo")] == ["A major", "3 sharps", "3/4", 76]
    assert "A major" in run("inspect", path)[1]
    assert (
        rows(run("harmony", path, "--format", "csv")[1])[0].items()
        >= {"onset": "0", "root_pc": "4", "numeral": "V7"}.items()
    )
    assert "rather than fugue" in run("explain", path, "--against", "fugue")[1]


def test_targets_and_labels_may_be_typed_in_any_case(run, examples, tmp_path):
    piece = examples / "bach-prelude.mid"
    assert "rather than Handel" in run("explain", piece, "--target", "Composer", "--against", "handel")[1]
    assert "baroque" in run("timeline", piece, "--target", "PERIOD")[1]
    assert "baroque" in run("sort", piece, "--by", "Period", "-o", tmp_path)[1]


def test_sort_counts_what_it_did(run, examples, tmp_path):
    (copy := tmp_path / "copy.mid").write_bytes((piece := examples / "bach-prelude.mid").read_bytes())
    command = "sort", piece, copy, "-o", tmp_path / "out"
    counts = "Copied: 1. Same as another file: 1. Recognised: 2. Judged by style: 0."
    assert run(*command)[1].split()[2:] == f"{tmp_path}/out/prelude/ 1 {counts}".split()
    again = run(*command, "--no-recognition")[1]
    assert again.endswith("Already there: 2.\nTo sort the same files another way, name another folder.\n")


def test_features(run, examples):
    listed = rows(run("features", "--list", "--set", "frederico", "--format", "csv")[1])
    table = json.loads(run("features", examples, "--set", "frederico", "--format", "json")[1])
    assert list(table[0]) == ["path", *(row["name"] for row in listed), "error"]


def test_train_then_classify_and_evaluate(run, tunes, tmp_path):
    manifest, model = tunes / "manifest.csv", tmp_path / "m.stilo"
    assert run("train", manifest, "--target", "style", "-o", model)[0] == 0
    table = rows(run("classify", tunes / "jumpy", "--model", model, "--format", "csv")[1])
    assert {row["style"] for row in table} == {"jumpy"}
    record = json.loads(run("evaluate", manifest, "--target", "style", "--folds", 2, "--format", "json")[1])
    assert [record[key] for key in ("n", "accuracy", "baseline", "labels")] == [16, 1, 0.5, ["jumpy", "smooth"]]
    assert "trained on 16 of these pieces" in run("evaluate", manifest, "--target", "style", "--model", model)[1]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("features", 2, "--list"),
        ("features --list --set frederic", 2, "did you mean 'frederico'"),
        ("evaluate manifest.csv --target stile", 2, "did you mean 'style'"),
        ("classify smooth -o out.doc", 2, "no table format"),
        ("classify smooth -o nowhere/out.csv", 2, "no folder"),
        ("classify manifest.csv -o manifest.csv", 2, "also an input"),
        ("classify smooth --model manifest.csv", 1, "not a Stilo model"),
        ("train smooth --target style -o m.stilo", 2, "give each label a subfolder"),
        ("sort smooth --by stile -o sorted", 2, "choose from: genre, period, composer"),
        ("evaluate . --target style --model builtin --learner c45", 2, "either a trained model"),
        ("notes missing.krn", 1, "missing.krn: No such file"),
    ],
)
def test_mistakes_get_a_message(run, tunes, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tunes)
    found, out, err = run(*arguments.split())
    assert (found, out) == (status, "")
    assert message in err


def test_classifying_imports_neither_pandas_nor_scikit_learn(examples):
    code = "import sys, stilo; stilo.classify(sys.argv[1]); print({'pandas', 'sklearn', 'scipy'} & set(sys.modules))"
    result = subprocess.run(
        [sys.executable, "-c", code, examples / "bach-prelude.mid"], capture_output=True, text=True, check=True
    )
    assert result.stdout == "set()\n"


def test_beats_cadences_and_romantext(run, examples, tmp_path):
    path, analysis = examples / "clementi-sonatina.krn", tmp_path / "clementi.rntxt"
    assert [row["beat"] for row in rows(run("beats", path, "--format", "csv")[1])[:3]] == ["1", "2", "1"]
    assert rows(run("cadences", path, "--format", "csv")[1])[-1].items() >= {"type": "PAC", "key": "G major"}.items()
    assert run("harmony", path, "--romantext", analysis)[0] == 0
    assert "Time Signature: 2/2\nm1 C: I\n" in analysis.read_text()


@pytest.mark.parametrize("command", ["notes", "beats", "harmony", "cadences"])
def test_a_listing_is_replaced_unless_someone_has_annotated_it(run, examples, tmp_path, command):
    arguments = command, examples / "clementi-sonatina.krn", "-o", (table := tmp_path / "listing.csv")
    assert [run(*arguments)[0] for _ in range(2)] == [0, 0]
    table.write_text(annotated := table.read_text().replace("\n", ",remark\n"))
    assert run(*arguments)[0] == 2
    assert table.read_text() == annotated
