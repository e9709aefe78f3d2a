"""Cleans free text, such as chat, removing only characters that hide text or break the layout."""

import re
import unicodedata

from khouki_site.common.persian import BLANKS, HALF_SPACE, JOINER

MOST_MARKS = 4  # The most combining marks on one letter. More would overlap nearby lines.

# Unicode tag characters can hide text, so they are kept only in flag emoji such as Scotland's.
_FLAG_OR_CHARACTER = re.compile("\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f|.")
# Unassigned code points that Unicode reserves as invisible. Other unassigned ones may be new emoji.
_NEVER_SHOWN = re.compile("[\u2065\ufdd0-\ufdef\ufff0-\ufff8\ufffe\uffff\U000e0000-\U000e0fff]")


def longest_input(most: int) -> int:
    """Return how long input may be before cleaning, if `most` characters are allowed after it."""
    return 3 * most


def as_typed(text: str) -> str:
    """Strip control characters and direction marks, giving one line (empty if nothing shows)."""
    kept, marks = [], 0
    for piece in _FLAG_OR_CHARACTER.findall(re.sub(r"\s+", " ", text)):
        if not _is_hidden(piece[0]):
            marks = marks + 1 if _is_zero_width(piece[0]) else 0
            if marks <= MOST_MARKS:
                kept.append(piece)
    line = re.sub(f"{HALF_SPACE}+", HALF_SPACE, "".join(kept))
    line = " ".join(filter(None, (word.strip(HALF_SPACE) for word in line.split())))
    return "" if all(char == " " or _is_zero_width(char) for char in line) else line


def _is_hidden(char: str) -> bool:
    control = unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in (HALF_SPACE, JOINER)
    return control or char in BLANKS or bool(_NEVER_SHOWN.match(char))


def _is_zero_width(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Me", "Cf")
