"""The figures of docs/analysis.md: `python -m tools.measure_analysis UNPACKED DATA [PART...]`.

All are of works that `tools.fit_analysis` leaves out, and of what the public functions give.
"""

import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import stilo
from stilo.analysis import Analysis
from stilo.analysis.voices import Voices
from stilo.descriptors.extraction import Extractor
from stilo.model.storage import load
from stilo.piece import Piece
from stilo.pitch import SEMITONES
from tools.hearing import asap, choices, dcml, pulse, voices, when_in_rome, works

SECONDS = 0.07


def matches(found: np.ndarray, truth: np.ndarray, within: float | np.ndarray) -> int:
    """Each of those found serves for one of the true."""
    if not len(found):
        return 0
    nearest = np.rint(np.interp(truth, found, np.arange(len(found)))).astype(int)
    return len(np.unique(nearest[np.abs(found[nearest] - truth) <= within + 1e-6]))


def f_measure(found: np.ndarray, truth: np.ndarray) -> float:
    return 2 * matches(found, truth, SECONDS) / (len(found) + len(truth))


def _numerator(beats: pd.DataFrame) -> int:
    return int(beats.meter.mode()[0].partition("/")[0])


def _against(truth: asap.Beats, piece: Piece) -> dict[str, float]:
    beats = stilo.beats(piece)
    return {
        "beats": f_measure(beats.seconds.to_numpy(), truth.seconds),
        "downbeats": f_measure(beats.seconds[beats.beat == 1].to_numpy(), truth.seconds[truth.downbeat]),
        "numerator": _numerator(beats) == truth.prevailing,
    }


def _performed(recording: asap.Recording, piece: Piece) -> dict[str, float]:
    return _against(recording.beats(), piece)


def _imitated(_: works.Listed, piece: Piece) -> dict[str, float] | None:
    if not choices.in_one_meter(piece) or all(part.staves > 1 for part in piece.parts):
        return None
    played, truth = pulse.played(Analysis(piece), np.random.default_rng(len(piece)), strict=False)
    return _against(truth, played)


def _misstated(_: works.Listed, piece: Piece) -> dict[str, float] | None:
    if not choices.in_one_meter(piece):
        return None
    truth, found = stilo.beats(piece), stilo.beats(choices.with_default_meter(piece))
    bars = [beats.seconds[beats.beat == 1].to_numpy() for beats in (found, truth)]
    if _numerator(truth) in (2, 4):
        return {"duple, kept": _numerator(found) in (2, 4)}
    return {"others, numerator": _numerator(found) == _numerator(truth), "their downbeats": f_measure(*bars)}


def _means(title: str, found: list) -> None:
    table = pd.DataFrame([result for _, result in found if result]).astype(float)
    print(f"{title}, {len(table)} files: " + ", ".join(f"{name} {table[name].mean():.3f}" for name in table))


def _scores(unpacked: Path, periods: Collection[str] = works.TONAL) -> list[works.Listed]:
    """Those of the wide corpus that are held out, and whose analyses were not learned either."""
    learned = {score.work for score in dcml.annotated(unpacked) if not score.held_out}
    return [s for s in works.wide(unpacked, "score") if s.held_out and s.period in periods and s.work not in learned]


def _passages(_: object, piece: Piece) -> tuple[np.ndarray, None]:
    return works.passages_of(piece), None


def beats(unpacked: Path, _: Path) -> None:
    recordings = asap.recordings(unpacked)
    _means("Performances", works.gathered(_performed, [r for r in recordings if r.held_out and r.performed]))
    learned = works.gathered(_passages, [r for r in recordings if not (r.held_out or r.performed)])
    found = works.gathered(_passages, _scores(unpacked))
    scores = [score for score, _ in works.apart(found, [passages for _, (passages, _) in learned])]
    _means("Imitated playing by ensembles", works.gathered(_imitated, scores))
    _means("Sequenced in 4/4", works.gathered(_misstated, scores))


def _key_number(name: str) -> int:
    """A church mode is neither major nor minor, and so counts as wrong."""
    tonic, mode = name.split()
    return (SEMITONES[tonic[0]] + tonic.count("#") - tonic[1:].count("b")) % 12 + {"major": 0, "minor": 12}.get(
        mode, 24
    )


def _by_time(piece: Piece, truth: pd.DataFrame) -> dict[str, float]:
    """Quarter notes. Where no chord is given, as for a single line, all are wrong."""
    found = stilo.harmony(piece)
    edges = np.union1d(np.append(truth.onset, truth.end), found.onset[found.onset > truth.onset.iloc[0]].astype(float))
    time = np.diff(edges)
    if found.empty:
        return {"time": time.sum()}
    true, ours = (
        rows.iloc[np.maximum(np.searchsorted(rows.onset, edges[:-1] + 1e-3) - 1, 0)] for rows in (truth, found)
    )
    key, bass = ours.key.map(_key_number).to_numpy() == true.key, ours.bass_pc.to_numpy() == true.bass
    root = ours.root_pc.to_numpy() == true.root
    right = {
        "key": key,
        "a mode": ours.key.map(_key_number).set_axis(true.index) >= 24,
        "root": root,
        "all three": key & root & bass,
    }
    return {"time": time.sum()} | {name: time @ each.to_numpy() for name, each in right.items()}


