"""The sung words: their language, text and theme, and how they are set.

Files lose hyphens or spaces, so words are compared as one run of letters.
"""

from collections import Counter
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.lexicon import FREQUENT, TEXTS, THEMES
from stilo.descriptors.statistics import ratio
from stilo.descriptors.underlay import Verse, spelled, verses
from stilo.piece import Array, Piece

_LANGUAGES = {
    "latin": ("Latin", "latin"),
    "italian": ("Italian", "italian"),
    "french": ("French, old or modern", "french"),
    "german": ("German", "german"),
    "english": ("English", "english"),
    "iberian": ("Spanish or Portuguese", "spanish portuguese"),
    "west_slavic": ("Polish or Czech", "polish czech"),
    "dutch": ("Dutch", "dutch"),
    "russian": ("Russian", "russian"),
    "other": ("a language other than the usual ones", "scandinavian hungarian finnish unknown"),
}
_KNOWN = (*FREQUENT, "unknown")
_GROUPS = np.array([[name in group.split() for name in _KNOWN] for _, group in _LANGUAGES.values()])
_ORDINARY = {
    "kyrie": "the Kyrie",
    "gloria": "the Gloria",
    "credo": "the Credo",
    "sanctus": "the Sanctus and Benedictus",
    "agnus": "the Agnus Dei",
}
_TEXTS = _ORDINARY | {
    "requiem": "the Requiem's own texts",
    "magnificat": "the Magnificat",
    "doxology": "the Gloria Patri, which ends a psalm",
}
_THEMES = {"sacred": "God and worship", "love": "love", "nature": "flowers, birds, woods and the sky"}

_FEWEST_LETTERS = 5
_PHRASE = 8
"""Letters in a row that mark a text. Fewer would be any Latin."""
_LINE = 48
"""About the letters in a line or two of verse."""
_TRUST = 0.8
"""Runs of letters overlap, so their evidence is not independent."""
_USUAL = np.array([1 if name in ("latin", "italian", "french", "german", "english") else 0.2 for name in _KNOWN])
"""How often each language is sung, before any word is heard."""
_BITS = 5
_OPENING = " ``` "
"""Goes before a verse, so that an opening as short as "Kyrie" makes a phrase. It is letter 0."""
_WEIGHTS = 1 << _BITS * np.arange(_PHRASE - 1, -1, -1, dtype=np.int64)


def _letters(text: str) -> tuple[Array, Array]:
    """Letters as numbers from 1, a doubled one counting once, and the places at which a word may begin."""
    codes = np.frombuffer(f" {text} ".encode(), dtype=np.uint8).astype(np.int64) - ord("`")
    written = np.flatnonzero(codes >= 0)
    letters = codes[written]
    kept = letters == 0
    kept[:-1] |= letters[:-1] != letters[1:]
    kept[-1:] = True
    return letters[kept], (np.cumsum(kept) - kept)[codes[written - 1] <= 0]


def _runs(letters: Array, length: int = _PHRASE) -> Array:
    """One number for the letters that follow from each place on."""
    padded = np.concatenate((letters, np.zeros(length - 1, dtype=np.int64)))
    return np.correlate(padded, _WEIGHTS[-length:])


def _church_latin(text: str) -> Array:
    """Its spelling varies: caeli, coeli and celi, gratia and gracia, Hosanna and Osanna."""
    text = text.replace(" ", "")
    for written, heard in (("ph", "f"), ("h", ""), ("ae", "e"), ("oe", "e"), ("ti", "ci"), ("k", "c"), ("z", "s")):
        text = text.replace(written, heard)
    return _letters(text)[0]


