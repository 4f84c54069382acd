"""MuseScore files against DCML's tables of their notes, and against MuseScore's own MusicXML exports.

Usage: python -m tools.check_musescore UNPACKED
"""

import csv
import sys
from collections import Counter
from fractions import Fraction
from multiprocessing import Pool
from pathlib import Path

import stilo

AGREED = 0.99


def read(source):
    piece = stilo.read(source)
    columns = piece.onset.tolist(), piece.duration.tolist(), piece.midi.tolist()
    quarters = {ticks: Fraction(ticks, piece.resolution) for ticks in {*columns[0], *columns[1]}}
    return Counter((quarters[onset], quarters[length], midi) for onset, length, midi in zip(*columns, strict=True))


def tabulated(path):
    """Without grace notes, and with each tie joined to the note that ends where it goes on."""
    notes, held = [], {}
    with path.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if not row.get("gracenote")]
    for row in rows:
        onset = Fraction(row.get("quarterbeats_all_endings") or row["quarterbeats"])
        length, midi = 4 * Fraction(row["duration"]), int(row["midi"])
        waiting = held.get((onset, midi)) if row["tied"] in ("0", "-1") else None
        if waiting:
            (note := waiting.pop())[1] += length
        else:
            notes.append(note := [onset, length, midi])
        if row["tied"] in ("0", "1"):
            held.setdefault((onset + length, midi), []).append(note)
    return Counter(map(tuple, notes))


def agreement(pair):
    """The share of the notes, of whichever has more, that are equal in onset, duration and pitch."""
    score, reference, as_written = pair
    ours = read(score.read_bytes().replace(b'type="Ottava"', b'type="TextLine"') if as_written else score)
    theirs = (tabulated if reference.suffix == ".tsv" else read)(reference)
    return (ours & theirs).total() / max(ours.total(), theirs.total())


def main(data):
    """Under an octave line DCML's tables have the written pitch, so they are also compared without such lines."""
    sets = {
        name: [(path, path.with_suffix(reference), as_written) for path in data.glob(pattern)]
        for name, pattern, reference, as_written in (
            ("DCML's tables, without octave lines", "truth/dcml/*/*.mscx", ".notes.tsv", True),
            ("DCML's tables, with them", "truth/dcml/*/*.mscx", ".notes.tsv", False),
            ("Exports of version 4", "formats/musescore/*.mscz", ".mxl", False),
            ("Exports of versions 2 and 3", "formats/musescore/*.mscx", ".mxl", False),
        )
    }
    with Pool() as pool:
        for name, pairs in sets.items():
            shares = pool.map(agreement, pairs, 8)
            print(f"{name}: {sum(share >= AGREED for share in shares)} of {len(pairs)} files agree on {AGREED:.0%}")
            for share, (path, *_) in sorted(zip(shares, pairs, strict=True)):
                if share < AGREED:
                    print(f"  {share:.1%} {path.relative_to(data)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
