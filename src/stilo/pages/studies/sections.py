"""What a study's page is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from stilo.pages import plots
from stilo.pages.templating import fill, static
from stilo.rows import Row


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""
    labels: int = 1
    """How many columns, from the left, hold words rather than numbers."""


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    tables: Sequence[Table] = ()
    figures: Sequence[Any] = ()

    listings: dict[str, str] = field(default_factory=dict)
    drawings: dict[str, Any] = field(default_factory=dict)


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.2%}"


def render(title: str, introduction: Sequence[str], results: Row, sections: Sequence[Section]) -> str:
    remarks = list(results["remarks"])
    if results["failures"]:
        remarks.append(f"{len(results['failures'])} files could not be read; results.json lists them.")
    text = [*introduction, *remarks]
    return fill(
        "study.html",
        title=title,
        introduction=text,
        sections=sections,
        style=static("style.css"),
        address=plots.address,
    )
