"""Measuring the chosen features of one piece."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from stilo.descriptors import BUILT_IN, catalogue
from stilo.descriptors.declaration import DECLARED, Declaration, Feature
from stilo.descriptors.plugins.packing import packed
from stilo.errors import UsageError, first_few
from stilo.piece import Array


def compute(declaration: Declaration, subject: Any) -> Array:
    """A value for each of its features from an `Analysis`, or a row of values from `Windows`."""
    if declaration.windows:
        return np.array(declaration.compute(subject), dtype=float)
    analysis = subject if declaration.as_written else subject.plain
    if declaration.needs_meter and analysis.places is None:
        return np.full(len(declaration.features), np.nan)
    return np.hstack(declaration.compute(analysis), dtype=float)


@lru_cache(maxsize=16)
def _plan(names: tuple[str, ...], plugged: tuple[str, ...]) -> tuple[list[Declaration], Array]:
    """Stilo's declarations that yield these features, and where each stands among their values and the plug-ins'."""
    declarations = list(dict.fromkeys(DECLARED[name] for name in names if name in BUILT_IN))
    place = {name: index for index, name in enumerate([*(n for d in declarations for n in d.features), *plugged])}
    return declarations, np.array([place[name] for name in names], dtype=int)


class Extractor:
    """The named features, in that order; NaN where one cannot be computed. It takes its plug-ins along to a worker."""

    def __init__(self, names: Sequence[str], *, windows: bool = False) -> None:
        self.names = tuple(names)
        known = BUILT_IN if BUILT_IN.keys() >= set(names) else catalogue()
        if absent := [name for name in names if name not in known or DECLARED[name].windows != windows]:
            raise UsageError(
                f"Stilo cannot compute {first_few(absent, 5)} by itself. Load the file that declares it with --plugin "
                "(in Python, stilo.load_plugin), install its package, or give a table that has it"
            )
        self.plugins = list(map(packed, dict.fromkeys(DECLARED[name] for name in names if name not in BUILT_IN)))

    def __repr__(self) -> str:
        return f"{self.names} {self.plugins}"

    @property
    def features(self) -> list[Feature]:
        known = BUILT_IN | {name: feature for d in self.plugins for name, feature in d.features.items()}
        return [known[name] for name in self.names]

    def __call__(self, subject: Any, *variants: Any) -> Array:
        """A row for the subject, and one for each variant of it.

        A variant keeps the subject's values of plug-ins, which may well measure what it alters.
        """
        plugged = tuple(name for d in self.plugins for name in d.features)
        declarations, columns = _plan(self.names, plugged)
        own = [[compute(declaration, each) for declaration in declarations] for each in (subject, *variants)]
        others = [compute(declaration, subject) for declaration in self.plugins]
        return np.array([np.concatenate(values + others)[columns] for values in own])
