"""The catalogue records of an MEI header."""

import re

from stilo.formats import catalogue
from stilo.formats.xml_files import Element, text_of


def header(root: Element) -> dict[str, str]:
    if (head := next(root.iter("meiHead"), None)) is None:
        return {"format": "mei"}
    # Converters keep the names of Humdrum's records in `analog`, as in humdrum:OPS.
    fields = {
        re.sub(r"^\w+:", "", element.get(attribute, "")).lower(): text_of(element)
        for element in reversed(list(head.iter("identifier", "title", "titlePart", "term", "composer", "persName")))
        for attribute in ("analog", "label", "type")
        if element.get(attribute)
    }
    people = [*head.iter("composer"), *head.iterfind(".//persName[@role='composer']")]
    people += head.iterfind(".//persName[@role='creator']")
    certainty = next((e.get("cert", "") for person in people[:1] for e in person.iter() if e.get("cert")), "")
    numbers = [
        " ".join(filter(None, (number.get("label"), text_of(number))))
        for number in head.iterfind(".//work/identifier")
        if text_of(number) and number.get("type") != "URI"
    ]
    titles = [text_of(title) for title in head.iterfind(".//work//title[@type='referenceNumber']")]
    subtitles = [text_of(title) for title in head.iterfind("fileDesc/titleStmt//*[@type]")]
    title = next(head.iter("title"), None)
    own = {
        "title": "" if title is None else (title.text or "").strip() or text_of(title),
        "composer": text_of(people[0]) if people else "",
        "attribution": certainty and f"certainty: {certainty}",
    }
    usual = {
        "genre": "; ".join(dict.fromkeys(filter(None, map(text_of, head.iterfind(".//classification//term"))))),
        "opus": next((text for text in (*numbers, *titles, *subtitles) if re.match(r"(?i)op(\.|us)", text)), ""),
        "catalogue": next((text for text in (*numbers, *titles) if not re.match(r"(?i)op(\.|us)", text)), ""),
    }
    return catalogue.header("mei", own, usual | fields)
