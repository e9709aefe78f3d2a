"""What moderation keeps of people, and for how long. The searches go through every table."""

import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts import services as accounts
from accounts import user_data
from accounts.models import Sanction, User
from games.chat import services as chat
from games.friends import friendships
from games.matches import tables
from games.moderation.models import Action, AuditEntry, Case, Clearance, HeldName, Note, Report
from games.moderation.services import erasure, notes, pairs, reports, sanctioning
from games.moderation.services.pairs import Pair
from games.rules import CLASSIC
from khouki_site.common.persian import fold
from tests.friends import befriend
from tests.games.moderation.scenes import (
    administrator,
    appealed,
    browser_of,
    decide,
    fresh,
    quarrel,
    report_message,
    sanctioned,
    thrown,
)
from tests.games.tournaments.evenings import opened, played, started
from tests.matches import PASSWORD, dealt, people, person
from tests.puzzles import answer, days_ago

pytestmark = pytest.mark.django_db


def places_of(*texts):
    """Every column that holds one of these texts, in any spelling."""
    return {
        f"{model.__name__}.{column}"
        for model in apps.get_models()
        for row in model._base_manager.values()
        for column, value in row.items()
        if any(fold(text) in fold(str(value)) for text in texts)
    }


def days_stated(subject):
    page = browser_of().get("/privacy/").text
    return int(re.search(rf"<dt>{subject}[^<]*</dt><dd>[^<\d]*(\d+)", page)[1])


@pytest.fixture
def wait(time_machine):
    """Let days pass, and then run housekeeping."""
    time_machine.move_to("2027-03-01 12:00 +0000")

    def pass_time(days=0):
        time_machine.shift(timedelta(days=days))
        while user_data.clear_old_rows():
            pass

    return pass_time


def quarrel_beside(bystander, words):
    rude, hurt = people(2)
    match = dealt(rude, hurt, bystander)
    chat.say_text(place=match, user=bystander, text=words)
    return report_message(hurt, chat.say_text(place=match, user=rude, text="you turnip"))


def use_every_feature(boss):
    """Zarguest becomes Zaraccount, and then Zarrenamed. All their words start with Zarword."""
    user = accounts.create_guest(name="Zarguest")
    reports.report(reporter=user, player=person(), kind=Case.Kind.NAME)
    decide(boss, dealt(user, person()), Action.END_MATCH)
    user = accounts.register(name="Zaraccount", password=PASSWORD, guest=user)
    decide(boss, quarrel_beside(user, "Zarword in a decided case"), Action.DISMISS)
    quarrel_beside(user, "Zarword in an open case")
    answer(user, days_ago())
    befriend(user)
    friendships.ask(user=user, other=person(), by_link=True)
    accounts.set_blocked(user=user, other=person(), blocked=True)
    played(started(opened(user, person(), organiser=user, size=2, rounds=1)))

    said = chat.say_text(place=dealt(other := person(), user), user=other, text="hmm")
    decide(boss, report_message(user, said, note="Zarword in a report"), Action.DISMISS)
    decide(boss, said.match, Action.END_MATCH)
    thrown(user, other)
    decide(boss, Pair.of(user, other), Action.ANNUL_PAIR)
    notes.write(staff=boss, topic=user, text="Zaraccount is new here")

    decide(boss, reports.report(reporter=other, player=user, kind=Case.Kind.NAME), Action.RENAME)
    sanctioning.choose_new_name(user=fresh(user), name="Zarrenamed")
    User.objects.filter(pk=user.pk).update(is_staff=True)
    user = fresh(user)
    tables.play_on_one_phone(user=user, names=["Zarphone", "Zarcousin"], ruleset=CLASSIC)
    sanctioned(person(), by=user)
    decide(boss, quarrel(user), Action.BAN)
    decide(boss, appealed(user.sanctions.latest("pk"), "Zarword in an appeal"), Action.UPHOLD)
    return user


NAMES = ("Zarguest", "Zaraccount", "Zarrenamed", "Zarphone", "Zarcousin")


@pytest.mark.parametrize("by_an_earlier_release", [False, True])
def test_no_table_keeps_the_names_or_words_of_a_deleted_account(wait, by_an_earlier_release):
    user = use_every_feature(boss := administrator())
    assert all(places_of(text) for text in (*NAMES, "Zarword"))

    if by_an_earlier_release:
        with patch.object(erasure, "erase_copies"):
            user_data.delete_account(user=user)
        wait()
    else:
        browser = browser_of(user)
        browser.post(reverse("delete_account"), {"password": PASSWORD, "sure": "on"})

    assert places_of(*NAMES, "Zarword") == {"ChatMessage.text", "Sanction.former_name"}
    staff = browser_of(boss)
    pages = [case.get_absolute_url() for case in Case.objects.all()]
    assert {staff.get(page).status_code for page in [*pages, "/admin/log/"]} == {200}
    wait(days_stated("Your chat") + 1)
    assert places_of(*NAMES, "Zarword") == set()
    with pytest.raises(accounts.NameTaken):  # The ban still holds it.
        accounts.ensure_name_is_free("zarrenamed")


