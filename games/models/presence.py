"""State shared between server processes."""

from datetime import timedelta

from django.db import models

from accounts.models import User
from games.models.match import Match
from games.models.room import Room


class Worker(models.Model):
    """A server process. If its heartbeat stops, the row is deleted with its Presence rows."""

    name = models.CharField(max_length=32, primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Presence(models.Model):
    """Records that a user has a page open: a match's if `match` is set, otherwise any other page.

    A user with a room open in a visible browser tab also gets a row with `room` set.
    In a row with no user, `count` is the number of anonymous visitors.
    """

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="+")
    # No foreign key constraints: a page can outlive its match or user, and inserts must not fail.
    match = models.ForeignKey(
        Match, models.DO_NOTHING, null=True, db_constraint=False, related_name="presences"
    )
    room = models.ForeignKey(
        Room, models.DO_NOTHING, null=True, db_constraint=False, related_name="+"
    )
    user = models.ForeignKey(
        User, models.DO_NOTHING, null=True, db_constraint=False, related_name="+"
    )
    count = models.PositiveIntegerField(default=1)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.user_id} at {self.match_id}"


class Pulse(models.Model):
    """A single-row heartbeat of the job that handles deadlines, used to detect site downtime."""

    at = models.DateTimeField()
    # The total length of all brief outages. When a turn in a slow match (a day or more per move)
    # runs out, it is extended by however much this total grew during the turn.
    short_outages = models.DurationField(default=timedelta)
    # The start and end of the last large heartbeat gap, caused by a wrong clock or a long outage.
    jumped_from = models.DateTimeField(null=True, blank=True)
    jumped_to = models.DateTimeField(null=True, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.at.isoformat()
