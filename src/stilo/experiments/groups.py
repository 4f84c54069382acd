"""Labels or features gathered under names, as a user writes them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from stilo.errors import UsageError
from stilo.learning.learners import PERIODS
from stilo.tables import is_table, read_table

Groups = str | Mapping[str, str]
"""Each label's group: a mapping, `periods` for the study's, a table of label and group, or `dance=waltz+mazurka`."""


def label_groups(groups: Groups) -> Mapping[str, str]:
    if not isinstance(groups, str):
        return groups
    if groups == "periods":
        return PERIODS
    if is_table(Path(groups)):
        sheet = read_table(groups)
        return {
            label: group for label, group in zip(sheet.column("label"), sheet.column("group"), strict=True) if group
        }
    return {label: group for group, labels in named_lists(groups.split(",")).items() for label in labels}


def named_lists(texts: Iterable[str]) -> dict[str, list[str]]:
    """From `name=a+b`."""
    lists = {}
    for text in texts:
        name, _, members = text.partition("=")
        if not (name.strip() and members.strip()):
            raise UsageError(f"expected a name and its members, as in dances=waltz+mazurka, not {text!r}")
        lists[name.strip()] = [member.strip() for member in members.replace(",", "+").split("+")]
    return lists
