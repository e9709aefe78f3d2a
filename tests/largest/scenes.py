"""Each maximum in the docs, met through the pages. A scene takes a `Site` and an empty database."""

import json
import re
from datetime import timedelta

from django.test import override_settings
from django.urls import reverse
from django.utils import timezone

from accounts.models import BlockedWord, User
from games.friends import friendships
from games.friends.models import FriendRequest
from games.inbox import services as inbox
from games.models import Match, Origin, PlaceRequest, RatingEntry, Seat
from games.models.time_controls import DAY
from games.moderation.models import Action, Case, Note
from games.moderation.services.pairs import Pair
from games.rules import MOVE_LIMIT, move_to_json
from games.slow.inbox_kinds import Result
from games.tournaments import claims, schedule
from games.tournaments.models import Claim, Tournament
from tests import puzzles, rooms
from tests.games.moderation.scenes import sanctioned
from tests.games.tournaments.evenings import hurried, settle
from tests.largest.builders import (
    LETTERS,
    add_worst_review,
    befriended,
    crowd,
    finished_matches,
    full_tournament,
    longest_match,
    persian,
    someone,
)
from tests.matches import PASSWORD, be_present, dealt, idle_move, on_turn, play_out, waiting
from tests.push_service import Device

SCENES = {}  # Each scene, with the docs' words for the maxima that it meets, by the table's row.


def meets(maxima):
    def add(scene):
        SCENES[scene] = maxima
        return scene

    return add


def links_in(page, kind):
    return set(re.findall(rf'href="(/m/\w+/{kind})"', page))


@meets({"Tournaments": ["200 players", "9 rounds"]})
def most_tables_in_a_tournament(site):
    tournament = full_tournament(size=2)
    here, organiser = tournament.get_absolute_url(), tournament.organiser
    player = tournament.entries.last().user
    site.refuses(someone(), f"{here}join/")
    site.refuses(organiser, f"{here}add-round/")

    site.post(organiser, f"{here}start/")
    settle(tournament)
    assert len(links_in(site.get(None, f"{here}rounds/9/"), "")) == 100
    site.everywhere(organiser, under="/t/", code=tournament.code)
    hurried(tournament)  # The roll call finds nobody at any table.
    assert Seat.objects.filter(departure=Seat.Departure.NO_SHOW).count() == 200
    site.post(organiser, f"{here}call-time/")

    assert settle(tournament).is_finished
    site.everywhere(player, code=tournament.code, name=player.username)
    page = site.get(player, here)
    assert 'id="podium"' in page
    assert 'id="podium"' in site.get(None, f"{here}screen/")
    longer = [site.get(None, path) for path in re.findall(f'href="({here}[sr]\\w+s/.*?)"', page)]
    assert all(entry.name in longer[0] for entry in tournament.entries.select_related("user"))
    assert len(links_in("".join(longer), "replay/")) == 900


@meets({"Tournaments": ["20 waiting"]})
def largest_tables_in_a_tournament(site):
    tournament = full_tournament(size=6, guests=True)
    here, organiser = tournament.get_absolute_url(), tournament.organiser
    site.post(organiser, f"{here}start/")
    entries = list(settle(tournament).entries.all())
    for asker, entry in zip(crowd(20, guests=True), entries, strict=False):
        claims.ask(tournament_id=tournament.pk, user=asker, entry_id=entry.pk)
    site.refuses(someone(), f"{here}claim/", entry=entries[-1].pk)

    for user in (organiser, someone()):
        site.everywhere(user, under="/t/", code=tournament.code)
    site.post(organiser, f"{here}claims/{Claim.objects.first().pk}/", on="on")
    site.post(organiser, f"{here}players/{entries[-1].pk}/rename/", name=persian(20))
    site.post(organiser, f"{here}players/{entries[-1].pk}/remove/")
    site.post(someone(guests=True), f"{here}sit-out/")
    site.post(organiser, f"{here}finish/")

    assert settle(tournament).entries.exclude(final_rank=None).count() == 199
    site.everywhere(organiser, under="/t/", code=tournament.code)


