"""The report of `stilo reproduce buzzanca`: each table and figure of the paper, with ours beside it."""

from collections.abc import Iterator

from stilo.experiments.buzzanca import PROTOCOLS, RULES, WINDOWS
from stilo.pages import plots
from stilo.pages.studies.sections import Section, Table, percent, render
from stilo.rows import Row

_SIDES = ("Ours, the study's protocol", "Ours, disjoint blocks", "Ours, another rendition")
_RULES = dict(zip(RULES, ("Gaussian naive Bayes", "Least normalised distance (equation 2)"), strict=True))


def _means(results: Row) -> Section:
    printed, sizes = results["printed"]["means"], list(results["random"][RULES[0]]["means"])
    columns = {
        rule: [[printed.get(size) for size in sizes], *(list(results[p][rule]["means"].values()) for p in PROTOCOLS)]
        for rule in RULES
    }
    counts = [len(results["random"][RULES[0]]["subsets"][size]) for size in sizes]
    tables = [
        Table(
            ["Styles", "Subsets", "Printed", *_SIDES],
            [
                [size, count, *map(percent, figures)]
                for size, count, *figures in zip(sizes, counts, *columns[rule], strict=True)
            ],
            words,
        )
        for rule, words in _RULES.items()
    ]
    chart = plots.bars(
        [f"{size} styles" for size in sizes],
        dict(zip(("Printed", *_SIDES), columns[RULES[0]], strict=True)),
        "mean accuracy of naive Bayes",
    )
    text = "The paper prints one set of figures for both rules. It counts 20 subsets of five styles; there are 21."
    return Section("Table II: mean accuracy by number of styles", text, tables, [chart])


def _subsets(results: Row) -> Iterator[Section]:
    sides = [results[protocol][RULES[0]]["subsets"] for protocol in PROTOCOLS]
    for figure, size in enumerate(list(sides[0])[:-1], 3):
        names = [", ".join(map(str, row["styles"])) for row in sides[0][size]]
        series = {side: [row["accuracy"] for row in rows[size]] for side, rows in zip(_SIDES, sides, strict=True)}
        text = "Ours alone, with naive Bayes: only the caption of the paper's figure survives."
        if best := results["printed"]["best"].get(size):
            ours = {tuple(row["styles"]): row["accuracy"] for row in sides[0][size]}.get(tuple(best[0]))
            text += f" Its best subset was {best[0]}, at {percent(best[1])}; there we have {percent(ours)}."
        chart = plots.bars(names, series, "accuracy", colours=(plots.BLUE, plots.ORANGE, plots.GREEN))
        yield Section(f"Figure {figure}: every subset of {size} styles", text, figures=[chart])


def page(results: Row) -> str:
    count = len(results["styles"])
    printed = dict(enumerate(results["printed"]["windows"], 1))
    styles = [
        [
            number,
            row["style"],
            printed.get(number, ""),
            row["windows"],
            min(row["windows"], WINDOWS),
            row["renditions"] - 1,
        ]
        for number, row in enumerate(results["styles"], 1)
    ]
    matrices = {"Printed": results["printed"]["confusion"]} if count == len(printed) else {}
    matrices |= {
        side: results[p][RULES[0]]["subsets"][str(count)][0]["confusion"]
        for side, p in zip(_SIDES, PROTOCOLS, strict=True)
    }
    beyond = [
        [row["features"], row["learner"], percent(row["from_one"]), percent(row["from_the_others"])]
        for row in results["beyond"]
    ]
    introduction = [
        "The experiment of Buzzanca, Castellano and Fanelli. These are not the study's recordings, in which one "
        "pianist played a single line, but other performances of its seven pieces, from which the top line is taken.",
        "The study's protocol splits 100 windows of each style at random, five times, 80 to 20. Windows overlap, so "
        "the same notes fall on both sides, which flatters the result. Disjoint blocks keeps each 10-second block on "
        "one side. Another rendition tests on all other recordings of the same piece; a style that has none is only "
        "trained on.",
    ]
    header = ["Number", "Style", "Windows, printed", "Windows, ours", "Drawn", "Other renditions"]
    sections = [
        Section("Table I: the recordings", tables=[Table(header, styles, labels=2)]),
        _means(results),
        *_subsets(results),
        Section(
            "Figure 8: confusion of all styles",
            "Naive Bayes; our counts are per split. The paper's matrix is turned so that rows are true styles.",
            figures=[plots.confusions([str(number + 1) for number in range(count)], matrices)],
        ),
        Section(
            "Beyond the study: richer features, and phrases",
            "Accuracy per window on renditions left out, trained on each style's primary one, or on all its others.",
            [Table(["Features", "Learner", "From one rendition", "From all the others"], beyond, labels=2)],
        ),
    ]
    return render("Buzzanca, Castellano and Fanelli, repeated", introduction, results, sections)
