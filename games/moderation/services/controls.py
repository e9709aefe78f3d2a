"""Changing site-wide controls: blocked words, the flood pause and the site's switches."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import BlockedWord, User
from games.moderation.models import Action
from games.moderation.services import audit, rights
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import Invalid, Refused

FLOOD_PAUSE = timedelta(hours=1)
MOST_WORDS = 2000  # Every typed message is checked against all of them.


@transaction.atomic
def add_word(*, staff: User, word: str, anywhere: bool) -> None:
    rights.ensure_may(staff, Action.ADD_WORD)
    new, listed = BlockedWord(word=word, anywhere=anywhere), BlockedWord.objects.all()
    if len(new.key) < 2:
        raise Invalid(_("A blocked word needs at least two letters or digits."))
    if any(known.key == new.key for known in listed):
        raise Refused(_("This word is on the list already, perhaps spelled another way."))
    if len(listed) >= MOST_WORDS:
        raise Refused(_("The list is full. Remove a word first."))
    BlockedWord.objects.get_or_create(word=word, defaults={"anywhere": anywhere})
    audit.record(Action.ADD_WORD, actor=staff, reason=word)


@transaction.atomic
def remove_word(*, staff: User, word_id: int) -> None:
    """Does nothing if the word is off the list already."""
    rights.ensure_may(staff, Action.REMOVE_WORD)
    if word := BlockedWord.objects.select_for_update().filter(pk=word_id).first():
        word.delete()
        audit.record(Action.REMOVE_WORD, actor=staff, reason=word.word)


@transaction.atomic
def set_flood_pause(*, staff: User, paused: bool, reason: str) -> None:
    action = Action.PAUSE if paused else Action.RESUME
    rights.ensure_may(staff, action)
    if SiteControls.current().flood_paused == paused:
        return
    until = timezone.now() + FLOOD_PAUSE if paused else None
    SiteControls.objects.update_or_create(pk=1, defaults={"calm_until": until})
    audit.record(action, actor=staff, reason=reason)


@transaction.atomic
def set_controls(
    *, staff: User, notice: str, registration_closed: bool, matches_paused: bool
) -> None:
    rights.ensure_may(staff, Action.CONTROLS)
    before = SiteControls.current()
    wanted = {
        "notice": notice,
        "registration_closed": registration_closed,
        "matches_paused": matches_paused,
    }
    changed = {name: value for name, value in wanted.items() if value != getattr(before, name)}
    SiteControls.objects.update_or_create(pk=1, defaults=changed)
    for name, value in changed.items():
        label = SiteControls._meta.get_field(name).verbose_name  # type: ignore[union-attr]
        shown = {True: _("on"), False: _("off"), "": _("off")}.get(value, value)
        audit.record(Action.CONTROLS, actor=staff, reason=f"{label}: {shown}")