@meets({"Tournaments": ["10 unfinished", "40 characters a name", "50 scheduled"]})
def most_tournaments(site):
    boss = someone(is_staff=True, is_superuser=True)
    site.refuses(boss, "/tournaments/new/", name=persian(41))
    for _ in range(10):
        site.post(boss, "/tournaments/new/", name=persian(40))
    site.refuses(boss, "/tournaments/new/", name=persian(40))
    for days in range(1, 50):
        schedule.schedule(name=persian(40), starts_at=timezone.now() + timedelta(days=days * 7))
    when = {"day": f"{timezone.localdate() + timedelta(days=360)}", "time": "20:30"}
    site.post(boss, "/admin/tournaments/schedule/", name=persian(40), **when)
    site.refuses(boss, "/admin/tournaments/schedule/", name=persian(40), **when)

    page = site.get(boss, "/tournaments/")
    assert sum(tournament.name in page for tournament in Tournament.objects.all()) == 60
    site.everywhere(boss, code=Tournament.objects.last().code)
    site.post(boss, "/accounts/delete/", password=PASSWORD, sure="on")


@meets(
    {
        "A match": ["6 seats", "2,000 moves"],
        "A review's page": ["60 costliest mistakes"],
        "Chat": ["200 characters"],
        "Sockets": ["1,024 characters a message"],
    }
)
def longest_match_at_the_largest_table(site):
    match = longest_match(moves_left=1, clock=DAY)
    here, player = match.get_absolute_url(), on_turn(match).user
    site.refuses(player, "/play/friends/", size=7, clock=DAY)
    for seat in match.seats.all():
        for _ in range(5):
            site.post(seat.user, f"{here}chat/", text=(line := persian(200)))
    site.refuses(player, f"{here}chat/", text=persian(201))
    assert line in site.get(player, here)
    site.everywhere(player, under="/m/", code=match.code)

    message = {"number": MOVE_LIMIT - 1, "move": move_to_json(idle_move(match))}
    site.post(player, f"{here}move/", message=json.dumps(message).ljust(1024))

    assert Match.objects.get(pk=match.pk).end_reason == Match.EndReason.MOVE_LIMIT
    add_worst_review(match)
    review = site.get(player, f"{here}review/")
    assert (review.count('class="mistake"'), review.count('class="mark ')) == (60, MOVE_LIMIT)
    site.everywhere(player, code=match.code, name=player.username)
    assert len(json.loads(site.get(player, f"{here}record.json"))["moves"]) == MOVE_LIMIT
    assert "1990" in json.loads(site.get(player, f"{here}replay/positions/?move=1990&hands=open"))
    site.post(player, f"{here}play-on/", move=MOVE_LIMIT - 1, seat=0)
    site.post(player, f"{here}rematch/")
    site.get(someone(is_staff=True, is_superuser=True), f"/admin/matches/{match.pk}/")


