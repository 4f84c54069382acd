"""Roman numerals. A root is given in fifths above the local tonic."""

from typing import NamedTuple

from stilo.analysis.chords import KINDS, NAMES
from stilo.analysis.harmony import QUALITIES

NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
_TRIAD_FIGURES, _SEVENTH_FIGURES = ("", "6", "64"), ("7", "65", "43", "42")
_AUGMENTED_SIXTHS = {"German": ("Ger", 6), "Italian": ("It", 6), "French": ("Fr", 2)}
"""Each one's sign, and its root in the key to whose dominant it leads."""
_DOMINANT, _LEADING_NOTE, _NEAPOLITAN = 1, 5, -5


class Chord(NamedTuple):
    root: int
    kind: int
    inversion: int
    minor_key: bool

    @property
    def major(self) -> bool:
        return KINDS[NAMES[self.kind]].fifths[1] == 4

    @property
    def diatonic(self) -> bool:
        """In minor, the leading note belongs to the key."""
        scale = (*range(-4, 3), _LEADING_NOTE) if self.minor_key else range(-1, 6)
        return all(self.root + fifths in scale for fifths in KINDS[NAMES[self.kind]].fifths)


def _degree(root: int, major: bool, lowest: int) -> str:
    """`lowest` is the flattest root that needs no accidental."""
    alter, name = (root - lowest) // 7, NUMERALS[4 * root % 7]
    return "#" * alter + "b" * -alter + (name if major else name.lower())


def numeral(chord: Chord) -> str:
    """The root's degree and the chord's quality. In minor, the leading note needs no sharp."""
    lowest = -4 if chord.minor_key and chord.root != _LEADING_NOTE else -1
    quality = QUALITIES[KINDS[NAMES[chord.kind]].quality]
    return _degree(chord.root, chord.major, lowest) + quality.suffix


def _variable(root: int, minor_key: bool) -> bool:
    """Whether it is the sixth or seventh degree in minor, which RomanText takes as raised under a small letter."""
    return minor_key and NUMERALS[4 * root % 7] in ("VI", "VII")


def _writable(root: int, major: bool, minor_key: bool) -> int:
    """On those degrees a flat before a capital, or a sharp before a small letter, is taken as a mere caution."""
    if _variable(root, minor_key) and (root < -4 if major else root > _LEADING_NOTE):
        return root + (12 if major else -12)
    return root


def _romantext_degree(root: int, major: bool, minor_key: bool) -> str:
    root = _writable(root, major, minor_key)
    return _degree(root, major, -4 if minor_key and (major or not _variable(root, minor_key)) else -1)


def _applied_to(goal: int, chord: Chord, following: Chord | None) -> str:
    """The chord that a dominant leads to is the one that follows, or else the key's own on that degree."""
    if goal == 0:
        return ""
    minor_triads = (-1, 0, 2) if chord.minor_key else (2, 3, 4, 5)
    arrives = following is not None and following.root == goal and NAMES[following.kind].endswith(("major", "minor"))
    major = following.major if following and arrives else goal not in minor_triads
    return "/" + _romantext_degree(goal, major, chord.minor_key)


def figure(chord: Chord, following: Chord | None, *, applied: bool = True) -> str:
    """As RomanText spells it. `following` is the next chord on another root, seen from this one's key.

    Without `applied`, as for modal music, every triad stands on its own degree.
    """
    name, root = NAMES[chord.kind], chord.root
    kind, goal = KINDS[name], following.root if following else None
    digits = (_SEVENTH_FIGURES if len(kind.fifths) == 4 else _TRIAD_FIGURES)[chord.inversion]
    if name in _AUGMENTED_SIXTHS:
        sign, usual = _AUGMENTED_SIXTHS[name]
        return sign + (digits or "53") + _applied_to(root - usual, chord, None)
    sign = QUALITIES[kind.quality].suffix.removesuffix("7")
    plain = _romantext_degree(root, chord.major, chord.minor_key) + sign + digits
    if not applied and len(kind.fifths) == 3:
        return plain
    if kind.cadential and goal == root + _DOMINANT and (root or chord.major != chord.minor_key):
        return "Cad64" + _applied_to(root, chord, chord)
    if name == "major" and root == _NEAPOLITAN and chord.inversion == 1:
        return "N6"
    if name == "dominant seventh" or (
        name == "major" and not chord.diatonic and (root >= 2 or goal == root - _DOMINANT) and root < 7
    ):
        return f"V{digits}{_applied_to(root - _DOMINANT, chord, following)}"
    if "diminished" in name and (root > _LEADING_NOTE or (not chord.diatonic and goal == root - _LEADING_NOTE)):
        return f"vii{sign}{digits}{_applied_to(root - _LEADING_NOTE, chord, following)}"
    if name in ("major seventh", "minor seventh"):  # Unmarked, their seventh is the scale's.
        seventh = _writable(root, chord.major, chord.minor_key) + kind.fifths[3]
        sharps = (seventh + (4 if chord.minor_key else 1)) // 7
        return plain + f"[{'#' * sharps}7]" * (sharps > 0)
    return plain
