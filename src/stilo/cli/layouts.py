"""How each result reads in the terminal."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from stilo.cli.terminal import paragraph, percent, printable, table
from stilo.rows import Row

_WIDEST_CONFUSION = 16


def _answer(label: str, probability: float) -> str:
    return f"{label} {percent(min(probability, 0.99), 0)}"


def classifications(rows: Iterable[Row], paths: Sequence[str], labels: dict[str, list[str]]) -> Iterator[str]:
    """The widths are known beforehand, so that each row can appear as soon as it is done."""
    widths = [min(max(len(printable(path)) for path in ["path", *paths]), 100)]
    widths += [max(len(target), *(min(len(label), 15) + 8 for label in known)) for target, known in labels.items()]

    def line(*cells: str) -> str:
        return "  ".join(printable(cell).ljust(width) for cell, width in zip(cells, widths, strict=False)).rstrip()

    yield line("path", *labels)
    for row in rows:
        result = row["result"]
        if result.error or result.unfamiliar:
            yield line(result.path, f"error: {result.error}" if result.error else f"unfamiliar: {result.doubt}")
            continue
        answers = result.answers.values()
        yield line(
            result.path, *(f"{a.label} (known)" if a.known else _answer(a.label, a.probability) for a in answers)
        )
        first = next(iter(answers))
        if result.recognised:
            yield printable(f"  recognised: {result.recognised}")
        if first.likely[0] != first.label:
            yield printable(f"  likely: {_answer(*first.likely)}")


def features(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    """A piece at a time, because there are too many features for columns."""
    for index, row in enumerate(rows):
        yield from [""] * (index > 0)
        shown = ["path", "error"] if row["error"] else columns[:-1]
        yield from table((column, row.get(column)) for column in shown)


def summary(record: Row) -> Iterator[str]:
    """The words are cut to their opening; --format json has them all."""
    record = record | {"words": textwrap.shorten(record["words"], 90, placeholder=" ...")}
    yield from table(
        (key.replace("_", " "), value)
        for key, value in record.items()
        if key != "parts" and value not in (None, "", [])
    )
    if record["parts"]:
        yield ""
        yield from table((list(part.values()) for part in record["parts"]), list(record["parts"][0]))


def explanation(record: Row) -> Iterator[str]:
    label, rival = record["label"], record["runner_up"]
    yield printable(record["path"])
    if record["recognised"]:
        yield from paragraph(f"Recognised: {record['recognised']}. What follows goes by its style alone.")
    if record["unfamiliar"]:
        yield from paragraph(f"This piece is unfamiliar: {record['doubt']}. What follows is only a best guess.")
    answers = _answer(label, record["p"]), _answer(rival, record["runner_up_p"])
    yield printable(f"{record['target']}: {answers[0]}, rather than {answers[1]}")
    for heading, reasons in ((f"For {label}", record["reasons"]), (f"For {rival}", record["objections"])):
        yield from ["", printable(f"{heading}:")] * bool(reasons)
        for reason in reasons:
            yield from paragraph(reason["sentence"], "  - ")
    yield ""
    if record["categories"].get("turns of phrase", 0) > 0:
        yield from paragraph(
            f"Its turns of phrase speak for {label}, above all: {'; '.join(list(record['turns'])[:3])}."
        )
    weights = ", ".join(f"{name} {weight:+.1f}" for name, weight in record["categories"].items() if abs(weight) >= 0.05)
    yield from paragraph(f"All features by category, in log-odds for {label}: {weights or 'none that matters'}.")
    yield from ("", "Most similar training pieces:")
    yield from (f"  {line}" for line in table((piece["title"], piece["label"]) for piece in record["similar"]))


def evaluation(record: Row) -> Iterator[str]:
    low, high = record["accuracy_interval"]
    yield printable(f"{record['target']}: {record['n']} {record.get('rows', 'pieces')}, {record['protocol']}")
    figures = [
        ("accuracy", f"{percent(record['accuracy'])} (95% interval {percent(low)} to {percent(high)})"),
        ("majority baseline", percent(record["baseline"])),
        ("balanced accuracy", percent(record["balanced_accuracy"])),
        ("macro F1", percent(record["macro_f1"])),
    ]
    if record.get("n_known") not in (None, 0, record["n"]):
        figures.append(("on known labels", f"{percent(record['accuracy_known'])} of {record['n_known']} pieces"))
    if "learner" in record:
        figures.insert(0, ("learner", f"{record['learner']}, on {record['features']} features"))
    if "pooled_accuracy" in record:
        figures.append(("pooled per file", percent(record["pooled_accuracy"])))
    if "calibration_error" in record:
        figures.append(("calibration error", f"{record['calibration_error']:.3f}"))
    if record.get("learner", "").startswith("Tuned"):
        figures += [
            ("chosen", f"{learner} in {count} folds") for learner, count in list(record["settings"].items())[:5]
        ]
    yield from table(figures)
    yield ""
    wide = len(record["labels"]) > _WIDEST_CONFUSION
    numbers = [] if wide else [str(number) for number in range(1, len(record["labels"]) + 1)]
    rows = (
        [
            number,
            row["label"],
            row["n"],
            percent(row["precision"], 0),
            percent(row["recall"], 0),
            *([] if wide else counts),
        ]
        for number, (row, counts) in enumerate(zip(record["per_class"], record["confusion"], strict=True), 1)
    )
    yield from table(rows, ["", "label", record.get("rows", "pieces"), "precision", "recall", *numbers])
    yield from ["The numbered columns count the answers given for each true label."] * (not wide)
    if record["most_confused"]:
        pairs = (f"{' and '.join(pair['labels'])} {pair['error_coefficient']:.3f}" for pair in record["most_confused"])
        yield from ("", *paragraph(f"Most confused, by error coefficient: {', '.join(pairs)}."))
    for remark in record["remarks"]:
        yield from paragraph(remark)


def model(record: Row) -> Iterator[str]:
    yield from table(
        (key, value) for key, value in record.items() if key not in ("labels", "structure") and value not in (None, [])
    )
    for target, labels in record["labels"].items():
        yield from ("", *paragraph(f"{target} ({len(labels)}): {', '.join(labels)}"))
    yield from [""] * bool(record["structure"])
    yield from map(printable, record["structure"])


def frederico(results: Row) -> Iterator[str]:
    sides = results["ungrouped"], results["grouped"]
    rows = (
        [
            name,
            *(
                percent(share, 2)
                for level in ("genre", "period")
                for share in (results["printed"][level].get(name), *(side[level][name]["accuracy"] for side in sides))
            ),
        ]
        for name in sides[0]["genre"]
    )
    yield from table(
        rows, ["learner", "genre: printed", "ungrouped", "grouped", "period: printed", "ungrouped", "grouped"]
    )
    if results["shortened"]:
        yield from paragraph(f"Shortened: {'; '.join(results['shortened'])}. --full runs the whole protocol.")
    yield from map(printable, results["remarks"])


def buzzanca(results: Row) -> Iterator[str]:
    sides = [results[protocol]["naive-bayes"]["means"] for protocol in ("random", "blocks", "rendition")]
    rows = (
        [size, *(percent(side.get(size), 2) for side in (results["printed"]["means"], *sides))] for size in sides[0]
    )
    yield from table(rows, ["styles", "printed", "the study's protocol", "disjoint blocks", "another rendition"])
    yield ""
    beyond = (
        [r["features"], r["learner"], percent(r["from_one"]), percent(r["from_the_others"])] for r in results["beyond"]
    )
    yield from table(beyond, ["features", "learner", "from one rendition", "from all the others"])
    yield from map(printable, results["remarks"])


_STRIP = 72
_COLOURS = (32, 214, 36, 175, 117, 220, 166, 245)
"""Of the terminal's 256, close to Okabe and Ito's. Each label also has a letter, so colour is never needed."""


def timeline(stretches: Iterable[Row], coloured: bool) -> Iterator[str]:
    rows = list(stretches)
    labels = list(dict.fromkeys(row["label"] for row in rows))

    def block(label: str, width: int) -> str:
        number = labels.index(label)
        text = chr(ord("A") + number % 26) * width
        return f"\x1b[30;48;5;{_COLOURS[number % len(_COLOURS)]}m{text}\x1b[0m" if coloured else text

    scale = _STRIP / (rows[-1]["end"] or 1)
    yield "".join(block(row["label"], round(row["end"] * scale) - round(row["start"] * scale)) for row in rows)
    yield "0 s" + f"{rows[-1]['end']:.0f} s".rjust(_STRIP - 3)
    yield from ("  ".join(f"{block(label, 1)} {printable(label)}" for label in labels), "")
    yield from table(
        ([r["start"], r["end"], r["bar"], r["label"], percent(r["p"], 0)] for r in rows),
        ["start", "end", "bar", "label", "p"],
    )


def actions(files: Iterable[Row]) -> Iterator[str]:
    """What was done, in counts, and each different error."""
    rows = list(files)
    counts = Counter(row["action"] for row in rows if row["action"])
    yield from map(printable, dict.fromkeys(row["error"] for row in rows if row["error"]))
    yield " ".join(f"{action.capitalize()}: {count}." for action, count in counts.items()) or "Nothing changed."


def copies(files: Iterable[Row]) -> Iterator[str]:
    """How many files each folder gets. --format csv has a row for each."""
    rows = list(files)
    counts = Counter(PurePath(to).parent for to in {row["to"] for row in rows} if to)
    yield from table(((f"{folder}{os.sep}", count) for folder, count in sorted(counts.items())), ["folder", "files"])
    yield from actions(rows)
    if recognised := sum(bool(row.get("recognised")) and "recognised_p" not in row for row in rows):
        yield f"Recognised: {recognised}. Judged by style: {sum(not row['error'] for row in rows) - recognised}."
    if {row["action"] for row in rows} - {None} == {"already there"}:
        yield "To sort the same files another way, name another folder."


def neighbours(pieces: Iterable[Row]) -> Iterator[str]:
    rows = list(pieces)
    yield from ["The index has no other piece."] * (not rows)
    for row in rows:
        yield printable(f"{row['distance']:.3f}  {row['path']}")
        shared = f"has {percent(row['shared_passages'], 0)} of these passages" * (row["shared_passages"] >= 0.03)
        yield from paragraph("; ".join(filter(None, (shared, row["in_common"]))), " " * 7)


def sources(repositories: Iterable[Row]) -> Iterator[str]:
    for row in repositories:
        yield f"{row['source']} ({row['files']} files)"
        yield from paragraph(f"By {row['makers']}. Terms: {row['terms']}.", "  ")
