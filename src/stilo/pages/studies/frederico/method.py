"""The sections on the study's steps, its worked examples and its data."""

from collections.abc import Iterator

from stilo import formats
from stilo.analysis import Analysis
from stilo.descriptors import SETS
from stilo.descriptors.extraction import Extractor
from stilo.pages import geometry
from stilo.pages.studies.sections import Section, Table
from stilo.rows import Row

_CHORALE = "*M3/4|4GG 4B 4d 4g|=1|4G 4B 4d 4g|4C 4c 4e 4g|4F# 4A 4d 4dd|=2|4G 4B 4d 4b|4D 4A 4f# 4a|4E 4B 4e 4g"
_SYNCOPATION = "*M2/4|=1|8c|4d|8e|=2|16f|16g|8a|4b|=3|2cc"
_TWO_METERS = "*M4/4\t*M24/16|=1\t=1|2G\t4.b|.\t4.dd|2D\t2.a|=2\t=2|1G\t1.g"


def _example(lines: str) -> Analysis:
    spines = "\t".join(["**kern"] * (1 + lines.partition("|")[0].count("\t")))
    return Analysis(formats.parse("\n".join([spines, *lines.split("|")]).encode(), "example.krn"))


def definitions(results: Row) -> Iterator[Section]:
    steps = [
        ("21", "Define and extract the features", "stilo features DATA --set frederico"),
        ("27", "Rank the features", "stilo rank DATA --target genre"),
        (
            "31, 32",
            "Train and test, with settings chosen in an inner cross-validation",
            "stilo evaluate DATA --target genre --learner svm-poly --search grid",
        ),
        ("30, 35", "Leave out subsets of features", "stilo featurometre DATA --target genre"),
    ]
    text = "These figures chart the steps of the work and hold no data. Each step is a command."
    yield Section(
        "Figures 21, 27, 30-32, 35: the procedure", text, [Table(["Figure", "Step", "Command"], steps, labels=3)]
    )

    chorale = _example(_CHORALE)
    total, per_bar, per_change = Extractor(("acc-moeb-dist", "moeb-dist-me", "moeb-dist-chng"))(chorale)[0]
    examples = [
        ("22: Möbius distance of I IV V I V VI", "8", f"{total:g}"),
        ("22: per measure", "4", f"{per_bar:g}"),
        ("22: per change", "1.6", f"{per_change:g}"),
        (
            "25: syncopation from level 3 over level 2",
            "0.405",
            f"{Extractor(['syncop-max'])(_example(_SYNCOPATION)).item():.3f}",
        ),
        (
            "26: quarter notes in two bars of 24/16 against 4/4",
            "8",
            f"{Extractor(['duration'])(_example(_TWO_METERS)).item():g}",
        ),
    ]
    yield Section(
        "Figures 22-26: the worked examples",
        "Ours are computed from notes. The thesis adds six terms for five changes of chord, which is why it has 8 "
        "where the sum is 7. The pictures show the example's path on the strip, and its notes on the line of fifths.",
        [Table(["Figure", "Printed", "Ours"], examples)],
        drawings={"moebius": geometry.moebius(chorale), "fifths": geometry.fifths(chorale)},
    )

    rows = [(f.name, f.description) for f in SETS["frederico"].values() if f.category == "instrumentation"]
    text = "The thesis lists the first 27, and ranks Ilh and Irh without defining them."
    yield Section("Table 2: instruments", text, [Table(["Feature", "Meaning"], rows, labels=2)])

    counts = [
        [name, results["printed"]["counts"].get(name, ""), *found.values()] for name, found in results["counts"].items()
    ]
    counts.append(["total", 943, *(sum(row[column] for row in counts) for column in (2, 3, 4))])
    text = "Each repeat draws the study's count of each genre, or all that there are. Its own files are not listed."
    yield Section(
        "Table 3: pieces of each genre",
        text,
        [Table(["Genre", "Printed", "Available", "Drawn", "Works drawn"], counts)],
    )