@meets(
    {
        "Rooms": [
            "12 people in an evening",
            "30 members",
            "5 bots",
            "6 people on one phone",
            "30 characters a name",
            "5 waiting requests",
        ]
    }
)
def fullest_room(site):
    host, *others = people = crowd(25, guests=True)
    room = rooms.gathered(host, *others[:11])
    here = room.get_absolute_url()
    site.refuses(others[11], f"{here}join/")
    rooms.go(room, *others[:11])
    for group in (others[11:19], others[19:]):  # They come on other evenings.
        rooms.grow_older(room, days=7)
        for user in (host, *group):
            site.post(user, f"{here}join/")
    for _ in range(5):
        site.post(host, f"{here}companions/", name=persian(20))
        site.post(host, f"{here}bots/", level="easy")
    site.refuses(host, f"{here}companions/", name=persian(20))
    site.refuses(host, f"{here}bots/", level="easy")
    site.refuses(someone(), f"{here}join/")
    site.refuses(host, f"{here}name/", title=persian(31))
    site.post(host, f"{here}name/", title=persian(30))
    places = [f"{here}members/{rooms.member(room, user).pk}/ask/" for user in others[1:7]]
    for place in places[:5]:
        site.post(someone(guests=True), place)
    site.refuses(someone(guests=True), places[5])

    def look():
        for user in (host, others[-1], someone()):
            site.everywhere(user, under="/r/", code=room.code)

    look()
    site.post(host, f"{here}start/")
    look()
    play_out(rooms.fresh(room).match)
    look()
    page = site.get(host, here)
    assert all(user.guest_name in page for user in people)
    site.post(host, f"/rooms/call/{room.reference}/")
    site.post(host, f"{here}requests/{PlaceRequest.objects.first().pk}/", approve="yes")
    site.get(staff := someone(is_staff=True), f"/admin/rooms/{room.pk}/")
    site.post(host, "/accounts/delete/", sure="on")
    site.post(staff, f"/admin/rooms/{room.pk}/", action=Action.CLOSE_ROOM, reason=persian(500))


@meets({"Rooms": ["30 rooms for one user"]})
def most_rooms(site):
    guest, user = someone(guests=True), someone()
    own = [rooms.named(host, guest, name=persian(30)) for host in crowd(30)]
    site.refuses(guest, "/play/friends/")
    site.refuses(guest, f"{rooms.gathered(someone()).get_absolute_url()}join/")

    page = site.get(guest, "/rooms/")
    assert all(room.name in page for room in own)
    site.everywhere(guest)
    site.post(guest, "/accounts/login/", username=user.username, password=PASSWORD)
    assert user.memberships.inside().count() == 30
    site.post(user, "/accounts/download/")
    site.post(user, "/accounts/delete/", password=PASSWORD, sure="on")


def _busiest(site, user):
    """With all the friends, requests, tables and lines that one can have, and many results."""
    friends = befriended(user, crowd(299))
    *askers, late = crowd(52)
    for asker in askers[:50]:
        friendships.ask(user=asker, other=user, by_link=True)
    finished_matches([[user, late], [user, askers[-1]]])
    site.refuses(late, f"/friends/{user.pk}/ask/")
    site.post(user, f"/friends/{askers[0].pk}/accept/")
    site.refuses(user, f"/friends/{askers[1].pk}/accept/")
    site.post(askers[-1], f"/friends/{user.pk}/ask/")
    for friend in friends[::2]:
        be_present(friend)

    tables = [[user, friends[number % 299]] for number in range(site.history)]
    for draft in finished_matches(tables, rated=user.is_registered)[-101:]:
        inbox.post(Result, to=[user.pk], about=draft.match)
    for at in range(0, 100, 5):
        dealt(user, *friends[at : at + 5], clock=DAY)
    site.refuses(user, "/play/friends/", size=6, clock=DAY)
    for _ in range(5):
        waiting(user, size=6, public=user.is_registered, clock=30)
    site.refuses(user, "/play/friends/", size=6, public="on")
    return friends


