"""The opening of a piece in notation, by Verovio."""

import subprocess
import sys
from fractions import Fraction
from itertools import pairwise

import numpy as np

from stilo.analysis import Analysis
from stilo.errors import ReadError
from stilo.piece import Piece
from stilo.pitch import LETTERS, key_signature, note_name
from stilo.text import decode

_SECONDS, _BARS, _ATTACKS = 30, 8, 96
_VALUES = {Fraction(4, n) * dot: f"{n}{'.' * (dot > 1)}" for n in (1, 2, 4, 8, 16, 32) for dot in (1, Fraction(3, 2))}
_OPTIONS = {
    "pageWidth": 2400,
    "systemMaxPerPage": 2,
    "adjustPageHeight": True,
    "header": "none",
    "footer": "none",
    "svgViewBox": True,
    "breaks": "auto",
}


def _kern_pitch(midi: int, fifths: int) -> str:
    name = note_name(midi, fifths)
    octave = int(name[1:].lstrip("#b"))
    return (name[0].lower() * (octave - 3) or name[0] * (4 - octave)) + "#" * name.count("#") + "-" * name.count("b")


def _reciprocal(quarters: Fraction) -> str:
    return f"{(4 / quarters).numerator}%{(4 / quarters).denominator}".removesuffix("%1")


def reduction(piece: Piece) -> str:
    """Kern for the first bars of a file that Verovio cannot read: each attack as a chord, parted at middle C."""
    analysis = Analysis(piece)
    score, slices, key = analysis.score, analysis.slices, analysis.key
    altered = key_signature(sharps := key.fifths - 3 * key.minor)
    signature = "".join(
        letter.lower() + ("#" if sharps > 0 else "-")
        for letter in LETTERS[:: 1 if sharps > 0 else -1]
        if altered[letter]
    )
    lines = [
        "!!!filter: autobeam",
        "**kern\t**kern",
        "*Xtuplet\t*Xtuplet",
        "*clefF4\t*clefG2",
        f"*k[{signature}]\t*k[{signature}]",
    ]
    lines += [f"*M{meter}\t*M{meter}" for meter in score.meters[:1]]
    bars = score.bar_onsets[score.bar_onsets > slices.onset[0]]
    edges = np.union1d(np.append(slices.onset, score.length), bars)
    for start, stop in pairwise(
        edges[edges <= np.append(bars, [score.length] * _BARS)[_BARS - 1]][: _ATTACKS + 1].tolist()
    ):
        length = Fraction(stop - start, score.resolution)
        plain = max((value for value in _VALUES if value <= length), default=length)
        value = _VALUES.get(plain) or _reciprocal(plain)
        struck = dict(
            zip(score.midi[score.onset == start].tolist(), analysis.fifths[score.onset == start].tolist(), strict=True)
        )
        hands = [
            [value + _kern_pitch(*note) for note in struck.items() if (note[0] >= 60) == upper]
            for upper in (False, True)
        ]
        lines += ["=\t="] * bool(start in bars) + ["\t".join(" ".join(hand) or f"{value}ryy" for hand in hands)]
        if plain < length:  # What no one note value can hold is left as a space.
            lines.append("\t".join([f"{_reciprocal(length - plain)}ryy"] * 2))
    return "\n".join([*lines, "*-\t*-\n"])


def engrave(data: bytes, piece: Piece) -> bytes:
    """SVG. Verovio runs in a process of its own, so that a file that crashes or stalls it costs only its picture."""
    if piece.header["format"] in ("midi", "gabc", "musescore"):
        text = reduction(piece)
    else:
        from stilo.formats.xml_files import unpack

        text = decode(unpack(data) if data.startswith(b"PK") else data)
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=text.encode(),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        raise ReadError("the opening could not be engraved") from None
    return done.stdout[done.stdout.find(b"<svg") :]


if __name__ == "__main__":
    import verovio

    toolkit = verovio.toolkit()
    toolkit.setOptions(_OPTIONS)
    if not toolkit.loadData(sys.stdin.buffer.read().decode()):
        sys.exit(1)
    sys.stdout.buffer.write(toolkit.renderToSVG(1).encode())
