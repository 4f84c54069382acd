"""Features from outside Stilo: what may be declared, and how a fault in one is told."""

import ast
import hashlib
import inspect
import logging
import re
import sysconfig
import textwrap
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType
from typing import Any

from stilo.errors import StiloError, UsageError

_RESERVED = (
    "path", "error", "start", "end", "work", "source", "start_s", "end_s",
    "all", "columns", "plugins", "frederico", "portable", "stated", "buzzanca", "rich",
)  # fmt: skip
"""The other columns of a table of features, and the sets."""


def is_plugin(function: Callable[[Any], Any]) -> bool:
    return not (isinstance(function, FunctionType) and str(function.__module__).startswith("stilo."))


def home(function: Any) -> str:
    return str(getattr(getattr(function, "func", function), "__module__", "")).partition(".")[0]


def is_users(module: Any) -> bool:
    """Whether a module, or its spec, is neither Python's, Stilo's nor an installed library's."""
    facts = getattr(module, "__dict__", {})
    file = facts.get("__file__") or (facts.get("origin") if isinstance(module, ModuleSpec) else None)
    if file:
        return file.endswith(".py") and _is_users_place(file)
    return any(map(_is_users_place, facts.get("__path__") or facts.get("submodule_search_locations") or ()))


@cache
def _is_users_place(place: str) -> bool:
    path = Path(place).resolve()
    others = Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[2]
    return {"site-packages", "dist-packages"}.isdisjoint(path.parts) and not any(map(path.is_relative_to, others))


def check_description(described: Sequence[Any]) -> None:
    one = len(described) == 1 and isinstance(described[0], str)
    if not (one or (described and all(isinstance(entry, tuple) and len(entry) == 3 for entry in described))):
        raise UsageError('give a feature one sentence, as in @stilo.feature("Share of the moves that are leaps.")')


def check_names(features: Mapping[str, Any], function: Callable[[Any], Any], declared: Mapping[str, Any]) -> None:
    """A table's reader takes no notice of letter case, nor of hyphen or underscore."""
    if not is_plugin(function):
        return
    taken = {name.lower().replace("-", "_"): name for name in (*declared, *_RESERVED)}
    for name, feature in features.items():
        if not all(re.fullmatch(r"\w[\w .-]*", word) for word in (name, feature.category)):
            raise UsageError(
                f"{name!r} in {feature.category!r}: name a feature and its category with words, as a def does"
            )
        if feature.category.lower() in _RESERVED[8:]:
            raise UsageError(f"{feature.category!r} is the name of a set; give {name} another category")
        if other := taken.get(name.lower().replace("-", "_")):
            if other != name or other not in declared or not is_plugin(declared[other].compute):
                raise UsageError(f"the name {other!r} is taken; give your feature another")
            if (earlier := home(declared[other].compute)) != home(function):
                logging.getLogger("stilo").warning(
                    "%s is declared both in %s and in %s.", name, earlier, home(function)
                )


def cause_of(error: BaseException, file: str) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename in (file, "<dynamic-code>")]
    kind = "" if isinstance(error, StiloError) else f"{type(error).__name__}: "
    return f"{Path(file).name}, line {lines[-1]}: {kind}{error}" if lines else f"{kind}{error}"


def source_digest(function: Callable[[Any], Any]) -> str:
    """Of the function's own statements, whatever their layout and comments. Empty if they are not to be had."""
    with suppress(OSError, TypeError, SyntaxError, AttributeError):
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        body = definition.body[ast.get_docstring(definition) is not None :]
        return hashlib.sha256("\n".join(map(ast.unparse, body)).encode()).hexdigest()[:16]
    return ""
