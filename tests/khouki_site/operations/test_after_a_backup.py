"""What happened after a backup, and what the real `restore` makes of it.

That work is done on a SQLite draft whatever the site's database, so only some run on PostgreSQL.
"""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts import blocks, services, user_data
from accounts.models import Sanction, Succession, User
from games import ratings
from games.chat import services as chat
from games.friends import friendships, links
from games.friends.models import Friendship, Privacy
from games.matches import clocks, practice
from games.models import ChatMessage, RatingEntry
from games.moderation.models import Action
from games.moderation.services import sanctioning, second_factor
from games.push.models import Subscription
from games.rooms import hosting, membership, set_up
from games.rules.reader import record_from_json
from games.tournaments import moderating, spoken_codes
from khouki_site.operations import backups
from tests import rooms
from tests.friends import befriend, told
from tests.games.moderation.scenes import (
    administrator,
    browser_of,
    decide,
    fresh,
    moderator,
    sanctioned,
    thrown,
)
from tests.games.tournaments import evenings
from tests.matches import PASSWORD, advance, dealt, people, person, play_out, quick, step

pytestmark = pytest.mark.usefixtures("this_site")
A_DAY = 24 * 60 * 60


def user_of(browser):
    return browser.get("/rules/").wsgi_request.user


def new_guest(browser):
    assert browser.post("/play/bot/", {"level": "easy"}).status_code == 302
    return User.objects.get(pk=user_of(browser).pk)


def endings(*matches):
    return [fresh(match).end_reason for match in matches]


def empty_the_database():
    call_command("flush", interactive=False, verbosity=0)


@pytest.mark.sqlite
def test_a_match_plays_on_only_if_it_is_still_at_the_backups_move(restore):
    ann, bob, cy, di = people(4)
    source = play_out(dealt(person(), bots=1))
    waits, moves_on, slow = dealt(*people(2)), dealt(*people(2)), dealt(cy, di, clock=A_DAY)
    rated = quick(ann, bob)
    trial = practice.play_on(user=person(), start=practice.Start.at(source, moves=2, seat=0))
    evening = evenings.started(evenings.opened(*people(2), size=2))
    (table,) = evenings.matches_of(evening)
    advance(table, 1)
    backup = backups.make()

    step(moves_on)
    for match in (slow, rated, trial, table):
        play_out(match)
    user_data.delete_account(user=bob)
    report = restore(backup, "--old-site-stopped")  # The data shows that this is not so.

    assert "Matches that play on: 1. Ended with no result, and their players told: 5." in report
    assert endings(moves_on, slow, rated, trial, table) == ["restored"] * 5
    assert play_out(waits).end_reason == "won"
    assert not RatingEntry.objects.exists()
    assert set(evenings.points_of(evenings.settle(evening)).values()) == {1}
    assert told(ann) == told(cy) == told(di) == ["ended_by_restore"]
    browser = browser_of(ann)
    assert "ended with no result" in browser.get("/inbox/").text
    assert "restored from a backup" in browser.get(rated.get_absolute_url()).text
    record = record_from_json(json.loads(browser.get(f"/m/{rated.code}/record.json").text))
    assert (record.ended.reason, record.ended.places) == ("abandoned", None)


@pytest.mark.sqlite
def test_with_no_data_to_compare_matches_end_unless_the_operator_vouches(restore):
    staff, player = browser_of(moderator()), browser_of(ann := person())
    match, backup = dealt(ann, person()), backups.make()
    empty_the_database()

    report = restore(backup)
    assert "nothing is known of deletions, sanctions, demotions and new passwords" in report
    assert endings(match) == ["restored"]
    assert staff.get("/admin/").status_code == 302
    assert user_of(player) == ann

    restore(backup, "--old-site-stopped")  # The site has not run in between.
    assert fresh(match).is_playing


