from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from games.about.models import Operator, Page
from games.moderation.models import Action
from games.moderation.services import audit, rights
from games.tournaments import schedule
from games.tournaments.models import Tournament
from khouki_site.common.models import SiteControls

FLOOD_PAUSE = timedelta(hours=1)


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


@transaction.atomic
def schedule_tournament(*, staff: User, **terms: Any) -> Tournament:
    rights.ensure_may(staff, Action.SCHEDULE)
    tournament = schedule.schedule(**terms)
    audit.record(Action.SCHEDULE, actor=staff, tournament=tournament)
    return tournament


@transaction.atomic
def set_operator(*, staff: User, operator: Operator) -> None:
    rights.ensure_may(staff, Action.CONTROLS)
    before, changes = Operator.current(), []
    if (operator.name, operator.contact) != (before.name, before.contact):
        changes.append(f"{_('Who runs this site')}: {operator.name} / {operator.contact}")
    for page in Page:
        if operator.texts_on(page) != before.texts_on(page):
            changes.append(f"{page.label}: {' / '.join(operator.texts_on(page).values()) or '–'}")
    operator.save()
    for change in changes:
        audit.record(Action.CONTROLS, actor=staff, reason=change)
