"""The words of ABC's w: lines, laid under the notes."""

import re
from collections.abc import Iterator, Sequence

from stilo.formats.abc_fields import unescaped
from stilo.formats.draft import Exact

_TOKEN = re.compile(r"((?:\\.|[^\s\-_*|\\])+)(_*)(-|(?=\s+(-)))?|[-_*|]")


def aligned(line: str, notes: Sequence[tuple[Exact, Exact]]) -> Iterator[tuple[Exact, str]]:
    """Each syllable's onset and text, given the onset of each note and of its bar."""
    at = 0
    for token in _TOKEN.finditer(line):
        if token[0] == "|":
            while 0 < at < len(notes) and notes[at][1] == notes[at - 1][1]:
                at += 1
            continue
        if token[1] and at < len(notes):
            yield notes[at][0], unescaped(token[1]).replace("~", " ") + (token[3] or token[4] or "")
        at += 1 + len(token[2] or "")
