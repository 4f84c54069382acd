"""Choosing features by set, category, name or pattern: `portable,-scoring,rpcf*`."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from stilo.descriptors import BUILT_IN, SETS, catalogue
from stilo.descriptors.declaration import DECLARED
from stilo.errors import UsageError, no_such

Selection = str | Sequence[str]


def terms_of(selection: Selection) -> list[str]:
    terms = selection.split(",") if isinstance(selection, str) else selection
    return [term.strip() for term in terms if term.strip()]


def select(
    selection: Selection, *, windows: bool = False, among: Sequence[str] | None = None, default: Selection = "all"
) -> tuple[str, ...]:
    """The names, from left to right. A minus takes features out again, or out of the `default` if it comes first.

    `among` has the columns of a table. A set grows with each release, so a table with most of one counts as having it.
    """
    categories = {name: feature.category.lower() for name, feature in catalogue().items()}
    known = dict.fromkeys(name for name in categories if DECLARED[name].windows == windows)
    names = dict.fromkeys(known if among is None else among)
    sets = {name: list(members) for name, members in SETS.items() if members.keys() <= known.keys()}
    sets |= {"columns": list(among)} if among else {}
    sets |= {"all": list(known), "plugins": [name for name in known if name in names and name not in BUILT_IN]}

    def members(term: str, complete: bool) -> list[str]:
        if (whole := sets.get(term.lower())) is not None and term not in names:
            found = [name for name in whole if name in names]
            if complete and whole and 2 * len(found) <= len(whole):
                raise UsageError(f"the table has only {len(found)} of the {len(whole)} features of the set {term}")
            return found
        found = [n for n in names if term.lower() in (n.lower(), categories.get(n)) or fnmatchcase(n, term)]
        if not found:
            what = f"set, category or feature{' of windows' * windows}"
            raise UsageError(no_such(what, term, [*sets, *dict.fromkeys(categories.get(n, n) for n in names), *names]))
        return found

    terms = terms_of(selection)
    chosen: dict[str, None] = {}
    for term in terms_of(default) + terms if terms and terms[0].startswith("-") else terms:
        if term.startswith("-"):
            for name in members(term[1:].strip(), complete=False):
                chosen.pop(name, None)
        else:
            chosen |= dict.fromkeys(members(term, complete=True))
    if not chosen:
        raise UsageError(f"{','.join(terms)!r} leaves no feature" + "; is a --plugin missing?" * ("plugins" in terms))
    return tuple(chosen)
