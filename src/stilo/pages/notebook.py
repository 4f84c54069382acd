"""How pieces and results show themselves in a notebook."""

from typing import Any

from stilo.experiments.results import Evaluation
from stilo.listings import summary
from stilo.model.answers import Classification
from stilo.model.explanation import Explanation
from stilo.pages import geometry
from stilo.pages.piece_page import drawings
from stilo.pages.templating import fill, static
from stilo.piece import Piece

_NOTES = 4000


def html(value: Piece | Classification | Explanation | Evaluation) -> str:
    shown: dict[str, Any]
    if isinstance(value, Piece):
        shown = {"summary": summary(value), "drawings": drawings(value, _NOTES, []) if len(value) else None}
    elif isinstance(value, Classification):
        shown = {"result": value}
    elif isinstance(value, Explanation):
        shown = {"why": value, "reasons": list(map(geometry.reason, value.reasons))}
    else:
        from stilo.pages import plots

        shown = {
            "record": value.record(),
            "picture": plots.address(plots.confusions(value.labels.tolist(), {"": value.confusion})),
        }
    return fill("notebook.html", style=static("style.css"), **shown)
