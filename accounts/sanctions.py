"""Checks that services run before writing, to refuse banned or muted users."""

from collections.abc import Collection

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts import successions
from accounts.models import Sanction, User
from accounts.names import name_key
from khouki_site.common.dates import show_moment
from khouki_site.common.refusals import NotAllowed


class Sanctioned(NotAllowed):
    def __init__(self, sanction: Sanction) -> None:
        self.sanction, self.until = sanction, sanction.expires_at

    def __str__(self) -> str:
        sanction = self.sanction
        facts = {"kind": sanction.get_kind_display(), "reason": sanction.shown_reason}
        if sanction.expires_at is None:
            return _("%(kind)s. The reason: %(reason)s") % facts
        until = show_moment(sanction.expires_at)
        return _("%(kind)s until %(until)s. The reason: %(reason)s") % {**facts, "until": until}


def ensure_may_play(user: User) -> None:
    _ensure_free_of(user, Sanction.Kind.BAN)


def ensure_may_chat(user: User) -> None:
    _ensure_free_of(user, Sanction.Kind.BAN, Sanction.Kind.MUTE)


def ensure_name_was_not_removed(
    name: str, *, user: User | None, in_browser: Collection[int] = ()
) -> None:
    """Refuse a name that a moderator removed from this user, or from an earlier account of theirs.

    `in_browser` has the ids of this browser's recent users, whose removed names are refused too.
    """
    whose = Q(user__in=in_browser)
    if user:
        whose |= successions.own_or_inherited(user, time_field="created_at")
    renames = Sanction.objects.filter(whose, kind=Sanction.Kind.RENAME, lifted_at=None)
    if name_key(name) in map(name_key, renames.values_list("former_name", flat=True)):
        raise NotAllowed(_("A moderator removed this name. Please pick another."))


def _ensure_free_of(user: User, *kinds: Sanction.Kind) -> None:
    if sanction := user.sanctions.in_force().filter(kind__in=kinds).longest_first().first():
        raise Sanctioned(sanction)
