from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.models import BlockedWord
from games.about.models import Operator
from games.chat import services as chat
from games.moderation.models import AuditEntry
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import NotAllowed
from tests.forms import form_at, forms_in
from tests.games.moderation.scenes import administrator, browser_of, moderator
from tests.matches import PASSWORD, dealt, people, person

pytestmark = pytest.mark.django_db

CONTROLS, OPERATOR = "/admin/controls/", "/admin/controls/operator/"


def test_a_blocked_word_stops_chat_and_names_until_it_is_removed():
    staff, (one, other) = browser_of(moderator()), people(2)
    match = dealt(one, other)
    account = {"username": "کله پوک", "password1": PASSWORD, "password2": PASSWORD}

    staff.post("/admin/words/add/", {"word": "كله‌پوك"})

    with pytest.raises(NotAllowed):
        chat.say_text(place=match, user=one, text="ای کـله.پوک!")
    assert "friendlier name" in browser_of().post("/accounts/register/", account).text
    assert "کله‌پوک" in staff.get("/admin/words/", {"q": "ای کله پوک عزیز"}).text
    staff.post(f"/admin/words/{BlockedWord.objects.get().pk}/remove/")
    chat.say_text(place=match, user=one, text="ای کله پوک!")
    assert [entry.reason for entry in AuditEntry.objects.all()] == ["کله‌پوک"] * 2


@pytest.mark.parametrize("word", ["T u r n i p", "!!!", "a", "\u200c", "x" * 51])
def test_a_word_that_is_listed_already_or_is_no_word_is_refused(word):
    BlockedWord.objects.create(word="turnip")

    page = browser_of(moderator()).post("/admin/words/add/", {"word": word})

    assert "field-error" in page.text
    assert BlockedWord.objects.count() == 1


def test_the_flood_pause_stops_public_text_and_registration_for_an_hour():
    one, other = people(2)
    public, private = dealt(one, other, public=True), dealt(one, other)

    browser_of(moderator()).post("/admin/pause/", {"paused": "on", "reason": "Spam"})

    with pytest.raises(NotAllowed, match="مدتی بسته"):
        chat.say_text(place=public, user=one, text="hello")
    chat.say_text(place=private, user=one, text="hello")
    assert browser_of().get("/accounts/register/").status_code == 403
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        assert browser_of().get("/accounts/register/").status_code == 200


def test_the_flood_pause_can_be_ended_early():
    staff = browser_of(moderator())
    staff.post("/admin/pause/", {"paused": "on", "reason": "Spam"})

    staff.post("/admin/pause/")

    assert browser_of().get("/accounts/register/").status_code == 200


def test_the_site_controls_hold_at_once_and_each_change_is_logged():
    boss, player = browser_of(administrator()), browser_of(person())
    switched = {"notice": "Back at <noon>", "matches_paused": "on", "registration_closed": "on"}

    boss.post("/admin/controls/", switched)

    assert "Back at &lt;noon&gt;" in browser_of().get("/rules/").text
    assert browser_of().get("/accounts/register/").status_code == 403
    assert player.post("/play/bot/").status_code == 403
    boss.post("/admin/controls/", switched | {"matches_paused": ""})
    assert player.post("/play/bot/").status_code == 302
    assert AuditEntry.objects.count() == 4
    assert AuditEntry.objects.latest("pk").reason == "new matches are paused: off"


def test_an_older_controls_form_changes_only_what_was_changed_in_it():
    first, second = browser_of(administrator()), browser_of(administrator())
    older = form_at(first, CONTROLS)
    second.post(CONTROLS, {"notice": "Back at noon", "registration_closed": "on"})

    first.post(CONTROLS, older.fields | {"matches_paused": "on"})

    now = SiteControls.current()
    assert (now.notice, now.registration_closed, now.matches_paused) == ("Back at noon", True, True)
    form_at(first, CONTROLS).filled(notice="").send(first)
    assert SiteControls.current().notice == ""


def test_a_colleagues_newer_text_is_shown_before_it_is_replaced():
    first, second = browser_of(administrator()), browser_of(administrator())
    older = form_at(first, OPERATOR).filled(name="Mina", contact="021 555")
    theirs = {"name": "Omid", "contact": "021 555", "privacy_en": "No logs"}
    form_at(second, OPERATOR).filled(**theirs).send(second)

    page = older.send(first)

    assert 'changed this to “<bdi translate="no">Omid</bdi>”' in page.text
    assert Operator.current().name == "Omid"
    next(form for form in forms_in(page) if form.action == OPERATOR).send(first)
    assert (Operator.current().name, Operator.current().texts["privacy"]["en"]) == (
        "Mina",
        "No logs",
    )
