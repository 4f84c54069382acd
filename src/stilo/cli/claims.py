"""The commands that lead from a folder of scores to a claim about them."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import options
from stilo.cli.arguments import call, command
from stilo.cli.output import report_left_out
from stilo.cli.terminal import paragraph, percent, printable, say, table
from stilo.rows import Row

app = typer.Typer()
_SHOWN, _LEVEL = 20, 0.05


@command(app, measures=False)
def manifest(
    paths: options.Paths,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The new .csv or .tsv file to write.")],
    batch: Any = None,
) -> None:
    """Draft a manifest from the files' headers, with movements and copies joined into works."""
    draft = stilo.manifest(paths, output, batch=batch)
    say(f"Wrote {output}: {len(draft)} files of {draft.work.nunique()} works. Check the works and the composers.")
    report_left_out(draft.attrs["left_out"])


@command(app)
def contrast(
    data: options.Data,
    target: options.Target,
    within: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Compare only works with the same value here, such as genre.")
    ] = None,
    feature_set: options.FeatureSet = None,
    ficta: options.Ficta = True,
    plot: options.Plot = None,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Test how each feature differs between the labels, with works as the unit."""
    out.frame(call(stilo.contrast, locals()), for_people=_contrasts)


@command(app)
def attribute(
    data: options.Data,
    target: options.Target,
    questioned: Annotated[
        list[str], typer.Option(metavar="PATH...", help="The files, folders, archives or manifests to judge.")
    ],
    further: Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)] = None,
    feature_set: options.FeatureSet = None,
    ficta: options.Ficta = True,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Say which candidate wrote each questioned work, or that none is shown to have, and how strongly."""
    out.spare(paths := [*questioned, *(further or ())])
    out.frame(call(stilo.attribute, locals() | {"questioned": paths}), for_people=_verdicts)


def _contrasts(features: Iterable[Row]) -> Iterator[str]:
    """The clearest. --format csv has them all."""
    from stilo.descriptors import catalogue
    from stilo.model.explanation import amount

    rows, known = list(features), catalogue()
    labels = [column.removesuffix("_median") for column in rows[0] if column.endswith("_median")]
    works = ", ".join(f"{label} {max(row[f'{label}_works'] for row in rows)}" for label in labels)
    found = sum(row["q"] < _LEVEL for row in rows)
    yield from paragraph(f"Works: {works}. Of {len(rows)} features, {found or 'none'} differ with q below {_LEVEL}.")
    yield from ["The clearest follow, though chance can explain them."] * (not found)
    for row in rows[:_SHOWN]:
        unit = known[row["feature"]].unit if row["feature"] in known else ""

        def summary(label: str, row: Row = row, unit: str = unit) -> str:
            shown = "share" if unit == "yes/no" else unit
            median, low, high = (amount(row[f"{label}_{name}"], shown, bare=True) for name in ("median", "q1", "q3"))
            return f"{label} {median} ({low} to {high})"

        yield from ("", *paragraph(": ".join(filter(None, (row["feature"], row["description"])))))
        yield from paragraph("; ".join(summary(label) for label in labels if row[f"{label}_works"]), "  ")
        direction = f"{row['higher']} higher" if row["higher"] else "none higher"
        effect = f"effect {row['effect']:.2f} ({row['low']:.2f} to {row['high']:.2f})"
        yield from paragraph(f"{direction}: {effect}, p {row['p']:.2g}, q {row['q']:.2g}", "  ")
    yield from ("", "Each label has its median and quartiles. --format csv gives every feature.")


def _odds(row: Row) -> str:
    side = "for" if row["strength"] >= 0 else "against"
    return f"{10 ** abs(row['strength']):.{int(abs(row['strength']) < 1)}f} to 1 {side} {row['candidate']}"


def _verdicts(works: Iterable[Row]) -> Iterator[str]:
    for number, row in enumerate(works):
        candidate, several = row["candidate"], len(row["movements"]) > 1
        verdict = "none of the candidates" if row["verdict"] != candidate else candidate
        verdict = "inconclusive" if row["evidence"] == "inconclusive" else f"{verdict}, on {row['evidence']} evidence"
        yield from [""] * (number > 0)
        yield printable(f"{row['work']}: {verdict} ({_odds(row)})")
        others = "the other composers" if row["others_from"] == "data" else "others in Stilo's corpus"
        yield from paragraph(
            f"Left out in turn, {percent(row['false_rejection'], 0)} of {row['own_works']} works by {candidate} are "
            f"not accepted, and {percent(row['false_acceptance'], 0)} of {row['other_works']} by {others} are.",
            "  ",
        )
        yield from (f"    {line}" for line in table([part["path"], _odds(part) * several] for part in row["movements"]))
        for side, words in (("for", "most"), ("against", "least")):
            yield from [printable(f"  {side.capitalize()} {candidate}:")] * bool(
                row[f"features_{side}"] or row[f"bars_{side}"]
            )
            for feature in row[f"features_{side}"]:
                yield from paragraph(feature["sentence"], "    - ")
            if places := [
                f"bars {p['first']} to {p['last']}" + f" of {PurePath(p['path']).name}" * several
                for p in row[f"bars_{side}"]
            ]:
                yield from paragraph(f"The passages {words} like {candidate}: {'; '.join(places)}.", "    - ")
        for caution in row["cautions"]:
            yield from paragraph(caution, "  Caution: ")
