"""A room is a group's lasting table. Write these models through games.rooms."""

from datetime import timedelta
from typing import Self

from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.models.references import new_reference
from games.models.bot_characters import bot_name
from games.models.faces import HasFace
from games.models.match import Match, new_code
from games.models.time_controls import TimeControl
from games.rules import RULESETS, Ruleset
from khouki_site.common import groups

LONG_PAUSE = timedelta(hours=4)  # A gap this long between games ends an "evening" of play.
NEW_FOR = timedelta(days=1)
LONGEST_NAME = 30
TARGETS = (2, 3, 5)


class RoomQuerySet(models.QuerySet["Room"]):
    def reached_by(self, code: str) -> Self:
        found = self.filter(models.Q(code=code) | models.Q(former_code=code))
        return found.select_related("match", "owner")

    def lock(self) -> None:
        """Lock these rows in id order, to avoid deadlocks."""
        list(self.order_by("pk").select_for_update(no_key=True, of=["self"]).values_list("pk"))

    @transaction.atomic
    def increment_versions(self, counter: str = "version") -> None:
        """Lock these rooms and increment a counter, so that their open pages fetch them again."""
        self.lock()
        self.update(**{counter: models.F(counter) + 1})
        for pk in self.values_list("pk", flat=True):
            groups.send_on_commit(groups.of_room(pk), {"type": "room.changed"})


class Room(models.Model):
    # Anyone who knows the code can enter, so notifications and exports use `reference` instead.
    code = models.CharField(max_length=12, unique=True, default=new_code)
    # The code before the link was last renewed. It redirects members, and refuses anyone else.
    former_code = models.CharField(max_length=12, blank=True, db_index=True)
    reference = models.BigIntegerField(default=new_reference, db_index=True, editable=False)
    name = models.CharField(_("name"), max_length=LONGEST_NAME, blank=True)
    named_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    name_held_until = models.DateTimeField(null=True, blank=True)  # Set when a moderator renames.
    # The owner is the host while present. `Roster.host` says who is the host at this moment.
    owner = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    locked = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True, blank=True)  # Set by a moderator.

    ruleset = models.CharField(max_length=20, default="classic")  # A key of RULESETS.
    clock = models.PositiveIntegerField(null=True, blank=True)
    # When a player reaches this many wins, a podium is shown and the evening's score starts again.
    target = models.PositiveSmallIntegerField(null=True, blank=True)

    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="+")
    games = models.PositiveIntegerField(_("games"), default=0)  # The number dealt so far.
    played_at = models.DateTimeField(null=True, blank=True)  # The last deal, or the last win.
    created_at = models.DateTimeField(_("opened"), default=timezone.now)
    used_at = models.DateTimeField(default=timezone.now, db_index=True)

    version = models.PositiveIntegerField(default=0)
    chat_version = models.PositiveIntegerField(default=0)

    objects = RoomQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name = _("room")
        verbose_name_plural = _("rooms")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    @property
    def members_url(self) -> str:
        """A permanent URL that redirects members to the room's current link, and refuses others."""
        return reverse("to_room", args=[self.reference])

    @property
    def title(self) -> str:
        if self.name:
            return self.name
        if self.owner and self.owner.own_name:
            return gettext("%(name)s's room") % {"name": self.owner.own_name}
        return gettext("Our room")

    @property
    def rules(self) -> Ruleset:
        return RULESETS[self.ruleset]

    @property
    def time_control(self) -> TimeControl:
        return TimeControl(self.clock)

    @property
    def has_evening(self) -> bool:
        """Whether an evening is under way: a game was played here since the last long pause."""
        return self.played_at is not None and timezone.now() - self.played_at < LONG_PAUSE

    @property
    def match_on_show(self) -> Match | None:
        """The match on the room's page: one in play, or the last one until LONG_PAUSE passes."""
        return self.match if self.match and (self.match.is_playing or self.has_evening) else None


class MemberQuerySet(models.QuerySet["Member"]):
    def inside(self) -> Self:
        return self.filter(status=Member.Status.INSIDE, room__closed_at=None)

    def of(self, user: User | None) -> Self:
        """Filter to the rooms that the user is a member of now."""
        return self.inside().filter(user=user) if user else self.none()

    def past_and_present(self) -> Self:
        """Exclude those who were only invited, or left without playing."""
        return self.exclude(status=Member.Status.OUTSIDE, last_game=0)


class Member(HasFace, models.Model):
    """A user, a bot or a companion on a user's phone, with their score in one room."""

    class Status(models.TextChoices):
        INSIDE = "inside"
        OUTSIDE = "outside"  # Has left, or is invited and has not come yet.
        REMOVED = "removed"

    class Wish(models.TextChoices):
        PLAY = "play"
        WATCH = "watch"

    room = models.ForeignKey(Room, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(
        User, models.CASCADE, null=True, blank=True, related_name="memberships"
    )
    bot = models.CharField(max_length=10, blank=True)
    bot_number = models.PositiveSmallIntegerField(default=1)
    companion_of = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="companions"
    )
    given_name = models.CharField(max_length=20, blank=True)  # A companion's name.
    avatar = models.CharField(max_length=10, blank=True)  # A companion's face.

    status = models.CharField(max_length=8, choices=Status, default=Status.INSIDE)
    joined_at = models.DateTimeField(default=timezone.now)
    reads_from = models.DateTimeField(default=timezone.now)  # Earlier chat is not shown to them.
    kept_until = models.DateTimeField(null=True, blank=True)  # When their invitation expires.
    # A grace period: until this time the member counts as present while their page connects.
    arriving_until = models.DateTimeField(null=True, blank=True)
    # Whether to play or watch the next game. Empty if not chosen since they were last dealt in.
    wish = models.CharField(max_length=5, choices=Wish, blank=True)
    wished_at = models.DateTimeField(null=True, blank=True)
    youngest = models.BooleanField(default=False)

    last_game = models.PositiveIntegerField(default=0)  # `Room.games` when last dealt in.
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    evening_games = models.PositiveIntegerField(default=0)
    evening_wins = models.PositiveIntegerField(default=0)

    objects = MemberQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("room", "user", name="one_member_a_user")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """The name, plus "(guest)" for a guest. `Roster.name_of` keeps that only if names clash."""
        if self.user:
            return self.user.name
        if self.bot:
            return bot_name(self.bot, self.bot_number)
        return self.given_name or gettext("Deleted player")

    @property
    def is_inside(self) -> bool:
        return self.status == self.Status.INSIDE

    @property
    def is_invited(self) -> bool:
        return self.kept_until is not None and self.kept_until > timezone.now()

    @property
    def is_new(self) -> bool:
        """Whether this member may be a stranger: joined in the last day, or not yet played here."""
        return not self.games or timezone.now() - self.joined_at < NEW_FOR


class PlaceRequest(models.Model):
    """A request to take over a guest's place in a room from another browser."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="requests")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    refused = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("member", "user", name="one_request_a_place")]

    def __str__(self) -> str:
        return f"{self.user_id} asks for the place of {self.member_id}"
