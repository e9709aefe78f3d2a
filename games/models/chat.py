from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models.match import Match
from games.models.room import Room

# Messages store a phrase's key, so each reader sees it in their own language. Never reuse a key.
PHRASES = {
    "hello": _("Hello!"),
    "luck": _("Good luck!"),
    "nice": _("Nice move!"),
    "oops": _("Oops!"),
    "my-pig": _("Oh no, my pig!"),
    "your-turn": _("It's your turn"),
    "wait": _("One moment, please"),
    "thanks": _("Thanks!"),
    "good-game": _("Good game!"),
    "again": _("One more?"),
    "bye": _("Bye!"),
}
REACTIONS = {
    "laugh": _("Laughing"),
    "cry": _("Crying"),
    "wow": _("Amazed"),
    "grumpy": _("Grumpy"),
    "love": _("Delighted"),
    "think": _("Thinking"),
}
# The key of the message that the site posts when someone enters a room. Users cannot send it.
ARRIVAL = "came"
ANNOUNCEMENTS = {ARRIVAL: _("has come into the room")}
LONGEST_MESSAGE = 200


class ChatMessage(models.Model):
    """A chat message holds either the key of a preset phrase or reaction, or typed text."""

    # A message is said either at a table or in a room.
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="messages")
    room = models.ForeignKey(Room, models.CASCADE, null=True, blank=True, related_name="messages")
    user = models.ForeignKey(User, models.CASCADE, related_name="chat_messages")
    phrase = models.CharField(max_length=12, blank=True)
    text = models.CharField(_("text"), max_length=LONGEST_MESSAGE, blank=True)
    hidden = models.BooleanField(_("hidden"), default=False)
    at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()
        verbose_name = _("message")
        verbose_name_plural = _("messages")

    def __str__(self) -> str:
        return self.text or str({**PHRASES, **REACTIONS, **ANNOUNCEMENTS}.get(self.phrase, ""))

    @property
    def is_reaction(self) -> bool:
        return self.phrase in REACTIONS

    @property
    def is_announcement(self) -> bool:
        return self.phrase in ANNOUNCEMENTS
