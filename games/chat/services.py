"""Sending and reading chat, at a table or in a room. `audiences.py` has the rules of each."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import BlockedWord, User
from accounts.sanctions import ensure_may_chat
from games.chat.audiences import Place, audience_at
from games.models import ChatMessage, Match, Room
from games.models.chat import ARRIVAL, LONGEST_MESSAGE, PHRASES, REACTIONS
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import Invalid, NotAllowed
from khouki_site.common.typed_text import as_typed, longest_input

DOUBLE_TAP = timedelta(seconds=1)  # A phrase repeated within this time is posted only once.
SHOWN = 50
BURST, STEADY = RateLimit("chat-burst", 5, 10), RateLimit("chat", 120, 600)


def say_phrase(*, place: Place, user: User, phrase: str) -> ChatMessage:
    ensure_may_speak(place, user)
    if phrase not in PHRASES and phrase not in REACTIONS:
        raise Invalid
    audience = audience_at(place)
    with transaction.atomic():
        audience.lock()
        own = user.chat_messages.filter(**audience.fields)
        last = own.filter(at__gt=timezone.now() - DOUBLE_TAP).order_by("pk").last()
        if last and last.phrase == phrase:
            return last
        _count_message(user)
        return _post(place, user, phrase=phrase)


def say_text(*, place: Place, user: User, text: str) -> ChatMessage:
    ensure_may_speak(place, user)
    audience_at(place).ensure_may_type(user)
    is_too_long = len(text) > longest_input(LONGEST_MESSAGE)
    if is_too_long or not 0 < len(text := as_typed(text)) <= LONGEST_MESSAGE:
        raise Invalid(_("A message has 1 to 200 characters."))
    _count_message(user)  # Apply the rate limit before the expensive text filters.
    if BlockedWord.objects.found_in(text):
        raise NotAllowed(_("Children play here too. Please say that more kindly."))
    audience_at(place).ensure_no_contact_details(text)
    return _post(place, user, text=text)


def announce_arrival(*, room: Room, user: User) -> None:
    _post(room, user, phrase=ARRIVAL)


def ensure_may_speak(place: Place, user: User) -> None:
    audience_at(place).ensure_may_speak(user)
    ensure_may_chat(user)
    if user.chat == User.Chat.OFF:
        raise NotAllowed(_("You have turned chat off."))


def readable(*, place: Place, user: User) -> list[ChatMessage]:
    """The latest messages that the user's blocks and chat setting let them see.

    The automatic message that someone has joined the room is shown even with chat turned off.
    """
    messages = audience_at(place).heard_by(user).filter(hidden=False)
    messages = messages.exclude(user__in=blocks.blocked_by(user))
    if user.chat == User.Chat.OFF:
        messages = messages.filter(phrase=ARRIVAL)
    elif not _shows_text(place, user):
        messages = messages.filter(text="") | messages.filter(user=user)
    return list(messages.select_related("user").order_by("-pk")[:SHOWN])[::-1]


def text_readers(*, place: Place, user: User) -> list[bool]:
    """For each of the others, whether their settings show typed messages as well as phrases.

    Blocks are ignored, so that the user cannot tell who has blocked them.
    """
    others = audience_at(place).users().exclude(pk=user.pk)
    return [other.chat != User.Chat.OFF and _shows_text(place, other) for other in others]


@transaction.atomic
def hide(*, messages: QuerySet[ChatMessage], hidden: bool = True) -> None:
    """Hide the messages or show them again, and make open pages reload their chat."""
    tables = Match.objects.filter(pk__in=set(messages.values_list("match", flat=True)))
    rooms = Room.objects.filter(pk__in=set(messages.values_list("room", flat=True)))
    tables.lock()  # To avoid deadlocks, lock matches and rooms first.
    rooms.lock()
    messages.update(hidden=hidden)
    places: list[Place] = [*tables, *rooms]
    for place in places:
        audience_at(place).increment_chat_version()


def _shows_text(place: Place, user: User) -> bool:
    return not audience_at(place).is_public or user.chat == User.Chat.ALL


def _count_message(user: User) -> None:
    BURST.hit(user.pk)
    STEADY.hit(user.pk)


@transaction.atomic
def _post(place: Place, user: User, **content: str) -> ChatMessage:
    audience = audience_at(place)
    audience.increment_chat_version()
    return ChatMessage.objects.create(user=user, **audience.fields, **content)
