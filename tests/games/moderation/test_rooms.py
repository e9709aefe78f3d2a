"""Reports from rooms, and what moderators can do about a room."""

import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import services as accounts
from accounts import user_data
from games.chat import services as chat
from games.inbox.models import Notification
from games.models import Room
from games.moderation.models import Action, AuditEntry, Case, Report
from games.moderation.services import hand_overs, reports
from games.rooms import calls, hosting, membership, set_up
from tests.games.moderation.scenes import administrator, browser_of, decide, moderator, sanctioned
from tests.matches import dealt, people, person
from tests.rooms import deal, fresh, gathered, go, guest, member, named, played, roster
from tests.routes import every_path

pytestmark = pytest.mark.django_db

RUDE = "Losers only"  # What `named` calls a room.


def say(room, user, text):
    return chat.say_text(place=room, user=user, text=text)


def report_buttons(user, room):
    page = browser_of(user).get(room.get_absolute_url()).text
    return [html.unescape(found) for found in re.findall(r'hx-post="(/report/[^"]+)"', page)]


def tap(user, address, **fields):
    return browser_of(user).post(address, fields, headers={"HX-Request": "true"})


def evidence():
    return [line["text"] for line in Report.objects.get().conversation]


def act(staff, room, action, **fields):
    fields = {"action": action, "reason": "Why", **fields}
    return browser_of(staff).post(f"/admin/rooms/{room.pk}/", fields)


def found_by(staff, text):
    return list(browser_of(staff).get("/admin/rooms/", {"q": text}).context["cl"].result_list)


@pytest.mark.parametrize("during_a_game", [False, True])
def test_a_reported_message_brings_only_what_the_reporter_could_read(during_a_game):
    rude, hurt = people(2)
    room, elsewhere = gathered(rude), gathered(rude, hurt)
    say(room, rude, "before she came")
    membership.enter(room_id=room.pk, user=hurt)
    say(elsewhere, rude, "in another room")
    insult = say(room, rude, "turnip")
    say(room, hurt, "stop it")
    if during_a_game:
        deal(room, rude)

    [address] = [one for one in report_buttons(hurt, room) if f"message={insult.pk}" in one]
    assert f'id="report-{rude.pk}-{insult.pk}"' in tap(hurt, address).text

    assert evidence()[1:] == ["turnip", "stop it"]  # After the line that announced her.
    assert (Case.objects.get().room, Case.objects.get().subject) == (room, rude)


def test_nobody_can_report_a_message_that_they_could_not_read():
    rude, late, outsider = people(3)
    room, other = gathered(rude), gathered(late, outsider)
    secret = say(room, rude, "before she came")
    membership.enter(room_id=room.pk, user=late)
    places = ["", f"room={room.reference}", f"room={other.reference}"]
    places += [f"match={deal(room, rude).code}", f"{places[1]}&match={dealt(rude, late).code}"]

    for user in (late, outsider, None):
        for place in places:
            answer = tap(user, f"/report/{rude.pk}/?{place}&message={secret.pk}")
            assert answer.status_code in (403, 404), (user, place)
    assert not Case.objects.exists()


def test_hiding_takes_a_message_off_open_pages_and_lifting_brings_it_back():
    room = gathered(rude := person(), hurt := person())
    insult = say(room, rude, "turnip")
    tap(hurt, address := f"/report/{rude.pk}/?room={room.reference}&message={insult.pk}")
    version = fresh(room).chat_version

    decide(moderator(), Case.objects.get(), Action.MUTE, repairs=[Action.HIDE])

    assert fresh(room).chat_version > version
    assert "turnip" not in browser_of(hurt).get(f"/r/{room.code}/chat/").text
    assert tap(rude, f"/r/{room.code}/chat/", text="again").status_code == 403
    assert "reported this already" in tap(hurt, address).text
    decide(moderator(), rude.sanctions.get(), Action.LIFT)
    assert "turnip" in browser_of(hurt).get(f"/r/{room.code}/chat/").text


@pytest.mark.parametrize("status", ["inside", "removed", "left"])
def test_a_member_reports_a_guest_whom_outsiders_cannot(status):
    room = gathered(host := person(), rude := guest("Turnip"))
    if status == "left":
        membership.leave(room_id=room.pk, user=rude)
    elif status == "removed":
        hosting.remove(room_id=room.pk, user=host, member_id=member(room, rude).pk)
    [address] = set(report_buttons(host, room))

    assert tap(person(), address, kind="name").status_code == 404
    assert tap(host, address, kind="abuse").status_code == 400
    assert f'id="report-{rude.pk}-room"' in tap(host, address, kind="abuse", note="Rude").text
    tap(host, address, kind="name")

    cases = Case.objects.filter(subject=rude, room=room)
    assert sorted(cases.values_list("kind", flat=True)) == ["abuse", "name"]
    assert [report.conversation for report in Report.objects.all()] == [[], []]


