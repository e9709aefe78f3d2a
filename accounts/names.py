"""Validation of player names."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import HALF_SPACE, fold, fold_words, plain

SHORTEST, LONGEST = 2, 20

_LATIN = "A-Za-zÀ-ÖØ-öø-ž"
_PERSIAN = "\u0621-\u063a\u0641-\u064aپچژکگیۀ"
_ALLOWED = re.compile(f"[{_LATIN}{_PERSIAN}0-9۰-۹٠-٩_ {HALF_SPACE}-]+")

# Names that could pass for staff, a bot, a guest or a deleted account. _RESERVED_WORDS match whole
# words, and _RESERVED_ENDS match the start or end of a name.
_RESERVED_WORDS = {
    *("deletedplayer", "بازیکنحذفشده"),
    *("mod", "staff", "support", "system", "bot", "guest", "khouki", "official"),
    *("مدیر", "ناظر", "پشتیبان", "سیستم", "بات", "مهمان", "میهمان", "خوکی", "مدیرسایت", "مدیرکل"),
}
_RESERVED_ENDS = ("admin", "moderator", "robot", "ادمین", "مدیریت", "پشتیبانی", "ربات", "روبات")


def validate_shape(typed: str) -> None:
    name = plain(typed)
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(_("A name has 2 to 20 characters."), code="length")
    if not _ALLOWED.fullmatch(name) or not any(map(str.isalnum, name)):
        raise ValidationError(
            _("Use Persian or Latin letters, digits, spaces, - and _."), code="characters"
        )


def validate_not_reserved(name: str) -> None:
    words = re.findall(r"[^\W\d_]+", " ".join(fold_words(name)))
    letters = "".join(words)
    if (
        _RESERVED_WORDS & {*words, letters}
        or letters.startswith(_RESERVED_ENDS)
        or letters.endswith(_RESERVED_ENDS)
    ):
        raise ValidationError(_("This name is reserved. Please pick another."), code="reserved")


def name_key(name: str) -> str:
    """The normalised form of a name, used for uniqueness and lookups."""
    return fold(name)
