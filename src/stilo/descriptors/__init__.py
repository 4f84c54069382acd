"""The catalogue of features: Stilo's own, a module per subject, and whatever users have declared."""

from importlib import import_module

from stilo.descriptors.declaration import DECLARED, Feature
from stilo.descriptors.plugins.loading import load_installed

_SUBJECTS = {
    "frederico": "frederico",
    "portable": "scoring register tonality melody sonority progressions counterpoint texture rhythm meter form edges "
    "figures sections divisions contrasts cadences",
    "stated": "parts singers tempo words",
    "early": "early",
    "buzzanca": "buzzanca",
    "rich": "buzzanca touch",
}
"""`portable` leaves out the study's features, which depend on spelling, note values and how repeats are written, and
the `stated` ones, which one file of a piece has and another lacks."""


def _declared_in(subjects: str) -> dict[str, Feature]:
    modules = [import_module(f"{__name__}.{subject}").__name__ for subject in subjects.split()]
    return {n: d.features[n] for module in modules for n, d in DECLARED.items() if d.compute.__module__ == module}


SETS = {name: _declared_in(subjects) for name, subjects in _SUBJECTS.items()}
FEATURES = SETS["frederico"] | SETS["portable"] | SETS["stated"] | SETS["early"]
"""Stilo's own features of whole pieces."""
BUILT_IN = FEATURES | SETS["rich"]
"""With those of windows. Learners go by these alone, since their workers know of no others."""


def catalogue() -> dict[str, Feature]:
    """Every feature that can be measured here and now."""
    load_installed(DECLARED)
    return BUILT_IN | {name: declaration.features[name] for name, declaration in DECLARED.items()}
