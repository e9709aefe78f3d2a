"""Creates the demo's rooms, through the same services that real players use."""

from datetime import timedelta

from django.db.models import F

from accounts import services as accounts
from accounts.models import User
from games.bots import Level
from games.chat import services as chat
from games.demo.playing import play_out
from games.models import Member, Room
from games.moderation.models import Action, Case
from games.moderation.services import decisions, reports
from games.moderation.services.subjects import ReportSubject
from games.rooms import calls, dealing, hosting, membership, places, scores, set_up
from games.rooms.roster import Roster
from games.rules import CLASSIC, PRETTY
from games.tournaments import spoken_codes

FAMILY_ROOM = "جمعه‌های خانهٔ مادربزرگ"
EVENINGS, WEEK = 3, timedelta(weeks=1)


def gather(player: User, others: list[User], staff: User) -> None:
    _family(player)
    _cousins(player, *others[:2])
    _rudely_named(others[2], others[3], staff)


def _family(player: User) -> None:
    """Create a room with several weekly evenings, each played until someone has enough wins."""
    father, granny, aunt = (accounts.create_guest(name=one) for one in ("بابا", "مادربزرگ", "خاله"))
    room = _opened(player, father, granny, aunt, name=FAMILY_ROOM)
    set_up.set_terms(room_id=room.pk, user=player, target=2)
    set_up.add_companion(room_id=room.pk, user=father, name="کیان")
    set_up.add_bot(room_id=room.pk, user=player, level=Level.EASY)
    for _ in range(EVENINGS):
        _move_into_the_past(room, WEEK)
        while not scores.has_podium(_roster(room)):
            play_out(_deal(room, player, father, granny, aunt))
    membership.leave(room_id=room.pk, user=aunt)

    stranger = accounts.create_guest(name="ناشناس")
    membership.enter(room_id=room.pk, user=stranger)
    hosting.remove(room_id=room.pk, user=player, member_id=stranger.memberships.get().pk)

    chat.say_text(place=room, user=granny, text="جمعهٔ بعد هم همین ساعت؟")
    chat.say_phrase(place=room, user=father, phrase="good-game")
    chat.say_text(place=room, user=player, text="حتماً! لینک همین است.")
    dealing.answer(room_id=room.pk, user=granny, wish=Member.Wish.WATCH)

    # Two guests ask for their places back from new browsers. Only Father's request is answered.
    request_id = _ask_for_place(room, of=father)
    places.decide(room_id=room.pk, user=player, request_id=request_id, approve=True)
    _ask_for_place(room, of=granny)
    room.members.update(arriving_until=None)
    spoken_codes.code_of(room)


def _cousins(player: User, host: User, cousin: User) -> None:
    """Create a room with a match under way, and notify the demo player, who is absent."""
    room = _opened(host, cousin, player, name="بچه‌های فامیل")
    set_up.set_terms(room_id=room.pk, user=host, ruleset=PRETTY.name)
    room.members.filter(user=player).update(arriving_until=None, wish="", wished_at=None)
    _deal(room, host, cousin)
    dealing.answer(room_id=room.pk, user=cousin, wish=Member.Wish.PLAY)
    calls.call_the_others(room_id=room.pk, user=host)


def _rudely_named(host: User, hurt: User, staff: User) -> None:
    """Two rooms: one with open reports, and one that a moderator has closed."""
    room = _opened(host, hurt, name="بازنده‌های بی‌عرضه")
    reports.report_room(reporter=hurt, room=_roster(room).room, note="منظورش ما هستیم.")
    said = chat.say_text(place=room, user=host, text="تو هم یکی از همان بی‌عرضه‌هایی.")
    reports.report(reporter=hurt, player=host, kind=Case.Kind.MESSAGE, room=room, message=said)

    advert = _roster(_opened(host, name="فروش امتیاز، ارزان")).room
    for action in (Action.RENAME_ROOM, Action.CLOSE_ROOM):
        subject = ReportSubject.of(_roster(advert).room)
        decisions.decide(staff=staff, subject=subject, action=action, reason="تبلیغات")


def _opened(owner: User, *others: User, name: str) -> Room:
    room = membership.open_room(owner=owner, ruleset=CLASSIC)
    hosting.rename(room_id=room.pk, user=owner, name=name)
    for user in others:
        membership.enter(room_id=room.pk, user=user)
    return room


def _roster(room: Room) -> Roster:
    return Roster.of(Room.objects.get(pk=room.pk))


def _deal(room: Room, host: User, *others: User) -> int:
    """Start the room's next match, unless the players' answers already did, and return its id."""
    for user in others:
        dealing.answer(room_id=room.pk, user=user, wish=Member.Wish.PLAY)
    dealing.start(room_id=room.pk, user=host)
    return room.matches.latest("pk").pk


def _ask_for_place(room: Room, *, of: User) -> int:
    member = room.members.get(user=of)
    places.ask(room_id=room.pk, user=accounts.create_guest(), member_id=member.pk)
    return member.requests.get().pk


def _move_into_the_past(room: Room, by: timedelta) -> None:
    def earlier(*fields: str) -> dict[str, object]:
        return {field: F(field) - by for field in fields}

    Room.objects.filter(pk=room.pk).update(**earlier("created_at", "played_at"))
    room.members.update(**earlier("joined_at", "reads_from", "wished_at"))
    room.messages.update(**earlier("at"))
    room.matches.update(version=F("version") + 1, **earlier("started_at", "ended_at"))
