from typing import Any, NoReturn, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts import reasons
from accounts.models import Sanction, User
from games.models import Match, Room
from games.models.room import LONGEST_NAME
from games.moderation.models.case import Case

UNCHANGING = "The audit log is append-only."


class Action(models.TextChoices):
    """The actions that the audit log records. The panel offers them in this order."""

    DISMISS = "dismiss", _("Dismiss the report")
    WARN = "warn", _("Warning")
    MUTE = "mute", _("Mute")
    RENAME = "rename", _("New name required")
    BAN = "ban", _("Ban")
    HIDE = "hide", _("Hide the reported messages")
    HIDE_RECENT = "hide_recent", _("Hide all recent messages")
    END_MATCH = "end_match", _("End the match")
    ANNUL = "annul", _("Annul the rated result")
    ANNUL_PAIR = "annul_pair", _("Annul all the pair's results")
    CLEAR_PAIR = "clear_pair", _("Find the results honest")
    RETITLE = "retitle", _("Rename the tournament")
    CALL_OFF = "call_off", _("End the tournament")
    RENAME_ROOM = "rename_room", _("Rename the room")
    CLOSE_ROOM = "close_room", _("Close the room")
    REOPEN_ROOM = "reopen_room", _("Reopen the room")
    LIFT = "lift", _("Lift the sanction")
    UPHOLD = "uphold", _("Turn down the appeal")
    APPOINT = "appoint", _("Appoint as moderator")
    RELIEVE = "relieve", _("Remove as moderator")
    FACTOR_OFF = "factor_off", _("Turn off the second factor")

    FACTOR_ON = "factor_on", _("Turn on the second factor")
    REPORT = "report", _("New report")
    APPEAL = "appeal", _("Appeal")
    TAKE = "take", pgettext_lazy("audit log", "Take the case")
    GIVE_BACK = "give_back", _("Give it back to the team")
    PASS_UP = "pass_up", _("Pass to an administrator")
    NOTE = "note", _("New note")
    REMOVE_NOTE = "remove_note", _("Remove a note")
    FOLLOW = "follow", _("A sanction followed its browser")
    NEW_NAME = "new_name", _("New name chosen")
    ADD_WORD = "add_word", _("Add a blocked word")
    REMOVE_WORD = "remove_word", _("Remove a blocked word")
    PAUSE = "pause", _("Start the flood pause")
    RESUME = "resume", _("End the flood pause")
    SCHEDULE = "schedule", _("Schedule a public tournament")
    CONTROLS = "controls", _("Change the site controls")


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    def visible_to(self, staff: User) -> Self:
        """Hide entries on cases about this moderator: even a timestamp could reveal a reporter."""
        on_notes = [Action.NOTE, Action.REMOVE_NOTE]
        return self.exclude(case__subject=staff).exclude(action__in=on_notes, player=staff)

    def update(self, **fields: Any) -> NoReturn:
        raise TypeError(UNCHANGING)

    def delete(self) -> NoReturn:
        raise TypeError(UNCHANGING)


class AuditEntry(models.Model):
    """One logged action. Names are copied when it is written, and erased with their accounts."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    action = models.CharField(_("action"), max_length=12, choices=Action)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=64, blank=True)
    player = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    player_name = models.TextField(blank=True)  # Several names if the action affects several.
    reason = models.TextField(blank=True)
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="entries")
    sanction = models.ForeignKey(Sanction, models.PROTECT, null=True, related_name="entries")
    match = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="+")
    tournament_name = models.CharField(max_length=64, blank=True)
    room = models.ForeignKey(Room, models.SET_NULL, null=True, related_name="+")
    # If this is set, `player` is whoever named the room, so deleting their account erases the name.
    room_name = models.CharField(max_length=LONGEST_NAME, blank=True)
    search_key = models.TextField()

    objects = AuditQuerySet.as_manager()
    # Bypasses the append-only check. Use it only to erase deleted players' names and old entries.
    erasable = models.Manager["AuditEntry"]()

    class Meta:
        default_permissions = ()
        verbose_name = verbose_name_plural = _("audit log")

    def __str__(self) -> str:
        return self.get_action_display()

    def save(self, **options: Any) -> None:
        super().save(**{**options, "force_insert": True})

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError(UNCHANGING)

    @property
    def shown_reason(self) -> str:
        return reasons.for_reader(self.reason)
