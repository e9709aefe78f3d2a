"""Reporting from a room's page, and its spoken code."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.chat import services as chat
from games.moderation.models import Action, Case
from games.tournaments import spoken_codes
from games.tournaments.models import SpokenCode
from tests import rooms
from tests.browser.playing import action
from tests.games.moderation.scenes import decide, moderator
from tests.matches import person


@pytest.mark.parametrize("during_a_game", [False, True])
def test_a_member_reports_a_message_and_a_guest_and_sees_moderators_act(phone, during_a_game):
    room = rooms.gathered(host := person(), rude := rooms.guest("شلغم"), present=False)
    said = chat.say_phrase(place=room, user=rude, phrase="oops")
    if during_a_game:
        rooms.deal(room, host)
    page = phone(room.get_absolute_url(), host, rough=True)

    if during_a_game:
        page.tap("[data-opens=chat-sheet]")
    page.tap(f"#line-{said.pk} .reporting summary")
    action(page, "report-message").tap()
    expect(page.locator(f"#line-{said.pk} .success")).to_be_visible()
    decide(staff := moderator(), Case.objects.get(), Action.HIDE)
    expect(page.locator(f"#line-{said.pk}")).to_have_count(0)

    if during_a_game:
        page.keyboard.press("Escape")
        page.locator("[data-opens=room-sheet]").first.tap()
    page.tap("#people > summary")
    row = page.locator(f"#member-{rooms.member(room, rude).pk}")
    for summary in row.locator("summary").all():
        summary.tap()
    row.locator("textarea").fill("مسخره‌ام می‌کند.")
    row.locator("form button").tap()
    expect(row.locator(".success")).to_be_visible()
    assert Case.objects.open().get().subject == rude

    decide(staff, room, Action.CLOSE_ROOM)
    expect(page.locator("#people")).to_have_count(0)
    expect(page.locator("[data-card]" if during_a_game else "#door").first).to_be_visible()


def test_an_open_page_replaces_a_spoken_code_that_has_expired(phone):
    room = rooms.gathered(host := person(), present=False)
    first = spoken_codes.code_of(room)
    page = phone(None, host, language="en")
    page.clock.install()
    page.goto(room.get_absolute_url())
    page.tap("#codes summary")
    expect(page.locator("[data-spoken-code]")).to_have_text(str(first))

    SpokenCode.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    page.clock.fast_forward("01:00:05")

    expect(page.locator("[data-spoken-code]")).not_to_have_text(str(first))
    expect(page.locator("[data-spoken-code]")).to_have_text(str(SpokenCode.objects.get()))
