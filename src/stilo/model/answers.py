"""What a model says of one piece."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from stilo.display import Displayable
from stilo.model.predictor import OTHER
from stilo.model.recognition import Recognised

DOUBTFUL_BELOW = 0.5
"""An answer less probable than this is for a person to check."""
_SURE, _MOST_ALTERNATIVES = 0.8, 3
_RECOGNITION = 0.97
"""How often the label of a recognised piece is right: a few in the corpus are wrong, and a few pieces mistaken."""
RECOGNITION_COLUMNS = ("genre_likely", "recognised", "known")
"""What the built-in model says beside its answers."""


class Answer(NamedTuple):
    label: str
    probability: float
    probabilities: dict[str, float]
    """Of every label, and of `other` for none of them; the likeliest first."""
    known: bool = False
    """Whether it is the label of a recognised piece, and was not judged by style."""

    @property
    def likely(self) -> tuple[str, float]:
        """What can be said for sure, such as "mass or motet", and its probability. Else the label itself."""
        labels, total = [], 0.0
        named = [self.label, *(label for label in self.probabilities if label not in (self.label, OTHER))]
        for label in named[:_MOST_ALTERNATIVES]:
            labels.append(label)
            if (total := total + self.probabilities[label]) >= _SURE and len(labels) < len(named):
                return " or ".join(filter(None, (", ".join(labels[:-1]), labels[-1]))), total
        return self.label, self.probability

    def known_as(self, label: str) -> "Answer":
        odds = {label: 0.0} | {name: (1 - _RECOGNITION) * p for name, p in self.probabilities.items()}
        odds[label] += _RECOGNITION
        return Answer(label, odds[label], odds, known=True)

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
            likeliest first, with `other` for none of them. `known` is true if the label is that of a recognised piece,
            and false if it was judged by style. `likely` has up to three labels that are 80% sure together, as in "mass
            or motet", and how sure.
        recognised: The name of the piece, if the built-in model knows it, and else empty. None for any other model.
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
    recognised: str | None = None

    def known_as(self, piece: Recognised | None) -> "Classification":
        """With the labels that are known of the piece in place of those of its style."""
        if piece is None:
            return replace(self, recognised="")
        answers = {t: a.known_as(piece.labels[t]) if t in piece.labels else a for t, a in self.answers.items()}
        return replace(self, answers=answers, doubt="", recognised=piece.name)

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
        if self.recognised is not None:
            known = " ".join(target for target, answer in self.answers.items() if answer.known)
            first = next(iter(self.answers.values()))
            row |= zip(RECOGNITION_COLUMNS, (first.likely[0], self.recognised, known), strict=True)
        return row | {"unfamiliar": None if self.error else self.unfamiliar, "error": self.error or None}

    def __repr__(self) -> str:
        answers = ", ".join(
            f"{target}: {a.label} ({'known' if a.known else f'{min(a.probability, 0.99):.0%}'})"
            for target, a in self.answers.items()
        )
        remark = f"; unfamiliar: {self.doubt}" * self.unfamiliar + f"; recognised: {self.recognised}" * bool(
            self.recognised
        )
        return f"<{self.path}: {self.error or answers}{remark}>"
