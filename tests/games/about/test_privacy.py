"""The privacy page against the code that it speaks of."""

import gc
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest
from games.about import cookies, retention
from games.chat import services as chat
from games.models import ChatMessage, Member, Room
from games.moderation.models import Action, Case
from games.moderation.services import reports
from khouki_site.common.limits import RateLimit
from tests.games.moderation.scenes import browser_of, sanctioned
from tests.matches import PASSWORD, dealt, person
from tests.rooms import gathered, played
from tests.servers import ROOT

pytestmark = pytest.mark.django_db


def sources(pattern, *folders):
    return [file.read_text() for folder in folders for file in (ROOT / folder).rglob(pattern)]


def lifetimes():
    return {name: group.lifetime for group in cookies.in_use() for name in group.names}


def days_stated(subject):
    page = browser_of().get("/privacy/").text
    return int(re.search(rf"<dt>{subject}[^<]*</dt><dd>[^<\d]*(\d+)", page)[1])


def test_it_tells_of_every_feature_that_keeps_rows_about_a_user(settings):
    told = {name for kept in retention.what_is_kept() for name in kept.covers}
    assert told == {path.rpartition(".")[2] for path in settings.USER_DATA}


def test_chat_and_idle_guests_go_when_it_says(settings, time_machine):
    settings.CHAT_DAYS, began, sara = 11, timezone.now(), person()
    chat.say_text(place=dealt(sara, person()), user=sara, text="hello")
    idle = User.objects.filter(pk=create_guest().pk)

    for subject, rows in (("Your name", idle), ("Your chat", ChatMessage.objects.all())):
        for hours, is_kept in ((-1, True), (1, False)):
            time_machine.move_to(began + timedelta(days=days_stated(subject), hours=hours))
            user_data.clear_old_rows()
            assert rows.exists() == is_kept, subject


def test_an_unused_room_goes_when_it_says_and_leaves_its_replays(time_machine):
    room = gathered(sara := person(), person())
    match, began = played(room, sara), timezone.now()
    reports.report(reporter=person(), player=sara, kind=Case.Kind.STALLING, match=match)

    for hours, is_kept in ((-1, True), (1, False)):
        time_machine.move_to(began + timedelta(days=days_stated("Your rooms"), hours=hours))
        user_data.clear_old_rows()
        assert Room.objects.exists() == Member.objects.exists() == is_kept

    for page in ("", "replay/", "record.json"):
        assert browser_of(sara).get(match.get_absolute_url() + page).status_code == 200


def test_backups_and_notifications_follow_the_settings(settings):
    settings.BACKUP_DAYS = 21
    assert days_stated("Backups") == 21
    assert "turn notifications on" in browser_of().get("/privacy/").text

    settings.BACKUP_DAYS, settings.PUSH_SERVICES = 0, []
    page = browser_of().get("/privacy/").text
    assert "Whoever runs the site decides." in page
    assert "turn notifications on" not in page


def test_no_count_by_address_lasts_over_a_day(client):
    client.get("/")  # Loads every view, and so every limit.
    gc.unfreeze()  # get_objects() leaves frozen objects out.
    windows = [thing.seconds for thing in gc.get_objects() if type(thing) is RateLimit]
    gc.freeze()
    assert max(windows) <= timedelta(days=1).total_seconds()


def test_every_cookie_in_the_source_is_listed():
    code = "".join(sources("*.py", "accounts", "games", "khouki_site"))
    set_as = set(re.findall(r"set_(?:signed_)?cookie\(\s*([^,]+),", code))
    # The others are the session's and the preferences', which the next test meets.
    assert {name for name in set_as if not name.endswith("COOKIE")} == {
        "name",
        "response",
        "response: HttpResponse",
        "settings.SESSION_COOKIE_NAME",
    }
    assert set(re.findall(r'COOKIE = "(\w+)"', code)) <= set(lifetimes())

    scripts = "".join(sources("*.js", "static/js"))
    [seconds] = re.findall(r"document\.cookie = .*max-age=(\d+)", scripts)
    by_scripts = re.findall(r'setCookie\("(\w+)"', scripts)
    assert scripts.count("document.cookie =") == 1
    assert len(by_scripts) == scripts.count("setCookie(") - 1 > 0  # One is its definition.
    for name in by_scripts:
        assert lifetimes()[name].total_seconds() == int(seconds)


def test_it_tells_of_all_lasting_storage_in_a_page():
    scripts = sources("*.js", "static/js")
    [storage] = [script for script in scripts if re.search("localStorage|indexedDB", script)]
    keys = re.findall(r"\bremember\(([^,]+),", "".join(scripts).replace(storage, ""))
    told = {
        "key": "which new cards it has explained",
        "OFFLINE_MATCH": "your last match there",
        '"offline-language"': "its settings",
        '"offline-sound"': "its settings",
        "`offline-${name}`": "its settings",
        '"visited"': "been here before",
        '"offered-install"': "offered the home screen",
    }
    assert set(keys) == set(told)
    page = browser_of().get("/privacy/").text
    assert [words for words in told.values() if words not in page] == []


def test_the_cookies_of_a_busy_visit_are_listed_with_their_lifetimes(client):
    player = person()
    client.get("/")
    client.post("/play/bot/", {"level": "easy"})
    client.post("/accounts/login/", {"username": player.username, "password": PASSWORD})
    client.post("/accounts/switch/", {"language": "en", "theme": "dark", "text_size": "large"})
    mute = sanctioned(player, Action.MUTE)
    client.post(f"/sanctions/{mute.pk}/appeal/", {"words": "Sorry"})

    seconds = {name: cookie["max-age"] or None for name, cookie in client.cookies.items()}
    listed = {name: time and time.total_seconds() for name, time in lifetimes().items()}
    assert seconds == {name: listed[name] for name in listed.keys() - {"push", "sound", "zone"}}
    page = client.get("/privacy/").text
    assert set(re.findall(r">(\w+)</code>", page)) == set(listed)
