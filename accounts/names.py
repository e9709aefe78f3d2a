import re
from collections.abc import Iterator
from itertools import accumulate

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import (
    HALF_SPACE,
    ascii_digits,
    fold,
    fold_loosely,
    fold_words,
    in_persian_letters,
    plain,
)

SHORTEST, LONGEST = 2, 20
WRONG_LENGTH = _("A name has 2 to 20 characters.")

_LATIN = "A-Za-zÀ-ÖØ-öø-žƏəȘ-țḦḧẌẍ"
_PERSIAN = "\u0621-\u063a\u0641-\u064aپچژکگیۀ"
_KURDISH_AND_URDU = "ڕڵۆۊێڤەھہۂۃےۓٹڈڑں"
_PASHTO_AND_AZERI = "ټډړږښګڼځڅۍېؽۇۉۋڭ"
_LETTERS = _LATIN + _PERSIAN + _KURDISH_AND_URDU + _PASHTO_AND_AZERI
_ALLOWED = re.compile(f"[{_LETTERS}0-9۰-۹٠-٩_ {HALF_SPACE}-]+")

# Names that could pass for staff, a bot, a guest or a deleted account. _RESERVED_WORDS are refused
# as whole words. _TITLES are also refused when spaced out, or at the start or the end of a word.
_RESERVED_WORDS = {
    *("deletedplayer", "بازیکنحذفشده"),
    *("mod", "staff", "support", "system", "bot", "guest", "khouki", "official"),
    *("مدیر", "ناظر", "پشتیبان", "سیستم", "بات", "مهمان", "میهمان", "خوکی"),
}
# A reserved word is also refused when joined to these words ("khoukiteam") or to a reserved word.
_COMPANIONS = {
    *("the", "real", "team", "game", "site", "chat", "head", "tech", "help", "s"),
    *("تیم", "بازی", "سایت", "گروه", "چت", "میز", "مسابقه", "مسابقات", "کل", "اصلی", "ارشد"),
    *("رسمی", "فنی", "اقا", "اقای", "خانم", "ان"),
}
_RESERVED = "|".join(sorted(_RESERVED_WORDS))
_PARTS = "|".join(sorted(_RESERVED_WORDS | _COMPANIONS))
_COMPOUND = re.compile(f"(?:{_PARTS})*?({_RESERVED})(?:{_PARTS})*")
_DIGITS_AS_LETTERS = str.maketrans("0134578", "oieastb")
_TITLES = ("admin", "moderator", "robot", "ادمین", "مدیریت", "پشتیبانی", "ربات", "روبات")
# A word may end in one of _TITLES if only one or two letters come first, as in the real name
# «رادمین» (Radmin). It is still refused if those letters are one of these words, as in "myadmin".
_SHORT_WORDS = {"i", "x", "xx", "my", "mr", "dr", "من", "یه", "یک", "سر"}
# Real names allowed despite a reserved word: the surname «مهمان‌دوست» contains «مهمان» (guest).
_REAL_NAME = re.compile(
    r"\b(?:(?:مدیر|ناظر|می?همان|رو?بات) ?(?:ی|یان|زاده|پور|نژاد|نیا|فر|دوست|نواز|پرست|روستا)"
    r"|robot(?:ham|tom|ti)|خه بات)\b"
)


def validate_shape(typed: str) -> None:
    name = plain(typed)
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(WRONG_LENGTH, code="length")
    if not _ALLOWED.fullmatch(name) or not any(map(str.isalnum, name)):
        raise ValidationError(
            _("Use Persian, Kurdish or Latin letters, digits, spaces, - and _."), code="characters"
        )


def validate_not_reserved(name: str) -> None:
    for spelling in _readings(name):
        if part := _reserved_part(spelling):
            message = _("“%(part)s” is reserved for the site. Please pick a name without it.")
            raise ValidationError(message, code="reserved", params={"part": part})


def _readings(name: str) -> Iterator[str]:
    """The ways in which a reader might take the name."""
    # A half-space (zero-width non-joiner) can separate two words or hide inside one.
    for spelling in (name, name.replace(HALF_SPACE, "")):
        lettered = re.sub(  # Read a digit before a letter as a letter, as in "Adm1n".
            r"\d(?=[A-Za-z])",
            lambda at: at[0].translate(_DIGITS_AS_LETTERS),
            ascii_digits(spelling),
        )
        for reading in (spelling, lettered, lettered.replace("l", "i")):
            yield reading
            yield re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", reading)  # "SaraBot" as "Sara Bot".


def _reserved_part(name: str) -> str | None:
    folded = in_persian_letters(" ".join(map(fold_loosely, fold_words(name))))
    words = _REAL_NAME.sub("", " ".join(re.findall(r"[^\W\d_]+", folded))).split()
    phrases = {phrase for start in range(len(words)) for phrase in accumulate(words[start:])}
    for title in _TITLES:
        if title in phrases or any(_is_glued(title, word) for word in words):
            return title
    if "".join(words) in _RESERVED_WORDS:
        return " ".join(words)
    return next((found[1] for word in words if (found := _COMPOUND.fullmatch(word))), None)


def _is_glued(title: str, word: str) -> bool:
    lead = word.removesuffix(title)
    return word.startswith(title) or (lead != word and (len(lead) > 2 or lead in _SHORT_WORDS))


def name_key(name: str) -> str:
    """The normalised form of a name, used for uniqueness and lookups."""
    return fold(name)
