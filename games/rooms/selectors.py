from django.db.models import Prefetch, QuerySet

from accounts.models import User
from games.models import Member, Room


def own_rooms(user: User | None) -> QuerySet[Room]:
    """The user's rooms, last used first. Each has its `people`, the members who are users."""
    people = Member.objects.filter(status=Member.Status.INSIDE).exclude(user=None)
    rooms = Room.objects.filter(pk__in=Member.objects.of(user).values("room"))
    return (
        rooms.select_related("owner", "match")
        .prefetch_related(Prefetch("members", people.select_related("user"), to_attr="people"))
        .order_by("-used_at")
    )
