import pytest

from accounts.models import Sanction
from games.inbox.models import Notification
from games.models import Match
from games.moderation.models import Action, AuditEntry, Case
from games.tournaments import organising
from khouki_site.common.refusals import Refused
from tests.games.moderation.scenes import moderator
from tests.games.tournaments.evenings import fresh, opened, organise, scheduled, started
from tests.matches import as_user, people, person

pytestmark = pytest.mark.django_db


def reported(tournament, *reporters):
    for reporter in reporters or [person()]:
        answer = as_user(reporter).post(f"/t/{tournament.code}/report/", {"note": "Rude"})
        assert answer.status_code < 400
    return Case.objects.get()


def act(staff, path, action, **fields):
    return as_user(staff).post(path, {"action": action, "reason": "Why", **fields})


def panel_page_of(tournament):
    return f"/admin/tournaments/{tournament.pk}/"


def test_reports_of_a_name_make_one_case_that_a_warning_and_a_plain_name_settle():
    tournament, reporter = opened(name="Losers only"), person()
    case = reported(tournament, reporter, reporter, None)
    assert (case.subject, case.reporters) == (tournament.organiser, 2)
    assert "Losers only" in as_user(moderator()).get(case.get_absolute_url()).text

    act(moderator(), case.get_absolute_url(), "warn", repairs=["retitle"])

    assert "Losers only" not in as_user(None).get(tournament.get_absolute_url()).text
    assert Sanction.objects.get().user == tournament.organiser
    assert AuditEntry.objects.get(action=Action.RETITLE).tournament_name == "Losers only"
    assert Notification.objects.filter(user=reporter).exists()


def test_a_public_one_has_no_organiser_to_answer_for_it():
    case = reported(tournament := scheduled())
    page = as_user(moderator()).get(case.get_absolute_url()).text
    assert 'data-offer="warn"' not in page

    act(moderator(), case.get_absolute_url(), "retitle", name="Saturday")

    assert fresh(tournament).name == "Saturday"


def test_ending_one_stops_its_matches_for_good():
    tournament = started(opened(*people(4), size=2))

    act(moderator(), panel_page_of(tournament), "call_off")

    assert fresh(tournament).is_finished
    assert not Match.objects.playing().exists()
    with pytest.raises(Refused):
        organise(organising.add_round, tournament)


def test_a_moderator_cannot_end_one_that_they_play_in_or_organise():
    staff = moderator()
    for tournament in (started(opened(staff, person())), opened(organiser=staff)):
        assert act(staff, panel_page_of(tournament), "call_off").status_code == 403


def test_the_list_finds_one_by_its_name_organiser_or_link():
    tournament, browser = opened(name="كلاس پنجم", organiser=person("sara")), as_user(moderator())
    other = opened()

    for words in ("کلاس", "sara", f"https://example.org/t/{tournament.code}/", tournament.code):
        page = browser.get("/admin/tournaments/", {"q": words}).text
        assert panel_page_of(tournament) in page, words
        assert panel_page_of(other) not in page, words
