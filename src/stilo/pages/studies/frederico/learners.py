"""The sections on how the learners did."""

from collections.abc import Iterator

import numpy as np

from stilo.experiments.frederico import PROTOCOLS
from stilo.experiments.results import error_coefficients
from stilo.model.trees import Trees
from stilo.pages import diagrams, plots
from stilo.pages.studies.frederico.names import FEATURES, LEARNERS, SIDES
from stilo.pages.studies.sections import Section, Table, percent
from stilo.rows import Row


def accuracies(results: Row, level: str, title: str, text: str) -> Section:
    printed = [results["printed"][level].get(name) for name in LEARNERS]
    ours = [[(r["accuracy"], *r["accuracy_interval"]) for r in map(results[p][level].get, LEARNERS)] for p in PROTOCOLS]
    rows = [
        [words, percent(theirs), *(f"{value:.2%} ({low:.1%} to {high:.1%})" for value, low, high in found)]
        for words, theirs, *found in zip(LEARNERS.values(), printed, *ours, strict=True)
    ]
    rows.append(["Majority baseline", "", *(percent(results[p][level]["forest"]["baseline"]) for p in PROTOCOLS)])
    chart = plots.bars(list(LEARNERS.values()), dict(zip(SIDES, [printed, *ours], strict=True)), f"accuracy on {level}")
    return Section(title, text, [Table(["Learner", *SIDES], rows)], [chart])


def mix(results: Row) -> Section:
    ours = results["ungrouped"]
    tables = [
        Table(
            ["Learner", "Printed", "Ours", "Ours, reweighted", "Ours, drawn in proportion"],
            [
                [
                    LEARNERS[name],
                    *map(percent, (results["printed"][level].get(name), ours[level][name]["accuracy"])),
                    *map(percent, (ours["reweighted"][name][index], figures[index + 1])),
                ]
                for name, figures in results["in_proportion"].items()
            ],
            f"Ungrouped accuracy on {level}",
        )
        for index, level in enumerate(("genre", "period"))
    ]
    drawn = {genre: counts["drawn"] for genre, counts in results["counts"].items()}
    easy = (drawn.get("chorale", 0) + drawn.get("sonata", 0)) / sum(drawn.values())
    text = (
        f"Chorales and sonatas, which learners get right most often, were 69% of the study's files and are {easy:.0%} "
        "of our draw. Two experiments take that difference away. Reweighted counts our answers as if each genre were "
        "as common as in the study. Drawn in proportion trains and tests again, with the study's settings, on ten "
        f"smaller draws of {results['in_proportion']['forest'][0]:.0f} pieces that have the study's mix."
    )
    return Section("How much of the difference is the mix of genres?", text, tables)


def searches(results: Row) -> Iterator[Section]:
    def cell(trials: list[Row], settings: Row) -> str:
        return next(
            (f"{t['accuracy']:.2%} ± {100 * t['deviation']:.2f}" for t in trials if t["settings"] == settings), ""
        )

    tables = []
    for number, name in enumerate(("svm-poly", "svm-gaussian", "bayes-net", "forest"), 5):
        sides = [results[side]["search"][name] for side in ("printed", *PROTOCOLS)]
        tried = sorted((trial["settings"] for trial in sides[1]), key=lambda settings: str(settings.get("scaling")))
        rows = [
            [", ".join(f"{k} {v}" for k, v in settings.items()), *(cell(side, settings) for side in sides)]
            for settings in tried
        ]
        tables.append(Table(["Settings", *SIDES], rows, f"Table {number}: {LEARNERS[name]}"))
    text = (
        "Mean and standard deviation of the inner cross-validation's accuracy, over all outer folds. The thesis's text "
        "normalises each row to length 1 (unit), but the Weka option of that name scales each column to 0…1 (range), "
        "so its figures stand beside both."
    )
    yield Section("Tables 5-8: the search for settings", text, tables)


