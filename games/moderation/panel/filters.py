"""List filters, and search conditions that match any spelling of a text."""

import re
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.functions import Mod
from django.db.models.lookups import Contains, Exact
from django.http import HttpRequest
from django.utils import translation
from django.utils.translation import gettext

from accounts.lookup import shown_under_placeholder
from accounts.models import User
from khouki_site.common.persian import (
    HALF_SPACE,
    any_spelling,
    fold,
    fold_loosely,
    fold_words,
    folded_loosely,
)


def choice_of(name: str, label: Any, options: Mapping[str, tuple[Any, Q]]) -> type[Any]:
    class Choice(admin.SimpleListFilter):
        parameter_name, title = name, label

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
            return [(key, words) for key, (words, _condition) in options.items()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            chosen = options.get(self.value() or "")
            return queryset.filter(chosen[1]) if chosen else queryset

    return Choice


def one_of(field: str, label: Any, choices: Any) -> type[Any]:
    return choice_of(field, label, {key: (words, Q(**{field: key})) for key, words in choices})


def holds(key_field: str, text: str) -> Q:
    """A substring search in a field that stores normalised text."""
    return Q(Contains(folded_loosely(key_field, text), fold_loosely(text)))


def holds_every_word(key_field: str, text: str) -> Q:
    return Q(*(holds(key_field, word) for word in fold_words(text)))


def spelled_like(field: str, text: str) -> Q:
    """A regex search for any spelling of the text, in a field that is not normalised."""
    return Q(**{f"{field}__regex": any_spelling(text, between=f"[ {HALF_SPACE}]*")})


def named(text: str, *, through: str = "") -> Q:
    """Match users by part of their name, their id, or a generated name such as "Guest 12"."""
    found = holds(f"{through}name_key", text) | spelled_like(f"{through}guest_name", text)
    if number := re.fullmatch("#?([0-9]{1,15})", fold(text)):
        found |= Q(**{f"{through}pk": int(number[1])})
    if renamed := shown_under_placeholder(text):
        found |= Q(**{f"{through}pk": renamed.pk})
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= _labelled(fold(text), through)
    return found


def _labelled(key: str, through: str) -> Q:
    """Match guests and deleted accounts whose generated name, in the active language, is `key`."""
    if key == fold(gettext("Deleted player")):
        return Q(**{f"{through}kind": User.Kind.DELETED})
    if key != (chosen := key.removesuffix(fold(gettext("(guest)")))) and chosen:
        return spelled_like(f"{through}guest_name", chosen)
    number = re.search("[0-9]{1,3}", key)
    if number and key == fold(gettext("Guest %(number)s") % {"number": number[0]}):
        nameless = {f"{through}kind": User.Kind.GUEST, f"{through}guest_name": ""}
        return Q(Exact(Mod(f"{through}pk", 1000), int(number[0])), **nameless)
    return Q()
