"""Rooms in the panel. No page shows a room's code, because staff could use it to join the room."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.models import Member, Room
from games.moderation.models import Case
from games.moderation.panel.base import DetailListing
from games.moderation.panel.filters import choice_of, named, spelled_like
from khouki_site.common.searches import linked

CASES_SHOWN, PEOPLE_SHOWN = 10, 60


class Rooms(DetailListing):
    folder = "rooms"
    dated_by, match_code = "created_at", "matches__code"
    change_list_template = "moderation/panel/lists/rooms.html"
    ordering = ["-used_at"]
    list_filter = [
        choice_of("state", _("state"), {"closed": (_("Closed by a moderator"), ~Q(closed_at=None))})
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return Room.objects.select_related("owner")

    def found_by(self, text: str) -> Q:
        if reference := linked(text).get("reference"):
            return Q(reference=reference)
        return super().found_by(text)

    def search(self, text: str) -> Q:
        people = Member.objects.past_and_present().filter(named(text, through="user__"))
        return spelled_like("name", text) | Q(pk__in=people.values("room"))

    def of_match(self, code: str) -> Q:
        by_link = Q(pk__in=Room.objects.reached_by(code).values("pk")) if code else Q()
        return super().of_match(code) | by_link

    def facts(self, request: HttpRequest, obj: Room) -> dict[str, Any]:
        cases = self.admin_site.get_model_admin(Case).get_queryset(request)
        people = obj.members.past_and_present().filter(bot="").select_related("user")
        return {
            "room": obj,
            "members": people.order_by("status", "-pk")[:PEOPLE_SHOWN],
            "cases": cases.filter(room=obj)[:CASES_SHOWN],
        }
