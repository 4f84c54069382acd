"""The beats of a piece as rows."""

import numpy as np

from stilo.analysis import Analysis
from stilo.listings import bar_numbers
from stilo.rows import Row

BEAT_COLUMNS = ("seconds", "bar", "beat", "meter")


def beat_rows(analysis: Analysis) -> list[Row]:
    """A score's own, or those heard in MIDI from its first note to its last. Music without a meter has none."""
    bars, score, transcription = analysis.bars, analysis.score, analysis.transcription
    if bars is None:
        return []
    ticks = bars.beats(score.length)
    if not analysis.piece.notated:
        last = score.onset[-1] if transcription.performed else score.length - analysis.beat / 4
        ticks = ticks[(ticks >= score.onset[0]) & (ticks <= max(last, score.onset[-1]))]
    places, meters = bars.places(ticks), np.array(list(map(str, bars.meters)))
    # A bar that is longer than its meter says has more beats.
    passed = (ticks - bars.downbeat[places.bar]) / bars.full[places.bar] if len(score.bar_onsets) else places.phase
    columns = (
        analysis.piece.seconds(transcription.original(ticks)).round(4).tolist(),
        bar_numbers(score, ticks),
        (np.rint(passed * places.beats).astype(int) + 1).tolist(),
        meters[bars.meter[places.bar]].tolist(),
    )
    return [dict(zip(BEAT_COLUMNS, values, strict=True)) for values in zip(*columns, strict=True)]
