"""Bytes to text, for the formats that do not declare their encoding."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
"""The first that fits is taken. A guess from a sample of the text would take some good UTF-8 for something else."""


def decode(data: bytes) -> str:
    found = from_bytes(data, steps=1, chunk_size=1, threshold=1e9, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    return str(found.best()).removeprefix("ï»¿")  # UTF-8's byte-order mark, before text that is none.


def decode_lines(data: bytes) -> str:
    """With every kind of line ending as a line feed."""
    return decode(data).replace("\r\n", "\n").replace("\r", "\n")
