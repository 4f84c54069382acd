"""XML from bytes or from a compressed container, with no reach to the disk or the network."""

import io
import re
import zipfile
from html.entities import html5
from typing import Any

from lxml import etree

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import archives
from stilo.text import decode

Element = etree._Element

_OPTIONS: dict[str, Any] = {
    "encoding": "utf-8",
    "resolve_entities": "internal",
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
    "remove_blank_text": True,
}
_CONTAINER = "META-INF/container.xml"
_SCORE = re.compile(r"\.(xml|musicxml|mscx)$", re.IGNORECASE)
_AUXILIARY = re.compile(r"^(META-INF|__MACOSX|Excerpts|Thumbnails|Pictures)/|^chordlist\.xml$|\.(mss|json|ogg)$")
_NOTE_TAGS = (b"<note>", b"<note ", b"<Note>")
_ENTITY = re.compile(rb"&[A-Za-z][A-Za-z0-9]{1,30};")
ID = "xml-id"
"""What `xml:id` is called here. Under its own name, libxml2 refuses a file in which one is repeated or ill-formed."""


def parse(data: bytes) -> Element:
    """libxml2 itself refuses more than 256 levels of nesting, and entities that multiply."""
    # Editors save in another encoding and leave the declaration as it was, so the bytes decide.
    text = decode(data).lstrip().encode().replace(b"xml:id", ID.encode())
    if len(text) > 6 * limits.NOTES:
        limits.check(sum(map(text.count, _NOTE_TAGS)), limits.NOTES, "notes")
    if b"<!DOCTYPE" in text[:4096]:
        # The DTD of MusicXML, which is never fetched, has the same names for accented letters as HTML.
        text = _ENTITY.sub(_character, text)
    parser = etree.XMLParser(**_OPTIONS)
    try:
        root = etree.fromstring(text, parser)
    except etree.XMLSyntaxError as error:
        raise ReadError(f"line {error.lineno}: not well-formed XML: {error.msg}") from None
    if root.tag.startswith("{"):
        for element in root.iter("{*}*"):
            element.tag = element.tag.rpartition("}")[2]
    return root


def _character(entity: re.Match[bytes]) -> bytes:
    return "".join(f"&#{ord(c)};" for c in html5.get(entity[0][1:].decode(), "")).encode() or entity[0]


def unpack(data: bytes) -> bytes:
    """The score of an .mxl or .mscz archive: the first that its container file names, or else the only one."""
    with archives.unpacking(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archives.members(archive)
        named = parse(archives.member(archive, members[_CONTAINER])).iter("rootfile") if _CONTAINER in members else ()
        # MuseScore 4 names its style sheet and its chord list too, and may do so first.
        listed = [
            name for file in named if (name := file.get("full-path", "")) in members and not _AUXILIARY.search(name)
        ]
        found = [name for name in members if _SCORE.search(name) and not _AUXILIARY.search(name)]
        if not listed and len(found) != 1:
            raise ReadError(f"{_CONTAINER} does not name a score in the archive")
        return archives.member(archive, members[(listed or found)[0]])


def children(element: Element) -> list[Element]:
    """lxml slices faster than it iterates."""
    return element[:]  # type: ignore[index, return-value]


def text_of(element: Element | None) -> str:
    """All the text within an element, as one line."""
    if element is None or not len(element):
        return "" if element is None else " ".join((element.text or "").split())
    return " ".join("".join(map(str, element.itertext())).split())
