"""Checks that services run before writing, to refuse banned or muted users."""

from django.utils.translation import gettext as _

from accounts.models import Sanction, User
from khouki_site.common.dates import show_moment
from khouki_site.common.refusals import NotAllowed


class Sanctioned(NotAllowed):
    def __init__(self, sanction: Sanction) -> None:
        self.sanction = sanction

    def __str__(self) -> str:
        sanction = self.sanction
        facts = {"kind": sanction.get_kind_display(), "reason": sanction.reason}
        if sanction.expires_at is None:
            return _("%(kind)s. The reason: %(reason)s") % facts
        until = show_moment(sanction.expires_at)
        return _("%(kind)s until %(until)s. The reason: %(reason)s") % {**facts, "until": until}


def ensure_may_play(user: User) -> None:
    _ensure_free_of(user, Sanction.Kind.BAN)


def ensure_may_chat(user: User) -> None:
    _ensure_free_of(user, Sanction.Kind.BAN, Sanction.Kind.MUTE)


def _ensure_free_of(user: User, *kinds: Sanction.Kind) -> None:
    for sanction in Sanction.objects.in_force().filter(user=user, kind__in=kinds):
        raise Sanctioned(sanction)
