from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models import DEFAULT_CLOCK, Match, Room, RulesetName, Seat, TimeControl
from games.models.match import new_code
from games.rules import Ruleset
from khouki_site.common.marked_names import MarkedName

LONGEST_NAME = 40
DEFAULT_SIZE, DEFAULT_ROUNDS, MOST_ROUNDS = 4, 3, 9
FEWEST_PLAYERS, MOST_PLAYERS = 2, 200
BREAK = timedelta(seconds=20)
MAY_GO_ON_FOR = timedelta(hours=1)  # How long after the end the organiser can add a round.


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def unfinished(self) -> Self:
        return self.filter(stage__in=Tournament.UNFINISHED)

    def of(self, user: User) -> Self:
        entered = user.entries.exclude(status=Entry.Status.REMOVED).values("tournament")
        return self.filter(models.Q(organiser=user) | models.Q(pk__in=entered))


class Tournament(models.Model):
    """Rounds of matches among the same players. Write only inside `changing()`, which locks it."""

    class Stage(models.TextChoices):
        OPEN = "open", _("Not started")
        DEALING = "dealing", _("Dealing")  # Seats are assigned; matches are being created.
        ARRIVING = "arriving", _("Taking seats")  # Waiting for players to connect.
        PLAYING = "playing", _("In progress")
        BREAK = "break", _("Between rounds")
        FINISHED = "finished", _("Finished")

    IN_A_ROUND = (Stage.DEALING, Stage.ARRIVING, Stage.PLAYING)
    UNFINISHED = (Stage.OPEN, *IN_A_ROUND, Stage.BREAK)

    code = models.CharField(max_length=12, unique=True, default=new_code)
    name = models.CharField(max_length=LONGEST_NAME)
    search_key = models.TextField()
    # A public tournament has no organiser, and starts automatically at `starts_at`.
    organiser = models.ForeignKey(User, models.PROTECT, null=True, related_name="tournaments")
    starts_at = models.DateTimeField(null=True, db_index=True)
    weekly = models.BooleanField(default=False)
    size = models.PositiveSmallIntegerField(default=DEFAULT_SIZE)
    rounds = models.PositiveSmallIntegerField(default=DEFAULT_ROUNDS)
    clock = models.PositiveSmallIntegerField(default=DEFAULT_CLOCK)
    ruleset = models.CharField(max_length=20, choices=RulesetName, default=RulesetName.CLASSIC)
    manual = models.BooleanField(default=False)  # The organiser starts each round.
    joining_closed = models.BooleanField(default=False)

    stage = models.CharField(max_length=10, choices=Stage, default=Stage.OPEN, db_index=True)
    stage_since = models.DateTimeField(default=timezone.now)
    round = models.PositiveSmallIntegerField(default=0)  # The latest round that has begun.
    due_at = models.DateTimeField(null=True)  # When the `director` job next takes a step.
    organiser_seen_at = models.DateTimeField(default=timezone.now)
    ended_by_moderator = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField(default=0)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.code])

    @property
    def is_public(self) -> bool:
        return self.organiser_id is None

    @property
    def is_open(self) -> bool:
        return self.stage == self.Stage.OPEN

    @property
    def is_in_a_round(self) -> bool:
        return self.stage in self.IN_A_ROUND

    @property
    def is_on_a_break(self) -> bool:
        return self.stage == self.Stage.BREAK

    @property
    def is_finished(self) -> bool:
        return self.stage == self.Stage.FINISHED

    @property
    def has_rounds_to_come(self) -> bool:
        return not self.is_finished and self.round < self.rounds

    @property
    def takes_players(self) -> bool:
        return self.has_rounds_to_come and not self.joining_closed

    @property
    def may_get_a_round(self) -> bool:
        if self.is_finished:
            is_recent = timezone.now() - self.stage_since < MAY_GO_ON_FOR
            is_closed = self.ended_by_moderator or self.is_public
            return is_recent and self.round < MOST_ROUNDS and not is_closed
        return self.rounds < MOST_ROUNDS

    @property
    def rounds_with_one_more(self) -> int:
        return (self.round if self.is_finished else self.rounds) + 1

    @property
    def break_ends_at(self) -> datetime:
        return self.stage_since + BREAK

    @property
    def is_delayed(self) -> bool:
        """Whether the next round's time has come, and the `director` job has had to put it off."""
        planned = self.break_ends_at if self.is_on_a_break else self.starts_at
        return bool(planned and self.due_at and self.due_at > planned)

    @property
    def rules(self) -> Ruleset:
        return RulesetName(self.ruleset).rules

    @property
    def time_control(self) -> TimeControl:
        return TimeControl(self.clock)