def test_abuse_from_the_tables_menu_brings_a_blocked_players_last_message():
    room = gathered(host := person(), rude := person())
    match = deal(room, host)
    say(room, rude, "turnip")
    accounts.set_blocked(user=host, other=rude, blocked=True)
    address = f"/report/{rude.pk}/?match={match.code}"
    assert address in report_buttons(host, room)

    assert tap(host, address, kind="abuse", note="Look").status_code == 200

    assert evidence()[-1] == "turnip"
    assert (Case.objects.get().room, Case.objects.get().match) == (room, match)


def test_a_spectators_report_reveals_none_of_the_rooms_chat():
    room = gathered(host := person(), rude := person())
    match, spectator = deal(room, host), person()
    say(room, rude, "private")
    accounts.set_blocked(user=spectator, other=rude, blocked=True)

    tap(spectator, f"/report/{rude.pk}/?match={match.code}", kind="abuse", note="Look")

    assert evidence() == []


@pytest.mark.parametrize("during_a_game", [False, True])
def test_whoever_sees_a_rooms_name_can_report_it(during_a_game):
    room = named(host := person(), relative := person())
    if during_a_game:
        deal(room, host)
    address = f"/r/{room.code}/report/"
    assert address not in browser_of(host).get(room.get_absolute_url()).text

    for reporter in (relative, None):
        assert address in browser_of(reporter).get(room.get_absolute_url()).text
        assert "Your report is sent" in browser_of(reporter).post(address).text

    case = Case.objects.get()
    assert (case.subject, case.reporters, case.room_name) == (host, 2, RUDE)


def test_the_report_page_shows_neither_name_nor_link_to_someone_who_is_kept_out():
    room = named(host := person())
    renewed = hosting.renew_link(room_id=room.pk, user=host, code_seen=room.code)
    hosting.set_locked(room_id=room.pk, user=host, locked=True)

    former, locked = (browser_of().get(f"/r/{one.code}/report/") for one in (room, renewed))

    assert (former.status_code, locked.status_code) == (404, 403)
    assert RUDE not in former.text + locked.text
    assert renewed.code not in former.text


def test_a_warning_and_a_plain_name_settle_a_reported_name():
    room = named(host := person("Sara"))
    case = reports.report_room(reporter=person(), room=room)

    decide(moderator(), case, Action.WARN, repairs=[Action.RENAME_ROOM])

    assert (fresh(room).name, host.sanctions.count()) == ("", 1)
    assert AuditEntry.objects.get(action=Action.RENAME_ROOM).room_name == RUDE
    assert "no longer has a name" in browser_of().post(f"/r/{room.code}/report/").text


def test_a_case_keeps_the_reported_name_and_spares_the_next():
    room = named(host := person())
    case = reports.report_room(reporter=(reporter := person()), room=room)
    hosting.rename(room_id=room.pk, user=host, name="Fridays")

    page = browser_of(moderator()).get(case.get_absolute_url()).text

    assert RUDE in page
    assert 'data-offer="warn"' in page
    assert "rename_room" not in page
    assert reports.report_room(reporter=reporter, room=fresh(room)) != case


def test_a_moderators_name_has_the_limits_of_any_and_accuses_nobody():
    room, staff = named(person()), moderator()
    for name in ("x" * 31, "Call 09121234567"):
        assert act(staff, room, "rename_room", name=name).status_code == 400

    act(staff, room, "rename_room", name="Fridays")
    case = reports.report_room(reporter=person(), room=fresh(room))
    decide(staff, case, Action.DISMISS)
    user_data.clear_old_rows()

    assert (fresh(room).name, case.subject) == ("Fridays", None)
    assert Case.objects.get().room_name == "Fridays"


def test_a_moderators_name_holds_for_a_month_and_whoever_gave_the_last_is_told(time_machine):
    room = named(host := person())
    act(moderator(), room, "rename_room")

    assert host.inbox.get().kind_name == "room_name_removed"
    assert "it stays until" in tap(host, f"/r/{room.code}/name/", title=RUDE).text
    time_machine.move_to(timezone.now() + timedelta(days=31))
    hosting.rename(room_id=room.pk, user=host, name="Fridays")
    assert fresh(room).name == "Fridays"


