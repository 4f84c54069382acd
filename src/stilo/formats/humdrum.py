"""Humdrum syntax: records, and the paths that spines take as they split, join, swap and end."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from stilo import limits
from stilo.errors import ReadError

_PATHS = {"*^", "*v", "*x", "*+", "*-"}
_STROPHE = re.compile(r"\*>?S/(?!fin$)(.+)")
_STROPHES_END = re.compile(r"\*(S/fin|S-|Xstrophe|>?XS/.*)")


@dataclass(eq=False)
class Track:
    """A spine from its exclusive interpretation on, with all its sub-spines."""

    kind: str = ""
    interpretations: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Spine:
    """One column for as long as it neither splits nor joins."""

    track: Track
    parents: tuple["Spine", ...] = ()
    """The columns whose sounding notes it takes over."""
    alternative: bool = False
    """Whether it is a strophe other than the main one, such as an ossia."""


class Record(NamedTuple):
    line: int
    tokens: list[str]
    spines: list[Spine]


def references(text: str) -> dict[str, str]:
    """The first value of each `!!!KEY: value` record, by its key in lower case, without number or language tag.

    The Josquin Research Project gives its levels of attribution as comments, with two marks.
    """
    found = re.findall(r"\n!!(?:!+|(?=attribution-level)) *([A-Za-z-]+)\d*(?:@[^:\n]*)?:[ \t]*(\S.*)", f"\n{text}")
    return {key.lower(): html.unescape(value) for key, value in reversed(found)}


def records(text: str) -> Iterator[Record]:
    """Every record but comments, each token paired with its spine."""
    spines: list[Spine] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        if not line or line[0] == "!":
            continue
        tokens = raw.split("\t")
        if "" in tokens or line != raw or " \t" in line or "\t " in line:
            # An empty field stands for a null token, unless the tabs and spaces only align the columns.
            tokens = [token.strip() or "." for token in tokens if token.strip() or len(tokens) == len(spines)]
        if not spines:
            if not line.startswith("**"):
                raise ReadError(f"line {number}: expected spines to open, as with **kern, but found {line[:30]!r}")
            spines = [Spine(Track()) for _ in tokens]
        if len(tokens) != len(spines):
            raise ReadError(f"line {number}: {len(tokens)} fields where {len(spines)} spines are open")
        if line[0] == "*":
            for token, spine in zip(tokens, spines, strict=True):
                if token.startswith("**"):
                    spine.track.kind = token[2:]
                elif token != "*":
                    spine.track.interpretations.append(token)
        yield Record(number, tokens, spines)
        if line[0] == "*" and ("S/" in line or "*S-" in line or "*Xstrophe" in line):
            spines = _follow_strophes(tokens, spines)
        if line[0] == "*" and not _PATHS.isdisjoint(tokens):
            spines = _follow_paths(Record(number, tokens, spines))
            limits.check(len(spines), limits.PARTS, "spines")


def _follow_strophes(tokens: list[str], spines: list[Spine]) -> list[Spine]:
    """Of the strophes that a track opens together, the main one is the first that is not called ossia."""
    following, has_main = [], set()
    for token, spine in zip(tokens, spines, strict=True):
        alternative = spine.alternative and not _STROPHES_END.fullmatch(token)
        if strophe := _STROPHE.fullmatch(token):
            alternative = strophe[1].lower().startswith("ossia") or spine.track in has_main
            has_main |= set() if alternative else {spine.track}
        following.append(spine if alternative == spine.alternative else Spine(spine.track, (spine,), alternative))
    return following


def _follow_paths(record: Record) -> list[Spine]:
    following: list[Spine] = []
    exchanged: list[int] = []
    previous = ""
    for token, spine in zip(record.tokens, record.spines, strict=True):
        if token == "*^":
            following += [replace(spine, parents=(spine,)), replace(spine, parents=())]
        elif token == "*v" and previous == "*v":
            joined = following[-1]
            following[-1] = Spine(joined.track, (*joined.parents, spine), joined.alternative and spine.alternative)
        elif token == "*v":
            following.append(replace(spine, parents=(spine,)))
        elif token == "*+":
            following += [spine, Spine(Track())]
        elif token != "*-":
            if token == "*x":
                exchanged.append(len(following))
            following.append(spine)
        previous = token
    if len(exchanged) % 2:
        raise ReadError(f"line {record.line}: *x needs a second *x to change places with")
    for left, right in zip(exchanged[::2], exchanged[1::2], strict=True):
        following[left], following[right] = following[right], following[left]
    return following
