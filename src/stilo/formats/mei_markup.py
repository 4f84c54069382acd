"""MEI's markup reduced to one text: one reading of several, copies written out, and every identifier unique."""

from bisect import bisect_left
from copy import deepcopy

from stilo import limits
from stilo.errors import ReadError
from stilo.formats.xml_files import ID, Element

_PREFERRED = ("lem", "corr", "reg", "expan", "add")


def reference(element: Element, name: str) -> str:
    return element.get(name, "").rpartition("#")[2].strip()


def settle(root: Element) -> None:
    """A copy may be of a reading that is not chosen, so the copies are made first."""
    _write_out_copies(root)
    for alternatives in list(root.iter("app", "rdgGrp", "choice", "subst")):
        preferred = (
            c for c in alternatives if c.tag in _PREFERRED or (c.tag == "rdgGrp" and c.find("lem") is not None)
        )
        chosen = next(preferred, next(iter(alternatives), None))
        alternatives[:] = [] if chosen is None else [chosen]
    for ossia in list(root.iter("ossia")):
        # Before version 4, an alternative is the second with its number, or one that has none.
        regular = [child for child in ossia if child.tag not in ("oStaff", "oLayer")]
        numbered = {child.get("n"): child for child in reversed(regular) if child.get("n")}
        ossia[:] = regular if len(regular) < len(ossia) else list(reversed(numbered.values())) or regular[:1]
    for gone in list(root.iter("del", "incip", "annot", "oStaff", "oLayer")):
        if gone.tag != "del" or next(gone.iterancestors("restore"), None) is None:
            gone.clear()
    _tell_apart(root)


def _write_out_copies(root: Element) -> None:
    named = {element.get(ID): element for element in reversed(root.findall(f".//*[@{ID}]"))}
    pending = [(element, 0) for element in root.iter() if element.get("copyof") or element.get("sameas")][::-1]
    copied = 0
    while pending:
        element, depth = pending.pop()
        limits.check(depth, limits.NESTING, "levels of copies within copies")
        name = reference(element, "copyof") or reference(element, "sameas")
        original = named.get(name)
        if original is None:
            if element.get("copyof"):
                raise ReadError(f"line {element.sourceline}: copyof names {name[:40]!r}, which is not in the file")
            continue
        if original is element or original in element.iterancestors():
            raise ReadError(f"line {element.sourceline}: <{element.tag}> is a copy of itself")
        element.attrib.pop("copyof", "")
        for attribute, value in original.attrib.items():
            if attribute != ID and element.get(attribute) is None:
                element.set(attribute, value)
        if not len(element):
            element.extend([deepcopy(child) for child in original])
            inner = list(element.iter())
            limits.check(copied := copied + len(inner), limits.NOTES, "copied elements")
            pending += [(part, depth + 1) for part in inner if part.get("copyof")]


def _tell_apart(root: Element) -> None:
    """Where an identifier is repeated, a tie or a span means the first from its own measure on."""
    places: dict[str, list[int]] = {}
    pointers, measure, elements = [], 0, list(root.iter())
    for place, element in enumerate(elements):
        measure = place if element.tag == "measure" else measure
        if name := element.get(ID):
            places.setdefault(name.strip(), []).append(place)
        if element.get("startid") or element.get("endid"):
            pointers.append((element, measure))
    for name, found in places.items():
        for place in found[1:]:
            elements[place].set(ID, f"{name} {place}")
    for element, earliest in pointers:
        for end in ("startid", "endid"):
            if found := places.get(reference(element, end), []):
                earliest = found[min(bisect_left(found, earliest), len(found) - 1)]
                element.set(end, elements[earliest].get(ID, ""))
                earliest += element.tag == "tie"