def test_deletions_sanctions_demotions_and_passwords_are_applied_again(restore):
    boss, removed = administrator(), moderator()
    gone, rude, robbed, forgiven, misnamed = person("Gone"), *people(3), person("Turnip")
    guest = services.create_guest()
    mute = sanctioned(forgiven, by=boss)
    browsers = {user: browser_of(user) for user in (boss, removed, gone, rude, robbed, forgiven)}
    backup = backups.make()

    decide(boss, removed, Action.RELIEVE)
    sanctioned(gone, Action.BAN, by=boss)
    user_data.delete_account(user=gone)
    ban = sanctioned(rude, Action.BAN, by=boss, reason="Spam")
    services.change_password(user=robbed, password="a-new-mud-pie-1")
    sanctioning.lift(sanction=mute)
    sanctioned(misnamed, Action.RENAME, by=boss)
    sanctioning.choose_new_name(user=fresh(misnamed), name="Radish")
    services.register(name="Newly", password=PASSWORD, guest=guest)
    report = restore(backup)

    assert "sanctions (4), deleted accounts (1), names (2), demotions (1), passwords (2)" in report
    assert "Not known" not in report
    assert [browsers[staff].get("/admin/").status_code for staff in (boss, removed)] == [302, 302]
    assert (fresh(boss).is_superuser, fresh(removed).is_staff) == (True, False)
    assert fresh(gone).is_deleted
    assert user_data.is_name_held("Gone")
    refusal = browsers[rude].post("/play/bot/", {"level": "easy"})
    assert (refusal.status_code, "Spam" in refusal.text) == (403, True)
    again = rude.sanctions.get()
    assert (again.issued_by, again.expires_at, again.reference) == (
        boss,
        ban.expires_at,
        ban.reference,
    )
    assert fresh(robbed).check_password("a-new-mud-pie-1")
    assert not user_of(browsers[robbed]).is_authenticated
    assert user_of(browsers[forgiven]) == forgiven
    assert not Sanction.objects.in_force().filter(user__in=[forgiven, misnamed]).exists()
    assert (fresh(misnamed).name, fresh(guest).name) == ("Radish", "Newly")
    assert fresh(guest).check_password(PASSWORD)


@pytest.mark.sqlite
def test_nothing_else_that_was_withdrawn_comes_back(restore):
    ann, bob, cy, lost_phone, careful = *people(3), moderator(), moderator()
    old_code = services.issue_recovery_code(user=ann)
    TOTPDevice.objects.create(user=lost_phone, name="app")
    library, home, stolen = browser_of(ann), browser_of(ann), browser_of(bob)
    unlucky = browser_of(guest := services.create_guest())
    for user in (ann, cy):
        Subscription.objects.create(user=user, token=user.username)
    friend, stranger = befriend(ann), person()
    old_link = links.path_of(Privacy.of(ann))
    message = chat.say_text(place=dealt(cy, stranger), user=stranger, text="turnip")
    result, evening = thrown(*people(2)), evenings.opened(name="Turnip cup")
    backup = backups.make()

    new_code = services.issue_recovery_code(user=ann)
    second_factor.turn_off(user=lost_phone)
    device = TOTPDevice.objects.create(user=careful, name="app")
    library.post("/accounts/logout/")
    services.sign_out_everywhere(user=bob)
    Session.objects.filter(pk=unlucky.session.session_key).delete()  # Lost, not ended.
    ann.push_subscriptions.all().delete()
    services.set_blocked(user=cy, other=stranger, blocked=True)
    friendships.end(user=ann, other=friend)
    friendships.renew_link(user=ann)
    services.set_preferences(user=ann, chat=User.Chat.OFF)
    chat.hide(messages=ChatMessage.objects.all())
    ratings.annul(match=result)
    moderating.rename(tournament_id=evening.pk, name="Radish cup")
    moderating.end(tournament_id=evening.pk)
    restore(backup)

    codes = [services.recovery_code_matches(user=fresh(ann), code=c) for c in (old_code, new_code)]
    assert codes == [False, True]
    assert list(TOTPDevice.objects.values_list("user", "key")) == [(careful.pk, device.key)]
    assert [user_of(one).pk for one in (library, home, stolen, unlucky)] == [
        None,
        ann.pk,
        None,
        guest.pk,
    ]
    assert Subscription.objects.get().user == cy
    assert not blocks.may_meet(stranger, [cy.pk])
    assert not Friendship.objects.exists()
    assert links.owner_of(old_link.split("/")[-2]) is None
    assert fresh(ann).chat == User.Chat.OFF
    assert fresh(message).hidden
    assert fresh(result).is_annulled
    assert (fresh(evening).name, fresh(evening).is_finished) == ("Radish cup", True)


@pytest.mark.sqlite
def test_older_data_is_not_put_over_a_later_backup(restore):
    ann, promoted = people(2)
    clocks.beat_pulse()
    monday = backups.make()
    code = services.issue_recovery_code(user=ann)
    User.objects.filter(pk=promoted.pk).update(is_staff=True)
    clocks.beat_pulse()
    tuesday = backups.make()
    empty_the_database()

    restore(monday)
    restore(tuesday)
    assert services.recovery_code_matches(user=fresh(ann), code=code)
    assert fresh(promoted).is_staff


@pytest.mark.sqlite
def test_what_one_restore_applied_again_survives_the_next(restore):
    ann = person()
    clocks.beat_pulse()
    monday = backups.make()
    clocks.beat_pulse()
    newcomer, tuesday = person(), backups.make()
    services.change_password(user=ann, password="a-new-mud-pie-1")
    clocks.beat_pulse()

    restore(monday)
    assert "who are as they were: 1." in restore(tuesday)
    assert fresh(ann).check_password("a-new-mud-pie-1")
    assert fresh(newcomer).check_password(PASSWORD)


