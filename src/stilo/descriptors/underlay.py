"""Which of a file's lyrics are sung. Files also keep credits, chord symbols, fingerings and directions as lyrics."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from stilo.piece import Array, Piece, Syllable

_LONGEST_MELISMA = 12
"""Past this many notes to a syllable, it is likelier that the editor has stopped giving the words."""
_FEW = 32
"""Fewer syllables than this may be a title or a credit."""
_INCIPIT_WITHIN = 4
_CREDIT_REACH = 8

_CYRILLIC = "a b v g d e zh z i i k l m n o p r s t u f kh ts ch sh shch - y j e ju ja"
"""With the j, v and y that no other spelling is left with, so that the alphabet shows."""
_SPELLINGS = str.maketrans(
    {chr(0x430 + place): letters for place, letters in enumerate(_CYRILLIC.split())}
    | {"j": "i", "y": "i", "v": "u", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th"}
)
_OTHER_SCRIPT = "{|"
"""Stands for a letter of any other alphabet. These two come after z."""
_OTHER_LETTER = re.compile(r"[^\W\d_a-z\u02b0-\u02ff]")
_MISREAD_CYRILLIC = re.compile(r"\W*[\xc0-\xff]{2,}\W*")

_WORD, _AMBIGUOUS, _SIGN, _CREDIT = range(4)
_CREDITS = re.compile(
    r"©|\(c\)|@|www|http|\.com\b|\b(1[5-9]|20)\d\d\b|\b(copyright|sequenced|midi|karaoke|arr(?=\.)|arranged|transcribed"
    r"|edited|composed|typeset|lyrics|cpdl|reserved)\b"
)
_SIGNS = re.compile(r"\d(?![\d.]*\.\w)|[#%^$+\u266d-\u266f]")
"""Digits among them, unless they number the verses."""
_LABELS = re.compile(
    r"[a-h](b|is|e?s)?(m|mi|min|ma|maj|dim|aug|sus|add|dur|moll)?(/[a-h]b?)?|[ivx]+o?(/[ivx]+)?|[a-z]|[pi]ac|hc"
    r"|do|ut|re|mi|fa|sol?|la|[st]i"
    r"|cresc|cre|scen|decresc|dim|rit|rall|accel|poco|ped|pizz|arco|ten|on|off|up|down|solo|tutti"
)
"""Chords, numerals, cadences, note names, fingers and directions. Most are also syllables of real words."""
_HEADINGS = re.compile(
    r"copyright|sequenc|arrang|transcri|composed|editedby|musicby|wordsby|edition|publish|verlag"
    r"|allegr[oe]t*o?|andant|adagio|moderato|vivace"
    r"|presto|larg(o|hetto)|crescendo|diminuendo|ritard|rallent|atempo|dacapo|sonat|prelud|fug(a|ue)$|symphon|concerto"
    r"|menuet|minuet|[vw]al(tz|zer)|etude|opus|bwv|tacet|^(superius|(dis)?cantus|altus|bassus|(contra)?tenor|soprano)+$"
)


def spelled(text: str) -> str:
    """In plain small letters, with u for v and i for j and y, since old sources use them alike."""
    plain = unicodedata.normalize("NFKD", " ".join(text.casefold().split())).translate(_SPELLINGS)
    return re.sub("[^a-z{| ]", "", _OTHER_LETTER.sub(_OTHER_SCRIPT, re.sub("[{|]", "", plain)))


@lru_cache(maxsize=16384)
def _read(text: str) -> tuple[str, int]:
    """A syllable's letters, and what it seems to be."""
    if _MISREAD_CYRILLIC.fullmatch(text):  # MIDI files do not say that they are in the Russian code page.
        text = text.encode("cp1252", "ignore").decode("cp1251", "ignore")
    letters, small = spelled(text), text.lower()
    if _CREDITS.search(small):
        return letters, _CREDIT
    if _SIGNS.search(small) or not re.search("[aeiouy|]", letters):
        return letters, _SIGN
    return letters, _AMBIGUOUS if _LABELS.fullmatch(re.sub(r"[^\w/]", "", small)) else _WORD


class Verse(NamedTuple):
    """One line of words under one part."""

    part: int
    letters: str
    """As `spelled`, with a space between syllables as between words: many files do not tell them apart."""
    onsets: Array
    """Of the notes that bear a syllable."""
    notes: Array
    """How many notes each of these has, up to the next."""
    complete: bool
    """Whether the words go on through the part, rather than just name its opening."""


def verses(piece: Piece) -> Iterator[Verse]:
    """The lines of lyrics that lie on notes and read as words."""
    for part, in_part in groupby(piece.lyrics, itemgetter(1)):
        struck = piece.onset[piece.part == part]
        attacks = struck[np.diff(struck, prepend=-1) > 0]
        one_line, underlaid = len(attacks) > 0.8 * len(struck), False
        for _, in_verse in groupby(in_part, itemgetter(2)):
            verse = _verse(list(in_verse), attacks, piece.resolution // 8) if len(attacks) else None
            if verse is None:
                continue
            underlaid |= verse.complete
            incipit = one_line and verse.onsets[0] <= attacks[:_INCIPIT_WITHIN][-1]
            if underlaid or incipit or len(verse.onsets) >= _FEW:
                yield verse


def _verse(syllables: list[Syllable], attacks: Array, slack: int) -> Verse | None:
    onsets, parts, _, texts, _ = zip(*syllables, strict=True)
    letters, seeming = zip(*map(_read, texts), strict=True)
    ticks, kinds = np.array(onsets), np.array(seeming)
    words, _, signs, credits = np.bincount(kinds, minlength=4).tolist()
    if words < 0.3 * len(kinds) or signs > 0.3 * len(kinds):
        return None
    if len(kinds) < _FEW and (credits or _HEADINGS.search(re.sub(r"\W", "", "".join(texts).lower()))):
        return None
    place = np.searchsorted(attacks, ticks + slack, side="right") - 1
    kept = (place >= 0) & (attacks[place] >= ticks - slack)
    if 2 * kept.sum() < len(kept):
        return None
    kept &= kinds < _SIGN
    for credit in np.flatnonzero(kinds == _CREDIT) if credits else ():
        kept[max(credit - _CREDIT_REACH, 0) : credit + _CREDIT_REACH + 1] = False
    if not kept.any():
        return None
    place = np.unique(place[kept])
    notes = np.diff(place, append=len(attacks))
    complete = len(place) >= 8 and 2 * np.minimum(notes, _LONGEST_MELISMA).sum() >= len(attacks)
    return Verse(parts[0], " ".join(compress(letters, kept.tolist())), attacks[place], notes, bool(complete))
