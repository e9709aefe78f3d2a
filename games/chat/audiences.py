"""Who may send preset phrases, type and read chat. The rules are strict, as children play here."""

from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.chat import contact_details
from games.matches import snapshots
from games.matches.refusals import NotAMember, NotSeated
from games.models import ChatMessage, Match, Member, Room, Seat
from khouki_site.common import groups
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import NotAllowed

MATCHES_BEFORE_PUBLIC_TEXT = 5
OPEN_AFTER_THE_END = timedelta(hours=1)

Place = Match | Room


class TableAudience:
    def __init__(self, match: Match) -> None:
        self.match, self.is_public = match, match.public
        self.fields = {"match_id": match.pk}

    def users(self) -> QuerySet[User]:
        return User.objects.filter(seats__match=self.match.pk)

    def heard_by(self, user: User) -> QuerySet[ChatMessage]:
        """Return the messages that the user may read: none for a spectator."""
        said = ChatMessage.objects.filter(match=self.match.pk)
        return said if self._is_seated(user) else said.none()

    def ensure_may_speak(self, user: User) -> None:
        if self.match.room_id:
            raise NotAllowed(_("This game's chat is in its room."))
        if not self._is_seated(user):
            raise NotSeated
        if not snapshots.load(self.match).has_chat:
            raise NotAllowed(_("There is nobody to talk to at this table."))
        if self.match.ended_at and timezone.now() - self.match.ended_at > OPEN_AFTER_THE_END:
            raise NotAllowed(_("This table's chat has closed."))

    def ensure_may_type(self, user: User) -> None:
        if not user.is_registered:
            raise NotAllowed(_("Typing messages takes an account."))
        if not self.is_public:
            return
        if (controls := SiteControls.current()).flood_paused:
            paused = _("Typed messages at public tables are paused for a while.")
            raise NotAllowed(paused, until=controls.calm_until)
        played_out = user.seats.filter(place__isnull=False, left_at=None)
        if played_out[:MATCHES_BEFORE_PUBLIC_TEXT].count() < MATCHES_BEFORE_PUBLIC_TEXT:
            raise NotAllowed(_("After five finished matches you can type at public tables too."))

    def ensure_no_contact_details(self, text: str) -> None:
        if self.is_public and _has_contact_details(text, self.users()):
            raise NotAllowed(
                _("To keep everyone safe, public tables allow no phone numbers or IDs.")
            )

    def lock(self) -> None:
        Match.objects.filter(pk=self.match.pk).lock()

    def increment_chat_version(self) -> None:
        row = Match.objects.filter(pk=self.match.pk)
        row.update(chat_version=F("chat_version") + 1, changed_at=timezone.now())
        for version in row.values_list("chat_version", flat=True):
            message = {"type": "chat.changed", "version": version}
            groups.send_on_commit(groups.of_match(self.match.pk), message)

    def _is_seated(self, user: User) -> bool:
        return Seat.objects.filter(match=self.match.pk, user=user).exists()


class RoomAudience:
    is_public = False

    def __init__(self, room: Room) -> None:
        self.room, self.fields = room, {"room_id": room.pk}
        self.members = Member.objects.inside().filter(room=room.pk).exclude(user=None)

    def users(self) -> QuerySet[User]:
        return User.objects.filter(pk__in=self.members.values("user"))

    def heard_by(self, user: User) -> QuerySet[ChatMessage]:
        """Return the messages that the user may read: those sent since they joined the room."""
        said = ChatMessage.objects.filter(room=self.room.pk)
        member = self.members.filter(user=user).first()
        return said.filter(at__gte=member.reads_from) if member else said.none()

    def ensure_may_speak(self, user: User) -> None:
        if not self.members.filter(user=user).exists():
            raise NotAMember

    def ensure_may_type(self, user: User) -> None:
        if not (user.is_registered or self.members.filter(user=user, games__gt=0).exists()):
            raise NotAllowed(_("After your first game here you can type too."))

    def ensure_no_contact_details(self, text: str) -> None:
        """Refuse contact details while any member is new, even if absent: they can read later."""
        has_newcomer = any(member.is_new for member in self.members)
        if has_newcomer and _has_contact_details(text, self.users()):
            raise NotAllowed(
                _("To keep everyone safe, no phone numbers or IDs while someone is new here.")
            )

    def lock(self) -> None:
        Room.objects.filter(pk=self.room.pk).lock()

    def increment_chat_version(self) -> None:
        Room.objects.filter(pk=self.room.pk).increment_versions("chat_version")


def audience_at(place: Place) -> TableAudience | RoomAudience:
    return RoomAudience(place) if isinstance(place, Room) else TableAudience(place)


def _has_contact_details(text: str, users: QuerySet[User]) -> bool:
    return contact_details.found_in(text, players=[user.own_name for user in users])
