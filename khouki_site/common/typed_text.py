"""Free text, such as chat: kept as it was typed, less what could hide or upset the page."""

import re
import unicodedata

from khouki_site.common.persian import BLANKS, HALF_SPACE, JOINER

MOST_MARKS = 4  # On one letter. More would spill over the lines around it.

# The flags of England, Scotland and Wales are spelled in tags, which elsewhere only hide text.
_FLAG_OR_CHARACTER = re.compile("\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f|.")
# Unassigned code points that Unicode promises will never show. Any other may be a new emoji.
_NEVER_SHOWN = re.compile("[\u2065\ufdd0-\ufdef\ufff0-\ufff8\ufffe\uffff\U000e0000-\U000e0fff]")


def longest_input(most: int) -> int:
    """The longest input worth cleaning for a text of `most` characters, which may be padded."""
    return 3 * most


def as_typed(text: str) -> str:
    """One line, without control characters or direction marks. Empty if nothing in it shows."""
    kept, marks = [], 0
    for piece in _FLAG_OR_CHARACTER.findall(re.sub(r"\s+", " ", text)):
        if not _is_hidden(piece[0]):
            marks = marks + 1 if _takes_no_room(piece[0]) else 0
            if marks <= MOST_MARKS:
                kept.append(piece)
    line = re.sub(f"{HALF_SPACE}+", HALF_SPACE, "".join(kept))
    line = " ".join(filter(None, (word.strip(HALF_SPACE) for word in line.split())))
    return "" if all(char == " " or _takes_no_room(char) for char in line) else line


def _is_hidden(char: str) -> bool:
    control = unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in (HALF_SPACE, JOINER)
    return control or char in BLANKS or bool(_NEVER_SHOWN.match(char))


def _takes_no_room(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Me", "Cf")
