"""The words of a MIDI file, and the part that sings them."""

import re

import numpy as np

from stilo.formats.lyrics import SUNG_SHARE
from stilo.formats.midi_events import MidiTrack
from stilo.piece import Array
from stilo.text import decode

_TEXT, _LYRIC = 0x01, 0x05
_FEWEST, _ON_NOTES = 4, 0.7
_BREAK = re.compile(r"[\s/\\]")


def sung(tracks: list[MidiTrack], attacks: list[tuple[int, Array]], resolution: int) -> list[tuple[int, int, int, str]]:
    """Each syllable's onset, part, verse and text, given each part's track and onsets.

    Sequencers also put credits into lyric events, so words count only if they follow the notes of one part.
    """
    karaoke = any(kind == _TEXT and data.startswith(b"@K") for track in tracks for _, kind, data in track.meta)
    found, verses = [], [0] * len(attacks)
    for number, track in enumerate(tracks):
        events = [(tick, data) for tick, kind, data in track.meta if kind == _LYRIC]
        if not events:
            texts = [(tick, data) for tick, kind, data in track.meta if kind == _TEXT and data[:1] != b"@"]
            events = texts if karaoke or _laid_out_as_karaoke([data for _, data in texts]) else []
        ticks = np.unique([tick for tick, data in events if data.strip()])
        candidates = [part for part, (on, onsets) in enumerate(attacks) if on == number and len(onsets)]
        if len(ticks) < _FEWEST or not (candidates := candidates or [p for p, a in enumerate(attacks) if len(a[1])]):
            continue
        hits = {part: _hits(ticks, attacks[part][1], resolution // 8) for part in candidates}
        # An accompaniment strikes with most syllables too, but has many more notes.
        part = max(candidates, key=lambda part: hits[part] / (len(ticks) + 0.2 * len(attacks[part][1])))
        if hits[part] >= max(_ON_NOTES * len(ticks), SUNG_SHARE * len(np.unique(attacks[part][1]))):
            verses[part] += 1
            words = _hyphenated(decode(b"\0".join(data.replace(b"\0", b"") for _, data in events)).split("\0"))
            found += [(tick, part, verses[part], text) for (tick, _), text in zip(events, words, strict=False)]
    return found


def _laid_out_as_karaoke(texts: list[bytes]) -> bool:
    """Some karaoke files do not say that they are. A slash begins each line, and a space each further word."""
    lines, words = (sum(bool(re.match(start + rb"[^\W\d]", text)) for text in texts) for start in (rb"[/\\]", b" "))
    return lines > 1 and 3 * words > len(texts)


def _hits(ticks: Array, onsets: Array, slack: int) -> int:
    return int((np.searchsorted(onsets, ticks + slack, side="right") > np.searchsorted(onsets, ticks - slack)).sum())


def _hyphenated(texts: list[str]) -> list[str]:
    """The standard ends each word with a space. Where no syllable has one, nothing shows which belong together."""
    spaced = any(text.strip() and (_BREAK.match(text) or _BREAK.match(text[-1])) for text in texts)
    return [
        _BREAK.sub(" ", text) + "-" * (spaced and not _BREAK.match(text[-1:]) and not _BREAK.match(following))
        for text, following in zip(texts, [*texts[1:], " "], strict=True)
    ]
