"""Arguments and options that mean the same in every command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from stilo.extensions import FORMAT_NAMES


class FormatName(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


class SearchKind(StrEnum):
    grid = "grid"
    auto = "auto"


_TARGETS = ("genre", "period", "composer", "scoring")


def answer(*names: str, nested: bool = False) -> Any:
    meaning = "genre (the default), period, composer or scoring; or a target of your model."
    meaning += " Several, as in period/composer, give folders within folders." * nested
    return Option(*names, metavar="TARGET", help=meaning, autocompletion=lambda: _TARGETS)


File = Annotated[str, Argument(metavar="FILE", help=f"A {FORMAT_NAMES} file.")]
_PATHS = Argument(metavar="PATH", help="Files, folders, zip archives or manifests.")
Paths = Annotated[list[str], _PATHS]
OptionalPaths = Annotated[list[str] | None, _PATHS]
Data = Annotated[str, Argument(metavar="DATA", help="A manifest, a folder with a subfolder per label, or a table.")]

Format = Annotated[
    FormatName | None,
    Option("--format", case_sensitive=False, help="How to write the results. The default is a table for people."),
]
OutputFile = Annotated[
    Path | None,
    Option(
        "--output", "-o", help="Write to this .csv, .tsv, .json, .parquet, .arff, .xml or .txt file.", dir_okay=False
    ),
]
Jobs = Annotated[int | None, Option(min=1, metavar="N", help="Cores to use. The default is all.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the feature cache.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Do the work on the Dask scheduler at this address.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The seed of everything random.")]

ModelFile = Annotated[str | None, Option("--model", metavar="MODEL", help="A model file. The default is builtin.")]
NoRecognition = Annotated[
    bool, Option("--no-recognition", help="Judge every piece by its style, even one that Stilo knows by name.")
]
Answer = Annotated[str | None, answer("--target")]
FEATURE_SETS, WINDOW_SETS = ("frederico", "portable", "stated", "early", "plugins", "all"), ("buzzanca", "rich")
_CHOICES = "Categories, names and patterns do too, with commas between, and a minus excludes: portable,-scoring."
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE.py", help="Run this file of your own features. Repeatable.")
]
WindowSet = Annotated[
    str,
    Option(
        "--set",
        metavar="SET",
        help=f"The features: buzzanca (the study's 11) or rich. {_CHOICES}",
        autocompletion=lambda: WINDOW_SETS,
    ),
]
FeatureSet = Annotated[
    str | None,
    Option(
        "--set",
        metavar="SET",
        help="The features: frederico (the study's 64), portable (Stilo's own), stated (parts, tempo and words), "
        "early (for music before 1600), plugins (yours) or all. "
        f"{_CHOICES} For a table also columns, which is all its numbers.",
        autocompletion=lambda: FEATURE_SETS,
    ),
]
Ficta = Annotated[bool, Option("--ficta/--no-ficta", help="Whether to hear the accidentals that an editor has added.")]
ListFeatures = Annotated[bool, Option("--list", help="Describe the features instead.")]
TARGET = "The column with the labels; for a folder, what to call them."
Target = Annotated[str, Option(metavar="COLUMN", help=TARGET)]
LEARNERS = (
    "ensemble", "svm-poly", "svm-gaussian", "svm-multiclass", "bayes-net", "c45", "forest", "naive-bayes",
    "least-distance", "two-stage",
)  # fmt: skip
_LEARNER = Option(
    "--learner",
    metavar="LEARNER",
    help=f"One of {', '.join(LEARNERS)}. Settings follow a colon, as in svm-poly:degree=3,scaling=standard.",
    autocompletion=lambda: LEARNERS,
)
Learner = Annotated[str, _LEARNER]
Learners = Annotated[list[str], _LEARNER]
GROUPS = "periods (the study's), a table with the columns label and group, or dance=waltz+mazurka,song=lied"
Search = Annotated[
    SearchKind | None,
    Option(help="Choose the learner's settings on the training data: from the study's grid, or automatically."),
]
Group = Annotated[
    str | None,
    Option(
        metavar="COLUMN", help="The column whose values stay on one side: work by default, none, or block for windows."
    ),
]
Folds = Annotated[int, Option(min=2, metavar="N", help="Folds of the cross-validation.")]
Repeats = Annotated[int, Option(min=1, metavar="N", help="How often to repeat the cross-validation, on new folds.")]

Windows = Annotated[
    bool, Option("--windows", help="Learn from short windows. --set is then rich (the default) or buzzanca.")
]
Length = Annotated[float | None, Option(min=0.1, metavar="SECONDS", help="Seconds in a window. The default is 5.")]
Step = Annotated[
    float | None,
    Option(min=0.01, metavar="SECONDS", help="Seconds between windows. The default is the study's 36 a minute."),
]
Phrases = Annotated[bool, Option("--phrases", help="Cut the windows where the melody breathes.")]
Track = Annotated[
    int | None, Option(min=1, metavar="N", help="Take only this MIDI track, or part of a score, counted from 1.")
]
AllNotes = Annotated[bool, Option("--all-notes", help="Take the 11 features from all notes, not from the top line.")]

Plot = Annotated[Path | None, Option(dir_okay=False, help="Also draw the result, as .svg, .png or .pdf.")]
