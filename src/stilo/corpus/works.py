"""Which files are of one work, by what their headers say and by their notes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath
from typing import Any

from stilo.batch import Batch
from stilo.corpus.copies import components, of_one_work
from stilo.piece import Array
from stilo.sources.entry import Entry
from stilo.tables.sheets import column_key, tidy

Header = Mapping[str, str]

_NO_NAMES = {"anon", "anonymous", "attr", "composer", "unknown", "van", "von", "der", "des", "del", "della"}
_CATALOGUE = re.compile(
    r"(?<![a-z])(bwv|buxwv|hwv|swv|twv|rv|kv?|woo|wq|hob|nje|(?-i:D))[ ._]*([ivx]+[a-z]?[:. ]*)?(\d+(?:[.:/]\d+)?)"
    r"|(?-i:(?<![A-Za-z])([A-Z][a-z]{2})(\d{4}(?:\.\d)?)(?!\d))",
    re.IGNORECASE,
)
"""The last kind is that of the Josquin Research Project. A letter after the number marks a movement or a version."""
_OPUS = re.compile(r"(?i)(?<![a-z])op(?:us)?[ ._]*(\d+)(?:[ ,._]*(?:n[or°]?[ ._]*|/|#)(\d+))?")
_IN_MOVEMENTS = re.compile(
    r"\b(missa|mass|messe|requiem|suite|partita|sonat(a|e|ina)|s[iy](m|n)(ph|f)on(y|ie|ia)|(quart|quint)et+o?|concerto)\b"
)
_MOST_MOVEMENTS = 12
_EDITION_MARK = re.compile(r"<sup>.*?</sup>")


def _words(text: str) -> list[str]:
    return re.findall(
        r"[^\W_]+", "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    )


def name_parts(composer: str) -> frozenset[str]:
    """The same for `Bach, Johann Sebastian` and `Johann Sebastian Bach (1685-1750)`."""
    return frozenset(word for word in _words(composer) if word.isalpha() and len(word) > 2) - _NO_NAMES


def in_one_spelling(composers: Sequence[str]) -> list[str]:
    """The commonest of each name. A part of a name stands for the whole, if that is the only one to have it."""
    spelling = {name_parts(name): name for name, _ in reversed(Counter(composers).most_common())}
    for parts in spelling:
        fuller = [other for other in spelling if parts < other]
        spelling[parts] = (
            "" if not parts else spelling[fuller[0]] if len(parts) == len(fuller) == 1 else spelling[parts]
        )
    return [spelling[name_parts(name)] for name in composers]


def catalogue_number(header: Header, path: str) -> str:
    """In one spelling, such as `BWV 846` or `op. 18 no. 4`. The file's name may give it too."""
    texts = [_EDITION_MARK.sub("", header.get(record, "")) for record in ("catalogue", "opus", "part_of", "title")]
    if found := next(filter(None, map(_CATALOGUE.search, (*texts, PurePath(path).stem))), None):
        series, group, number, project, entry = found.groups("")
        numeral = re.sub(r"\W+", "", group).upper()
        return (
            project + entry
            or f"{series.upper().replace('KV', 'K')} {numeral + ':' * bool(numeral)}{number.lstrip('0')}"
        )
    opus, number = header.get("opus", ""), header.get("number", "")
    if found := next(filter(None, map(_OPUS.search, ("op " * opus.isdecimal() + opus, number, *texts[2:]))), None):
        within = found[2] or next(iter(re.findall(r"\d+", number)[-1:]), "")
        return f"op. {int(found[1][:9])}" + f" no. {within.lstrip('0')}" * bool(within)
    return texts[0]


def work_title(header: Header) -> str:
    """That of the whole, for a movement. A file may be part of a book too, and then this is its own."""
    whole = header.get("part_of", "")
    return whole if _IN_MOVEMENTS.search(" ".join(_words(whole))) else header.get("title", "")