@meets(
    {
        "Friends": [
            "300 each",
            "50 waiting for one player",
            "60 to a page or a waiting room",
            "the newest 20",
        ],
        "New tables": ["5 waiting at once", "20 unfinished slow matches"],
        "Inbox": ["the newest 100 are shown"],
    }
)
def busiest_account(site):
    friends = _busiest(site, user := someone())
    table = Match.objects.filter(state=Match.State.WAITING).last()
    FriendRequest.objects.bulk_create(  # A month's worth, at the most a day.
        FriendRequest(sender=user, recipient=other, expires_at=timezone.now() + timedelta(days=1))
        for other in crowd(1200)
    )

    site.everywhere(user, code=table.code, name=user.username, pk=friends[0].pk)
    pages = [site.get(user, f"/friends/?page={number}") for number in range(1, 6)]
    assert [page.count('data-action="unfriend"') for page in pages] == [60] * 5
    assert ['rel="next"' in page for page in pages] == [True] * 4 + [False]
    assert all(friend.name in "".join(pages) for friend in friends)
    assert pages[0].count('data-action="take-back"') == 20
    panel = site.get(user, f"{table.get_absolute_url()}panel/")
    assert sum(friend.name in panel for friend in friends) == 60
    assert site.get(user, "/inbox/").count("data-kind=") == 100
    slow = Match.objects.playing().values_list("code", flat=True)
    assert {f"/m/{code}/" for code in slow} <= links_in(site.get(user, "/matches/"), "")
    site.get(staff := someone(is_staff=True), f"/admin/players/{user.pk}/")
    site.post(user, "/accounts/switch/", language="en")
    site.post(user, f"/accounts/block/{friends[0].pk}/")
    site.post(staff, f"/admin/players/{user.pk}/", action=Action.RENAME, reason=persian(500))
    site.post(user, "/sanctions/new-name/", name=persian(20))
    site.post(user, "/accounts/download/")
    site.post(user, "/accounts/delete/", password=PASSWORD, sure="on")
    assert not Seat.objects.filter(user=user, left_at=None, match__ended_at=None).exists()


@meets({})
def busiest_guest_deleting_the_account(site):
    _busiest(site, guest := someone(guests=True))
    site.post(guest, "/accounts/delete/", sure="on")
    assert not guest.friendships.exists()


@meets({})
def busiest_guest_signing_in(site):
    _busiest(site, guest := someone(guests=True))
    user = someone()
    site.post(guest, "/accounts/login/", username=user.username, password=PASSWORD)
    assert (user.friendships.count(), Match.objects.playing().of(user).count()) == (300, 20)


@meets(
    {
        "Names, passwords": ["2 to 20 and 8 to 256 characters"],
        "Player search": ["60 characters"],
        "Answers to puzzles": ["200 characters"],
        "Push subscriptions": ["10 by user", "2,000 characters an endpoint"],
    }
)
def longest_inputs(site):
    def account(name, password):
        return {"username": name, "password1": password, "password2": password}

    name, password = persian(20), persian(400).replace("\N{ZERO WIDTH NON-JOINER}", "")[:256]
    site.refuses(None, "/accounts/register/", **account(persian(21), password))
    site.refuses(None, "/accounts/register/", **account(name, f"{password}1"))
    site.post(None, "/accounts/register/", **account(persian(2), password[:8]))
    site.post(None, "/accounts/register/", **account(name, password))
    site.post(None, "/accounts/login/", username=name, password=password)
    user = User.objects.get(username=name)
    site.post(user, "/play/phone/", name=[persian(20) for _ in range(6)])
    site.everywhere(user, under="/m/", code=Match.objects.get().code)

    with_vowels = "".join(f"{letter}\N{ARABIC FATHA} " for letter in name)
    assert len(with_vowels) == 60
    assert reverse("player", args=[name]) in site.get(None, f"/players/?q={with_vowels}")

    question = puzzles.days_ago()
    move = json.dumps(move_to_json(puzzles.move_in(question)))
    site.refuses(user, question.answer_url, move=move.replace(":", ":" + " " * 201, 1))
    site.post(user, question.answer_url, move=move.replace(":", ":" + " " * (200 - len(move)), 1))

    service = type("Service", (), {"host": "push.example"})  # Nothing is sent to it.
    with override_settings(PUBLIC_URL="https://testserver", PUSH_SERVICES=[service.host]):
        for length in [2000] * 11 + [2001]:
            fields = Device(service).fields
            fields["endpoint"] = fields["endpoint"].ljust(length, "x")
            (site.post if length == 2000 else site.refuses)(user, "/inbox/push/on/", **fields)
    assert user.push_subscriptions.count() == 10


