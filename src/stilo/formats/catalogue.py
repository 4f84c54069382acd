"""A header's catalogue records, from the names that formats and editions give them."""

from collections.abc import Mapping

# In order of preference. The codes of three letters are Humdrum's, which converters carry into other formats.
_NAMES = {
    "title": ("otl", "name"),
    "composer": ("com", "composer", "coa", "cos", "author"),
    "genre": ("agn", "genre", "office-part", "form"),
    "opus": ("ops", "opus", "worknumber"),
    "number": ("onm", "number"),
    "movement": ("omv", "movementnumber"),
    "catalogue": ("sct", "sca", "catalogue", "catalog", "cataloguenumber", "catalognumber"),
    "attribution": ("attribution-level", "attribution"),
    "part_of": ("opr",),
}
_DOUBTS = {"coa": "attributed", "cos": "suspected"}


def header(file_format: str, own: Mapping[str, str], fields: Mapping[str, str]) -> dict[str, str]:
    """`own` has the records that the format has a place for, and `fields` any others, by their names in lower case."""
    stated = {name: value for name, value in fields.items() if value.strip()}
    found = {record: next((stated[name] for name in names if name in stated), "") for record, names in _NAMES.items()}
    doubts = "; ".join(f"{doubt}: {stated[name]}" for name, doubt in _DOUBTS.items() if name in stated)
    found["attribution"] = found["attribution"] or doubts
    return {"format": file_format} | found | {record: value for record, value in own.items() if value}
