"""Keep files of a new format version, with their answers: `python -m tests.stored.store`.

A folder that exists is left alone. It stands for what users have on their disks, so it must never be made again.
"""

import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import stilo
from stilo.analysis.turns import KINDS, Turns, turns
from stilo.model import storage
from stilo.model.ensemble import Network
from stilo.model.familiarity import OtherMusic
from stilo.model.vocabulary import Vocabulary
from stilo.retrieval import index
from stilo.tables import FORMATS
from tests.scores import tune

HERE = Path(__file__).parent
EXAMPLES = sorted((HERE.parents[1] / "examples").iterdir())
MODELS, INDEXES, TABLES = (
    HERE / name for name in (f"model-{storage.FORMAT_VERSION}", f"index-{index.FORMAT_VERSION}", "table-1")
)
MOVES = {"smooth": (-1, 1), "jumpy": (-4, -3, 3, 4), "mixed": (-2, -1, 2, 5)}


def model_answers(path):
    model = stilo.load(path)
    results = [stilo.classify(piece, model) for piece in [*(tune(moves, 99) for moves in MOVES.values()), *EXAMPLES]]
    answers = {
        "labels": model.labels_by_target,
        "features": len(model.features),
        "probabilities": [{target: result[target].probabilities for target in model.targets} for result in results],
        "doubts": [result.doubt for result in results],
    }
    if not model.windowing:
        why = stilo.explain(tune(MOVES["smooth"], 99), model, against="jumpy")
        answers |= {"weights": why.categories, "nearest": why.similar[0].title}
    return answers


def index_answers(path):
    tables = (stilo.similar(piece, path).assign(in_common=lambda rows: rows.in_common != "") for piece in EXAMPLES)
    return [table[["path", "distance", "shared_passages", "in_common"]].to_dict("records") for table in tables]


def write_answers(answers, folder):
    (folder / "answers.json").write_text(json.dumps(answers) + "\n")


def with_built_in_parts(model):
    """The turns of one smooth tune speak for `mixed` a little, and nothing counts as other music."""
    keys = Turns.unpacked(turns(stilo.Analysis(stilo.read(tune(MOVES["smooth"], 100))))).key
    levels, usual = np.ones((len(keys), 1), np.int8), np.zeros((len(KINDS), 1))
    vocabulary = Vocabulary(keys, model.labels[0] == "mixed", levels, np.float32([0.001]), usual)
    never = Network((np.zeros((len(model.features), 1), np.float16),), (np.float32([-1]),))
    familiarity = replace(model.familiarity, other_music=OtherMusic(model.exemplars.scaler, never))
    return replace(model, vocabulary=vocabulary, familiarity=familiarity)


def store_models(folder):
    """Between them they have every kind of part that a model file can name."""
    with tempfile.TemporaryDirectory() as scratch:
        lines = ["path,style,motion"]
        for style, moves in MOVES.items():
            for seed in range(6):
                Path(scratch, f"{style}{seed}.krn").write_bytes(tune(moves, seed))
                lines.append(f"{style}{seed}.krn,{style},{'step' if style == 'smooth' else 'leap'}")
        (data := Path(scratch, "manifest.csv")).write_text("\n".join(lines))
        for learner in ("svm-gaussian", "svm-multiclass", "bayes-net:parents=2", "c45", "two-stage"):
            model = stilo.train(data, "style", learner=learner, first_stage="leaps=jumpy+mixed")
            model.save(folder / f"{learner.partition(':')[0]}.stilo")
        both = stilo.train(data, ["style", "motion"], learner="ensemble:networks=1", feature_set="frederico")
        both.save(folder / "ensemble.stilo")
        with_built_in_parts(stilo.train(data, "style", learner="c45")).save(folder / "built-in-parts.stilo")
        stilo.train(data, "style", learner="ensemble:networks=1", feature_set="frederico", ficta=False).save(
            folder / "resemblance.stilo"
        )
        stilo.train(data, "style", learner="naive-bayes", windows=True).save(folder / "windows.stilo")
    write_answers({path.name: model_answers(path) for path in sorted(folder.iterdir())}, folder)


def store_index(folder):
    stilo.index(EXAMPLES, path := folder / "music.index")
    with index.opened(path) as stored:
        for name in stored.contents():  # The folder of whoever made it is of no use to anyone else.
            neutral = f"/scores/{Path(name).name}".encode()
            stored.connection.execute(
                "UPDATE pieces SET name = ?1, file = ?1 WHERE name = ?2", (neutral, name.encode())
            )
        stored.connection.commit()
        stored.connection.execute("VACUUM")
    write_answers(index_answers(path), folder)


def store_tables(folder):
    """The CSV files have every feature there is, so that no name can go unnoticed."""
    manifest = HERE / "examples.csv"
    commands = [["features", "--set", "frederico", "-o", folder / f"frederico.{ending}"] for ending in FORMATS]
    commands += [["features", "-o", folder / "all.csv"]]
    commands += [["windows", "--set", "rich", "--step", "20", "-o", folder / "windows.csv"]]
    for command in commands:
        subprocess.run([sys.executable, "-m", "stilo", *command, manifest.name], cwd=HERE, check=True)


if __name__ == "__main__":
    for folder, store in ((MODELS, store_models), (INDEXES, store_index), (TABLES, store_tables)):
        if not folder.exists():
            folder.mkdir()
            store(folder)
