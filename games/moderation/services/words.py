from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

from django.db import transaction
from django.db.migrations import Migration
from django.utils.translation import gettext as _

from accounts.models import BlockedWord, User
from games.moderation.models import Action
from games.moderation.services import audit, rights
from khouki_site.common.persian import local_digits
from khouki_site.common.refusals import Refused

MOST_WORDS = 2000  # Limited, because every chat message is checked against every word.


def starter_list() -> list[BlockedWord]:
    lines = files("games.moderation").joinpath("starter_words.txt").read_text("utf-8").splitlines()
    words = [word for line in lines if line and line[0] != "#" for word in line.split(", ")]
    return [BlockedWord(word=word.lstrip("*"), anywhere=word[0] == "*") for word in words]


def not_listed(words: Iterable[BlockedWord]) -> list[BlockedWord]:
    known, new = {word.key for word in BlockedWord.objects.all()}, []
    for word in words:
        if (key := word.key) not in known:
            known.add(key)
            new.append(word)
    return new


@transaction.atomic
def add(*, staff: User, words: Iterable[BlockedWord]) -> list[BlockedWord]:
    """Add the new words to the blocked list and return them. Refuse if they do not all fit."""
    rights.ensure_may(staff, Action.ADD_WORD)
    if not (new := not_listed(words)):
        return []
    if len(new) > (room := max(0, MOST_WORDS - BlockedWord.objects.count())):
        full = _("The list is too full for these. Room left: %(count)s. Remove some words first.")
        raise Refused(full % {"count": local_digits(room)})
    BlockedWord.objects.bulk_create(new, ignore_conflicts=True)
    audit.record(Action.ADD_WORD, actor=staff, reason=" / ".join(word.word for word in new))
    return new


@transaction.atomic
def remove(*, staff: User, word_id: int) -> None:
    rights.ensure_may(staff, Action.REMOVE_WORD)
    if word := BlockedWord.objects.select_for_update().filter(pk=word_id).first():
        word.delete()
        audit.record(Action.REMOVE_WORD, actor=staff, reason=word.word)


def start_new_site(
    *, using: str, plan: Sequence[tuple[Migration, bool]] = (), **signal: Any
) -> None:
    """On `post_migrate`, add the default blocked words, but only to a newly created database."""
    applied = {(step.app_label, step.name) for step, backwards in plan if not backwards}
    if ("accounts", "0001_initial") in applied:
        BlockedWord.objects.using(using).bulk_create(starter_list(), ignore_conflicts=True)
