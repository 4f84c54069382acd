"""Every feature's value on a score, on sequenced MIDI and on live playing. `make pins` writes them anew."""

import json
import random
from pathlib import Path

import mido

import stilo
from tests.scores import midi, triples

PINS = Path(__file__).with_suffix(".json")
EXAMPLES = Path(__file__).parents[2] / "examples"


def played(name, seconds_a_quarter):
    """With rubato, spread chords, uneven touch and pedal, on a grid that says nothing."""
    generator, notes, pedal = random.Random(1), [], []
    now, pace, last = 0.3, 2 * seconds_a_quarter, 0
    for onset, length, key in triples(stilo.read(EXAMPLES / name)):
        if onset > last:
            pace += 0.2 * (2 * seconds_a_quarter - pace) + 0.5 * pace * (generator.random() - 0.5)
            now, last = now + float(onset - last) * pace, onset
            pedal += [(now + 0.03, 0), (now + 0.2, 127)] * (onset % 6 == 1)
        touch = {"velocity": 20 + key // 2 + int(25 * generator.random())}
        notes.append(
            (now + 0.04 * generator.random(), float(length) * pace * (0.6 + 0.5 * generator.random()), key, touch)
        )
    return midi([*notes, *((at, mido.Message("control_change", control=64, value=value)) for at, value in pedal)])


def pieces():
    return {
        "score": EXAMPLES / "chopin-prelude.musicxml",
        "score in kern": EXAMPLES / "clementi-sonatina.krn",
        "sequenced": EXAMPLES / "bach-prelude.mid",
        "sequenced without a meter": midi(triples(stilo.read(EXAMPLES / "chopin-prelude.musicxml"))),
        "performed slowly": played("chopin-prelude.musicxml", 0.85),
        "performed quickly": played("clementi-sonatina.krn", 0.33),
        "performed evenly": played("bach-prelude.mid", 0.6),
    }


def values(piece):
    """Those of the whole piece, and those of one window, by name and unit."""
    batch = stilo.Batch(cache=False)
    whole = (
        stilo.features([piece], "frederico,portable,stated,early", batch=batch).drop(columns=["path", "error"]).iloc[0]
    )
    window = stilo.windows([piece], stilo.Windowing("rich"), batch=batch).drop(columns=["path", "error"]).iloc[1]
    units = {row.name: row.unit for kind in ("all", "rich") for row in stilo.feature_list(kind).itertuples()}
    found = {f"{name} ({units.get(name, 'seconds')})": value for name, value in {**whole, **window}.items()}
    return {name: None if value != value else round(float(value), 6) for name, value in found.items()}


if __name__ == "__main__":
    found = [values(piece) for piece in pieces().values()]
    lines = (f"{json.dumps(name)}: {json.dumps([each[name] for each in found])}" for name in found[0])
    PINS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
