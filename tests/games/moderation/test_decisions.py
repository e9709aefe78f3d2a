from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Sanction
from games.chat import services as chat
from games.matches import leaving
from games.models import ChatMessage, Match, Rating, RatingEntry
from games.moderation.models import Action, AuditEntry, Case
from games.moderation.services import decisions, reports, rights
from khouki_site.common.refusals import NotAllowed, Refused
from tests.games.moderation.scenes import (
    administrator,
    appealed,
    browser_of,
    decide,
    fresh,
    moderator,
    quarrel,
    sanctioned,
)
from tests.matches import dealt, people, person, quick, race

pytestmark = pytest.mark.django_db


def logged():
    return list(AuditEntry.objects.order_by("pk").values_list("action", flat=True))


@pytest.mark.django_db(transaction=True)
def test_of_two_moderators_who_decide_at_once_one_gets_through():
    case, one, other = quarrel(), moderator(), moderator()

    results = race(lambda: decide(one, case, Action.MUTE), lambda: decide(other, case, Action.WARN))

    assert sorted(map(type, results), key=str) == [type(None), decisions.AlreadyDecided]
    assert Sanction.objects.get().issued_by == fresh(case).decided_by


def test_the_slower_moderator_is_shown_the_decision():
    case = quarrel()
    decide(moderator("Quick"), case, Action.DISMISS)

    page = browser_of(moderator()).post(case.get_absolute_url(), {"action": "warn", "reason": "x"})

    assert page.status_code == 409
    assert "decided already" in page.text
    assert "Quick" in page.text
    assert not Sanction.objects.exists()


def test_a_decision_that_fails_halfway_leaves_no_trace():
    case = quarrel()

    with pytest.raises(Refused):
        decide(moderator(), case, Action.MUTE, repairs=[Action.HIDE, Action.ANNUL])

    assert (fresh(case).decided_at, ChatMessage.objects.get().hidden) == (None, False)
    assert logged() == [Action.REPORT]


@pytest.mark.parametrize(
    "posted",
    [
        {"action": "mute", "reason": "\u200c\u200f", "length": "day"},
        {"action": "mute", "reason": "x" * 501, "length": "day"},
        {"action": "mute", "reason": "why"},
        {"action": "mute", "reason": "why", "length": "century"},
        {"action": "warn", "reason": "why", "repairs": "ban"},
        {"action": "explode", "reason": "why"},
        {},
    ],
)
def test_a_malformed_decision_changes_nothing(posted):
    case = quarrel()

    page = browser_of(moderator()).post(case.get_absolute_url(), posted)

    assert (page.status_code, fresh(case).decided_at) == (400, None)
    assert 'role="alert"' in page.text


def test_a_refused_decision_comes_back_as_it_was_typed():
    posted = {"action": "ban", "reason": "My long explanation"}

    page = browser_of(moderator()).post(quarrel().get_absolute_url(), posted).text

    assert 'data-offer="ban" open' in page
    assert "My long explanation" in page


@pytest.mark.parametrize(
    ("action", "left"), [(Action.HIDE, ["old", "other"]), (Action.HIDE_RECENT, ["old"])]
)
def test_hiding_takes_the_reported_messages_or_all_of_the_last_day(action, left):
    case = quarrel()
    for text in ("old", "other"):
        chat.say_text(place=case.match, user=case.subject, text=text)
    ChatMessage.objects.filter(text="old").update(at=timezone.now() - timedelta(days=2))

    decide(moderator(), case, action)

    assert [line.text for line in chat.readable(place=case.match, user=case.subject)] == left


def test_a_ban_along_with_ending_the_match_leaves_it_without_a_winner():
    case = quarrel()

    decide(moderator(), case, Action.BAN, repairs=[Action.END_MATCH])

    assert fresh(case.match).end_reason == Match.EndReason.MODERATOR
    assert logged() == [Action.REPORT, Action.END_MATCH, Action.BAN]


def test_annulling_adds_a_correcting_entry_once():
    thrower, friend = people(2)
    match, staff = quick(thrower, friend), moderator()
    leaving.resign(match_id=match.pk, user=thrower)
    assert Rating.objects.get(user=friend).points > 1500

    decide(staff, match, Action.ANNUL)

    assert set(Rating.objects.values_list("points", flat=True)) == {1500}
    with pytest.raises(Refused):
        decide(staff, match, Action.ANNUL)
    assert RatingEntry.objects.count() == 2


@pytest.mark.parametrize("make_staff", [moderator, administrator])
def test_nobody_decides_a_matter_that_they_are_part_of(make_staff):
    staff, (reported, rude, hurt) = make_staff(), people(3)
    own_report = reports.report(reporter=staff, player=reported, kind=Case.Kind.NAME)
    match = dealt(rude, hurt, staff)
    own_table = reports.report(reporter=hurt, player=rude, kind=Case.Kind.STALLING, match=match)

    for thing, action in [
        (own_report, Action.DISMISS),
        (own_table, Action.DISMISS),
        (reported, Action.BAN),
        (match, Action.END_MATCH),
        (staff, Action.HIDE_RECENT),
    ]:
        with pytest.raises(rights.ConflictOfInterest):
            decide(staff, thing, action)
    assert "data-offer" not in browser_of(staff).get(own_report.get_absolute_url()).text

    decide(moderator(), own_report, Action.MUTE)
    with pytest.raises(rights.ConflictOfInterest):
        decide(staff, appealed(reported.sanctions.get()), Action.UPHOLD)


def test_an_appeal_goes_to_another_moderator_where_there_is_one():
    giver = moderator()
    first, second = (appealed(sanctioned(player, by=giver)) for player in people(2))
    decide(giver, first, Action.UPHOLD)

    other = moderator()

    with pytest.raises(rights.OwnSanction):
        decide(giver, second, Action.UPHOLD)
    decide(other, second, Action.LIFT)
    assert [fresh(case.sanction).is_in_force for case in (first, second)] == [True, False]


def test_an_appeal_stays_with_the_giver_when_the_only_other_moderator_reported():
    giver, reporter = moderator(), moderator()
    case = quarrel(hurt=reporter)
    decide(giver, case, Action.MUTE)
    appeal = appealed(case.subject.sanctions.get())

    decide(giver, appeal, Action.UPHOLD)

    assert fresh(appeal).decided_by == giver


def test_lifting_a_sanction_answers_its_appeal():
    sanction = sanctioned(person())
    appeal = appealed(sanction)

    decide(moderator(), sanction, Action.LIFT, "My mistake")

    assert fresh(appeal).verdict == "My mistake"


def test_a_banned_or_relieved_moderator_is_out_of_the_panel():
    banned, relieved, boss = moderator(), moderator(), administrator()
    browsers = [browser_of(banned), browser_of(relieved)]

    decide(boss, banned, Action.BAN)
    decide(boss, relieved, Action.RELIEVE)

    for staff, browser in zip((banned, relieved), browsers, strict=True):
        assert browser.get("/admin/", follow=True).status_code == 403
        with pytest.raises(NotAllowed):
            decide(staff, person(), Action.WARN)


def test_the_audit_log_cannot_be_changed():
    sanctioned(person())
    entry = AuditEntry.objects.get()

    for change in (
        entry.delete,
        AuditEntry.objects.all().delete,
        lambda: AuditEntry.objects.update(reason=""),
    ):
        with pytest.raises(TypeError):
            change()
