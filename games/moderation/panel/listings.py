"""The panel's admin lists, and the template context of their detail pages."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet, Value
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import BlockedWord, Sanction, User
from accounts.visitors import signed_in
from games.models import Match, MatchEvent, Room, Seat
from games.moderation.models import Action, AuditEntry, Case
from games.moderation.panel.base import DetailListing, Listing
from games.moderation.panel.filters import (
    choice_of,
    holds_every_word,
    named,
    one_of,
    spelled_like,
)
from games.moderation.panel.pair_history import pair_facts
from games.moderation.panel.rooms import Rooms
from games.moderation.panel.tables import table_facts
from games.moderation.panel.teamwork import hand_over_facts, note_facts
from games.moderation.panel.tournaments import Tournaments
from games.moderation.panel.word_list import Words
from games.moderation.services import evidence, pairs
from games.tournaments.models import Tournament

LATEST = 10
# A case's page shows these actions in their own sections, so its list of steps omits them.
SHOWN_APART = [Action.REPORT, Action.APPEAL, Action.NOTE, Action.REMOVE_NOTE]
LEAVINGS_COUNTED = timedelta(days=30)


def player_facts(player: User | None) -> dict[str, Any]:
    if player is None:
        return {}
    leavings = MatchEvent.objects.filter(
        kind=MatchEvent.Kind.LEFT,
        user=player,
        excused=False,
        at__gte=timezone.now() - LEAVINGS_COUNTED,
    )
    return {
        "player": player,
        "sanctions": player.sanctions.select_related("issued_by").order_by("-pk")[: 2 * LATEST],
        "played": player.seats.filter(match__state=Match.State.FINISHED).count(),
        "leavings": leavings.count(),
    }


class Cases(DetailListing):
    folder = "cases"
    dated_by, match_code = "opened_at", "match__code"
    change_list_template = "moderation/panel/lists/cases.html"
    list_filter = [
        choice_of(
            "state",
            _("state"),
            {
                "open": (_("Undecided"), Q(decided_at=None)),
                "decided": (_("Decided"), ~Q(decided_at=None)),
            },
        ),
        one_of("kind", _("kind"), Case.Kind.choices),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        return Case.objects.for_lists(signed_in(request))

    def search(self, text: str) -> Q:
        return holds_every_word("search_key", text) | named(text, through="subject__")

    def facts(self, request: HttpRequest, obj: Case) -> dict[str, Any]:
        # An appeal is judged on the evidence that led to the sanction.
        cause: Case | None = obj
        if obj.is_appeal and obj.sanction:
            causes = self.get_queryset(request).exclude(kind=Case.Kind.APPEAL)
            cause = causes.filter(sanction=obj.sanction.original_id or obj.sanction.pk).first()
        reports = list(cause.reports.all()) if cause else []
        return {
            "case": obj,
            "cause": cause,
            "plea": obj.reports.first() if obj.is_appeal else None,
            "reports": reports,
            "conversation": evidence.conversation(reports),
            "steps": obj.entries.exclude(action__in=SHOWN_APART).order_by("pk"),
            **player_facts(obj.subject),
            **table_facts(cause.match if cause else None),
            **pair_facts(cause),
            **note_facts(signed_in(request), obj),
            **hand_over_facts(signed_in(request), obj),
        }


class Players(DetailListing):
    folder = "players"
    dated_by, match_code = "date_joined", "seats__match__code"
    change_list_template = "moderation/panel/lists/players.html"
    list_filter = [
        choice_of(
            "who",
            _("kind"),
            {
                "registered": (_("Registered"), Q(kind=User.Kind.REGISTERED)),
                "guests": (_("Guest"), Q(kind=User.Kind.GUEST)),
                "sanctioned": (_("Under a sanction"), Q(sanctioned=True)),
                "staff": (_("Staff"), Q(is_staff=True)),
            },
        )
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        in_force = Sanction.objects.in_force().filter(user=OuterRef("pk"))
        return User.objects.annotate(sanctioned=Exists(in_force))

    def search(self, text: str) -> Q:
        renamed = Sanction.objects.filter(spelled_like("former_name", text))
        return named(text) | Q(pk__in=renamed.values("user"))

    def facts(self, request: HttpRequest, obj: User) -> dict[str, Any]:
        cases = self.admin_site.get_model_admin(Case).get_queryset(request)
        said = obj.chat_messages.filter(match__public=True).exclude(text="")
        return {
            **player_facts(obj),
            **note_facts(signed_in(request), obj),
            "pairs": pairs.partners_of(obj),
            "cases": cases.filter(subject=obj)[:LATEST],
            "matches": dealt_matches().filter(seats__user=obj).order_by("-pk")[:LATEST],
            "said": said.order_by("-pk")[: 2 * LATEST],
        }


class Sanctions(DetailListing):
    folder = "sanctions"
    dated_by, match_code = "created_at", "user__seats__match__code"
    change_list_template = "moderation/panel/lists/sanctions.html"
    list_select_related = ["user", "issued_by"]
    running = Q(lifted_at=None) & (Q(expires_at=None) | Q(expires_at__gt=F("now")))
    list_filter = [
        choice_of(
            "state",
            _("state"),
            {
                "running": (_("In force"), running),
                "lifted": (_("Lifted"), ~Q(lifted_at=None)),
                "over": (_("Run out"), Q(lifted_at=None, expires_at__lte=F("now"))),
            },
        ),
        one_of("kind", _("kind"), Sanction.Kind.choices),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sanction]:
        return Sanction.objects.alias(now=Value(timezone.now()))

    def search(self, text: str) -> Q:
        logged = AuditEntry.objects.filter(holds_every_word("search_key", text))
        return named(text, through="user__") | Q(pk__in=logged.values("sanction"))

    def facts(self, request: HttpRequest, obj: Sanction) -> dict[str, Any]:
        cases = self.admin_site.get_model_admin(Case).get_queryset(request)
        return {
            **player_facts(obj.user),
            "sanction": obj,
            "cases": cases.filter(sanction=obj),
            "copies": obj.copies.select_related("user", "issued_by").order_by("-pk")[:LATEST],
        }


def dealt_matches() -> QuerySet[Match]:
    """Exclude unstarted matches: seeing one's URL would let staff join it and read its chat."""
    return Match.objects.exclude(first=None).with_seats()