def _work_key(header: Header, path: str) -> tuple[object, ...] | None:
    """An opus without a number may be a set of separate pieces, and a title alone joins only works in movements."""
    composer, number = name_parts(header.get("composer", "")), catalogue_number(header, path)
    if re.search(r"\d", number) and not re.fullmatch(r"op\. \d+", number):
        return (number,) if _CATALOGUE.match(number) else (number, composer or PurePath(path).parent)
    title = " ".join(_words(work_title(header).partition(":")[0]))
    if _IN_MOVEMENTS.search(title) and (
        header.get("part_of") or header.get("movement") or re.search(r"\d", title + number)
    ):
        return title, number, composer or PurePath(path).parent
    return None


def _header(entry: Entry) -> Header:
    return {record: text for record, text in entry.read().header.items() if isinstance(text, str)}


def _unread(entry: Entry, error: str) -> Header:
    return {"error": error}


def headers_of(entries: Sequence[Entry], batch: Batch) -> list[Header]:
    """That of a file that cannot be read has only its `error`."""
    return list(batch.each(_header, entries, _unread, 0.3, "Reading headers"))


def joined(*keys: Sequence[object]) -> Array:
    """A number for each row, the same for rows that share any kind of key. An empty key joins nothing."""
    first: dict[object, int] = {}
    links = [
        (row, first.setdefault((kind, key), row)) for kind, own in enumerate(keys) for row, key in enumerate(own) if key
    ]
    return components(len(keys[0]), links)


def _given_work(entry: Entry) -> str:
    return next((value for name, value in entry.labels.items() if column_key(name) == "work"), "")


def works_of(entries: Sequence[Entry], headers: Sequence[Header], batch: Batch) -> Array:
    """A number for each entry. A `work` among its labels joins too."""
    return joined(
        [_work_key(header, entry.path) for entry, header in zip(entries, headers, strict=True)],
        (of_one_work(entries, batch) + 1).tolist(),
        list(map(_given_work, entries)),
    )


def by_subfolder(entries: Sequence[Entry], headers: Sequence[Header], folders: Sequence[Any]) -> list[Entry]:
    """With the name of its subfolder as the `work` of each entry, where that subfolder may well hold one work."""
    inside: dict[PurePath, list[int]] = {}
    for row, entry in enumerate(entries):
        if not entry.labels and not set(map(PurePath, folders)).isdisjoint(PurePath(entry.path).parents[1:]):
            inside.setdefault(PurePath(entry.path).parent, []).append(row)
    named = list(entries)
    for folder, rows in inside.items():
        keys = {_work_key(headers[row], entries[row].path) for row in rows} - {None}
        for row in rows if len(keys) < 2 and len(rows) <= _MOST_MOVEMENTS else ():
            named[row] = replace(entries[row], labels={"work": folder.as_posix()})
    return named


def _name(entries: Sequence[Entry], headers: Sequence[Header]) -> str:
    """Of one work: as it was given, or else what the titles of its files have in common, and its number."""
    titles = [title.split() for header in headers if (title := work_title(header).partition(":")[0].strip())]
    common = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*titles, strict=False))]
    title = " ".join(common or next(iter(titles), [PurePath(entries[0].file_name).stem])).strip(" ,-")
    number = next(filter(None, (catalogue_number(h, e.path) for e, h in zip(entries, headers, strict=True))), "")
    stated = "".join(_words(number)) in "".join(_words(title))
    return next(filter(None, map(_given_work, entries)), title if stated else f"{title}, {number}")


def work_names(entries: Sequence[Entry], headers: Sequence[Header], works: Array) -> list[str]:
    """For each entry, a name that only its work has."""
    members: dict[int, list[int]] = {}
    for row, work in enumerate(works.tolist()):
        members.setdefault(work, []).append(row)
    names, taken = {}, Counter[str]()
    for work, rows in members.items():
        name = _name([entries[row] for row in rows], [headers[row] for row in rows])
        taken[key := tidy(name)] += 1
        names[work] = name + f" ({taken[key]})" * (taken[key] > 1)
    return [names[work] for work in works.tolist()]
