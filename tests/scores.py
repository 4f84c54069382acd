"""Pieces small enough to check by eye."""

import io
import random
from fractions import Fraction

import mido

import stilo
from stilo.analysis import Analysis
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import select


def humdrum(text):
    """Kern with `|` between lines and `,` between spines. The opening and closing lines are added."""
    lines = [[token.strip() for token in line.split(",")] for line in text.split("|")]
    if not lines[0][0].startswith("**"):
        lines.insert(0, ["**kern"] * len(lines[0]))
    return "".join("\t".join(line) + "\n" for line in [*lines, ["*-"] * len(lines[-1])]).encode()


def kern(text):
    return stilo.read(humdrum(text))


def line(text):
    """One spine, with spaces between tokens and `+` between the notes of a chord."""
    return kern("|".join(token.replace("+", " ") for token in text.split()))


def tune(moves, seed):
    generator, step, tokens = random.Random(seed), 7, ["*M4/4"]
    for index in range(48):
        step = abs(step + generator.choice(moves))
        step = min(step, 26 - step)
        tokens += ["="] * (index % 4 == 0) + ["4" + "cdefgab"[step % 7] * (step // 7 + 1)]
    return humdrum("|".join(tokens))


def musicxml(*parts, names=()):
    """Each part is a list of measures, and each measure the XML inside it."""
    listed = "".join(
        f'<score-part id="P{n}"><part-name>{name}</part-name></score-part>' for n, name in enumerate(names)
    )
    body = "".join(
        f'<part id="P{n}">' + "".join(f'<measure number="{b}">{m}</measure>' for b, m in enumerate(part, 1)) + "</part>"
        for n, part in enumerate(parts)
    )
    return f"<score-partwise><part-list>{listed}</part-list>{body}</score-partwise>".encode()


def note(step, duration=1, extra="", octave=4):
    pitch = f"<pitch><step>{step}</step><octave>{octave}</octave></pitch>"
    return f"<note>{extra}{pitch}<duration>{duration}</duration></note>"


def midi(*tracks, ticks=480, file_type=1):
    """Each track lists notes as (onset, duration, key) in quarter notes, and other events as (onset, message)."""
    file = mido.MidiFile(type=file_type, ticks_per_beat=ticks)
    for track in tracks:
        events = []
        for onset, *rest in track:
            if len(rest) == 1:
                events.append((round(onset * ticks), 0, rest[0]))
                continue
            options = {"note": int(rest[1]), **(rest[2] if len(rest) > 2 else {})}
            events.append((round(onset * ticks), 2, mido.Message("note_on", **options)))
            events.append((round((onset + rest[0]) * ticks), 1, mido.Message("note_off", **options)))
        events.sort(key=lambda event: event[:2])
        before = [0, *(event[0] for event in events)]
        file.tracks.append(
            mido.MidiTrack(m.copy(time=at - last) for (at, _, m), last in zip(events, before, strict=False))
        )
    file.save(file=(buffer := io.BytesIO()))
    return buffer.getvalue()


def triples(piece):
    """Each note as (onset, duration, key), in exact quarter notes."""
    columns = piece.onset.tolist(), piece.duration.tolist(), piece.midi.tolist()
    return [(Fraction(o, piece.resolution), Fraction(d, piece.resolution), m) for o, d, m in zip(*columns, strict=True)]


def heard(source):
    """The notes as `onset:duration:key`."""
    return " ".join(":".join(map(str, triple)) for triple in triples(stilo.read(source)))


def measured(source, feature_set="all"):
    names = select(feature_set)
    return dict(zip(names, Extractor(names)(Analysis(stilo.read(source)))[0].tolist(), strict=True))


def waltz(bars=16, start=0):
    """Oom-pah-pah under a melody that does not repeat."""
    generator, notes = random.Random(1), []
    for bar in range(bars):
        bass, chord = ((36, (55, 60, 64)), (43, (55, 59, 65)))[(bar + 1) // 2 % 2]
        at = start + 3 * bar
        notes += [(at, 1, bass), *((at + beat, 1, key) for beat in (1, 2) for key in chord)]
        notes += [(at, 2, generator.choice(chord) + 12), (at + 2, 1, generator.choice(chord) + 24)]
    return notes


def musescore(*staves, version="3.02", parts=None, extra=""):
    """Each staff is a list of measures, and each measure the XML inside it. By default a staff is a part."""
    parts = parts or "".join(f'<Part><Staff id="{n}"/></Part>' for n in range(1, len(staves) + 1))
    music = "".join(
        "<Staff>" + "".join(m if m.startswith("<Measure ") else f"<Measure>{m}</Measure>" for m in staff) + "</Staff>"
        for staff in staves
    )
    return f'<museScore version="{version}"><Score>{extra}{parts}{music}</Score></museScore>'.encode()


def chord(*keys, value="quarter", extra="", inside=""):
    """Of MuseScore. `inside` goes into each of its notes."""
    notes = "".join(f"<Note>{inside}<pitch>{key}</pitch></Note>" for key in keys)
    return f"<Chord>{extra}<durationType>{value}</durationType>{notes}</Chord>"


def voice(*events):
    return f"<voice>{''.join(events)}</voice>"