class Matches(DetailListing):
    folder = "matches"
    dated_by, match_code = "started_at", "code"
    change_list_template = "moderation/panel/lists/matches.html"
    list_filter = [
        choice_of(
            "state",
            _("state"),
            {
                "playing": (_("In progress"), Q(state=Match.State.PLAYING)),
                "finished": (_("Finished"), Q(state=Match.State.FINISHED)),
                "rated": (_("Rated"), Q(rated=True)),
            },
        )
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return dealt_matches()

    def search(self, text: str) -> Q:
        seats = Seat.objects.filter(named(text, through="user__"))
        return Q(pk__in=seats.values("match"))

    def facts(self, request: HttpRequest, obj: Match) -> dict[str, Any]:
        cases = self.admin_site.get_model_admin(Case).get_queryset(request)
        return {**table_facts(obj), "cases": cases.filter(match=obj)[:LATEST]}


class AuditLog(Listing):
    folder = "log"
    dated_by, match_code = "at", "match__code"
    change_list_template = "moderation/panel/lists/log.html"
    list_select_related = ["sanction"]
    list_filter = [one_of("action", _("action"), Action.choices)]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return AuditEntry.objects.visible_to(signed_in(request))

    def search(self, text: str) -> Q:
        called_so_now = User.objects.filter(named(text))
        by_name = Q(player__in=called_so_now) | Q(actor__in=called_so_now)
        return holds_every_word("search_key", text) | by_name


LISTINGS: dict[type[Model], type[Listing]] = {
    Case: Cases,
    User: Players,
    Sanction: Sanctions,
    Match: Matches,
    Room: Rooms,
    Tournament: Tournaments,
    BlockedWord: Words,
    AuditEntry: AuditLog,
}
