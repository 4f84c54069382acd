"""Our readers against music21, partitura and mido: `python -m tools.compare_readers MANIFEST [EVERY]`."""

import sys
import warnings
from collections import Counter, defaultdict
from pathlib import Path

import stilo
from stilo.sources import collect

Notes = Counter[tuple[float, int]]
"""Onset in quarter notes from the first note, and MIDI number."""


def notes(pairs: list[tuple[float, int]]) -> Notes:
    first = min((onset for onset, _ in pairs), default=0)
    return Counter((round(float(onset - first) + 1e-4, 2), int(key)) for onset, key in pairs)


def by_music21(path: str) -> Notes:
    import music21

    score = music21.converter.parse(path, forceSource=True)
    score = score if path.endswith(".krn") else score.toSoundingPitch()
    return notes(
        [
            (event.offset, note.pitch.midi)
            for event in score.flatten().notes
            if event.duration.quarterLength
            for note in getattr(event, "notes", [event])
            if note.isNote and not (note.tie and note.tie.type in ("stop", "continue"))
        ]
    )


def by_partitura(path: str) -> Notes:
    import partitura

    rows = partitura.load_score(path).note_array(include_grace_notes=True)
    return notes([(row["onset_quarter"], row["pitch"]) for row in rows if not row["is_grace"]])


def by_mido(path: str) -> Notes:
    import mido

    file, pairs = mido.MidiFile(path), []
    for track in file.tracks:
        now = 0
        for message in track:
            now += message.time
            if message.type == "note_on" and message.velocity and message.channel != 9:
                pairs.append((now / file.ticks_per_beat, message.note))
    return notes(pairs)


def kind_of_difference(ours: Notes, theirs: Notes) -> str:
    if ours == theirs:
        return "agree"
    keys = [Counter(key for _, key in side.elements()) for side in (ours, theirs)]
    if keys[0] == keys[1]:
        return "same notes, other onsets"
    if ours.total() == theirs.total():
        return "same count, other pitches"
    return "they have more notes" if theirs.total() > ours.total() else "they have fewer notes"


def compare(path: str) -> list[tuple[str, str, str]]:
    try:
        piece = stilo.read(path)
    except stilo.ReadError:
        return [("stilo", "we refuse", path)]
    ours = notes(list(zip(piece.onset / piece.resolution, piece.midi, strict=True)))
    rows = []
    for reader in (by_music21, by_partitura) if piece.notated else (by_mido,):
        name = f"{piece.header['format']}, {reader.__name__.removeprefix('by_')}"
        try:
            with warnings.catch_warnings(action="ignore"):
                theirs = reader(path)
        except Exception as error:
            rows.append((name, "they fail", f"{path} ({type(error).__name__})"))
            continue
        first = min((ours - theirs) + (theirs - ours), default=None)
        rows.append(
            (name, kind_of_difference(ours, theirs), f"{path} ({ours.total()} against {theirs.total()}, from {first})")
        )
    return rows


if __name__ == "__main__":
    paths = [entry.path for entry in collect(sys.argv[1])][:: int(sys.argv[2]) if len(sys.argv) > 2 else 1]
    found = defaultdict(list)
    for rows in stilo.Batch().map(compare, paths, "Comparing"):
        for name, kind, example in rows:
            found[name, kind].append(example.removeprefix(f"{Path(sys.argv[1]).parent}/"))
    for (name, kind), examples in sorted(found.items()):
        print(
            f"{name}: {kind}: {len(examples)}", *(f"\n    {example}" for example in examples[: 4 * (kind != "agree")])
        )
