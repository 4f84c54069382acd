"""From the options that several commands share to the library's values."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

import stilo
from stilo.cli import options, terminal
from stilo.cli.output import Output
from stilo.errors import UsageError

_INPUTS = ("file", "data", "model", "collapse", "index")
"""The parameters that name what a command reads."""


def batch(jobs: options.Jobs = None, no_cache: options.NoCache = False, cluster: options.Cluster = None) -> Any:
    return stilo.Batch(jobs, not no_cache, terminal.progress, cluster)


def windowing(
    feature_set: options.WindowSet = "buzzanca,plugins",
    length: options.Length = None,
    step: options.Step = None,
    phrases: options.Phrases = False,
    track: options.Track = None,
    all_notes: options.AllNotes = False,
) -> Any:
    return stilo.Windowing(feature_set, length or stilo.Windowing.length, step, phrases, track, all_notes)


def windows(
    feature_set: options.FeatureSet = None,
    windows: options.Windows = False,
    length: options.Length = None,
    step: options.Step = None,
    phrases: options.Phrases = False,
    track: options.Track = None,
    all_notes: options.AllNotes = False,
) -> Any:
    if not windows and (length or step or phrases or track or all_notes):
        raise UsageError("--length, --step, --phrases, --track and --all-notes go with --windows")
    return windowing(feature_set or "all", length, step, phrases, track, all_notes) if windows else None


def plugins(plugin: options.Plugins = None) -> None:
    for path in plugin or ():
        stilo.load_plugin(path)


def out(output_format: options.Format = None, output: options.OutputFile = None) -> Output:
    return Output(output_format, output)


def command(app: typer.Typer, *, measures: bool = True) -> Callable[[Callable[..., None]], Any]:
    """Add a command. A parameter that is named like a function above stands for that function's options and result."""

    def add(function: Callable[..., None]) -> Any:
        own = inspect.signature(function).parameters
        groups: list[Any] = [plugins] * measures + [g for g in (batch, out, windowing, windows) if g.__name__ in own]
        taken = {make: inspect.signature(make).parameters for make in groups}
        offered = {name: option for name, option in own.items() if name not in (make.__name__ for make in groups)}
        offered |= {name: option for make in reversed(groups) for name, option in taken[make].items()}

        @wraps(function)
        def run(**given: Any) -> None:
            given |= {make.__name__: make(**{name: given[name] for name in taken[make]}) for make in groups}
            if "out" in own:
                given["out"].spare([*map(given.get, _INPUTS), *(given.get("paths") or ())], given.get("plot"))
            function(**{name: given[name] for name in own})

        vars(run)["__signature__"] = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in offered.values()])
        run.__annotations__ = {name: option.annotation for name, option in offered.items()}
        return app.command()(run)

    return add


def call(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    """The library's function, with those of a command's values that it has a parameter for."""
    return function(**{name: values[name] for name in inspect.signature(function).parameters if name in values})


def pieces(paths: list[str], output: Output, target: str | None = None) -> list[Any]:
    """The entries that the paths stand for. The output must overwrite none of them."""
    from stilo.sources import collect

    entries = collect(paths, [target] if target else [])
    output.spare([entry.file for entry in entries])
    return entries
