from datetime import timedelta

import pytest
import time_machine
from django.core.cache import cache
from django.utils import timezone

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest, set_blocked
from games.chat import services as chat
from games.matches import tables
from games.models import ChatMessage, Match
from games.moderation.models import Action, Case, Report
from games.moderation.services import evidence, reports
from tests.games.moderation.scenes import (
    INSULT,
    browser_of,
    decide,
    moderator,
    quarrel,
    report_message,
    sanctioned,
)
from tests.matches import dealt, people, person, race, waiting

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def says(match, user, text):
    cache.clear()  # Nobody types as fast as a test.
    return chat.say_text(place=match, user=user, text=text)


def test_a_report_keeps_five_lines_on_each_side_and_staff_see_no_more_of_a_private_table():
    rude, hurt = people(2)
    match = dealt(rude, hurt)
    said = [says(match, rude, f"line-{number}-") for number in range(15)]

    case = report_message(hurt, said[7])

    kept = evidence.conversation(list(case.reports.all()))
    assert [line.text for line in kept] == [f"line-{number}-" for number in range(2, 13)]
    assert [line.text for line in kept if line.reported] == ["line-7-"]
    staff = browser_of(moderator())
    assert "line-2-" in staff.get(case.get_absolute_url()).text
    for path in (f"cases/{case.pk}", f"players/{rude.pk}", f"matches/{match.pk}", "log"):
        page = staff.get(f"/admin/{path}/").text
        assert "line-1-" not in page
        assert "line-13-" not in page


@pytest.mark.parametrize(("public", "lines"), [(True, 1), (False, 0)])
def test_a_report_on_conduct_copies_chat_only_from_a_public_table(public, lines):
    rude, hurt = people(2)
    match = dealt(rude, hurt, public=public)
    chat.say_phrase(place=match, user=rude, phrase="your-turn")

    case = reports.report(reporter=hurt, player=rude, kind=Case.Kind.ABUSE, match=match, note="Hm")

    assert len(case.reports.get().conversation) == lines


@pytest.mark.parametrize("at_a_table", [True, False])
def test_a_report_of_abuse_that_copies_no_chat_needs_the_reporters_words(at_a_table):
    rude, hurt = people(2)
    path = f"/report/{rude.pk}/?match={dealt(rude, hurt).code if at_a_table else ''}"
    browser = browser_of(hurt)

    assert "Please write what happened" in browser.post(path, {"kind": "abuse", "note": " "}).text
    assert not Case.objects.exists()
    browser.post(path, {"kind": "abuse", "note": "He mocks me"})
    assert "He mocks me" in browser_of(moderator()).get(Case.objects.get().get_absolute_url()).text


def test_reports_on_one_players_messages_at_one_table_are_one_case():
    rude, one, other = people(3)
    match = dealt(rude, one, other)
    first, second = says(match, rude, "first"), says(match, rude, "second")

    cases = {report_message(*pair) for pair in [(one, first), (one, second), (other, first)]}

    [case] = cases
    assert (case.reports.count(), Case.objects.get().reporters) == (3, 2)
    assert quarrel(rude, one) != case


def test_a_report_after_the_decision_opens_a_new_case():
    player, one = people(2)
    first = reports.report(reporter=one, player=player, kind=Case.Kind.NAME)
    with pytest.raises(reports.AlreadyReported):
        reports.report(reporter=one, player=player, kind=Case.Kind.NAME)
    decide(moderator(), first, Action.DISMISS)

    assert reports.report(reporter=one, player=player, kind=Case.Kind.NAME) != first


@pytest.mark.django_db(transaction=True)
def test_reports_that_arrive_at_once_share_one_case():
    player, *others = people(4)

    race(
        *(
            lambda o=o: reports.report(reporter=o, player=player, kind=Case.Kind.NAME)
            for o in others
        )
    )

    assert (Case.objects.get().reporters, Report.objects.count()) == (3, 3)


def test_evidence_outlives_the_chat_the_table_and_guests_who_never_played():
    rude, hurt = create_guest(name="Turnip"), create_guest(name="Sara")
    match = waiting(rude, hurt)
    case = report_message(hurt, chat.say_phrase(place=match, user=rude, phrase="bye"))
    for guest in (rude, hurt):
        tables.leave(match_id=match.pk, user=guest)

    with time_machine.travel(timezone.now() + timedelta(days=40)):
        user_data.clear_old_rows()

    assert [model.objects.count() for model in (User, Match, ChatMessage)] == [0, 0, 0]
    staff = moderator()
    page = browser_of(staff).get(case.get_absolute_url()).text
    assert all(kept in page for kept in ("Turnip", "Sara", "خداحافظ!"))
    decide(staff, case, Action.DISMISS)
    assert "Turnip" in browser_of(staff).get("/admin/log/").text


