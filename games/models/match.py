import secrets
from datetime import datetime, timedelta
from typing import Self

from django.apps import apps
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models.faces import told_apart
from games.models.policy import POLICIES, Origin, Policy
from games.models.time_controls import DAY, TimeControl
from games.rules import RULESETS, Move, Ruleset, View
from games.stages import STAGES, Lesson, Stage

IS_SLOW = models.Q(clock__isnull=False, clock__gte=DAY)


def new_code() -> str:
    """Return a match code of 60 random bits, without characters that are easy to confuse."""
    return "".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(12))


class MatchQuerySet(models.QuerySet["Match"]):
    def unfinished(self) -> Self:
        """Filter to waiting and playing matches."""
        # With filter() in place of exclude(), SQLite would scan the large index on `state`.
        return self.exclude(state__in=(Match.State.FINISHED, Match.State.CLOSED))

    def playing(self) -> Self:
        return self.filter(state=Match.State.PLAYING)

    def finished(self) -> Self:
        return self.filter(state=Match.State.FINISHED)

    def ended_since(self, moment: datetime) -> Self:
        # Filtering on both values of `public` lets the query use the match_lists index.
        return self.finished().filter(public__in=[True, False], ended_at__gte=moment)

    def of(self, user: User) -> Self:
        return self.filter(seats__user=user)

    def of_any(self, *users: User) -> Self:
        """Filter to matches with any of these users. A match appears once per matching user."""
        return self.filter(seats__user__in=users)

    def being_played_by(self, user: User) -> Self:
        return self.unfinished().exclude(state=Match.State.WAITING).of(user)

    def listed(self) -> Self:
        # Django writes `public=True` as a bare column, for which SQLite uses no index.
        return self.filter(public=models.Value(True))

    def ids_in_lock_order(self) -> list[int]:
        """Return the ids in ascending order, the order to lock matches in to avoid deadlocks."""
        return list(self.order_by("pk").values_list("pk", flat=True))

    def lock(self) -> None:
        """Lock these rows before a bulk update, in id order to avoid deadlocks."""
        list(self.order_by("pk").select_for_update(no_key=True, of=["self"]).values_list("pk"))

    def increment_versions(self) -> None:
        """Lock these matches and increment their versions, so that open pages render them again."""
        self.lock()
        self.update(version=models.F("version") + 1, changed_at=timezone.now())

    def with_seats(self) -> Self:
        seats = apps.get_model("games", "Seat").objects.select_related("user")
        return self.prefetch_related(models.Prefetch("seats", seats))


