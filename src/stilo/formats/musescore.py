"""MuseScore's own files, versions 2 to 4. The format has no specification but MuseScore's source."""

import re

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import catalogue, instrument_names
from stilo.formats.draft import ExactDraft
from stilo.formats.musescore_staves import Score, StaffReader, plain_text
from stilo.formats.xml_files import Element
from stilo.piece import Piece

_FRAME_STYLES = {"title": "title", "work title": "title", "movement title": "title", "composer": "composer"}


def read_tree(root: Element) -> Piece:
    """Parts that were extracted for printing are scores within the score, and are passed over."""
    version, element = root.get("version", ""), root.find("Score")
    if not re.match(r"[234]\.", version) or element is None:
        raise ReadError(
            f"MuseScore files of versions 2 to 4 are read, and this is {version[:10] or 'none of them'}: "
            "save it with one of those, or export it as MusicXML"
        )
    score = Score(ExactDraft(header=_header(element)), element)
    music = element.findall("Staff")
    parts = [(part, part.findall("Staff")) for part in element.iterfind("Part")]
    limits.check(max(len(music), len(parts)), limits.PARTS, "staves")
    if len(music) != (declared := sum(len(staves) for _, staves in parts)):
        raise ReadError(
            f"line {element.sourceline}: the parts have {declared} staves, but there is music for {len(music)}"
        )
    claims = []
    for index, (part, staves) in enumerate(parts):
        sung, own, sounds = len(score.draft.syllables), 0, [part.findtext("Instrument/instrumentId", "")]
        for position, staff in enumerate(staves):
            measures = music.pop(0)
            if not _is_linked(staff, staves[:position]):
                kind = staff.find("StaffType")
                group = "pitched" if kind is None else kind.get("group", "pitched")
                drums = part.findtext("Instrument/useDrumset") == "1"
                StaffReader(score, index, "percussion" if drums else group).read(measures)
                sounds += [sound.text or "" for sound in measures.iter("instrumentId")]
                own += 1
        claims.append(_claim(part, sounds, own, sung=len(score.draft.syllables) > sung))
    return score.draft.finish(instrument_names.resolve(claims))


def _is_linked(staff: Element, above: list[Element]) -> bool:
    """A linked staff shows the notes of another again, mostly as tablature."""
    names = {name for other in above for name in (other.get("id"), other.findtext("eid")) if name}
    return any(link.text in names for link in staff.iterfind("linkedTo"))


def _claim(part: Element, sounds: list[str], staves: int, *, sung: bool) -> instrument_names.Claim:
    names = [plain_text(part.find(path)) for path in ("Instrument/longName", "trackName", "Instrument/trackName")]
    setting = part.find("Instrument/Channel/program")
    program = "" if setting is None else setting.get("value", "")
    return instrument_names.from_notation_program(
        instrument_names.Claim(names[0] or names[1], (), sung, staves),
        sounds,
        names[2] or names[1],
        int(program) if program.isdecimal() and len(program) < 4 else None,
    )


def _header(score: Element) -> dict[str, str]:
    """The score's properties, or else what is printed above its first bar."""
    tags = {tag.get("name", "").lower(): tag.text or "" for tag in score.iterfind("metaTag")}
    printed: dict[str, str] = {}
    for text in score.iterfind("Staff[1]/VBox[1]/Text"):
        printed.setdefault(_FRAME_STYLES.get(text.findtext("style", "").lower(), ""), plain_text(text.find("text")))
    # A new score of version 4 has these until someone changes them, which many only do on the page.
    work = tags.get("worktitle", "").removeprefix("Untitled score")
    composer = tags.pop("composer", "").removeprefix("Composer / arranger")
    own = {
        "title": ": ".join(filter(None, (work, tags.get("movementtitle")))) or printed.get("title", ""),
        "part_of": tags.get("movementtitle", "") and work,
        "composer": composer or printed.get("composer", ""),
    }
    return catalogue.header("musescore", own, tags)
