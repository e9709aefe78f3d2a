"""Notifications. Each looks up its tournament's name on display, as a moderator may change it."""

from collections.abc import Iterable
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from games.inbox import services as inbox
from games.inbox.kinds import Kind, bidi_isolated, register
from games.inbox.models import Notification
from games.tournaments.models import Tournament
from khouki_site.common.dates import show_time


class TournamentKind(Kind):
    icon, urgent = "trophy", True
    lasts = timedelta(hours=1)

    @classmethod
    def post(cls, tournament: Tournament, *, to: Iterable[int], **more: str) -> None:
        facts, until = {"code": tournament.code, **more}, timezone.now() + cls.lasts
        inbox.post(cls, to=to, about=tournament, facts=facts, until=until)

    @classmethod
    def withdraw(cls, tournament: Tournament, *, to: Iterable[int] | None = None) -> None:
        inbox.withdraw(cls, about=tournament, to=to)

    def url(self, line: Notification) -> str:
        return reverse("tournament", args=[line.facts["code"]])

    def details(self, line: Notification) -> dict[str, str]:
        tournament = Tournament.objects.get(code=line.facts["code"])
        time = show_time(tournament.starts_at) if tournament.starts_at else ""
        return {"name": bidi_isolated(tournament.name), "time": time}


@register
class StartsSoon(TournamentKind):
    name = "tournament_soon"

    def text(self, line: Notification) -> str:
        return _("“%(name)s” starts at %(time)s. Keep its page open!") % self.details(line)


@register
class SeatWaiting(TournamentKind):
    name, buttons = "tournament_seat", "tournaments/parts.html#go_to_seat"

    def text(self, line: Notification) -> str:
        return _("Your round of “%(name)s” has begun. Come to your table!") % self.details(line)

    def url(self, line: Notification) -> str:
        table = line.facts.get("table")
        return reverse("match", args=[table]) if table else super().url(line)


@register
class PlaceClaimed(TournamentKind):
    name = "tournament_claim"

    def text(self, line: Notification) -> str:
        return _("Someone asks for their place back in “%(name)s”.") % self.details(line)


@register
class LetBack(TournamentKind):
    name = "tournament_let_back"

    def text(self, line: Notification) -> str:
        return _("The organiser has let you back into “%(name)s”.") % self.details(line)


class PlaceLost(TournamentKind):
    """Base for telling a player that they were removed, replaced, or never got to play."""

    urgent = False
    # Must expire before the tournament can be deleted (`UNPLAYED_KEPT`), as `text` reads its name.
    lasts = timedelta(days=3)


@register
class Removed(PlaceLost):
    name = "tournament_removed"

    def text(self, line: Notification) -> str:
        return _("The organiser has removed you from “%(name)s”.") % self.details(line)


@register
class PlaceMoved(PlaceLost):
    name = "tournament_moved"

    def text(self, line: Notification) -> str:
        words = _("The organiser has moved your place in “%(name)s” to another phone.")
        return words % self.details(line)


@register
class EndedWithoutYou(PlaceLost):
    name = "tournament_unplayed"

    def text(self, line: Notification) -> str:
        return _("“%(name)s” ended before you could play in it.") % self.details(line)
