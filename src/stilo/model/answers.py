"""What a model says of one piece."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from stilo.display import Displayable
from stilo.model.predictor import OTHER

DOUBTFUL_BELOW = 0.5
"""An answer less probable than this is for a person to check."""


class Answer(NamedTuple):
    label: str
    probability: float
    probabilities: dict[str, float]
    """Of every label, the likeliest first."""

    @property
    def runner_up(self) -> str:
        """The next likeliest label, other than `other` if there is a choice."""
        return min((label for label in self.probabilities if label != self.label), key=lambda label: label == OTHER)


@dataclass(frozen=True)
class Classification(Displayable):
    """A classification holds a model's answers for one piece.

    `result["genre"]` is the answer for that target. For short, `result.genre` is its label and `result.genre_p` its
    probability. `row()` gives a dictionary with the columns of `classify`.

    Attributes:
        path: The piece's file, or a stand-in such as `<Piece>`.
        answers: By target, the `label`, its `probability`, the `runner_up`, and the `probabilities` of every label, the
            likeliest first.
        doubt: Why the piece is unfamiliar, if it is. The answers are then only a best guess.
        unfamiliar: Whether there is such a doubt.
        error: Why the piece could not be read, if it could not. There are then no answers.

    Example:
        >>> result = stilo.classify("examples/victimae-paschali.krn")
        >>> result.genre, result["period"].label
        ('chant', 'medieval')
    """

    path: str
    answers: dict[str, Answer]
    doubt: str = ""
    error: str = ""

    @property
    def unfamiliar(self) -> bool:
        return bool(self.doubt)

    def __getitem__(self, target: str) -> Answer:
        return self.answers[target]

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("answers", ()) or name.removesuffix("_p") in vars(self).get("answers", ()):
            return self.row()[name]
        raise AttributeError(name)

    def row(self) -> dict[str, Any]:
        row: dict[str, Any] = {"path": self.path}
        for target, answer in self.answers.items():
            row |= {target: answer.label, f"{target}_p": round(answer.probability, 4)}
        return row | {"unfamiliar": None if self.error else self.unfamiliar, "error": self.error or None}

    def __repr__(self) -> str:
        answers = ", ".join(
            f"{target}: {a.label} ({min(a.probability, 0.99):.0%})" for target, a in self.answers.items()
        )
        return f"<{self.path}: {self.error or answers}{f'; unfamiliar: {self.doubt}' if self.doubt else ''}>"