def test_the_reporter_learns_that_it_was_handled_and_the_reported_never_learns_who():
    rude, hurt = person("Rude"), person("Whistle")
    case, reporter = quarrel(rude, hurt), browser_of(hurt)
    assert "was handled" not in reporter.get("/inbox/").text

    decide(moderator(), case, Action.MUTE)

    assert "was handled" in reporter.get("/inbox/").text
    assert "Whistle" not in browser_of(rude).get("/inbox/").text
    for path in ("/rules/", "/sanctions/", f"/sanctions/{rude.sanctions.get().pk}/appeal/"):
        page = browser_of(rude).get(path).text
        assert "Not kind" in page
        assert "Whistle" not in page


def test_a_reported_moderator_finds_no_trace_of_the_case():
    reported = moderator()
    case = reports.report(reporter=person("Whistle"), player=reported, kind=Case.Kind.NAME)
    own = browser_of(reported)

    assert own.get(case.get_absolute_url()).status_code == 404
    for path in ("", "cases/", "log/", f"players/{reported.pk}/"):
        assert case.get_absolute_url() not in own.get(f"/admin/{path}").text
        assert case.get_absolute_url() in browser_of(moderator()).get(f"/admin/{path}").text


def test_a_visitor_reports_from_a_profile_and_becomes_a_guest():
    player, browser = person(), browser_of()
    assert browser.get(f"/report/{player.pk}/").status_code == 200
    assert User.objects.count() == 1

    answer = browser.post(f"/report/{player.pk}/", {"kind": "name", "note": " كثيف "})

    report = Report.objects.get()
    assert "Your report is sent" in answer.text
    assert (report.reporter.is_guest, report.note, report.case.subject) == (True, "كثيف", player)


def test_a_refused_report_keeps_its_note():
    player = person()

    page = browser_of(player).post(f"/report/{player.pk}/", {"kind": "name", "note": "my words"})

    assert "You cannot report yourself." in page.text
    assert "my words" in page.text


def test_the_eleventh_report_in_an_hour_has_to_wait():
    browser = browser_of(person())

    answers = [
        browser.post(f"/report/{player.pk}/", {"kind": "abuse", "note": "Rude"}, headers=HTMX)
        for player in people(11)
    ]

    assert [answer.status_code for answer in answers] == [200] * 10 + [429]


def test_reports_that_do_not_fit_the_table_are_refused():
    rude, hurt, outsider, banned = people(4)
    match, guest = dealt(rude, hurt), create_guest(name="Hidden")
    message = says(match, rude, INSULT)
    sanctioned(banned, Action.BAN)
    at = f"?match={match.code}"

    for reporter, path, kind, status in [
        (outsider, f"{rude.pk}/{at}&message={message.pk}", "", 403),
        (hurt, f"{outsider.pk}/{at}&message={message.pk}", "", 404),
        (hurt, f"{rude.pk}/?message={message.pk}", "", 404),
        (hurt, f"{outsider.pk}/{at}", "abuse", 409),
        (hurt, f"{guest.pk}/", "name", 404),
        (hurt, f"{rude.pk}/", "appeal", 400),
        (hurt, f"{rude.pk}/", "message", 400),
        (hurt, f"{rude.pk}/?match=%00", "abuse", 400),
        (hurt, f"{rude.pk}/{at}&message={10**30}", "", 400),
        (hurt, f"{10**30}/", "abuse", 404),
        (banned, f"{rude.pk}/", "abuse", 403),
    ]:
        answer = browser_of(reporter).post(f"/report/{path}", {"kind": kind}, headers=HTMX)
        assert answer.status_code == status, path
    assert not Case.objects.exists()


@pytest.mark.parametrize("blocks_first", [True, False])
def test_an_abuse_report_carries_the_message_that_the_reporters_block_hides(blocks_first):
    rude, hurt, watcher = people(3)
    match = dealt(rude, hurt)
    chat.say_text(place=match, user=rude, text=INSULT)
    for reporter in (hurt, watcher):
        set_blocked(user=reporter, other=rude, blocked=blocks_first)
        reports.report(reporter=reporter, player=rude, kind=Case.Kind.ABUSE, match=match, note="Hi")

    assert (INSULT in str(hurt.reports.get().conversation)) == blocks_first
    assert watcher.reports.get().conversation == []