@meets(
    {
        "Appeals": ["1 for a sanction"],
        "A note, an appeal, a reason": ["500 characters"],
        "The operator's name, contact and paragraphs": ["100 and 200 characters", "1,500 for each"],
        "Notes shown": ["The latest 50"],
        "The site notice": ["300 characters"],
    }
)
def longest_texts_in_the_panel(site):
    boss, player = someone(is_staff=True, is_superuser=True), someone()
    notes = [Note(player=player, author=boss, text=persian(500)) for _ in range(50)]
    Note.objects.bulk_create(notes)
    site.refuses(boss, f"/admin/players/note/{player.pk}/", text=persian(501))
    site.post(boss, f"/admin/players/note/{player.pk}/", text=persian(500))
    page = site.get(boss, f"/admin/players/{player.pk}/")
    assert sum(note.text in page for note in Note.objects.all()) == 50

    site.post(someone(), f"/report/{player.pk}/", kind=Case.Kind.NAME, note=persian(500))
    appeal = f"/sanctions/{sanctioned(player, by=boss, reason=persian(500)).pk}/appeal/"
    site.post(player, appeal, words=persian(500))
    site.refuses(player, appeal, words=persian(500))

    site.post(boss, "/admin/controls/", notice=(notice := persian(300)))
    pages = ("about", "conduct", "privacy")
    texts = {f"{page}_{language}": persian(1500) for page in pages for language in ("fa", "en")}
    site.post(boss, "/admin/controls/operator/", name=persian(100), contact=persian(200), **texts)
    page = site.get(player, "/privacy/")
    assert notice in page
    assert texts["privacy_fa"] in page
    site.everywhere(player)
    for case in Case.objects.all():
        site.get(boss, case.get_absolute_url())
    site.everywhere(boss, under="/admin/")


@meets({"Blocked words": ["2,000, of 50 characters each", "8,000 characters in one paste"]})
def most_blocked_words(site):
    staff, player = someone(is_staff=True), someone()
    BlockedWord.objects.all().delete()
    # The most words in one paste have three letters each, and the dearest to look for have 50.
    short = [f"ژ{one}{other}" for one in LETTERS for other in LETTERS if "ژ" != one != other]
    paste = ",".join(short).ljust(8000, ",")
    site.post(staff, "/admin/words/add/", word=paste)
    site.post(staff, "/admin/words/add/", word=paste.replace(",", "\r\n"), step="confirm")
    while (room := 2000 - BlockedWord.objects.count()) > 0:
        phrases = "\n".join(persian(50) for _ in range(min(room, 156)))
        site.post(staff, "/admin/words/add/", word=phrases, step="confirm", anywhere="on")
    site.refuses(staff, "/admin/words/add/", word=persian(50), step="confirm")

    blocked = BlockedWord.objects.order_by("pk").last().word
    chat = f"{dealt(player, someone()).get_absolute_url()}chat/"
    site.post(player, chat, text=persian(200).replace("ژ", "ز"))
    site.refuses(player, chat, text=f"{persian(149)} {blocked}")
    site.get(staff, f"/admin/words/?q={persian(100)}")


@meets({"Pairs": ["10 on the desk", "the latest 30 meetings", "the latest 300 results"]})
def most_traded_results(site):
    boss, pairs = someone(is_staff=True, is_superuser=True), [crowd(2) for _ in range(11)]
    finished_matches([*pairs * 3, *[pairs[0]] * 298], origin=Origin.QUICK, rated=True)
    Seat.objects.filter(place=2).update(departure=Seat.Departure.RESIGNED, left_at=timezone.now())
    here = Pair.of(*pairs[0]).get_absolute_url()

    assert len(set(re.findall(r"/admin/pairs/\d+/\d+/", site.get(boss, "/admin/")))) == 10
    assert len(set(re.findall(r"/admin/matches/\d+/", site.get(boss, here)))) == 30
    site.post(boss, here, action=Action.ANNUL_PAIR, reason=persian(500))
    assert RatingEntry.objects.filter(kind=RatingEntry.Kind.ANNULMENT).count() == 300
