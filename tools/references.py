"""A MkDocs hook that writes the manual's references from the code, at each `<!-- generated: NAME -->`."""

import ast
import html
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typer

import stilo
from stilo.cli import app
from stilo.performance.windows import Windows


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield ""
    for row in (header, ["---"] * len(header), *rows):
        yield "| " + " | ".join(row) + " |"
    yield ""


def text(words: str) -> str:
    return html.escape(words, quote=False).replace("|", "&#124;").replace("*", r"\*")


def every_command(command: Any = None, name: str = "stilo") -> Iterator[tuple[str, Any]]:
    command = command or typer.main.get_command(app)
    yield name, command
    for word, below in getattr(command, "commands", {}).items():
        yield from every_command(below, f"{name} {word}")


def _untyped(option: str) -> str:
    return re.sub(r" <(list\[)?str\]?>", "", option)


def commands() -> Iterator[str]:
    for name, command in every_command():
        context = command.context_class(command, info_name=name)
        records = filter(None, (parameter.get_help_record(context) for parameter in command.params))
        if rows := [(f"<code>{text(_untyped(option))}</code>", text(meaning)) for option, meaning in records]:
            yield from (f"## {name}", "", text(command.help))
            yield from table(("Argument or option", "Meaning"), rows)


def features() -> Iterator[str]:
    rich = stilo.feature_list("rich")
    sets = {name: stilo.feature_list(name) for name in ("frederico", "portable", "stated", "early", "buzzanca")}
    for name, listed in (sets | {"rich": rich[~rich.name.isin(sets["buzzanca"].name)]}).items():
        yield f"## The set `{name}`" + ", beside those of `buzzanca`" * (name == "rich")
        for category, members in listed.groupby("category", sort=False):
            yield from ("", f"### {category.capitalize()}")
            rows = ((f"`{row.name}`", row.unit, text(row.description)) for row in members.itertuples())
            yield from table(("Name", "Unit", "Meaning"), rows)


def python() -> Iterator[str]:
    """From the source, so that building the manual takes no extra."""
    rows = []
    for line in ast.parse(Path(stilo.__file__).with_suffix(".pyi").read_text(encoding="utf-8")).body:
        if isinstance(line, ast.ImportFrom):
            module = ast.parse(Path(find_spec(f"stilo.{line.module}").origin).read_text(encoding="utf-8"))
            defined = {node.name: node for node in module.body if hasattr(node, "name")}
            rows += [(f"`{n.name}`", ast.get_docstring(defined[n.name]).partition("\n")[0]) for n in line.names]
    return table(("Name", "Is or does"), rows)


def _attributes(kind: type) -> Iterator[str]:
    section = inspect.getdoc(kind).partition("Attributes:\n")[2].partition("\n\n")[0]
    entries = re.findall(r"(?ms)^    ([\w.]+): (.*?)(?=^    \S|\Z)", section)
    return table(("Member", "Holds"), ((f"`{name}`", " ".join(words.split())) for name, words in entries))


def analysis() -> Iterator[str]:
    return _attributes(stilo.Analysis)


def windows() -> Iterator[str]:
    return _attributes(Windows)


def sources() -> Iterator[str]:
    rows = (
        (f"[{row.source}](https://github.com/{row.source}/tree/{row.commit})", text(row.makers), text(row.terms))
        for row in stilo.corpus_sources().itertuples()
    )
    return table(("Repository", "Made by", "Terms"), rows)


def on_page_markdown(markdown: str, **_: Any) -> str:
    writers = {writer.__name__: writer for writer in (commands, features, python, analysis, windows, sources)}
    return re.sub(r"<!-- generated: (\w+) -->", lambda marker: "\n".join(writers[marker[1]]()), markdown)