def _exported(piece: Piece) -> Piece:
    """As MIDI: without spelling, and with every note a little short."""
    ticks = 480 / piece.resolution
    onset, bars = (np.rint(each * ticks).astype(int) for each in (piece.onset, piece.bar_onsets))
    meters = tuple(meter._replace(onset=round(meter.onset * ticks)) for meter in piece.meters)
    duration = np.ceil(piece.duration * ticks * 0.95).astype(int)
    times = {"onset": onset, "duration": duration, "length": round(piece.length * ticks), "bar_onsets": bars}
    return replace(piece, notated=False, fifths=None, resolution=480, meters=meters, tempos=(), lyrics=(), **times)


def _analysed(score: dcml.Annotated, piece: Piece) -> list[dict[str, float | str]]:
    if not score.lines_up_with(piece):
        return []
    labels, rows = score.labels(), []
    truth = dcml.chords(labels, piece.length / piece.resolution)
    for name, form in (("score", piece), ("MIDI", _exported(piece))):
        row = _by_time(form, truth) | {
            "form": name,
            "set": "corpora" if score.corpus in dcml.HELD_OUT_CORPORA else "works",
        }
        cadences, analysis = stilo.cadences(form), Analysis(form)
        closes = analysis.original_onsets[analysis.phrases] / form.resolution
        for kind, found, marked, among in (
            *(
                (k, cadences.onset[cadences.type == k], labels.cadence.str.startswith(k), labels.cadence != "")
                for k in ("PAC", "IAC", "HC")
            ),
            ("phrase ends", closes, labels.phraseend.str.contains("}"), labels.phraseend.str.contains("}")),
        ):
            if among.any():
                row[kind] = 2 * matches(
                    np.array(found, float), labels.onset[marked].to_numpy(), Analysis(piece).beat / piece.resolution
                )
                row[f"{kind} in all"] = len(found) + marked.sum()
        rows.append(row)
    return rows


def harmony(unpacked: Path, data: Path) -> None:
    found = works.gathered(_analysed, [score for score in dcml.annotated(unpacked) if score.held_out])
    table = pd.DataFrame([row for _, rows in found for row in rows])
    for (form, name), rows in pd.concat((table, table.assign(set="both"))).groupby(["form", "set"]):
        sums = rows.sum(numeric_only=True)
        shares = [
            f"{k} {sums[k] / sums.get(f'{k} in all', sums.time):.3f}"
            for k in sums.index[1:]
            if not k.endswith("in all")
        ]
        print(f"DCML, left-out {name}, {form}, {len(rows)} pieces: {', '.join(shares)}")
    tallies = [tally for _, tally in works.gathered(when_in_rome.Analysed.tally, when_in_rome.analysed(data))]
    keys, right, time = np.sum(tallies, axis=0)
    print(f"When in Rome, {len(tallies)} pieces: key {keys / len(tallies):.3f}, root {right / time:.3f}")


def _key_and_mode(listed: works.Listed, piece: Piece) -> dict[str, float]:
    key = _key_number(stilo.inspect(piece)["key"])
    found = {f"modal, of {listed.period}": key >= 24}
    if listed.period in works.TONAL and (designated := choices.designated_key(listed.path)) is not None:
        found["designated key"] = key == designated
    return found


def keys(unpacked: Path, _: Path) -> None:
    _means("Scores", works.gathered(_key_and_mode, _scores(unpacked, (*works.MODAL, *works.TONAL, "modern"))))


def _misspelled(_: object, piece: Piece) -> tuple[int, int, int]:
    """Notes; those spelled otherwise; and the same if the whole piece may stand in its enharmonic key."""
    if piece.fifths is None:
        return 0, 0, 0
    shift = Analysis(piece).estimated_fifths - piece.fifths
    return len(shift), (shift != 0).sum(), min((shift != turn).sum() for turn in (-12, 0, 12))


def spelling(unpacked: Path, _: Path) -> None:
    found = works.gathered(_misspelled, _scores(unpacked))
    for periods in (*zip(works.TONAL), works.TONAL):
        notes, strict, either = np.sum([counts for score, counts in found if score.period in periods], axis=0)
        right = f"{1 - strict / notes:.2%}, {1 - either / notes:.2%} in either key"
        print(f"Spelling, {' '.join(periods)}: {notes} notes, {right}")


def lines(unpacked: Path, _: Path) -> None:
    for name, scores in voices.written(unpacked, held_out=True).items():
        right, found, written = np.sum([score.tally(Voices.of(score.slices)) for score in scores], axis=0)
        print(f"Voices, {name}, {len(scores)} scores: F {2 * right / (found + written):.3f}")


def agreement(_: Path, data: Path) -> None:
    """Squared distance between two forms of a piece in standardised features, over that between different pieces."""
    model = load()

    def place(folder: str, paths: pd.Series) -> np.ndarray:
        heard = (Analysis(stilo.read(data / folder / path)) for path in paths)
        return model.exemplars.scaler(np.array([Extractor(model.features)(analysis)[0] for analysis in heard]))

    for folder, first, others in (
        ("crossformat", "score", ("score_midi", "performance")),
        ("editions", "same_as", ("path",)),
    ):
        listed = pd.read_csv(data / folder / "manifest.csv")
        originals = place(folder, listed[first])
        unrelated = 2 * originals.var(axis=0, ddof=1).sum()
        for other in others:
            apart = ((place(folder, listed[other]) - originals) ** 2).sum(axis=1) / unrelated
            print(f"Agreement, {folder}, {other}: mean {apart.mean():.3f}, median {np.median(apart):.3f}")


PARTS = {part.__name__: part for part in (beats, harmony, keys, spelling, lines, agreement)}

if __name__ == "__main__":
    for part in sys.argv[3:] or PARTS:
        PARTS[part](*map(Path, sys.argv[1:3]))
