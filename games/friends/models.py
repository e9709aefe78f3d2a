from typing import Self, TypeVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models import Match, Room


class Friendship(models.Model):
    """One direction of a friendship. Every friendship is stored as two rows, one for each user."""

    user = models.ForeignKey(User, models.CASCADE, related_name="friendships", db_index=False)
    friend = models.ForeignKey(User, models.CASCADE, related_name="+")
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("user", "friend", name="one_friendship_a_pair")]

    def __str__(self) -> str:
        return f"{self.user_id} is a friend of {self.friend_id}"


class FriendRequestQuerySet(models.QuerySet["FriendRequest"]):
    def current(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def to_answer(self) -> Self:
        return self.current().filter(declined=False)

    def shown_as_sent(self) -> Self:
        """Include declined requests, because a sender must not learn of a refusal."""
        return self.current().filter(withdrawn=False)


class FriendRequest(models.Model):
    """A declined request stays until it expires, which stops its sender from repeating it."""

    sender = models.ForeignKey(User, models.CASCADE, related_name="requests_sent", db_index=False)
    recipient = models.ForeignKey(User, models.CASCADE, related_name="requests_received")
    sent_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)
    declined = models.BooleanField(default=False)
    # The sender withdrew a declined request. The row is kept, so that they cannot ask again yet.
    withdrawn = models.BooleanField(default=False)

    objects = FriendRequestQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("sender", "recipient", name="one_request_a_pair")]

    def __str__(self) -> str:
        return f"{self.sender_id} asks {self.recipient_id}"


class Privacy(models.Model):
    """A player's privacy settings for friends. A player without a row gets the defaults."""

    class Askers(models.TextChoices):
        ANYONE = "anyone", _("Anyone")
        PLAYED = "played", _("People I have played, or who have my link")
        NOBODY = "nobody", _("Nobody")

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    requests_from = models.CharField(
        _("Who may ask to be my friend"), max_length=6, choices=Askers, default=Askers.PLAYED
    )
    shows_presence = models.BooleanField(
        _("Show my friends when I am online or playing"), default=True
    )
    link_version = models.PositiveIntegerField(default=0)  # Increment to revoke the friend link.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Privacy of {self.user_id}"

    @classmethod
    def of(cls, user: User) -> Self:
        return cls.objects.filter(user=user).first() or cls(user=user)

    def takes_requests(self, *, from_opponent: bool) -> bool:
        if self.requests_from == self.Askers.PLAYED:
            return from_opponent
        return self.requests_from == self.Askers.ANYONE


AnyInvitation = TypeVar("AnyInvitation", bound="BaseInvitation")


class InvitationQuerySet(models.QuerySet[AnyInvitation]):
    def keeping_a_seat(self) -> Self:
        return self.filter(answer="", expires_at__gt=timezone.now())


class BaseInvitation(models.Model):
    """An invitation reserves a seat until it is answered or expires."""

    class Answer(models.TextChoices):
        ACCEPTED = "accepted"
        DECLINED = "declined"

    answer = models.CharField(max_length=8, choices=Answer, blank=True)
    sent_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        abstract = True

    @property
    def keeps_a_seat(self) -> bool:
        return not self.answer and self.expires_at > timezone.now()


class Invitation(BaseInvitation):
    """An invitation to a waiting table."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="invitations", db_index=False)
    sender = models.ForeignKey(User, models.CASCADE, related_name="invitations_sent")
    recipient = models.ForeignKey(User, models.CASCADE, related_name="invitations_received")

    objects = InvitationQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("match", "recipient", name="one_invitation_a_table")]

    def __str__(self) -> str:
        return f"{self.sender_id} invites {self.recipient_id}"


class RoomInvitation(BaseInvitation):
    """An invitation to a room. The recipient's `Member.kept_until` reserves their seat."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="invitations", db_index=False)
    sender = models.ForeignKey(User, models.CASCADE, related_name="room_invitations_sent")
    recipient = models.ForeignKey(User, models.CASCADE, related_name="room_invitations_received")

    objects = InvitationQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("room", "recipient", name="one_invitation_a_room")]

    def __str__(self) -> str:
        return f"{self.sender_id} invites {self.recipient_id} to a room"