def learned(results: Row) -> Iterator[Section]:
    trees = [
        [
            LEARNERS[name],
            *(side["trees"][name][key] for key in ("leaves", "nodes") for side in (results["printed"], results)),
        ]
        for name in results["trees"]
    ]
    table = Table(["Tree", "Leaves, printed", "Leaves, ours", "Nodes, printed", "Nodes, ours"], trees)
    listings = {LEARNERS[name]: "\n".join(tree["lines"]) for name, tree in results["trees"].items()}
    small = Trees(**{name: np.array(values) for name, values in results["trees"]["c45-small"]["arrays"].items()})
    picture = diagrams.tree(small, FEATURES, list(results["counts"]))
    yield Section("Section 4.2.2: the trees", "The picture is our smaller tree.", [table], [picture], listings)

    text = (
        "In the study, the genre was every feature's only parent. With a second parent allowed, these arcs are found."
    )
    picture = diagrams.network(**results["network"], names=FEATURES, target="genre")
    yield Section("Section 4.2.2: the Bayesian network", text, figures=[picture])

    tables = []
    for protocol, side in zip(PROTOCOLS, SIDES[1:], strict=True):
        pairs = results[protocol]["comparison"]
        rows = [
            [LEARNERS[r["against"]], percent(r["difference"]), f"{r['p_value']:.3f}"]
            for r in pairs
            if r["learner"] == pairs[0]["learner"]
        ]
        tables.append(Table(["Against", "Lead", "p"], rows, f"{side}: {LEARNERS[pairs[0]['learner']]}"))
    yield Section(
        "Is the best learner really ahead?", "A corrected paired t-test on the same folds. The thesis has none.", tables
    )


def confusions(results: Row, level: str, first: int) -> Iterator[Section]:
    printed = results["printed"]["confusion"][level]
    for number, (name, ours) in enumerate((("bayes-net", "bayes-net-naive"), ("forest", "forest")), first):
        sides = [(printed["labels"], np.array(printed[name]))]
        sides += [
            (r["labels"], np.array(r["confusion"]) / results["effort"]["repeats"])
            for r in (results[p][level][ours] for p in PROTOCOLS)
        ]
        labels = list(dict.fromkeys(label for own, _ in sides for label in own))
        matrices = {}
        for side, (own, counts) in zip(SIDES, sides, strict=True):
            places = [labels.index(label) for label in own]
            matrices[side] = np.zeros((len(labels), len(labels)))
            matrices[side][np.ix_(places, places)] = counts
        coefficients = [np.triu(error_coefficients(matrix)) for matrix in matrices.values()]
        worst = dict.fromkeys(
            divmod(int(cell), len(labels)) for table in coefficients for cell in np.argsort(-table, axis=None)[:3]
        )
        rows = [
            [f"{labels[i]} and {labels[j]}", *(f"{table[i, j]:.3f}" for table in coefficients)]
            for i, j in worst
            if i < j
        ]
        yield Section(
            f"Table {number}: confusion by {level}, {LEARNERS[ours]}",
            "Our counts are per repeat.",
            [Table(["Pair", *SIDES], rows, "The highest error coefficients")],
            [plots.confusions(labels, matrices)],
        )


def earlier_work(results: Row) -> Iterator[Section]:
    best = [max(record["accuracy"] for record in results[protocol]["genre"].values()) for protocol in PROTOCOLS]
    drawn = sum(counts["drawn"] for counts in results["counts"].values())
    ours = "This run", "as Frederico", f"{len(results['counts'])}", drawn, 64, f"{best[0]:.2%}; {best[1]:.2%} grouped"
    works = [*results["printed"]["earlier_work"], ours]
    header = ["Work", "Kinds of feature", "Genres", "Pieces", "Features", "Accuracy"]
    text = "As the thesis reports them. The tasks differ, so the accuracies cannot be compared."
    yield Section("Tables 16 and 17: earlier work", text, [Table(header, works, labels=3)])
