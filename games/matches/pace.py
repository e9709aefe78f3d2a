"""The "fast bots" setting, for a player whose only opponents are bots."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.matches.changes import changing
from khouki_site.common.refusals import NotAllowed


def set_fast_bots(*, match_id: int, user: User, fast: bool) -> None:
    with changing(match_id) as change:
        change.require_seat(user)
        change.ensure_playing()
        if not change.is_alone_with_bots:
            raise NotAllowed(_("Bots can be sped up only when nobody else is at the table."))
        change.set(fast_bots=fast)


def likes_fast_bots(user: User) -> bool:
    """Whether the user had fast bots on in their last match against bots only."""
    solo = user.seats.filter(match__fast_bots__isnull=False).order_by("-pk")
    return bool(solo.values_list("match__fast_bots", flat=True).first())