def test_a_deleted_account_takes_the_name_that_it_typed_out_of_the_records():
    room = named(host := person(), person())
    case = reports.report_room(reporter=person(), room=room)
    act(staff := moderator(), room, "close_room")

    user_data.delete_account(user=host)
    assert Case.objects.get().room_name == RUDE  # Until it is decided.
    decide(staff, case, Action.DISMISS)

    kept = [list(model.objects.values()) for model in (Case, AuditEntry, Room)]
    assert "losers" not in str(kept).lower()


def test_a_room_is_found_by_name_member_link_code_or_match():
    room, staff = named(host := person("Sara"), guest("کیان"), name="جمعه‌های ما"), moderator()
    named(person("Other"), name="Saturdays")
    match = deal(room, host)
    renewed = hosting.renew_link(room_id=room.pk, user=host, code_seen=room.code)
    links = [f"https://khouki.example{one.get_absolute_url()}" for one in (room, renewed, match)]

    for text in ("جمعه هاي", "sara", "كيان", renewed.code.upper(), room.members_url, *links):
        assert found_by(staff, text) == [room], text
    for text in (renewed.code[:6], "؟", "/rooms/7/", f"/rooms/{'9' * 30}/"):
        assert found_by(staff, text) == [], text


def test_the_panel_never_shows_a_code_or_lets_staff_in():
    room, boss = named(host := person(), hurt := person()), administrator()
    match = deal(room, host)
    tap(hurt, f"/report/{host.pk}/?room={room.reference}&message={say(room, host, 'turnip').pk}")
    reports.report_room(reporter=hurt, room=room)
    act(boss, room, "rename_room")
    browser, rows = browser_of(boss), (room, match, host, *Case.objects.all())
    paths = {path for row in rows for path in every_path(skip=(), pk=row.pk, code=match.code)}

    for path in {room.members_url, *(one for one in paths if one.startswith(("/admin/", "/m/")))}:
        answer = browser.get(path)
        assert room.code.encode() not in answer.getvalue() + answer.serialize_headers(), path
    assert browser.get("/admin/rooms/", {"code__startswith": room.code[0]}).status_code == 400
    assert room.code not in str([list(model.objects.values()) for model in (Case, AuditEntry)])


def test_closing_shuts_everyone_out_until_it_is_undone():
    room, staff = named(host := person(), relative := person()), moderator()
    played(room, host)
    go(room, relative)
    calls.call_the_others(room_id=room.pk, user=host)
    assert Notification.objects.filter(kind_name="room_call").exists()

    act(staff, room, "close_room")

    for user in (host, None):
        assert "has closed this room" in browser_of(user).get(room.get_absolute_url()).text
    assert tap(host, f"/r/{room.code}/chat/", text="hello").status_code == 403
    assert not Notification.objects.filter(kind_name="room_call").exists()
    assert relative.inbox.get().kind_name == "room_closed"
    assert act(staff, room, "close_room", reason="Again").status_code == 409

    act(staff, room, "reopen_room")

    assert browser_of(relative).get(room.get_absolute_url()).status_code == 200
    assert member(room, relative).games == 1
    assert not relative.inbox.exists()
    logged = AuditEntry.objects.filter(room=room, actor=staff).order_by("pk")
    assert [entry.action for entry in logged] == ["close_room", "reopen_room"]


def test_staff_do_not_judge_their_own_room_or_one_that_was_passed_up():
    room = named(person(), insider := moderator())
    case, colleague = reports.report_room(reporter=person(), room=room), moderator()
    boss = administrator()

    assert act(insider, room, "close_room").status_code == 403
    assert 'id="stand-back"' in browser_of(insider).get(case.get_absolute_url()).text
    hand_overs.pass_up(staff=colleague, case=case, text="Unsure")
    assert act(colleague, room, "close_room").status_code == 403
    assert act(colleague, gathered(person()), "close_room").status_code == 302
    assert act(boss, room, "close_room").status_code == 302


def test_a_forced_rename_erases_the_names_typed_for_companions():
    room = gathered(rude := person(), other := person())
    set_up.add_companion(room_id=room.pk, user=rude, name="Turnip")
    set_up.add_companion(room_id=room.pk, user=other, name="Kian")
    played(room, rude)
    set_up.add_companion(room_id=room.pk, user=rude, name="Turnip too")

    sanctioned(rude, Action.RENAME)

    assert [one.given_name for one in roster(room).members if not one.user] == ["Kian"]
    for page in ("", "games/"):
        assert "Turnip" not in browser_of(other).get(room.get_absolute_url() + page).text
