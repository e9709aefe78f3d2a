"""Sending and reading chat. Children play here, so free text is restricted and opt-in."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import BlockedWord, User
from accounts.sanctions import ensure_may_chat
from games.chat import contact_details
from games.matches.refusals import NotSeated
from games.models import ChatMessage, Match, Seat
from games.models.chat import LONGEST_MESSAGE, PHRASES, REACTIONS
from khouki_site.common import groups
from khouki_site.common.limits import RateLimit
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import Invalid, NotAllowed
from khouki_site.common.typed_text import as_typed, longest_input

MATCHES_BEFORE_PUBLIC_TEXT = 5
OPEN_AFTER_THE_END = timedelta(hours=1)
DOUBLE_TAP = timedelta(seconds=1)  # A phrase repeated within this time is posted only once.
SHOWN = 50
BURST, STEADY = RateLimit("chat-burst", 5, 10), RateLimit("chat", 120, 600)


def say_phrase(*, match: Match, user: User, phrase: str) -> ChatMessage:
    ensure_may_speak(match, user)
    if phrase not in PHRASES and phrase not in REACTIONS:
        raise Invalid
    with transaction.atomic():
        Match.objects.filter(pk=match.pk).lock()
        own = ChatMessage.objects.filter(match=match.pk, user=user)
        last = own.filter(at__gt=timezone.now() - DOUBLE_TAP).order_by("pk").last()
        if last and last.phrase == phrase:
            return last
        _count_message(user)
        return _post(ChatMessage(match_id=match.pk, user=user, phrase=phrase))


def say_text(*, match: Match, user: User, text: str) -> ChatMessage:
    ensure_may_speak(match, user)
    ensure_may_type(match, user)
    is_too_long = len(text) > longest_input(LONGEST_MESSAGE)
    if is_too_long or not 0 < len(text := as_typed(text)) <= LONGEST_MESSAGE:
        raise Invalid(_("A message has 1 to 200 characters."))
    _count_message(user)  # Apply the rate limit before the expensive text filters.
    if BlockedWord.objects.found_in(text):
        raise NotAllowed(_("Children play here too. Please say that more kindly."))
    if match.public and contact_details.found_in(text, players=_names_at(match)):
        raise NotAllowed(_("To keep everyone safe, public tables allow no phone numbers or IDs."))
    return _post(ChatMessage(match_id=match.pk, user=user, text=text))


def ensure_may_speak(match: Match, user: User) -> None:
    if not Seat.objects.filter(match=match.pk, user=user).exists():
        raise NotSeated
    ensure_may_chat(user)
    if user.chat == User.Chat.OFF:
        raise NotAllowed(_("You have turned chat off."))
    if match.ended_at and timezone.now() - match.ended_at > OPEN_AFTER_THE_END:
        raise NotAllowed(_("This table's chat has closed."))


def ensure_may_type(match: Match, user: User) -> None:
    if not user.is_registered:
        raise NotAllowed(_("Typing messages takes an account."))
    if not match.public:
        return
    if (controls := SiteControls.current()).flood_paused:
        paused = _("Typed messages at public tables are paused for a while.")
        raise NotAllowed(paused, until=controls.calm_until)
    played_out = user.seats.filter(place__isnull=False, left_at=None)
    if played_out[:MATCHES_BEFORE_PUBLIC_TEXT].count() < MATCHES_BEFORE_PUBLIC_TEXT:
        raise NotAllowed(_("After five finished matches you can type at public tables too."))


def readable(*, match: Match, user: User) -> list[ChatMessage]:
    """The latest messages that this person has chosen to see. Spectators see none."""
    if user.chat == User.Chat.OFF or not Seat.objects.filter(match=match.pk, user=user).exists():
        return []
    messages = ChatMessage.objects.filter(match=match.pk, hidden=False)
    messages = messages.exclude(user__in=blocks.blocked_by(user))
    if not _shows_text(match, user):
        messages = messages.filter(text="") | messages.filter(user=user)
    return list(messages.select_related("user").order_by("-pk")[:SHOWN])[::-1]


def text_readers(*, match: Match, user: User) -> list[bool]:
    """For each opponent, whether their settings show typed messages as well as preset phrases.

    Blocks are ignored, so that the user cannot tell who has blocked them.
    """
    others = User.objects.filter(seats__match=match.pk).exclude(pk=user.pk)
    return [other.chat != User.Chat.OFF and _shows_text(match, other) for other in others]


def _names_at(match: Match) -> list[str]:
    return [user.own_name for user in User.objects.filter(seats__match=match.pk)]


def _shows_text(match: Match, user: User) -> bool:
    return not match.public or user.chat == User.Chat.ALL


@transaction.atomic
def hide(*, messages: QuerySet[ChatMessage], hidden: bool = True) -> None:
    """Hide the messages or show them again, and make open pages reload their chat."""
    tables = set(messages.values_list("match_id", flat=True))
    Match.objects.filter(pk__in=tables).lock()  # To avoid deadlocks, lock matches first.
    messages.update(hidden=hidden)
    for match_id in sorted(tables):
        _increment_chat_version(match_id)


def _count_message(user: User) -> None:
    BURST.hit(user.pk)
    STEADY.hit(user.pk)


@transaction.atomic
def _post(message: ChatMessage) -> ChatMessage:
    _increment_chat_version(message.match_id)
    message.save()
    return message


def _increment_chat_version(match_id: int) -> None:
    row = Match.objects.filter(pk=match_id)
    row.update(chat_version=F("chat_version") + 1, changed_at=timezone.now())
    for version in row.values_list("chat_version", flat=True):
        message = {"type": "chat.changed", "version": version}
        groups.send_on_commit(groups.of_match(match_id), message)
