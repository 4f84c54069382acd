"""One reader per format, each from bytes to a `Piece`."""

import codecs
import io
import re
from importlib import import_module
from pathlib import Path
from typing import Any

from stilo import limits
from stilo.errors import ReadError
from stilo.extensions import EXTENSIONS, FORMAT_NAMES
from stilo.piece import Piece

_XML_READERS = {
    "score-partwise": "musicxml", "score-timewise": "musicxml", "museScore": "musescore",
    "mei": "mei", "meiCorpus": "mei", "music": "mei",
}  # fmt: skip


def parse(data: bytes, name: str) -> Piece:
    """Read the bytes of a file. Its content tells the format; where that is unclear, its name does."""
    try:
        if not data or data.isspace():
            raise ReadError("the file is empty")
        found = _recognise(data) or EXTENSIONS.get(Path(name).suffix.lower().partition("#")[0])
        if found is None:
            raise ReadError(f"not a {FORMAT_NAMES} file")
        if found == "xml":
            return _read_xml(data)
        limits.check(len(data), limits.COMPACT_BYTES, "bytes")
        return import_module(f"stilo.formats.{found}").read(data)
    except ReadError as error:
        raise ReadError(f"{name}: {error}") from None


def _read_xml(data: bytes) -> Piece:
    from stilo.formats import xml_files

    root = xml_files.parse(xml_files.unpack(data) if data.startswith(b"PK") else data)
    if root.tag not in _XML_READERS:
        raise ReadError(
            f"line {root.sourceline}: not a MusicXML, MuseScore or MEI score: the root element is <{root.tag}>"
        )
    return import_module(f"stilo.formats.{_XML_READERS[root.tag]}").read_tree(root)


def _recognise(data: bytes) -> str | None:
    if data.startswith((b"MThd", b"RIFF")):
        return "midi"
    # Without its zero bytes and byte-order mark, UTF-16 opens like ASCII.
    opening = data[:4096].replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b" \t\r\n")
    if opening[:15].lower().startswith((b"<!doctype html", b"<html")):
        raise ReadError("line 1: this is a web page, not a score; the download may have failed")
    if opening.startswith((b"PK", b"<")):
        return "xml"
    if opening.startswith((b"!", b"**")):
        return "kern"
    if re.search(rb"(?m)^(%abc|X:\s*\d)", opening):
        return "abc"
    # Chant has a name, or else a clef that follows the line of %% or opens the file.
    chant = rb"(?m)^name:.*;|(^%%+\s*$|\A)[^()]{0,200}\(\s*[cf]b?[1-5]"
    return "gabc" if re.search(chant, opening) else None


def as_bytes(score: Any) -> bytes:
    """Bytes as they are, or a music21 or partitura score as MusicXML, written by its own library."""
    if isinstance(score, bytes | bytearray | memoryview):
        return bytes(score)
    libraries = {kind.__module__.partition(".")[0] for kind in type(score).__mro__}
    if "music21" in libraries:
        return import_module("music21.musicxml.m21ToXml").GeneralObjectExporter(score).parse()
    if "partitura" in libraries:
        buffer = io.BytesIO()
        import_module("partitura").save_musicxml(score, buffer)
        return buffer.getvalue()
    raise TypeError(f"expected a path, bytes, or a music21 or partitura score, not {type(score).__name__}")
