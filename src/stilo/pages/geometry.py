"""Where things go in the drawings of a piece. The templates turn these numbers into SVG."""

from collections import Counter
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.numerals import NUMERALS
from stilo.model.explanation import Reason, amount, span
from stilo.performance import Performance
from stilo.piece import Piece
from stilo.pitch import class_name
from stilo.sequences import run_starts

Shape = dict[str, Any]

STEPS_PER_SECOND = 50
"""The unit of time in a roll's path, from which the page also plays the notes."""
_ROLL_HEIGHT, _NARROWEST, _WIDEST = 190, 970, 30_000


def roll(piece: Piece, lanes: dict[str, list[tuple[float, str]]], most_notes: int) -> Shape:
    """A piano roll of the first notes. Each lane lists the seconds at which its texts begin."""
    performance = Performance(piece)
    on, off, key = (column[:most_notes] for column in (performance.onset, performance.end, piece.midi))
    seconds = max(float(off.max() if len(on) == len(piece) else on[-1]), 1)
    width = int(np.clip(5 * len(np.unique(on.round(1))), _NARROWEST, _WIDEST))
    scale = width / seconds
    low, high = min(int(key.min()), 52) - 1, max(int(key.max()), 76) + 1
    step = _ROLL_HEIGHT / (high - low)
    start, length = (
        np.rint(on * STEPS_PER_SECOND).astype(int),
        np.maximum(np.rint((off - on) * STEPS_PER_SECOND * 0.94), 2).astype(int),
    )
    # Each note is a move from the end of the last, and a stroke.
    moves = np.column_stack((start - np.append(0, (start + length)[:-1]), np.diff(key, prepend=0), length))

    def boxes(entries: list[tuple[float, str]]) -> list[Shape]:
        changes = [next(run) for _, run in groupby(entries, key=lambda entry: entry[1])]
        edges = [round(min(at, seconds) * scale) for at, _ in changes] + [width]
        names = list(dict.fromkeys(text for _, text in changes))
        return [
            {
                "x": left,
                "width": right - left,
                "text": text,
                "fits": right - left > 6.5 * len(text) + 3,
                "tone": names.index(text) % 6,
            }
            for (left, right), (_, text) in zip(pairwise(edges), changes, strict=True)
            if right - left > 1
        ]

    return {
        "width": width,
        "scale": round(scale, 4),
        "seconds": round(seconds),
        "path": "M0 0" + "".join(f"m{dx} {dy}h{size}" for dx, dy, size in moves.tolist()),
        "transform": f"matrix({scale / STEPS_PER_SECOND:.6f} 0 0 {-step:.4f} 0 {high * step:.2f})",
        "octaves": [
            {"y": round((high - c) * step), "name": f"C{c // 12 - 1}"}
            for c in range(0, 128, 12)
            if low + 1 < c < high - 1
        ],
        "lanes": {name: boxes(entries) for name, entries in lanes.items()},
        "whole": len(on) == len(piece),
    }


def moebius(analysis: Analysis) -> Shape:
    """The triads round the strip's one edge, and the commonest changes between them as bowed arrows."""
    degrees = analysis.degrees[run_starts(analysis.degrees)].tolist()
    angle = 2 * np.pi * (2 * np.arange(7) % 7) / 7
    points = 130 + 100 * np.column_stack((np.sin(angle), -np.cos(angle)))
    changes, visits = Counter(pairwise(degrees)).most_common(12), Counter(degrees)
    arrows = []
    for (one, other), count in changes:
        along = points[other] - points[one]
        bend = (points[one] + points[other]) / 2 + 0.16 * along[::-1] * (1, -1)
        tail, tip = (
            point + (bend - point) / np.linalg.norm(bend - point) * gap
            for point, gap in ((points[one], 21), (points[other], 29))
        )
        path = "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*tail, *bend, *tip)
        arrows.append(
            {
                "path": path,
                "width": round(0.8 + 5 * count / max(changes[0][1], 4), 1),
                "text": f"{NUMERALS[one]} to {NUMERALS[other]}: {count}",
            }
        )
    nodes = [
        {
            "x": round(x),
            "y": round(y),
            "name": name,
            "radius": round(12 + 8 * (visits[degree] / max(visits.values())) ** 0.5),
        }
        for degree, (name, (x, y)) in enumerate(zip(NUMERALS, points.tolist(), strict=True))
    ]
    edge, across = (" ".join("{x},{y}".format(**nodes[step * n % 7]) for n in range(7)) for step in (4, 2))
    return {"nodes": nodes, "arrows": arrows, "edge": edge, "across": across}


def fifths(analysis: Analysis) -> Shape:
    """A bar for each spelled pitch class, the tonic, and the centre of gravity."""
    counts, tonic = Counter(analysis.fifths.tolist()), analysis.key.fifths
    common = [place for place, count in counts.items() if count >= 0.002 * len(analysis.fifths)]
    places = range(min([tonic - 3, *common]), max([tonic + 6, *common]) + 1)
    step = 420 / len(places)
    bars = [
        {
            "x": round((index + 0.5) * step),
            "height": round(170 * counts[place] / max(counts.values())),
            "name": class_name(place).replace("#", "♯").replace("b", "♭"),
            "tonic": place == tonic,
        }
        for index, place in enumerate(places)
    ]
    return {
        "bars": bars,
        "width": round(0.75 * step),
        "centre": round((analysis.fifths.mean() - places[0] + 0.5) * step),
    }


def reason(found: Reason) -> Shape:
    """The piece's value on one axis, in percent of its width, with the range typical of each label."""
    ranges, unit = (found.for_label, found.for_runner_up), found.feature.unit
    known = np.array([value for value in (found.value, *ranges[0], *ranges[1]) if np.isfinite(value)] or [0.0])
    warp = np.sqrt if known.min() >= 0 and known.max() > 20 else np.positive

    def place(value: float) -> float | None:
        extent = np.ptp(warp(known)) or 1
        return round(float(3 + 94 * (warp(value) - warp(known.min())) / extent), 1) if np.isfinite(value) else None

    return {
        "text": found.feature.description.removesuffix("."),
        "value": amount(found.value, unit),
        "x": place(found.value),
        "ranges": [{"low": place(each.low), "high": place(each.high), "text": span(each, unit)} for each in ranges],
    }
