"""Normalises Persian text, which different keyboards type with different characters."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from django.db.models import F, TextField, Value
from django.db.models.functions import Replace
from django.utils.translation import get_language

HALF_SPACE = "\u200c"
JOINER = "\u200d"
_TATWEEL = "\u0640"
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
# Invisible characters that Unicode does not class as control or format characters.
BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
_ALPHABET = "آابپتثجچحخدذرزژسشصضطظعغفقکگلمنوهی"

_PERSIAN_LETTERS = str.maketrans("يىك", "ییک")
_LOOK_ALIKES = str.maketrans("أإٱةۀھہەؤئı", "اااهههههویi")
# These tables map Kurdish, Urdu, Pashto and Azeri letters to their Persian keyboard equivalents.
_KURDISH = dict(zip("ڕڵۆێڤ", "رلویف", strict=True))
_NEIGHBOURS = str.maketrans(_KURDISH) | str.maketrans("ۊڑےۓٹڈںۂۃ", "ورییتدنهه")
_NEIGHBOURS |= str.maketrans("ټډړږښګڼځڅۍېؽۇۉۋڭ", "تدرژشگنزسیییوووگ")
_SHORT_SPELLINGS = {"آ": "ا", "ے": "ی", **_KURDISH, "گفتوگو": "گفتگو", "جستوجو": "جستجو"}
_ASCII_DIGITS = str.maketrans("۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "0123456789" * 2)
_PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
_NOT_IN_PASSWORDS = str.maketrans("", "", HALF_SPACE + _TATWEEL + _DIRECTION_MARKS)
_SPACES, _HALF_SPACES = re.compile(r"\s+"), re.compile(f"{HALF_SPACE}+")


def ascii_digits(text: str) -> str:
    return text.translate(_ASCII_DIGITS)


def local_digits(value: object) -> str:
    return str(value).translate(_PERSIAN_DIGITS) if get_language() == "fa" else str(value)


def tidy(text: str) -> str:
    """Return the text as one line, with standard Persian letters and no invisible characters."""
    text = _SPACES.sub(" ", unicodedata.normalize("NFKC", text)).translate(_PERSIAN_LETTERS)
    text = _HALF_SPACES.sub(HALF_SPACE, "".join(filter(_is_shown, text)))
    words = [word.strip(HALF_SPACE + JOINER) for word in text.split(" ")]
    visible = any(unicodedata.category(char)[0] in "LNPS" for char in text)
    return " ".join(filter(None, words)) if visible else ""


def plain(text: str) -> str:
    """Like `tidy`, but also without vowel marks and tatweel (the letter-stretching stroke)."""
    bare = (char for char in tidy(text) if unicodedata.category(char) != "Mn")
    return tidy("".join(char for char in bare if char not in (_TATWEEL, JOINER)))


def fold_words(text: str) -> list[str]:
    """Split the text into words, normalising case, digits, accents and look-alike letters."""
    folded = ascii_digits(plain(text)).casefold().translate(_LOOK_ALIKES)
    return "".join(map(_unaccented, folded)).replace(HALF_SPACE, " ").split()


def fold(text: str) -> str:
    """Return one key for all spellings of a text. Changing this invalidates the stored keys."""
    return "".join(fold_words(text))


def in_persian_letters(text: str) -> str:
    return text.translate(_NEIGHBOURS)


def fold_loosely(text: str) -> str:
    """Like `fold`, but treat even more spellings as equal. For searching, not name uniqueness."""
    key = fold(text)
    for full, short in _SHORT_SPELLINGS.items():
        key = key.replace(full, short)
    return key


def folded_loosely(key_field: str, sought: str) -> F | Replace:
    """Return SQL that normalises a column as `fold_loosely` would, to compare with `sought`."""
    key: F | Replace = F(key_field)
    wanted = fold_loosely(sought)
    for full, short in _SHORT_SPELLINGS.items():
        # Each REPLACE runs on every row, so skip those that cannot affect this search.
        if short in wanted or any("".join(pair) in wanted for pair in pairwise(short)):
            key = Replace(key, Value(full), Value(short), output_field=TextField())
    return key


def any_spelling(text: str, *, between: str = "") -> str:
    """Return a regex for the text that ignores case, and accepts Urdu or Kurdish letter forms."""
    letters = in_persian_letters(fold_loosely(text))
    return between.join(f"[{re.escape(_spellings().get(char, char))}]" for char in letters)


def fold_password(password: str) -> str:
    """Normalise a password across keyboards. Stored hashes depend on this: never change it."""
    password = unicodedata.normalize("NFKC", password).translate(_PERSIAN_LETTERS)
    password = password.translate(_NOT_IN_PASSWORDS)
    return "".join(str(unicodedata.decimal(char, char)) for char in password)


def alphabetical(text: str) -> list[tuple[int, str]]:
    """A sort key: digits and Latin letters, then the Persian alphabet in its own order."""
    return [(_ALPHABET.find(char), char) for char in in_persian_letters(fold(text))]


@cache
def _spellings() -> dict[str, str]:
    """Map each normalised character to the Latin and Persian characters that normalise to it."""
    found: dict[str, str] = {}
    for char in map(chr, [*range(0x30, 0x180), *range(0x621, 0x6FA)]):
        key = in_persian_letters(fold_loosely(char))
        found[key] = found.get(key, "") + char
    return found


def _is_shown(char: str) -> bool:
    hidden = unicodedata.category(char) in ("Cc", "Cf", "Cs", "Co") or char in BLANKS
    return not hidden or char in (HALF_SPACE, JOINER)


def _unaccented(char: str) -> str:
    return unicodedata.normalize("NFD", char)[0] if char < "\u0250" else char