class Entry(models.Model):
    """A player in a tournament: a user, or a bot that makes up the numbers in a public one."""

    class Status(models.TextChoices):
        IN = "in", _("Playing")
        AWAY = "away", _("Away")  # The player is left out of new rounds until they return.
        REMOVED = "removed", _("Removed")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="entries")
    bot = models.CharField(max_length=10, blank=True)
    bot_number = models.PositiveSmallIntegerField(default=1)
    # Set when the organiser renames a guest. This tournament shows it instead of their own name.
    given_name = models.CharField(max_length=20, blank=True, default="", db_default="")
    status = models.CharField(max_length=10, choices=Status, default=Status.IN)
    status_since = models.DateTimeField(default=timezone.now)
    final_rank = models.PositiveSmallIntegerField(null=True)  # Cached for profiles and lists.

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("tournament", "user", name="one_entry_a_player")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """The name that everyone sees. A removed player's is hidden, as it may be rude."""
        return gettext("Removed player") if self.is_removed else self.known_as

    @property
    def known_as(self) -> str:
        """The name that the organiser and moderators see."""
        if self.user is None:
            return self._bot_seat.name
        if self.given_name and self.user.is_guest:
            return MarkedName(self.given_name, gettext("(guest)"))
        return self.given_name or self.user.name

    @property
    def face(self) -> str:
        return self.user.avatar if self.user else self._bot_seat.face

    @property
    def is_away(self) -> bool:
        return self.status == self.Status.AWAY

    @property
    def is_removed(self) -> bool:
        return self.status == self.Status.REMOVED

    @property
    def _bot_seat(self) -> Seat:
        return Seat(bot=self.bot, bot_number=self.bot_number)


class Table(models.Model):
    """One match of a round. The whole round is stored first, and then each table is dealt."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="tables")
    round = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField()
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="+")
    is_over = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        ordering = ["round", "number"]
        constraints = [
            models.UniqueConstraint("tournament", "round", "number", name="one_table_a_number")
        ]

    def __str__(self) -> str:
        return f"Table {self.number} of round {self.round}"


class Placing(models.Model):
    """An entry's seat and result in one round. Points are calculated from these rows."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="placings")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="placings", db_index=False)
    # A copy of `table.round`, so that a unique constraint can allow one seat per entry and round.
    round = models.PositiveSmallIntegerField()
    index = models.PositiveSmallIntegerField()

    place = models.PositiveSmallIntegerField(null=True)
    departure = models.CharField(max_length=10, blank=True)
    muddy = models.PositiveSmallIntegerField(default=0)
    pigs = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()
        ordering = ["index"]
        constraints = [models.UniqueConstraint("entry", "round", name="one_seat_a_round")]

    def __str__(self) -> str:
        return f"Entry {self.entry_id} in round {self.round}"


class Claim(models.Model):
    """A request to take over a guest's entry from another browser."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="claims")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    refused = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.user_id} asks for entry {self.entry_id}"


class SpokenCode(models.Model):
    """An eight-digit code that players can type instead of a link."""

    digits = models.CharField(max_length=8, unique=True)
    match = models.OneToOneField(Match, models.CASCADE, null=True, related_name="+")
    tournament = models.OneToOneField(Tournament, models.CASCADE, null=True, related_name="+")
    room = models.OneToOneField(Room, models.CASCADE, null=True, related_name="+")
    # Only a room's code expires. A match's or tournament's is deleted some time after it ends.
    expires_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.digits[:4]} {self.digits[4:]}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
