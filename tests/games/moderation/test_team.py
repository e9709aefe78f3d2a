"""Staff working together: the count, the inbox, notes, and handing a case over."""

import re
from functools import partial

import pytest
from django.urls import reverse

from accounts import user_data
from accounts.services import create_guest
from games.moderation.models import Action, AuditEntry, Case, Note
from games.moderation.services import hand_overs, notes, reports, rights
from khouki_site.common.refusals import NotAllowed, Refused
from tests.forms import form_at, forms_at
from tests.games.moderation.scenes import (
    DAY,
    administrator,
    appealed,
    browser_of,
    decide,
    fresh,
    moderator,
    quarrel,
    sanctioned,
)
from tests.matches import people, person, race

pytestmark = pytest.mark.django_db


def count_on(page):
    found = re.search(r'id="open-cases">(?:<b>(\d+)</b>)?', page.text)
    return found and int(found[1] or 0)


def alerts(user):
    kinds = ("grave_case", "passed_up")
    return [(line.kind_name, line.url) for line in user.inbox.filter(kind_name__in=kinds)]


def desk_of(staff):
    return list(browser_of(staff).get("/admin/").context["cases"])


def test_staff_see_the_count_on_every_kind_of_page_less_cases_about_themselves():
    staff, over = moderator(), quarrel()
    quarrel(), quarrel(), quarrel(staff)
    decide(moderator(), over, Action.END_MATCH)
    table = over.match.get_absolute_url()
    browser = browser_of(staff)

    for path in ("/", "/rules/", "/inbox/", table, f"{table}replay/"):
        assert count_on(browser.get(path)) == 2, path
        assert count_on(browser_of(person()).get(path)) is None, path
    assert count_on(browser.post("/strip/", {"since": "2026-01-01T00:00Z"})) == 2

    sanctioned(staff, Action.BAN, by=administrator())
    assert count_on(browser.get("/rules/")) == 0


def test_a_grave_case_is_in_the_inbox_of_those_who_may_decide_it_until_one_does():
    rude, hurt, other, boss = moderator(), moderator(), moderator(), administrator()
    case = quarrel(rude, hurt)

    assert alerts(other) == alerts(boss) == [("grave_case", case.get_absolute_url())]
    assert alerts(rude) == alerts(hurt) == []
    assert "A grave case is waiting: Offensive message" in browser_of(other).get("/inbox/").text

    decide(boss, case, Action.DISMISS)
    assert alerts(other) == []


def test_any_case_is_grave_from_its_third_reporter_and_is_told_once():
    staff, player, told = moderator(), person(), []
    for reporter in people(4):
        reports.report(reporter=reporter, player=player, kind=Case.Kind.NAME)
        told.append(len(alerts(staff)))
        staff.inbox.all().delete()
    assert told == [0, 0, 1, 0]


def test_someone_who_is_no_longer_staff_keeps_no_alert_and_no_case():
    staff, case, other = moderator(), quarrel(), quarrel()
    hand_overs.take(staff=staff, case=case)
    assert alerts(staff) == [("grave_case", other.get_absolute_url())]
    decide(administrator(), staff, Action.RELIEVE)
    assert (alerts(staff), fresh(case).holder) == ([], None)


def test_a_taken_case_shows_its_holder_and_moves_down_the_others_desks(time_machine):
    omid, mina = moderator("Omid"), moderator("Mina")
    first, second = quarrel(), quarrel()
    hand_overs.take(staff=omid, case=first)

    assert (desk_of(omid), desk_of(mina)) == ([first, second], [second, first])
    assert 'In the hands of <bdi translate="no">Omid</bdi>' in browser_of(mina).get("/admin/").text
    assert alerts(mina) == [("grave_case", second.get_absolute_url())]

    time_machine.move_to(fresh(first).taken_at + DAY)
    assert (desk_of(mina), fresh(first).holder) == ([first, second], None)


def test_a_case_is_taken_over_only_from_a_page_that_showed_its_holder():
    omid, mina, case = moderator(), moderator(), quarrel()
    browser, page = browser_of(mina), case.get_absolute_url()
    stale = form_at(browser, page, f"/admin/cases/take/{case.pk}/")
    hand_overs.take(staff=omid, case=case)

    assert "A colleague has just taken" in stale.send(browser).text
    assert fresh(case).holder == omid
    form_at(browser, page, f"/admin/cases/take/{case.pk}/").send(browser)
    assert fresh(case).holder == mina


@pytest.mark.django_db(transaction=True)
def test_of_two_who_take_a_case_at_once_one_gets_it():
    case = quarrel()
    takers = [partial(hand_overs.take, staff=moderator(), case=case) for _ in range(2)]
    assert sorted(isinstance(result, Refused) for result in race(*takers)) == [False, True]


def test_only_the_holder_or_an_administrator_gives_a_case_back_and_the_team_is_told():
    omid, mina, case = moderator(), moderator(), quarrel()
    for giver in (omid, administrator()):
        hand_overs.take(staff=omid, case=case)
        with pytest.raises(NotAllowed):
            hand_overs.give_back(staff=mina, case=case)
        hand_overs.give_back(staff=giver, case=case)
        assert (fresh(case).holder, len(alerts(mina))) == (None, 1)


