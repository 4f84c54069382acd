"""A user's function as bytes.

A worker cannot import a notebook, nor a file on another computer. So the function travels whole, with whatever it uses
of the user's other code and values, and the same bytes tell the cache when any of that has changed.
"""

import copy
import dis
import hashlib
import io
import pickle
import re
import sys
import warnings
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property, lru_cache
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from stilo.descriptors import BUILT_IN, catalogue
from stilo.descriptors.declaration import DECLARED
from stilo.descriptors.plugins import cause_of, home, is_users
from stilo.errors import ReadError
from stilo.piece import Array


class _Packer(cloudpickle.Pickler):
    """It gives the same bytes for the same code in any process."""

    def __init__(self, buffer: io.BytesIO, package: str) -> None:
        super().__init__(buffer)
        self.package = package
        self.libraries: dict[str, Any] = {}
        self.whole: dict[str, ModuleType] = {}

    def persistent_id(self, value: Any) -> Any:
        return (type(value), sorted(value, key=repr)) if type(value) in (set, frozenset) else None

    def _is_own(self, name: str, module: Any) -> bool:
        return name.partition(".")[0] in (self.package, "__main__") or module is None or is_users(module)

    def _refuse_late_imports(self, code: CodeType) -> None:
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, step in zip(steps, steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                top = step.argval.partition(".")[0]
                if level.argval or top == self.package or is_users(sys.modules.get(top) or find_spec(top)):
                    raise pickle.PicklingError(f"{code.co_name} imports code of yours only as it runs")

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            self._refuse_late_imports(value)
        elif isinstance(value, io.IOBase) and value.closed:  # What a `with open(...)` leaves in its module.
            return type(None), ()
        elif isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        elif isinstance(value, ModuleType) and self._is_own(value.__name__, value):
            kept = {name: part for name, part in vars(value).items() if name == "__file__" or name[:2] != "__"}
            return ModuleType, (value.__name__,), kept
        elif isinstance(
            name := value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None), str
        ):
            if not self._is_own(name, module := sys.modules.get(name)):
                top = name.partition(".")[0]
                self.libraries[top] = getattr(sys.modules.get(top), "__dict__", {}).get("__version__")
            elif hasattr(value, "cache_parameters"):
                value.cache_clear()  # What it remembers may rest on values that have changed since.
                return _cached_again, (value.__wrapped__, value.cache_parameters())
            elif module and name not in self.whole:
                cloudpickle.register_pickle_by_value(self.whole.setdefault(name, module))
        recipe = super().reducer_override(value)
        if isinstance(value, type) and recipe is not NotImplemented:  # cloudpickle gives each class a random number.
            parts = (None if isinstance(p, str) and re.fullmatch("[0-9a-f]{32}", p) else p for p in recipe[1])
            return recipe[0], tuple(parts), *recipe[2:]
        return recipe


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, stored: Any) -> Any:
        return stored[0](stored[1])


def _cached_again(function: Callable[..., Any], settings: Any) -> Any:
    return lru_cache(**settings)(function)


def _pack(function: Callable[[Any], Any]) -> bytes:
    packer = _Packer(buffer := io.BytesIO(), home(function))
    try:
        packer.dump(function)
    finally:
        for module in packer.whole.values():
            cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue() + repr(sorted(packer.libraries.items())).encode()  # Unpickling stops before this.


@lru_cache(maxsize=64)
def _unpack(packed: bytes) -> Any:
    return _Unpacker(io.BytesIO(packed)).load()


class Plugin:
    """A user's function, ready to travel. Its faults cost one piece, and are named as its own."""

    def __init__(self, function: Any, names: Collection[str], windows: bool) -> None:
        self.function, self.names, self.count, self.windows = function, ", ".join(names), len(names), windows
        self.file = getattr(getattr(getattr(function, "func", function), "__code__", None), "co_filename", "")
        self.packed, self.obstacle = b"", ""
        try:
            self.packed = _pack(function)
        except Exception as error:
            self.obstacle = f"{self.names} can be neither cached nor sent to a worker ({error})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"function": None}

    def __repr__(self) -> str:
        return hashlib.sha256(self.packed).hexdigest()

    def __call__(self, subject: Any) -> Array:
        """It gets a copy, so that what it alters reaches no other feature."""
        shape = (self.count, len(subject)) if self.windows else (self.count,)
        if not (self.function or self.packed):
            raise ReadError(self.obstacle)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)  # The mean of nothing is simply missing.
                result = (self.function or _unpack(self.packed))(copy.deepcopy(subject))
            values = np.full(shape, np.nan) if result is None else np.array(result, dtype=float)
        except Exception as error:
            raise ReadError(f"the feature {self.names} failed: {cause_of(error, self.file)}") from error
        if values.size != np.prod(shape) or (values.ndim == len(shape) and values.shape != shape):
            raise ReadError(f"the feature {self.names} gave {values.size} values, where {np.prod(shape)} were expected")
        return np.where(np.isfinite(values), values, np.nan).reshape(shape)


def packed(declaration: Any) -> Any:
    if isinstance(declaration.compute, Plugin):
        return declaration
    return replace(declaration, compute=Plugin(declaration.compute, declaration.features, declaration.windows))


class Travelling:
    """For an object that chooses its features wherever it is used: pickled, it takes all the user's along."""

    def __getstate__(self) -> dict[str, Any]:
        own = dict.fromkeys(DECLARED[name] for name in catalogue() if name not in BUILT_IN)
        return vars(self) | {"_declared": list(map(packed, own))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name in [name for name, declaration in DECLARED.items() if isinstance(declaration.compute, Plugin)]:
            del DECLARED[name]
        for declaration in state.pop("_declared", ()):
            DECLARED.update({name: declaration for name in declaration.features if name not in DECLARED})
        vars(self).update(state)
