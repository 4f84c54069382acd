"""What a page shows of a whole collection, and the self-contained report."""

import base64
import hashlib
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from stilo.model.answers import DOUBTFUL_BELOW
from stilo.pages.piece_page import PiecePage
from stilo.pages.templating import fill, static

_MARKS = 6
"""Each has its own shape as well as its own colour."""


def _label(piece: PiecePage, target: str) -> str:
    return "unfamiliar" if piece.doubt else str(piece.row[target])


def _map(pieces: dict[int, PiecePage], target: str) -> dict[str, Any] | None:
    """The two directions in which these pieces differ most."""
    if len(pieces) < 3 or len({len(piece.place) for piece in pieces.values()}) > 1:
        return None
    places = np.array([[*piece.place, 0, 0] for piece in pieces.values()])
    left, strengths, _ = np.linalg.svd(places - places.mean(axis=0), full_matrices=False)
    flat = left[:, :2] * strengths[:2]
    flat = 20 + (flat - flat.min(axis=0)) / np.maximum(np.ptp(flat, axis=0), 1e-9) * (560, 340)
    named = [label for label, _ in Counter(p.row[target] for p in pieces.values() if not p.doubt).most_common(_MARKS)]
    points = [
        {
            "number": number,
            "x": round(x),
            "y": round(y),
            "mark": named.index(label) if (label := _label(piece, target)) in named else _MARKS,
        }
        for (number, piece), (x, y) in zip(pieces.items(), flat.tolist(), strict=True)
    ]
    return {
        "points": points,
        "legend": named,
        "rest": any(point["mark"] == _MARKS for point in points),
        "size": 1.4 if len(points) < 100 else 0.8,
    }


def collection(pieces: Sequence[PiecePage], targets: Sequence[str]) -> str:
    read = {number: piece for number, piece in enumerate(pieces) if not piece.row["error"]}
    return fill(
        "collection.html",
        pieces=pieces,
        names=[PurePath(piece.row["path"]).name for piece in pieces],
        targets=targets,
        counts={
            target: Counter(_label(piece, target) for piece in read.values()).most_common() for target in targets[:2]
        },
        chart=_map(read, "period" if "period" in targets else targets[0]),
        doubtful=[
            number for number, piece in read.items() if piece.doubt or piece.row[f"{targets[0]}_p"] < DOUBTFUL_BELOW
        ],
        failed=[number for number in range(len(pieces)) if number not in read],
    )


def report(pieces: Sequence[PiecePage], targets: Sequence[str]) -> str:
    """In a collection, each piece's view is packed until it is opened, which keeps the file small and quick."""
    script = static("results.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    several = len(pieces) > 1
    return fill(
        "report.html",
        title=f"{len(pieces):,} pieces" if several else pieces[0].title or PurePath(pieces[0].row["path"]).name,
        style=static("style.css"),
        script=script,
        digest=digest,
        overview=collection(pieces, targets) if several else "",
        packed=[base64.b64encode(zlib.compress(piece.html.encode(), 9)).decode() for piece in pieces] * several,
        single="" if several else pieces[0].html,
    )