@cache
def _spelling() -> Array:
    """For each run of three letters, the logarithm of how likely each language is to go on with the third."""
    size = 1 << _BITS
    tables, pooled = [], np.zeros((size, size))
    for language, listed in FREQUENT.items():
        # Latin has the liturgy besides, and Russian may be written in Latin letters.
        more = {"latin": " ".join(TEXTS.values()), "russian": spelled(listed)}.get(language, "")
        words = [[ord(c) - ord("`") for c, _ in groupby(word)] for word in spelled(f"{listed} {more}").split()]
        counts, starts = np.zeros((size,) * 3), np.zeros(size)
        pairs, ends = np.zeros((2, size, size))
        frequency = 1 / (np.minimum(np.arange(len(words)), 200) + 25)
        for word, weight in zip(words, frequency / frequency.sum(), strict=True):
            starts[word[0]] += weight
            if len(word) > 1:
                pairs[word[0], word[1]] += weight
                ends[word[-2], word[-1]] += weight
            for run in zip(word, word[1:], word[2:], strict=False):
                counts[run] += weight
        # Any word may follow any other.
        counts += ends[:, :, None] * starts + ends.sum(0)[:, None, None] * pairs
        counts *= len(words)
        pooled += counts.sum(0)
        single = _smoothed(counts.sum((0, 1)), np.full(size, 1 / size), 3)
        tables.append(_smoothed(counts, _smoothed(counts.sum(0), single, 8), 5))
    unknown = _smoothed(pooled, _smoothed(pooled.sum(0), np.full(size, 1 / size), 2000), 300)
    # Short lists miss much of a language, which then looks like any other.
    tables = [0.75 * table + 0.25 * unknown for table in (*tables, np.broadcast_to(unknown, (size,) * 3))]
    return np.log(np.stack(tables, axis=-1), dtype=np.float32).reshape(size**3, -1)


def _smoothed(counts: Array, fallback: Array, weight: float) -> Array:
    return (counts + weight * fallback) / (counts.sum(-1, keepdims=True) + weight)


