"""The tunes of an ABC file, without the text around them."""

import re

from stilo.formats.abc_fields import FIELD, QUOTED

_TYPESET_TEXT = re.compile(r"(?ms)^%%begin(text|ps|svg)\b.*?(^%%end\1.*?$|\Z)")
_NOT_NOTES = re.compile(rf"(?m)^{FIELD.pattern}|{QUOTED}|%.*|[!+][^!+\s|]*[!+]|\[[A-Za-z]:[^\]]*\]")
_PROSE = re.compile(r"[h-tw]")


def tunes(text: str) -> list[str]:
    """Each tune, after the fields of the file's own header. A tune starts at X: and ends at an empty line."""
    text = _TYPESET_TEXT.sub(lambda block: "%" + "\n%" * block[0].count("\n"), text)
    preamble, *bodies = re.split(r"(?m)^(?=X:)", text)
    if not bodies:
        return [text]
    shared = "".join(f"{line}\n" for line in preamble.split("\n") if FIELD.match(line) or line.startswith("%%prop"))
    return [shared + _without_afterword(body) for body in bodies]


def notes_only(text: str) -> str:
    """Without fields, comments, chord names and decorations, so that every letter from A to G is a note."""
    return _NOT_NOTES.sub("", text)


def _without_afterword(tune: str) -> str:
    """Text may follow a tune, and may quote music. But a tune may go on after a stray empty line."""
    kept, *rest = re.split(r"\n[ \t]*\n", tune)
    blocks = [kept]
    for block in rest:
        music, voice = notes_only(block), re.search("(?m)^[KV]:", block)
        finished = notes_only(blocks[-1]).rstrip().endswith("|]") and not re.match("[A-Z]:", block.lstrip())
        if not _PROSE.search(music) and (voice or ("|" in music and not finished)):
            blocks.append(block)
    return "\n\n".join(blocks).rstrip() + "\n"