class Match(models.Model):
    """A stored game and its players, from invitation to result. Write it through games.matches."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting for players")
        PLAYING = "playing", _("In progress")
        FINISHED = "finished", _("Finished")
        CLOSED = "closed", _("Closed before the deal")

    class EndReason(models.TextChoices):
        WON = "won", _("Won")
        LEFT = "left", _("A player left")
        ABANDONED = "abandoned", _("Abandoned")
        MOVE_LIMIT = "move_limit", _("Move limit reached")
        MODERATOR = "moderator", _("Ended by a moderator")
        TIME = "time", _("Time was called")
        RESTORED = "restored", _("The site was restored from a backup")

    UNFINISHED = (State.WAITING, State.PLAYING)

    code = models.CharField(_("code"), max_length=12, unique=True, default=new_code)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.WAITING)
    origin = models.CharField(_("origin"), max_length=10, choices=Origin, default=Origin.TABLE)
    ruleset = models.CharField(max_length=20, default="classic")  # A key of RULESETS.
    size = models.PositiveSmallIntegerField(_("seats"))
    # The number of seats reserved for invited players, denormalised to save a query.
    kept_seats = models.PositiveSmallIntegerField(default=0, db_default=0)
    public = models.BooleanField(_("public"), default=False)
    rated = models.BooleanField(_("rated"), default=False)
    clock = models.PositiveIntegerField(_("seconds a move"), null=True, blank=True)
    # Several people play on one phone. Such a match is left out of players' statistics.
    shared_phone = models.BooleanField(default=False, db_default=False)
    # Whether bots pause less before moving. None unless a single user plays against bots.
    fast_bots = models.BooleanField(null=True, blank=True)
    host = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    previous = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="rematch"
    )
    room = models.ForeignKey(
        "Room", models.SET_NULL, null=True, blank=True, related_name="matches", db_index=False
    )

    first = models.PositiveSmallIntegerField(null=True, blank=True)
    # The seed's SHA-256, to prove later that the deal was fair. Empty in practice and stages.
    seed_hash = models.CharField(max_length=64, blank=True)
    # Practice matches and farm path stages only: how many moves were preset before play started.
    practice_from = models.PositiveSmallIntegerField(null=True, blank=True)
    stage_number = models.PositiveSmallIntegerField(null=True, blank=True)  # A key of STAGES.
    move_count = models.PositiveIntegerField(_("moves"), default=0)
    # The number of moves after which the same seat moved again, as after a bird card.
    extra_moves = models.PositiveIntegerField(default=0, db_default=0)
    end_reason = models.CharField(_("ending"), max_length=10, choices=EndReason, blank=True)

    created_at = models.DateTimeField(_("opened"), default=timezone.now)
    started_at = models.DateTimeField(_("started"), null=True, blank=True, db_index=True)
    ended_at = models.DateTimeField(_("ended"), null=True, blank=True)
    turn_started_at = models.DateTimeField(null=True, blank=True)
    # When the server must next act: a bot's move, a reminder, a timeout, or closing an idle table.
    deadline = models.DateTimeField(null=True, blank=True)
    # Slow matches only: the value of `Pulse.short_outages` when the turn began or was last
    # extended. Any increase since then is downtime, which is added to the turn.
    short_outages_seen = models.DurationField(null=True, blank=True)

    version = models.PositiveIntegerField(default=0)
    # How many `version` increments only adjusted the turn clock. The panel's version marker leaves
    # these out, so that they do not make pages fetch the panel again (see games/table/facts.py).
    clock_shifts = models.PositiveIntegerField(default=0, db_default=0)
    # Chat and presence have their own versions, so they never invalidate a cached snapshot.
    chat_version = models.PositiveIntegerField(default=0)
    presence_version = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name = _("match")
        verbose_name_plural = _("matches")
        indexes = [
            models.Index(
                fields=["deadline"], name="match_due", condition=models.Q(deadline__isnull=False)
            ),
            models.Index(
                fields=["room", "-id"], name="match_in_room", condition=models.Q(room__isnull=False)
            ),
            models.Index(fields=["state", "public", "-ended_at", "-id"], name="match_lists"),
            models.Index(
                fields=["state", "public", "size", "-ended_at", "-id"], name="match_lists_by_size"
            ),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.code])

    @property
    def faces(self) -> list[str]:
        return [seat.face for seat in told_apart(self.seats.all())]

    @property
    def is_waiting(self) -> bool:
        return self.state == self.State.WAITING

    @property
    def is_playing(self) -> bool:
        return self.state == self.State.PLAYING

    @property
    def is_finished(self) -> bool:
        return self.state == self.State.FINISHED

    @property
    def is_practice(self) -> bool:
        return self.practice_from is not None

    @property
    def stage(self) -> Stage | None:
        return STAGES[self.stage_number] if self.stage_number else None

    def lesson_moves(self, view: View) -> tuple[Move, ...] | None:
        """Return the only moves that a lesson allows this seat now. None in any other match."""
        if isinstance(stage := self.stage, Lesson):
            return stage.moves(view, since=self.practice_from or 0)
        return None

    @property
    def is_annulled(self) -> bool:
        """Whether the rated result was annulled. Prefetch `rating_entries` when listing matches."""
        counted = self.rated and self.is_finished
        return counted and any(entry.is_annulment for entry in self.rating_entries.all())

    @property
    def time_control(self) -> TimeControl:
        return TimeControl(self.clock)

    @property
    def is_slow(self) -> bool:
        return self.time_control.is_slow

    @property
    def turn_ends_at(self) -> datetime | None:
        """When the turn's full time runs out. A player who keeps timing out is given less."""
        if self.is_playing and self.clock and self.turn_started_at:
            return self.turn_started_at + timedelta(seconds=self.clock)
        return None

    @property
    def rules(self) -> Ruleset:
        return RULESETS[self.ruleset]

    @property
    def may_change_rules(self) -> bool:
        """Whether a player opened this table, and more than one ruleset allows its size."""
        choices = sum(self.size in ruleset.seat_counts for ruleset in RULESETS.values())
        return self.origin == Origin.TABLE and choices > 1

    @property
    def policy(self) -> Policy:
        return POLICIES[Origin(self.origin)]

    @property
    def user_id_on_turn(self) -> int | None:
        """Work out whose turn it is from the move counts, so that lists need not replay moves."""
        if not self.is_playing or self.first is None:
            return None
        seats = self.seats.all()
        seat = seats[(self.first + self.move_count - self.extra_moves) % self.size]
        holder = next((own for own in seats if own.pk == seat.companion_of_id), seat)
        return None if seat.has_left else holder.user_id
