"""The endings of score files, and the reader of each."""

EXTENSIONS = {
    ".krn": "kern", ".kern": "kern", ".hum": "kern",
    ".musicxml": "xml", ".xml": "xml", ".mxl": "xml", ".mei": "xml",
    ".mscz": "xml", ".mscx": "xml",
    ".mid": "midi", ".midi": "midi", ".rmi": "midi", ".kar": "midi",
    ".abc": "abc", ".gabc": "gabc",
}  # fmt: skip
FORMAT_NAMES = "kern, MusicXML, MuseScore, MEI, MIDI, ABC or GABC"
