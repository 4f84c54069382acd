"""One reader per format, each from bytes to a `Piece`."""

import codecs
import io
import os
import re
import stat
from importlib import import_module
from pathlib import Path
from typing import Any

from stilo.errors import ReadError
from stilo.extensions import EXTENSIONS, FORMAT_NAMES
from stilo.formats import limits
from stilo.piece import Piece

_XML_READERS = {
    "score-partwise": "musicxml", "score-timewise": "musicxml", "museScore": "musescore",
    "mei": "mei", "meiCorpus": "mei", "music": "mei",
}  # fmt: skip


def read(source: Any) -> Piece:
    """Read a path, the bytes of a file, or a music21 or partitura score.

    Raises `ReadError`, which names the file, the place and the cause.
    """
    if isinstance(source, Piece):
        return source
    if isinstance(source, str | os.PathLike):
        return parse(load(source), os.fspath(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return parse(bytes(source), "<bytes>")
    return parse(_export(source), f"<{type(source).__name__}>")


def load(path: str | os.PathLike[str], limit: int = limits.BYTES) -> bytes:
    """The bytes of a file within the size limit."""
    try:
        status = Path(path).stat()
        limits.check(status.st_size, limit, "bytes")
        with Path(path).open("rb") as file:
            data = file.read(-1 if stat.S_ISREG(status.st_mode) else limit + 1)  # A pipe does not tell its size.
        limits.check(len(data), limit, "bytes")
        return data
    except (OSError, ValueError, ReadError) as error:
        raise ReadError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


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


def _export(score: Any) -> bytes:
    """A music21 or partitura score as MusicXML, written by its own library."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(score).__mro__}
    if "music21" in libraries:
        return import_module("music21.musicxml.m21ToXml").GeneralObjectExporter(score).parse()
    if "partitura" in libraries:
        buffer = io.BytesIO()
        import_module("partitura").save_musicxml(score, buffer)
        return buffer.getvalue()
    raise TypeError(f"expected a path, bytes, or a music21 or partitura score, not {type(score).__name__}")
