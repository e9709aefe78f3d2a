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
_RATING, _HOUR = r"(?:1\d|20)\d\d", r"(?:[01]?\d|2[0-4])"
# Text that is not part of a phone number: dates, times, ratings, and signs such as % or =.
_NOT_DIALLED = re.compile(
    rf"\b(?:{_YEAR}[/.-]{_DAY_AND_MONTH}|{_DAY_AND_MONTH}[/.-]{_YEAR})\b"
    rf"|\b{_HOUR}:[0-5]\d\b|\b{_HOUR}[.٫][0-5]\d ?[-–] ?{_HOUR}[.٫][0-5]\d\b"
    rf"|\b{_RATING}(?:\W{{1,5}}{_RATING})+\b"
    r"|\b[1-9]\d{0,2}(?:[,٬]\d{3})*[,٬]000\b"  # A round number, such as 1,500,000.
    r"|(?<![\d-])\d-\d(?![\d-])"  # A score.
    r"|\([-+−]\d\d?\)"  # A rating's change.
    r"|[%٪=<>←→]"
)
# An Iranian mobile number is refused even when it is formatted like a date or a time.
_MOBILE = re.compile(r"(?:0|98|0098)?9\d{9}")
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
# A Latin word counts as a username only if a Persian sentence links it to a messaging app:
# «آیدی من sarak» ("my ID is sarak"), but not «تلگرام ندارم sorry» ("I have no Telegram, sorry").
_LINKS = r"(?:\W+(?:من|منم|م|ام|هم|اینه|هست|است|تو|توی|در|رو|با|بیا|بزن|بهم|پیام|بده|سرچ|کن)\b)*\W+"
_LATIN_WORD = rf"\b(?!{_MESSENGER})[a-z]{{4,}}\b"
_TIED_TO_A_MESSENGER = re.compile(
    rf"{_MESSENGER}{_LINKS}{_LATIN_WORD}|{_LATIN_WORD}{_LINKS}{_MESSENGER}\W*$"
)
_PERSIAN_LETTER = re.compile("[آ-ی]")


def found_in(text: str, *, players: Iterable[str] = ()) -> bool:
    """Whether the text has a phone number or handle. An @mention of `players` is allowed."""
    folded = "".join(str(unicodedata.digit(char, char)) for char in " ".join(fold_words(text)))
    names = set(map(fold, players))
    folded = re.sub(r"(?<!\w)@(\w+)", lambda at: "" if at[1] in names else at[0], folded)
    return _has_phone_number(folded) or _has_handle(folded)


def _has_phone_number(folded: str) -> bool:
    numbered = _WORD.sub(lambda word: _NUMBER_WORDS.get(word[0], word[0]), folded)
    if any(map(_MOBILE.fullmatch, _numbers_in(numbered))):
        return True
    return any(map(_could_be_dialled, _numbers_in(_NOT_DIALLED.sub("x", numbered))))


def _numbers_in(text: str) -> list[str]:
    return [re.sub(r"\D", "", run) for run in _DIGITS.findall(text)]


def _could_be_dialled(digits: str) -> bool:
    return len(digits) >= 7 and len(set(digits)) >= 3 and digits not in _COUNTING


def _has_handle(folded: str) -> bool:
    if _HANDLE.search(folded):
        return True
    rest, messengers = _NAMES_A_MESSENGER.subn("", folded)
    tied = _PERSIAN_LETTER.search(folded) and _TIED_TO_A_MESSENGER.search(folded)
    return bool(messengers and (_LIKE_A_HANDLE.search(rest) or tied))
