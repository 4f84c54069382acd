import mido
import numpy as np
import pytest
from scores import humdrum, midi, musicxml, note

import stilo
from stilo.performance.windows import Windowing


def even_notes(seconds, held=0.5):
    """Two notes a second, on two keys at two velocities."""
    return [(n, held, 60 + 4 * (n % 2), {"velocity": 50 + 20 * (n % 2)}) for n in range(2 * seconds)]


def test_a_minute_gives_36_windows_and_the_11_features():
    table = stilo.windows(midi([*even_notes(60), (120, 0.5, 60)]))
    assert table.start.tolist() == [block + step for block in range(0, 60, 10) for step in range(6)]
    assert table.iloc[0, 2:13].tolist() == pytest.approx([10, 62, 2, 250, 0, 0.5, 0, 62, 2, 60, 10])


def test_length_and_step():
    assert stilo.windows(midi(even_notes(10, held=1)), Windowing(length=4, step=3)).start.tolist() == [0, 3, 6]


def test_a_recording_shorter_than_a_window_is_one_window():
    assert stilo.windows(midi(even_notes(2)), Windowing("rich"))[["note_count", "end"]].to_numpy().tolist() == [
        [4, 1.75]
    ]


def test_a_silent_window_has_only_its_count():
    silent = stilo.windows(midi([(0, 1, 60), (20, 1, 62)])).iloc[1]
    assert silent.note_count == 0 and np.isnan(silent.key_mean)


def test_phrases_end_after_long_notes():
    phrase = [(0, 1, 60), (1, 1, 62), (2, 1, 64), (3, 1, 65), (4, 1, 67), (5, 4, 69)]
    notes = [(9 * n + at, length, key) for n in range(4) for at, length, key in phrase]
    assert stilo.windows(midi(notes), Windowing(phrases=True)).start.tolist() == pytest.approx([0, 4.45, 8.95, 13.45])


def test_the_top_line_survives_spread_chords_legato_and_accompaniment():
    notes = [(0, 2, 48), (0.03, 2, 55), (0.07, 2.05, 76), (1, 0.9, 60), (2, 1.1, 74), (3, 1, 72), (3.02, 1, 48)]
    assert stilo.played_notes(midi(notes), melody=True).key.tolist() == [76, 74, 72]


def test_a_track_that_is_not_there():
    data = midi([], even_notes(1), [(0, 1, 40)])
    assert stilo.played_notes(data, track=3).key.tolist() == [40]
    assert "no notes in track 1; the tracks with notes are: 2, 3" in stilo.windows(data, Windowing(track=1)).error[0]


def test_pitch_is_the_key_plus_the_bend_in_its_stated_range():
    wide = [(1, mido.Message("control_change", control=c, value=v)) for c, v in ((101, 0), (100, 0), (6, 12))]
    bends = [(at, mido.Message("pitchwheel", pitch=4096)) for at in (0, 2)]
    assert stilo.played_notes(midi([*bends, *wide, (0, 1, 60), (2, 1, 60)])).pitch.tolist() == [61, 66]


def test_a_score_is_played_at_its_tempo_and_dynamics():
    table = stilo.played_notes(humdrum("**kern,**dynam|*MM60,*|4c,.|4d,p|4e,sf|2f,ff"))
    assert (table.volume.tolist(), table.duration_ms.tolist()) == ([80, 49, 49, 112], [1000, 1000, 1000, 2000])
    marked = (
        note("C") + "<direction><direction-type><dynamics><pp/></dynamics></direction-type></direction>" + note("D")
    )
    assert stilo.played_notes(musicxml([marked]))[["volume", "duration_ms"]].to_numpy().tolist() == [
        [80, 500],
        [33, 500],
    ]


def test_the_rich_features_hear_melody_lead_and_voicing():
    notes = [
        chord for n in range(12) for chord in ((n, 0.5, 72, {"velocity": 90}), (n + 0.05, 0.5, 48, {"velocity": 60}))
    ]
    window = stilo.windows(midi(notes), Windowing("rich")).iloc[0]
    assert (window.melody_lag_mean, window.melody_voicing_mean, window.chord_span_mean) == pytest.approx(
        (-0.025, 30, 24)
    )


def test_the_parsers_two_files(run, examples, tmp_path):
    assert run("inspect", examples / "bach-prelude.mid", "--info", tmp_path)[0] == 0
    assert (tmp_path / "general_info.csv").read_text().splitlines()[1] == "0,1666.666,60,64,1666.666"
    assert (tmp_path / "track_info.csv").read_text().splitlines()[1] == "1,0,1666.666,60,1666.666,960,8,60,64"
