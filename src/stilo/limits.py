"""How large an input may be. A Mahler symphony has about 200,000 notes, 7,000 quarter notes and 60 parts."""

import re
from fractions import Fraction
from itertools import islice

from stilo.errors import ReadError

BYTES = 256 * 2**20
"""Of a file, or of one unpacked from an archive."""
COMPACT_BYTES = 16 * 2**20
"""Of a file in any format but the wordy XML ones."""
NOTES = 1_000_000
QUARTERS = 200_000
BARS = 200_000
PARTS = 1_000
"""Parts, staves, spines, voices or tracks."""
NESTING = 100
RESOLUTION = 2**40
"""Ticks to a quarter note: with `QUARTERS`, this keeps every time within 64 bits."""


def check(amount: float | Fraction, limit: int, what: str) -> None:
    if amount > limit:
        raise ReadError(f"more than the limit of {limit:,} {what}")


def check_notes(note: re.Pattern[str], text: str) -> None:
    """Refuse too many notes before any is read, which takes a hundred times as long as counting them."""
    if len(text) > NOTES and next(islice(note.finditer(text), NOTES, None), None):
        check(NOTES + 1, NOTES, "notes")
