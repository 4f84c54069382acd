"""Sung syllables, cleared of what only lays them out."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from stilo.piece import Syllable

SUNG_SHARE = 0.1
"""An instrument's part with fewer syllables than this to an attack has credits or "cre-scen-do" in their place."""

_HYPHENS = "-\u00ad\u2010\u2011\u2013="
_LAYOUT = re.compile(r"^\s*\d+[.)]|[_|\u203f\u035c\ue000-\uf8ff]")
"""A verse's number, extenders, and the slurs and music-font signs of an elision."""


def hyphenated(text: str, syllabic: str | None) -> str:
    """With a hyphen if the word goes on, as MusicXML and MuseScore say that it does."""
    return f"{text}-" if syllabic in ("begin", "middle") else text


@lru_cache(maxsize=8192)
def _cleared(written: str) -> tuple[str, bool, bool]:
    """The text, and whether it is joined to the syllables before and after."""
    marked = " ".join(_LAYOUT.sub(" ", written).split())
    text = marked.strip(_HYPHENS + " ")
    if not any(map(str.isalpha, text)):
        return "", False, False
    return text, marked[0] in _HYPHENS, marked[-1] in _HYPHENS


def underlay(written: Iterable[Any]) -> tuple[Syllable, ...]:
    """From each syllable's onset, part, verse and text. They come back by part, verse and time."""
    rows = [(part, verse, at, *found) for at, part, verse, text in written if (found := _cleared(text))[0]]
    rows.sort(key=lambda row: row[:3])
    return tuple(
        Syllable(at, part, verse, text, after is not None and after[:2] == (part, verse) and (joined or after[4]))
        for (part, verse, at, text, _, joined), after in zip(rows, [*rows[1:], None], strict=False)
    )
