"""Texts that are dear to process, and values that programs often trip on."""

from itertools import product
from urllib.parse import quote

SHAPES = {
    "short words": "abcd ",
    "different words": ", ".join(map("".join, product("ابپتجچدرزسشفک", repeat=3))),
    "single letters": "ب ",
    "ligatures": "ﷺﷺﷺﷺﷺﷺﷺﷺﷺ1",  # Each becomes 18 characters when it is folded.
    "marks": "بَِّٰٓ̀̂̃̄̅",
    "digits": "۱2",
    "nesting": '[{"a":',
    "punctuation": "…",
    "separators": 'a/;".',
}
ODD_VALUES = (
    "\0",
    "9" * 19,
    "-1",
    "²",
    "nan",
    "//[",
    '{"play": "\\ud800"}',
    '{"number": 0, "move": {"play": "mud", "target": [99999999999999999999, -1]}}',
    '{"number": 99999999999999999999, "move": {"play": "rain"}}',
)
DEAR_HEADERS = {
    "quoted parameters": 'Content-Type: a; b="' + ";" * 15_000,
    "many content types": "\r\n".join(['Content-Type: a; b="' + ";" * 220] * 60),
    "escapes in a cookie": 'Cookie: a="' + "\\1" * 7000 + '"',
}
# One part of a multipart form whose boundary is x, with the longest header that Django reads.
DEAR_PART = '--x\r\nContent-Disposition: form-data; name="a"' + ";" * 930 + "\r\n\r\n\r\n"


def text_of(shape, length):
    """It has a letter at each end, so that trimming leaves it whole."""
    unit = SHAPES[shape]
    return "a" + (unit * (length // len(unit) + 1))[: length - 2] + "a"


def longest(shape, most_bytes, *, in_a_url=False):
    """How many characters of this shape fit."""
    unit = SHAPES[shape]
    return most_bytes * len(unit) // len(quote(unit, safe="") if in_a_url else unit.encode())
