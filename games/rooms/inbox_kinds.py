from django.urls import reverse
from django.utils.translation import gettext as _

from games.inbox.kinds import Kind, bidi_isolated, register
from games.inbox.models import Notification, NotificationQuerySet
from games.inbox.services import subject_key
from games.models import Room


@register
class Called(Kind):
    name, icon = "room_call", "users"
    urgent = True

    def text(self, line: Notification) -> str:
        caller = bidi_isolated(line.sender.own_name if line.sender else "")
        return _("%(name)s is calling you to your room, for a game.") % {"name": caller}

    def url(self, line: Notification) -> str:
        return reverse("to_room", args=[line.facts["room"]])

    @classmethod
    def about(cls, room: Room) -> NotificationQuerySet:
        return Notification.objects.filter(kind_name=cls.name, subject=subject_key(room))

    @classmethod
    def sent_by(cls, user_id: int, room: Room) -> NotificationQuerySet:
        return cls.about(room).filter(sender=user_id)


@register
class PutOut(Kind):
    name, icon = "room_put_out", "leave"

    def text(self, line: Notification) -> str:
        return _("You were removed from a room.")


@register
class PlaceMoved(Kind):
    name, icon = "room_place_moved", "leave"

    def text(self, line: Notification) -> str:
        return _("Your place in a room moved to another browser.")