@pytest.mark.sqlite
def test_what_cannot_be_read_is_named_and_the_rest_is_applied(restore):
    ann = person()
    with time_machine.travel(timezone.now() + timedelta(days=200)):  # A wrong clock is no proof.
        clocks.beat_pulse()
        backup = backups.make()
    clocks.beat_pulse()
    user_data.delete_account(user=ann)
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE accounts_block RENAME TO accounts_wall")

    assert "Not known, because it could not be read there: blocks." in restore(backup)
    assert fresh(ann).is_deleted


@pytest.mark.sqlite
def test_no_cookie_or_link_comes_to_mean_the_stranger_who_gets_its_id(restore):
    boss = administrator()
    sanctioned(person(), by=boss)  # So that both databases go on from the same ids.
    backup = backups.make()
    first = browser_of()
    lost = new_guest(first)
    link, mute = links.path_of(Privacy.of(lost)), sanctioned(lost, by=boss)
    user_of(first)
    assert {"recent_users", "sanctions"} <= first.cookies.keys()
    restore(backup)

    stranger = new_guest(browser_of())
    ban = sanctioned(stranger, Action.BAN, by=boss)
    assert (stranger.pk, ban.pk) == (lost.pk, mute.pk)

    assert not new_guest(first).sanctions.exists()
    assert not Succession.objects.exists()
    assert links.owner_of(link.split("/")[-2]) is None


def test_a_restore_that_fails_half_way_leaves_the_site_as_it_was(restore, settings, tmp_path):
    person()
    backup, newcomer = backups.make(), person()
    with zipfile.ZipFile(backup) as archive:
        database = archive.extract(backups.DATABASE, tmp_path)
    spoil(database)
    with zipfile.ZipFile(backup, "w") as archive:
        archive.write(database, backups.DATABASE)
        archive.writestr("secret_key", "another key")

    assert "Cannot restore" in restore(backup, fails=True)
    assert fresh(newcomer)
    assert (settings.DATA_DIR / "secret_key").read_text() == settings.SECRET_KEY
    assert not list(settings.DATA_DIR.glob(f"{backups.TEMP_PREFIX}*"))


def spoil(database):
    """On SQLite a migration then fails. PostgreSQL refuses a row, after dropping its tables."""
    with closing(sqlite3.connect(database)) as opened, opened:
        if connection.vendor == "sqlite":
            opened.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
        else:
            opened.execute("UPDATE accounts_user SET language = 'too long'")


def test_what_was_shut_renamed_or_erased_in_rooms_stays_so(restore):
    host, removed, late, leaver, gone, rude, stays = people(7)
    room = rooms.gathered(host, removed, leaver, gone, rude, stays)
    for user, name in ((gone, "Kian"), (rude, "Turnip")):
        set_up.add_companion(room_id=room.pk, user=user, name=name)
    rooms.grow_older(room, minutes=1)
    rooms.go(room, stays, leaver)
    match, digits = rooms.played(room, host), spoken_codes.code_of(room).digits
    closed, of_the_gone = rooms.gathered(rude), rooms.gathered(gone, stays)
    hosting.rename(room_id=closed.pk, user=rude, name="Losers only")
    hosting.rename(room_id=of_the_gone.pk, user=gone, name="The Smiths")
    backup = backups.make()

    membership.enter(room_id=room.pk, user=late)
    for user in (removed, late):
        hosting.remove(room_id=room.pk, user=host, member_id=rooms.member(room, user).pk)
    membership.leave(room_id=room.pk, user=leaver)
    renewed = hosting.renew_link(room_id=room.pk, user=host, code_seen=room.code)
    hosting.set_locked(room_id=room.pk, user=host, locked=True)
    decide(moderator(), closed, Action.CLOSE_ROOM, repairs=[Action.RENAME_ROOM])
    sanctioned(rude, Action.RENAME)
    sanctioning.choose_new_name(user=fresh(rude), name="Radish")
    user_data.delete_account(user=gone)
    report = restore(backup)

    assert "removals from rooms (2)" in report
    assert (fresh(room).code, fresh(room).locked) == (renewed.code, True)
    assert (fresh(room).match, fresh(match).room) == (match, room)
    assert browser_of(stays).get(room.get_absolute_url()).url == renewed.get_absolute_url()
    assert browser_of(leaver).get(room.get_absolute_url()).status_code == 404
    assert browser_of().post("/join/", {"code": digits}).status_code == 200
    assert [membership.was_removed(room, user) for user in (removed, late)] == [True, True]
    assert [member.user for member in rooms.roster(room).members] == [host, rude, stays]
    assert not room.members.exclude(given_name="").exists()
    assert fresh(closed).closed_at
    assert (fresh(closed).name, fresh(of_the_gone).name) == ("", "")
    assert fresh(of_the_gone).owner == stays
