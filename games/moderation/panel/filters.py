"""List filters, and search conditions that match any spelling of a text."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.lookups import Contains
from django.http import HttpRequest

from khouki_site.common.persian import HALF_SPACE, fold, fold_loosely, fold_words, folded_loosely


def choice_of(name: str, label: Any, options: Mapping[str, tuple[Any, Q]]) -> type[Any]:
    """A list filter whose options are each a label and a condition."""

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
    """A substring search in a field that stores folded text."""
    return Q(Contains(folded_loosely(key_field), fold_loosely(text)))


def holds_every_word(key_field: str, text: str) -> Q:
    return Q(*(holds(key_field, word) for word in fold_words(text)))


def spelled_like(field: str, text: str) -> Q:
    """A regex search for any spelling of the text, in a field that is not folded."""
    letters = (f"[{re.escape(_spellings().get(char, char))}]" for char in fold_loosely(text))
    return Q(**{f"{field}__regex": f"[ {HALF_SPACE}]*".join(letters)})


def named(text: str, *, through: str = "") -> Q:
    """Users with this in their name."""
    found = holds(f"{through}name_key", text) | spelled_like(f"{through}guest_name", text)
    if number := re.search("[0-9]{1,15}", fold(text)):  # Placeholder names contain the user id.
        found |= Q(**{f"{through}pk": int(number[0])})
    return found


@cache
def _spellings() -> dict[str, str]:
    """For each folded character, the Latin and Persian ones that fold to it."""
    found: dict[str, str] = {}
    for char in map(chr, [*range(0x30, 0x180), *range(0x621, 0x6FA)]):
        found[fold_loosely(char)] = found.get(fold_loosely(char), "") + char
    return found
