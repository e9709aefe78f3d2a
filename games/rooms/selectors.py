from django.db.models import Prefetch, Q, QuerySet

from accounts.models import User
from games.models import Member, Room


def own_rooms(user: User) -> QuerySet[Room]:
    """The user's rooms, last used first. Each has its `people`, the members who are users."""
    people = Member.objects.filter(status=Member.Status.INSIDE).exclude(user=None)
    rooms = Room.objects.filter(
        Q(pk__in=Member.objects.of(user).values("room")) | Q(owner=user.pk, closed_at=None)
    )
    return (
        rooms.select_related("owner", "match")
        .prefetch_related(Prefetch("members", people.select_related("user"), to_attr="people"))
        .order_by("-used_at")
    )
