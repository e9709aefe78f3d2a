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


@register
class NameRemoved(Kind):
    name, icon = "room_name_removed", "shield"

    def text(self, line: Notification) -> str:
        return _("A moderator removed the name that you gave a room, as it broke the site's rules.")

    def url(self, line: Notification) -> str:
        return reverse("rooms")


@register
class Closed(Kind):
    name, icon = "room_closed", "shield"

    def text(self, line: Notification) -> str:
        return _("A moderator closed one of your rooms, as it broke the site's rules.")
