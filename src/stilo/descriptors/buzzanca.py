"""The 11 features that Buzzanca, Castellano and Fanelli take from each window of playing."""

from typing import Any

from stilo.descriptors.declaration import Entry, feature
from stilo.performance import Performance
from stilo.performance.windows import Windows

_STUDY = (
    ("key", "MIDI number", "the key that is pressed"),
    ("duration", "milliseconds", "the time from note-on to note-off"),
    ("duty", "ratio", "a note's duration over the time to the next onset"),
    (
        "pitch",
        "MIDI number",
        "the sounding pitch, which is the key plus any pitch bend, so on a piano the same as the key",
    ),
    ("volume", "velocity", "the velocity"),
)


def summaries(name: str, unit: str, words: str) -> list[Entry]:
    return [
        (f"{name}_mean", unit, f"The mean of {words}."),
        (f"{name}_sd", unit, f"The standard deviation of {words}."),
    ]


@feature(
    ("note_count", "notes", "How many notes begin in the window."),
    *(entry for subject in _STUDY for entry in summaries(*subject)),
    category="window",
    windows=True,
)
def notes(w: Windows) -> Any:
    line = Performance(w.performance.piece.select(w.counted))
    values = line.piece.midi, 1000 * (line.end - line.onset), line.duty, line.pitch, line.velocity
    return w.counts, *(summary for column in values for summary in w.mean_and_sd(w.counted, column))
