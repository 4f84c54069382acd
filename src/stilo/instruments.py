"""One vocabulary of instruments for every format. Codes are Humdrum's, where it has one."""

from typing import NamedTuple


class Instrument(NamedTuple):
    name: str
    family: str


_FAMILIES = {
    "voice": {
        "soprn": "soprano", "mezzo": "mezzo-soprano", "calto": "alto", "tenor": "tenor", "barit": "baritone",
        "bass": "bass", "vox": "voice",
    },
    "strings": {
        "violn": "violin", "viola": "viola", "cello": "cello", "cbass": "double bass", "viol": "viol",
        "strings": "string section",
    },
    "woodwind": {
        "flt": "flute", "picco": "piccolo", "flt_a": "alto flute", "flt_b": "bass flute",
        "fltds": "soprano recorder", "fltda": "alto recorder", "fltdt": "tenor recorder", "fltdb": "bass recorder",
        "oboe": "oboe", "cangl": "cor anglais", "clar": "clarinet", "clars": "soprano clarinet",
        "fagot": "bassoon",
    },
    "brass": {"cor": "horn", "tromp": "trumpet", "tromb": "trombone", "tuba": "tuba"},
    "keyboard": {"piano": "piano", "cemba": "harpsichord", "organ": "organ"},
    "plucked": {"guitr": "guitar", "liuto": "lute", "arpa": "harp", "mando": "mandolin"},
    "percussion": {
        "timpa": "timpani", "gcass": "bass drum", "piatt": "cymbals", "trngl": "triangle",
        "mallet": "tuned percussion", "perc": "untuned percussion",
    },
    "band": {
        "drums": "drum kit", "eguitr": "electric guitar", "bguitr": "bass guitar", "sax": "saxophone",
        "epiano": "electric keyboard", "synth": "synthesiser", "accor": "accordion",
    },
}  # fmt: skip

INSTRUMENTS = {code: Instrument(name, family) for family, names in _FAMILIES.items() for code, name in names.items()}
UNPITCHED = frozenset({"gcass", "piatt", "trngl", "perc", "drums"})


def in_family(codes: tuple[str, ...], family: str) -> bool:
    return any(INSTRUMENTS[code].family == family for code in codes)
