"""How a feature is declared, Stilo's or a user's. Tables, help, the reference and explanations all come from this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from stilo.descriptors import plugins

Function = TypeVar("Function", bound=Callable[[Any], Any])
Entry = tuple[str, str, str]
"""A name, a unit and one sentence for a musician."""


class Feature(NamedTuple):
    name: str
    category: str
    unit: str
    description: str


@dataclass(frozen=True, eq=False)
class Declaration:
    """Features that are computed together."""

    features: dict[str, Feature]
    compute: Callable[[Any], Any]
    needs_meter: bool
    as_written: bool
    absolute_pitch: bool
    windows: bool


DECLARED: dict[str, Declaration] = {}
"""By the name of each feature."""


def feature(
    *described: str | Entry,
    category: str = "mine",
    unit: str = "",
    needs_meter: bool = False,
    as_written: bool = False,
    absolute_pitch: bool = False,
    windows: bool = False,
) -> Callable[[Function], Function]:
    """Declare a function of an `Analysis` as a feature, for tables, rankings, models and explanations.

    Args:
        described: One sentence for a musician; the feature then has the function's name. For several features that
            are computed together, a (name, unit, sentence) for each; the function returns their values in that order.
        category: The subject, by which `feature_set` selects and explanations add up.
        unit: Such as `semitones`. A `share` is shown as a percentage, and `yes/no` as a word.
        needs_meter: Whether the feature is missing, and the function not called, for music without a meter.
        as_written: Whether the function gets the score with its repeats, trills, grace notes and unisons.
        absolute_pitch: Whether transposing a piece changes the value.
        windows: Whether it is a feature of windows. The function then gets `Windows`, and returns a value for each.

    Returns:
        A decorator, which leaves the function as it is. NaN or None from the function is a missing value. Declaring
        a name again replaces it, and any that were declared with it.

    Example:
        >>> @stilo.feature("Share of the top line's moves that span a sixth or more.", category="mine", unit="share")
        ... def wide_leaps(analysis):
        ...     return (abs(analysis.melody.intervals) >= 8).mean()
        >>> stilo.features("examples/victimae-paschali.krn", "mine").wide_leaps.round(3).tolist()
        [0.0]
    """
    plugins.check_description(described)

    def declare(function: Function) -> Function:
        entries = [
            (getattr(function, "__name__", "?"), unit, entry) if isinstance(entry, str) else entry
            for entry in described
        ]
        features = {name: Feature(name, category, *rest) for name, *rest in entries}
        plugins.check_names(features, function, DECLARED)
        declaration = Declaration(features, function, needs_meter, as_written, absolute_pitch, windows)
        for name in {name for replaced in features.keys() & DECLARED for name in DECLARED[replaced].features}:
            DECLARED.pop(name, None)
        DECLARED.update(dict.fromkeys(features, declaration))
        return function

    return declare


def each(name: str, sentence: str, cases: Iterable[tuple[Any, str]], unit: str = "share") -> list[Entry]:
    """One entry for each case, whose key goes into the name's `{}` and whose words into the sentence's."""
    return [(name.format(key), unit, sentence.format(words)) for key, words in cases]


def pairs(cases: Iterable[tuple[Any, str]], link: str = " and then ") -> list[tuple[str, str]]:
    """Every case followed by every case."""
    listed = list(cases)
    return [(f"{first}_{second}", f"{one}{link}{other}") for first, one in listed for second, other in listed]
