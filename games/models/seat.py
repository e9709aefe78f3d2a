from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models.bot_characters import CHARACTERS, bot_name
from games.models.faces import HasFace
from games.models.match import Match
from games.models.room import Member
from khouki_site.common.marked_names import unmarked
from khouki_site.common.persian import local_digits

BOT_NAMES = {level: names[0] for level, names in CHARACTERS.items()}


class SeatQuerySet(models.QuerySet["Seat"]):
    def on_phone_of(self, user: User) -> Self:
        """Filter to the user's own seats and those of people who shared the user's phone."""
        own = Seat.objects.filter(user=user).values("pk")
        return self.filter(models.Q(user=user) | models.Q(companion_of__in=own))


class Seat(HasFace, models.Model):
    """A place at a table, held by a user, a bot, or a companion who shares a user's phone."""

    class Departure(models.TextChoices):
        RESIGNED = "resigned", _("Resigned")
        CLOCK = "clock", _("Ran out of time")
        REMOVED = "removed", _("Banned or deleted")
        NO_SHOW = "no_show", _("Did not come")
        SENT_OFF = "sent_off", _("Removed by the organiser")

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="seats")
    bot = models.CharField(max_length=10, blank=True, choices=BOT_NAMES)
    bot_number = models.PositiveSmallIntegerField(default=1)  # Picks the bot's name and avatar.
    companion_of = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="companions"
    )
    # A name typed on a shared phone, or by a tournament's organiser. It overrides the user's name.
    given_name = models.CharField(max_length=20, blank=True, default="", db_default="")
    avatar = models.CharField(max_length=10, blank=True, default="", db_default="")
    youngest = models.BooleanField(default=False)
    # In a room's game, the member whose score the result counts towards.
    member = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")
    hides_guest_mark = models.BooleanField(default=False, db_default=False)
    # This player's wins in the earlier matches of a room's evening, or of a series of rematches.
    earlier_wins = models.PositiveIntegerField(default=0)

    timeouts = models.PositiveSmallIntegerField(default=0)
    timeouts_in_a_row = models.PositiveSmallIntegerField(default=0)
    # How many more moves have a reduced time limit, as a penalty for repeated timeouts.
    hurried_moves = models.PositiveSmallIntegerField(default=0)
    left_at = models.DateTimeField(null=True, blank=True)
    departure = models.CharField(max_length=10, choices=Departure, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)

    objects = SeatQuerySet.as_manager()

    class Meta:
        ordering = ["index"]
        constraints = [
            models.UniqueConstraint("match", "index", name="one_player_a_seat"),
            models.UniqueConstraint("match", "user", name="one_seat_a_player"),
            models.CheckConstraint(
                name="a_user_a_bot_or_a_companion",
                condition=models.Q(user__isnull=False, bot="", companion_of=None)
                | models.Q(~models.Q(bot=""), user=None, companion_of=None)
                | models.Q(user=None, bot="", companion_of__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        if self.departure == self.Departure.SENT_OFF:  # Their name may have been offensive.
            return gettext("Removed player")
        if self.given_name:
            return self.given_name
        if self.user:
            return unmarked(self.user.name) if self.hides_guest_mark else self.user.name
        if self.bot:
            return bot_name(self.bot, self.bot_number)
        return gettext("Player %(number)s") % {"number": local_digits(self.index + 1)}

    @property
    def chosen_name(self) -> str:
        return self.given_name or (self.user.own_name if self.user else "")

    @property
    def has_left(self) -> bool:
        return self.left_at is not None

    @property
    def played_by_bot(self) -> bool:
        return bool(self.bot) or self.has_left

    @property
    def series_wins(self) -> int:
        return self.earlier_wins + (self.place == 1)


class SeatRequest(models.Model):
    """A request to take over a guest's seat from another browser."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="requests")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    refused = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("seat", "user", name="one_request_a_seat")]

    def __str__(self) -> str:
        return f"{self.user_id} asks for seat {self.seat_id}"
