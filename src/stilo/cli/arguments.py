"""From the options that several commands share to the library's values."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import stilo
from stilo.cli import options, terminal
from stilo.cli.output import Output
from stilo.errors import UsageError

if TYPE_CHECKING:
    from stilo.sources.entry import Entry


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


def measuring(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--plugin`, and for a parameter that is named like a function above, that function's options."""
    own = inspect.signature(command).parameters
    groups: list[Any] = [plugins, *(make for make in (windowing, windows, batch) if make.__name__ in own)]
    taken = {make: inspect.signature(make).parameters for make in groups}
    offered = {name: option for name, option in own.items() if name not in (make.__name__ for make in groups)}
    offered |= {name: option for make in reversed(groups) for name, option in taken[make].items()}

    @wraps(command)
    def run(**given: Any) -> None:
        given |= {make.__name__: make(**{name: given[name] for name in taken[make]}) for make in groups}
        command(**{name: given[name] for name in own})

    vars(run)["__signature__"] = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in offered.values()])
    run.__annotations__ = {name: option.annotation for name, option in offered.items()}
    return run


def pieces_and_output(
    paths: list[str],
    output_format: options.FormatName | None,
    output: Path | None,
    *,
    model: str | None = None,
    target: str | None = None,
) -> tuple[list["Entry"], Output]:
    """The pieces that the paths stand for, and an output that overwrites none of them."""
    from stilo.sources import collect

    entries = collect(paths, [target] if target else [])
    return entries, Output(output_format, output, [*paths, model, *(entry.file for entry in entries)])