def test_other_peoples_names_stay_and_a_second_run_writes_nothing(wait):
    user = use_every_feature(administrator())
    others = [one.username for one in User.objects.exclude(pk=user.pk)]
    before = {name: places_of(name) for name in others[:4]}
    pair = AuditEntry.objects.filter(action=Action.ANNUL_PAIR)
    partner = pair.get().player_name.split(" / ")[1]

    user_data.delete_account(user=user)
    wait()

    assert {name: places_of(name) for name in before} == before
    assert pair.get().player_name == f"{user.name} / {partner}"
    with CaptureQueriesContext(connection) as queries:
        wait()
    assert [one for one in queries if one["sql"].startswith('UPDATE "moderation')] == []


def test_an_open_case_keeps_the_accuseds_name_and_the_complaint_until_it_is_decided(wait):
    rude, hurt = person("Zarrude"), person("Zarhurt")
    said = chat.say_text(place=dealt(rude, hurt), user=rude, text="you turnip")
    case, boss = report_message(hurt, said, note="Zarword"), administrator()
    for user in (rude, hurt):
        user_data.delete_account(user=user)
    wait(days_stated("Your chat") + 1)

    page = browser_of(boss).get(case.get_absolute_url()).text
    assert all(text in page for text in ("Zarrude", "you turnip", "Zarword"))
    assert places_of("Zarhurt") == set()
    notes.write(staff=boss, topic=fresh(case), text="Hm")
    assert not any(place.startswith("AuditEntry") for place in places_of("Zarrude"))

    decide(boss, case, Action.BAN)
    assert places_of("Zarrude", "Zarword") == set()
    assert places_of("you turnip") == {"Report.conversation"}
    assert user_data.is_name_held("Zarrude")


def test_a_guest_who_is_cleared_away_loses_their_name_once_the_case_is_decided(wait):
    guest = accounts.create_guest(name="Zarguest")
    case = reports.report(reporter=guest, player=person(), kind=Case.Kind.NAME)
    decide(administrator(), case, Action.DISMISS)
    wait(days_stated("Your name") + 1)
    assert (Report.objects.count(), places_of("Zarguest")) == (1, set())


def test_a_guest_who_signed_in_to_the_account_does_not_outlast_it(wait):
    guest, user = accounts.create_guest(name="Zarguest"), person()
    dealt(guest, person())
    user_data.carry_over(guest=guest, user=user)
    user_data.delete_account(user=user)
    wait(days_stated("Which players") + 1)
    assert places_of("Zarguest") == set()


def test_a_bystanders_lines_go_when_the_page_says_even_if_nobody_decides(wait):
    quarrel_beside(person("Zarname"), "Zarword")

    wait(days_stated("Your messages near") - 1)
    assert places_of("Zarword") == {"Report.conversation"}
    wait(2)
    assert (places_of("Zarword"), places_of("turnip")) == (set(), {"Report.conversation"})
    assert places_of("Zarname") == {"User.username", "User.name_key"}


def test_cases_notes_and_the_log_go_when_the_page_says(wait):
    boss, case = administrator(), quarrel()
    for topic in (case, case.subject):
        notes.write(staff=boss, topic=topic, text="Watch this")
    pairs.clear(pair=Pair.of(*people(2)))
    decide(boss, case, Action.BAN)
    sanctioned(person(), by=boss)
    models = (AuditEntry, Case, Clearance, Note, Report)
    [days] = {days_stated(subject) for subject in ("Reports and", "Moderators&#x27; notes")}

    wait(days - 1)
    assert all(model.objects.exists() for model in models)
    wait(2)
    assert not any(model.objects.exists() for model in models)
    assert Sanction.objects.count() == 2


def test_an_open_appeal_keeps_the_evidence_that_led_to_its_sanction(wait):
    boss, case = administrator(), quarrel()
    decide(boss, case, Action.BAN)
    wait(days_stated("Reports and") - 1)
    appeal = appealed(fresh(case).sanction)
    wait(2)
    assert "turnip" in browser_of(boss).get(appeal.get_absolute_url()).text

    decide(boss, appeal, Action.UPHOLD)
    wait()
    assert list(Case.objects.all()) == [appeal]
    assert browser_of(boss).get(appeal.get_absolute_url()).status_code == 200


def test_of_a_deleted_account_only_a_running_sanction_stays(wait):
    user = person()
    quarrel(user)  # Nobody ever decides it.
    for action in (Action.WARN, Action.RENAME, Action.MUTE, Action.BAN):
        sanctioned(fresh(user), action)
    for_good = sanctioned(fresh(user), Action.BAN, length=None)
    user_data.delete_account(user=user)

    wait(days_stated("Sanctions") + 1)

    assert list(Sanction.objects.all()) == [for_good]
    assert (HeldName.objects.get().ban, Case.objects.exists()) == (for_good, False)
