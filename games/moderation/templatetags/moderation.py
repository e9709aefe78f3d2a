from typing import Any

from django import template
from django.contrib.admin.views.main import ChangeList
from django.db.models import Exists, OuterRef
from django.template import Context

from accounts.models import Sanction
from accounts.visitors import visitor
from games.moderation.forms import ON_A_PLAYER
from games.moderation.models import Action, Case
from games.moderation.panel.offers import EFFECTS
from games.moderation.services import rights
from khouki_site.common.htmx import seconds_to_refresh

register = template.Library()

GRAVEST_FIRST = [Sanction.Kind.BAN, Sanction.Kind.RENAME, Sanction.Kind.MUTE, Sanction.Kind.WARNING]


@register.simple_tag(takes_context=True)
def notices(context: Context) -> dict[str, Any]:
    """The current user's active sanctions, for display in the status bar."""
    user = visitor(context["request"])
    if user is None or not user.may_have_notices:
        return {}
    unread = Sanction.objects.in_force().filter(user=user)
    unread = unread.exclude(kind=Sanction.Kind.WARNING, read=True)
    appeal = Case.objects.appeals().filter(sanction=OuterRef("pk"))
    shown: list[Sanction] = []
    for one in unread.annotate(appealed=Exists(appeal)).longest_first():
        # Of several mutes (or bans), show only the last to end, as that is when the user is free.
        if not (one.restricts and any(other.kind == one.kind for other in shown)):
            shown.append(one)
    shown.sort(key=lambda one: GRAVEST_FIRST.index(Sanction.Kind(one.kind)))
    ends = [one.expires_at for one in shown if one.expires_at]
    return {"sanctions": shown, "refresh_after": seconds_to_refresh(min(ends)) if ends else None}


@register.simple_tag(takes_context=True)
def open_cases(context: Context) -> int:
    user = visitor(context["request"])
    if user is None or not rights.is_active_staff(user):
        return 0
    return Case.objects.open().visible_to(user).count()


@register.simple_tag
def report_kinds() -> list[tuple[str, Any]]:
    return list(ON_A_PLAYER)


@register.simple_tag
def action_effects() -> list[tuple[Action, Any]]:
    return list(EFFECTS.items())


@register.filter
def page_numbers(listed: ChangeList) -> list[Any]:
    return list(listed.paginator.get_elided_page_range(listed.page_num, on_each_side=1, on_ends=1))