def _languages(letters: Array) -> Array:
    """The share of each of `FREQUENT`, and of none. Each line leans to the languages of the others."""
    letters = letters[letters > 0]
    # Words that are sung again are no further evidence.
    new = np.sort(np.unique(_runs(letters, 5)[:-2], return_index=True)[1])
    starts = np.arange(0, max(len(new) - _LINE // 2, 1), _LINE)
    lines = _normalised(_TRUST * np.add.reduceat(_spelling()[_runs(letters, 3)[new]], starts).astype(float))
    shares = _USUAL
    for _ in range(4):
        weighed = lines * (shares + 0.01 * _USUAL)
        shares = (1 / weighed.sum(1)) @ weighed / len(lines)
    return shares


def _normalised(logarithms: Array) -> Array:
    odds = np.exp(logarithms - logarithms.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


@cache
def _phrases() -> tuple[Array, Array]:
    """Every phrase of the fixed texts in order of its number, and which texts have it."""
    found = []
    for name in _TEXTS:
        sections = [spelled(section) for section in TEXTS[name].split(".")]
        whole = " ".join(sections)
        repeated = [word * 3 for word in whole.split() if len(word) > 4]
        forms = [whole, *repeated, *(_OPENING + section for section in sections)]
        found.append(np.concatenate([_runs(_church_latin(form))[: 1 - _PHRASE] for form in forms]))
    phrases = np.unique(np.concatenate(found))
    return phrases, np.array([np.isin(phrases, own) for own in found])


def _texts(text: str) -> Array:
    """The share of the letters that come from each fixed text."""
    phrases, owners = _phrases()
    letters = _church_latin(text)
    runs, sung = _runs(letters), letters > 0
    place = np.searchsorted(phrases, runs) % len(phrases)
    matched = np.flatnonzero(phrases[place] == runs)
    shares = np.zeros(len(owners))
    if not len(matched):
        return shares
    owned = owners[:, place[matched]]
    # The Gloria holds most of the Agnus Dei, so shared words go to the text of which more is sung.
    heard = owners[:, np.unique(place[matched])].sum(1) / _sizes()
    free = sung.copy()
    for index in np.argsort(-owned.sum(1) * heard**0.25, kind="stable"):
        covered = np.minimum(matched[owned[index], None] + np.arange(_PHRASE), len(free) - 1)
        before = np.count_nonzero(free)
        free[covered] = False
        shares[index] = before - np.count_nonzero(free)
    return shares / sung.sum()


@cache
def _sizes() -> Array:
    return _phrases()[1].sum(1)


@cache
def _stems() -> Array:
    """Rows of each stem's theme, its language, and the first and the last run of letters that begin with it."""
    rows = []
    for theme, name in enumerate(_THEMES):
        for language, listed in THEMES[name].items():
            for stem in dict.fromkeys(map(spelled, listed.split())):
                letters = _letters(stem)[0][:_PHRASE]
                first = _runs(letters)[0]
                rows.append((theme, _KNOWN.index(language), first, first + _WEIGHTS[len(letters) - 1]))
    return np.array(rows).T


def _themes(letters: Array, starts: Array, languages: Array) -> Array:
    """Words of each theme to a hundred syllables. A stem counts as far as the piece is in its language."""
    theme, language, first, last = _stems()
    runs = np.sort(_runs(letters)[starts])
    counts = (np.searchsorted(runs, last) - np.searchsorted(runs, first)) * languages[language]
    return 100 * np.bincount(theme, counts) / len(starts)


def _repeats(verse: Verse) -> tuple[float, float]:
    """The shares of its phrases that have been sung before, and that have only just been."""
    runs = _runs(_letters(verse.letters)[0])[: 1 - _PHRASE]
    order = np.argsort(runs, kind="stable")
    distances = np.diff(order)[np.diff(runs[order]) == 0]
    return ratio(len(distances), len(runs)), ratio(int((distances <= _LINE).sum()), len(runs))


def _sounding(onset: Array, end: Array) -> int:
    """Ticks in which at least one of these notes sounds."""
    reached = np.maximum.accumulate(end)
    return int(reached[-1] - onset[0] - np.maximum(onset[1:] - reached[:-1], 0).sum())


def _setting(piece: Piece, sung: list[Verse]) -> list[float]:
    complete = sorted((verse for verse in sung if verse.complete), key=lambda verse: len(verse.onsets))
    if not complete:
        return [np.nan] * len(_SETTING)
    fullest = {verse.part: verse for verse in complete}
    notes = np.concatenate([verse.notes for verse in fullest.values()])
    sharing = np.unique(np.concatenate([verse.onsets for verse in fullest.values()]), return_counts=True)[1]
    lead = complete[-1]
    singing = np.zeros(len(piece.parts), dtype=bool)
    singing[list(fullest)] = True
    voiced, end = singing[piece.part], piece.end
    return [
        np.minimum(notes, 32).mean(),
        notes[notes >= 4].sum() / notes.sum(),
        *_repeats(lead),
        max(Counter(verse.part for verse in sung if 4 * len(verse.onsets) >= len(lead.onsets)).values()),
        len(fullest),
        ratio(float(sharing @ (sharing - 1)), len(notes) * (len(fullest) - 1)),
        1 - ratio(_sounding(piece.onset[voiced], end[voiced]), _sounding(piece.onset, end)),
    ]


_WORDS = [
    *each("sung_in_{}", "Share of the sung words that are in {}.", [(k, v[0]) for k, v in _LANGUAGES.items()]),
    *each("text_{}", "Share of the sung words that come from {}.", _TEXTS.items()),
    ("text_ordinary", "share", "Share of the sung words that come from the Ordinary of the Mass."),
    *each("words_{}", "How many words speak of {}, in a hundred syllables.", _THEMES.items(), unit="words"),
]
_SETTING = [
    ("notes_per_syllable", "notes", "How many notes are sung to a syllable, on average."),
    ("melismas", "share", "Share of the sung notes that are in melismas of four notes or more."),
    ("words_repeated", "share", "Share of the leading voice's words that it has sung before."),
    ("words_repeated_at_once", "share", "Share of the leading voice's words that repeat those just sung."),
    ("verses", "verses", "How many verses are written under the same notes."),
    ("singing_parts", "parts", "How many parts have words throughout."),
    ("syllables_together", "share", "Share of the other voices that begin a syllable when one does."),
    ("nobody_sings", "share", "Share of the piece that is left to the instruments."),
]


@feature(*_WORDS, *_SETTING, category="words", as_written=True)
def words(a: Analysis) -> Any:
    sung = list(verses(a.piece))
    # A later verse may be a translation, and voices with the same words tell no more than one.
    lines = dict.fromkeys(next(own).letters for _, own in groupby(sung, lambda verse: verse.part))
    text = "".join(_OPENING + line for line in lines)
    letters, starts = _letters(text)
    if np.count_nonzero(letters) < _FEWEST_LETTERS:
        return np.full((1, len(_WORDS) + len(_SETTING)), np.nan)
    texts = _texts(text)
    # A fixed text counts as Latin however few its words, and though the Kyrie's are Greek.
    fixed = min(max(2 * texts.sum() - 0.5, 0), 1)
    languages = (1 - fixed) * _languages(letters)
    languages[_KNOWN.index("latin")] += fixed
    return (
        _GROUPS @ languages,
        texts,
        texts[: len(_ORDINARY)].sum(),
        _themes(letters, starts[letters[starts] > 0], languages),
        _setting(a.piece, sung),
    )
