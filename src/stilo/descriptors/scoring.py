"""Who plays. A piano counts as no instrument named, because it is what a file has when it says nothing."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import mean
from stilo.instruments import INSTRUMENTS


def _family(name: str) -> set[str]:
    return {code for code, instrument in INSTRUMENTS.items() if instrument.family == name}


_GROUPS = {
    "voices": ("voices", _family("voice")),
    "strings": ("bowed strings", _family("strings")),
    "woodwind": ("woodwind", _family("woodwind")),
    "brass": ("brass", _family("brass")),
    "organ": ("the organ", {"organ"}),
    "harpsichord": ("the harpsichord", {"cemba"}),
    "plucked": ("guitar, lute or harp", _family("plucked")),
    "band": ("electric instruments, saxophones or synthesisers", _family("band")),
}
_TELLING = {
    "viola": ("a viola", {"viola"}),
    "double_bass": ("a double bass", {"cbass"}),
    "horn": ("a horn", {"cor"}),
    "timpani": ("timpani", {"timpa"}),
    "drum_kit": ("a drum kit", {"drums"}),
}


@feature(
    *each("scored_for_{}", "Share of the notes that are given to {}.", [(k, v[0]) for k, v in _GROUPS.items()]),
    *each("has_{}", "The piece calls for {}.", [(k, v[0]) for k, v in _TELLING.items()], unit="yes/no"),
    ("accompanied_solo", "yes/no", "One or two named voices or instruments play over a keyboard or guitar."),
    ("orchestra", "yes/no", "Strings play with woodwind or brass."),
    ("instruments", "instruments", "How many different instruments are named, not counting voices and keyboards."),
    ("unison_doubling", "share", "Share of the notes that double another part at the unison."),
    ("drum_strokes", "share", "Share of all strokes that fall on unpitched percussion."),
    category="scoring",
    as_written=True,
)
def scoring(a: Analysis) -> Any:
    score = a.score
    notes = np.bincount(score.part, minlength=len(score.parts))
    played = [
        mean(np.array([not codes.isdisjoint(part.instruments) for part in score.parts], dtype=float), notes)
        for _, codes in _GROUPS.values()
    ]
    named = {code for part in score.parts for code in part.instruments}
    doubled = ((np.diff(score.onset) == 0) & (np.diff(score.midi) == 0)).sum() / len(score)
    drums = len(score.drum_onsets) / (len(score.drum_onsets) + len(score))
    voices, strings, woodwind, brass = played[:4]
    soloists = voices + strings + woodwind + brass
    return (
        played,
        [not codes.isdisjoint(named) for _, codes in _TELLING.values()],
        0.03 < soloists < 0.55,
        strings > 0.1 and woodwind + brass > 0,
        len(named - _family("voice") - _family("keyboard")),
        doubled,
        drums,
    )


_PLAYERS = {
    "violin": ("violins", {"violn"}),
    "cello": ("cellos", {"cello"}),
    "string_section": ("a body of strings", {"strings"}),
    "flute": ("flutes", {"flt", "picco", "flt_a", "flt_b"}),
    "early": ("recorders or viols", {"fltds", "fltda", "fltdt", "fltdb", "viol"}),
    "oboe": ("oboes", {"oboe", "cangl"}),
    "clarinet": ("clarinets", {"clar", "clars"}),
    "bassoon": ("bassoons", {"fagot"}),
    "trumpet": ("trumpets", {"tromp"}),
    "trombone": ("trombones or tubas", {"tromb", "tuba"}),
    "harp": ("harps", {"arpa"}),
    "percussion": ("percussion other than timpani", _family("percussion") - {"timpa"}),
    "singer": ("singers", _family("voice")),
    "string": ("bowed strings of any kind", _family("strings")),
    "wind": ("wind instruments of any kind", _family("woodwind") | _family("brass")),
}


@feature(
    *each("{}_parts", "How many parts are for {}.", [(k, v[0]) for k, v in _PLAYERS.items()], "parts"),
    ("voices_and_players", "yes/no", "Named voices sing with two or more strings or winds."),
    category="scoring",
    as_written=True,
)
def players(a: Analysis) -> Any:
    counts = {
        name: sum(not codes.isdisjoint(part.instruments) for part in a.score.parts)
        for name, (_, codes) in _PLAYERS.items()
    }
    return *counts.values(), counts["singer"] > 0 and counts["string"] + counts["wind"] >= 2
