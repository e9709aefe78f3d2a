from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.bots import Level
from games.models.match import Match
from khouki_site.common.persian import local_digits

BOT_NAMES = {
    Level.EASY.value: _("Bot Fluffy"),
    Level.NORMAL.value: _("Bot Hazel"),
    Level.EXPERT.value: _("Bot Maestro"),
}


class Seat(models.Model):
    """A place at a table, held by a person or by a bot."""

    class Departure(models.TextChoices):
        RESIGNED = "resigned", _("Resigned")
        CLOCK = "clock", _("Ran out of time")
        REMOVED = "removed", _("Banned or deleted")

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="seats")
    bot = models.CharField(max_length=10, blank=True, choices=BOT_NAMES)
    bot_number = models.PositiveSmallIntegerField(default=1)  # Tells bots of one level apart.
    youngest = models.BooleanField(default=False)
    earlier_wins = models.PositiveIntegerField(default=0)  # The running score of rematches.

    timeouts = models.PositiveSmallIntegerField(default=0)
    timeouts_in_a_row = models.PositiveSmallIntegerField(default=0)
    hurried_moves = models.PositiveSmallIntegerField(default=0)  # Moves left on the short clock.
    left_at = models.DateTimeField(null=True, blank=True)
    departure = models.CharField(max_length=10, choices=Departure, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["index"]
        constraints = [
            models.UniqueConstraint("match", "index", name="one_player_a_seat"),
            models.UniqueConstraint("match", "user", name="one_seat_a_player"),
            models.CheckConstraint(
                name="a_person_or_a_bot",
                condition=models.Q(user__isnull=True) ^ models.Q(bot=""),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        if self.user:
            return self.user.name
        name = str(BOT_NAMES[self.bot])
        return name if self.bot_number == 1 else f"{name} {local_digits(self.bot_number)}"

    @property
    def face(self) -> str:
        return self.user.avatar if self.user else self.bot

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