def test_whoever_is_part_of_a_case_cannot_take_it_but_can_pass_it_up():
    hurt, boss = moderator(), administrator()
    case = quarrel(hurt=hurt)
    with pytest.raises(NotAllowed):
        hand_overs.take(staff=hurt, case=case)
    hand_overs.pass_up(staff=hurt, case=case, text="I was there")
    assert alerts(boss) == [("passed_up", case.get_absolute_url())]


def test_a_case_that_was_passed_up_is_the_administrators_until_they_give_it_back():
    omid, mina, boss = moderator(), moderator(), administrator()
    graver, case = quarrel(), appealed(mute := sanctioned(person()))
    hand_overs.pass_up(staff=omid, case=case, text="Not sure")

    assert (desk_of(boss), desk_of(mina)) == ([case, graver], [graver, case])
    assert case.notes.get().text == "Not sure"
    for thing in (case, mute):
        with pytest.raises(rights.WithAdministrators):
            decide(mina, thing, Action.LIFT)
    with pytest.raises(NotAllowed):
        hand_overs.take(staff=mina, case=case)

    hand_overs.give_back(staff=boss, case=case)
    decide(mina, case, Action.LIFT)


def test_a_case_is_never_left_with_administrators_who_may_not_decide_it():
    staff, boss = moderator(), administrator()
    with pytest.raises(Refused):
        hand_overs.pass_up(staff=staff, case=quarrel(boss), text="About the boss")

    case = reports.report(reporter=person(), player=person(), kind=Case.Kind.NAME)
    hand_overs.pass_up(staff=staff, case=case, text="Not sure")
    reports.report(reporter=boss, player=case.subject, kind=Case.Kind.NAME)
    decide(staff, case, Action.DISMISS)


def test_a_players_page_and_their_cases_show_the_same_notes_as_text():
    staff, case = moderator(), quarrel()
    browser, pages = (
        browser_of(staff),
        [case.get_absolute_url(), f"/admin/players/{case.subject_id}/"],
    )
    for page, text in zip(pages, ("<b>first</b>", "دومی\r\nخط"), strict=True):
        [form] = [form for form in forms_at(browser, page) if "/note/" in form.action]
        form.filled(text=text).send(browser)

    for page in [*pages, quarrel(case.subject).get_absolute_url()]:
        shown = browser_of(moderator()).get(page).text
        assert "&lt;b&gt;first" in shown
        assert 'دومی</bdi><br>\n<bdi translate="no">خط' in shown
    assert "&lt;b&gt;first" not in browser.get(quarrel().get_absolute_url()).text


def test_staff_cannot_read_write_remove_or_learn_of_notes_about_themselves():
    boss = administrator()
    case, page = quarrel(boss), f"/admin/players/{boss.pk}/"
    written = [notes.write(staff=moderator(), topic=one, text="A secret") for one in (boss, case)]
    browser = browser_of(boss)

    assert "A secret" not in browser.get(page).text
    assert 'data-entry="note"' not in browser.get("/admin/log/").text
    assert browser.post(f"/admin/players/note/{boss.pk}/", {"text": "Mine"}).status_code == 403
    assert browser.post(f"/admin/cases/note/{case.pk}/", {"text": "Mine"}).status_code == 404
    for note in written:
        browser.post(f"/admin/notes/remove/{note.pk}/")
    assert Note.objects.count() == 2
    assert "A secret" not in str(browser.post(reverse("download_account")).json())


@pytest.mark.parametrize(
    ("step", "text", "status"), [("note", "x" * 501, 400), ("pass-up", "Too late", 409)]
)
def test_a_refused_text_is_not_lost(step, text, status):
    case = quarrel()
    decide(administrator(), case, Action.DISMISS)
    answer = browser_of(moderator()).post(f"/admin/cases/{step}/{case.pk}/", {"text": text})
    assert (answer.status_code, Note.objects.count()) == (status, 0)
    assert 'role="alert"' in answer.text
    assert f"{text}</textarea>" in answer.text


def test_a_note_is_removed_by_its_writer_or_an_administrator_and_the_log_never_held_it():
    writer, player = moderator(), person()
    for remover in (writer, administrator()):
        note = notes.write(staff=writer, topic=player, text="oops")
        with pytest.raises(NotAllowed):
            notes.remove(staff=moderator(), note=note)
        notes.remove(staff=remover, note=note)
    assert not Note.objects.exists()
    assert [entry.action for entry in AuditEntry.objects.all()] == ["note", "remove_note"] * 2
    assert not AuditEntry.objects.filter(search_key__contains="oops").exists()


def test_notes_on_a_guest_follow_them_and_go_with_the_account_while_a_cases_stay():
    staff, guest, case = moderator(), create_guest(), quarrel()
    notes.write(staff=staff, topic=guest, text="On the player")
    notes.write(staff=staff, topic=case, text="On the case")
    user_data.carry_over(guest=guest, user=case.subject)
    assert Note.objects.about(case.subject).count() == 2

    user_data.delete_account(user=case.subject)
    own = user_data.download(user=staff, absolute_url=str)["staff_notes"]
    assert [note["text"] for note in own] == ["On the case"]


def test_a_warning_to_staff_shows_in_the_panel_until_it_is_read():
    staff = moderator()
    sanctioned(staff, Action.WARN, by=administrator(), reason="Be gentler")
    browser = browser_of(staff)
    assert "Be gentler" in browser.get("/admin/handbook/").text

    assert form_at(browser, "/admin/words/", "/strip/read/").send(browser).url == "/admin/words/"
    assert "Be gentler" not in browser.get("/admin/handbook/").text
