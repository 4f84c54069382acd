"""What else parts the labels of a data set, so that a difference between them may be of that and not of style."""

from collections import Counter
from itertools import permutations
from pathlib import PurePath

import numpy as np

from stilo.corpus.dataset import Dataset
from stilo.descriptors import SETS
from stilo.extensions import EXTENSIONS
from stilo.model.storage import load
from stilo.piece import Array
from stilo.tables.sheets import column_key

_STATED = ("genre", "scoring", "source", "collection")
_HEARD = ("genre", "scoring")
_APART = 0.3
"""The share of one label's files that would have to change, for it to be made up as another is."""
_SELDOM = 0.05


def circumstances(dataset: Dataset) -> dict[str, Array]:
    """Each file's genre, scoring, source and so on. The built-in model hears the first two, if no column has them."""
    found = {name: dataset.column(name) for name in _STATED if dataset.has(name)}
    endings = [PurePath(path).suffix.lower().partition("#")[0] for path in dataset.column("path")]
    found["file format"] = np.array([EXTENSIONS.get(ending, "") for ending in endings])
    unstated = [name for name in _HEARD if name not in found]
    if unstated and 2 * len(SETS["portable"].keys() & dataset.names) > len(SETS["portable"]):
        model, place = load(), {name: column for column, name in enumerate(dataset.names)}
        table = np.column_stack((dataset.table, np.full(len(dataset), np.nan)))
        results = model.judge(table[:, [place.get(name, -1) for name in model.features]], [""] * len(dataset))
        found |= {
            f"{name}, as Stilo hears it": np.array([result[name].label for result in results]) for name in unstated
        }
    return found


def _shares(values: Array) -> Counter[str]:
    known = values[values != ""]
    return Counter({value: count / len(known) for value, count in Counter(known.tolist()).items()})


def confounds(labels: Array, found: dict[str, Array], fixed: tuple[str | None, ...], of: str = "") -> list[str]:
    """A remark for each circumstance that is not `fixed`, on the two labels that differ most in it.

    Only pairs with the label `of` count, if there is one.
    """
    remarks = []
    for name, values in found.items():
        shares = {
            label: own for label in sorted(set(labels.tolist()) - {""}) if (own := _shares(values[labels == label]))
        }
        pairs = [pair for pair in permutations(shares, 2) if of in ("", pair[0])]
        if column_key(name) in map(column_key, filter(None, fixed)) or not pairs:
            continue
        one, other = max(pairs, key=lambda pair: (shares[pair[0]] - shares[pair[1]]).total())
        if (excess := shares[one] - shares[other]).total() >= _APART:
            value = excess.most_common(1)[0][0]
            remarks.append(
                f"{one} and {other} differ in {name}: {value} has {shares[one][value]:.0%} of the files of one and "
                f"{shares[other][value]:.0%} of the other. The result may rest on that."
            )
    return remarks


def departures(questioned: dict[str, Array], known: dict[str, Array], candidate: str) -> list[str]:
    """A remark for each circumstance of a work's files that a candidate's files seldom have."""
    remarks = []
    for name in (name for name in questioned if name in known):
        own, theirs = _shares(questioned[name]), _shares(known[name])
        if own and theirs and sum(theirs[value] for value in own) < _SELDOM:
            remarks.append(f"It differs from nearly all of {candidate}'s files in {name}: {own.most_common(1)[0][0]}.")
    return remarks
