"""Features from outside Stilo: loading them, checking them, and sending them to workers.

A worker cannot import a notebook, nor a file on another computer. So a user's function travels whole, with whatever
it uses of the user's other code, and the same bytes tell the cache when any of that has changed.
"""

import ast
import dis
import hashlib
import inspect
import io
import logging
import os
import pickle
import re
import sys
import sysconfig
import textwrap
import traceback
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from stilo.errors import ReadError, StiloError, UsageError
from stilo.piece import Array

ENTRY_POINTS = "stilo.features"
_RESERVED = (
    "path", "error", "start", "end", "work", "source", "start_s", "end_s",
    "all", "columns", "plugins", "frederico", "portable", "buzzanca", "rich",
)  # fmt: skip
"""The other columns of a table of features, and the sets."""
_log = logging.getLogger("stilo")


def is_plugin(function: Callable[[Any], Any]) -> bool:
    return not str(getattr(function, "__module__", "")).startswith("stilo.")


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
            raise UsageError(f"{name!r} in {feature.category!r}: name a feature and its category with words")
        if feature.category.lower() in _RESERVED[8:]:
            raise UsageError(f"{feature.category!r} is the name of a set; give {name} another category")
        if other := taken.get(name.lower().replace("-", "_")):
            if other != name or other not in declared or not is_plugin(declared[other].compute):
                raise UsageError(f"the name {other!r} is taken; give your feature another")
            if (earlier := declared[other].compute.__module__) != function.__module__:
                _log.warning("The feature %s is declared both in %s and in %s.", name, earlier, function.__module__)


def _cause(error: BaseException, file: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    kind = "" if isinstance(error, StiloError) else f"{type(error).__name__}: "
    return f"{Path(file).name}, line {lines[-1]}: {kind}{error}" if lines else f"{kind}{error}"


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file that declares features, as `--plugin` does. It may import the files beside it.

    Args:
        path: The file. Like any program, it can do whatever you can, so load only what you trust.

    Example:
        >>> stilo.load_plugin("docs/leaps.py")
        >>> stilo.feature_list("plugins").name.tolist()
        ['wide_leaps']
    """
    if not (file := Path(path).resolve()).is_file():
        raise UsageError(f"{path}: there is no such plug-in file")
    # Under its own name, a file such as features.py or music.py could hide a library.
    module = ModuleType(f"plugin_{re.sub('[^A-Za-z0-9]', '_', file.stem)}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
    except Exception as error:
        raise UsageError(f"the plug-in {path} cannot be loaded: {_cause(error, str(file))}") from error


_installed: set[str] = set()


def load_installed(declared: dict[str, Any]) -> None:
    """Import the packages that offer features, once. What the user declared in this run stands above theirs."""
    if ENTRY_POINTS in _installed:
        return
    from importlib.metadata import entry_points

    _installed.add(ENTRY_POINTS)
    before = dict(declared)
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            point.load()
        except Exception as error:
            _log.warning("Going on without the features of %s: %s", point.value, _cause(error, ""))
    declared.update(before)


def source_digest(function: Callable[[Any], Any]) -> str:
    """Of the function's own statements, whatever their layout and comments. Empty if they are not to be had."""
    with suppress(OSError, TypeError, SyntaxError, AttributeError):
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        body = definition.body[ast.get_docstring(definition) is not None :]
        return hashlib.sha256("\n".join(map(ast.unparse, body)).encode()).hexdigest()[:16]
    return ""


@cache
def _is_users(file: str | None) -> bool:
    """Whether a module is neither Python's, Stilo's nor an installed library's."""
    if not (file and file.endswith(".py")):
        return False
    path = Path(file).resolve()
    others = Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[1]
    return {"site-packages", "dist-packages"}.isdisjoint(path.parts) and not any(map(path.is_relative_to, others))


def _cached_again(function: Callable[..., Any], settings: Any) -> Any:
    return lru_cache(**settings)(function)


def _pack(function: Callable[[Any], Any]) -> bytes:
    """The function with the user's code and values that it refers to, and with the versions of the libraries."""
    import cloudpickle

    home, others = function.__module__.partition(".")[0], {}

    def is_own(name: str) -> bool:
        top = sys.modules.get(name.partition(".")[0])
        file = getattr(sys.modules.get(name), "__file__", None)
        return name.partition(".")[0] in (home, "__main__") or (_is_users(file) and not hasattr(top, "__version__"))

    class Packer(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
            if isinstance(value, CodeType):  # An import within a function is done only as that runs.
                imports = (step.argval for step in dis.get_instructions(value) if step.opname == "IMPORT_NAME")
                others.update({name: _files_of(name) for name in imports})
            elif isinstance(name, str) and name in sys.modules:
                if not is_own(name):
                    others[name] = str(
                        getattr(sys.modules.get(name.partition(".")[0]), "__dict__", {}).get("__version__")
                    )
                elif hasattr(value, "cache_parameters"):
                    return _cached_again, (value.__wrapped__, value.cache_parameters())
                elif name not in whole:
                    cloudpickle.register_pickle_by_value(whole.setdefault(name, sys.modules[name]))
            return super().reducer_override(value)

    whole: dict[str, ModuleType] = {}
    try:
        Packer(buffer := io.BytesIO()).dump(function)
    finally:
        for module in whole.values():
            with suppress(ValueError):
                cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue() + repr(sorted(others.items())).encode()  # Unpickling stops before this.


def _files_of(name: str) -> str:
    """A digest of a module or package of the user's."""
    with suppress(ImportError, ValueError):
        if (spec := find_spec(name.partition(".")[0])) and spec.origin and _is_users(spec.origin):
            files = Path(spec.origin).parent.rglob("*.py") if spec.submodule_search_locations else [Path(spec.origin)]
            return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
    return ""


_unpack = lru_cache(maxsize=64)(pickle.loads)


class Plugin:
    """A user's function, which can be sent anywhere, and whose faults cost one piece and are named as its own."""

    def __init__(self, function: Callable[[Any], Any], names: Collection[str], windows: bool) -> None:
        self.function: Callable[[Any], Any] | None = function
        self.names, self.windows = ", ".join(names), windows
        self.count = len(names)

    @cached_property
    def _packed(self) -> bytes:
        assert self.function
        try:
            return _pack(self.function)
        except Exception as error:
            raise UsageError(
                f"the feature {self.names} uses what cannot be cached or sent to a worker: {error}"
            ) from error

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"function": None, "_packed": self._packed}

    def __repr__(self) -> str:
        return hashlib.sha256(self._packed).hexdigest()

    def __call__(self, subject: Any) -> Array:
        function, shape = self.function, (self.count, len(subject)) if self.windows else (self.count,)
        try:
            function = function or _unpack(self._packed)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)  # The mean of nothing is simply missing.
                result = function(subject)
            values = np.full(shape, np.nan) if result is None else np.array(result, dtype=float)
        except Exception as error:
            file = getattr(getattr(function, "__code__", None), "co_filename", "")
            raise ReadError(f"the feature {self.names} failed: {_cause(error, file)}") from error
        if values.size != np.prod(shape) or (values.ndim == len(shape) and values.shape != shape):
            raise ReadError(f"the feature {self.names} gave {values.size} values, where {np.prod(shape)} were expected")
        return np.where(np.isfinite(values), values, np.nan).reshape(shape)
