"""Finds phone numbers and messenger handles, which strangers must not swap with children."""

import re
import unicodedata
from collections.abc import Iterable

from khouki_site.common.persian import fold, fold_words

# Spelt-out numbers are read as digits: «نهصد و دوازده» ("nine hundred and twelve") becomes 912.
_NUMBER_WORDS = {
    word: str(number)
    for first, words in (
        (0, "zero one two three four five six seven eight nine"),
        (0, "sefr yek do se chahar panj shish haft hasht noh"),
        (0, "صفر یک دو سه چهار پنج شش هفت هشت نه ده"),
        (11, "یازده دوازده سیزده چهارده پانزده شانزده هفده هجده نوزده"),
        (15, "پونزده شونزده هیفده هیجده"),
        (2, "بیست سی چهل پنجاه شصت هفتاد هشتاد نود"),
        (1, "صد دویست سیصد چهارصد پونصد ششصد هفتصد هشتصد نهصد"),
        (6, "شیش"),
    )
    for number, word in enumerate(words.split(), first)
} | {"و": ""}
_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d(?:[\W_]{0,5}\d)+")
_YEAR, _DAY_AND_MONTH = r"(?:1[34]|19|20)\d\d", r"\d\d?[/.-]\d\d?"
_DATE = re.compile(rf"\b(?:{_YEAR}[/.-]{_DAY_AND_MONTH}|{_DAY_AND_MONTH}[/.-]{_YEAR})\b")
_RATINGS = re.compile(r"(?:1\d{3})+")
_COUNTING = "012345678910 109876543210"

_MESSENGER = (
    r"\b(?:telegram\w*|tg|insta|instagram\w*|ig|whats ?app|snap|snapchat|discord|tiktok|skype"
    r"|eitaa?|rubika|user ?name|id|تلگرام\w*|تل|اینستا\w*|واتس\w*|ایتا|ایتام|روبیکا\w*"
    r"|دیسکورد\w*|[اآ]ی ?دی\w{0,2}|پیج\w?)\b"
)
_HANDLE = re.compile(
    r"\b(?:t|wa|telegram) ?\. ?me\b"
    r"|\b(?:instagram|whatsapp|snapchat|tiktok|discord|eitaa|rubika|splus|ble|gmail|yahoo)"
    r" ?\. ?(?:com|ir|gg)\b"
    r"|@ ?[a-z_][a-z0-9_.]{2}"
    # Also match a handle with no @ that follows a messenger's name, as in "telegram: ali".
    rf"|{_MESSENGER} ?[:=] ?[a-z]\w\w"
    r"|\bmy (?:telegram|insta|instagram|snap|snapchat|discord|tiktok|skype)(?: id)? is \w+\W*$"
)
_NAMES_A_MESSENGER = re.compile(_MESSENGER)
_LIKE_A_HANDLE = re.compile(r"[a-z]{2}[_.#]?\d|[a-z]_|_[a-z]|[a-z]{2}\.[a-z]")
_LATIN_AMONG_PERSIAN = re.compile(r"[آ-ی]\W+[a-z]{4}|[a-z]{4}\W+[آ-ی]")


def found_in(text: str, *, players: Iterable[str] = ()) -> bool:
    """Whether the text has a phone number or handle. An @mention of `players` is allowed."""
    folded = "".join(str(unicodedata.digit(char, char)) for char in " ".join(fold_words(text)))
    names = set(map(fold, players))
    folded = re.sub(r"(?<!\w)@(\w+)", lambda at: "" if at[1] in names else at[0], folded)
    return _has_phone_number(folded) or _has_handle(folded)


def _has_phone_number(folded: str) -> bool:
    numbered = _WORD.sub(lambda word: _NUMBER_WORDS.get(word[0], word[0]), folded)
    runs = _DIGITS.findall(_DATE.sub("date", numbered))
    return any(_could_be_dialled(re.sub(r"\D", "", run)) for run in runs)


def _could_be_dialled(digits: str) -> bool:
    if digits in _COUNTING or len(set(digits)) < 3 or _RATINGS.fullmatch(digits):
        return False
    return len(digits) >= 7


def _has_handle(folded: str) -> bool:
    if _HANDLE.search(folded):
        return True
    rest, messengers = _NAMES_A_MESSENGER.subn("", folded)
    in_persian = _LATIN_AMONG_PERSIAN.search(folded) and re.search("[a-z]{4}", rest)
    return bool(messengers and (_LIKE_A_HANDLE.search(rest) or in_persian))
